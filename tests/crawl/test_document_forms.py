"""Signed documents that are compressed, or that are part of a web page."""

import gzip

import pytest

from tests.crawl.looking import crawl, verdicts
from tests.support.command import ROOT


@pytest.mark.parametrize(("signed", "verdict"), [("plain", "valid"), ("packed", "valid"), ("other", "bad")])
def test_a_gzipped_document_may_be_signed_before_or_after_packing(web, foafrec, signed, verdict):
    alice = web.person("alice").recommends(web.person("bob", publishes=False), 0.9)
    web.publish()
    bodies = {"plain": alice.body, "packed": gzip.compress(alice.body), "other": alice.body + b" "}
    alice.site.put("alice.ttl.asc", alice.key.sign(bodies[signed]))
    crawl(alice.site.put("alice.ttl.gz", bodies["packed"]))
    assert verdicts()["alice.ttl.gz"] == verdict
    assert foafrec("query", "ASK { [] foaf:name 'bob' }").out == f"{verdict == 'valid'}\n".lower()


def test_a_broken_script_is_reported_and_the_rest_of_the_page_is_read(foafrec, tmp_path):
    page = (ROOT / "tests/fixtures/faults/cdata.html").read_text()
    (tmp_path / "a.html").write_text(page + '<script type="application/ld+json">{"foaf:name": }</script>')
    out = foafrec("verify", tmp_path / "a.html", code=None).out
    assert "2 people and 1 recommendation" in out and "Left out a script of the page. Not valid JSON" in out
