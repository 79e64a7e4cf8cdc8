"""What must hold on any web. The webs are drawn from seeds, and asked through the real commands."""

import json
import os
import random
import subprocess
import sys

import networkx as nx
import pytest
from pytest import approx

from foafrec import Opinion, Snapshot, Store, ask, rank_experts
from foafrec.ask import opinion_graph
from foafrec.crawl import status
from tests.support.web import TEA

WAYS_TO_VOUCH = ({}, {"hashed": True}, {"fingerprint": True})


def ordinary(web, chance, ways=WAYS_TO_VOUCH):
    """Nine people who vouch for whom they recommend, three of them with no key. Gives the same graph."""
    signers = [web.person(name) for name in ("alice", "p1", "p2", "p3", "p4", "p5")]
    everyone = signers + [web.person(f"keyless{n}", publishes=False) for n in range(3)]
    graph = nx.DiGraph()
    for author in signers:
        for other in chance.sample(everyone, 4):
            belief = chance.randrange(1, 1000) / 1000
            disbelief = chance.choice([0, round((1 - belief) * chance.random() * 0.9, 3)])
            graph.add_edge(
                author.name, other.name, opinion=Opinion(belief, disbelief, 1 - belief - disbelief)
            )
            author.recommends(other, belief, disbelief, **(chance.choice(ways) if other.publishes else {}))
    return graph


def add_claims(web, chance, authors):
    """Have `authors` make up people, and tie everyone's names to any documents and keys."""
    honest = [person for person in web.everyone.values() if person not in authors]
    fakes = [web.person(f"fake{n}", name=chance.choice(honest).name) for n in range(4)]
    for author in (*authors, *fakes):
        for _ in range(4):
            victim, holder = chance.choice(honest), chance.choice([*honest, *fakes])
            how = {"link": chance.choice([holder.url, False]), "name": chance.choice(honest).name}
            how |= {"mailbox": victim.mailboxes[0], "fingerprint": chance.random() < 0.3}
            author.recommends(holder, *chance.choice([(1, 0), (0, 1), (0, 0)]), **how)
        author.recommends(chance.choice(fakes), 1).says(f"{victim.webid} owl:sameAs {author.webid} .")
    for fake in fakes:
        fake.recommends(chance.choice(honest), *chance.choice([(1, 0), (0, 1)])).recommends("crony", 1)


@pytest.mark.parametrize("seed", range(8))
def test_an_ordinary_web_ranks_as_its_graph_does_whatever_strangers_claim(web, sites, seed):
    chance = random.Random(seed)
    expected = {x.person: approx(x.opinion) for x in rank_experts(ordinary(web, chance), "alice")}
    web.person("alice").knows("stranger")
    web.crawl()
    assert web.experts() == expected
    before = web.ranking()

    stranger = web.person("stranger").says(f"<> rdfs:seeAlso <{web.person('p1').copied_to(sites())}> .")
    add_claims(web, chance, [stranger])
    web.crawl()
    assert web.ranking()["experts"] == before["experts"]


def test_the_graph_is_what_networkx_itself_would_build(web):
    ordinary(web, random.Random(0))
    web.crawl()
    with Store() as store:
        graph = opinion_graph(store, TEA)
    rebuilt = nx.DiGraph(graph.edges(data=True))
    assert (graph.succ, graph.adj, graph.pred) == (rebuilt.succ, rebuilt.adj, rebuilt.pred)
    assert all(graph.pred[node][author] is edge for author, node, edge in graph.edges(data=True))
    graph.remove_node(graph.graph["viewer"])
    assert len(graph) == len(rebuilt) - 1


@pytest.mark.parametrize("seed", range(8))
def test_the_claims_of_someone_faintly_trusted_have_a_faint_effect(web, seed):
    chance = random.Random(seed)
    ordinary(web, chance, [*WAYS_TO_VOUCH, {"link": False}, {"link": False, "hashed": True}])
    web.person("alice").recommends("mallory", 1e-12)
    web.crawl()
    before = web.ranking()["experts"]
    add_claims(web, chance, [web.person("mallory")])
    web.crawl()
    heard = [row for row in web.ranking()["experts"] if row["uncertainty"] < 1 - 1e-10]
    assert {row["name"]: row["belief"] for row in heard} == approx(
        {row["name"]: row["belief"] for row in before if row["uncertainty"] < 1 - 1e-10}, abs=1e-9
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_snapshot_answers_each_viewer_as_if_they_were_its_first(web, seed):
    chance = random.Random(seed)
    ordinary(web, chance, [*WAYS_TO_VOUCH, {"link": False}])
    add_claims(web, chance, [web.person("p1")] * (seed % 2))
    web.person("p2").recommends("endorsed", 0.9, node="<#r>")
    web.person("p3").rates(f"{web.person('p2').url}#r", 0.7).rates("urn:example:film", 0.5)
    web.person("p4").says(
        f"[] a rec:Recommendation ; rec:judge {web.person('judge').described()} ;"
        " rec:field rec:AnySubject ; rec:belief 0.8 ."
    )
    web.person("judge").recommends("p5", 0.5).recommends("known-to-the-judge", 0.5)
    for name in ("left", "right"):  # two equal chains
        web.person("outsider").recommends(name, 0.5)
        web.person(name).recommends("alice", 0.5)
    web.person("alice").knows("outsider").knows("p2").knows("p3").knows("p4")
    web.crawl()
    with Store() as store:
        snapshot = Snapshot(store)
        viewers = [row["url"] for row in status(store).records() if row["verdict"] == "valid"]
        alice, everyone = web.person("alice").url, {"top": 0, "include_distrusted": True}
        for viewer in chance.choices(viewers, k=12):
            asked = {"viewer": viewer}
            assert snapshot.experts(TEA, **asked, **everyone) == ask.experts(store, TEA, **asked, **everyone)
            assert snapshot.explain(alice, TEA, **asked) == ask.explain(store, alice, TEA, **asked)
            assert snapshot.show(alice, **asked) == ask.show(store, alice, **asked)


def test_neither_the_order_of_crawling_nor_the_hash_seed_matters(web, foafrec, tmp_path):
    chance = random.Random(0)
    ordinary(web, chance)
    add_claims(web, chance, [web.person("p1"), web.person("p2"), web.person("p3")])
    web.crawl()
    # Taken in one at a time and backwards, everything gets another number in the store.
    backwards, alice = tmp_path / "backwards.db", web.person("alice")
    for row in reversed(foafrec("status", "--verdict", "valid", "--json").json["documents"]):
        foafrec("crawl", "--db", backwards, "--max-depth", 0, row["url"])
        foafrec("seeds", "drop", "--db", backwards, row["url"])
    foafrec("crawl", "--db", backwards, alice.url)
    command = [sys.executable, "-m", "foafrec", "experts", "-s", TEA, "--all", "--json"]
    answers = [
        json.loads(subprocess.check_output([*command, *more], env=os.environ | {"PYTHONHASHSEED": seed}))
        for seed, more in (("1", []), ("2", ["--db", backwards]))
    ]
    assert answers[0]["rivals"]
    assert answers[0] == answers[1]
