import subprocess
import sys

from benchmarks.faults import KINDS


def test_a_killed_driver_and_a_killed_task_lose_nothing_and_leave_nothing():
    trials = [str(KINDS.index(kind)) for kind in ("driver", "task")]
    command = [sys.executable, "-m", "benchmarks.faults", *trials]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
