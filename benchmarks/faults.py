"""Breaks `netgent collect` at seeded moments, and checks what must hold afterwards.

Arguments are the trials' numbers, each of which fixes a kind and a moment. By default, 0 to 99.
"""

import ctypes
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from random import Random

import psutil

from benchmarks._faults import ANSWER_BYTES, FAULTS, NETGENT, Fault, Study, corrupt, family, kill
from netgent.pcap.reader import CaptureFile
from netgent.pipeline.runs import damaged_files
from netgent.repository.revisions import open_repository
from netgent.settings import Settings
from netgent.traces.catalog import find_traces
from netgent.traces.manifest import CAPTURE, PARTITIONS
from netgent.traces.store import open_store
from tests.sites import serve

KINDS = (*FAULTS, "corruption")
_LONGEST_S, _LINGERING_S = 120, 10
_PR_SET_CHILD_SUBREAPER = 36
_FIRST_PERIOD = "first"


class Command:
    def __init__(self, study: Study, env: Mapping[str, str], *arguments: object) -> None:
        self._name, self._log = arguments[0], study.folder / "output"
        self._others, self._deadline = family(), time.monotonic() + _LONGEST_S
        with self._log.open("w") as log:
            self._popen = subprocess.Popen(
                [NETGENT, *map(str, arguments)],
                env=os.environ | study.env | env,
                stdout=log,
                stderr=log,
            )
        self.process = psutil.Process(self._popen.pid)

    def running(self) -> bool:
        return self._popen.poll() is None and time.monotonic() < self._deadline

    def finish(self, *, must_work: bool = False) -> Iterator[str]:
        while self.running():
            time.sleep(0.02)
        if self._popen.poll() is None:
            yield f"{self._name} hung:\n{self._log.read_text()}"
            self._popen.kill()
        self.status, said = self._popen.wait(), self._log.read_text()
        if "Traceback" in said:
            yield f"{self._name} showed a traceback:\n{said}"
        elif must_work and self.status:
            yield f"{self._name} ended with {self.status}:\n{said}"
        elif self.status > 0 and not said.strip():
            yield f"{self._name} failed without a word"
        ours = [process for process in family() - self._others if not self._is_others(process)]
        if left := psutil.wait_procs(ours, _LINGERING_S)[1]:
            yield f"{self._name} left running: {[process.name() for process in left]}"
            kill(left)

    def _is_others(self, process: psutil.Process) -> bool:
        with suppress(psutil.NoSuchProcess):
            return process.parent() in self._others
        return True


def collect(study: Study, env: Mapping[str, str], period: str, version: str = "live") -> Command:
    return Command(study, env, "collect", study.campaign(version), "--period", period)


def committed(settings: Settings) -> set[str]:
    """The name of each trace, and of each proof in the repository."""
    with open_repository(settings.database_url) as repository:
        proofs = {f"{r.id} {version}" for r in repository.revisions() for version in r.proofs}
    return proofs | {trace.key for trace in find_traces(open_store(settings.store))}


def unsound_traces(study: Study, settings: Settings, period: str, wanted: set) -> Iterator[str]:
    """A valid trace is judged by what the server saw and sent, not by its own checks."""
    store, heard = open_store(settings.store), [form["text"] for form in study.site.posts("/say")]
    traces = list(find_traces(store))
    for trace in traces:
        yield from damaged_files(store, trace)
        if trace.valid:
            with store.local(f"{trace.key}/{CAPTURE}") as path:
                size = sum(packet.wire_length for packet in CaptureFile(path).packets())
            if trace.run_id not in heard or size < ANSWER_BYTES:
                yield f"{trace.run_id} is called valid, with {size} bytes captured"
    if (count := sum(t.valid and t.labels["period"] == period for t in traces)) not in wanted:
        yield f"the period has {count} valid traces"


def litter(study: Study, settings: Settings) -> list[str]:
    store = open_store(settings.store)
    folders = {"/".join(key.split("/")[: len(PARTITIONS) + 2]) for key in store.keys("traces/")}
    partial = folders - {trace.key for trace in find_traces(store)}
    return [f"{left} was left behind" for left in (*partial, *study.scratch.glob("netgent-*"))]


