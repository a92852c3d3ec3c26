"""Puts typed questions to a LangChain chat model, within a budget, and never the same one twice."""

import base64
import json
import time
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from netgent.errors import InputError
from netgent.executor.ending import RunEnded
from netgent.repository.revisions import Repository
from netgent.states.run import Outcome
from netgent.synthesis.providers import provider_of
from netgent.workflow.values import digest

MOST_ATTEMPTS = 3
_FIRST_PAUSE_S = 1.0
_ENDINGS, _CUT_OFF = ("finish_reason", "stop_reason", "done_reason"), ("length", "max_tokens")
Shape = Mapping[str, list[str] | type]
"""For each part of an answer: its choices, or `str`, or `list` for a list of texts."""


def _prompt(name: str) -> str:
    return (Path(__file__).with_name("prompts") / f"{name}.txt").read_text(encoding="utf-8").strip()


def _schema(shape: Shape) -> dict[str, Any]:
    def part(kind: list[str] | type) -> dict[str, Any]:
        if kind is list:
            return {"type": "array", "items": {"type": "string"}}
        return {"type": "string"} if kind is str else {"type": "string", "enum": kind}

    return {
        "title": "answer",
        "description": "The answer.",
        "type": "object",
        "properties": {name: part(kind) for name, kind in shape.items()},
        "required": list(shape),
        "additionalProperties": False,
    }


def _fits(answer: object, shape: Shape) -> bool:
    def fits(value: object, kind: list[str] | type) -> bool:
        if isinstance(kind, list):
            return value in kind
        texts = value if isinstance(value, list) else [value]
        return isinstance(value, kind) and all(isinstance(text, str) for text in texts)

    return isinstance(answer, dict) and all(fits(answer.get(n), kind) for n, kind in shape.items())


def _is_cut_off(metadata: Mapping[str, object]) -> bool:
    """LangChain closes the brackets of such an answer, so that half a list would pass for all."""
    return any(str(metadata.get(key)).lower() in _CUT_OFF for key in _ENDINGS)


def _is_bad_setting(error: Exception) -> bool:
    from langchain_core import exceptions as chain

    refusals = chain.ModelAuthenticationError | chain.ModelPermissionDeniedError
    by_status = getattr(error, "status_code", None) in (401, 403, 404)  # All that Ollama tells.
    return by_status or isinstance(error, refusals | chain.ModelNotFoundError)


def _connect(name: str) -> Any:
    from langchain.chat_models import init_chat_model

    provider = provider_of(name)
    full_name = provider.name + name.removeprefix(name.partition(":")[0])
    try:
        return init_chat_model(full_name, **provider.limits)  # type: ignore[call-overload]
    except ImportError:
        raise InputError(
            f'The model "{name}" needs an extra: uv sync --extra {provider.extra}'
        ) from None
    except Exception as error:  # Each provider has its own class for a missing key.
        said = str(error).strip().splitlines()[0]
        raise InputError(
            f'NETGENT_MODEL="{name}" (provider:model) cannot be used: {said}'
        ) from None


class Model:
    def __init__(self, model: Any, repository: Repository, budget: int) -> None:
        """`model` is `provider:model`, or any LangChain chat model."""
        self._chat: Any = None if isinstance(model, str) else model
        self._name: str = self._chat._get_llm_string() if self._chat else str(model)
        self._repository = repository
        self._budget = budget
        self._answers: dict[str, str] = {}
        self.calls = 0
        self.tokens = Counter[str]()
        """By state."""

    def keep_answers(self) -> None:
        """Only after a proof, so that a wrong answer is not given for ever."""
        self._repository.remember(self._answers)

    def ask(
        self,
        task: str,
        facts: Mapping[str, object],
        shape: Shape,
        state: str,
        picture: bytes | None = None,
    ) -> dict[str, Any]:
        question = json.dumps({**facts, "task": _prompt(task)}, ensure_ascii=False)
        schema = _schema(shape)
        key = digest([self._name, _prompt("system"), question, schema, picture])
        if (known := self._answers.get(key) or self._repository.answer(key)) is None:
            known = self._answers[key] = json.dumps(self._call(question, shape, state, picture))
        return msgspec.json.decode(known, type=dict[str, Any])

    def _call(self, question: str, shape: Shape, state: str, picture: bytes | None) -> object:
        self._chat = self._chat or _connect(self._name)
        answering = provider_of(self._name).answering
        asking = self._chat.with_structured_output(_schema(shape), include_raw=True, **answering)
        content: Any = question
        if picture:
            image = {
                "type": "image",
                "mime_type": "image/png",
                "base64": base64.b64encode(picture).decode(),
            }
            content = [{"type": "text", "text": question}, image]
        messages = [("system", _prompt("system")), ("user", content)]
        for attempt in range(1, MOST_ATTEMPTS + 1):
            if self.tokens.total() + len(question) // 4 > self._budget:
                spent = f"the model has used {self.tokens.total():,} of {self._budget:,} tokens"
                raise RunEnded(Outcome.DRIFTED, f"{spent}. Raise NETGENT_TOKEN_BUDGET.")
            self.calls += 1
            try:
                reply = asking.invoke(messages)
            except Exception as error:  # Not every client raises LangChain's classes.
                said = f"{type(error).__name__}: {str(error)[:300]}"
                if _is_bad_setting(error):
                    raise InputError(f"Check NETGENT_MODEL and its API key. {said}") from None
                if attempt < MOST_ATTEMPTS and getattr(error, "is_retryable", True):
                    time.sleep(_FIRST_PAUSE_S * attempt**2)
                    continue
                if picture:
                    return dict.fromkeys(shape, "none")
                raise RunEnded(Outcome.DRIFTED, f"the model did not answer ({said}).") from None
            # A server that reports no usage must still run into the budget.
            usage = reply["raw"].usage_metadata or {"total_tokens": len(question) // 4}
            self.tokens[state] += usage["total_tokens"]
            if _fits(reply["parsed"], shape) and not _is_cut_off(reply["raw"].response_metadata):
                return reply["parsed"]
        raise RunEnded(Outcome.DRIFTED, f"the model's answer was malformed {MOST_ATTEMPTS} times.")
