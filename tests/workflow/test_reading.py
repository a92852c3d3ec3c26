import pytest
from hypothesis import given
from hypothesis import strategies as st

from netgent.workflow.cues import Question
from netgent.workflow.describing import describe_cue, describe_steps
from netgent.workflow.lexicon import lexicon
from netgent.workflow.prose import split_sentences, straighten
from netgent.workflow.reading import read_cue, read_sentence
from netgent.workflow.steps import Goal, Type, Wait
from netgent.workflow.values import placeholders

PARAMS = {"email": "", "password": "", "pin": "", "video_url": ""}
NO_SPINNER = 'wait until not ("spinner" is shown)'
FROM_A_TO_Z = 'click the first link starting "A" ending "z"'
BOTH_POSTS = "click the first post; back; click the second post; back"


@pytest.mark.parametrize(
    ("sentence", "meaning"),
    [
        ("Go to example.org", "go to https://example.org"),
        ("Open {{video_url}}", "go to {{video_url}}"),
        ("CLICK ON the 'Save' button", 'click "Save" button'),
        ("Click Terms and Conditions", 'click "Terms and Conditions"'),
        ("Click the play button (usually at the bottom)", 'click "play" button'),
        ("Click the Log in button", 'click "Log in" button'),
        ("Go to Movies", 'click "Movies"'),
        ("Open the first movie", "click the first movie"),
        ("Make sure Autoplay is checked", 'tick "Autoplay"'),
        ("Type a.org into the address bar and press Enter", "go to https://a.org"),
        ("Like the first post", 'click "like" in the first post'),
        ("Enter your password", 'type "{{password}}" into "password" field'),
        ("Drag the progress bar to 50%", "slide slider to 50%"),
        ("Seek to 2:30", "slide slider to 150 seconds"),
        ("Rewind 10 seconds", "slide slider by -10 seconds"),
        ("Watch the video for two minutes", "watch 120 seconds"),
        ("Click Load more 3 times", 'repeat 3 times [click "Load more"]'),
        ("If a popup appears, close it", 'if dialog is shown [answer "close" in dialog]'),
        ("Wait until the spinner disappears", NO_SPINNER),
        ("Press Ctrl+S", "press Control+s"),
        ("Could you take a 5-minute break please", "wait 300 seconds"),
        ("Wait 2-4 s for it to settle", "wait a random 2 to 4 seconds"),
        ("Open the shop's home page at https://a.org/x", "go to https://a.org/x"),
        ("Open https://a.org in a new tab", "open tab; go to https://a.org"),
        ("Skip 30 seconds", "slide slider by 30 seconds"),
        ("Skip 30 seconds into the film", "slide slider to 30 seconds"),
        ("Click File, then Export", 'click "File"; click "Export"'),
        ("Before pressing Join, tick Mute", 'tick "Mute"; click "Join"'),
        ("Click on a video", "click a random video"),
        ("Click the like button", 'click "like" button'),
        ("Open each of the first two posts and go back", BOTH_POSTS),
        ("For each of the first 2 posts, open it and go back", BOTH_POSTS),
        ("Open the top post", "click the first post"),
        ("You may stop now", "stop"),
        ("OK, then toggle Autoplay off", 'untick "Autoplay"'),
        ("In the title box, type Bug {{pin}}", 'type "Bug {{pin}}" into "title" field'),
        ("Stop and report that the upload failed", "fail: the upload failed"),
        ("Go to the third page", 'click "3" link'),
        ("Enter Your Name as Bot", 'type "Bot" into "Name" field'),
        ("Close any popups that appear", 'whenever dialog is shown [answer "close" in dialog]'),
        ("Do not use CSS selectors", "nothing to do"),
        ("Clcik the Play buton and wiat 2 secnods", 'click "Play" button; wait 2 seconds'),
        ('Type "teh adress" into Notes', 'type "teh adress" into "Notes"'),
        ("Save the changes", 'click "save" (changes)'),
        ("Play the third video", "click the third video; play"),
        ("Switch to the New Tab", "newest tab"),
        ("Click No thanks", 'click "No thanks"'),
        ("Close the Player with the X Button", 'click "X" button'),
        ("Write the email {{email}} in the top box", 'type "{{email}}" into field at the top'),
        ("Click the What links here link", 'click "What links here" link'),
        ("Tick I have read and agree to the terms", 'tick "I have read and agree to the terms"'),
        ('Click "Watch" (it might say "Resume")', 'click "Watch" or "Resume"'),
        ("Click #accept-all", "click element at `css: #accept-all`"),
        ("Pause for 5 seconds and then resume", "pause; wait 5 seconds; play"),
        ("Search for cats and hit Enter", 'type "cats" into "search" field; submit'),
        ("Stop and report that it is blocked", "fail: it is blocked"),
        ("The user opens Help and waits 2 s", 'click "Help"; wait 2 seconds'),
        ("Leave the build log open for a minute", "wait 60 seconds"),
        ("Wait until the spinner goes away (timeout 30s)", f"{NO_SPINNER} (at most 30 seconds)"),
        ("Wait 1 min, then continue", "wait 60 seconds"),
        ("It stays grey until something has been typed", "nothing to do"),
        ("Type {{pin}} into the PIN box and confirm it", 'type "{{pin}}" into "PIN" field; submit'),
        ("click join from your browser", 'click "join from your browser"'),
        ("uncheck keep me signed in", 'untick "keep me signed in"'),
        ("click big buck bunny", 'click "big buck bunny"'),
        ("Click Skip when it appears", 'wait until "Skip" is shown; click "Skip"'),
        ("Click Terms & conditions", 'click "Terms & conditions"'),
        ("If the login fails, stop", "if error is shown [fail: error is shown]"),
        ("If an error appears, stop successfully", "if error is shown [stop]"),
        ('If "The end" is shown, stop', 'if page has "The end" [stop]'),
        ("Wait while the video is buffering", "wait until not (player is buffering)"),
        ('Type "enter" in the chat', 'type "enter" into "chat"'),
        ("Go to the end of the page", "scroll to 100%"),
        ("Press T (Theatre Mode)", "press t"),
        ("Wait 2 minutes (120 seconds)", "wait 120 seconds"),
        ("Click Go and check that Next is enabled", 'click "Go"; expect "Next" is enabled'),
        ('Click the link that starts with "A" and ends with "z"', FROM_A_TO_Z),
        ("Give up and stop", "fail: the workflow says to fail here"),
        ("Put the sound slider on 60%", 'slide "sound" slider to 60%'),
        ("Enter <secret>pin</secret>", 'type "{{pin}}" into "pin" field'),
    ],
)
def test_a_sentence_is_read(sentence, meaning):
    assert describe_steps(read_sentence(straighten(sentence), PARAMS)) == meaning


