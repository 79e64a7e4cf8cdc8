"""`show`: one person across all subjects."""

import pytest

from foafrec import Opinion, Store
from foafrec.ask import show
from foafrec.ask.context import Context
from foafrec.ask.profiles import Profiles
from foafrec.model.documents import Recommendation
from foafrec.model.people import Mention
from foafrec.model.subjects import ANY_SUBJECT
from foafrec.ranking import Evaluation
from foafrec.store.private import save_private
from tests.support.command import ROOT
from tests.support.web import TEA

COFFEE, GREEN = "urn:example:coffee", "urn:example:green"


@pytest.fixture
def shown(foafrec):
    return lambda *arguments: foafrec("show", *arguments, "--json").checked("show")


def names(people):
    return [person["name"] for person in people]


@pytest.fixture
def club(web):
    web.person("alice").recommends("bob", 0.9).recommends("carol", 0.5).recommends("bob", 0.6, subject=COFFEE)
    bob = web.person("bob").recommends("dave", 0.8, more='rdfs:comment "Buys well."')
    bob.recommends("dave", 0.4, subject=COFFEE).recommends("oscar", 0.7)
    web.person("carol").recommends("dave", 1).recommends("alice", 0.7)
    web.person("oscar").recommends("dave", 0, 0.3).recommends("alice", 0.6, subject=COFFEE)
    web.person("dave").recommends("erin", 0.9).says("<#me> foaf:homepage <https://dave.example/> .")
    web.crawl()
    return web


def test_a_profile_has_the_results_of_each_subject_and_each_recommender_once(club, shown):
    dave = shown("dave")
    assert [row["subject"]["uri"] for row in dave["subjects"]] == [TEA, COFFEE]
    for row in dave["subjects"]:
        ranking = club.ranking(subject=row.pop("subject")["uri"])["experts"]
        assert {**dave["person"], **row} in ranking
    assert names(dave["recommended_by"]) == ["bob", "carol"]
    assert [x["comment"] for x in dave["recommended_by"][0]["opinions"]] == ["", "Buys well."]
    assert (names(dave["criticised_by"]), names(dave["recommends"])) == (["oscar"], ["erin"])
    assert (dave["homepage"], dave["person"]["url"]) == ("https://dave.example/", club.person("dave").url)
    assert names(dave["introduction"]) == ["alice", "bob", "dave"]
    with Store() as store:
        assert show(store, "dave").subjects[0][1].opinion.belief == dave["subjects"][0]["belief"]


def test_the_viewer_learns_who_has_had_no_opinion_in_return(club, shown, foafrec):
    own = shown()
    assert own["person"]["id"] == own["viewer"]["id"]
    # Oscar is heard in tea, and recommends her in coffee.
    assert sorted(names(own["recommended_by"])) == ["carol", "oscar"]
    assert (names(own["recommends"]), names(own["unreturned"])) == (["bob", "carol"], ["oscar"])
    assert "No opinion in return yet: oscar." in foafrec("show").out
    assert shown("alice@example.org") == own


def test_strangers_are_counted_and_add_no_text(web, shown, foafrec):
    alice = web.person("alice").recommends("bob", 0.9, subject=ANY_SUBJECT).recommends("mallory", 0, 0.9)
    for sock in web.people(3):
        sock.recommends("bob", 1, more='rdfs:comment "spam"').recommends("bob", 1, subject="urn:example:spam")
        web.person("mallory").recommends(sock, 1)
        alice.knows(sock)
    web.crawl()
    bob = shown("bob")
    assert (names(bob["recommended_by"]), bob["strangers"]) == (["alice"], 3)
    printed = foafrec("show", "bob").out
    assert "3 strangers" in printed
    assert "spam" not in printed
    assert shown("extra0")["introduction"] == []


def test_a_stranger_cannot_rename_those_whom_another_stranger_recommends(web, shown):
    zoe = web.person("zoe", publishes=False)
    web.person("alice").knows("bob").knows("mallory")
    web.person("bob").recommends(zoe, 0.9)
    web.person("mallory").recommends(zoe, 0.1, name="A fraud")
    web.crawl()
    assert names(shown("bob")["recommends"]) == ["zoe"]


def test_private_opinions_are_marked_and_are_their_holders_alone(club, shown, foafrec):
    secret = Recommendation(
        GREEN, Opinion(0, 0.9, 0.1), Mention("dave", ("dave@example.org",)), comment="Shh"
    )
    with Store() as store:
        save_private(store, club.person("alice").key.fingerprint, secret)
    [critic] = shown()["criticises"]
    assert (critic["name"], critic["opinions"][0]["private"]) == ("dave", True)
    assert "green: 0.90 against, private" in foafrec("show", "dave").out
    assert shown("dave")["homepage"] == "https://dave.example/"
    for person in (["alice"], ["dave"], []):
        printed = foafrec("show", *person, "--as", "carol", "--json").out
        assert "Shh" not in printed
        assert "green" not in printed


def test_a_referral_is_marked_and_leads_to_an_introduction(web, shown, foafrec):
    judge = web.person("bob").recommends("carol", 0.9).described()
    web.person("alice").says(
        f"[] a rec:Recommendation ; rec:judge {judge} ; rec:field rec:AnySubject ; rec:belief 0.8 ."
    )
    web.crawl()
    bob = shown("bob")
    assert (bob["subjects"], bob["recommended_by"][0]["opinions"][0]["referral"]) == ([], True)
    assert "(referral)" in foafrec("show", "bob").out
    assert names(shown("carol")["introduction"]) == ["alice", "bob", "carol"]


