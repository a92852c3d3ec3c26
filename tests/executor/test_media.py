import json
from pathlib import Path

import pytest


def positions(report):
    lines = Path(report.runs[0].uri, "qoe.jsonl").read_text().splitlines()
    return [json.loads(line)["position_s"] for line in lines]


@pytest.mark.slow
def test_a_player_with_only_the_browsers_controls_plays_seeks_and_pauses(project, clip):
    project.site.pages["/"] = f"<video controls width=400 src={clip}></video>"
    steps = ("Play the video", "Jump to the middle", "Watch for 1 second", "Pause the video")
    project.steps(*steps, expect="the video is paused").made()
    assert 11 <= positions(project.replay())[-1] < 14


@pytest.mark.slow
def test_a_seek_may_count_from_the_end(project, clip):
    project.site.pages["/"] = f"<video controls width=400 src={clip}></video>"
    project.steps("Seek to 5 seconds before the end", "Watch for 1 second").made()
    assert 15.5 <= positions(project.replay())[-1] < 18


def test_a_muted_preview_is_not_the_content(project, clip):
    project.site.pages["/"] = f"<video autoplay muted loop width=400 src={clip}></video>"
    assert project.steps("Watch for 1 second").synthesize().outcome == "drifted"


@pytest.mark.slow
def test_an_advert_does_not_count_as_watching(project, clip):
    project.site.pages["/"] = f"""<video controls width=400 src={clip}
        ontimeupdate="badge.hidden = currentTime > 2"></video>
        <p id=badge style="position:absolute;top:20px;left:20px">Advertisement</p>"""
    project.steps("Watch for 1 second").made()
    assert positions(project.replay())[-1] >= 2.7


@pytest.mark.slow
def test_a_seek_waits_for_the_advert_to_end(project, clip):
    project.site.pages["/"] = f"""<video controls width=400 src={clip} ontimeupdate="
        if (!badge.hidden && currentTime > 2) {{ badge.hidden = true; currentTime = 0 }}"></video>
        <p id=badge style="position:absolute;top:20px;left:20px">Advertisement</p>"""
    project.steps("Play the video", "Seek to 0:10", "Watch for 1 second").made()
    assert positions(project.replay())[-1] >= 10.5


@pytest.mark.slow
def test_media_that_ends_early_or_cannot_be_decoded_fails(project, clip):
    project.site.pages["/"] = f"<video controls width=400 src={clip}></video>"
    report = project.steps("Play the video", "Seek to 0:19", "Watch for 5 seconds").synthesize()
    assert (report.outcome, "ended after" in report.reason) == ("failed", True)
    project.site.pages["/"] = "<video controls width=400 src=data:video/mp4;base64,AAAA></video>"
    assert "codec" in project.synthesize().reason


def test_a_run_that_lacks_drm_says_so(project):
    project.site.pages["/"] = """<h1>Sorry</h1><script>navigator.requestMediaKeySystemAccess(
        'com.example.drm', [{videoCapabilities: [{contentType: 'video/webm'}]}])</script>"""
    assert "lacks the DRM system (com.example.drm)" in project.steps("Play").synthesize().reason
