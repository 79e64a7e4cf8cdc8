import asyncio
import itertools
import pickle
import socket
import threading
import time

import httpx
import pytest

import foafrec
from foafrec.errors import Refused
from foafrec.model.hosts import host_of
from foafrec.web import KEY_TYPES, NetworkScope, Unreachable, robots, transport
from tests.hostile.servers import OK, raw, silent
from tests.web.asking import failed, get, get_all, moved, outcome, paths, session


def in_turn(*replies):
    """A page that gives these replies one after another, and notes when it was asked."""
    remaining = itertools.chain(replies, itertools.repeat(replies[-1]))

    def page(handler):
        page.times.append(time.monotonic())
        handler.reply(*next(remaining))

    page.times = []
    return page


TEA = (200, {}, b"tea")


def test_the_user_agent_is_honest(site):
    get(site.put("a", "tea"))
    assert all(r.headers["User-Agent"].startswith(f"foafrec/{foafrec.__version__} ") for r in site.requests)


def test_robots_txt_is_asked_first_and_once(site):
    site.put("robots.txt", "User-agent: *\nDisallow: /private")
    *allowed, denied = get_all([site.put(name, "tea") for name in ("a", "b", "c", "private")])
    assert [response.body for response in allowed] == [b"tea"] * 3
    assert failed(denied, Refused, "robots.txt")
    assert paths(site)[0] == "/robots.txt"
    assert sorted(paths(site)[1:]) == ["/a", "/b", "/c"]


def test_robots_txt_holds_at_each_redirect(sites):
    here, there = sites(), sites()
    there.put("robots.txt", "User-agent: foafrec\nDisallow: /")
    assert failed(get(here.put("a", moved(there.put("b", "tea")))), Refused, "robots.txt does not allow")
    assert paths(there) == ["/robots.txt"]


def test_robots_txt_may_be_five_redirects_away_on_another_host(sites):
    here, there = sites(), sites()
    here.put("robots.txt", moved(there.url("1")))
    for step in range(1, 5):
        there.put(str(step), moved(str(step + 1)))
    there.put("5", "User-agent: *\nDisallow: /a")
    assert failed(get(here.put("a", "tea")), Refused, "robots.txt does not allow")


@pytest.mark.parametrize(
    "page", [(401, {}, b""), (403, {}, b"User-agent: *\nDisallow: /"), moved("robots.txt")]
)
def test_an_unavailable_robots_txt_allows_everything(site, page):
    site.put("robots.txt", page)
    assert get(site.put("a", "tea")).body == b"tea"


@pytest.mark.parametrize("page", [(503, {}, b""), (501, {}, b""), (429, {}, b""), raw(b"")])
def test_an_unreachable_robots_txt_allows_nothing(site, page):
    site.put("robots.txt", page)
    assert failed(get(site.put("a", "tea"), {"retries": 0}), Unreachable, "robots.txt")
    assert "/a" not in paths(site)


def test_the_beginning_of_an_endless_robots_txt_counts(site):
    site.put("robots.txt", raw(OK + b"\r\nUser-agent: *\nDisallow: /b\n", forever=b"#" * 9999 + b"\n"))
    allowed, denied = get_all([site.put("a", "tea"), site.put("b", "tea")])
    assert allowed.body == b"tea"
    assert failed(denied, Refused, "does not allow")


def test_two_requests_at_a_time_and_waiting_costs_no_time_limit(site):
    lock, busy, counts = threading.Lock(), set(), []

    def slow(handler):
        with lock:
            busy.add(handler)
            counts.append(len(busy))
        time.sleep(0.05)
        busy.remove(handler)
        handler.reply(*TEA)

    responses = get_all([site.put("a", slow)] * 60, timeout=1)
    assert {response.body for response in responses} == {b"tea"}
    assert max(counts) == 2


