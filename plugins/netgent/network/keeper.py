"""The process that holds a run's namespaces, and emulates its link.

It lives until its standard input, a socket to its owner, closes. The namespaces have no names, so
they end with it however the owner ends. `topology.py` writes the plan that it carries out.
"""

import json
import os
import signal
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
    owner.send(f"/proc/{os.getpid()}/fd/{router}".encode())
    if not (message := owner.recv(MESSAGE_BYTES)):
        return
    plan = json.loads(message)
    with ExitStack() as stack:
        taps = {}
        if plan["borrowed"]:
            kernel.enter_namespace(os.open(plan["borrowed"], os.O_RDONLY))
        else:
            taps["browser"] = _configure(stack, browser, plan["browser"], router)
            taps["router"] = _configure(stack, router, plan["router"], router)
            kernel.enter_namespace(browser)
            stack.callback(_end_tenants)
        kernel.cover_files(plan["files"])
        with socket.socket(socket.AF_PACKET, socket.SOCK_RAW, 0) as wire:
            socket.send_fds(owner, [b"ready"], [wire.fileno()])
        emulator = None
        if plan["steps"]:
            emulator = Emulator(plan["steps"], plan["seed"], taps["browser"], taps["router"])
            with suppress(PermissionError):  # Without it delays are less exact, as is measured.
                os.sched_setscheduler(0, os.SCHED_RR, os.sched_param(1))
        _serve(owner, emulator, browser, router)


def _configure(stack: ExitStack, namespace: int, side: dict[str, Any], router: int) -> int:
    kernel.enter_namespace(namespace)
    stack.enter_context(kernel.nftables(side["rules"]))
    kernel.set_sysctls(side["sysctls"])
    tap = kernel.open_tap(side["tap"]) if side["tap"] else -1
    kernel.run_ip(line.format(router=f"/proc/{os.getpid()}/fd/{router}") for line in side["ip"])
    return tap


def _serve(owner: socket.socket, emulator: Emulator | None, browser: int, router: int) -> None:
    """Answers each message with the measurements so far."""
    with suppress(ConnectionError):
        while True:
            if emulator:
                emulator.run_until_readable(owner.fileno())
            if not owner.recv(1):
                return
            answer: dict[str, Any] = {}
            if emulator:
                drops = _device_drops(router) + _device_drops(browser)
                answer = {"got": emulator.measured(), "unasked_drops": drops}
            owner.send(json.dumps(answer).encode())


def _device_drops(namespace: int) -> int:
    kernel.enter_namespace(namespace)
    rows = Path("/proc/thread-self/net/dev").read_text().splitlines()[2:]
    return sum(int(row.partition(":")[2].split()[11]) for row in rows)


def _end_tenants() -> None:
    """Ends whatever still runs in the browser's namespace, which would keep it alive."""
    own = Path("/proc/self/ns/net").readlink()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "ns/net").readlink() == own and int(process.name) != os.getpid():
                os.kill(int(process.name), signal.SIGKILL)


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(str(error))
