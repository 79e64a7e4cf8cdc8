import asyncio
import os
import pickle
import subprocess
import sys

import httpx
import pytest

from foafrec import Settings
from foafrec.errors import InvalidValue, Refused
from foafrec.web import NetworkScope, Unreachable, as_url, fetch
from tests.hostile.servers import compressed
from tests.web.asking import failed, get, moved, outcome, paths, session


def test_a_page_comes_with_its_type_and_freshness(site):
    headers = {"Content-Type": "Text/Turtle; charset=utf-8", "Cache-Control": "max-age=60"}
    response = get(site.put("a", (200, headers, b"tea")))
    assert (response.body, response.media_type, response.max_age) == (b"tea", "text/turtle", 60)


def test_a_host_may_be_named_localhost_or_be_an_ipv6_address(site):
    url = site.put("a", "tea")
    assert get(url.replace("127.0.0.1", "LocalHost.")).body == b"tea"
    assert failed(
        get(url.replace("127.0.0.1", "[::1]"), {"retries": 0}), Unreachable, "cannot connect to ::1"
    )


def test_an_unchanged_page_is_not_sent_again(site):
    url = site.put("a.ttl", "tea")
    etag = get(url).etag
    assert (get(url, etag=etag).status, get(url, etag=etag).body) == (304, b"")
    site.put("a.ttl", "coffee")
    assert get(url, etag=etag).body == b"coffee"


def test_a_304_keeps_the_validators_that_it_does_not_repeat(site):
    date = "Sun, 06 Nov 1994 08:49:37 GMT"
    response = get(site.put("a", (304, {}, b"")), etag='"1"', last_modified=date)
    assert (response.etag, response.last_modified) == ('"1"', date)
    assert site.requests[-1].headers["If-Modified-Since"] == date


@pytest.mark.parametrize("status", [404, 410])
def test_a_missing_page_is_an_answer(site, status):
    assert get(site.put("a", (status, {}, b"sorry")))[1:3] == (status, b"")


@pytest.mark.parametrize("status", [202, 204, 206, 301, 304, 401, 403, 451, 501])
def test_any_other_status_is_no_document(site, status):
    assert failed(get(site.put("a", (status, {}, b""))), Unreachable, f"HTTP {status}")


def test_redirects_are_followed_and_recorded(site):
    end = site.put("people/zo%C3%AB.ttl", "tea")
    middle = site.put("people/b", moved("zoë.ttl#me".encode().decode("latin-1"), 303))
    response = get(site.put("a", moved("/people/b", 308)))
    assert (response.url, response.body) == (end, b"tea")
    assert response.redirects == ((middle, True), (end, False))


def test_gzip_is_offered_and_undone(site):
    assert get(site.put("a", compressed(b"tea" * 100_000))).body == b"tea" * 100_000
    assert site.requests[-1].headers["Accept-Encoding"] == "gzip"


def test_a_character_set_given_as_the_compression_is_ignored(site):
    assert get(site.put("a", (200, {"Content-Encoding": "UTF-8"}, b"tea"))).body == b"tea"


def test_cookies_are_not_kept(site):
    site.put("b", "tea")
    get(site.put("a", (302, {"Location": "b", "Set-Cookie": "who=you"}, b"")))
    assert "Cookie" not in site.requests[-1].headers


def test_each_request_can_be_sent_by_another_process(site):
    end, seen = site.put("b", "tea"), []
    start = site.put("a", moved("b"))

    async def story(client):
        async def send(request):
            seen.append(request.url)
            return pickle.loads(pickle.dumps(await client.send(pickle.loads(pickle.dumps(request)))))

        return await outcome(client, start, send=send)

    assert session(story).body == b"tea"
    assert seen == [start, end]
    assert pickle.loads(pickle.dumps(Unreachable("busy", 7))).retry_after == 7


def test_any_httpx_transport_can_stand_in_for_the_network():
    echo = httpx.MockTransport(
        lambda request: httpx.Response(200, text=f"{request.url}{request.extensions['target'].decode()}")
    )
    response = session(lambda client: outcome(client, "https://bücher.example/a b"), echo)
    assert response.body == b"https://xn--bcher-kva.example/a%20b"


