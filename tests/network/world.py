"""A machine with a way out, all in namespaces: `unshare -nm python -m tests.network.world ROLE`.

The machine's default routes lead to a second namespace, which stands in for the internet and knows
no route to the run's addresses. Its resolver listens on 127.0.0.53, as systemd's does.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

from netgent.network import kernel
from netgent.network.capture import packet_capture
from netgent.network.conditions import parse_condition
from netgent.network.isolation import LocalSite, isolated_network
from netgent.network.resolver import answer
from tests.network.servers import curl, web_server

FAR4, FAR6, NEAR4, NEAR6 = "203.0.113.10", "2001:db8:f::10", "192.0.2.2", "2001:db8:e::2"


def machine(*command):
    near, far = kernel.current_namespace(), kernel.enter_new_namespace()
    with ExitStack() as stack:
        kernel.run_ip(
            [
                "link set lo up",
                f"link add far type veth peer name near netns /proc/{os.getpid()}/fd/{near}",
                "link set far up",
                "address add 192.0.2.1/24 dev far",
                "address add 2001:db8:e::1/64 dev far nodad",
                f"address add {FAR4} dev lo",
                f"address add {FAR6} dev lo nodad",
            ]
        )
        stack.enter_context(web_server("::", 80))
        kernel.enter_namespace(near)
        kernel.set_sysctls({"ipv4/ip_forward": 0, "ipv6/conf/all/forwarding": 1})
        kernel.set_sysctls({"ipv6/conf/near/accept_dad": 0})
        kernel.run_ip(
            [
                "link set lo up",
                "link set near up",
                f"address add {NEAR4}/24 dev near",
                f"address add {NEAR6}/64 dev near nodad",
                "route add default via 192.0.2.1",
                "route add ::/0 via 2001:db8:e::1",
            ]
        )
        kernel.cover_files({"/etc/resolv.conf": "nameserver 127.0.0.53\n"})
        names = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        names.bind(("127.0.0.53", 53))
        threading.Thread(target=_resolve, args=(names,), daemon=True).start()
        subprocess.run(command, check=True)
    os.close(far)


def _resolve(names):
    while True:
        query, client = names.recvfrom(4096)
        names.sendto(answer(query, {"far.example": FAR4}, (), stream=False), client)


def visit(condition, outside):
    with (
        tempfile.TemporaryDirectory() as folder,
        web_server() as port,
        isolated_network(
            parse_condition(condition),
            sites=[LocalSite("lab.test", 80, port)],
            outside=outside == "outside",
        ) as network,
        packet_capture(network, Path(folder, "capture")) as capture,
    ):
        urls = {
            "name": "http://far.example/",
            "ipv4": f"http://{FAR4}/",
            "ipv6": f"http://[{FAR6}]/",
            "lab": "http://lab.test/3",
            "localhost": f"http://localhost:{port}/3",
        }
        seen = {name: curl(network, url) for name, url in urls.items()}
    print(json.dumps(seen | {"kind": network.link.kind, "packets": capture.summary.packets}))


if __name__ == "__main__":
    {"machine": machine, "visit": visit}[sys.argv[1]](*sys.argv[2:])
