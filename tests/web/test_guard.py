"""Only loopback is ever connected to. Where a story needs a public server, 127.0.0.2 plays the part."""

import base64
import select
import shutil
import socket
import ssl
import subprocess
from ipaddress import IPv4Address

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from foafrec.errors import InvalidValue, Refused
from foafrec.web import NetworkScope, Unreachable, guard
from foafrec.web.guard import is_public, scope_behind_proxy
from foafrec.web.proxies import proxy_for
from tests.web.asking import failed, get, moved, outcome, paths, session

NAMES = {"inner.test": ["127.0.0.1"], "outer.test": ["127.0.0.2"], "both.test": ["127.0.0.1", "127.0.0.2"]}
SPELLINGS = ["127.0.0.1", "inner.test", "2130706433", "127.1", "0x7f.1", "0177.0.0.1", "[::ffff:127.0.0.1]"]


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """Answer for our own names, and never ask a name server."""
    look_up = socket.getaddrinfo

    def known(host, port, family=0, kind=0, *_):
        if host not in NAMES and host not in SPELLINGS:
            raise socket.gaierror(socket.EAI_NONAME, "no such name")
        hosts = NAMES.get(host) or [socket.inet_ntoa(socket.inet_aton(host))]
        return [found for h in hosts for found in look_up(h, port, family, kind, 0, socket.AI_NUMERICHOST)]

    monkeypatch.setattr(socket, "getaddrinfo", known)


@pytest.fixture
def public(sites, monkeypatch):
    monkeypatch.setattr(guard, "is_public", lambda address: address == "127.0.0.2")
    try:
        return sites("127.0.0.2")
    except OSError:
        pytest.skip("this system has only one loopback address")


@pytest.fixture
def proxy(sites, monkeypatch):
    """A server that answers for whole URLs itself, and passes nothing on."""
    proxy = sites()
    monkeypatch.setenv("HTTP_PROXY", proxy.origin.replace("//", "//me:secret@"))
    return proxy


@pytest.mark.parametrize(
    "address",
    """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.8 198.18.0.1 224.0.0.1
    255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff0e::1 ::10.0.0.1 2001::1 64:ff9b:1::1
    2130706433 0177.0.0.1 127.1 nonsense""".split(),  # noqa: SIM905
)
def test_these_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["11.0.0.1", "172.32.0.1", "2a00::1"])
def test_these_are_public(address):
    assert is_public(address)


@given(st.ip_addresses(v=4))
def test_an_ipv4_address_is_judged_the_same_inside_an_ipv6_one(ip: IPv4Address):
    halves = f"{int(ip) >> 16:x}:{int(ip) & 0xFFFF:x}"
    wrapped = [f"::ffff:{ip}", f"64:ff9b::{ip}", f"2002:{halves}::1"]
    assert {is_public(address) for address in wrapped} == {is_public(str(ip))}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_no_spelling_leads_from_public_to_loopback(site, spelling):
    url = site.put("a", "secret").replace("127.0.0.1", spelling)
    assert failed(get(url, scope=NetworkScope.PUBLIC), Refused, "address")
    assert paths(site) == []


def test_an_open_connection_is_not_lent_to_a_public_document(site):
    url = site.put("a", "secret")

    async def story(client):
        order = [NetworkScope.PUBLIC, NetworkScope.PRIVATE, NetworkScope.PUBLIC]
        return [
            await outcome(client, url, scope=scope, heed_robots=heed) for heed in (1, 0) for scope in order
        ]

    assert [isinstance(result, Refused) for result in session(story)] == [True, False, True] * 2
    assert paths(site) == ["/robots.txt", "/a", "/a"]


def test_scope_shrinks_to_that_of_the_server(site, public):
    assert get(site.put("a", "tea")).scope is NetworkScope.PRIVATE
    assert get(site.put("b", moved(public.put("c", "tea")))).scope is NetworkScope.PUBLIC


def test_a_public_server_cannot_redirect_inwards_even_from_a_seed(site, public):
    assert failed(get(public.put("a", moved(site.put("b", "secret")))), Refused, "private address")
    public.put("robots.txt", moved(site.url("b")))
    assert failed(get(public.url("a")), Refused, "private address")
    assert paths(site) == []


def test_of_a_name_with_both_kinds_only_the_public_address_is_used(public):
    url = public.put("a", "tea").replace("127.0.0.2", "both.test")
    assert get(url, scope=NetworkScope.PUBLIC).body == b"tea"


@pytest.mark.parametrize("scope", [NetworkScope.PUBLIC, NetworkScope.PRIVATE])
@pytest.mark.parametrize("scheme", ["file://", "FILE://", "file:", "file://localhost"])
def test_nothing_from_the_network_leads_to_a_file(scope, scheme):
    assert failed(get(scheme + __file__, scope=scope), Refused, "local file")


ODD = st.sampled_from([*"a.-_:@[]%/\\?# é\0", "xn--", "x" * 64, "%41", "\ud800", "。"])


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(ODD, max_size=6).map("".join))
def test_any_address_fails_in_our_own_words(rest):
    # No name exists here but our own, and PUBLIC reaches none of those.
    assert isinstance(get(f"http://{rest}", scope=NetworkScope.PUBLIC), Refused | Unreachable)


def test_a_name_that_does_not_exist_is_unreachable():
    assert failed(get("http://nobody.test/"), Unreachable, "no host named nobody.test")


