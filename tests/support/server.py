"""A real HTTP server on loopback, whose pages a test sets."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

MEDIA_TYPES = {"ttl": "text/turtle", "rdf": "application/rdf+xml", "html": "text/html", "txt": "text/plain"}


class Request(NamedTuple):
    path: str
    headers: dict
    status: int | None


class Site:
    """`pages` maps a path to bytes, to `(status, headers, body)`, or to a function of the request handler."""

    def __init__(self, host="127.0.0.1"):
        self.pages = {}
        self.requests = []
        self._server = ThreadingHTTPServer((host, 0), _Handler)
        self._server.site = self
        self._server.handle_error = lambda *_: None  # a crawler hangs up on bodies that it refuses
        self.origin = f"http://{host}:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def url(self, path):
        return f"{self.origin}/{path}"

    def put(self, path, page):
        self.pages[f"/{path}"] = page.encode() if isinstance(page, str) else page
        return self.url(path)

    def remove(self, path):
        del self.pages[f"/{path}"]

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        page = site.pages.get(self.path, (404, {}, b"not found"))
        if callable(page):
            site.requests.append(Request(self.path, dict(self.headers), None))
            page(self)
            return
        if isinstance(page, bytes):
            tag = f'"{hashlib.sha256(page).hexdigest()[:16]}"'
            kind = MEDIA_TYPES.get(self.path.rpartition(".")[2], "application/octet-stream")
            unchanged = self.headers["If-None-Match"] == tag
            page = (
                (304, {"ETag": tag}, b"") if unchanged else (200, {"ETag": tag, "Content-Type": kind}, page)
            )
        site.requests.append(Request(self.path, dict(self.headers), page[0]))
        self.reply(*page)

    def reply(self, status, headers, body):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
