import csv
import subprocess
from ipaddress import ip_address

import numpy as np
import polars as pl
import pytest

from netgent.datasets.recipe import Recipe
from netgent.datasets.stored import load_parts
from netgent.errors import InputError
from netgent.pcap.reader import CaptureFile
from netgent.pipeline.datasets import build_dataset, export_dataset
from tests.datasets.samples import add_run, traffic


def test_tables_hold_the_same_rows_with_no_real_address(store, settings, tmp_path):
    for number in range(2):
        add_run(store, f"odd{number}", "=cmd()|../x", traffic(number, 900))
    test = load_parts(build_dataset(settings, Recipe(keep=("addresses",)))).test
    for kind in ("parquet", "csv", "numpy"):
        export_dataset(settings, "default", kind, tmp_path / kind)
    table = pl.read_parquet(tmp_path / "parquet/test.parquet")
    assert table["ppi_sizes"].equals(test.inputs["ppi_sizes"])
    assert set(table["dst_ip"]) == {"0"}
    arrays = np.load(tmp_path / "numpy/test.npz")
    assert arrays["y"].tolist() == table["label"].to_list() == test.labels.to_list()
    assert arrays["ppi"].shape == (len(table), 3, 30)
    with (tmp_path / "csv/test.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert {row["label"] for row in rows} == {"chat", "video", "'=cmd()|../x"}
    column = arrays["x"][:, arrays["columns"].tolist().index("ppi_sizes_3")]
    assert [float(row["ppi_sizes_3"]) for row in rows] == column.tolist()
    with pytest.raises(InputError, match="not empty"):
        export_dataset(settings, "default", "csv", tmp_path / "csv")


@pytest.mark.parametrize(
    ("label", "counted"),
    [("state", ["bidirectional_packets"]), ("quality", ["down_packets", "up_packets"])],
)
def test_captures_hold_each_classs_packets_anonymised(settings, tmp_path, label, counted):
    parts = load_parts(build_dataset(settings, Recipe(label=label)))
    export_dataset(settings, "default", "pcap", tmp_path / "out")
    for split, part in parts._asdict().items():
        for name in part.labels.unique():
            paths = list((tmp_path / "out/raw" / name).glob(f"{split}-*.pcap"))
            frames = [packet.frame for path in paths for packet in CaptureFile(path).packets()]
            expected = part.where(part.labels == name).inputs.select(counted).sum_horizontal().sum()
            assert len(frames) == expected > 0
            for real in (ip_address("192.168.7.7").packed, ip_address("203.0.113.9").packed, b"zz"):
                assert not any(real in frame[:24] + frame[26:] for frame in frames)
    checked = ["-o", "ip.check_checksum:TRUE", "-Tfields", "-eip.checksum.status", "-eip.src"]
    said = subprocess.run(["tshark", "-r", paths[0], *checked], capture_output=True, text=True)
    assert set(said.stdout.splitlines()) == {"1\t10.0.0.1", "1\t10.0.0.2"}
