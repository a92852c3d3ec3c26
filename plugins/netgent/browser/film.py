"""A video of what a run's tab showed, without the moments at which a secret was on screen."""

import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import Error, ScreencastFrame
from playwright.sync_api import Page as LivePage

from netgent.errors import InputError

_FRAMES_PER_S = 5


class Film:
    def __init__(self, folder: Path, size: tuple[int, int]) -> None:
        if not shutil.which("ffmpeg"):
            raise InputError("Keeping a video takes ffmpeg: apt install ffmpeg")
        self._folder = folder
        self._size = size
        self._tab: LivePage | None = None
        self._latest: bytes | None = None
        self._was_safe = False
        self._times_s: list[float] = []

    def shoot(self, tab: LivePage, *, safe: bool) -> None:
        """Call it at each look. A frame is kept only between two looks that saw no secret."""
        if tab is not self._tab:
            self._tab, self._latest = tab, None
            with suppress(Error):
                tab.screencast.start(on_frame=lambda frame: self._arrived(tab, frame))
        now = time.time()
        if not (safe and self._was_safe):
            self._latest = None
        elif self._latest and now - max(self._times_s[-1:], default=0) >= 1 / _FRAMES_PER_S:
            (self._folder / f"{len(self._times_s)}.jpg").write_bytes(self._latest)
            self._times_s.append(now)
            self._latest = None
        self._was_safe = safe

    def _arrived(self, tab: LivePage, frame: ScreencastFrame) -> None:
        if tab is self._tab:
            self._latest = frame["data"]

    def encode(self, start_s: float, end_s: float) -> bytes | None:
        """An MP4 file whose clock begins at `start_s`. None if nothing could be shown."""
        if not self._times_s:
            return None
        times_s = [start_s, *self._times_s[1:], max(end_s, self._times_s[-1])]
        shots = [f"file {n}.jpg\nduration {t - times_s[n]:.3f}" for n, t in enumerate(times_s[1:])]
        # ffmpeg ignores the duration of the last file.
        (self._folder / "shots").write_text("\n".join([*shots, f"file {len(shots) - 1}.jpg"]))
        width, height = (side // 2 * 2 for side in self._size)
        filters = f"fps={_FRAMES_PER_S},scale={width}:{height},format=yuv420p"
        command = ["ffmpeg", "-nostdin", "-v", "error", "-f", "concat", "-i", "shots"]
        command += ["-vf", filters, "-preset", "veryfast", "video.mp4"]
        subprocess.run(command, cwd=self._folder, check=True)
        return (self._folder / "video.mp4").read_bytes()
