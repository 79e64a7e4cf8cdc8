"""A small web service that answers any viewer's questions from one snapshot.

    python examples/service.py [PORT]
    curl 'http://127.0.0.1:8000/experts?subject=tea&as=bob@example.org'
    curl 'http://127.0.0.1:8000/show?person=dave@example.org'

It listens on loopback only, and has no private opinions to give away.
"""

import gc
import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from foafrec import FoafrecError, Snapshot, Store


def load():
    with Store(create=False) as store:
        return Snapshot(store)


class Service(ThreadingHTTPServer):
    request_queue_size = 100

    def __init__(self, port):
        self._snapshot, self._loading = load(), threading.Lock()
        super().__init__(("127.0.0.1", port), Handler)

    def snapshot(self):
        """After a crawl, one request loads the store again. The others use the old snapshot meanwhile."""
        if self._loading.acquire(blocking=False):
            try:
                if self._snapshot.store_has_changed():
                    self._snapshot = load()
            except FoafrecError as error:
                print(f"Answering from the old snapshot: {error}", file=sys.stderr)
            finally:
                self._loading.release()
        return self._snapshot


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        try:
            status, answer = self.answer(url.path, dict(parse_qsl(url.query)))
        except FoafrecError as error:
            status, answer = 404 if isinstance(error, LookupError) else 400, {"error": str(error)}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def answer(self, path, query):
        snapshot, options = self.server.snapshot(), {"viewer": query.get("as"), "method": query.get("method")}
        match path, query:
            case "/experts", {"subject": subject}:
                return 200, snapshot.experts(subject, **options).records()
            case "/show", {"person": person}:
                return 200, snapshot.show(person, **options).records()
        return 404, {"error": "Ask for /experts?subject=... or /show?person=..."}


if __name__ == "__main__":
    gc.set_threshold(100_000)  # on a large web, frequent collections take a quarter of the time
    with Service(int(sys.argv[1]) if sys.argv[1:] else 8000) as service:
        print(f"Listening on http://127.0.0.1:{service.server_port}", flush=True)
        service.serve_forever()
