"""Choosing reviewers: --exclude, --conflicts-with, --since, and several subjects in `explain`."""

import pytest
from pytest import approx

from foafrec import Store
from foafrec.ask import experts
from tests.support.web import TEA

COFFEE = "urn:example:coffee"
OLD, NEW = 'dct:date "2015-01-01"', 'dct:date "2022-01-01"'


def names(people):
    return [person["name"] for person in people]


@pytest.fixture
def committee(web):
    """Pat wrote the paper."""
    alice, pat = web.person("alice"), web.person("pat")
    for place, name in enumerate(["pat", "fan", "friend", "colleague", "claimed", "critic", "free"]):
        alice.recommends(name, 0.9 - place / 20).recommends(name, 0.5, subject=COFFEE)
    pat.says("<#me> foaf:workplaceHomepage <https://lab.example/> .").recommends("student", 0.5).knows(
        "claimed"
    )
    web.person("fan").recommends(pat, 0.1, subject="urn:example:chess", link=False)
    web.person("friend").knows(pat, link=False, hashed=True)
    web.person("colleague").says("<#me> foaf:workplaceHomepage <http://www.Lab.example> .")
    web.person("critic").recommends(pat, 0, 0.1)
    web.person("free").says(
        "<#me> foaf:workplaceHomepage <https://lab.example/other> ."
        "[] foaf:mbox <mailto:x@example.org> ; foaf:workplaceHomepage <https://lab.example/> ;"
        " foaf:knows [ foaf:mbox <mailto:pat@example.org> ] ."
    )
    web.crawl()
    return web


def test_the_excluded_are_still_heard_and_the_list_is_filled_up(committee):
    everyone = committee.experts()
    assert committee.experts("--exclude", "pat", "--exclude", "fan@example.org") == {
        name: opinion for name, opinion in everyone.items() if name not in ("pat", "fan")
    }
    with Store() as store:
        answer = experts(store, TEA, top=2, exclude="pat")
    assert [(x.rank, x.person.name) for x in answer.experts] == [(1, "fan"), (2, "friend")]
    assert answer.more


@pytest.mark.parametrize("more", [[], ["-s", COFFEE, "--match", "any"], ["--compare"]])
def test_only_a_candidates_own_word_excludes_them(committee, more):
    ranking = committee.ranking("--conflicts-with", "pat@example.org", *more)
    assert names(ranking.get("comparison", ranking["experts"])) == ["claimed", "critic", "free", "student"]
    assert {row["name"]: row["ties"] for row in ranking["experts"] if "ties" in row} == {
        "claimed": ["pat knows them, on pat's word alone"],
        "student": ["pat recommends them, on pat's word alone"],
    }
    assert {row["name"]: row["reason"] for row in ranking["left_out"]} == {
        "pat": "you named them",
        "fan": "their own document says that they recommend pat",
        "friend": "their own document says that they know pat",
        "colleague": "they give the same workplace as pat, http://www.Lab.example",
    }


def test_the_table_marks_a_claimed_tie_and_a_remark_says_who_was_left_out(committee, foafrec):
    outcome = foafrec("experts", "-s", TEA, "--conflicts-with", "pat")
    assert "claimed *" in outcome.out
    assert "* claimed: pat knows them" in outcome.out
    assert "Left out friend: their own document says that they know pat." in outcome.err


@pytest.mark.parametrize(
    "command",
    [["export", "--format", "csv"], ["query", "SELECT ?name { [] rank:name ?name }"], ["report", "-o", "-"]],
)
def test_every_listing_takes_the_options(committee, foafrec, command):
    outcome = foafrec(*command, "-s", TEA, "--conflicts-with", "pat", "--exclude", "free", "--since", "2020")
    assert "claimed" in outcome.out
    assert "colleague" not in outcome.out
    assert "Left out colleague" in outcome.err
    assert "Left out free" in outcome.err
    assert "2021-02-01" in foafrec(*command, "-s", TEA, "--since", "1/2/2021", code=None).err


def test_an_author_outside_the_network_has_conflicts_too(web):
    pat = web.person("pat").says("<#me> foaf:workplaceHomepage <https://lab.example/> .")
    web.person("alice").recommends("bob", 0.9).recommends("carol", 0.8).recommends("dave", 0.7)
    web.person("bob").knows(pat, link=False)
    web.person("carol").says("<#me> foaf:workplaceHomepage <https://lab.example/> .")
    web.crawl("alice", "pat")
    for text in ("pat", "pat@example.org", pat.url):
        assert list(web.experts("--as", "alice", "--conflicts-with", text)) == ["dave"]