def test_an_introduction_passes_nobody_who_is_distrusted(web, shown):
    web.person("alice").recommends("bob", 0.6).recommends("carol", 0.2).recommends("eve", 0, 1)
    web.person("bob").recommends(web.person("eve").recommends("dave", 1), 1)
    web.person("carol").recommends("dave", 0.5)
    web.crawl()
    assert names(shown("dave")["introduction"]) == ["alice", "carol", "dave"]


def test_nobody_else_can_give_a_person_a_home_page(web, shown):
    page = "foaf:homepage <https://forged.example/>"
    impostor = web.person("impostor", name="grace").says(f"<#me> {page} .").recommends("crony", 1)
    grace = f'[ foaf:name "grace" ; foaf:mbox <mailto:grace@example.org> ; {page} ]'
    web.person("alice").recommends(grace, 0.9).recommends("bob", 0.5).recommends("eve", 0.1, subject=COFFEE)
    web.person("bob").says(f"<#me> foaf:homepage <javascript:alert(1)> ; foaf:knows {grace} .")
    web.crawl()
    web.crawl("alice", impostor)
    for text in ("grace", "grace@example.org"):
        profile = shown(text, "--as", "alice")
        assert (profile["homepage"], profile["person"]["url"], profile["recommends"]) == ("", "", [])
        assert len(profile["subjects"]) == 1
    assert shown("bob", "--as", "alice")["homepage"] == ""
    assert shown(impostor.url, "--as", "alice")["subjects"] == []

    web.person("eve").recommends(impostor, 1, subject=COFFEE)  # a faint voucher, in another subject
    web.crawl()
    assert shown("grace@example.org", "--as", "alice")["homepage"] == ""


def test_someone_is_one_person_by_key_in_one_subject_and_by_mailbox_in_another(web, shown):
    web.person("alice").recommends("bob", 0.9).recommends("carol", 0.5, subject=COFFEE)
    web.person("bob").recommends("dave", 0.9)
    web.person("carol").recommends("dave", 0.9, subject=COFFEE, link=False)
    web.crawl()
    dave = web.person("dave")
    for text in ("dave", "dave@example.org", dave.url, dave.key.fingerprint):
        profile = shown(text)
        assert (profile["person"]["id"], len(profile["subjects"])) == (dave.key.fingerprint, 2)
        assert names(profile["recommended_by"]) == ["bob", "carol"]
    assert shown("carol")["recommends"][0]["id"] == dave.key.fingerprint


def test_ratings_of_works_and_things_are_listed(web, shown):
    alice = web.person("alice").rates("https://example.org/book", 0.9).rates("https://example.org/film", 0.5)
    alice.says(f"<https://example.org/book> foaf:maker {web.person('bob').described()} .")
    web.crawl()
    assert shown("bob")["recommended_by"][0]["opinions"][0]["about"] == "https://example.org/book"
    assert names(shown()["rates"]) == ["https://example.org/film"]


def test_many_profiles_share_one_evaluation_of_each_subject(club, monkeypatch):
    evaluated = []
    monkeypatch.setattr(
        "foafrec.ask.network.Evaluation",
        lambda *given, **how: evaluated.append(1) or Evaluation(*given, **how),
    )
    with Store() as store:
        with store.transaction(write=False):
            profiles = Profiles(Context.of(store))
            nodes = sorted({node for inquiry in profiles.inquiries() for node in inquiry.graph})
            shared = list(map(profiles.of, nodes))
        assert len(evaluated) == 2
        assert shared == [show(store, node) for node in nodes]


def test_other_peoples_text_stays_text(web, foafrec):
    hostile = r"\u001b[2J\u202e[bold]x[/bold]\r\nforged line"
    web.person("alice").recommends("eve", 0.9, more=f'rdfs:comment "{hostile}"')
    web.person("eve").says(f'<#me> foaf:homepage "https://eve.example/{hostile}" .')
    web.crawl()
    printed = foafrec("show", "eve").out
    assert "[bold]x[/bold]" in printed
    assert not {"\x1b", "\u202e", "\r"} & set(printed)
    assert "\nforged" not in printed


def test_a_subject_is_listed_if_a_mapping_ranks_the_person_in_it(foafrec, shown):
    foafrec("crawl", ROOT / "examples/web/alice.ttl")
    assert {"Coffee", "Espresso", "Tea"} <= {row["subject"]["label"] for row in shown("oscar")["subjects"]}


def test_a_table_is_the_viewer_for_people_whom_only_it_has(web, foafrec, shown, tmp_path):
    table = tmp_path / "club.csv"
    table.write_text("rater,rated,belief\nAnn,Ben,0.9\nBen,Cat,0.8\n")
    foafrec("import", table, "--subject", "Chess")
    assert names(shown("Cat")["introduction"]) == ["the table club", "Ben", "Cat"]
    web.person("alice").recommends("bob", 0.9)
    web.crawl()
    assert (shown("Cat")["viewer"]["id"], shown("bob")["viewer"]["name"]) == ("table:club", "alice")
    foafrec("import", table, "--subject", "Go", "--name", "other")
    assert "--as table:club or --as table:other" in foafrec("show", "Cat", code=1).err
    assert names(shown("Cat", "--as", "table:other")["recommended_by"]) == ["Ben"]
