"""For each shipped workflow, what its app's server or player must have seen of one run."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from html import unescape
from itertools import groupby, pairwise
from operator import methodcaller

from benchmarks._trials import Case, Seen
from netgent.lab.apps.mediamtx import CHANNELS
from netgent.lab.irc import RESIDENT
from netgent.lab.playback import Heartbeat, played_s
from netgent.lab.streambox.pages import GUIDE_PAGES, GUIDE_ROWS

Check = Callable[[Seen], bool]
SECOND_OF_VIDEO, SECOND_OF_AUDIO = 10_000, 1000
"""The fewest bytes that these take."""


def by(record: str, confirms: Check, **more: Callable) -> Case:
    return Case(methodcaller(record), confirms, **more)


def in_order(wanted: Sequence[str], found: Sequence[str]) -> bool:
    """Whether each pattern matches something in `found`, after the one before did."""
    rest = iter(found)
    return all(any(re.search(pattern, each) for each in rest) for pattern in wanted)


def answered(seen: Seen) -> list[str]:
    return [f"{each.method} {each.path}" for each in seen.new if each.status < 400]


def requested(*patterns: str, also: Check = lambda _: True) -> Case:
    return by("served", lambda seen: in_order(patterns, answered(seen)) and also(seen))


# Players. A report comes each second, so up to a second of each stretch of playing goes unseen.


def player(confirms: Callable[[Sequence[Heartbeat]], bool]) -> Case:
    return by("heartbeats", lambda seen: confirms(seen.new))


def played_with(beats: Sequence[Heartbeat], **state: object) -> float:
    def fits(beat: Heartbeat) -> bool:
        return all(getattr(beat, name) == value for name, value in state.items())

    return sum(played_s(list(stretch)) for fit, stretch in groupby(beats, fits) if fit)


def played_at(beats: Sequence[Heartbeat], *marks_s: float) -> bool:
    positions = iter(beat.position_s for beat in beats if beat.playing)
    return all(any(abs(position - mark) < 3 for position in positions) for mark in marks_s)


def muted_seek(beats: Sequence[Heartbeat]) -> bool:
    return played_s(beats, 297) >= 2 and beats[-1].muted and not beats[-1].playing


def paused_between(beats: Sequence[Heartbeat]) -> bool:
    idle_s = max((b.time_s - a.time_s for a, b in pairwise(beats) if not a.playing), default=0)
    return idle_s >= 1.9 and played_s(beats) >= 2.5 and beats[-1].playing


def went_back(beats: Sequence[Heartbeat], seconds: float) -> bool:
    jumps = (a.position_s - b.position_s for a, b in pairwise(beats))
    return any(abs(jump - seconds) < 2.5 for jump in jumps) and played_s(beats) >= 2


def visit(confirms: Callable) -> Case:
    return by("visits", lambda seen: len(seen.new) == 1 and confirms(seen.new[0]))


def opened(visit) -> list[tuple[str, int]]:
    return [(opening.section, opening.rank) for opening in visit.openings]


def sampled(visit) -> bool:
    sections = [section for section, _ in opened(visit)]
    started = {beat.page for beat in visit.heartbeats if beat.playing}
    return sections == ["movies", "news"] and opened(visit)[1][1] == 3 and len(started) == 2


VIDEO_ON_DEMAND = {
    "sports-replay": visit(lambda v: opened(v) == [("sports", 1)] and v.played_s(297) >= 8),
    "sports-replay-prose": visit(lambda v: opened(v) == [("sports", 1)] and v.played_s(297) > 0.5),
    "sample-titles": visit(sampled),
    "plyr-seek": player(muted_seek),
    "videojs-seek": player(muted_seek),
    "seek-about": player(lambda beats: played_at(beats, 0, 180, 60, 360)),
    "binge": player(
        lambda beats: [b.page for b in beats if b.ended] == ["/episode-1", "/episode-2"]
    ),
    "pause-and-resume": player(paused_between),
    "rewind": player(lambda beats: played_at(beats, 200, 172) and went_back(beats, 30)),
    "change-quality": player(
        lambda beats: min(played_with(beats, height=height) for height in (480, 240)) > 0.5
    ),
    "double-speed": player(lambda beats: played_with(beats, rate=2) >= 1.5),
    "subtitles": player(lambda beats: played_with(beats, subtitles=True) >= 1.5),
    "podcast": player(lambda beats: played_at(beats, 0, 63) and played_s(beats, 60) > 0.5),
    "full-screen": player(lambda beats: played_with(beats, fullscreen=True) >= 0.9),
}


# Live streams


def hls_readings() -> Callable:
    """MediaMTX only counts, so each question adds a reading: the bytes since the one before."""
    readings, last = [], Counter()

    def record(site) -> list[Counter]:
        now = Counter({channel: site.hls_bytes_sent(channel) for channel in CHANNELS})
        readings.append(now - last)
        last.update(readings[-1])
        return readings

    return record


def channels(**least_bytes: int) -> Case:
    def confirms(seen: Seen) -> bool:
        sent = sum(seen.new, Counter())
        enough = set(sent) == set(least_bytes) and sent >= Counter(least_bytes)
        return enough and all(seen.quality_logs())

    return Case(hls_readings(), confirms)


def webrtc(role: str, channel: str) -> Case:
    def confirms(seen: Seen) -> bool:
        moved = [p.bytes_sent if role == "read" else p.bytes_received for p in seen.new]
        alone = [(peer.role, peer.channel) for peer in seen.new] == [(role, channel)]
        return alone and moved[0] > 2 * SECOND_OF_VIDEO

    return by("peers", confirms, address=lambda site: site.webrtc_url)


def janus(plugin: str, confirms: Callable) -> Case:
    def check(seen: Seen) -> bool:
        logged = all(seen.quality_logs()) or plugin == "textroom"
        return logged and {each.plugin for each in seen.new} == {plugin} and confirms(seen.new)

    return by("connections", check)


def sent(connection, medium: str = "video") -> bool:
    least = SECOND_OF_VIDEO if medium == "video" else SECOND_OF_AUDIO
    return connection.bytes_sent.get(medium, 0) > least


def received(connection, medium: str = "video") -> bool:
    least = SECOND_OF_VIDEO if medium == "video" else SECOND_OF_AUDIO
    return connection.bytes_received.get(medium, 0) > least


LIVE_STREAMING = {
    "watch-hls": channels(live=15 * SECOND_OF_VIDEO),
    "zap-channels": channels(live=SECOND_OF_VIDEO, news=SECOND_OF_VIDEO, sport=SECOND_OF_VIDEO),
    "radio": channels(radio=12 * SECOND_OF_AUDIO),
    "rejoin": channels(news=60 * SECOND_OF_VIDEO),
    "two-streams": channels(news=30 * SECOND_OF_VIDEO, sport=30 * SECOND_OF_VIDEO),
    "watch-webrtc": webrtc("read", "live"),
    "broadcast-camera": webrtc("publish", "studio"),
    "broadcast-screen": webrtc("publish", "studio"),
    "watch-dash": player(lambda beats: played_with(beats, page="/live") >= 3.5),
    "pause-live": player(paused_between),
    "instant-replay": player(lambda beats: went_back(beats, 4)),
    "pick-a-feed": janus("streaming", lambda found: any(map(sent, found))),
}


# Calls


def reported(connections: Sequence, **fields: object) -> list[dict]:
    events = (event for connection in connections for event in connection.events)
    return [event for event in events if fields.items() <= event.items()]


def joined(connections: Sequence) -> list[str]:
    return sorted(event.get("display", "") for event in reported(connections, event="joined"))


def in_call(connections: Sequence, names: list[str], speakers: int, feeds: int) -> bool:
    moved = sum(map(received, connections)), sum(map(sent, connections))
    return joined(connections) == names and moved == (speakers, feeds)


def echoed(**fields: object) -> Case:
    return janus(
        "echotest",
        lambda found: sent(found[0]) and received(found[0]) and reported(found, **fields),
    )


CONFERENCING = {
    "test-call": echoed(video_active=True),
    "cap-bandwidth": echoed(bitrate=128_000),
    "drop-to-audio": echoed(video_active=False, audio_active=True),
    "three-way-call": janus("videoroom", lambda found: in_call(found, ["Ada", "Bo", "Cy"], 3, 6)),
    "mute-in-call": janus("videoroom", lambda found: in_call(found, ["Ada", "Bo"], 2, 2)),
    "webinar": janus("videoroom", lambda found: in_call(found, ["Ada", "Bo"], 1, 1)),
    "stop-and-restart-camera": janus(
        "videoroom",
        lambda found: len(reported(found, event="published")) == 2 and received(found[0]),
    ),
    "audio-conference": janus(
        "audiobridge",
        lambda found: (
            joined(found) == ["Ada", "Bo"]
            and all(sent(each, "audio") and received(each, "audio") for each in found)
        ),
    ),
    "meeting-chat": by(
        "messages", lambda seen: sorted(seen.new) == ["Ada is ready", "Bo is ready"]
    ),
    "share-screen": janus(
        "videoroom", lambda found: reported(found, event="created") and any(map(received, found))
    ),
    "record-message": janus(
        "recordplay",
        lambda found: (
            received(found[0])
            and in_order(["recording", "stopped"], [e["event"] for e in reported(found)])
        ),
    ),
}


# Chat, forums and comments


def said(seen: Seen, to: str) -> list[str]:
    return [each.text for each in seen.new if (each.command, each.to) == ("PRIVMSG", to)]


def shared_picture(seen: Seen) -> bool:
    """The page encodes a picture anew, to drop its metadata."""
    files = [seen.site.uploaded(link) for link in said(seen, "#lobby")]
    return len(files) == 1 and files[0].startswith(b"\xff\xd8") and len(files[0]) > 10_000


def someone_comments(site) -> None:
    site.add_comment("Try copper tape", "Grace")


def liked(site) -> list[int]:
    return [comment.id for comment in site.comments() for _ in range(comment.likes)]


def commented(param: str, *, reply: bool = False) -> Case:
    def confirms(seen: Seen) -> bool:
        return [(c.text, bool(c.parent)) for c in seen.new] == [(seen.params[param], reply)]

    return by("comments", confirms, prepare=someone_comments if reply else lambda _: None)


def posted(part: str, param: str) -> Case:
    return by(
        "posts",
        lambda seen: (
            [(p.author, getattr(p, part)) for p in seen.new] == [("ada", seen.params[param])]
        ),
    )


SOCIAL = {
    "post-comment": commented("comment"),
    "edit-comment": commented("comment"),
    "reply-to-comment": commented("reply", reply=True),
    "upvote-comment": Case(
        liked, lambda seen: seen.new and seen.new == [seen.site.comments()[-1].id], someone_comments
    ),
    "chat": by("heard", lambda seen: in_order(["^Hello", "harbour", "six$"], said(seen, "#lobby"))),
    "follow-channel": by(
        "heard", lambda seen: ("JOIN", "#news") in [(h.command, h.to) for h in seen.new]
    ),
    "private-message": by("heard", lambda seen: said(seen, RESIDENT) == ["Are you there?"]),
    "share-picture": by("heard", shared_picture),
    "start-topic": posted("topic", "title"),
    "reply-in-topic": posted("text", "reply"),
    "like-post": requested(r"POST /comment/like/\d+/create", r"POST /comment/like/\d+/delete"),
    "lurk": requested("GET /$", r"GET /topic/\d+/", r"GET /topic/\d+/"),
    "search-forum": requested(r"GET /search/\?q=leeks", r"GET /topic/\d+/.*leeks"),
}


# Scraping: what was extracted is held against the app's own data.


def scraped(column: str, sql: str) -> Check:
    def confirms(seen: Seen) -> bool:
        cells = [v for row in seen.rows() for name, v in row.items() if name.startswith(column)]
        return cells == [str(value) for (value,) in seen.site.rows(sql)]

    return confirms


def texts(seen: Seen) -> list[str]:
    return [row["text"].strip(" ¶") for row in seen.rows()]


def title_of(seen: Seen, page: str) -> str:
    heading = re.search("<h1>(.*?)</h1>", (seen.site.root / page).read_text())[1]
    return unescape(re.sub("<.*?>", "", heading)).strip("¶")


def has_titles(*pages: str) -> Check:
    return lambda seen: {title_of(seen, page) for page in pages} <= set(texts(seen))


def has_every_chapter(seen: Seen) -> bool:
    index = (seen.site.root / "library/index.html").read_text()
    chapters = re.findall(r'toctree-l\d"><a [^>]*href="(.*?)"', index)
    return {row.get("url") for row in seen.rows()} >= {
        f"{seen.site.url}/library/{chapter}" for chapter in chapters
    } and bool(chapters)


def has_guide(seen: Seen) -> bool:
    hours = [f"{hour:02}:00" for hour in range(GUIDE_PAGES * GUIDE_ROWS)]
    pages = [page for visit in seen.new for page in visit.pages]
    return pages == ["/guide"] * GUIDE_PAGES and [row["Time"] for row in seen.rows()] == hours


def has_thumbnails(seen: Seen) -> bool:
    found = {row.get("url", "").rpartition("/")[2] for row in seen.rows()}
    return found == {file.name for file in (seen.site.root / "Harbour").glob("*.jpg")}


def opened_five_photos(seen: Seen) -> bool:
    """The viewer fetches two photos ahead."""
    album = (seen.site.root / "Harbour/index.html").read_text()
    photos = re.findall(r'href="(photo-\d+\.jpg)', album)
    fetched = [f"GET /Harbour/{photo}" in answered(seen) for photo in photos[:8]]
    return fetched == [True] * 7 + [False]


def has_screenshot(seen: Seen) -> bool:
    return any(file.stat().st_size > 20_000 for file in seen.folders[0].glob("screenshots/*.png"))


TUTORIAL = [f"tutorial/{name}.html" for name in ("appetite", "interpreter", "introduction")]
SCRAPING = {
    "accept-cookies": by("consents", lambda seen: list(seen.new) == [{"necessary", "analytics"}]),
    "tv-guide": by("visits", has_guide),
    "page-through-table": requested(
        *["_next="] * 3, also=scraped("name", "SELECT name FROM characters LIMIT 400")
    ),
    "sort-table": requested(
        "_sort=name", also=scraped("name", "SELECT name FROM characters ORDER BY name LIMIT 100")
    ),
    "search-records": requested(
        "_search=arrow",
        also=scraped("name", "SELECT name FROM characters_fts('arrow') ORDER BY rowid LIMIT 100"),
    ),
    "run-query": requested(
        r"\?sql=", also=scraped("total", "SELECT count(*) FROM characters GROUP BY category")
    ),
    "download-csv": requested(r"characters\.csv\?_dl=on&_stream=on"),
    "crawl-tutorial": requested(*TUTORIAL, also=has_titles(*TUTORIAL)),
    "search-docs": requested("searchindex", r"\?q=zipapp", also=has_titles("library/zipapp.html")),
    "collect-links": requested("library/index.html", also=has_every_chapter),
    "snapshot-page": requested("library/functions.html", also=has_screenshot),
    "list-images": requested("GET /Harbour/", also=has_thumbnails),
    "flip-through-photos": requested("GET /Harbour/$", also=opened_five_photos),
}

PRODUCTIVITY = {
    "publish-page": by(
        "pages",
        lambda seen: [(p.title, p.live) for p in seen.new] == [(seen.params["title"], True)],
    ),
    "run-notebook": by("executed", lambda seen: list(seen.new) == [seen.params["code"]]),
}

CASES = VIDEO_ON_DEMAND | LIVE_STREAMING | CONFERENCING | SOCIAL | SCRAPING | PRODUCTIVITY