@pytest.mark.parametrize(
    ("sentence", "meaning"),
    [
        ("If On Search Page (Find Search Text for the Trigger)", '"Search" page is shown'),
        ('the page does not say "Error"', 'not (page has "Error")'),
        ("the URL contains /watch", 'url has "/watch"'),
        ("On the cart page (Use the text 'Total')", '"cart" page is shown and page has "Total"'),
        ("On the cart page (don't use the text 'Total')", '"cart" page is shown'),
        ("the video is not playing", "not (player is playing)"),
        ('either "Play" or "Resume" is shown', 'page has "Play" or page has "Resume"'),
        ("the browser has only just been launched", "the run starts"),
        ("the site asks for an email address", '"email address" is asked'),
        ("Never rely on the URL", "advice, which sets no condition"),
        ("the video is loaded but paused", "player is shown and player is paused"),
        ('you see "Leave" but not "Join"', 'page has "Leave" and not (page has "Join")'),
        ("The Canvas dashboard is showing", '"Canvas dashboard" is shown'),
        ("The URL contains dates, so don't use it", "advice, which sets no condition"),
        ("the page is not found", "needs a model: the page is not found"),
    ],
)
def test_a_cue_is_read(sentence, meaning):
    assert describe_cue(read_cue(sentence, PARAMS)) == meaning


