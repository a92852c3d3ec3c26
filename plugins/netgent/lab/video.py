"""The lab's video, made by ffmpeg. One short clip is encoded, and looped without re-encoding."""

import shlex
from functools import partial
from pathlib import Path

from netgent.lab.installs import Install, run_tool

DURATION_S = 400
SEGMENT_S = 4
CLIP_S = 8
SHORT_S = 2
FRAME_RATE = 24
THUMBNAILS = 12


def ffmpeg_command(*parts: str) -> list[str]:
    return ["ffmpeg", "-nostdin", "-v", "error", *shlex.split(" ".join(parts))]


def _ffmpeg_in(folder: Path, *parts: str) -> None:
    run_tool(*ffmpeg_command(*parts), cwd=folder)


class Video(Install):
    """Each spec is one rendition, as `WIDTHxHEIGHT@BITRATE`.

    The folder holds `hls/master.m3u8`, `full.mp4`, `preview.mp4` and `thumbnails/<n>.jpg`.
    """

    def build(self, folder: Path) -> None:
        ffmpeg = partial(_ffmpeg_in, folder)
        renditions = range(len(self.specs))
        for number, spec in enumerate(self.specs):
            size, bitrate = spec.split("@")
            ffmpeg(
                f"-f lavfi -i testsrc2=s={size}:r={FRAME_RATE}:d={CLIP_S},noise=alls=12:allf=t",
                f"-c:v libx264 -preset ultrafast -pix_fmt yuv420p -b:v {bitrate}",
                f"-maxrate {bitrate} -bufsize {bitrate} -g {FRAME_RATE} clip{number}.mp4",
            )
        ffmpeg(f"-f lavfi -i sine=f=220:d={DURATION_S}:r=22050 -c:a aac -b:a 32k tone.m4a")
        streams = " ".join(f"v:{number},agroup:sound,name:video{number}" for number in renditions)
        ffmpeg(
            *(f"-stream_loop -1 -i clip{number}.mp4" for number in renditions),
            "-i tone.m4a",
            *(f"-map {number}" for number in range(len(renditions) + 1)),
            f"-c copy -t {DURATION_S} -f hls -hls_time {SEGMENT_S} -hls_playlist_type vod",
            "-hls_segment_type fmp4 -master_pl_name master.m3u8",
            f"-var_stream_map '{streams} a:0,agroup:sound,name:audio,default:yes'",
            "-hls_segment_filename hls/%v/%d.m4s hls/%v/index.m3u8",
        )
        ffmpeg(
            f"-stream_loop -1 -i clip0.mp4 -i tone.m4a -c copy -t {DURATION_S}",
            "-movflags +faststart full.mp4",
        )
        ffmpeg("-i clip0.mp4 -c copy -movflags +faststart preview.mp4")
        (folder / "thumbnails").mkdir()
        ffmpeg(
            f"-f lavfi -i testsrc2=s=320x180:r=1:d={THUMBNAILS},hue=h=30*t",
            "-start_number 0 thumbnails/%d.jpg",
        )


VIDEO = Video(("426x240@250k", "640x360@700k", "854x480@1500k"))


class Programmes(Install):
    """The video in further forms. Each spec is the height of one of its renditions.

    The folder holds `<height>.mp4`, `dash/manifest.mpd`, `short/index.m3u8` and `podcast.mp3`.
    """

    def build(self, folder: Path) -> None:
        ffmpeg, source = partial(_ffmpeg_in, folder), shlex.quote(str(VIDEO.folder()))
        sound = f"-i {source}/tone.m4a"
        for number, height in enumerate(self.specs):
            ffmpeg(
                f"-stream_loop -1 -i {source}/clip{number}.mp4 {sound} -c copy -t {DURATION_S}",
                f"-movflags +faststart {height}.mp4",
            )
        for name in ("dash", "short"):
            (folder / name).mkdir()
        ffmpeg(
            *(f"-i {height}.mp4" for height in self.specs),
            *(f"-map {number}:v" for number in range(len(self.specs))),
            f"-map 0:a -c copy -aspect 16:9 -f dash -seg_duration {SEGMENT_S}",
            "-adaptation_sets 'id=0,streams=v id=1,streams=a' dash/manifest.mpd",
        )
        ffmpeg(
            f"-i {self.specs[-1]}.mp4 -c copy -t {SHORT_S}",
            "-f hls -hls_time 1 -hls_playlist_type vod short/index.m3u8",
        )
        ffmpeg(f"{sound} -b:a 128k podcast.mp3")


HEIGHTS = (240, 360, 480)
PROGRAMMES = Programmes(tuple(map(str, HEIGHTS)))


def on_air(height: int) -> str:
    """ffmpeg's arguments for an input that comes at the pace of a camera, and never ends."""
    file = PROGRAMMES.folder() / f"{height}.mp4"
    return f"-re -stream_loop -1 -i {shlex.quote(str(file))}"


def make_photos(folder: Path, count: int) -> None:
    """Pictures that all differ, and compress no better than photographs."""
    folder.mkdir(parents=True)
    _ffmpeg_in(
        folder,
        f"-f lavfi -i testsrc2=s=1280x853:r=1:d={count},hue=h=30*t,noise=alls=12:allf=t",
        "-q:v 4 photo-%02d.jpg",
    )
