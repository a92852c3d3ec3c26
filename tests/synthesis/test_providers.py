"""Each provider's real client against a mock of its HTTP API. It needs `uv sync --all-extras`."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from netgent.errors import InputError
from netgent.executor.ending import RunEnded
from netgent.repository.revisions import open_repository
from netgent.synthesis import model
from netgent.synthesis.providers import provider_of

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error::UserWarning")]
KEY, PICTURE = "planted-key", b"\x89PNG\r\n\x1a\n picture"
SHAPE = {"element": ["button: Go", "none"], "sentences": list}
ANSWER = {"element": "button: Go", "sentences": ["Click Go", "Click Stop"]}


def openai(text, cut):
    message = {"role": "assistant", "content": text}
    choice = {"index": 0, "finish_reason": "length" if cut else "stop", "message": message}
    usage = {"prompt_tokens": 30, "completion_tokens": 12, "total_tokens": 42}
    return {"choices": [choice], "usage": usage}


def anthropic(text, cut):
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "claude",
        "content": [{"type": "text", "text": text}],
        "stop_reason": "max_tokens" if cut else "end_turn",
        "usage": {"input_tokens": 30, "output_tokens": 12},
    }


def google(text, cut):
    content = {"role": "model", "parts": [{"text": text}]}
    usage = {"promptTokenCount": 30, "candidatesTokenCount": 12, "totalTokenCount": 42}
    return {
        "candidates": [{"content": content, "finishReason": "MAX_TOKENS" if cut else "STOP"}],
        "usageMetadata": usage,
    }


def ollama(text, cut):
    return {
        "message": {"role": "assistant", "content": text},
        "done": True,
        "done_reason": "length" if cut else "stop",
        "prompt_eval_count": 30,
        "eval_count": 12,
    }


APIS = {
    "openai:gpt-5-mini": (openai, "/chat/completions", "response_format"),
    "anthropic:claude-sonnet-5-5": (anthropic, "/v1/messages", "output_config"),
    "google:gemini-3.5-flash": (google, ":generateContent", "generationConfig"),
    "ollama:qwen3:8b": (ollama, "/api/chat", "format"),
}


@pytest.fixture(params=APIS)
def api(request, monkeypatch, tmp_path):
    """`script` holds the replies to come: an HTTP status, "cut", "silence" or "whole"."""
    provider, (reply, path, schema_key) = provider_of(request.param), APIS[request.param]
    pytest.importorskip(f"langchain_{provider.name}")
    it = SimpleNamespace(script=[], requests=[], path=path, schema_key=schema_key, reply=reply)
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            it.requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
            if (step := it.script.pop(0)) == "silence":
                over.wait()
                return
            text = json.dumps(ANSWER)
            error = {"error": {"code": step, "message": "scripted"}}
            cut = step == "cut"
            answer = error if isinstance(step, int) else reply(text[:-8] if cut else text, cut)
            self.send_response(step if isinstance(step, int) else 200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

        def log_message(self, *_):
            pass

    monkeypatch.setattr(model, "_FIRST_PAUSE_S", 0)
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
        open_repository(f"sqlite:///{tmp_path}/states.db") as repository,
    ):
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv(provider.url_variable, f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv(provider.key_variable, KEY)
        it.limits = provider.limits.get("client_kwargs", provider.limits)
        it.model = model.Model(request.param, repository, 9000)
        it.ask = lambda picture=None: it.model.ask("pick", {}, SHAPE, "Home", picture)
        yield it
        over.set()
        server.shutdown()


def test_a_request_has_the_key_the_choices_the_picture_and_a_cap_on_tokens(api):
    api.script += ["whole"]
    assert (api.ask(PICTURE), api.model.tokens) == (ANSWER, {"Home": 42})
    [request] = api.requests
    assert request.path.endswith(api.path) and KEY in str(request.headers)
    assert '"enum": ["button: Go", "none"]' in json.dumps(request.body[api.schema_key])
    assert base64.b64encode(PICTURE).decode() in json.dumps(request.body)
    assert ": 8192" in json.dumps(request.body)


def test_an_answer_that_was_cut_off_is_not_taken(api):
    api.script += ["cut", "whole"]
    assert api.ask() == ANSWER


def test_a_question_is_sent_three_times_and_no_more(api):
    api.script += [429, "cut", 503, "whole"]
    with pytest.raises(RunEnded):
        api.ask()
    assert len(api.requests) == api.model.calls == 3


def test_a_server_that_is_silent_is_given_up(api, monkeypatch):
    monkeypatch.setitem(api.limits, "timeout", 1)
    api.script += ["silence", "whole"]
    assert api.ask() == ANSWER


@pytest.mark.parametrize("status", [401, 404])
def test_a_wrong_key_or_model_is_bad_input_at_once(api, status):
    api.script += [status]
    with pytest.raises(InputError, match="NETGENT_MODEL") as raised:
        api.ask()
    assert len(api.requests) == 1 and KEY not in str(raised.value)
