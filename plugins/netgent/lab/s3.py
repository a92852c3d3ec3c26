"""A real S3 server on loopback: MinIO."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import boto3

from netgent.lab.installs import CondaPackages
from netgent.lab.processes import LOOPBACK, answers, free_port, service

MINIO = CondaPackages(("minio-server",))
ACCESS_KEY = "netgent-lab"
SECRET_KEY = "netgent-lab-s3-key"
REGION = "us-east-1"


@dataclass(frozen=True)
class S3Server:
    port: int

    @property
    def start_url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    @property
    def secrets(self) -> dict[str, str]:
        """The variables that point boto3 at this server."""
        return {
            "AWS_ENDPOINT_URL": self.start_url,
            "AWS_ACCESS_KEY_ID": ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
            "AWS_DEFAULT_REGION": REGION,
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def new_bucket(self) -> str:
        """Makes an empty bucket and returns its `s3://` address."""
        name = f"lab-{uuid.uuid4().hex[:12]}"
        session = boto3.Session(ACCESS_KEY, SECRET_KEY, region_name=REGION)
        session.client("s3", endpoint_url=self.start_url).create_bucket(Bucket=name)
        return f"s3://{name}"


@contextmanager
def s3_server(directory: Path, port: int | None = None) -> Iterator[S3Server]:
    """Serves the buckets under `directory`. Started again on the same port, it carries on."""
    port = port or free_port()
    command = [
        str(MINIO.folder() / "bin/minio"),
        *("server", "data", "--address", f"{LOOPBACK}:{port}", "--certs-dir", "certs", "--quiet"),
    ]
    env = {
        "MINIO_ROOT_USER": ACCESS_KEY,
        "MINIO_ROOT_PASSWORD": SECRET_KEY,
        "MINIO_UPDATE": "off",
        "MINIO_BROWSER": "off",
        "MINIO_CALLHOME_ENABLE": "off",
    }
    with service("minio", command, directory, env) as minio:
        minio.wait_until(lambda: answers(port, "/minio/health/cluster"))
        yield S3Server(port)
