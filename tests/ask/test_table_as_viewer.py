"""A table that is asked with no viewer of its own is asked as itself."""

import pytest

from tests.support.web import TEA

ROWS = "rater,rated,rating\nivy@example.org,Jon,good\nKay,Jon,strong\nKay,Lou,fair\n"


@pytest.fixture
def club(foafrec, tmp_path):
    (path := tmp_path / "club.csv").write_text(ROWS)
    foafrec("import", path, "--subject", "Chess")
    return path


def asked(foafrec, *options):
    answer = foafrec("experts", "-s", "Chess", "--json", *options).checked("experts")
    return answer["viewer"]["id"], [expert["name"] for expert in answer["experts"]]


def test_every_rater_is_heard_and_only_the_rated_are_ranked(foafrec, club):
    assert asked(foafrec) == ("table:club", ["Jon", "Lou"])
    outcome = foafrec("experts", "-s", "Chess")
    assert "as the table club sees them" in outcome.out
    assert "fakes" in outcome.err
    voices = foafrec("explain", "Jon", "-s", "Chess", "--json").checked("explain")["voices"]
    assert [x["worth"]["belief"] / x["said"]["belief"] for x in voices] == pytest.approx([0.8, 0.8])


def test_a_viewer_who_reaches_nobody_in_it_leaves_it_to_itself(foafrec, club, web):
    web.person("alice").recommends("bob", 0.9, subject=TEA)
    web.crawl()
    assert asked(foafrec)[0] == "table:club"
    assert asked(foafrec, "--as", "alice")[1] == []


def test_a_viewer_who_reaches_a_rater_stays_the_viewer(foafrec, club, web):
    web.person("alice").recommends("ivy", 0.9, subject="https://w3id.org/foafrec/ns#AnySubject")
    web.crawl()
    assert asked(foafrec) == (web.person("alice").key.fingerprint, ["ivy", "Jon"])
    assert asked(foafrec, "--as", "table:club") == ("table:club", ["Jon", "Lou"])


def test_a_rater_who_is_me_stays_the_viewer(foafrec, club, monkeypatch):
    monkeypatch.setenv("FOAFREC_ME", "ivy@example.org")
    assert asked(foafrec)[1] == ["Jon"]


def test_two_tables_in_one_subject_need_a_viewer(foafrec, club):
    foafrec("import", club, "--subject", "Chess", "--name", "other")
    assert "--as" in foafrec("experts", "-s", "Chess", code=1).err


def test_a_page_does_not_name_the_table(foafrec, club, tmp_path):
    foafrec("report", "-s", "Chess", "-o", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert ("an imported table" in page, "club" in page) == (True, False)
