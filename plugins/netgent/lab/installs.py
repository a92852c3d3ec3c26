"""Third-party software, installed on first use into a cache that all of a user's labs share."""

import asyncio
import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from netgent.errors import InputError, NetgentError

INSTALL_TIMEOUT_S = 1200


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "netgent" / "lab"


def run_tool(
    *command: str | Path, cwd: Path | None = None, env: Mapping[str, str] | None = None
) -> str:
    """Runs a program to its end and returns what it printed."""
    if shutil.which(command[0]) is None:
        raise InputError(f"The lab needs {command[0]}, which is missing. Run scripts/setup.")
    done = subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        capture_output=True,
        text=True,
        timeout=INSTALL_TIMEOUT_S,
    )
    if done.returncode:
        raise NetgentError(f"{command[0]} failed:\n{(done.stdout + done.stderr)[-2000:]}")
    return done.stdout


@dataclass(frozen=True)
class Install(ABC):
    """A folder that is built once. Its name holds a hash of all that it is built from."""

    specs: tuple[str, ...]

    @abstractmethod
    def build(self, folder: Path) -> None: ...

    def folder(self) -> Path:
        name = re.sub(r"[^\w.]+", "-", self.specs[0]).strip("-")
        folder = cache_folder() / f"{name}-{hashlib.sha256(repr(self).encode()).hexdigest()[:8]}"
        complete = folder / ".complete"
        if complete.exists():
            return folder
        folder.parent.mkdir(parents=True, exist_ok=True)
        with Path(f"{folder}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not complete.exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                self.build(folder)
                complete.touch()
        return folder


class CondaPackages(Install):
    def build(self, folder: Path) -> None:
        import rattler
        from rattler.exceptions import GatewayError, InstallerError, SolverError

        async def install() -> None:
            machine = rattler.VirtualPackage.detect()
            records = await rattler.solve(["conda-forge"], self.specs, virtual_packages=machine)
            await rattler.install(records, folder, show_progress=False)

        try:
            asyncio.run(install())
        except (GatewayError, InstallerError, SolverError) as error:
            wanted = ", ".join(self.specs)
            raise NetgentError(f"Could not install {wanted} from conda-forge: {error}") from error


class PythonPackages(Install):
    # The old releases that the lab runs do not work on later Pythons.
    interpreter = CondaPackages(("python 3.11.*",))

    def build(self, folder: Path) -> None:
        run_tool(self.interpreter.folder() / "bin/python", "-m", "venv", folder)
        run_tool(folder / "bin/pip", "install", "--disable-pip-version-check", *self.specs)


class NpmPackages(Install):
    node = CondaPackages(("nodejs",))

    def build(self, folder: Path) -> None:
        quiet = ("--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier")
        tools = self.node.folder() / "bin"
        path = {"PATH": f"{tools}:{os.environ['PATH']}"}
        run_tool(tools / "npm", "install", "--prefix", folder, *quiet, *self.specs, env=path)

    def package(self) -> Path:
        """The folder of the first package."""
        return self.folder() / "node_modules" / self.specs[0].rpartition("@")[0]


class DebianPackages(Install):
    """Unpacked with whatever they need that the machine lacks, so it takes no root."""

    def build(self, folder: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            for part in ("lists", "archives"):
                Path(scratch, part, "partial").mkdir(parents=True)
            own = (f"Dir::State::Lists={scratch}/lists", f"Dir::Cache={scratch}")
            options = (*own, "Dir::Cache::Archives=archives", "Debug::NoLocking=1")
            apt = ("apt-get", "-qq", *(f"-o{option}" for option in options))
            run_tool(*apt, "update")
            fetch = ("install", "--download-only", "--reinstall", "--no-install-recommends")
            run_tool(*apt, *fetch, *self.specs)
            for package in Path(scratch, "archives").glob("*.deb"):
                run_tool("dpkg-deb", "--extract", package, folder)
        for link in [path for path in folder.rglob("*") if path.is_symlink()]:
            _mend_link(link, folder)

    def libraries(self) -> Path:
        return self.folder() / "usr/lib" / str(sysconfig.get_config_var("MULTIARCH"))


def _mend_link(link: Path, root: Path) -> None:
    """Points it into `root`, or at the machine's own file if that package was already there."""
    installed_at = Path("/", link.parent.relative_to(root))
    meant = Path(os.path.normpath(installed_at / link.readlink()))
    unpacked = root / meant.relative_to("/")
    link.unlink()
    link.symlink_to(unpacked if unpacked.is_symlink() or unpacked.exists() else meant)
