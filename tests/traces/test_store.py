import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from netgent.errors import InputError
from netgent.traces.store import open_store, open_uri


def test_what_is_written_is_read_back(store):
    store.check()
    store.write("a/b=%2F é/c", b"one")
    store.write("a/b=%2F é/c", b"two")
    assert (store.read("a/b=%2F é/c"), store.read("a/absent")) == (b"two", None)
    assert list(store.keys()) == ["a/b=%2F é/c"]


def test_keys_come_in_order_and_by_prefix(store):
    keys = ["a-b", "a/b", "a/c/d", "a0", "b"]
    for key in reversed(keys):
        store.write(key, b"")
    assert list(store.keys()) == keys
    assert list(store.keys("a/")) == ["a/b", "a/c/d"]
    assert list(store.keys("a/c")) == ["a/c/d"]
    store.delete_folder("a")
    store.delete("b")
    store.delete("absent")
    assert list(store.keys()) == ["a-b", "a0"]


def test_listing_goes_past_a_thousand_keys(store):
    keys = [f"many/{number:04}" for number in range(1005)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda key: store.write(key, b""), keys))
    assert list(store.keys("many/")) == keys


def test_one_of_many_creators_wins(store):
    with ThreadPoolExecutor(8) as pool:
        won = list(pool.map(lambda number: store.create("lock", bytes([number])), range(8)))
    assert won.count(True) == 1
    assert store.read("lock") == bytes([won.index(True)])


def test_a_file_of_many_parts_comes_back_whole(store, tmp_path):
    (tmp_path / "big").write_bytes(data := os.urandom(20 << 20))
    store.upload("big", tmp_path / "big")
    with store.local("big") as path:
        assert path.read_bytes() == data
        assert path.stat().st_mode & 0o077 == 0
    with pytest.raises(InputError), store.local("absent"):
        pass


@pytest.mark.parametrize("key", ["../x", "/x", "a//b", "a/./b", ""])
def test_a_key_cannot_leave_the_store(store, key):
    with pytest.raises(InputError, match="no place inside"):
        store.write(key, b"")


def test_a_uri_leads_back_to_its_key(store):
    store.write("a/b", b"data")
    assert store.key_of(store.uri("a/b") + "/") == "a/b"
    other, key = open_uri(store.uri("a/b"))
    assert other.read(key) == b"data"
    with pytest.raises(InputError, match="not in the store"):
        store.key_of("s3://elsewhere/a/b")


def test_a_missing_bucket_and_a_wrong_key_say_how_to_fix_them(s3_bucket, monkeypatch):
    with pytest.raises(InputError, match="Create the bucket"):
        open_store("s3://no-such-bucket/x").check()
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    with pytest.raises(InputError, match="AWS_SECRET_ACCESS_KEY"):
        open_store(s3_bucket).check()


def test_a_file_is_no_store():
    with pytest.raises(InputError, match="NETGENT_STORE"):
        open_store(str(Path(__file__))).check()
