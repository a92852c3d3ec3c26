"""Ways to break a running command, and the small study that they are tried on."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from random import Random

import psutil
import psycopg

from netgent.lab.databases import postgres
from netgent.lab.processes import free_port
from netgent.lab.s3 import s3_server
from tests.sites import Site

NETGENT = Path(sys.executable).with_name("netgent")
ANSWER_BYTES = 100_000
WORKFLOW = """
start: {url}/
steps: ["Type {{{{run_id}}}} into the message box and press Enter", Wait 0.3 seconds]
expect: the page says "Thanks"
"""
CAMPAIGN = "{{workflows: [flow], pace: none, versions: {{flow: {{{version}: }}}}}}"
_DISK_BYTES = 200 << 20
_MARKS = {
    "browser": "--remote-debugging-pipe",
    "driver": "run-driver",
    "capture": "netgent.network.recorder",
    "link": "netgent.network.keeper",
}


def family() -> set[psutil.Process]:
    return set(psutil.Process().children(recursive=True))


def kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


class Server:
    """One of the lab's servers, which can be killed and then started again on its data."""

    def __init__(self, start: Callable[[], AbstractContextManager]) -> None:
        self._start, self._stack = start, ExitStack()
        self.start()

    def start(self) -> None:
        self.stop()
        before = family()
        self.it = self._stack.enter_context(self._start())
        [self._process] = set(psutil.Process().children()) - before

    def kill(self) -> None:
        kill([self._process, *(workers := self._process.children(recursive=True))])
        psutil.wait_procs(workers, 10)

    def stop(self) -> None:
        self._stack.close()


class Study:
    """A workflow, and a small disk that holds both NETGENT_HOME and TMPDIR."""

    def __init__(self, stack: ExitStack, folder: Path, site: Site) -> None:
        self._stack, self.folder, self.site = stack, folder, site
        site.pages["/"] = "<form method=post action=/say><input name=text placeholder=Message>"
        site.pages["/say"] = f"<h1>Thanks</h1><!--{'-' * ANSWER_BYTES}-->"
        (folder / "flow.yaml").write_text(WORKFLOW.format(url=site.url))
        (disk := folder / "disk").mkdir()
        subprocess.run(["mount", "-ttmpfs", f"-osize={_DISK_BYTES}", "tmpfs", disk], check=True)
        stack.callback(subprocess.run, ["umount", "--lazy", disk], check=True)
        self.disk, self.home, self.scratch = disk, disk / "home", disk / "tmp"
        self.scratch.mkdir()
        self.env = {"NETGENT_HOME": str(self.home), "TMPDIR": str(self.scratch)}

    @cached_property
    def s3(self) -> Server:
        port = free_port()
        return self._server(lambda: s3_server(self.folder / "s3", port))

    @cached_property
    def bucket(self) -> str:
        os.environ.update(self.s3.it.secrets)
        return self.s3.it.new_bucket()

    @cached_property
    def database(self) -> Server:
        port = free_port()
        return self._server(lambda: postgres(self.folder / "postgres", port))

    def _server(self, start: Callable[[], AbstractContextManager]) -> Server:
        self._stack.callback((server := Server(start)).stop)
        return server

    def campaign(self, version: str) -> Path:
        (path := self.folder / "study.yaml").write_text(CAMPAIGN.format(version=version))
        return path

    def save_home(self) -> None:
        shutil.copytree(self.home, self.folder / "saved")

    def restore_home(self) -> None:
        shutil.rmtree(self.home)
        shutil.copytree(self.folder / "saved", self.home)


class Fault:
    """Strikes at a moment after `begun` first holds, and within `span_s` of it."""

    def __init__(self, study: Study, kind: str, chance: Random) -> None:
        self.study, self.kind, self.chance = study, kind, chance
        self.mid_write = chance.random() < 0.5
        self.env: dict[str, str] = {}
        self.version = "live"

    def span_s(self, run_s: float) -> float:
        return 0.003 if self.mid_write else run_s

    def begun(self, command: psutil.Process) -> bool:
        return not self.mid_write or any(self.store_folder().glob("pending/*"))

    def store_folder(self) -> Path:
        return self.study.home / "store"

    def strike(self, command: psutil.Process) -> bool:
        """Says whether there was still something to break."""
        raise NotImplementedError

    @contextmanager
    def lasting(self) -> Iterator[None]:
        """Held around the command. Afterwards the machine is sound again."""
        yield


