"""An S3-compatible bucket client. Object URLs are never exposed: the site's views serve every file."""

import base64
import hashlib
import os
import random
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from threading import Lock
from typing import Any, BinaryIO

from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage
from urllib3.exceptions import HTTPError

from sanketvaani.errors import StorageUnavailable
from sanketvaani.storage.shared_store import MAX_CONCURRENT_REQUESTS, MultipartAccessDenied

_CLIENT_CONFIG = Config(
    connect_timeout=3,
    read_timeout=20,
    retries={"mode": "standard", "total_max_attempts": 2},  # a job is retried later, and a viewer is waiting
    max_pool_connections=4 * MAX_CONCURRENT_REQUESTS,
    # Many S3-compatible servers refuse the checksums that boto3 would add.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)
_TRANSFER_CONFIG = TransferConfig(
    multipart_threshold=64 << 20, multipart_chunksize=32 << 20, use_threads=False
)
_DELETE_BATCH_SIZE = 1000
_MAX_INTERNAL_ERROR_ATTEMPTS = 6


def _add_content_md5(params: dict[str, Any], **event: Any) -> None:
    """Add the checksum that older MinIO requires of a batch delete. boto3 sends only CRC32."""
    digest = hashlib.md5(params["body"], usedforsecurity=False).digest()
    params["headers"]["Content-MD5"] = base64.b64encode(digest).decode()


def _get_internal_error_delay(response: Any, attempts: int, **event: Any) -> float | None:
    """Return the seconds to wait before retrying an HTTP 500, or None to leave the choice to boto3.

    SeaweedFS answers concurrent uploads with 500 for a moment, which two attempts may not outlast.
    """
    if response and response[0].status_code == 500 and attempts < _MAX_INTERNAL_ERROR_ATTEMPTS:
        return random.uniform(0, 0.2 * attempts)
    return None


class S3Bucket:
    """The `Bucket` protocol, implemented with boto3."""

    def __init__(self, options: Mapping[str, str]) -> None:
        """Take `options` in the format of django-storages' S3 backend."""
        self._options, self._name = options, options["bucket_name"]
        self._clients: dict[int, Any] = {}
        self._locks: dict[int, Lock] = {}

    def has_object(self, name: str) -> bool:
        try:
            with self._use_client() as client:
                client.head_object(Bucket=self._name, Key=name)
        except FileNotFoundError:
            return False
        return True

    def download_object(self, name: str, target: BinaryIO) -> None:
        # The body raises if it ends before its stated length.
        with self._use_client() as client:
            body = client.get_object(Bucket=self._name, Key=name)["Body"]
            try:
                shutil.copyfileobj(body, target, 1 << 20)
            finally:
                body.close()

    def upload_object(self, name: str, source: BinaryIO) -> None:
        with self._use_client() as client:
            client.upload_fileobj(source, self._name, name, Config=_TRANSFER_CONFIG)

    def delete_objects(self, names: Sequence[str]) -> None:
        for start in range(0, len(names), _DELETE_BATCH_SIZE):
            objects = [{"Key": name} for name in names[start : start + _DELETE_BATCH_SIZE]]
            with self._use_client() as client:
                response = client.delete_objects(
                    Bucket=self._name, Delete={"Objects": objects, "Quiet": True}
                )
            if errors := response.get("Errors"):
                raise StorageUnavailable(f"The storage server refused to delete ({errors[0].get('Code')}).")

    def list_objects(self, prefix: str) -> Iterator[tuple[str, int, float]]:
        with self._use_client() as client:
            for page in client.get_paginator("list_objects_v2").paginate(Bucket=self._name, Prefix=prefix):
                for entry in page.get("Contents", []):
                    if not entry["Key"].endswith("/"):
                        yield entry["Key"], entry["Size"], entry["LastModified"].timestamp()

    def abort_multipart_uploads(self, before: float) -> None:
        with self._use_client() as client:
            try:
                for upload in client.list_multipart_uploads(Bucket=self._name).get("Uploads", []):
                    if "Initiated" in upload and upload["Initiated"].timestamp() < before:
                        client.abort_multipart_upload(
                            Bucket=self._name, Key=upload["Key"], UploadId=upload["UploadId"]
                        )
            except ClientError as error:
                if error.response["Error"].get("Code") == "AccessDenied":
                    raise MultipartAccessDenied("The storage server refused (AccessDenied).") from error
                raise

    @contextmanager
    def _use_client(self) -> Iterator[Any]:
        """Yield this process's client, translating errors to `FileNotFoundError` or `StorageUnavailable`.

        There is one client per process, as sockets must not cross a fork. django-storages would create one
        per thread.
        """
        try:
            with self._locks.setdefault(pid := os.getpid(), Lock()):
                if pid not in self._clients:
                    storage = S3Storage(**self._options, client_config=_CLIENT_CONFIG)
                    client = storage.connection.meta.client
                    client.meta.events.register("before-call.s3.DeleteObjects", _add_content_md5)
                    client.meta.events.register("needs-retry.s3", _get_internal_error_delay)
                    self._clients[pid] = client
            yield self._clients[pid]
        except ClientError as error:
            if (code := error.response["Error"].get("Code")) in ("404", "NoSuchKey"):
                raise FileNotFoundError(str(error)) from error
            raise StorageUnavailable(f"The storage server refused ({code}).") from error
        except (BotoCoreError, Boto3Error, HTTPError) as error:
            # The error's text is omitted: it holds the server's address, and visitors may see this message.
            raise StorageUnavailable(
                f"The storage server cannot be reached ({type(error).__name__})."
            ) from error
