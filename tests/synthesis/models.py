"""An OpenAI-compatible server with scripted answers. It proves plumbing, never quality."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def choice(request, part, *words):
    """The first of an answer's choices that has one of these words, or else "none"."""
    choices = request["response_format"]["json_schema"]["schema"]["properties"][part]["enum"]
    return next((each for word in words for each in choices if word in each), "none")


def question(request):
    content = request["messages"][-1]["content"]
    return json.loads(content if isinstance(content, str) else content[0]["text"])


@contextmanager
def scripted_model(script, count_tokens=lambda text: len(text) // 4):
    """`script` takes a request, and gives an answer, a raw reply or an HTTP status."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            requests.append(json.loads(body))
            answer = script(requests[-1])
            content = answer if isinstance(answer, str) else json.dumps(answer)
            used = {"prompt_tokens": count_tokens(body), "completion_tokens": count_tokens(content)}
            message = {"role": "assistant", "content": content}
            reply = {
                "choices": [{"index": 0, "finish_reason": "stop", "message": message}],
                "usage": used | {"total_tokens": sum(used.values())},
            }
            data = json.dumps(reply).encode()
            self.send_response(answer if isinstance(answer, int) else 200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()
