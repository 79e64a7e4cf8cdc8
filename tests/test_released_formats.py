"""What a release wrote must open, whole, in every later one. The fixtures are never made again."""

import shutil

import pytest
from pytest import approx

from foafrec import Store
from tests.support.command import ROOT

FIXTURES = ROOT / "tests/fixtures"
FORMATS = sorted(folder.name for folder in FIXTURES.glob("format-*"))


@pytest.mark.parametrize("name", FORMATS)
def test_a_store_keeps_its_documents_choices_tables_and_mappings(name, foafrec, home):
    shutil.copy(FIXTURES / name / "store.db", home / "store.db")

    def experts(*options):
        return {row["name"]: row for row in foafrec("experts", "--all", "--json", *options).json["experts"]}

    verdicts = [document["verdict"] for document in foafrec("status", "--json").json["documents"]]
    assert sorted(verdicts) == ["bad", "unsigned", *["valid"] * 16]
    tea = experts("--subject", "Tea")
    assert tea["Bob Baptiste"]["belief"] == approx(0.8)
    assert "Grace Wanjiru" in tea  # through the second vocabulary
    assert "Eve Ellis" not in tea  # blocked
    assert "your private opinions" in foafrec("explain", "oscar", "--subject", "Tea").out
    assert foafrec("keys", "list", "bob@example.org", "--json").json["keys"][0]["standing"] == "pinned"
    assert "spam.example" in foafrec("block").out
    assert experts("--subject", "urn:example:games", "--as", "Ann")["Cy"]["belief"] == approx(0.25 * 0.4)
    assert "Dave Delgado" in foafrec("query", "SELECT ?name { [] foaf:name ?name }").out  # the signed bytes


@pytest.mark.parametrize("name", FORMATS)
def test_a_signed_document_still_verifies_and_counts(name, foafrec):
    document = FIXTURES / name / "foaf.ttl"
    report = foafrec("verify", "--offline", "--json", document).json
    assert (report["verdict"], report["recommendations"], report["problems"]) == ("valid", 2, [])
    foafrec("crawl", "--offline", document)
    rows = foafrec("experts", "--subject", "tea", "--json").json["experts"]
    assert [row["belief"] for row in rows] == approx([0.8, 1 / 3])


def test_documents_that_did_not_count_in_format_1_are_judged_again(home):
    shutil.copy(FIXTURES / "format-1" / "store.db", home / "store.db")
    with Store() as store:
        kept = dict(store.db.execute("SELECT verdict, max(versions != '') FROM addresses GROUP BY verdict"))
    assert (kept["valid"], kept["bad"], kept["unsigned"]) == (1, 0, 0)
