"""A small real web server whose pages each test writes, and a project that runs against it."""

import json
import textwrap
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from netgent.pipeline.jobs import Batch, Job
from netgent.pipeline.replay import replay
from netgent.pipeline.synthesize import synthesize
from netgent.settings import Settings

PASSWORD = "s3cr&t pa55+word"
SIGN_IN = """<h1>Sign in</h1>{error}<form method=post action=/session>
<label>Email <input name=email type=email></label>
<label>Password <input name=password type=password></label>{button}</form>"""
SIGN_IN_STEPS = "Log in with {{email}} and {{password}}"


def sign_in_page(button="<button>Sign in</button>", error=""):
    return SIGN_IN.format(button=button, error=error)


def check_password(form, then="/home"):
    if form.get("password") == PASSWORD:
        return 303, then
    return sign_in_page(error="<p role=alert>That password is wrong.</p>")


def note(label, path, tag="button", attributes=""):
    """A control that tells the server when it is pressed."""
    return f"""<{tag} {attributes} onclick="fetch('{path}',{{method:'POST'}})">{label}</{tag}>"""


class Site:
    """A page is HTML, `(status, HTML or location)`, or a function of the form that gives either."""

    def __init__(self):
        self.pages = {}
        self.requests = []
        self.url = ""

    def posts(self, path=None):
        sent = [(where, form) for method, where, form in self.requests if method == "POST"]
        return [form for where, form in sent if where == path] if path else [w for w, _ in sent]

    def visits(self, path):
        return sum(request[:2] == ("GET", path) for request in self.requests)

    def answer(self, method, path, form):
        self.requests.append((method, path, form))
        page = self.pages.get(path, "<h1>Thanks</h1>" if method == "POST" else (404, "Not found"))
        page = page(form) if callable(page) else page
        return page if isinstance(page, tuple) else (200, page)


@contextmanager
def serve():
    site = Site()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(
                "utf-8", "replace"
            )
            form = dict(parse_qsl(url.query) + parse_qsl(body, keep_blank_values=True))
            if "multipart" in self.headers.get("Content-Type", ""):
                form = {"body": body}
            if self.headers.get("Cookie"):
                form["cookie"] = self.headers["Cookie"]
            status, text = site.answer(self.command, url.path, form)
            data = f"<!doctype html><link rel=icon href=data:,><body>{text}".encode()
            self.send_response(status)
            if status == 303:
                self.send_header("Location", text)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

        do_POST = do_GET  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None
        site.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()


class Project:
    def __init__(self, folder, site):
        self.site = site
        self.folder = folder
        self.path = folder / "flow.yaml"
        self.env = {"NETGENT_HOME": str(folder / "home"), "NETGENT_SECRET_PASSWORD": PASSWORD}

    @property
    def settings(self):
        return Settings.from_env(self.env)

    def write(self, body, patience=1.5, **params):
        params = {"email": "ada@example.org", **params}
        head = f"start: {self.site.url}/\npatience: {patience}\nparams: {json.dumps(params)}\n"
        self.path.write_text(f"{head}secrets: [password, pin]\n{textwrap.dedent(body)}")
        return self

    def steps(self, *sentences, expect=None, **more):
        ending = f"\nexpect: {json.dumps(expect)}" if expect else ""
        return self.write(f"steps: {json.dumps(sentences)}{ending}", **more)

    def synthesize(self, version="live", timeout_s=60, **params):
        return synthesize(Job(self.path, params, version, timeout_s), self.settings)

    def made(self, **more):
        report = self.synthesize(**more)
        assert report.ok, report.reason
        return report

    def replay(self, params=None, timeout_s=60, **batch):
        job = Job(self.path, params or {}, timeout_s=timeout_s)
        return replay(job, Batch(**{"capture": False, **batch}), self.settings)

    def stored(self):
        return [path for path in (self.folder / "home").rglob("*") if path.is_file()]


def project_fixture(tmp_path):
    with serve() as site:
        yield Project(tmp_path, site)