@pytest.mark.parametrize("host", ["outer.test", "known-to-the-proxy.test"])
def test_the_proxy_is_used_though_it_is_private(public, proxy, host):
    proxy.pages[f"http://{host}/a"] = b"tea"
    response = get(f"http://{host}/a", scope=NetworkScope.PUBLIC)
    assert (response.body, get(f"http://{host}/a").scope) == (b"tea", NetworkScope.PUBLIC)
    password = base64.b64encode(b"me:secret").decode()
    assert {request.headers["Proxy-Authorization"] for request in proxy.requests} == {f"Basic {password}"}


@pytest.mark.parametrize("host", [*SPELLINGS, "127.0.0.1.", "both.test", "localhost", "a.localhost"])
def test_the_proxy_is_not_asked_for_private_addresses(public, proxy, host):
    assert failed(get(f"http://{host}/a", scope=NetworkScope.PUBLIC), Refused, "address")
    assert paths(proxy) == []


@pytest.mark.parametrize("name", ["intranet", "wiki.internal", "printer.local.", "0x.0x.1"])
def test_a_local_name_that_only_the_proxy_could_look_up_is_private(name):
    assert scope_behind_proxy(name, [], NetworkScope.PRIVATE) is NetworkScope.PRIVATE
    with pytest.raises(Refused):
        scope_behind_proxy(name, [], NetworkScope.PUBLIC)


def test_no_proxy_is_heeded(site, proxy, monkeypatch):
    monkeypatch.setenv("no_proxy", "example.org, 127.0.0.1")
    assert get(site.put("a", "tea")).body == b"tea"
    assert paths(proxy) == []


@pytest.mark.parametrize(
    ("no_proxy", "direct", "proxied"),
    [
        ("10.0.0.0/8", "10.1.2.3", "11.1.2.3"),
        ("a.test,[::1]", "::1", "::2"),
        ("::1", "::1", "a.test"),
        ("fd00::/8 a.test", "fd00::1", "fe00::1"),
        (" .A.test. ,", "www.a.test", "ba.test"),
        ("bücher.test", "xn--bcher-kva.test", "test"),
        ("a.test:80,b.test:81", "a.test", "b.test"),
        ("[::1]:80,[::2]:81", "::1", "::2"),
    ],
)
def test_no_proxy_takes_domains_addresses_and_ranges(proxy, monkeypatch, no_proxy, direct, proxied):
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert proxy_for("http", direct, 80) is None
    assert proxy_for("http", proxied, 80)


def test_a_proxy_may_have_a_name_and_its_refusal_is_reported(site, monkeypatch):
    def refuse(handler):
        handler.reply(407, {}, b"")

    monkeypatch.setattr(site._server.RequestHandlerClass, "do_CONNECT", refuse, raising=False)
    monkeypatch.setenv("https_proxy", site.origin.replace("http://127.0.0.1", "inner.test"))
    assert failed(get("https://outer.test/"), Unreachable, "the proxy answered HTTP 407")


def test_a_proxy_of_another_kind_stops_the_run_rather_than_being_skipped(site, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:1")
    assert failed(get(site.put("a", "tea")), InvalidValue, "ALL_PROXY")
    assert paths(site) == []


@pytest.fixture
def secure(sites, tmp_path, monkeypatch):
    """A site whose certificate, for inner.test, is signed by nobody but itself."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    make = "openssl req -x509 -newkey ed25519 -nodes -keyout key.pem -out cert.pem -subj /CN=inner.test"
    name = ["-addext", "subjectAltName=DNS:inner.test"]
    subprocess.run(make.split() + name, cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    site = sites()
    accept = site._server.get_request

    def accept_with_tls():
        connection, address = accept()
        return context.wrap_socket(connection, server_side=True), address

    site._server.get_request = accept_with_tls
    site.origin = site.origin.replace("http://127.0.0.1", "https://inner.test")
    return site


def test_tls_is_verified(secure, tmp_path, monkeypatch):
    url = secure.put("a", b"tea" * 100_000)
    assert failed(get(url), Unreachable, "certificate of inner.test is not trusted: self")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
    assert get(url).body == b"tea" * 100_000
    assert failed(get(url.replace("inner.test", "127.0.0.1")), Unreachable, "match")


def test_the_authorities_may_be_in_a_folder_and_a_missing_file_is_named(secure, tmp_path, monkeypatch):
    name = subprocess.check_output(
        ["openssl", "x509", "-hash", "-noout", "-in", tmp_path / "cert.pem"], text=True
    )
    shutil.copy(tmp_path / "cert.pem", tmp_path / f"{name.strip()}.0")
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    assert get(secure.put("a", "tea")).body == b"tea"
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    assert failed(get(secure.url("a")), InvalidValue, "SSL_CERT_FILE")


def test_tls_goes_through_the_proxy_in_a_tunnel(secure, site, tmp_path, monkeypatch):
    tunnels = []

    def tunnel(handler):
        tunnels.append((handler.path, handler.headers["Proxy-Authorization"]))
        with socket.create_connection(secure._server.server_address) as onward:
            handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            other = {onward: handler.connection, handler.connection: onward}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)

    monkeypatch.setattr(site._server.RequestHandlerClass, "do_CONNECT", tunnel, raising=False)
    monkeypatch.setenv("HTTPS_PROXY", site.origin.replace("//", "//me:secret@"))
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
    assert get(secure.put("a", "tea")).body == b"tea"
    assert set(tunnels) == {(secure.origin.removeprefix("https://"), "Basic bWU6c2VjcmV0")}
    assert not any("Proxy-Authorization" in request.headers for request in secure.requests)
