"""The lab's video, made by ffmpeg. One short clip is encoded, and looped without re-encoding."""

import shlex
from pathlib import Path

from netgent.lab.installs import Install, run_tool

DURATION_S = 400
SEGMENT_S = 4
CLIP_S = 8
FRAME_RATE = 24
THUMBNAILS = 12


class Video(Install):
    """Each spec is one rendition, as `WIDTHxHEIGHT@BITRATE`.

    The folder holds `hls/master.m3u8`, `full.mp4`, `preview.mp4` and `thumbnails/<n>.jpg`.
    """

    def build(self, folder: Path) -> None:
        def ffmpeg(*parts: str) -> None:
            run_tool("ffmpeg", "-nostdin", "-v", "error", *shlex.split(" ".join(parts)), cwd=folder)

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