class KillTask(Fault):
    def strike(self, command: psutil.Process) -> bool:
        command.kill()
        return True


class KillPart(Fault):
    def span_s(self, run_s: float) -> float:
        return run_s / 2

    def begun(self, command: psutil.Process) -> bool:
        time.sleep(0.03)  # Listing processes is dear, and would starve the run.
        return bool(self._parts(command))

    def strike(self, command: psutil.Process) -> bool:
        kill(parts := self._parts(command)[:1])
        return bool(parts)

    def _parts(self, command: psutil.Process) -> list[psutil.Process]:
        found = []
        for process in command.children(recursive=True):
            with suppress(psutil.Error):
                found += [process] * (_MARKS[self.kind] in " ".join(process.cmdline()).split())
        return found


class FillDisk(Fault):
    def strike(self, command: psutil.Process) -> bool:
        with (self.study.disk / "filler").open("wb", buffering=0) as file:
            # What the command frees would otherwise give it room again.
            while command.is_running() and command.status() != psutil.STATUS_ZOMBIE:
                with suppress(OSError):
                    room = shutil.disk_usage(self.study.disk).free
                    os.posix_fallocate(file.fileno(), os.fstat(file.fileno()).st_size, room)
                time.sleep(0.02)
        return True

    @contextmanager
    def lasting(self) -> Iterator[None]:
        yield
        (self.study.disk / "filler").unlink(missing_ok=True)


class DropS3(Fault):
    def __init__(self, study: Study, kind: str, chance: Random) -> None:
        super().__init__(study, kind, chance)
        self.env = {"NETGENT_STORE": study.bucket}

    def span_s(self, run_s: float) -> float:
        return 0.03 if self.mid_write else run_s

    def store_folder(self) -> Path:
        return self.study.folder / "s3/data" / self.study.bucket.removeprefix("s3://")

    def strike(self, command: psutil.Process) -> bool:
        self.study.s3.kill()
        return True

    @contextmanager
    def lasting(self) -> Iterator[None]:
        yield
        self.study.s3.start()


class KillDatabase(Fault):
    """For a kill mid-write, a lock holds the command's transaction open at its last table."""

    def __init__(self, study: Study, kind: str, chance: Random) -> None:
        super().__init__(study, kind, chance)
        self.env = {"NETGENT_DATABASE_URL": f"{study.database.it.start_url}/postgres"}
        # A new version has no program, so the repository is needed.
        self.version = f"v{chance.getrandbits(32)}"

    def begun(self, command: psutil.Process) -> bool:
        waiting = "SELECT 1 FROM pg_locks WHERE NOT granted"
        return not self.mid_write or bool(self._watcher.execute(waiting).fetchone())

    def strike(self, command: psutil.Process) -> bool:
        self.study.database.kill()
        return True

    @contextmanager
    def lasting(self) -> Iterator[None]:
        self._watcher = psycopg.connect(self.env["NETGENT_DATABASE_URL"])
        if self.mid_write:
            self._watcher.execute("LOCK TABLE proof IN EXCLUSIVE MODE")
        yield
        self._watcher.close()
        self.study.database.start()


def corrupt(path: Path, chance: Random) -> None:
    """As a failing disk or an interrupted copy does: the file is cut, or part of it is zeros."""
    data = path.read_bytes()
    place = chance.randrange(len(data) * 9 // 10)
    zeroed = data[:place] + bytes(len(data[place : place + 512])) + data[place + 512 :]
    path.write_bytes(zeroed if zeroed != data and chance.random() < 0.5 else data[:place])


FAULTS: dict[str, type[Fault]] = {
    **dict.fromkeys(_MARKS, KillPart),
    "task": KillTask,
    "database": KillDatabase,
    "disk": FillDisk,
    "s3": DropS3,
}
