import struct

import polars as pl
import pytest

from netgent.errors import InputError
from netgent.features.stored import read_table
from netgent.network.resolver import answer
from netgent.pipeline.features import extract_features
from netgent.settings import Settings
from netgent.states.run import Event, Outcome, QoeSample, Request
from netgent.traces.store import DirectoryStore, open_uri
from tests.pcap.frames import CLIENT, SERVER, START_NS, ethernet, udp
from tests.traces.conftest import store  # noqa: F401
from tests.traces.samples import PACKETS, START_S, add_trace


def settings_for(store):  # noqa: F811
    return Settings.from_env({"NETGENT_STORE": store.root})


def test_only_valid_traces_get_tables_and_only_once(store, monkeypatch):  # noqa: F811
    first = add_trace(store, "1")
    failed = add_trace(store, "2", result={"outcome": Outcome.FAILED})
    (uri,) = extract_features(settings_for(store))
    folder, name = open_uri(uri)
    flows = pl.read_parquet(folder.read(name))
    assert flows.select("run_id", "app", "state", "bidirectional_packets").rows() == [
        ("1", "app", "Home", 10)
    ]
    add_trace(store, "3")
    assert len(extract_features(settings_for(store))) == 2

    monkeypatch.setattr(type(store), "write", None)
    asked = [store.uri(first.key), store.uri(failed.key)]
    assert extract_features(settings_for(store), asked) == (uri,)
    assert len(extract_features(settings_for(store))) == 2


def test_a_stale_or_damaged_table_is_made_again(tmp_path):
    folder = DirectoryStore(tmp_path)
    read_table(folder, add_trace(folder), "flows")
    manifest = add_trace(folder, packets=PACKETS[:4])
    assert read_table(folder, manifest, "flows")["bidirectional_packets"].to_list() == [4]
    for name in ("flows.parquet", "source.json"):
        next(tmp_path.rglob(name)).write_bytes(b"PAR1")
        (uri,) = extract_features(settings_for(folder), [folder.uri(manifest.key)])
        assert pl.read_parquet(uri)["bidirectional_packets"].to_list() == [4]


def test_a_damaged_trace_is_named_and_the_others_get_their_tables(tmp_path):
    folder = DirectoryStore(tmp_path)
    folder.write(f"{add_trace(folder, 'bad').key}/capture.pcapng", b"")
    add_trace(folder, "good")
    with pytest.raises(InputError, match=r"bad/capture\.pcapng"):
        extract_features(settings_for(folder))
    assert [path.parent.name for path in tmp_path.rglob("flows.parquet")] == ["good"]


def test_flows_and_windows_carry_what_the_run_was_doing(tmp_path):
    def sample(at_s, event, height):
        return QoeSample(START_S + at_s, event, "0", 0, 4, 640, height, 9, 0, False)

    query = struct.pack("!6H", 1, 0x100, 1, 0, 0, 0) + b"\4site\4test\0\0\1\0\1"
    resolver, local = ("10.0.0.53", 53), ("10.0.0.4", 8000)
    script = [
        (0, udp(CLIENT, resolver, query)),
        (1, udp(resolver, CLIENT, answer(query, {"site.test": SERVER[0]}, (), stream=False))),
        (1100, udp(CLIENT, SERVER, bytes(58))),
        *((ms, udp(SERVER, CLIENT, bytes(958))) for ms in (1200, 1210, 1500, 2500)),
        (3900, udp(CLIENT, local)),
    ]
    result = {
        "events": (
            Event("state", "Watch", START_S + 1, START_S + 3.9),
            Event("action", "Watch", START_S + 1, START_S + 3, "watch"),
            Event("state", "Banner", START_S + 2.2, START_S + 2.8),
        ),
        "requests": (Request("http://localhost:8000/", "GET", "document", START_S + 3.9),),
        "qoe": (
            sample(1.2, "playing", 360),
            sample(2.4, "waiting", 360),
            sample(3, "playing", 720),
        ),
    }
    folder = DirectoryStore(tmp_path)
    packets = [(START_NS + ms * 10**6, ethernet(packet)) for ms, packet in script]
    manifest = add_trace(folder, packets=packets, result=result)
    assert read_table(folder, manifest, "flows").select("host", "state", "action").rows() == [
        (None, None, None),
        ("site.test", "Watch", "watch"),
        ("localhost", None, None),
    ]
    windows = read_table(folder, manifest, "windows")[1:]
    assert windows.select("state", "action", "height", "playback").rows() == [
        ("Watch", "watch", 360, "playing"),
        ("Banner", None, 360, "stalled"),
        ("Watch", None, 720, "playing"),
    ]
    traffic = windows.select("down_bps", "up_bytes", "down_bursts", "down_largest_burst_bytes")
    assert traffic.rows() == [(24000, 100, 2, 2000), (8000, 0, 1, 1000), (0, 42, 0, 0)]
