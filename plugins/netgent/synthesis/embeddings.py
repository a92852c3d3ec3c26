"""Ranks names by meaning, with a small local model. It is used only once it has been fetched."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from netgent.errors import NetgentError

MODEL = "Xenova/all-MiniLM-L6-v2"
_FILES = ("onnx/model.onnx", "tokenizer.json")


def fetch() -> None:
    from huggingface_hub import hf_hub_download

    try:
        for name in _FILES:
            hf_hub_download(MODEL, name)
    except Exception as error:  # The hub's client passes on the errors of its HTTP library.
        raise NetgentError(f"Could not fetch {MODEL} from Hugging Face: {error}") from None


@cache
def _loaded() -> tuple[Any, Any] | None:
    from huggingface_hub import try_to_load_from_cache

    model, vocabulary = (try_to_load_from_cache(MODEL, name) for name in _FILES)
    if not (isinstance(model, str) and isinstance(vocabulary, str)):
        return None
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    tokenizer = Tokenizer.from_file(vocabulary)
    tokenizer.enable_padding()
    tokenizer.enable_truncation(32)
    return onnxruntime.InferenceSession(model), tokenizer


def closeness(phrase: str, names: Sequence[str]) -> list[float] | None:
    """The cosine of each name with the phrase; None if the model has not been fetched."""
    if not names or not (loaded := _loaded()):
        return None
    import numpy as np

    session, tokenizer = loaded
    encoded = tokenizer.encode_batch([phrase, *names])
    ids, mask = np.array([e.ids for e in encoded]), np.array([e.attention_mask for e in encoded])
    inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
    vectors = (session.run(None, inputs)[0] * mask[..., None]).sum(axis=1)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return [float(cosine) for cosine in vectors[1:] @ vectors[0]]