def test_our_own_work_costs_no_time_limit(site):
    def slow(handler):
        time.sleep(0.1)
        handler.reply(*TEA)

    async def story(client):
        asking = asyncio.create_task(outcome(client, site.put("a", slow)))
        while not asking.done():
            time.sleep(0.1 if site.requests else 0)  # as parsing a large document does
            await asyncio.sleep(0)
        return await asking

    site.put("robots.txt", moved("a"))
    assert session(story, timeout=0.4).body == b"tea"


def test_slow_hosts_and_name_servers_hold_up_nobody(sites, monkeypatch):
    slow, quick, over = sites(), sites(), threading.Event()
    look_up = socket.getaddrinfo

    def hanging(host, *more):
        if host.startswith("dead"):
            over.wait()
            raise socket.gaierror(socket.EAI_AGAIN, "no answer")
        return look_up("127.0.0.1", *more)

    monkeypatch.setattr(socket, "getaddrinfo", hanging)

    async def story(client):
        urls = [slow.put("a", silent)] * 200 + [f"http://dead{n}.test/" for n in range(50)]
        stuck = [asyncio.create_task(outcome(client, url)) for url in urls]
        await asyncio.sleep(0.1)
        response = await outcome(client, quick.put("a", "tea").replace("127.0.0.1", "quick.test"))
        assert not any(task.done() for task in stuck)
        for task in stuck:
            task.cancel()
        return response

    try:
        assert session(story).body == b"tea"
    finally:
        over.set()


def test_a_host_that_never_answers_is_given_up(site):
    results = get_all([site.put("a", silent)] * 50, timeout=0.2)
    assert failed(results[0], Unreachable, "time limit of 0.2 seconds")
    assert failed(results[-1], Unreachable, "in a row")
    assert len(site.requests) < 12


@pytest.mark.parametrize(
    ("rules", "settings"),
    [("", {"delay": 0.2}), ("Crawl-delay: 0.2", {}), ("Crawl-delay: 86400", {"max_delay": 0.2})],
)
def test_a_delay_is_kept_when_asked_for(site, rules, settings):
    site.put("robots.txt", f"User-agent: *\n{rules}")
    page, start = in_turn(TEA), time.monotonic()
    get_all([site.put("a", page)] * 3, **settings)
    assert all(when - start >= 0.2 * turn for turn, when in enumerate(page.times, 1))


@pytest.mark.parametrize(("rules", "paced"), [("", False), ("Crawl-delay: 1", True)])
def test_a_host_is_paced_only_when_asked(site, rules, paced):
    site.put("robots.txt", f"User-agent: *\n{rules}")

    async def story(client):
        await outcome(client, site.url("a"))
        return client.is_paced(host_of(site.origin))

    assert session(story) is paced


def test_a_passing_fault_is_retried_a_few_times(site):
    assert get(site.put("a", in_turn((502, {}, b""), TEA))).body == b"tea"
    assert failed(get(site.put("b", (500, {}, b""))), Unreachable, "HTTP 500 Internal Server Error")
    assert paths(site).count("/b") == 3


def test_a_short_retry_after_is_waited_out(site):
    page = in_turn((429, {"Retry-After": "1"}, b""), TEA)
    assert get(site.put("a", page)).body == b"tea"
    assert page.times[1] - page.times[0] >= 1


def test_a_long_retry_after_closes_the_whole_host(site):
    async def story(client):
        busy = await outcome(client, site.put("a", (503, {"Retry-After": "3600"}, b"")))
        return busy, await outcome(client, site.put("b", "tea"))

    busy, other = session(story)
    assert busy.retry_after == 3600
    assert failed(other, Unreachable, "left alone")
    assert other.retry_after == pytest.approx(3600, abs=60)
    assert paths(site) == ["/robots.txt", "/a"]


def test_a_closed_port_is_unreachable(site):
    site.close()
    assert failed(get(site.url("a"), {"retries": 0}), Unreachable, "connection refused")


