import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Site(ThreadingHTTPServer):
    """A web server on loopback. `pages` maps a path to bytes, or to a function of the handler."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages = {}
        self.connections = 0
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def verify_request(self, request, client_address):
        self.connections += 1
        return True


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        pages = self.server.pages
        page = pages.get(self.path, pages.get(self.path.partition("?")[0]))
        if callable(page):
            page(self)
        else:
            self.answer(404 if page is None else 200, page or b"")

    def do_POST(self):
        self.do_GET()

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("MILAAN_ALLOWED_NETWORKS", "127.0.0.1")
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
