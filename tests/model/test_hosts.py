import pytest
from hypothesis import given
from hypothesis import strategies as st

from foafrec.model.hosts import host_name, host_of, is_on_host, is_reserved

LOOPBACK = ["127.0.0.1.", "127.1", "0x7F.1", "0177.0.0.1", "2130706433", "１２７.0.0.1", "[::ffff:7f00:1]"]


def test_reserved_names():
    reserved = ["example.org", "WWW.Example.COM.", "a.example:8080", "a.invalid", "a.test"]
    ordinary = ["myexample.org", "example.org.uk", "contest", "127.0.0.1", "localhost", "["]
    assert [host for host in reserved + ordinary if is_reserved(f"https://{host}/a")] == reserved


@pytest.mark.parametrize(
    ("host", "urls"),
    [
        ("a.example", ["http://A.example./x", "https://me@a.example:443?y", "http://a.example:080"]),
        ("a.example:443", ["http://a.example:443/"]),
        ("xn--bcher-kva.example", ["http://Bücher.example/", "http://xn--bcher-kva.example/"]),
        ("[::1]", ["http://[::1]/", "http://[::1]:80/"]),
        ("[2001:db8::1]:81", ["http://[2001:DB8:0:0::01]:081/", "http://x@[2001:db8::1%25lo]:81/"]),
        ("xn--fa-hia.example", ["http://faß.example/", "http://FAß。example/"]),
        ("127.0.0.1", [f"http://{ip}/" for ip in LOOPBACK]),
        ("1.example", ["http://1.example/"]),
        ("", ["file:///a"]),
    ],
)
def test_one_host_has_one_spelling(host, urls):
    assert {host_of(url) for url in urls} == {host}


@pytest.mark.parametrize(
    ("host", "on", "off"),
    [
        ("a.example", "https://x@www.A.example.:81/", "http://ba.example/"),
        ("a.example", "http://b.example@a.example/", "http://a.example@b.example/a.example"),
        ("a.example:443", "https://a.example/", "http://a.example/"),
        ("127.0.0.2:8000", "http://x@127.2:08000/", "http://127.0.0.2:8001/"),
        ("xn--bcher-kva.example", "http://www.bücher.example/", "file://bücher.example/"),
    ],
)
def test_a_host_takes_in_its_subdomains_and_a_port_narrows_it(host, on, off):
    assert is_on_host(on, {host})
    assert not is_on_host(off, {host})


@given(st.lists(st.sampled_from([*"aßÜ01.:[]%。_-\ud800\0", "0x", "xn--", "::ffff:"])).map("".join))
def test_a_name_is_spelled_the_same_the_second_time(name):
    assert host_name(host_name(name)) == host_name(name)
