"""Whether flows get the right host over HTTP/1.1, 2 and 3, in the clear and over IPv6.

Chromium loads one page that draws on five hosts served by Caddy. The truth is the capture
decrypted with the browser's keys and, since tshark 4.0 cannot read HTTP/3 headers, Caddy's log.
With the argument `install` it only fetches Caddy, which takes a network.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

from netgent.browser.launch import Launch, fresh_browser
from netgent.browser.netlog import net_log
from netgent.features.stored import read_table
from netgent.lab.certificates import write_certificate
from netgent.lab.installs import CondaPackages
from netgent.lab.processes import answers, free_port, service
from netgent.network.capture import Capture, packet_capture
from netgent.network.conditions import parse_condition
from netgent.network.isolation import LocalSite, isolated_network
from netgent.states.run import Outcome, RunResult
from netgent.traces.manifest import Manifest, RunFacts
from netgent.traces.recording import Recording, store_traces
from netgent.traces.store import DirectoryStore
from netgent.workflow.file import BrowserSettings

CADDY = CondaPackages(("caddy",))
SECURE = {"one.test": ["h1"], "two.test": ["h1", "h2"], "three.test": ["h1", "h3"]}
CONDITION = parse_condition("down=50Mbit,rtt=20ms,loss=0.5%")


def caddy_config(folder: Path, ports: dict[str, int]) -> dict:
    files = {"routes": [{"handle": [{"handler": "file_server", "root": str(folder)}]}], "logs": {}}
    servers = {
        host: files
        | {"listen": [f"{'[::1]' if host == 'localhost' else '127.0.0.1'}:{port}"]}
        | {"automatic_https": {"disable": True}, "protocols": SECURE.get(host, ["h1"])}
        | ({"tls_connection_policies": [{}]} if host in SECURE else {})
        for host, port in ports.items()
    }
    keys = [{"certificate": str(folder / host), "key": str(folder / host)} for host in SECURE]
    return {
        "admin": {"disabled": True, "config": {"persist": False}},
        "storage": {"module": "file_system", "root": str(folder / "storage")},
        "logging": {
            "logs": {"default": {"writer": {"output": "file", "filename": f"{folder}/log"}}}
        },
        "apps": {"http": {"servers": servers}, "tls": {"certificates": {"load_files": keys}}},
    }


def visit(folder: Path, store: DirectoryStore) -> Manifest:
    ports = {host: free_port() for host in (*SECURE, "plain.test", "localhost")}
    trusted = [write_certificate(host, folder / host) for host in SECURE]
    origins = [*(f"https://{host}" for host in SECURE), "http://plain.test"]
    origins.append(f"http://localhost:{ports['localhost']}")
    urls = [f"{origin}/{number}.js" for origin in origins for number in range(8)]
    for number in range(8):
        (folder / f"{number}.js").write_text("//" + "x" * 100_000)
    (folder / "index.html").write_text("".join(f'<script src="{url}"></script>' for url in urls))
    (config := folder / "caddy.json").write_text(json.dumps(caddy_config(folder, ports)))
    sites = [LocalSite(host, 443 if host in SECURE else 80, ports[host]) for host in ports][:-1]
    with ExitStack() as stack:
        caddy = [CADDY.folder() / "bin/caddy", "run", "--config", config]
        server = stack.enter_context(
            service("caddy", caddy, folder, {"XDG_DATA_HOME": str(folder)})
        )
        server.wait_until(lambda: answers(ports["plain.test"], "/index.html"))
        network = stack.enter_context(isolated_network(CONDITION, sites=sites, outside=False))
        capture: Capture = stack.enter_context(packet_capture(network, folder / "capture"))
        start_s = time.time()
        # Chromium tries QUIC with an unknown authority only when it is told to.
        enter = [*network.enter, "sh", "-c", '"$@" --origin-to-force-quic-on=three.test:443', "sh"]
        launch = Launch(BrowserSettings(), enter, trusted, None, folder / "net", folder / "keys")
        with net_log(launch.net_log) as sent, fresh_browser(launch) as tab:
            tab.live.goto(f"{origins[-1]}/", timeout=120_000)
    requests = tab.traffic.requests(sent)
    result = RunResult(
        outcome=Outcome.COMPLETED, reason="", start_s=start_s, end_s=time.time(), requests=requests
    )
    facts = RunFacts(run_id="run", app="caddy", workflow="load", condition=CONDITION)
    return store_traces(store, [Recording(facts, result, network.link, capture)])[0]


def true_hosts(folder: Path) -> dict[tuple[int, int], set[tuple[str, str]]]:
    """By protocol and client port: each host that was asked for, and how that is known."""
    truth = defaultdict(set)
    fields = ("-etcp.srcport", "-ehttp.host", "-ehttp2.headers.authority", "-Eoccurrence=f")
    keys = f"tls.keylog_file:{folder}/keys"
    decrypt = ["tshark", "-r", folder / "capture", "-o", keys, "-Tfields", *fields]
    for line in subprocess.check_output(decrypt, text=True, stderr=subprocess.DEVNULL).splitlines():
        port, first, second = line.split("\t")
        if first or second:
            truth[6, int(port)].add((first or second, f"HTTP/{1.1 if first else 2}, decrypted"))
    for line in (folder / "log").read_text().splitlines():
        if request := json.loads(line).get("request"):
            key = (17 if request["proto"] == "HTTP/3.0" else 6, int(request["remote_port"]))
            if key not in truth:
                truth[key].add((request["host"].partition(":")[0], f"{request['proto']}, logged"))
    return truth


def true_requests(folder: Path) -> set[tuple[int, str]]:
    """The client's port and the path of each request, as Caddy logged them."""
    lines = map(json.loads, (folder / "log").read_text().splitlines())
    requests = (line["request"] for line in lines if "request" in line)
    return {(int(request["remote_port"]), request["uri"]) for request in requests}


def main(folder: Path) -> None:
    run = visit(folder, store := DirectoryStore(folder / "store"))
    truth, sizes, right = true_hosts(folder), Counter[str](), 0
    carried, logged = set(), true_requests(folder)
    for flow in read_table(store, run, "flows").iter_rows(named=True):
        carried |= {(flow["src_port"], urlsplit(url).path) for url in flow["requests"]}
        asked = truth[flow["protocol"], flow["src_port"]]
        correct = {host for host, _ in asked} == {flow["host"]}
        known = " ".join(min(asked)) if asked else "no request (DNS, spare connections)"
        sizes[f"{known}, IPv{flow['ip_version']}, labelled {flow['host']}"] += flow[
            "bidirectional_bytes"
        ]
        right += flow["bidirectional_bytes"] * correct
    for kind, size in sizes.most_common():
        print(f"{size:>10,}  {kind}")
    print(f"{right / sizes.total():.2%} of all bytes carry the right host (target 99%)")
    print(f"{len(carried & logged)} of {len(logged)} requests are on the right flow", end="")
    print(f", and {len(carried - logged)} on a wrong one")
    print("The trace is valid" if run.valid else f"The trace is not valid: {run.problems}")


if __name__ == "__main__":
    if sys.argv[1:] == ["install"]:
        CADDY.folder()
    else:
        with tempfile.TemporaryDirectory() as scratch:
            main(Path(scratch))
