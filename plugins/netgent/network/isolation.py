"""A network of its own for one run."""

import fcntl
import os
import random
import socket
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec

from netgent.errors import InputError
from netgent.network import kernel, topology, uplink
from netgent.network.conditions import Condition
from netgent.network.cross import CrossTraffic, cross_traffic
from netgent.network.keeper import MESSAGE_BYTES
from netgent.network.link import Link
from netgent.network.resolver import RESOLV_CONF, machine_settings, resolver
from netgent.network.topology import LocalSite

__all__ = ["LocalSite", "Network", "isolated_network"]

_ANSWER_S = 60
_SIOCGSKNS = 0x894C


class _Keeper:
    """The owner's end of `keeper.py`."""

    def __init__(self, stack: ExitStack) -> None:
        self.privileged = kernel.capable(kernel.CAP_SYS_ADMIN)
        as_user = [] if self.privileged else ["--map-current-user", "--keep-caps"]
        self.channel, other_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with other_end:
            self.process = subprocess.Popen(
                [
                    *("unshare", *as_user, "--net", "--mount", "--propagation=slave"),
                    *kernel.helper_command("keeper"),
                ],
                stdin=other_end.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env=kernel.tool_environment(),
                # Ctrl-C is for the owner, who still has a run to wind up.
                start_new_session=True,
            )
        stack.enter_context(self.channel)
        stack.callback(self._dismiss)
        self.channel.settimeout(_ANSWER_S)
        self.router = self.receive()[0].decode()
        self.neighbour = ""

    def enter(self, namespace: str | None = None) -> tuple[str, ...]:
        as_user = () if self.privileged else ("--user", "--preserve-credentials")
        net = f"--net={namespace}" if namespace else "--net"
        return ("nsenter", f"--target={self.process.pid}", *as_user, net, "--mount", "--wd", "--")

    def receive(self) -> tuple[bytes, list[int]]:
        message, descriptors, *_ = socket.recv_fds(self.channel, MESSAGE_BYTES, 1)
        if not message:
            said = self.process.communicate(timeout=_ANSWER_S)[1].decode().strip()
            raise OSError(said or "the process that held the link was killed")
        return message, descriptors

    def end_tenants_with_it(self, wire: socket.socket) -> None:
        """If it is killed, a browser would wait on the dead link until the run's deadline."""
        # Asked of the socket, this can only be the run's own namespace.
        namespace = fcntl.ioctl(wire, _SIOCGSKNS)

        def watch() -> None:
            if self.process.wait():
                kernel.end_tenants([namespace])
            os.close(namespace)

        threading.Thread(target=watch, daemon=True).start()

    def _dismiss(self) -> None:
        with suppress(OSError):
            self.channel.shutdown(socket.SHUT_RDWR)
        kernel.reap_later(self.process)


class Network:
    def __init__(
        self,
        keeper: _Keeper,
        link: Link,
        wire: socket.socket,
        device: str,
        cross: CrossTraffic | None = None,
    ) -> None:
        self.enter = keeper.enter()
        """Put before a command, this runs it inside the network."""
        self.wire = wire
        """A packet socket of the browser's namespace, for `packet_capture`."""
        self.device = device
        self._keeper: _Keeper | None = keeper
        self._link = link
        self._cross = cross

    @property
    def link(self) -> Link:
        """What was asked and what was got so far, so read it once the run is over."""
        if self._keeper and not self._link.failure:
            try:
                self._keeper.channel.send(b"?")
                news = msgspec.json.decode(self._keeper.receive()[0])
            except OSError as error:
                news = {"failure": f"the link stopped: {error}"}
            if self._cross and (failure := self._cross.failure()):
                news.setdefault("failure", failure)
            self._link = msgspec.convert(msgspec.to_builtins(self._link) | news, Link)
        return self._link

    def _finish(self) -> None:
        self._link, self._keeper = self.link, None


