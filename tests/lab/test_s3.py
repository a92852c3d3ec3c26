import boto3
import pytest
from botocore.exceptions import ClientError


def test_the_server_enforces_conditional_puts(s3_bucket):
    bucket = s3_bucket.split("/")[2]
    client = boto3.client("s3")
    client.put_object(Bucket=bucket, Key="once", Body=b"first", IfNoneMatch="*")

    with pytest.raises(ClientError, match="PreconditionFailed"):
        client.put_object(Bucket=bucket, Key="once", Body=b"second", IfNoneMatch="*")

    assert client.get_object(Bucket=bucket, Key="once")["Body"].read() == b"first"
