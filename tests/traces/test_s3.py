"""What S3 does and a directory does not."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import boto3
import pytest

from netgent.errors import InputError, NetgentError
from netgent.traces.catalog import find_traces
from netgent.traces.store import open_store
from tests.traces.samples import add_trace


def place(s3_bucket, key):
    bucket, _, prefix = s3_bucket.removeprefix("s3://").partition("/")
    return {"Bucket": bucket, "Key": f"{prefix}/{key}"}


def test_the_folder_objects_of_a_console_are_no_keys(s3_bucket):
    for folder in ("pending/", "traces/"):
        boto3.Session().client("s3").put_object(**place(s3_bucket, folder))
    trace = add_trace(store := open_store(s3_bucket))
    assert list(find_traces(store)) == [trace]


def test_the_parts_of_an_upload_that_was_killed_are_removed(s3_bucket):
    client, store = boto3.Session().client("s3"), open_store(s3_bucket)
    key = add_trace(store).key + "-killed"
    capture = place(s3_bucket, f"{key}/capture.pcapng")
    upload = client.create_multipart_upload(**capture)["UploadId"]
    client.upload_part(**capture, UploadId=upload, PartNumber=1, Body=b"part")
    claim = {"format": 1, "key": key, "machine": "another", "pid": os.getpid(), "time_s": 0}
    store.write("pending/killed", json.dumps(claim).encode())
    add_trace(store, "next")
    with pytest.raises(client.exceptions.ClientError, match="NoSuchUpload"):
        client.list_parts(**capture, UploadId=upload)


class CutShort(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200)
        self.send_header("Content-Length", "100")
        self.send_header("ETag", '"1"')
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(bytes(50))

    def log_message(self, *_):
        pass


def test_a_body_that_is_cut_short_is_an_error_that_may_pass(s3_bucket, monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), CutShort) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.server_port}")
        store = open_store(s3_bucket)
        for fetch in (store.read, lambda key: store.download(key, tmp_path / key)):
            with pytest.raises(NetgentError) as raised:
                fetch("a")
            assert not isinstance(raised.value, InputError)
        server.shutdown()
    assert list(tmp_path.iterdir()) == []
