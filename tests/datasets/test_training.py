import json
import pickle
from pathlib import Path

import pytest
from click.testing import CliRunner

from netgent.cli import dataset, train
from netgent.datasets.learning import accuracy, predict
from netgent.datasets.recipe import Recipe
from netgent.datasets.stored import load_model, load_parts
from netgent.errors import InputError
from netgent.pipeline.datasets import build_dataset
from netgent.pipeline.train import train_model
from netgent.settings import Settings
from netgent.traces.store import open_store
from tests.datasets.samples import fill


def test_the_baseline_learns_from_traffic_and_not_from_shuffled_labels(settings):
    built = CliRunner().invoke(dataset.command, ["--name", "v", "--split", "day", "--app", "app"])
    trained = json.loads(CliRunner().invoke(train.command, ["v", "--json"]).stdout)
    assert trained["dataset"] == built.stdout.strip()
    scores = load_model(trained["uri"]).scores
    assert scores.accuracy > 0.8
    assert scores.majority_accuracy == 0.5
    assert scores.shuffled_balanced_accuracy == pytest.approx(0.5, abs=0.12)
    assert list(map(sum, scores.confusion)) == [48, 48]
    assert [(g.name, g.rows) for g in scores.groups["version"]] == [("4.2", 48), ("4.10", 48)]
    assert all(group.unseen_accuracy > 0.7 for group in scores.groups["condition"])

    fitted = pickle.loads(Path(trained["uri"], "model.pickle").read_bytes())
    test = load_parts(trained["dataset"]).test
    assert accuracy(test.labels, predict(fitted, test.inputs)) == scores.accuracy


def test_on_s3_traffic_that_tells_nothing_scores_near_chance_despite_its_ports(s3_bucket):
    fill(open_store(s3_bucket), {"a": 500, "b": 500}, ports={"a": 8443}, days=1)
    settings = Settings.from_env({"NETGENT_STORE": s3_bucket})
    model = load_model(train_model(settings, build_dataset(settings, Recipe(test_share=0.5))))
    assert model.audit.metadata_scores["ports"] == 1
    assert model.scores.balanced_accuracy == pytest.approx(0.5, abs=0.15)


@pytest.mark.parametrize("name", ["absent", "/absent/folder"])
def test_an_unknown_dataset_is_bad_input(settings, name):
    with pytest.raises(InputError, match="no dataset"):
        train_model(settings, name)
