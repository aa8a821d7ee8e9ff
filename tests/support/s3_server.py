"""A real S3 server on loopback: SeaweedFS, fetched on first use and given compose.yaml's arguments."""

import os
import secrets
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import boto3
import requests
import yaml
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from sanketvaani.system import downloads, paths
from tests.support.sites import wait_until

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

_LISTENERS = ("master", "volume", "filer", "s3")


def read_compose_services():
    return yaml.safe_load((paths.PROJECT_ROOT / "compose.yaml").read_text())["services"]


class S3Server:
    """A SeaweedFS process. `start` after `kill` resumes on the same ports with the same files."""

    def __init__(self, directory):
        self.directory, self.process = directory, None
        self.key, self.secret = secrets.token_hex(8), secrets.token_hex(16)
        names = [f"-{listener}.port{kind}" for listener in _LISTENERS for kind in ("", ".grpc")]
        self._ports = dict(zip(names, find_free_ports(len(names)), strict=True))
        self.url = f"http://127.0.0.1:{self._ports['-s3.port']}"
        self.client = boto3.client(
            "s3",
            endpoint_url=self.url,
            aws_access_key_id=self.key,
            aws_secret_access_key=self.secret,
            region_name="us-east-1",
            config=Config(retries={"total_max_attempts": 1}, read_timeout=20, proxies={}),
        )

    def start(self):
        self.directory.mkdir(parents=True, exist_ok=True)
        options = [
            argument.replace("/data", ".") for argument in read_compose_services()["storage"]["command"]
        ]
        # A test makes many buckets on a disk that may be nearly full, beside other servers.
        options += ["-master.peers=none", "-volume.max=1000", "-volume.minFreeSpace=0"]
        options += ["-filer.localSocket=filer.sock"]
        options += [f"{name}={port}" for name, port in self._ports.items()]
        with (self.directory / "log").open("a") as log:
            self.process = subprocess.Popen(
                [downloads.fetch_seaweedfs(), "-logtostderr", *options],
                cwd=self.directory,
                env={
                    "HOME": str(self.directory),
                    "AWS_ACCESS_KEY_ID": self.key,
                    "AWS_SECRET_ACCESS_KEY": self.secret,
                    "WEED_MASTER_VOLUME_GROWTH_COPY_1": "1",
                },
                stdout=log,
                stderr=log,
            )
        wait_until(self._is_writable)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def vacuum(self):
        """Run now the compaction that the server runs about every 15 minutes, with the same threshold."""
        url = f"http://127.0.0.1:{self._ports['-master.port']}/vol/vacuum"
        requests.get(url, proxies={"http": ""}, timeout=60).raise_for_status()

    def create_bucket(self):
        """Create a bucket, and return the environment variables that point a site at it."""
        self.client.create_bucket(Bucket=(name := f"site-{secrets.token_hex(4)}"))
        return {
            "SANKETVAANI_BUCKET": name,
            "SANKETVAANI_BUCKET_URL": self.url,
            "SANKETVAANI_BUCKET_KEY": self.key,
            "SANKETVAANI_BUCKET_SECRET": self.secret,
            "SANKETVAANI_SECRET_KEY": secrets.token_hex(32),
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def _is_writable(self):
        assert self.process.poll() is None, (self.directory / "log").read_text()[-2000:]
        with suppress(BotoCoreError, ClientError):
            if not any(each["Name"] == "ready" for each in self.client.list_buckets()["Buckets"]):
                self.client.create_bucket(Bucket="ready")
            return self.client.put_object(Bucket="ready", Key="ready", Body=b"ready")
        return None


@contextmanager
def run_s3_server(directory):
    server = S3Server(directory)
    try:
        server.start()
        yield server
    finally:
        if server.process:
            server.kill()


def find_free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]
