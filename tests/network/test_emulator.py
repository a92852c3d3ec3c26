import statistics
import subprocess
import sys
from itertools import pairwise

import pytest
from msgspec.structs import asdict

from netgent.errors import InputError
from netgent.network.capture import packet_capture
from netgent.network.conditions import parse_condition
from netgent.network.emulator import Lane
from netgent.network.isolation import isolated_network
from netgent.pcap.reader import CaptureFile
from tests.network.probes import rate_bps, round_trips_ms
from tests.network.servers import curl, tshark, web_server
from tests.network.test_isolation import running


def deliveries(condition, moments, seed=0):
    """When each 1,000-byte frame that was offered at `moments` came out, by its number."""
    lane, arrived = Lane(list(map(asdict, parse_condition(condition).steps)), "down", seed), {}
    for number, now in enumerate([*moments, 1e9]):
        while (due := lane.next_due) <= now:
            arrived[int(lane.deliver(due))] = due
        lane.offer(b"%01000d" % number, now)
    return arrived


def test_a_queue_drains_at_the_rate_and_drops_its_tail():
    arrived = deliveries("down=8Mbit,rtt=20ms,queue=3packets", [0] * 10)
    assert arrived == pytest.approx({0: 0.011, 1: 0.012, 2: 0.013, 3: 0.014})


def test_a_schedule_changes_the_rate_of_packets_already_queued():
    arrived = deliveries("down=8Mbit,down@2ms=800kbit", [0] * 4)
    assert list(arrived.values()) == pytest.approx([0.001, 0.002, 0.012, 0.022])


def test_jitter_has_the_deviation_asked_for_and_keeps_the_order():
    moments = [number / 100 for number in range(5000)]
    arrived = deliveries("rtt=100ms,jitter=10ms", moments)
    one_way = [arrived[number] - moment for number, moment in enumerate(moments)]
    assert statistics.mean(one_way) == pytest.approx(0.05, rel=0.02)
    assert statistics.stdev(one_way) * 2**0.5 == pytest.approx(0.01, rel=0.05)
    assert all(a <= b for a, b in pairwise(arrived.values()))


def test_the_seed_decides_which_packets_are_lost():
    first, again, other = (deliveries("loss=5%", range(4000), seed) for seed in (1, 1, 2))
    assert first == again != other
    assert len(first) == pytest.approx(3800, abs=45)


def downloaded(path):
    return [(p.time_ns, p.wire_length) for p in CaptureFile(path).packets() if p.wire_length > 999]


def test_the_capture_shows_the_rate_that_the_link_reports(tmp_path):
    with (
        web_server() as port,
        isolated_network(parse_condition("down=8Mbit,rtt=20ms"), outside=False) as network,
        packet_capture(network, tmp_path / "c"),
    ):
        assert min(round_trips_ms(network, 20, 0.01)) == pytest.approx(21, abs=1.5)
        curl(network, f"127.0.0.1:{port}/1500000")
    assert rate_bps(downloaded(tmp_path / "c")) == pytest.approx(8e6, rel=0.1)
    assert network.link.got[0].down.rate_bps == pytest.approx(8e6, rel=0.05)


def test_a_schedule_takes_over_during_a_run():
    with isolated_network(parse_condition("rtt=5ms,rtt@0.5s=80ms"), outside=False) as network:
        trips = round_trips_ms(network, 20, 0.05)
    assert min(trips[:5]) < 10
    assert min(trips[-5:]) > 80
    assert [round(step.up.delay_ms - step.up.late_ms, 1) for step in network.link.got] == [2.5, 40]


def test_cross_traffic_shares_the_link_but_not_the_capture(tmp_path, monkeypatch):
    with web_server() as port, web_server() as other:
        load = f"echo $$ > {tmp_path}/pid; curl -so /dev/null 127.0.0.1:{other}/50000000 & wait"
        monkeypatch.setenv("NETGENT_CROSS_BIG_FILE", f"sh -c '{load}'")
        with (
            isolated_network(
                parse_condition("down=8Mbit,cross=big-file"), outside=False
            ) as network,
            packet_capture(network, tmp_path / "c") as capture,
        ):
            assert curl(network, f"127.0.0.1:{port}/400000")
    assert rate_bps(downloaded(capture.path)) < 7e6
    assert (network.link.failure, network.link.cross_bytes > 100000) == (None, True)
    assert all(str(port) in row for row in tshark(capture.path, "tcp.srcport", "tcp.dstport"))
    assert not running((tmp_path / "pid").read_text().strip())


def test_cross_traffic_that_is_missing_or_stops_is_no_good(monkeypatch):
    condition = parse_condition("dsl,cross=x")
    with (
        pytest.raises(InputError, match="NETGENT_CROSS_X"),
        isolated_network(condition, outside=False),
    ):
        pass
    monkeypatch.setenv("NETGENT_CROSS_X", "true")
    with isolated_network(condition, outside=False) as network:
        round_trips_ms(network, 1, 0, 0.5)
    assert "ended before the run" in network.link.failure


BORROWER = """
import subprocess, sys
from pathlib import Path
from netgent.network.capture import packet_capture
from netgent.network.conditions import parse_condition
from netgent.network.isolation import isolated_network
from tests.network.servers import curl, web_server
with (
    web_server("192.0.2.1") as port,
    isolated_network(parse_condition("namespace=mine"), outside=True) as network,
    packet_capture(network, Path(sys.argv[1])) as capture,
):
    print(curl(network, f"192.0.2.1:{port}/"))
print(network.link.kind, capture.summary.packets > 5)
"""
OWN_EMULATOR = """
mount -t tmpfs none /run; ip link set lo up; ip netns add mine
ip link add near type veth peer name far netns mine
ip address add 192.0.2.1/24 dev near; ip link set near up
ip -n mine address add 192.0.2.2/24 dev far; ip -n mine link set far up
ip -n mine route add default via 192.0.2.1
exec "$@"
"""


def test_a_run_can_use_the_users_own_namespace(tmp_path, pytestconfig):
    command = ["sh", "-ec", OWN_EMULATOR, "sh", sys.executable, "-c", BORROWER, tmp_path / "c"]
    said = subprocess.check_output(["unshare", "-nm", *command], cwd=pytestconfig.rootpath)
    assert said.split() == [b"192.0.2.2", b"namespace", b"True"]
