"""What a release wrote must open, whole, in every later one. The fixtures are never made again."""

import shutil

from pytest import approx

from foafrec import Store
from tests.support.command import ROOT

FIXTURES = ROOT / "tests/fixtures"


def test_a_store_keeps_its_documents_choices_tables_and_mappings(foafrec, home):
    shutil.copy(FIXTURES / "format-1" / "store.db", home / "store.db")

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


def test_a_signed_document_still_verifies_and_counts(foafrec):
    document = FIXTURES / "format-1" / "foaf.ttl"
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


def test_a_format_2_store_keeps_its_referrals_hand_overs_history_and_repositories(foafrec, home):
    shutil.copy(FIXTURES / "format-2" / "store.db", home / "store.db")

    def beliefs(*options):
        return {row["name"]: row["belief"] for row in foafrec("experts", "--json", *options).json["experts"]}

    assert beliefs("--subject", "green tea") == approx({"Dee": 0.8 * 0.5})
    assert beliefs("--subject", "Chess", "--as", "Ivy") == approx({"Kay": 0.5 * 0.6})
    assert list(beliefs("--subject", "src/parser")) == ["Rita", "Ann"]
    changes = foafrec("changes", "--since", "2020", "--json").json["changes"]
    assert [x["previous"]["belief"] for x in changes if x["kind"] == "changed"] == [0.9]


def test_a_document_that_was_signed_without_gnupg_after_a_hand_over_still_verifies(foafrec):
    report = foafrec("verify", "--offline", "--json", FIXTURES / "format-2" / "foaf.ttl").json
    assert (report["verdict"], report["recommendations"], report["problems"]) == ("valid", 2, [])
