"""Compatibility with S3 servers, and the ports that compose.yaml's SeaweedFS exposes."""

import base64
import hashlib
import io
import socket
from contextlib import chdir

import psutil
import pytest
from botocore.awsrequest import AWSResponse
from botocore.stub import Stubber
from urllib3 import HTTPResponse

from apps.core.storage import get_media_store
from apps.maintenance.clean_up import clean_up_storage
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import ignore_progress
from tests.support.s3_server import read_compose_services


def test_a_batch_delete_has_a_signed_content_md5(use_bucket):
    use_bucket()
    with get_media_store().write_file(path := get_media_store().root / "pinned/piece") as temporary_path:
        temporary_path.write_bytes(b"piece")
    sent = []
    with get_media_store().bucket._use_client() as client:
        client.meta.events.register("before-send.s3.DeleteObjects", lambda request, **_: sent.append(request))
    get_media_store().delete_files([path])
    (request,) = sent
    assert request.headers["Content-MD5"] == base64.b64encode(hashlib.md5(request.body).digest())
    assert b"content-md5" in request.headers["Authorization"] and not get_media_store().has_file(path)


def test_an_upload_outlasts_a_few_internal_errors(use_bucket):
    use_bucket()
    bucket, statuses = get_media_store().bucket, [500] * 3

    def fail_request(request, **event):
        if statuses:
            body = HTTPResponse(io.BytesIO(), preload_content=False)
            return AWSResponse(request.url, statuses.pop(), {}, body)
        return None

    with bucket._use_client() as client:
        client.meta.events.register("before-send.s3.PutObject", fail_request)
    bucket.upload_object("pinned/piece", io.BytesIO(b"piece"))
    assert not statuses
    assert get_media_store().get_local_path(get_media_store().root / "pinned/piece").read_bytes() == b"piece"


def test_clean_up_names_a_missing_multipart_permission(use_bucket, db, monkeypatch):
    use_bucket()
    with get_media_store().bucket._use_client() as client:
        list_uploads = client.list_multipart_uploads

    def refuse_listing(**parameters):
        with Stubber(client) as stubber:
            stubber.add_client_error("list_multipart_uploads", "AccessDenied", http_status_code=403)
            return list_uploads(**parameters)

    monkeypatch.setattr(client, "list_multipart_uploads", refuse_listing)
    with pytest.raises(InputError, match=r"Clean-up ran.*s3:ListBucketMultipartUploads"):
        clean_up_storage(ignore_progress)


def test_seaweedfs_exposes_only_a_socket_that_requires_a_key(s3):
    connections = psutil.Process(s3.process.pid).net_connections()
    assert {each.laddr.ip for each in connections if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    forwarded = read_compose_services()["storage-gateway"]["command"][-1].removeprefix("UNIX-CONNECT:/data/")
    with chdir(s3.directory), socket.socket(socket.AF_UNIX) as connection:  # a socket's path must be short
        connection.connect(forwarded)
        connection.sendall(b"GET /ready/ready HTTP/1.1\r\nHost: storage-gateway:8333\r\n\r\n")
        assert connection.recv(12) == b"HTTP/1.1 403"
