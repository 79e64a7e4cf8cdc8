from itertools import combinations
from math import dist

import networkx as nx
import pytest

from foafrec import Opinion
from foafrec.report.page import network

PRAISE, BLAME = Opinion(0.8, 0, 0.2), Opinion(0, 0.8, 0.2)


def praising(shape):
    graph = nx.relabel_nodes(nx.DiGraph(shape), str)
    nx.set_edge_attributes(graph, PRAISE, "opinion")
    return graph


@pytest.mark.parametrize(
    "shape",
    [nx.path_graph(1), nx.path_graph(2), nx.path_graph(60), nx.star_graph(60), nx.complete_graph(40)],
    ids=["alone", "pair", "chain", "star", "crowd"],
)
def test_everyone_drawn_is_in_the_picture_and_clear_of_the_rest(shape):
    graph = praising(shape)
    drawn = network.sketch(graph, "0", list(graph)[1:])
    assert len(drawn.places) == min(len(graph), network.MAX_PEOPLE)
    assert len(drawn.arrows) <= network.MAX_ARROWS
    assert all(0 < x < network.WIDTH and 0 < y < network.HEIGHT for x, y in drawn.places.values())
    assert all(dist(p, q) > 3 * network.RADIUS for p, q in combinations(drawn.places.values(), 2))


def test_a_clique_needs_praise_both_ways():
    graph = praising(nx.complete_graph(4))
    graph.edges["3", "1"]["opinion"] = BLAME
    graph.remove_edge("2", "3")
    assert [clique.members for clique in network.sketch(graph, "0", "123").cliques] == [["0", "1", "2"]]
