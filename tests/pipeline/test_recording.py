import json
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from netgent.datasets.recipe import Recipe
from netgent.datasets.splits import held_out
from netgent.network.conditions import parse_condition
from netgent.pipeline.features import extract_features
from netgent.traces.catalog import find_traces
from netgent.traces.store import open_store
from tests.sites import PASSWORD, note

LOOPED_CALL = """<video id=far autoplay muted width=320></video><button onclick=call()>Join</button>
<script>async function call() {
  const [a, b] = [new RTCPeerConnection(), new RTCPeerConnection()];
  a.onicecandidate = (e) => CONNECTS && e.candidate && b.addIceCandidate(e.candidate);
  b.ontrack = (e) => { if (CONNECTS) far.srcObject = e.streams[0] };
  const camera = await navigator.mediaDevices.getUserMedia({video: {width: 320, height: 240}});
  far.srcObject = camera;
  a.addTrack(camera.getTracks()[0], camera);
  await a.setLocalDescription(); await b.setRemoteDescription(a.localDescription);
  await b.setLocalDescription(); await a.setRemoteDescription(b.localDescription);
}</script>"""


def traces(project):
    return list(find_traces(open_store(project.settings.store)))


def test_each_flow_names_the_requests_that_tshark_sees_in_it(project):
    scripts = "".join(f"<script src=/part{n}.js?key=private></script>" for n in range(4))
    project.site.pages |= {f"/part{n}.js": "" for n in range(4)}
    project.site.pages["/"] = scripts + note("Save", "/save")
    project.steps("Click Save").made()
    [run] = project.replay(capture=True, pace="none", payloads="all").runs
    read = ["tshark", "-r", f"{run.uri}/capture.pcapng", "-Yhttp.request", "-Tfields"]
    seen = subprocess.check_output([*read, "-etcp.srcport", "-ehttp.request.full_uri"], text=True)
    flows = pl.read_parquet(extract_features(project.settings))
    labelled = flows.filter(pl.col("requests").list.len() > 0).explode("requests", "resource_types")
    assert {f"{p}\t{u}" for p, u in labelled["src_port", "requests"].rows()} == set(
        seen.replace("private", "").splitlines()
    )
    assert sorted(labelled["resource_types"]) == ["document", "fetch", *["script"] * 4]


def test_participants_run_together_and_stand_or_fall_together(project):
    site = project.site
    site.pages["/"] = "<form method=post action=/join><input name=name><button>Join</button>"
    site.pages["/count"] = lambda _: "Everyone is here" if len(site.posts()) % 2 == 0 else "Wait"
    site.pages["/join"] = """<p id=n></p><script>setInterval(async () =>
        n.innerHTML = await (await fetch('/count')).text(), 100)</script>"""
    project.write(
        """
        participants: [{name: Ada}, {name: Bo}]
        steps: Type {{name}}-{{run_id}} into the name field and click Join
        expect: the page says "Everyone is here"
    """,
        patience=8,
    ).made()
    [run] = project.replay(capture=True, pace="none").runs
    ada, bo = traces(project)
    assert (run.valid, run.participants) == (True, (run.uri + "-2",))
    assert {f["name"] for f in site.posts("/join")[-2:]} == {f"Ada-{ada.party}", f"Bo-{bo.party}"}
    assert ada.hashes["capture.pcapng"] != bo.hashes["capture.pcapng"]
    assert len(extract_features(project.settings, [run.uri])) == 2

    site.pages["/join"] = lambda form: (403, "No") if "Bo" in form["name"] else "Everyone is here"
    [run] = project.replay().runs
    assert (run.outcome, "participant 2" in run.reason) == ("blocked", True)
    assert [t.valid for t in traces(project) if t.party != ada.party] == [False, False]
    tested = held_out(traces(project), Recipe())
    assert tested in [set(trace.party_keys) for trace in traces(project)]


@pytest.mark.slow
def test_a_call_is_measured_and_is_not_valid_on_its_own_camera_alone(project):
    project.site.pages["/"] = LOOPED_CALL.replace("CONNECTS", "false")
    project.steps("Click Join", "Watch for 3 seconds", patience=8).made()
    [run] = project.replay(capture=True, pace="none").runs
    assert (run.valid, "0 packets of media" in run.reason) == (False, True)
    project.site.pages["/"] = LOOPED_CALL.replace("CONNECTS", "true")
    assert project.replay(capture=True, pace="none").ok
    [quality] = [trace.quality for trace in traces(project) if trace.valid]
    assert (quality.height, quality.loss, quality.bitrate_bps > 20_000) == (240, 0, True)


@pytest.mark.slow
def test_a_kept_har_and_video_show_no_secret(project):
    project.site.pages["/"] = """<form method=post action=/in><label>Password <input name=password
        oninput="document.body.style.background='red'"></label><button>Sign in</button></form>"""
    project.site.pages["/in"] = "<body style=background:blue><h1>Welcome</h1>"
    wait = "Wait 1 second"
    typing = "Type {{password}} into the password field"
    project.steps(wait, typing, wait, "Click Sign in", wait).made()
    folder = Path(project.replay(keep=("har", "video")).runs[0].uri)
    sent = json.loads((folder / "requests.har").read_text())["log"]["entries"][-1]["request"]
    assert "password" in str(sent) and PASSWORD[:4] not in str(sent)
    dots = ["ffmpeg", "-v", "error", "-i", folder / "video.mp4", "-s", "1x1", "-pix_fmt", "rgb24"]
    pixels = subprocess.check_output([*dots, "-f", "rawvideo", "-"])
    colours = {tuple(v > 128 for v in pixels[n : n + 3]) for n in range(0, len(pixels), 3)}
    assert colours == {(True, True, True), (False, False, True)}


@pytest.mark.slow
def test_another_workflow_can_be_the_cross_traffic(project, monkeypatch):
    project.site.pages |= {"/": "<h1>Own</h1>", "/other": "<h1>Other</h1>" + "word " * 20_000}
    project.steps("Go to /other", "Reload every 0.5 seconds for {{s}} seconds", s="1").made()
    other = project.path.rename(project.folder / "other.yaml")
    other.write_text(f"app: flow\n{other.read_text()}")
    project.steps("Wait 8 seconds").made()
    netgent, before = Path(sys.executable).with_name("netgent"), project.site.visits("/other")
    monkeypatch.setenv("NETGENT_HOME", project.env["NETGENT_HOME"])
    monkeypatch.setenv("NETGENT_CROSS_OTHER", f"{netgent} replay {other} --set s=300 --no-capture")
    report = project.replay(capture=True, condition=parse_condition("down=20Mbit,cross=other"))
    [trace] = traces(project)
    assert (report.ok, project.site.visits("/other") > before) == (True, True), report.reason
    assert trace.link.cross_bytes > 100_000 > trace.capture.bytes
