"""A referral sets how far someone is heard, and adds nothing to their own result."""

import networkx as nx
import pytest
from pytest import approx

from tests.support.web import TEA

ANY = "https://w3id.org/foafrec/ns#AnySubject"
COFFEE = "urn:example:coffee"


def refers(author, other, belief=0, disbelief=0, subject=ANY, **how):
    judge = author.web.person(other).described(**how)
    numbers = f"rec:belief {belief} ; rec:disbelief {disbelief}"
    return author.says(f"[] rec:judge {judge} ; rec:field <{subject}> ; {numbers} .")


@pytest.fixture
def alice(web):
    web.person("bob").recommends("carol", 0.5).recommends("carol", 0.5, subject=COFFEE)
    return web.person("alice")


def test_someone_with_only_referrals_is_heard_and_not_ranked(web, alice, foafrec):
    refers(alice, "bob", 0.8)
    web.crawl()
    assert web.beliefs() == web.beliefs(subject=COFFEE) == approx({"carol": 0.4})
    assert "alice says of bob's recommendations" in foafrec("explain", "carol", "-s", TEA).out
    steps = foafrec("explain", "carol", "-s", TEA, "--json").checked("explain")["steps"]
    assert [step["source"]["referral"] for step in steps if step["source"]] == [True, False]
    assert "heard through referrals" in foafrec("explain", "bob", "-s", TEA).out


def test_a_referral_holds_only_in_its_subject(web, alice):
    refers(alice, "bob", 0.8, subject=TEA)
    web.crawl()
    assert (web.beliefs(), web.beliefs(subject=COFFEE)) == (approx({"carol": 0.4}), {})


@pytest.mark.parametrize(("referral", "carol"), [(0.2, {"carol": 0.1}), (1, {"carol": 0.5}), (0, {})])
def test_beside_an_opinion_it_sets_only_how_far_they_are_heard(web, alice, referral, carol):
    refers(alice, "bob", referral).recommends("bob", 0.6)
    web.crawl()
    assert web.beliefs() == approx({"bob": 0.6, **carol})


@pytest.mark.parametrize("how", ["linked", "by mailbox", "private"])
def test_the_authors_distrust_overrides_it_in_that_subject(web, alice, foafrec, how):
    refers(alice, "bob", 0.8)
    if how != "private":
        alice.recommends("bob", 0, 0.9, link=how == "linked")
    web.crawl()
    if how == "private":
        foafrec("recommend", "bob@example.org", "-s", TEA, "--disbelief", 0.9, "--private")
    assert web.beliefs() == {"bob": 0}
    assert web.beliefs(subject=COFFEE) == approx({"carol": 0.4})


def test_another_critic_lowers_a_referred_voice(web, alice):
    refers(alice, "bob", 0.8).recommends("dave", 0.9)
    web.person("dave").recommends("bob", 0, 0.9)
    web.crawl()
    assert 0 < web.beliefs()["carol"] < 0.25


def test_one_that_vouches_for_no_key_is_heard_no_louder_than_the_voucher(web, alice):
    refers(alice, "bob", 1, link=False).recommends("dave", 0.2)
    web.person("dave").knows("bob")
    web.crawl()
    beliefs = web.beliefs()
    assert 0 < beliefs["carol"] <= 0.2 * 0.5 + 1e-9
    assert "bob" not in beliefs


def test_a_judge_beside_an_expert_is_dropped(web, alice, foafrec):
    bob = web.person("bob").described()
    alice.says(f"[] rec:judge {bob} ; rec:expert {bob} ; rec:field <{TEA}> ; rec:belief 1 .")
    assert "write two recommendations" in web.crawl().err


def test_a_private_referral_is_kept_apart_from_the_opinion(web, alice, foafrec):
    alice.recommends("bob", 0.6)
    web.crawl()
    foafrec("recommend", "bob@example.org", "--referral", "--belief", 1, "--private")
    assert web.beliefs() == approx({"bob": 0.6, "carol": 0.5})
    foafrec("withdraw", "bob@example.org", "-s", "rec:AnySubject", "--private", code=1)
    foafrec("withdraw", "bob@example.org", "--referral", "--private")
    assert web.beliefs() == approx({"bob": 0.6, "carol": 0.3})


def test_a_table_marks_referrals_in_a_column(foafrec, tmp_path):
    rows = "ann,bob,0.8,,Yes", "ann,bob,0.3,go,", "ann,cy,0.9,go,TRUE", "bob,di,0.5,go,no", "cy,di,0.1,go,0.7"
    (tmp_path / "t.csv").write_text("\n".join(["rater,rated,belief,subject,referral", *rows]))
    outcome = foafrec("import", tmp_path / "t.csv")
    assert "line 6: the referral cell" in outcome.out + outcome.err
    found = foafrec("experts", "-s", "go", "--as", "ann", "--json").json["experts"]
    assert {row["name"]: row["belief"] for row in found} == approx({"bob": 0.3, "di": 0.4})


def test_exports_and_pictures_show_the_referral(web, alice, foafrec, tmp_path):
    refers(alice, "bob", 0.8)
    web.crawl()
    for name in ("tea.graphml", "tea.dot"):
        foafrec("export", tmp_path / name, "-s", TEA)
    edges = nx.read_graphml(tmp_path / "tea.graphml").edges.values()
    assert sorted((x.get("belief", 0), x.get("referral_belief", 0)) for x in edges) == [(0, 0.8), (0.5, 0)]
    assert 'label="referral 0.80"' in (tmp_path / "tea.dot").read_text()
    foafrec("report", "-s", TEA, "-o", tmp_path / "tea.html")
    assert "Listens to, without rating" in (tmp_path / "tea.html").read_text()
