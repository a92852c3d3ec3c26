import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from netgent.errors import InputError
from netgent.network.capture import packet_capture
from netgent.network.conditions import Condition, parse_condition
from netgent.network.isolation import LocalSite, isolated_network
from tests.network import world
from tests.network.servers import curl, tshark, web_server

WORLD = (sys.executable, "-m", "tests.network.world")
AS_USER = {"kernel": (), "rootless": ("unshare", "--map-user=1000", "--map-group=1000")}


def visit(kind, *arguments):
    command = ["unshare", "-nm", *WORLD, "machine", *AS_USER[kind], *WORLD, "visit", *arguments]
    return json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))


@pytest.mark.parametrize("kind", AS_USER)
@pytest.mark.parametrize("condition", ["unshaped", "rtt=4ms"])
def test_a_run_reaches_the_outside_the_lab_and_localhost(kind, condition):
    seen = visit(kind, condition, "outside")
    assert seen.pop("packets") > 40
    assert seen == {
        "name": f"::ffff:{world.NEAR4}",
        "ipv4": f"::ffff:{world.NEAR4}",
        "ipv6": world.NEAR6,
        "lab": "xxx",
        "localhost": "xxx",
        "kind": kind,
    }


@pytest.mark.parametrize("kind", AS_USER)
def test_a_lab_run_has_no_way_out(kind):
    seen = visit(kind, "unshaped", "inside")
    assert [seen[name] for name in ("name", "ipv4", "ipv6", "lab")] == [None, None, None, "xxx"]


def test_a_lab_name_is_looked_up_on_the_link(tmp_path):
    with (
        web_server() as port,
        isolated_network(Condition(), sites=[LocalSite("lab.test", 80, port)], outside=False) as n,
        packet_capture(n, tmp_path / "c") as capture,
    ):
        assert curl(n, "http://lab.test/2") == "xx"
        assert curl(n, "http://other.test/2") is None
    assert tshark(capture.path, "dns.qry.name")[0] == ["lab.test"]


@pytest.mark.parametrize(
    ("bound", "host"),
    [("127.0.0.1", "127.0.0.1"), ("127.0.0.1", "localhost"), ("::1", "localhost")],
)
def test_the_users_localhost_is_reached_and_captured(tmp_path, bound, host):
    with (
        isolated_network(Condition(), outside=False) as network,
        packet_capture(network, tmp_path / "c") as capture,
        web_server(bound) as port,
    ):
        assert len(curl(network, f"http://{host}:{port}/200000")) == 200000
    assert capture.summary.bytes > 200000
    assert capture.summary.largest_frame == 1514


def test_four_runs_side_by_side_share_no_packet(tmp_path):
    with ExitStack() as stack:
        ports = [stack.enter_context(web_server()) for _ in range(4)]
        networks = [
            stack.enter_context(isolated_network(Condition(), outside=False)) for _ in ports
        ]
        for port, network in zip(ports, networks, strict=True):
            stack.enter_context(packet_capture(network, tmp_path / str(port)))
        clients = [
            subprocess.Popen([*n.enter, "curl", "-so/dev/null", f"127.0.0.1:{port}/500000"])
            for port, n in zip(ports, networks, strict=True)
        ]
        assert [client.wait() for client in clients] == [0] * 4
    for port in ports:
        rows = tshark(tmp_path / str(port), "tcp.srcport", "tcp.dstport")
        assert len(rows) > 340
        assert all(str(port) in row for row in rows)


OWNER = """
import subprocess, sys, time
from pathlib import Path
from netgent.network.capture import packet_capture
from netgent.network.conditions import parse_condition
from netgent.network.isolation import isolated_network
with (
    isolated_network(parse_condition("dsl"), outside=False) as network,
    packet_capture(network, Path(sys.argv[1])),
):
    subprocess.Popen([*network.enter, "sh", "-c", "echo; exec sleep 60"], start_new_session=True)
    time.sleep(60)
"""


def children(pid):
    return Path(f"/proc/{pid}/task/{pid}/children").read_text().split()


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("kind", AS_USER)
def test_nothing_outlives_an_owner_that_is_killed(tmp_path, kind):
    def leftovers():
        script = "ip -br link | grep -v ^lo; nft list tables"
        inside = ["nsenter", f"--target={machine.pid}", "--net", "sh", "-c", script]
        return [*filter(running, helpers), *subprocess.check_output(inside).split()]

    hold = ["unshare", "--net", "sh", "-c", "ip link set lo up; echo; exec cat"]
    with subprocess.Popen(hold, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as machine:
        machine.stdout.readline()
        enter = ["nsenter", f"--target={machine.pid}", "--net", *AS_USER[kind]]
        command = [*enter, sys.executable, "-c", OWNER, tmp_path / "c"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as owner:
            owner.stdout.readline()
            helpers = children(owner.pid)
            assert len(leftovers()) >= 3
            owner.kill()
        deadline = time.monotonic() + 10
        while leftovers() and time.monotonic() < deadline:
            time.sleep(0.05)
        assert leftovers() == []


def test_a_link_that_dies_says_so():
    with isolated_network(parse_condition("dsl"), outside=False) as network:
        os.kill(int(network.enter[1].removeprefix("--target=")), signal.SIGKILL)
    assert "the link stopped" in network.link.failure


def test_an_unknown_namespace_is_bad_input():
    with (
        pytest.raises(InputError, match='no network namespace "absent"'),
        isolated_network(parse_condition("namespace=absent"), outside=True),
    ):
        pass


def test_a_link_that_dies_takes_its_browser_with_it():
    with isolated_network(Condition(), outside=False) as network:
        command = [*network.enter, "sh", "-c", "echo && exec sleep 60"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as tenant:
            tenant.stdout.readline()
            os.kill(int(network.enter[1].removeprefix("--target=")), signal.SIGKILL)
            assert tenant.wait(20) == -signal.SIGKILL
