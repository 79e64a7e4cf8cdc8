"""Serve a signed web on loopback until standard input ends: python server.py FOLDER LATENCY SIZE HOSTS SCHEME

For HTTPS it makes a certificate authority, and leaves its certificate in FOLDER as authority.pem.

It shares the processor with what is being measured, so every answer is made beforehand. Each line on standard
input gets a line of JSON with the counts since the last one.
"""

import asyncio
import gc
import json
import marshal
import ssl
import subprocess
import sys
import time
import zlib
from collections import Counter

import uvloop
from webs import HOSTS, PORT, Web

TYPES = {
    "rdf": "application/rdf+xml",
    "ttl": "text/turtle",
    "asc": "application/pgp-signature",
    "key": "application/pgp-keys",
    "txt": "text/plain",
}
ROBOTS = b"User-agent: *\nDisallow: /private/\n"
NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"


def tls_context(folder, hosts):
    def certificate(name, *options):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", f"{name}.key"]
        command = ["openssl", "req", "-x509", *key, "-subj", f"/CN={name}", "-out", f"{name}.pem", *options]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    certificate("authority", "-addext", "keyUsage=keyCertSign")
    names = "subjectAltName=" + ",".join(f"IP:{host}" for host in hosts)
    issuer = ["-CA", "authority.pem", "-CAkey", "authority.key"]
    certificate("server", *issuer, "-addext", names, "-addext", "basicConstraints=CA:FALSE")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(f"{folder}/server.pem", f"{folder}/server.key")
    return context


def answers(web):
    """For each path: its ETag, the whole answer, and the answer to someone who has it already."""
    files = marshal.loads(web.file.read_bytes())
    files[f":{PORT}/robots.txt"] = ROBOTS
    made = {}
    while files:
        url, body = files.popitem()
        tag = f'"{zlib.crc32(body):08x}"'
        head = f"Server: benchmark\r\nETag: {tag}\r\nLast-Modified: Mon, 05 Jan 2026 09:00:00 GMT\r\n"
        whole = (
            f"HTTP/1.1 200 OK\r\n{head}Content-Type: {TYPES[url[-3:]]}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        unchanged = f"HTTP/1.1 304 Not Modified\r\n{head}\r\n"
        made[url.partition(f":{PORT}")[2].encode()] = tag.encode(), whole.encode() + body, unchanged.encode()
    return made


class Server:
    def __init__(self, web, latency):
        self.answers, self.latency = answers(web), latency
        self.busy = Counter()
        self.reset()

    def reset(self):
        self.connections = self.requests = self.unchanged = self.most_at_one_host = 0
        self.cpu_before = time.process_time()

    def report(self):
        counts = {
            name: getattr(self, name) for name in ("connections", "requests", "unchanged", "most_at_one_host")
        }
        counts["server_cpu"] = time.process_time() - self.cpu_before
        self.reset()
        return json.dumps(counts)

    def answer(self, request):
        self.requests += 1
        found = self.answers.get(request[4 : request.index(b" ", 4)])
        if not found:
            return NOT_FOUND
        tag, whole, unchanged = found
        if tag in request:
            self.unchanged += 1
            return unchanged
        return whole


class Connection(asyncio.Protocol):
    def __init__(self, server):
        self.server, self.received = server, b""

    def connection_made(self, transport):
        self.transport, self.host = transport, transport.get_extra_info("sockname")[0]
        self.server.connections += 1
        self.call_later = asyncio.get_running_loop().call_later

    def data_received(self, data):
        self.received += data
        if not self.received.endswith(b"\r\n\r\n"):
            return
        server = self.server
        answer, self.received = server.answer(self.received), b""
        if server.latency:
            server.busy[self.host] += 1
            server.most_at_one_host = max(server.most_at_one_host, server.busy[self.host])
            self.call_later(server.latency, self.send_late, answer)
        else:
            self.transport.write(answer)

    def send_late(self, answer):
        self.server.busy[self.host] -= 1
        if not self.transport.is_closing():
            self.transport.write(answer)


async def serve(folder, latency, *arguments):
    web = Web.from_arguments(*arguments)
    server, hosts = Server(web, float(latency)), HOSTS[: web.hosts]
    tls = tls_context(folder, hosts) if web.scheme == "https" else None
    await asyncio.get_running_loop().create_server(lambda: Connection(server), hosts, PORT, ssl=tls)
    while await asyncio.to_thread(sys.stdin.readline):
        print(server.report(), flush=True)


if __name__ == "__main__":
    gc.disable()
    uvloop.run(serve(*sys.argv[1:]))