def strike(study: Study, fault: Fault, period: str, delay_s: float) -> tuple[Command, bool]:
    command = collect(study, fault.env, period, fault.version)
    with suppress(psutil.NoSuchProcess):
        while command.running() and not fault.begun(command.process):
            time.sleep(0.002)
        time.sleep(delay_s)
        return command, command.running() and fault.strike(command.process)
    return command, False


def fault_trial(study: Study, kind: str, number: int, run_s: float) -> Iterator[str]:
    """A fault that comes too late to hit anything is tried again, earlier."""
    chance = Random(number)
    share = chance.random()
    for attempt in range(6):
        study.restore_home()
        fault, period = FAULTS[kind](study, kind, chance), f"trial-{number}-{attempt}"
        settings = Settings.from_env(study.env | fault.env)
        before = committed(settings)
        with fault.lasting():
            command, hit = strike(study, fault, period, fault.span_s(run_s) * share / 2**attempt)
            yield from command.finish(must_work=not hit)
        yield from unsound_traces(study, settings, period, {0, 1} if command.status else {1})
        if hit:
            yield from collect(study, fault.env, period, fault.version).finish(must_work=True)
            yield from unsound_traces(study, settings, period, {1})
            yield from (f"{name} was lost" for name in before - committed(settings))
            yield from litter(study, settings)
            return
    yield "the fault never hit"


def corruption_trial(study: Study, number: int) -> Iterator[str]:
    study.restore_home()
    chance, settings = Random(number), Settings.from_env(study.env)
    [trace] = (each for each in find_traces(open_store(settings.store)) if each.valid)
    files = sorted(path for path in study.home.rglob("*") if path.is_file())
    # Successive trials take the files in turn, in an order that mixes their kinds.
    path = Random(0).sample(files, len(files))[number // len(KINDS) % len(files)]
    whole = path.read_bytes()
    corrupt(path, chance)
    yield from (shown := Command(study, {}, "runs", trace.run_id)).finish()
    if (shown.status == 0) == (trace.key in str(path)):
        yield f"`runs RUN` ended with {shown.status} after {path.name} was damaged"
    if path.suffix == ".db":
        yield from Command(study, {}, "states", "list").finish()
    for period in (_FIRST_PERIOD, "second"):
        yield from collect(study, {}, period).finish(must_work=True)
    yield from Command(study, {}, "report", "study").finish(must_work=True)
    if path.suffix == ".parquet" and path.read_bytes() != whole:
        yield f"collect handed out a damaged {path.name}"


def main(numbers: list[int]) -> None:
    if not os.environ.get("NETGENT_TEST_OFFLINE"):
        sys.exit("It mounts a disk, so it needs a namespace of its own: use scripts/offline.")
    # Orphans then stay our descendants, where they can be counted.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    tried, failed = Counter(), Counter()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="faults-")))
        study = Study(stack, folder, stack.enter_context(serve()))
        began = time.monotonic()
        for problem in collect(study, {}, _FIRST_PERIOD).finish(must_work=True):
            sys.exit(f"Before any fault, {problem}")
        # That call visited the site three times, and a trial's does so once.
        run_s = (time.monotonic() - began) / 2
        study.save_home()
        for number in numbers:
            kind = KINDS[number % len(KINDS)]
            problems = list(
                fault_trial(study, kind, number, run_s)
                if kind in FAULTS
                else corruption_trial(study, number)
            )
            tried[kind] += 1
            failed[kind] += bool(problems)
            print(f"{number:3} {kind}: {'; '.join(problems) or 'ok'}", flush=True)
    for kind, count in tried.items():
        print(f"{kind:<11}{count - failed[kind]} of {count}")
    sys.exit(failed.total() > 0)


if __name__ == "__main__":
    main([int(number) for number in sys.argv[1:]] or list(range(100)))
