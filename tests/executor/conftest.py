import base64
import subprocess

import pytest

from tests.sites import project_fixture

project = pytest.fixture(project_fixture)


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Twenty seconds of video, as a URL."""
    path = tmp_path_factory.mktemp("clip") / "clip.webm"
    source = ("-f", "lavfi", "-i", "testsrc=d=20:s=64x36:r=5")
    subprocess.run(
        ["ffmpeg", "-v", "error", *source, "-c:v", "libvpx", "-g", "5", path], check=True
    )
    return "data:video/webm;base64," + base64.b64encode(path.read_bytes()).decode()