def test_an_author_cannot_borrow_the_ties_of_someone_whose_mailbox_they_claim(web):
    pat = web.person("pat", mailboxes=["pat@example.org", "grace@example.org"])
    web.person("alice").recommends("bob", 0.9).recommends(pat, 0.5)
    web.person("bob").recommends(web.person("grace", publishes=False), 0.9)
    web.crawl()
    assert set(web.experts("--conflicts-with", "pat")) == {"bob", "grace"}


def test_an_author_cannot_declare_a_tie_in_a_candidates_name(web):
    forged = web.person("forged", name="grace").knows("pat")
    web.person("alice").recommends("bob", 0.5).recommends("pat", 0.9)
    web.person("bob").recommends(forged, 0.9, link=False)
    web.person("pat").knows(forged)
    web.crawl()
    [grace] = [x for x in web.ranking("--conflicts-with", "pat")["experts"] if x["name"] == "grace"]
    assert "only pat's word makes that document theirs" in grace["ties"][0]

    web.person("alice").recommends(web.person("carol").knows(forged), 0.4)
    web.crawl()
    assert "grace" not in web.experts("--conflicts-with", "pat")


def test_since_counts_newer_opinions_and_the_viewers_own_distrust(web, foafrec):
    alice = web.person("alice").recommends("bob", 0.9, more=NEW).recommends("carol", 0.9, more=OLD)
    alice.recommends("undated", 0.5).recommends("mallory", 0, 1, more=OLD)
    alice.recommends("dave", 0.5, more=NEW, link=False)
    web.person("bob").recommends("mallory", 0.9, more=NEW).recommends("undated", 0, 0.9, more=OLD)
    web.person("carol").recommends("erin", 0.9, more=NEW)
    web.person("bob").recommends(web.person("dave").recommends("frank", 1, more=NEW), 0.1, more=OLD)
    web.crawl()
    recent = web.experts("--since", "2022-01-01")
    assert set(recent) == {
        "bob",
        "undated",
        "mallory",
        "dave",
        "frank",
    }  # Bob's old word still binds Dave's key
    assert (recent["mallory"].disbelief, recent["undated"].disbelief) == approx((1, 0))
    assert set(web.experts("--since", "2999")) == {"mallory"}
    assert "older than --since" in foafrec("explain", "carol", "-s", TEA, "--since", "2020").out
    shown = foafrec("show", "--since", "2020", "--json").json
    assert (names(shown["recommends"]), names(shown["criticises"])) == (
        ["bob", "dave", "undated"],
        ["mallory"],
    )


@pytest.mark.parametrize("match", ["all", "any"])
def test_explain_gives_each_subject_beside_the_combined_result(committee, foafrec, match):
    both = ["-s", COFFEE, "--match", match]
    rows = {row["name"]: row for row in committee.ranking(*both)["experts"]}
    for name in ("fan", "student"):
        explained = foafrec("explain", name, "-s", TEA, *both, "--json").checked("explain")
        assert explained["explanations"] == [
            {key: value for key, value in alone.items() if key != "schema"}
            for alone in (foafrec("explain", name, "-s", x, "--json").json for x in (TEA, COFFEE))
        ]
        assert explained["reached"] == (name in rows)
        for key in rows.get(name, {}).keys() - {"rank"}:
            assert explained[key] == rows[name][key]
    printed = foafrec("explain", "student", "-s", TEA, *both).out
    assert "unrated" in printed
    assert "student in tea, as alice sees it" in printed


def test_mistakes_get_near_matches(web, foafrec):
    web.person("alice").recommends("dave", 0.9, name="Dave Delgado")
    web.crawl()
    for command in (
        ["show"],
        ["experts", "-s", TEA, "--exclude"],
        ["experts", "-s", TEA, "--conflicts-with"],
    ):
        for mistyped in ("davd", "Dave Delgardo", "dave@exmaple.org"):
            assert 'Did you mean "Dave Delgado"' in foafrec(*command, mistyped, code=1).err
    assert f'Did you mean "{TEA}"?' in foafrec("experts", "-s", "urn:example:teaa", code=1).err
    assert f'Did you mean "{TEA}"?' in foafrec("explain", "dave", "-s", "urn:exmaple:tea", code=1).err
    assert "No document uses urn:example:chess" in foafrec("experts", "-s", "urn:example:chess").err


def test_a_rater_in_a_table_has_a_conflict_with_whom_they_rate(web, foafrec, tmp_path):
    table = tmp_path / "club.csv"
    table.write_text("rater,rated,belief\nAnn,Ben,0.9\nBen,Cat,0.8\nCat,Dan,0.8\nDan,Ann,0.5\n")
    foafrec("import", table, "--subject", TEA)
    ranking = web.ranking("--conflicts-with", "Cat")
    assert (names(ranking["experts"]), names(ranking["left_out"])) == (["Dan", "Ann"], ["Ben", "Cat"])
