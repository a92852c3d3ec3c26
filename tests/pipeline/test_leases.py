import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from netgent.pipeline import leases
from netgent.traces.store import open_store


@pytest.fixture(params=["directory", "s3"])
def store(request, tmp_path, monkeypatch):
    monkeypatch.setattr(leases, "LIFETIME_S", 0.9)
    return open_store(
        request.getfixturevalue("s3_bucket") if request.param == "s3" else str(tmp_path)
    )


def test_the_cap_holds_even_for_longer_than_a_lease_lasts(store):
    inside, most = set(), []

    def hold(number):
        with leases.lease(store, "app a/b", 2):
            inside.add(number)
            most.append(len(inside))
            time.sleep(1.6 if number < 2 else 0.1)
            inside.remove(number)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(hold, range(4)))

    assert (len(most), max(most)) == (4, 2)


@pytest.mark.parametrize(("lifetime_s", "elsewhere"), [(0.9, True), (900, False)])
@pytest.mark.timeout(60)
def test_the_lease_of_a_killed_process_is_free_at_once_here_and_runs_out_elsewhere(
    store, lifetime_s, elsewhere
):
    dies = (
        "import os, sys; from netgent.pipeline import leases\n"
        "from netgent.traces.store import open_store\n"
        f"leases.LIFETIME_S = {lifetime_s}\n"
        "with leases.lease(open_store(sys.argv[1]), 'app'): os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", dies, store.root], check=True, env=os.environ)
    left = json.loads(store.read("leases/app.0"))
    if elsewhere:
        store.write("leases/app.0", json.dumps(left | {"machine": "another"}).encode())

    with leases.lease(store, "app"):
        assert (time.time() > left["until_s"]) == elsewhere
