import random

import networkx as nx
import pytest
from pytest import approx

from foafrec import Opinion
from foafrec.model.derivations import Chain, Explanation, Fusion, Said, Scaling
from foafrec.ranking import Evaluation
from foafrec.settings import METHODS
from tests.ranking.networks import network, opinions, random_opinion, says, sybils, tangle
from tests.ranking.oracle import RULES


def explain(person, *parts):
    return Evaluation(network(*parts), "A").explain(person)


def worked_out(derivation, method, used):
    """The derivation's value by the textbook, checking each step and noting each edge in `used`."""
    discount, fuse = RULES[method]
    if isinstance(derivation, Said):
        used.append((derivation.source, derivation.target))
    if isinstance(derivation, Said | Scaling):
        return derivation.opinion[:3]
    parts = [worked_out(part, method, used) for part in derivation.parts]
    ends = [(part.source, part.target) for part in derivation.parts]
    if isinstance(derivation, Fusion):
        assert set(ends) == {(derivation.source, derivation.target)}
        value = fuse(parts)
    else:
        assert [source for source, _ in ends] == [derivation.source, *(target for _, target in ends[:-1])]
        assert not any(isinstance(part, Chain) for part in derivation.parts)
        value = parts.pop()
        for trust in reversed(parts):
            value = discount(trust, value)
    assert derivation.opinion[:3] == approx(value, abs=1e-9)
    return value


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("count", "people"), [(12, None), (1, 700)])
def test_any_derivation_adds_up_to_the_result_and_uses_no_opinion_twice(method, count, people):
    for rng in map(random.Random, range(count)):
        evaluation = Evaluation(tangle(rng, people, each=5), "A", method=method)
        ranking = evaluation.ranking()
        for ranked in ranking[:: 1 + len(ranking) // 25]:
            explanation, used = evaluation.explain(ranked.person), []
            assert explanation.result == ranked
            if explanation.derivation:
                assert worked_out(explanation.derivation, method, used) == approx(
                    ranked.opinion[:3], abs=1e-9
                )
                assert (explanation.derivation.source, explanation.derivation.target) == ("A", ranked.person)
            assert len(used) == len(set(used))
        assert any(ranked.estimated for ranked in ranking) == bool(people)


def test_so_does_an_estimate_in_a_deep_network():
    rng, graph = random.Random(1), network("A 0 .9, A 1 .9, A 2 .9")
    for i in range(500):
        for step in rng.sample(range(-5, 12), 4):
            graph.add_edge(str(i), str(abs(i + step)), opinion=rng.choice([says(0.99), random_opinion(rng)]))
    evaluation = Evaluation(graph, "A")
    estimates = [
        ranked for ranked in evaluation.ranking() if ranked.estimated and ranked.opinion.uncertainty < 1
    ]
    assert len(estimates) > 100
    for ranked in estimates[::10]:
        derivation = evaluation.explain(ranked.person).derivation
        assert worked_out(derivation, "subjective", []) == approx(ranked.opinion[:3], abs=1e-9)


def test_voices_come_with_their_worth_and_the_publishers_base_rate():
    graph = network("A B .5, A C .9, C T d.9")
    graph.add_edge("B", "T", opinion=Opinion(0.8, 0, 0.2, base_rate=0.1))
    critic, friend = Evaluation(graph, "A").explain("T").voices
    assert (critic.recommender, critic.worth) == ("C", approx((0, 0.81, 0.19, 0.5)))
    assert (friend.said.base_rate, friend.worth) == (0.1, approx((0.4, 0, 0.6, 0.5)))


def scalings(derivation):
    if isinstance(derivation, Chain | Fusion):
        return [step for part in derivation.parts for step in scalings(part)]
    return [derivation] * isinstance(derivation, Scaling)


def test_a_scaled_voice_names_its_weightiest_critic():
    web = "A B .9, B M .9, A M d.9, M Y .9, B Y .1, B C .5, C Y .1, C M d.1"
    (scaling,) = scalings(explain("Y", web).derivation)
    assert (scaling.source, scaling.critic) == ("M", "A")
    assert scaling.opinion.belief == approx(opinions(network(web))["M"].belief / 0.81)


def test_if_no_recommender_matters_the_one_whom_they_all_rest_on_does():
    explanation = explain("T", "A B .9, B E .3", sybils(12, "E", "T", 0.99))
    assert (explanation.decisive, explanation.without_decisive) == ("E", says())


def test_what_was_set_aside_and_why():
    explanation = explain("T", "A T .5, T T 1, T fan 1, fan T 1, A foe d1, foe T d1, A B .5, B T 0")
    assert dict(explanation.set_aside) == {
        "B": "it is neither for nor against",
        "T": "an opinion of oneself does not count",
        "fan": "its author is reached only through the person it is about",
        "foe": "no chain of belief reaches its author",
    }


def test_someone_with_no_result_still_has_their_reasons():
    explanation = explain("T", "A B d.5, B T 1")
    assert (explanation.result, explanation.derivation) == (None, None)
    assert explanation.set_aside == (("B", "no chain of belief reaches its author"),)
    assert explain("nobody", "A B .5") == Explanation(None)


def test_the_result_without_the_decisive_recommender_is_that_of_the_network_without_their_opinion():
    for rng in map(random.Random, range(15)):
        graph = tangle(rng)
        person = rng.choice(list(opinions(graph)))
        explanation, without = Evaluation(graph, "A").explain(person), {}
        for voice in explanation.voices:
            rest = nx.restricted_view(graph, [], [(voice.recommender, person)]).copy()
            without[voice.recommender] = opinions(rest).get(person, says())
        shifts = {
            who: abs(x.expectation - explanation.result.opinion.expectation) for who, x in without.items()
        }
        if max(shifts.values()) >= 0.005:
            assert explanation.without_decisive == approx(without[explanation.decisive], abs=1e-9)
            assert shifts[explanation.decisive] == approx(max(shifts.values()))


def test_no_member_of_a_loud_sybil_group_is_decisive():
    assert explain("T", "A E .8, A B .5, B T .5", sybils(3000, "E", "T")).decisive == "B"


def test_a_contradiction_has_two_sides():
    explanation = explain("T", "A B .9, A C .8, A D .9, B T 1, C T d1, D T .1")
    assert explanation.result.contradiction == approx(0.7)
    assert [voice.recommender for voice in explanation.sides] == ["B", "C"]


def test_so_so_is_no_contradiction():
    explanation = explain("T", "A B 1, A C 1", [("B", "T", 0.45, 0.45), ("C", "T", 0.5, 0.4)])
    assert (explanation.result.contradiction, explanation.sides) == (0, None)
