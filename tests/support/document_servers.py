"""Local web servers from which pages are imported."""

import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from apps.pages.models import AllowedHost

PAGE = '<h1>Café</h1><p><a href="more">More</a></p>'.encode("cp1252")


class SiteHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.received_headers.append(self.headers)
        path, _, redirect_url = self.path.partition("?")
        self.send_response({"/go": 302, "/loop": 302, "/gone": 404}.get(path, 200))
        self.send_header("Location", redirect_url or "/loop")
        self.send_header("Content-Type", "text/html; charset=windows-1252")
        if path == "/short":
            self.send_header("Content-Length", "500")
        self.end_headers()
        with suppress(OSError):
            for _ in range({"/slow": 100, "/large": 50}.get(path, 1)):
                self.wfile.write(PAGE)
                time.sleep(0.05 * (path == "/slow"))

    def log_message(self, *line):
        pass


@pytest.fixture
def document_servers(db):
    """Yield two local servers: one on an allowed host, and one that is not."""
    servers = [ThreadingHTTPServer(("127.0.0.1", 0), SiteHandler) for _ in range(2)]
    for server in servers:
        server.received_headers, server.host = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
    AllowedHost.objects.create(name=servers[0].host)
    yield servers
    for server in servers:
        server.shutdown()
        server.server_close()