def test_offline_reads_files_only(site, tmp_path):
    (tmp_path / "a").write_text("tea")
    assert failed(get(site.put("a", "tea"), {"offline": True}), Refused, "--offline")
    assert get((tmp_path / "a").as_uri(), {"offline": True}).body == b"tea"
    assert paths(site) == []


@pytest.mark.parametrize("name", ["a b.ttl", "zoë#1?.ttl", "100%25.ttl", os.fsdecode(b"\xe9.ttl")])
def test_a_file_may_have_any_name(tmp_path, monkeypatch, name):
    (tmp_path / name).write_text("tea")
    monkeypatch.chdir(tmp_path)
    assert get(as_url(name)).body == b"tea"
    assert as_url(f"elsewhere/../{name}") == as_url(str(tmp_path / name))


def test_an_edit_that_keeps_size_and_time_is_noticed(tmp_path):
    file = tmp_path / "a"
    file.write_text("0.8")
    before, etag = file.stat(), get(file.as_uri()).etag
    assert get(file.as_uri(), etag=etag).status == 304
    file.write_text("0.1")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert get(file.as_uri(), etag=etag).body == b"0.1"


def test_only_regular_files_within_the_limit_are_read(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "large").write_text("x" * 11)
    here = tmp_path.as_uri()
    assert failed(get(f"{here}/pipe"), Refused, "not a regular file")
    assert failed(get(here), Refused, "folder")
    assert failed(get(f"{here}/large", max_bytes=10), Refused, "limit of 10 bytes")
    assert failed(get("file://server/share/a"), Refused, "another machine")
    assert {get(f"{here}/{name}").status for name in ("missing", "large/below", "nul%00")} == {404}


def test_files_do_not_wait_for_the_http_libraries():
    script = (
        "import sys, foafrec, foafrec.web\n"
        f"foafrec.web.fetch({__file__!r}, foafrec.Settings(), max_bytes=10**6)\n"
        "print({'httpx', 'pycurl'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_fetch_names_what_it_could_not_read(site):
    with pytest.raises(Unreachable, match=r"There is no file example\.org/foaf"):
        fetch("example.org/foaf", Settings(), max_bytes=10)
    with pytest.raises(Unreachable, match=f"{site.origin}/a: the server answered HTTP 404"):
        fetch(site.url("a"), Settings(), max_bytes=10)
    with pytest.raises(Refused, match=f"{site.origin}/b: it is larger"):
        fetch(site.put("b", "x" * 11), Settings(), max_bytes=10)
    with pytest.raises(InvalidValue, match="http or https"):
        fetch("ftp://example.org/a", Settings(), max_bytes=10)


def test_fetch_works_where_an_event_loop_is_running(site):
    async def notebook():
        return fetch(site.put("a", "tea"), Settings(), max_bytes=10)

    assert asyncio.run(notebook()).scope == NetworkScope.PRIVATE


def test_a_connection_that_the_server_drops_when_taken_up_again_costs_no_retry(site):
    def once_a_connection(handler):
        handler.close_connection = hasattr(handler, "served")
        if not handler.close_connection:
            handler.served = True
            handler.reply(200, {}, b"tea")

    async def story(client):
        return [(await outcome(client, site.put("a", once_a_connection))).body for _ in range(3)]

    assert session(story, retries=0) == [b"tea"] * 3


def test_a_password_in_an_address_goes_to_that_host_alone(sites):
    here, there = sites(), sites()
    get(here.put("a", moved(there.put("b", "tea"))).replace("//", "//me:s%40@"))
    assert here.requests[-1].headers["Authorization"] == "Basic bWU6c0A="
    assert [request.headers.get("Authorization") for request in there.requests] == [None, None]


def test_nothing_can_add_a_line_to_a_request(site):
    assert failed(get(site.url("a"), etag='"1"\r\nX: y'), Refused, "control character")
    assert failed(get(site.url("a\r\nX: y")), Refused, "control character")
    assert paths(site) == []
