"""Pages for a `Site` that answer as no honest server would."""

import gzip
import time


def raw(*parts, forever=b"", pause=0.0):
    """Send these bytes as they are, and then `forever` again and again until the client hangs up."""

    def page(handler):
        handler.close_connection = True
        for part in parts:
            handler.wfile.write(part)
            time.sleep(pause)
        while forever:
            handler.wfile.write(forever)
            time.sleep(pause)

    return page


def compressed(body, times=1):
    for _ in range(times):
        body = gzip.compress(body)
    return 200, {"Content-Encoding": ", ".join(["gzip"] * times)}, body


def gzip_bomb(megabytes):
    return 200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(2**20)) * megabytes


def silent(handler):
    handler.rfile.read(1)  # returns when the client hangs up
    handler.close_connection = True


OK = b"HTTP/1.1 200 OK\r\n"
ENDLESS = raw(OK + b"\r\n", forever=b"#" * 65536)
ENDLESS_CHUNKS = raw(OK + b"Transfer-Encoding: chunked\r\n\r\n", forever=b"1000\r\n" + b"#" * 4096 + b"\r\n")
DRIPPING = raw(OK + b"\r\n", forever=b"#", pause=0.05)
DRIPPING_HEADERS = raw(OK + b"X: ", forever=b"x", pause=0.05)
ENDLESS_HEADER = raw(OK + b"X: ", forever=b"x" * 4096)
ENDLESS_HEADERS = raw(OK, forever=b"X: " + b"x" * 30_000 + b"\r\n")
ENDLESS_INTERIM = raw(forever=b"HTTP/1.1 103 Early Hints\r\n\r\n" * 100, pause=0.001)
