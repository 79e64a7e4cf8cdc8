"""The guarantees where they are hardest to keep: in a crowd, under attack, and on very long chains."""

import networkx as nx
import numpy as np
import pytest
from pytest import approx

from foafrec.ranking import Evaluation
from foafrec.ranking.chains import Chains
from foafrec.settings import METHODS
from tests.ranking.networks import CROWD, network, opinions, random_opinion, says, sybils, tangle
from tests.ranking.oracle import RULES, consensus, scale, series_parallel
from tests.ranking.test_any_network import check_who_is_heard, result, trials


def extreme(rng):
    """Vacuous, dogmatic, faint and nearly certain opinions, among ordinary ones."""
    odd = [says(), says(1), says(0, 1), says(0.75, 0.25), says(1e-5), says(0, 1e-5), says(1 - 2**-20)]
    return rng.choice(odd) if rng.random() < 0.3 else random_opinion(rng)


@pytest.mark.parametrize("method", ["subjective", "levels", "credal"])
def test_the_textbook_value_with_extreme_opinions(method):
    for rng in trials(100):
        graph, expected = series_parallel(rng, rng.randint(1, 64), extreme, method)
        assert result(graph, "T", method=method) == approx(expected, abs=1e-9)


@pytest.mark.parametrize("method", METHODS)
def test_the_textbook_value_in_a_crowd_that_hangs_on_every_go_between(method):
    for rng in trials(3):
        graph, expected = series_parallel(rng, 64, lambda rng: says(rng.uniform(0.9, 0.99)), method)
        crowd = nx.relabel_nodes(tangle(rng, 400, each=4), lambda node: f"crowd {node}")
        ways = [(person, rng.choice(sorted(crowd)), 0.01) for person in sorted(graph)]
        found = Evaluation(nx.compose_all([graph, crowd, network(ways)]), "A", method=method).result("T")
        assert not found.estimated
        assert found.opinion[:3] == approx(expected, abs=1e-9)


@pytest.mark.parametrize(("count", "people"), [(30, None), (1, 400)])
def test_opinions_of_oneself_and_of_the_viewer_change_no_bit(count, people):
    for rng in trials(count):
        plain = tangle(rng, people, each=4, dogmatic=0.2)
        plain.remove_edges_from([(s, t) for s, t in plain.edges if t in (s, "A")])
        vain = plain.copy()
        vain.add_edges_from((s, t, {"opinion": extreme(rng)}) for s in sorted(plain) for t in (s, "A"))
        assert opinions(vain) == opinions(plain)


def test_a_person_who_praises_or_damns_everyone_keeps_their_result():
    for rng in trials(100):
        graph = tangle(rng, 12)
        for edge in rng.sample(sorted(graph.edges), 4):
            graph.edges[edge]["opinion"] = says(1e-4)
        person = rng.choice(sorted(set(graph) - {"A"}))
        loud = graph.copy()
        loud.add_edges_from(
            (person, p, {"opinion": rng.choice([says(1), says(0, 1)])}) for p in sorted(graph)
        )
        assert result(loud, person) == approx(result(graph, person), abs=1e-12)


def test_every_critic_is_heard_among_extreme_opinions():
    for rng in trials(40):
        graph = tangle(rng, 12, each=4)
        for edge in sorted(graph.edges):
            graph.edges[edge]["opinion"] = rng.choice([says(1), says(1e-3), says(0.5, 0.2), says(0, 0.9)])
        check_who_is_heard(graph)


