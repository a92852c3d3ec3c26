"""The process that holds a run's namespaces, and emulates its link.

It lives until its standard input, a socket to its owner, closes. The namespaces have no names, so
they end with it however the owner ends. `topology.py` writes the plan that it carries out.
"""

import json
import os
import socket
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from netgent.network import kernel
from netgent.network.emulator import Emulator

MESSAGE_BYTES = 1 << 20


def main() -> None:
    owner = socket.socket(fileno=0)
    browser = kernel.current_namespace()
    router = kernel.enter_new_namespace()
    owner.send(_path(router).encode())
    if not (message := owner.recv(MESSAGE_BYTES)):
        return
    plan = json.loads(message)
    with ExitStack() as stack:
        clients, taps, router_tap = [browser], {}, -1
        if plan["borrowed"]:
            kernel.enter_namespace(os.open(plan["borrowed"], os.O_RDONLY))
        else:
            clients += [kernel.enter_new_namespace() for _ in plan["clients"][1:]]
            for namespace, side in zip(clients, plan["clients"], strict=True):
                mac = bytes.fromhex(side["mac"].replace(":", ""))
                taps[mac] = _configure(stack, namespace, side, router)
            router_tap = _configure(stack, router, plan["router"], router)
            kernel.enter_namespace(browser)
            stack.callback(kernel.end_tenants, clients)
        kernel.cover_files(plan["files"])
        with socket.socket(socket.AF_PACKET, socket.SOCK_RAW, 0) as wire:
            socket.send_fds(owner, [_path(clients[-1]).encode()], [wire.fileno()])
        emulator = None
        if plan["steps"]:
            emulator = Emulator(plan["steps"], plan["seed"], router_tap, taps)
            with suppress(PermissionError):  # Without it delays are less exact, as is measured.
                os.sched_setscheduler(0, os.SCHED_RR, os.sched_param(1))
        _serve(owner, emulator, (router, browser))


def _path(descriptor: int) -> str:
    return f"/proc/{os.getpid()}/fd/{descriptor}"


def _configure(stack: ExitStack, namespace: int, side: dict[str, Any], router: int) -> int:
    kernel.enter_namespace(namespace)
    stack.enter_context(kernel.nftables(side["rules"]))
    kernel.set_sysctls(side["sysctls"])
    tap = kernel.open_tap(side["tap"]) if side["tap"] else -1
    kernel.run_ip(line.format(router=_path(router)) for line in side["ip"])
    return tap


def _serve(owner: socket.socket, emulator: Emulator | None, namespaces: tuple[int, int]) -> None:
    """Answers each message with the measurements so far."""
    with suppress(ConnectionError):
        while True:
            if emulator:
                emulator.run_until_readable(owner.fileno())
            if not owner.recv(1):
                return
            answer: dict[str, Any] = {}
            if emulator:
                answer = {
                    "got": emulator.measured(),
                    "unasked_drops": sum(map(_device_drops, namespaces)),
                    "cross_bytes": emulator.cross_bytes,
                }
            owner.send(json.dumps(answer).encode())


def _device_drops(namespace: int) -> int:
    kernel.enter_namespace(namespace)
    rows = Path("/proc/thread-self/net/dev").read_text().splitlines()[2:]
    return sum(int(row.partition(":")[2].split()[11]) for row in rows)


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(str(error))
