import polars as pl
import pytest
from click.testing import CliRunner

from netgent.cli.features import command
from netgent.errors import InputError
from tests.pcap.frames import pcap
from tests.traces.samples import PACKETS


def features(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def test_several_captures_make_one_private_table(tmp_path):
    paths = [tmp_path / name for name in ("whole [1].pcap", "empty.pcap", "cut.pcap")]
    for path, data in zip(paths, (pcap(PACKETS), pcap([]), pcap(PACKETS)[:-5]), strict=True):
        path.write_bytes(data)
    out, windows = tmp_path / "new/flows.parquet", tmp_path / "windows.parquet"
    done = features(*paths, "--out", out, "--windows", windows, "--window", 0.5)
    assert (done.exit_code, done.stdout) == (0, "")
    assert "cut.pcap is cut short" in done.stderr
    assert pl.read_parquet(out).select("id", "capture", "bidirectional_packets").rows() == [
        (0, str(paths[0]), 10),
        (1, str(paths[2]), 9),
    ]
    assert pl.read_parquet(windows)["up_packets"].to_list() == [5, 5, 5, 4]
    assert pl.read_parquet_metadata(out)["netgent.format"] == "1"
    assert out.stat().st_mode & 0o077 == 0


def test_bad_input_leaves_the_old_table_and_the_capture_alone(tmp_path):
    (good := tmp_path / "good").write_bytes(pcap(PACKETS))
    (out := tmp_path / "out").write_text("old")
    for arguments, problem in [
        ((good, __file__, "--out", out), "not a pcap"),
        ((tmp_path / "absent", "--out", out), "No such file"),
        (("/dev/null", "--out", out), "not a regular file"),
        ((good, "--out", good), "named twice"),
        ((good, "--out", good / "x"), "Cannot write"),
    ]:
        with pytest.raises(InputError, match=problem):
            features(*arguments)
    assert features(good).exit_code == 2
    assert (out.read_text(), sorted(tmp_path.iterdir())) == ("old", [good, out])
