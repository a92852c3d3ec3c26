"""A dataset to a baseline model."""

import pickle
from importlib.metadata import version

from netgent.datasets import stored
from netgent.datasets.baseline import train_baseline
from netgent.datasets.documents import MODEL, Model
from netgent.pipeline.datasets import dataset_uri
from netgent.settings import Settings
from netgent.traces.documents import encode_document
from netgent.traces.manifest import hashes
from netgent.traces.store import open_store


def train_model(settings: Settings, dataset: str = "default", *, seed: int = 0) -> str:
    """`dataset` is a URI or a name. Returns the URI of the folder with the model and its scores."""
    store = open_store(settings.store)
    uri = dataset_uri(store, dataset)
    described = stored.load_dataset(uri)
    fitted, scores = train_baseline(stored.load_parts(uri), described.recipe.label, seed)
    files = {"model.pickle": pickle.dumps(fitted)}
    model = Model(
        dataset=uri,
        recipe=described.recipe,
        seed=seed,
        sklearn_version=version("scikit-learn"),
        scores=scores,
        audit=described.audit,
        files=hashes(files),
    )
    folder = f"models/{described.recipe.name}/{described.version}-{seed}"
    for name, data in (files | {MODEL: encode_document(model)}).items():
        store.write(f"{folder}/{name}", data)
    return store.uri(folder)
