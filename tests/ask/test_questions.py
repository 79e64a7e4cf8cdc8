"""`experts` and `explain`, through the command line and the library."""

import pytest
from pytest import approx

from foafrec import Opinion, Store, rank_experts
from foafrec.ask import experts, opinion_graph
from foafrec.logic import conjunction, consensus, discount, disjunction
from foafrec.model.documents import Recommendation
from foafrec.model.people import Mention
from foafrec.model.subjects import ANY_SUBJECT
from foafrec.store.private import save_private
from tests.support.web import TEA

COFFEE, GREEN = "urn:example:coffee", "urn:example:green"


def opinion(numbers):
    return Opinion(numbers["belief"], numbers["disbelief"], numbers["uncertainty"], numbers["base_rate"])


@pytest.fixture
def tangle(web):
    web.person("alice").recommends("bob", 0.9).recommends("carol", 0.8).recommends("mallory", 0, 0.9)
    web.person("bob").recommends("oscar", 0.9).recommends("carol", 0.5).recommends("mallory", 0.6)
    web.person("carol").recommends("oscar", 0, 0.9, more='rdfs:comment "Sold me dust."')
    web.person("mallory").recommends("oscar", 0.7).recommends("bob", 0, 1)
    web.crawl()
    return web


def test_the_library_gives_what_the_command_gives(tangle):
    rows = tangle.ranking()["experts"]
    with Store() as store:
        answer = experts(store, TEA, top=0, include_distrusted=True)
        graph = opinion_graph(store, TEA)
    assert [(x.person.id, x.opinion.belief) for x in answer.experts] == [(x["id"], x["belief"]) for x in rows]
    ranked = rank_experts(graph, graph.graph["viewer"])
    assert [(graph.nodes[x.person]["name"], x.opinion.belief) for x in ranked] == [
        (x["name"], x["belief"]) for x in rows
    ]


def test_the_steps_of_an_explanation_add_up_to_the_ranked_result(tangle, foafrec):
    for row in tangle.ranking()["experts"]:
        steps = foafrec("explain", row["id"], "-s", TEA, "--json").checked("explain")["steps"]
        assert opinion(steps[0]) == approx(opinion(row))
        for number, step in enumerate(steps):
            parts = [opinion(part) for part in steps if part["parent"] == number]
            if step["kind"] == "fusion":
                assert consensus(*parts) == approx(opinion(step))
            elif step["kind"] == "chain":
                while len(parts) > 1:
                    parts[-2:] = [discount(*parts[-2:])]
                assert parts[0] == approx(opinion(step))
            elif step["kind"] == "said":
                assert opinion(step["source"]["stated"]) == approx(opinion(step))


def test_a_contested_person_is_marked_and_the_sides_are_named(tangle, foafrec):
    [line] = [x for x in foafrec("experts", "-s", TEA, "--all").out.splitlines() if "oscar" in x]
    assert "contested" in line
    explained = foafrec("explain", "oscar", "-s", TEA).out
    assert "Contested: bob is worth" in explained
    assert "and carol" in explained
    assert "Sold me dust." in explained
    assert tangle.person("carol").url in explained
    assert "matters most" in explained


def test_the_distrusted_are_listed_only_on_request_and_top_cuts_the_list(tangle, foafrec):
    everyone = [row["name"] for row in tangle.ranking()["experts"]]
    assert everyone[-1] == "mallory"
    assert "mallory" not in foafrec("experts", "-s", TEA).out
    first = foafrec("experts", "-s", TEA, "--top", 1, "--json").json
    assert ([row["name"] for row in first["experts"]], first["more"]) == (everyone[:1], True)


def test_all_five_calculi_stand_side_by_side(tangle, foafrec):
    comparison = foafrec("experts", "-s", TEA, "--compare", "--json").checked("experts")["comparison"]
    bob = next(person for person in comparison if person["name"] == "bob")
    assert len(bob["methods"]) == 5
    for method, place in bob["methods"].items():
        assert place in tangle.ranking("--method", method)["experts"]
    assert "credal" in foafrec("experts", "-s", TEA, "--compare").out


def test_a_publishers_base_rate_ranks_nobody_and_the_viewers_does(web):
    web.person("alice").recommends("bob", 0.2).recommends("eve", 0, more="rec:atomicity 1")
    web.crawl()
    assert [row["expectation"] for row in web.ranking()["experts"]] == approx([0.6, 0.5])
    assert [row["expectation"] for row in web.ranking("--base-rate", 0.1)["experts"]] == approx([0.28, 0.1])


def test_any_subject_yields_to_the_subject_itself(web):
    alice = web.person("alice").recommends("bob", 0.2, more='dct:date "2020-01-01"')
    alice.recommends("bob", 0.9, subject=ANY_SUBJECT)
    web.crawl()
    assert web.experts()["bob"].belief == approx(0.2)
    assert web.experts(subject=COFFEE)["bob"].belief == approx(0.9)


