"""A ranking in several subjects."""

import pytest

from foafrec.logic.words import EXPERTISE
from tests.support.web import TEA

COFFEE = "urn:example:coffee"


@pytest.fixture(autouse=True)
def opinions(web):
    alice = web.person("alice").recommends("dave", 0.8)
    alice.recommends("carol", 0.6).recommends("carol", 0.3, subject=COFFEE)
    web.crawl()


@pytest.mark.parametrize(
    ("match", "words"), [("all", {"carol": "fair"}), ("any", {"dave": "strong", "carol": "good"})]
)
def test_a_row_has_no_word_but_those_of_its_subjects(web, foafrec, match, words):
    assert {
        row["name"]: row["word"] for row in web.ranking("-s", COFFEE, "--match", match)["experts"]
    } == words
    table = foafrec("experts", "-s", TEA, "-s", COFFEE, "--match", match).out
    assert f"tea coffee {match.title()}" in " ".join(table.split())
    assert "carol 0.80 good 0.65 fair" in " ".join(table.split())
    assert EXPERTISE.peaks.keys() & table.split() <= {"strong", "good", "fair"}


def test_each_subjects_part_is_the_row_that_it_gives_alone(web):
    rows = web.ranking("-s", COFFEE, "--match", "any")["experts"]
    assert [len(row["subjects"]) for row in rows] == [1, 2]
    for row in rows:
        for part in row["subjects"]:
            [alone] = [
                x for x in web.ranking(subject=part.pop("subject")["uri"])["experts"] if x["id"] == row["id"]
            ]
            assert part.items() <= alone.items()