@contextmanager
def isolated_network(
    condition: Condition, *, sites: Sequence[LocalSite] = (), outside: bool, seed: int | None = None
) -> Iterator[Network]:
    """A namespace that reaches `sites`, the machine's loopback and, if `outside`, all else."""
    with ExitStack() as stack:
        try:
            if condition.namespace:
                network = _borrow(stack, condition, sites)
            else:
                seed = random.getrandbits(32) if seed is None else seed
                network = _build(stack, condition, sites, outside, seed)
        except OSError as error:
            raise InputError(
                f"Cannot make a network for the run: {error}\n"
                "  It takes root or unprivileged user namespaces, and the packages iproute2, "
                "nftables and slirp4netns. `netgent doctor` says what is missing."
            ) from error
        stack.callback(network._finish)
        yield network


def _build(
    stack: ExitStack, condition: Condition, sites: Sequence[LocalSite], outside: bool, seed: int
) -> Network:
    rootless = not kernel.capable(kernel.CAP_NET_ADMIN)
    port = stack.enter_context(resolver(topology.site_addresses(sites), outside=outside))
    keeper = _Keeper(stack)
    ends = stack.enter_context(
        uplink.rootless_uplink(keeper.router, keeper.process.pid)
        if rootless
        else uplink.kernel_uplink(keeper.router, slot=port, outside=outside)
    )
    shaped = bool(condition.steps)
    hosts = [topology.BROWSER, topology.NEIGHBOUR] if condition.cross else [topology.BROWSER]
    outside6 = outside and uplink.reaches_ipv6(rootless=rootless)
    search = machine_settings("search") if outside else []
    wire = _start(
        stack,
        keeper,
        f"nameserver {topology.RESOLVER4}\n" + f"search {' '.join(search)}\n" * bool(search),
        clients=[topology.client_side(host, shaped=shaped, outside6=outside6) for host in hosts],
        router=topology.router_side(ends, sites, port, shaped=shaped, outside=outside),
        steps=[msgspec.structs.asdict(step) for step in condition.steps],
        seed=seed,
    )
    keeper.end_tenants_with_it(wire)
    link = Link(
        kind="rootless" if rootless else "kernel", asked=condition, outside=outside, seed=seed
    )
    cross = None
    if condition.cross:
        cross = stack.enter_context(cross_traffic(condition.cross, keeper.enter(keeper.neighbour)))
    return Network(keeper, link, wire, topology.DEVICE, cross)


def _borrow(stack: ExitStack, condition: Condition, sites: Sequence[LocalSite]) -> Network:
    name = condition.namespace
    path, own_resolver = Path(f"/run/netns/{name}"), Path(f"/etc/netns/{name}/resolv.conf")
    if not path.exists():
        raise InputError(f'There is no network namespace "{name}". See `ip netns list`.')
    if sites:
        raise InputError(f'The lab is out of reach of the namespace "{name}". Use a shaped link.')
    # Runs take turns, or each would capture the others' packets.
    fcntl.flock(stack.enter_context(path.open()), fcntl.LOCK_EX)
    keeper = _Keeper(stack)
    resolv_conf = (own_resolver if own_resolver.exists() else RESOLV_CONF).read_text()
    wire = _start(stack, keeper, resolv_conf, borrowed=str(path))
    pid = keeper.process.pid
    devices = set(uplink.default_devices(4, pid) + uplink.default_devices(6, pid))
    if len(devices) != 1:
        raise InputError(
            f'The namespace "{name}" needs default routes on exactly one device, the one to '
            f"capture. Add one: ip -n {name} route add default via ADDRESS"
        )
    link = Link(kind="namespace", asked=condition, outside=True)
    return Network(keeper, link, wire, devices.pop())


def _start(stack: ExitStack, keeper: _Keeper, resolv_conf: str, **plan: object) -> socket.socket:
    files = {
        str(RESOLV_CONF): resolv_conf,
        # Other sources, such as systemd-resolved, would look names up off the link.
        "/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns\n",
        "/var/run/nscd/socket": "",
    }
    present = {name: text for name, text in files.items() if Path(name).exists()}
    keeper.channel.send(
        msgspec.json.encode({"borrowed": None, "steps": [], "files": present} | plan)
    )
    neighbour, (descriptor,) = keeper.receive()
    keeper.neighbour, wire = (
        neighbour.decode(),
        stack.enter_context(socket.socket(fileno=descriptor)),
    )
    wire.set_inheritable(False)
    return wire
