"""Joins a run's router to the machine: by a veth pair with privileges, by slirp4netns without."""

import json
import logging
import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from ipaddress import IPv4Address
from pathlib import Path

from netgent.network import kernel
from netgent.network.topology import UPLINK_DEVICE, Uplink, loopback6_route

_DEVICE_PREFIX = "netgent"
_SYSCTLS = Path("/proc/sys/net")


def default_devices(version: int, process: int | str = "thread-self") -> list[str]:
    """The devices that hold a default route in a process's namespace."""
    if version == 4:
        rows = map(str.split, Path(f"/proc/{process}/net/route").read_text().splitlines()[1:])
        return [row[0] for row in rows if int(row[7], 16) == 0]
    rows = map(str.split, Path(f"/proc/{process}/net/ipv6_route").read_text().splitlines())
    return [row[9] for row in rows if row[1] == "00" and row[9] != "lo"]


def reaches_ipv6(*, rootless: bool) -> bool:
    """Whether IPv6 can leave the machine with no change to how the machine gets its own routes."""
    return bool(default_devices(6)) and (
        rootless
        or (_SYSCTLS / "ipv6/conf/all/forwarding").read_text().strip() == "1"
        or _forwards_ipv6_by_device()
    )


def _forwards_ipv6_by_device() -> bool:
    return (_SYSCTLS / "ipv6/conf/all/force_forwarding").exists()


@contextmanager
def kernel_uplink(router: str, slot: int, *, outside: bool) -> Iterator[Uplink]:
    """`slot` is a 16-bit number that no other run on the machine holds."""
    device = f"{_DEVICE_PREFIX}{slot}"
    base4, net6 = IPv4Address("198.18.0.0") + 2 * slot, f"fd6e:6574:6765:{slot:x}::"
    uplink = Uplink(str(base4 + 1), str(base4), f"{net6}2", f"{net6}1")
    kernel.run_ip(
        [
            f"link add {device} type veth peer name {UPLINK_DEVICE} netns {router}",
            f"link set {device} addrgenmode none",
        ]
    )
    sysctls = {
        f"ipv4/conf/{device}/route_localnet": 1,
        f"ipv4/conf/{device}/forwarding": int(outside),
        f"ipv6/conf/{device}/disable_ipv6": 0,
    }
    kernel.set_sysctls(sysctls | (_forwarding(device) if outside else {}))
    kernel.run_ip(
        [
            f"link set {device} up",
            f"address add {uplink.machine4} peer {uplink.router4} dev {device}",
            f"address add {uplink.machine6}/64 dev {device} nodad",
            f"address add fe80::1/64 dev {device} nodad",
            loopback6_route(device),
        ]
    )
    rules = f"""table inet {device} {{
        flags owner
        chain prerouting {{
            type nat hook prerouting priority -110
            iifname != "{device}" accept
            ip daddr {uplink.machine4} dnat ip to 127.0.0.1
            meta l4proto {{ tcp, udp }} ip6 daddr {uplink.machine6} dnat ip6 to ::1
        }}
        chain postrouting {{
            type nat hook postrouting priority 90
            iifname "{device}" masquerade
        }}
    }}"""
    if outside and (problem := firewall_problem()):
        logging.getLogger(__name__).warning(problem)
    with kernel.nftables(rules):
        yield uplink


def _forwarding(device: str) -> dict[str, int]:
    """Replies are forwarded only if the device that they arrive on allows it."""
    names = [f"ipv4/conf/{name}/forwarding" for name in default_devices(4)]
    if (devices := default_devices(6)) and _forwards_ipv6_by_device():
        names += [f"ipv6/conf/{name}/force_forwarding" for name in (device, *devices)]
    return {name: 1 for name in names if (_SYSCTLS / name).read_text().strip() == "0"}


@cache
def firewall_problem() -> str | None:
    """Says so if a firewall, such as Docker's or ufw's, drops what runs send."""
    listing = subprocess.run(
        ["nft", "--json", "--terse", "list", "ruleset"],
        capture_output=True,
        text=True,
        env=kernel.tool_environment(),
        timeout=60,
    ).stdout
    chains = [
        item["chain"] for item in json.loads(listing or "{}").get("nftables", ()) if "chain" in item
    ]
    hooks = {chain["hook"] for chain in chains if chain.get("policy") == "drop"}
    if not hooks & {"input", "forward"} or f'"{_DEVICE_PREFIX}*"' in listing:
        return None
    pattern = f"{_DEVICE_PREFIX}+"
    return (
        "This machine's firewall drops packets by default, so sites may be unreachable. Allow "
        f"NetGent's devices: iptables -I INPUT -i {pattern} -j ACCEPT; "
        f"iptables -I FORWARD -i {pattern} -j ACCEPT; iptables -I FORWARD -o {pattern} -j ACCEPT"
    )


@contextmanager
def rootless_uplink(router: str, keeper_pid: int) -> Iterator[Uplink]:
    net4 = "100.127.253."
    with ExitStack() as stack:
        ready, ready_end = os.pipe()
        signal = stack.enter_context(os.fdopen(ready, "rb", buffering=0))
        with os.fdopen(ready_end, "wb"):
            process = subprocess.Popen(
                [
                    *("slirp4netns", "--enable-ipv6", "--disable-dns", f"--cidr={net4}0/24"),
                    *("--exit-fd=0", f"--ready-fd={ready_end}", "--netns-type=path"),
                    *(f"--userns-path=/proc/{keeper_pid}/ns/user", router, UPLINK_DEVICE),
                ],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=[ready_end],
                env=kernel.tool_environment(),
                start_new_session=True,
            )
        stack.callback(kernel.reap_later, process)
        stack.callback(process.kill)
        if not signal.read(1):
            raise OSError(f"slirp4netns: {process.communicate()[1].decode().strip()}")
        yield Uplink(f"{net4}100", f"{net4}2", "fd00::100", "fd00::2")
