"""Servers to talk to from inside a run's network, and ways to read what was captured."""

import socket
import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    """`/N` answers with N bytes, and any other path with the client's address."""

    disable_nagle_algorithm = True

    def do_GET(self):
        name = self.path[1:].partition("?")[0]
        body = b"x" * int(name) if name.isdigit() else self.client_address[0].encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def web_server(address="127.0.0.1", port=0, pem=None):
    class Server(ThreadingHTTPServer):
        address_family = socket.AF_INET6 if ":" in address else socket.AF_INET

        def server_bind(self):  # The default looks its own name up.
            self.socket.bind(self.server_address)

    with Server((address, port), _Handler) as server:
        if pem:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(pem)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.socket.getsockname()[1]
        finally:
            server.shutdown()


def curl(network, *arguments):
    """What curl printed inside the network, or None if it failed."""
    done = subprocess.run(
        [*network.enter, "curl", "-sSk", "--noproxy", "*", "--max-time", "20", *arguments],
        capture_output=True,
        text=True,
    )
    return None if done.returncode else done.stdout


def tshark(path, *fields, where=""):
    done = subprocess.run(
        ["tshark", "-n", "-r", path, "-Y", where, "-T", "fields", *(f"-e{f}" for f in fields)],
        capture_output=True,
        text=True,
        check=True,
    )
    return [line.split("\t") for line in done.stdout.splitlines()]
