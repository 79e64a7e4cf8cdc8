from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from protego import Protego

from foafrec.web.robots import MAX_BYTES, parse_rules


def allows(text, path):
    return parse_rules(text.encode()).allow(path.encode())


@pytest.mark.parametrize(
    ("text", "allowed", "denied"),
    [
        ("User-agent: *\nDisallow: /a\nAllow: /a/b", "/a/b", "/a/c"),  # the longest match wins
        ("User-agent: *\nDisallow: /a\nAllow: /a\nDisallow: /b", "/a", "/b"),  # and Allow wins a tie
        ("User-agent: *\nDisallow: /*.asc$", "/a.asc.ttl", "/people/a.asc"),
        ("User-agent: *\nDisallow: /zoë", "/zoe", "/zo%C3%AB"),
        ("User-agent: *\nDisallow: /%62%2fc", "/b/c", "/b%2Fc"),
        ("User-agent: *\nDisallow: /a%2A", "/ab", "/a*"),
        ("User-agent: *\nDisallow: /a$b", "/a", "/a$b"),
        ("User-agent: *\nDisallow: /a?", "/a", "/a?b"),
        ("User-agent: *\nDisallow: /a\n\nUser-agent: FoafRec/1.0\nDisallow: /b", "/a", "/b"),
        ("User-agent: foaf\nUser-agent: foafrec-x\nDisallow: /a\nUser-agent: *\nDisallow: /b", "/a", "/b"),
        ("User-agent: foafrec\nDisallow: /\nUser-agent: x\nUser-agent: foafrec\nAllow: /a", "/a", "/b"),
        ("User-agent: foafrec\nSitemap: /map\n\nUser-agent: x\nDisallow: /b", "/a", "/b"),
        ("Disallow: /a\nUser-agent: *\nDisallow: /b # not these", "/a", "/b"),
        ("\ufeffUser-agent: *\r\nDisallow: /b\r\n", "/a", "/b"),
        ("USER-AGENT : *\rnonsense\r\tdisallow:/b", "/a", "/b"),
    ],
)
def test_rules(text, allowed, denied):
    assert allows(text, allowed)
    assert not allows(text, denied)


@pytest.mark.parametrize("ours", ["", "Disallow:"])
def test_an_empty_group_of_our_own_beats_the_one_for_everybody(ours):
    assert allows(f"User-agent: *\nDisallow: /\nUser-agent: foafrec\n{ours}", "/a")


def test_a_rule_that_the_limit_cuts_short_is_dropped():
    start = "User-agent: *\nDisallow: /b\n#".ljust(MAX_BYTES - len("\nDisallow: /"))
    text = start + "\nDisallow: /private\n"
    assert allows(text, "/a")
    assert not allows(text, "/b")


def test_thousands_of_agents_do_not_multiply_thousands_of_rules():
    agents = "".join(f"User-agent: bot{n}\n" for n in range(10_000))
    text = agents + "User-agent: *\n" + "".join(f"Disallow: /{n}/\n" for n in range(10_000))
    assert not allows(text, "/9999/")


WORDS = ["User-agent: *\n", "Allow:", "Disallow:", "Crawl-delay:", "\n", *"*$/%#[ 1", "nan", "inf", "http://"]


@given(st.lists(st.sampled_from([word.encode() for word in WORDS]) | st.binary(max_size=3)))
def test_any_bytes_give_rules(parts):
    rules = parse_rules(b"".join(parts))
    assert rules.allow(b"/robots.txt")
    assert 0 <= rules.delay < float("inf")


PATTERNS = st.from_regex(r"/[ab/*]{0,5}\$?", fullmatch=True)


@settings(max_examples=300)
@given(st.lists(st.tuples(st.sampled_from(["Allow", "Disallow"]), PATTERNS), max_size=5))
def test_another_implementation_agrees(rules):
    text = "User-agent: *\n" + "".join(f"{field}: {pattern}\n" for field, pattern in rules)
    ours, theirs = parse_rules(text.encode()), Protego.parse(text)
    for path in ("/" + "".join(letters) for length in range(4) for letters in product("ab/", repeat=length)):
        assert ours.allow(path.encode()) == theirs.can_fetch(f"http://example.org{path}", "foafrec"), path