def test_a_failure_says_whether_the_host_answered(sites):
    up, down = sites(), sites()
    down.close()
    assert not get(down.url("a"), {"retries": 0}).answered
    assert get(up.put("a", (403, {}, b""))).answered
    up.put("robots.txt", (503, {}, b""))
    assert pickle.loads(pickle.dumps(get(up.url("a"), {"retries": 0}))).answered


def test_connections_are_used_again_and_few_are_kept(sites, monkeypatch):
    monkeypatch.setattr(transport, "_MAX_CONNECTIONS", 2)
    ports = []

    def page(handler):
        ports.append(handler.client_address[1])
        handler.reply(*TEA)

    a, b, c = (sites().put("a", page) for _ in range(3))

    async def story(client):
        for url in (a, a, b, c, a):
            assert (await outcome(client, url)).body == b"tea"

    session(story)
    assert ports[0] == ports[1] != ports[4]


def test_idle_hosts_and_old_rules_are_forgotten(monkeypatch):
    monkeypatch.setattr(robots, "_MEMORY", 20_000)
    anything = httpx.MockTransport(lambda _: httpx.Response(200, text="User-agent: *\nDisallow: /private"))

    async def story(client):
        for number in range(2500):
            await outcome(client, f"http://host{number}.example/")
        return client._sender

    sender = session(story, anything)
    assert len(sender.throttles._hosts) <= 1010
    assert len(sender._robots._entries) < 50


@pytest.mark.parametrize(
    ("contact", "comment"),
    [
        ("", "(crawler"),
        ("me@example.org", "(me@example.org; crawler"),
        (
            "https://example.org/~zoë (me)\r\nX: y",
            "(https://example.org/~zo%C3%AB %28me%29%0D%0AX: y; crawler",
        ),
    ],
)
def test_the_contact_is_in_the_user_agent(site, contact, comment):
    get(site.put("a", "tea"), {"contact": contact})
    assert [comment in request.headers["User-Agent"] for request in site.requests] == [True, True]


KEY_SERVER = "pks/lookup?search=0xABCD&op=get"
KEY_DIRECTORY = ".well-known/openpgpkey/example.org/hu/iy9q119eutrkn8s1mk4r39qejnbu3n5q?l=joe"


@pytest.mark.parametrize("rules", ["User-agent: *\nDisallow: /", (503, {}, b"")])
@pytest.mark.parametrize("path", [KEY_SERVER, KEY_DIRECTORY])
def test_asking_a_key_service_for_a_key_is_not_crawling(site, path, rules):
    site.put("robots.txt", rules)
    assert get(site.put(path, "key"), {"retries": 0}, accept=KEY_TYPES).body == b"key"
    assert "robots.txt" in str(get(site.url(path), {"retries": 0}))  # but a link to it is


@pytest.mark.parametrize(
    "path",
    [
        "key.asc",
        "pks/lookup?op=index&search=a",
        "pks/lookup?op=get&op=index",
        "pks/lookup/../../a?op=get",
        ".well-known/openpgpkey/../../a",
        ".well-known/openpgpkey/a%2f..%2f..%2f..%2fa",
    ],
)
def test_a_key_anywhere_else_falls_under_robots_txt(site, path):
    site.put("robots.txt", "User-agent: *\nDisallow: /")
    assert failed(get(site.put(path, "key"), accept=KEY_TYPES), Refused, "robots.txt")


def test_a_key_service_keeps_its_pace_the_guard_and_the_rules_for_its_redirects(site):
    site.put("robots.txt", "User-agent: *\nDisallow: /\nCrawl-delay: 0.3")
    page, start = in_turn(moved("/a")), time.monotonic()
    assert failed(get(site.put(KEY_SERVER, page), accept=KEY_TYPES), Refused, "robots.txt")
    assert page.times[0] - start >= 0.3
    assert failed(get(site.url(KEY_SERVER), accept=KEY_TYPES, scope=NetworkScope.PUBLIC), Refused, "private")
    assert paths(site) == ["/robots.txt", f"/{KEY_SERVER}"]
