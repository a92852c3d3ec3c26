"""The store on S3, or on any server that speaks its protocol."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import boto3
from boto3.exceptions import Boto3Error
from botocore import exceptions as boto
from botocore.config import Config

from netgent.errors import InputError, NetgentError
from netgent.traces.store import Store

_CREDENTIALS = "Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and what they may do."
_FIXES = {
    "NoSuchBucket": "Create the bucket, or correct NETGENT_STORE.",
    "InvalidBucketName": "Correct NETGENT_STORE.",
    "PermanentRedirect": "Set AWS_DEFAULT_REGION to the bucket's region.",
    "404": "Check the URI.",
    **dict.fromkeys(
        ("403", "AccessDenied", "InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken"),
        _CREDENTIALS,
    ),
}


def _code(error: BaseException | None) -> str:
    return error.response["Error"]["Code"] if isinstance(error, boto.ClientError) else ""


class S3Store(Store):
    def __init__(self, location: str) -> None:
        self.root = location.rstrip("/")
        self._bucket, _, prefix = self.root.removeprefix("s3://").partition("/")
        self._prefix = f"{prefix}/" if prefix else ""
        config = Config(connect_timeout=10, retries={"mode": "standard"}, max_pool_connections=16)
        with self._explained():
            self._client = boto3.Session().client("s3", config=config)

    def write(self, key: str, data: bytes) -> None:
        with self._explained():
            self._client.put_object(Bucket=self._bucket, Key=self._name(key), Body=data)

    def create(self, key: str, data: bytes) -> bool:
        with self._explained("PreconditionFailed", "ConditionalRequestConflict"):
            name = self._name(key)
            self._client.put_object(Bucket=self._bucket, Key=name, Body=data, IfNoneMatch="*")
            return True
        return False

    def read(self, key: str) -> bytes | None:
        with self._explained("NoSuchKey"):
            return self._client.get_object(Bucket=self._bucket, Key=self._name(key))["Body"].read()
        return None

    def read_many(self, keys: Iterable[str]) -> list[bytes | None]:
        with ThreadPoolExecutor(8) as pool:
            return list(pool.map(self.read, keys))

    def upload(self, key: str, path: Path) -> None:
        with self._explained():
            self._client.upload_file(str(path), self._bucket, self._name(key))

    def download(self, key: str, path: Path) -> None:
        with self._explained():
            self._client.download_file(self._bucket, self._name(key), str(path))
        path.chmod(0o600)

    def abandon_upload(self, key: str) -> None:
        """S3 keeps, and bills for, the parts of an unfinished upload, which no listing shows."""
        with self._explained("AccessDenied", "NoSuchUpload", "NotImplemented"):
            found = self._client.list_multipart_uploads(Bucket=self._bucket, Prefix=self._name(key))
            for upload in found.get("Uploads", ()):
                self._client.abort_multipart_upload(
                    Bucket=self._bucket, Key=upload["Key"], UploadId=upload["UploadId"]
                )

    def keys(self, prefix: str = "") -> Iterator[str]:
        with self._explained():
            pages = self._client.get_paginator("list_objects_v2")
            for page in pages.paginate(Bucket=self._bucket, Prefix=self._prefix + prefix):
                # Consoles and sync tools write an object that ends in a slash for each folder.
                names = (item["Key"] for item in page.get("Contents", ()))
                yield from (name.removeprefix(self._prefix) for name in names if name[-1] != "/")

    def delete(self, key: str) -> None:
        with self._explained():
            self._client.delete_object(Bucket=self._bucket, Key=self._name(key))

    def _name(self, key: str) -> str:
        return self.uri(key).removeprefix(f"s3://{self._bucket}/")

    @contextmanager
    def _explained(self, *expected_codes: str) -> Iterator[None]:
        try:
            yield
        except (boto.NoCredentialsError, boto.PartialCredentialsError) as error:
            raise InputError(
                f"Cannot use the store {self.root}: {error}. {_CREDENTIALS}"
            ) from error
        except (boto.ParamValidationError, boto.ProfileNotFound, ValueError) as error:
            raise InputError(f"Cannot use the store {self.root}: {error}") from error
        except (boto.ClientError, boto.BotoCoreError, Boto3Error) as error:
            code = _code(error) or _code(error.__context__)
            if code in expected_codes:
                return
            if code in _FIXES:
                problem = f"Cannot use the store {self.root}: {code}. {_FIXES[code]}"
                raise InputError(problem) from error
            raise NetgentError(
                f"Cannot use the store {self.root}: {error}. Is AWS_ENDPOINT_URL right, "
                "and its server up?"
            ) from error
