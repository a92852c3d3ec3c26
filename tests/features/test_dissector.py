import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = """
import os, shutil, subprocess
from netgent.features.dissector import _without_root
with _without_root(shutil.which("id")):
    subprocess.run(["id", "-u"])
print(*os.getresuid())
"""


def test_what_root_starts_is_nobodys_and_root_stays_root():
    if Path("/proc/self/uid_map").read_text().split()[2] == "1" or Path("/proc/self").stat().st_uid:
        pytest.skip("needs root, with other users to become")
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["65534", "0", "0", "0"]
