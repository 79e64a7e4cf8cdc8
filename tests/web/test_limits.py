import asyncio
import gzip
import threading
import tracemalloc
import weakref

import pytest

from foafrec.errors import Refused
from foafrec.web import Unreachable
from tests.hostile import servers
from tests.hostile.servers import OK, compressed, raw
from tests.web.asking import failed, get, moved, outcome, session

HOSTILE = {
    "large": (b"x" * 1_000_001, Refused, "larger than the limit of 1,000,000 bytes"),
    "promises-much": (raw(OK + b"Content-Length: 99999999999\r\n\r\n", pause=0.1), Refused, "larger"),
    "endless": (servers.ENDLESS, Refused, "larger"),
    "endless-chunks": (servers.ENDLESS_CHUNKS, Refused, "larger"),
    "gzip-bomb": (servers.gzip_bomb(900), Refused, "once decompressed"),
    "double-gzip": (compressed(b"tea", times=2), Refused, "compressed 2 times"),
    "brotli": ((200, {"Content-Encoding": "br"}, b"x"), Refused, "only gzip"),
    "dripping": (servers.DRIPPING, Refused, "too slowly"),
    "dripping-headers": (servers.DRIPPING_HEADERS, Unreachable, "time limit"),
    "endless-header": (servers.ENDLESS_HEADER, Refused, "headers"),
    "endless-headers": (servers.ENDLESS_HEADERS, Refused, "headers"),
    "many-headers": (raw(OK, forever=b"X: x\r\n" * 100), Refused, "headers"),
    "endless-interim": (servers.ENDLESS_INTERIM, Refused, "headers"),
    "loop": (moved("loop"), Refused, "loop"),
    "to-a-file": (moved("file:///tmp/a.ttl"), Refused, "local file"),
    "to-mail": (moved("mailto:a@example.org"), Refused, "not an HTTP URL"),
    "to-nonsense": (moved("http://[::g]/"), Refused, "not an HTTP URL"),
    "not-http": (raw(b"220 mail ready\r\n\r\n"), Unreachable, "not valid HTTP"),
    "cut-headers": (raw(OK + b"X: x\r\n"), Unreachable, "hung up"),
    "cut-short": (raw(OK + b"Content-Length: 9\r\n\r\ntea"), Unreachable, "broke"),
    "cut-chunks": (raw(OK + b"Transfer-Encoding: chunked\r\n\r\n3\r\ntea\r\n"), Unreachable, "broke"),
    "cut-gzip": ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"tea")[:-9]), Unreachable, "cut short"),
    "upgrade": (raw(b"HTTP/1.1 101 X\r\nUpgrade: tcp\r\nConnection: upgrade\r\n\r\n"), Unreachable, "101"),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_answer_is_named_and_takes_little_memory(site, name):
    page, kind, words = HOSTILE[name]
    assert get(site.put("honest", "tea")).body == b"tea"  # and the libraries are loaded
    tracemalloc.start()
    result = get(site.put(name, page), {"timeout": 0.5 if "dripping" in name else 20, "retries": 0})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert failed(result, kind, words), result
    assert peak < 8_000_000


def test_an_idle_client_keeps_nothing_of_a_finished_task(site):
    async def story(client):
        task = asyncio.create_task(outcome(client, site.put("a", "tea")))
        await task
        finished, task = weakref.ref(task), None
        await asyncio.sleep(0)
        return finished()

    assert session(story) is None


def test_a_body_of_exactly_the_limit_is_whole(site):
    body = bytes(range(250)) * 4000
    assert get(site.put("plain", body)).body == get(site.put("packed", compressed(body))).body == body


def test_redirects_without_end_are_cut_off(site):
    for step in range(20):
        site.put(str(step), moved(str(step + 1)))
    assert failed(get(site.url("0")), Refused, "limit of 10 times")


@pytest.mark.parametrize("head", [b"302 Found\r\nLocation: /gone", b"404 Not Found"])
def test_the_body_of_a_redirect_or_an_error_is_not_waited_for(site, head):
    assert get(site.put("a", raw(b"HTTP/1.1 " + head + b"\r\n\r\n", forever=b"x", pause=0.05))).status == 404


def test_a_large_download_that_keeps_up_has_the_time_it_needs(site):
    page = raw(OK + b"\r\n", *[b"x" * 90_000] * 10, pause=0.1)
    assert len(get(site.put("a", page), {"timeout": 0.5}).body) == 900_000


def test_what_a_server_sends_after_its_answer_is_not_taken_for_the_next_one(site):
    answer, more_sent = OK + b"Content-Length: 3\r\n\r\ntea", threading.Event()

    def page(handler):
        raw(answer, answer * 100, pause=0.1)(handler)
        more_sent.set()
        raw(forever=answer * 1000, pause=0.05)(handler)

    async def story(client):
        first = await outcome(client, site.put("a", page))
        await asyncio.to_thread(more_sent.wait, 5)
        return first.body, (await outcome(client, site.put("b", "coffee"))).body

    assert session(story, retries=0) == (b"tea", b"coffee")


def test_a_header_may_be_repeated_with_the_same_value(site):
    end = site.put(
        "b", raw(OK + b"Content-Length: 3\r\n" * 2 + b"Content-Type: text/n3\r\n" * 2 + b"\r\ntea")
    )
    response = get(site.put("a", raw(b"HTTP/1.1 302 Found\r\n" + b"Location: /b\r\n" * 2 + b"\r\n")))
    assert (response.url, response.body, response.media_type) == (end, b"tea", "text/n3")


def test_an_interim_answer_and_a_trailer_are_not_the_headers(site):
    hints = b"HTTP/1.1 103 Early Hints\r\nETag: early\r\n\r\n"
    chunked = b"ETag: real\r\nTransfer-Encoding: chunked\r\n\r\n3\r\ntea\r\n0\r\nETag: late\r\n\r\n"
    response = get(site.put("a", raw(hints + OK + chunked)))
    assert (response.body, response.etag) == (b"tea", "real")


def test_bytes_that_are_no_text_in_headers_do_no_harm(site):
    head = b'HTTP/1.1 200 \xff\r\nETag: "\xff"\r\nExpires: \xfe\r\nContent-Length: 3\r\n\r\n'
    response = get(site.put("a", raw(head + b"tea")))
    assert (response.body, response.etag, response.max_age) == (b"tea", "", 0)


@pytest.mark.parametrize(
    "rest", [":99999/", ":0/", ":x/", "/\x1b[2J", "/\ud800", "/" + "x" * 9000, "\\.x/", "%2e/"]
)
def test_a_malformed_url_is_refused_without_a_request(rest):
    assert failed(get(f"http://127.0.0.1{rest}"), Refused, "URL")
