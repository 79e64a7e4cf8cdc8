import pytest
from hypothesis import given
from hypothesis import strategies as st

from foafrec.files import local_path
from foafrec.model.urls import document_url, link_from


@pytest.mark.parametrize("url", ["file:///C:/My%20site/é.ttl", "file://localhost/C%3A/My site/%C3%A9.ttl"])
def test_a_drive_letter_comes_first_on_windows(url, monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    assert document_url(url) == "file:///C%3A/My%20site/%C3%A9.ttl"
    assert local_path(url) == local_path(document_url(url)) == "C:/My site/é.ttl"


@pytest.mark.parametrize(
    ("written", "spelled"),
    [
        ("http://example.org/a#me", "http://example.org/a"),
        (" HTTP://Example.ORG:80\n", "http://example.org/"),
        ("https://example.org:443/a?b=c d", "https://example.org/a?b=c%20d"),
        ("https://example.org:80/", "https://example.org:80/"),
        ("http://example.org/%7ezo%c3%ab/100%", "http://example.org/~zo%C3%AB/100%25"),
        ("http://example.org/zoë x", "http://example.org/zo%C3%AB%20x"),
        ("http://example.org/a/./b/../../../c/..", "http://example.org/"),
        ("http://example.org/a%2fb//.c", "http://example.org/a%2Fb//.c"),
        ("http://[::1]:8000/a", "http://[::1]:8000/a"),
        ("file://localhost/tmp/a b,c.ttl?x#me", "file:///tmp/a%20b%2Cc.ttl"),
    ],
)
def test_one_spelling(written, spelled):
    assert document_url(written) == spelled


@pytest.mark.parametrize(
    "iri",
    [
        "",
        "_:b",
        "a.ttl",
        "mailto:a@b",
        "ftp://a/",
        "http:///a",
        "http://a b/",
        "http://a:99999/",
        "http://a:b/",
        "http://[::1/",
        "http://a/\x1b[2J",
        "http://a/b\r\nHost: c",
        "http://a/\ud800",
        "http://a/" + "x" * 3000,
    ],
)
def test_not_a_url(iri):
    assert document_url(iri) is None


@given(st.sampled_from(["http://a/", "https://a", "file:///"]), st.text("ab.:/%2eE?#@ é[]\\\u2028\xa0809"))
def test_spelling_is_settled_at_once(start, rest):
    if url := document_url(start + rest):
        assert document_url(url) == document_url(f" {url}") == url
        assert url.split() == [url]


def test_only_a_file_leads_to_a_file():
    assert link_from("http://example.org/", "FILE:///etc/passwd") is None
    assert link_from("file:///a", "file:///b#me") == "file:///b"