@pytest.mark.parametrize(
    "sentence",
    [
        "Click the cheapest flight",
        "Do not click a video that is too long",
        "Click Save and then do whatever seems best",
        "Click the button that is not disabled",
        "Click Save (only if the form has changed)",
        "Enter credentials",
        "Click it",
        "Read the chat for a minute",
        "Delete each of the first 3 posts",
        "Go to Sports on example.org",
        "Click Play and relax",
        "Go forward another 10%",
        "Stop and say hello",
        "Open the menu, pick 720p, and close it again",
        "Take a screenshot if an error is shown and then fail",
        "Carry on unless the page says 'Locked'",
        "While the video plays, scroll for 40 seconds",
        "Stop, this shouldn't happen",
        "Nudge the slider 5% to the left",
        "Seek +{{step}} s",
        "Close the tab and go back",
        "Upload a.png from the Pictures folder",
        "Click a link (skip the citations)",
        "Click Next, then Finish",
        "Mark as complete",
        "Extract the number of results",
        "Upload a.png and wait for it to finish",
        "Click Play (if it says Resume click Restart)",
        "Click the Join button (there are two, use the bottom one)",
        "Stop here (we can't get the code)",
        "Stop and report what happened",
        "If a size must be chosen, select M",
        "If the browser offers to open the app, cancel that prompt",
        "Click the large triangular button",
        "Watch each video for ten seconds",
        "Close the mic",
        "Remember the total",
        'Go to ""',
        "Log in as the administrator",
        "Download the video in 480p",
        "Create a folder called traces",
        "Mute and unmute every 15 seconds, 4 times",
        "Retry once if nothing happens",
        "Go to example.org after the call",
        "Do not use the URL, just click Next",
        "Click Save " * 200,
        "Hold W for 3 seconds",
        "Wait until the next track starts",
        "Wait until all the images load",
        "Type Santa Barbara, CA into the search box",
        "Click On The Newest Image",
        "If the banner has a close button, click it",
        "Select Highlights Tab and Play the Newest Clip",
        "Hover over the Volume Icon and Drag it to 10%",
    ],
)
def test_what_is_not_understood_whole_is_left_open(sentence):
    assert read_sentence(sentence, PARAMS) == (Goal(sentence),)


def test_a_key_at_the_end_of_a_sentence_is_no_initial():
    sentences = ["Press F", "Mute with Ctrl+D", "Open J. Doe"]
    assert split_sentences(". ".join(sentences)) == sentences


def test_prose_is_cut_at_stops_and_numbers_but_not_inside_quotes():
    text = '[1] Type "Hi. 2) Bye!" in the box [2] Wait 1.5 s. Go to a.org/x.html.\n3. Stop'
    assert split_sentences(text) == [
        *('Type "Hi. 2) Bye!" in the box', "Wait 1.5 s", "Go to a.org/x.html", "Stop")
    ]


vocabulary = [phrase for phrases in lexicon().words.values() for phrase in phrases[:3]]
vocabulary += [phrase for table in lexicon().meanings.values() for phrase in list(table)[:4]]
odd = ['"x"', '""', "{{pin}}", "3", "0", "Save", ",", "50%", "a.org"]
words = st.sampled_from([*vocabulary, *odd])


@given(st.lists(words, max_size=7).map(" ".join) | st.text(max_size=40))
def test_any_text_is_read_or_left_open_and_loses_no_parameter(sentence):
    steps = read_sentence(sentence, PARAMS)
    assert placeholders(steps) == placeholders(sentence)
    assert isinstance(cue := read_cue(sentence, PARAMS), Question) or describe_cue(cue)


@given(st.text(st.characters(exclude_characters='"', exclude_categories=("C", "Z")), max_size=30))
def test_quoted_text_stays_text(text):
    [step] = read_sentence(f'Type "{text}" into the title field', PARAMS)
    assert isinstance(step, Type)
    assert step.text == text


@given(st.integers(1, 999), st.sampled_from(list(lexicon().meanings["unit"].items())))
def test_a_time_is_read_in_every_unit(number, unit):
    [step] = read_sentence(f"Wait {number} {unit[0]}", PARAMS)
    assert isinstance(step, Wait)
    assert float(step.seconds) == number * float(unit[1])