SHAPES = {
    "ring": lambda size: nx.cycle_graph(size).edges,
    "star": lambda size: nx.star_graph(size - 1).edges,
    "ladder": lambda size: nx.ladder_graph(size // 2).edges,
    "grid": lambda size: nx.convert_node_labels_to_integers(nx.grid_2d_graph(size // 30 + 2, 30)).edges,
}


@pytest.mark.parametrize("shape", SHAPES)
def test_3000_fakes_of_any_shape_get_no_more_than_their_ways_in(shape):
    ways = [edge for i in range(5) for edge in (("A", f"h{i}", 0.5), (f"h{i}", f"fake {i * 6}", 0.5))]
    limit = consensus([(0.25, 0, 0.75)] * 5)[0]

    def highest(size):
        praise = [
            (f"fake {s}", f"fake {t}", 1) for pair in SHAPES[shape](size) for s, t in (pair, pair[::-1])
        ]
        return max(x.belief for p, x in opinions(network(ways, praise)).items() if p.startswith("fake"))

    assert highest(3000) <= highest(30) + 1e-9 <= limit + 2e-9


class TestVeryLongChains:
    WAY = tuple((f"w{i}", f"w{i + 1}", 0.999) for i in range(300))

    @pytest.mark.parametrize("method", METHODS)
    def test_chains_that_part_far_away_have_the_textbook_value(self, method):
        branch = [(f"v{i}", f"v{i + 1}", 0.99) for i in range(50)]
        graph = network("A w0 .9, A T .2, w200 v0 .8, v50 T d.7, w300 T .6, w100 T .3", self.WAY, branch)
        discount, fuse = RULES[method]

        def behind(beliefs, said):
            for belief in beliefs:
                said = discount((belief, 0, 1 - belief), said)
            return said

        fork = fuse([behind([0.999] * 100, (0.6, 0, 0.4)), behind([0.8, *[0.99] * 50], (0, 0.7, 0.3))])
        far = fuse([(0.3, 0, 0.7), behind([0.999] * 100, fork)])
        expected = fuse([(0.2, 0, 0.8), behind([0.9, *[0.999] * 100], far)])
        graph.add_nodes_from((person, {"ranked": person == "T"}) for person in list(graph))
        assert result(graph, "T", method=method) == approx(expected, abs=1e-9)

    def test_distrust_lowers_a_voice_however_far_along(self):
        graph = network("A w0 .9, A T .2, A w150 d.9, w300 T 1", self.WAY)
        graph.add_nodes_from((f"w{i}", {"ranked": False}) for i in range(301))
        voice = 0.9 * 0.999**150
        lowered = consensus([(voice, 0, 1 - voice), (0, 0.9, 0.1)])
        explanation = Evaluation(graph, "A").explain("T")
        expected = consensus([(0.2, 0, 0.8), scale(lowered, (0.999**150, 0, 0))])
        assert explanation.result.opinion[:3] == approx(expected, abs=1e-6)
        assert explanation.derivation.opinion == approx(explanation.result.opinion)

    def test_hundreds_of_long_chains_to_each_of_many_people_still_add_up(self):
        graph = network([("A", f"T{i}", 0.9) for i in range(20)])
        for way in range(100):
            people = ["A", *(f"w{way} {i}" for i in range(60))]
            nx.add_path(graph, people, opinion=says(0.9))
            graph.add_edges_from(((people[-1], f"T{i}") for i in range(20)), opinion=says(0.9))
        expected = consensus([(0.9, 0, 0.1), *[(0.9**61, 0, 1 - 0.9**61)] * 100])
        found = [x for x in Evaluation(graph, "A").ranking() if x.person.startswith("T")]
        assert {x.estimated for x in found} == {False, True}
        assert all(x.opinion[:3] == approx(expected) for x in found)

    def test_nobody_far_behind_a_disputed_person_has_more_than_they_have(self):
        disputed = "A G .8, A C .9, C G d.9, A X .95, X G .99, A Y .9, Y X d.99, G w0 1"
        found = opinions(network(disputed, self.WAY, CROWD))
        assert found["w300"].belief == approx(found["G"].belief * 0.999**300)

    def test_a_result_is_an_estimate_if_the_way_round_was_given_up(self):
        way = [(f"w{i}", f"w{i + 1}", 1) for i in range(1500)]
        web, praise = ("A B .9, A w0 .8, w1500 B d.99", way), [("B", f"w{i}", 1) for i in range(1501)]
        assert not Evaluation(network(*web), "A").result("B").estimated
        assert Evaluation(network(*web, praise), "A").result("B").estimated

    def test_detours_are_the_strongest_chains_of_the_network_without_the_person(self):
        for rng in trials(3):
            grid = nx.convert_node_labels_to_integers(nx.grid_2d_graph(3, 100)).edges
            links = [(f"g{s}", f"g{t}", rng.uniform(0.99, 1)) for pair in grid for s, t in (pair, pair[::-1])]
            graph = network("A g0 .9, A g299 .5", links)
            whole, names = Evaluation(graph, "A")._network, sorted(graph)
            for person in rng.sample(range(1, len(graph)), 3):
                silent = graph.copy()
                silent.remove_edges_from(list(graph.out_edges(names[person])))
                others = np.delete(np.arange(len(graph)), person)
                chains = Chains(whole, np.array([[person]]), others * 0, others)
                expected = Evaluation(silent, "A")._network.cost[others]
                assert chains.cost[chains.nodes(others * 0, others)].tolist() == expected.tolist()


class TestNothingTipsTheChoice:
    def test_a_negligible_opinion_does_not_change_how_the_only_recommender_is_heard(self):
        web = "A B .3, A C .6, B K .58, C K .9, K M d.9, C M .56, M N .52, N T .55"
        assert result(network(web, "A X 1e-8, X T d.5"), "T") == approx(result(network(web), "T"), abs=1e-7)

    @pytest.mark.parametrize("size", [30, 3000])
    def test_a_sybil_group_does_not_use_up_the_parallel_paths(self, size):
        web = "A B .9, A C .5, B D .66, D C .82, A M .46, M T .9, C E .7"
        one, many = (result(network(web, sybils(n, "E", "M", 0, 1)), "T") for n in (1, size))
        assert many == approx(one, abs=1e-9)
