"""The addresses, routes and rules of a run's network, as data.

    browser (eth0) ── the link ── (lan0) router (wan0) ── the uplink ── machine
    neighbour (eth0) ──┘

The neighbour is there only to send cross traffic. The browser's side looks the same in every run,
so its addresses tell a model nothing.
"""

from collections.abc import Sequence

from msgspec import Struct

from netgent.errors import InputError

DEVICE = "eth0"
UPLINK_DEVICE = "wan0"
NET4, NET6 = "100.127.254.", "2001:db8:6e67::"
"""Not a unique local prefix, from which browsers would prefer IPv4 where the machine does not."""
ROUTER4, BROWSER4, RESOLVER4, LOOPBACK4 = (f"{NET4}{host}" for host in (1, 2, 5, 4))
ROUTER6, BROWSER6, LOOPBACK6 = (f"{NET6}{host}" for host in (1, 2, 4))
_SITE_HOSTS = range(10, 252)
_QUIET = """chain quiet {
    type filter hook output priority 0
    meta l4proto igmp drop
    icmpv6 type { mld-listener-report, mld2-listener-report } drop
}"""


class Host(Struct, frozen=True):
    mac: str
    address4: str
    address6: str


ROUTER = Host("02:00:00:00:00:01", ROUTER4, ROUTER6)
BROWSER = Host("02:00:00:00:00:02", BROWSER4, BROWSER6)
NEIGHBOUR = Host("02:00:00:00:00:06", f"{NET4}253", f"{NET6}fd")


class LocalSite(Struct, frozen=True):
    """`host:port`, as the browser sees it, leads to the machine's 127.0.0.1:`local_port`."""

    host: str
    port: int
    local_port: int


class Uplink(Struct, frozen=True):
    """The router's own addresses, and those at which it finds the machine's loopback."""

    router4: str
    machine4: str
    router6: str
    machine6: str


class Side(Struct, frozen=True):
    """How to set up one namespace."""

    mac: str
    tap: str | None
    sysctls: dict[str, int]
    ip: list[str]
    rules: str


def site_addresses(sites: Sequence[LocalSite]) -> dict[str, str]:
    hosts = sorted({site.host.lower() for site in sites})
    if len(hosts) > len(_SITE_HOSTS):
        raise InputError(f"A run can reach at most {len(_SITE_HOSTS)} local sites.")
    return {host: f"{NET4}{number}" for host, number in zip(hosts, _SITE_HOSTS, strict=False)}


def _link_end(device: str, own: Host, *peers: Host) -> list[str]:
    """Fixed neighbours keep ARP and its IPv6 kin off the link; one segment keeps frames small."""
    commands = [
        f"link set {device} addrgenmode none",
        f"link set {device} address {own.mac} arp off multicast off",
        f"link set {device} gso_max_segs 1 txqueuelen 20000 up",
        f"address add {own.address4}/30 dev {device}",
        f"address add {own.address6}/126 dev {device} nodad",
    ]
    for peer in peers:
        for address in (peer.address4, peer.address6):
            commands.append(f"route add {address} dev {device}")
            commands.append(f"neighbour replace {address} lladdr {peer.mac} dev {device}")
    return commands


def client_side(host: Host, *, shaped: bool, outside6: bool) -> Side:
    pair = f"link add {DEVICE} type veth peer name lan0 netns {{router}}"
    return Side(
        mac=host.mac,
        tap=DEVICE if shaped else None,
        sysctls={"ipv4/conf/all/route_localnet": 1},
        ip=[
            # Connections to localhost take their segment size from this device.
            "link set lo mtu 1500 up",
            *([] if shaped else [pair]),
            *_link_end(DEVICE, host, ROUTER),
            f"route add default via {ROUTER4}",
            f"route add {'::/0' if outside6 else LOOPBACK6} via {ROUTER6}",
            loopback6_route(DEVICE),
        ],
        rules=f"""table inet netgent {{
            {_QUIET}
            chain output {{
                type nat hook output priority -100
                meta l4proto {{ tcp, udp }} th dport 1 accept
                ip daddr 127.0.0.1 dnat ip to {LOOPBACK4}
                ip6 daddr ::1 dnat ip6 to {LOOPBACK6}
            }}
            chain postrouting {{
                type nat hook postrouting priority 100
                ip daddr {LOOPBACK4} snat ip to {host.address4}
                ip6 daddr {LOOPBACK6} snat ip6 to {host.address6}
            }}
        }}""",
    )


def loopback6_route(device: str) -> str:
    """IPv6 has no `route_localnet`: it delivers to ::1 only by a route on the packet's device."""
    return f"route append local ::1 dev {device} table local metric 4096"


def router_side(
    uplink: Uplink, sites: Sequence[LocalSite], resolver_port: int, *, shaped: bool, outside: bool
) -> Side:
    addresses = site_addresses(sites)
    forwards = [(RESOLVER4, 53, resolver_port)]
    forwards += [(addresses[site.host.lower()], site.port, site.local_port) for site in sites]
    to_machine = "\n".join(
        f"ip daddr {address} meta l4proto {{ tcp, udp }} th dport {port:d} "
        f"dnat ip to {uplink.machine4}:{local_port:d}"
        for address, port, local_port in forwards
    )
    beyond = f"ip daddr != {NET4}0/24 accept; ip6 daddr != {NET6}/64 accept" if outside else ""
    return Side(
        mac=ROUTER.mac,
        tap="lan0" if shaped else None,
        sysctls={"ipv4/ip_forward": 1, "ipv6/conf/all/forwarding": 1},
        ip=[
            *_link_end("lan0", ROUTER, BROWSER, NEIGHBOUR),
            f"link set {UPLINK_DEVICE} addrgenmode none",
            f"link set {UPLINK_DEVICE} up",
            f"address add {uplink.router4} peer {uplink.machine4} dev {UPLINK_DEVICE}",
            f"address add {uplink.router6}/64 dev {UPLINK_DEVICE} nodad",
            # Neighbour discovery for forwarded packets needs a link-local source.
            f"address add fe80::100/64 dev {UPLINK_DEVICE} nodad",
            f"route add default via {uplink.machine4}",
            f"route add ::/0 via {uplink.machine6}",
        ],
        rules=f"""table inet netgent {{
            {_QUIET}
            chain prerouting {{
                type nat hook prerouting priority -100
                iifname != "lan0" accept
                {to_machine}
                ip daddr {LOOPBACK4} dnat ip to {uplink.machine4}
                ip6 daddr {LOOPBACK6} dnat ip6 to {uplink.machine6}
            }}
            chain forward {{
                type filter hook forward priority 0; policy drop
                ct state established,related accept
                ct state invalid drop
                iifname != "lan0" drop
                ct status dnat accept
                {beyond}
                meta l4proto tcp reject with tcp reset
                reject
            }}
            chain postrouting {{
                type nat hook postrouting priority 100
                oifname "{UPLINK_DEVICE}" masquerade
            }}
        }}""",
    )
