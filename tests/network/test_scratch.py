import os
import subprocess
import sys
import tempfile

from netgent.network.scratch import scratch_folder

KILLED = """
import os
from netgent.network.scratch import scratch_folder
with scratch_folder() as folder:
    (folder / "capture.pcapng").touch()
    os.kill(os.getpid(), 9)
"""


def test_the_next_start_removes_an_abandoned_folder_and_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with scratch_folder() as in_use:
        subprocess.run([sys.executable, "-c", KILLED], env=os.environ | {"TMPDIR": str(tmp_path)})
        assert len(list(tmp_path.glob("*/capture.pcapng"))) == 1
        with scratch_folder() as new:
            assert set(tmp_path.iterdir()) == {in_use, new}
            assert new.stat().st_mode & 0o077 == 0
    assert not list(tmp_path.iterdir())