def test_the_closest_subject_stands_and_a_mapping_moves_only_its_author(web, foafrec):
    def overlap(source, share):
        return f"[] a rec:Overlap ; rec:source <{source}> ; rec:target <{TEA}> ; rec:proportion {share} ."

    alice = web.person("alice").says(overlap(GREEN, 0.8)).says(overlap(COFFEE, 0.3))
    alice.recommends("bob", 0.5, subject=GREEN).recommends("bob", 1, subject=COFFEE)
    web.person("bob").recommends("carol", 1, subject=GREEN)
    web.crawl()
    assert {name: x.belief for name, x in web.experts().items()} == approx({"bob": 0.4})
    assert web.experts("--mapping-rule", "swad")["bob"][:2] == approx((0.8 * 0.75, 0.2 * 0.75))
    assert "green → tea: overlap, 80%" in foafrec("explain", "bob", "-s", TEA).out


def test_several_subjects_combine_by_conjunction_or_disjunction(web):
    web.person("alice").recommends("bob", 0.8, 0.1).recommends("bob", 0.5, subject=COFFEE).recommends(
        "carol", 0.9
    )
    web.crawl()
    tea, coffee = Opinion(0.8, 0.1, 0.1), Opinion(0.5, 0, 0.5)
    [both] = web.ranking("-s", COFFEE)["experts"]
    assert opinion(both) == approx(conjunction(tea, coffee))
    either = {row["name"]: opinion(row) for row in web.ranking("-s", COFFEE, "--match", "any")["experts"]}
    assert either["bob"] == approx(disjunction(tea, coffee))
    assert either["carol"].belief == approx(0.9)
    assert web.ranking("-s", "tea") == web.ranking()


def test_a_private_opinion_replaces_the_published_one_for_its_holder_alone(web):
    alice = web.person("alice").recommends(web.person("bob").recommends("carol", 1), 0.9)
    web.person("dave").recommends(alice, 1)
    alice.knows("dave")
    web.crawl()
    distrust = Recommendation(TEA, Opinion(0, 0.7, 0.3), Mention(mailboxes=("bob@example.org",)))
    with Store() as store:
        save_private(store, alice.key.fingerprint, distrust)
    assert web.experts() == {"bob": approx(Opinion(0, 0.7, 0.3))}
    assert web.experts("--as", "dave")["bob"].belief == approx(0.9)


def test_an_empty_result_says_why(web, foafrec):
    web.person("alice").recommends("bob", 0.9, subject=COFFEE).recommends("eve", 0, 0.9, subject=GREEN)
    web.crawl()
    assert "recommendations are in coffee (1), green (1)" in foafrec("experts", "-s", TEA).out
    assert "Add --all" in foafrec("experts", "-s", GREEN).out
    assert "There are opinions in coffee" in foafrec("explain", "bob", "-s", TEA).out


def test_explain_says_where_a_chain_breaks(web, foafrec):
    web.person("alice").recommends("mallory", 0, 0.9)
    web.person("mallory").recommends(web.person("sock").recommends("crony", 1), 1)
    web.crawl()
    assert "The chain mallory → sock → crony breaks at mallory" in foafrec("explain", "crony", "-s", TEA).out


def test_usual_mistakes_get_a_next_step(web, foafrec, monkeypatch):
    assert "Did you mean 'status'?" in foafrec("staus", code=2).err
    assert "`foafrec subjects` lists" in foafrec("experts", code=2).err
    assert "foafrec crawl SEED" in foafrec("experts", "-s", TEA, code=1).err
    web.person("alice").recommends("robert", 0.9)
    web.crawl("alice", "robert")
    assert "Choose with --as" in foafrec("experts", "-s", TEA, code=1).err
    monkeypatch.setenv("FOAFREC_ME", "alice@example.org")
    assert 'Did you mean "robert"?' in foafrec("explain", "robrt", "-s", TEA, code=1).err
    assert "is the viewer" in foafrec("explain", "alice", "-s", TEA).out


def test_other_peoples_text_stays_text(web, foafrec):
    hostile = r"\u001b[2J\u202e[bold]x[/bold]\r\nforged line"
    web.person("alice").recommends(
        web.person("eve", publishes=False), 0.9, name=hostile, more=f'rdfs:comment "{hostile}"'
    )
    web.crawl()
    for command in (["experts"], ["explain", "eve@example.org"]):
        printed = foafrec(*command, "-s", TEA).out
        assert "[bold]x[/bold]" in printed
        assert not {"\x1b", "\u202e", "\r"} & set(printed)
        assert "\nforged" not in printed


def test_someone_with_no_name_goes_by_their_mailbox_except_in_what_is_published(web, foafrec, tmp_path):
    expert = "rec:expert [ foaf:mbox <mailto:Grace@example.org> ]"
    web.person("alice").says(f"[] a rec:Recommendation ; rec:field <{TEA}> ; rec:belief 0.5 ; {expert} .")
    web.crawl()
    assert list(web.experts()) == ["grace@example.org"]
    foafrec("report", "-s", TEA, "-o", tmp_path / "page.html")
    assert "grace@" not in (tmp_path / "page.html").read_text().lower()


def test_a_name_typed_in_another_encoding_is_not_found(tangle, foafrec):
    assert "No verified document mentions" in foafrec("explain", "Andr\udce9", "-s", TEA, code=1).err


def test_a_url_typed_in_another_encoding_is_named(tangle, foafrec):
    assert "terminal's encoding" in foafrec("assess", "https://example.org/caf\udce9", "-s", TEA, code=1).err
