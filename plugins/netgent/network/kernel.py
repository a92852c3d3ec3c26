"""The few things asked of Linux. Helper processes import this, so it needs only the stdlib."""

import ctypes
import fcntl
import os
import signal
import struct
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

CAP_NET_ADMIN, CAP_SYS_ADMIN = 12, 21
_CLONE_NEWNET = 0x40000000
_MS_BIND, _MNT_DETACH = 0x1000, 2
_TUNSETIFF, _IFF_TAP, _IFF_NO_PI = 0x400454CA, 0x2, 0x1000

_libc = ctypes.CDLL(None, use_errno=True)
_nftables_lock = threading.Lock()  # The library keeps its parser's state in globals.


def tool_environment() -> dict[str, str]:
    """All that a helper needs of the environment, which leaves secrets out."""
    return {
        "PATH": f"{os.environ.get('PATH', os.defpath)}:/usr/sbin:/sbin",
        "PYTHONPATH": str(Path(__file__).parents[2]),
    }


def helper_command(module: str) -> list[str]:
    """Runs one of this package's modules without site-packages, which starts far sooner."""
    return [sys.executable, "-S", "-P", "-m", f"{__package__}.{module}"]


def reap_later(process: subprocess.Popen[bytes]) -> None:
    """The kernel takes its time to release namespaces and rings, and no run need wait for it."""

    def reap() -> None:
        with process:
            pass

    threading.Thread(target=reap, daemon=True).start()


def capable(capability: int) -> bool:
    status = Path("/proc/self/status").read_text()
    return bool(int(status.partition("CapEff:")[2].split()[0], 16) >> capability & 1)


def _call(function: str, *arguments: object) -> None:
    if getattr(_libc, function)(*arguments) != 0:
        raise OSError(f"{function}: {os.strerror(ctypes.get_errno())}")


def current_namespace() -> int:
    return os.open("/proc/thread-self/ns/net", os.O_RDONLY)


def enter_new_namespace() -> int:
    _call("unshare", _CLONE_NEWNET)
    return current_namespace()


def enter_namespace(descriptor: int) -> None:
    _call("setns", descriptor, _CLONE_NEWNET)


def cover_files(texts: Mapping[str, str]) -> None:
    """Replaces files for this mount namespace alone, leaving nothing on any disk."""
    _call("mount", b"tmpfs", b"/tmp", b"tmpfs", 0, None)
    for number, (target, text) in enumerate(texts.items()):
        source = Path(f"/tmp/{number}")
        source.write_text(text)
        source.chmod(0o644)
        _call("mount", bytes(source), target.encode(), None, _MS_BIND, None)
    _call("umount2", b"/tmp", _MNT_DETACH)


def open_tap(name: str) -> int:
    descriptor = os.open("/dev/net/tun", os.O_RDWR | os.O_NONBLOCK)
    fcntl.ioctl(
        descriptor, _TUNSETIFF, struct.pack("16sH22x", name.encode(), _IFF_TAP | _IFF_NO_PI)
    )
    return descriptor


def set_sysctls(values: Mapping[str, int]) -> None:
    for name, value in values.items():
        Path("/proc/sys/net", name).write_text(str(value))


def run_ip(commands: Iterable[str]) -> None:
    done = subprocess.run(
        ["ip", "-batch", "-"],
        input="\n".join(commands),
        capture_output=True,
        text=True,
        env=tool_environment(),
        timeout=60,
    )
    if done.returncode:
        raise OSError(f"ip: {done.stderr.strip()}")


@contextmanager
def nftables(rules: str) -> Iterator[None]:
    """Loads rules. The kernel removes a table with `flags owner` once this block is left."""
    library = ctypes.CDLL("libnftables.so.1")
    library.nft_ctx_new.restype = ctypes.c_void_p
    library.nft_ctx_get_error_buffer.restype = ctypes.c_char_p
    with _nftables_lock:
        context = ctypes.c_void_p(library.nft_ctx_new(0))
        library.nft_ctx_buffer_error(context)
        failed = library.nft_run_cmd_from_buffer(context, rules.encode())
    try:
        if failed:
            raise OSError(f"nft: {library.nft_ctx_get_error_buffer(context).decode().strip()}")
        yield
    finally:
        with _nftables_lock:
            library.nft_ctx_free(context)


def end_tenants(namespaces: Iterable[int]) -> None:
    """Ends whatever else runs in the network namespaces, which would keep them alive."""
    own = {Path(f"/proc/self/fd/{namespace}").readlink() for namespace in namespaces}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "ns/net").readlink() in own and int(process.name) != os.getpid():
                os.kill(int(process.name), signal.SIGKILL)
