import pytest
from hypothesis import given
from hypothesis import strategies as st

from foafrec.web.headers import content_type, freshness, rdf_links, retry_after, validators

NOW, SOON = "Sun, 06 Nov 1994 08:49:37 GMT", "Sun, 06 Nov 1994 08:50:37 GMT"


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({}, None),
        ({"cache-control": "public, s-maxage=9"}, None),
        ({"cache-control": 'Private, Max-Age="60"'}, 60),
        ({"cache-control": "max-age=60", "age": "45"}, 15),
        ({"cache-control": "max-age=60", "age": "99"}, 0),
        ({"cache-control": "max-age=60, no-cache"}, 0),
        ({"cache-control": "max-age=60, no-store"}, 0),
        ({"cache-control": 'no-cache="Set-Cookie, no-store", max-age=60'}, 60),
        ({"cache-control": "max-age=-1"}, 0),
        ({"cache-control": "max-age=" + "9" * 5000}, 2**31),
        ({"cache-control": "max-age=5", "expires": SOON, "date": NOW}, 5),
        ({"expires": SOON, "date": NOW}, 60),
        ({"expires": "Sunday, 06-Nov-94 08:50:37 GMT", "date": NOW}, 60),
        ({"expires": "Sun Nov  6 08:50:37 1994", "date": NOW}, 60),
        ({"expires": SOON}, 0),
        ({"expires": "0"}, 0),
    ],
)
def test_freshness(headers, seconds):
    assert freshness(headers) == seconds


@pytest.mark.parametrize(("text", "seconds"), [("120", 120), (SOON, 60), ("0", 0), ("-1", None), ("", None)])
def test_retry_after(text, seconds):
    assert retry_after({"retry-after": text, "date": NOW}) == seconds


def test_a_change_within_the_second_of_the_answer_is_no_validator():
    assert validators({"etag": 'W/"1"', "last-modified": NOW, "date": SOON}) == ('W/"1"', NOW)
    assert validators({"last-modified": NOW, "date": NOW}) == ("", "")


PIECES = st.sampled_from([*NOW.split(), " ", "max-age=", "9" * 30, "+9999", "²", "-", ":"]) | st.text(
    max_size=2
)
NAMES = st.sampled_from(["cache-control", "expires", "date", "age", "retry-after"])


@given(st.dictionaries(NAMES, st.lists(PIECES).map(" ".join)))
def test_any_headers_give_a_sane_time(headers):
    assert 0 <= (freshness(headers) or 0) <= 2**31
    assert 0 <= (retry_after(headers) or 0) <= 2**31


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("", ("", "")),
        ("Text/Turtle", ("text/turtle", "")),
        ('text/html;q="charset=x"; Charset="ISO-8859-1"', ("text/html", "iso-8859-1")),
    ],
)
def test_content_type(text, parts):
    assert content_type({"content-type": text}) == parts


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("<a.rdf>; rel=meta", ["a.rdf"]),
        (
            '<a>; rel="Alternate"; type="text/turtle", <b,c>; type=application/ld+json; rel="x describedby"',
            ["a", "b,c"],
        ),
        ('<a>; title="x, <b>; rel=meta"; rel=next, <c>; rel=meta', ["c"]),
        ('<a>; rel=alternate; type="application/json", <b>; rel=alternate', []),
        ('<a>; rel=meta; anchor="/other", <file:///a>; rel=meta, <>; rel=meta, <//[>; rel=meta', []),
    ],
)
def test_links_to_rdf(text, names):
    assert rdf_links({"link": text}, "http://a.example/") == tuple(
        f"http://a.example/{name}" for name in names
    )


@given(st.lists(st.sampled_from([*'<>;,"= /[:', "rel=meta", "http:", "file:", "\udcff", "a"])).map("".join))
def test_any_link_header_gives_only_web_urls(text):
    assert all(url.startswith("http://") for url in rdf_links({"link": text}, "http://a.example/"))
