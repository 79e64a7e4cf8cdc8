"""HTTP/2, where requests share one connection, and giving up on one must not harm the others."""

import asyncio
import shutil
import socketserver
import ssl
import subprocess
import threading
from contextlib import suppress

import pytest
from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.events import RequestReceived, StreamReset

from foafrec.errors import Refused
from foafrec.web import Unreachable
from tests.web.asking import failed, outcome, session

TURTLE = {"content-type": "text/turtle", "etag": '"1"'}
PAGES = {
    "/a": (200, TURTLE, b"tea"),
    "/large": (200, TURTLE, b"tea" * 5000),
    "/moved": (301, {"location": "/a"}, b""),
}


class Handler(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.connections += 1
        self.h2 = H2Connection(H2Configuration(client_side=False, header_encoding="ascii"))
        self.h2.initiate_connection()
        with suppress(OSError), self.server.tls.wrap_socket(self.request, server_side=True) as connection:
            while data := connection.recv(65536):
                for event in self.h2.receive_data(data):
                    if isinstance(event, RequestReceived):
                        self.answer(event.stream_id, dict(event.headers))
                    elif isinstance(event, StreamReset):
                        self.server.resets += 1
                connection.sendall(self.h2.data_to_send())

    def answer(self, stream, request):
        path = request[":path"]
        if path == "/silent":
            return
        status, headers, body = PAGES.get(path, (404, {}, b""))
        if request.get("if-none-match") == TURTLE["etag"]:
            status, body = 304, b""
        self.h2.send_headers(stream, [(":status", str(status)), *headers.items()])
        self.h2.send_data(stream, body, end_stream=path != "/large")


@pytest.fixture
def server(tmp_path, monkeypatch):
    """It speaks only HTTP/2."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    make = "openssl req -x509 -newkey ed25519 -nodes -keyout key.pem -out cert.pem -subj /CN=test"
    name = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(make.split() + name, cwd=tmp_path, check=True, capture_output=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        server.tls.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
        server.tls.set_alpn_protocols(["h2"])
        server.connections = server.resets = 0
        server.origin = f"https://127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_redirects_and_conditional_requests_share_a_connection(server):
    def story(client):
        url = f"{server.origin}/moved"
        return asyncio.gather(outcome(client, url), outcome(client, url, etag='"1"'))

    whole, unchanged = session(story)
    assert (whole.url, whole.body, whole.media_type) == (f"{server.origin}/a", b"tea", "text/turtle")
    assert unchanged.status == 304
    assert server.connections == 1


@pytest.mark.parametrize(
    ("path", "kind", "words"), [("large", Refused, "larger than"), ("silent", Unreachable, "no answer")]
)
def test_a_request_past_a_limit_is_ended_and_the_next_one_is_answered(server, path, kind, words):
    async def story(client):
        return [await outcome(client, f"{server.origin}/{name}", max_bytes=1000) for name in (path, "a")]

    stopped, after = session(story, timeout=0.5)
    assert failed(stopped, kind, words)
    assert after.body == b"tea"
    assert (server.connections, server.resets) == (1, 1)
