"""The time to look up a workflow's states, as the repository grows."""

import statistics
import tempfile
import timeit
from functools import partial

from netgent.repository.revisions import open_repository
from tests.repository.samples import revision

if __name__ == "__main__":
    keys = [str(n) for n in range(8)]
    for size in (100, 1_000, 10_000):
        with (
            tempfile.TemporaryDirectory() as home,
            open_repository(f"sqlite:///{home}/s.db") as stored,
        ):
            stored.save(revision(f"Button {n}", rule_key=str(n // 2)) for n in range(size))
            times = timeit.repeat(
                partial(stored.variants, "shop", keys, "live"), number=1, repeat=200
            )
        print(f"{size:6,} revisions: {statistics.median(times) * 1e3:.2f} ms for 8 states")
