from itertools import combinations
from math import dist

import networkx as nx
import pytest

from foafrec import Opinion
from foafrec.report.page import layout, network, triangle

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
    sketch = network.sketch(graph, "0", list(graph)[1:])
    assert len(sketch.people) == min(len(graph), network.MAX_PEOPLE)
    assert len(sketch.arrows) <= network.MAX_ARROWS
    assert {arrow.target for arrow in sketch.arrows} | {"0"} == set(sketch.people)
    for canvas in layout.layouts(sketch):
        points = canvas.positions.values()
        assert all(0 < x < canvas.width and 0 < y < canvas.height for x, y in points)
        assert all(dist(p, q) > 3 * layout.RADIUS for p, q in combinations(points, 2))


def test_a_clique_needs_praise_both_ways():
    graph = praising(nx.complete_graph(4))
    graph.edges["3", "1"]["opinion"] = BLAME
    graph.remove_edge("2", "3")
    sketch = network.sketch(graph, "0", "123")
    assert sketch.cliques == [["0", "1", "2"]]
    one_way = {(x.source, x.target, x.kind) for x in sketch.arrows if not x.mutual}
    assert one_way == {("3", "1", "against"), ("1", "3", "for"), ("3", "2", "for")}
    assert sketch.opinions_left_out == 0


@pytest.mark.parametrize("opinion", [Opinion(1, 0, 0), Opinion(0, 0, 1), PRAISE, BLAME])
def test_tied_dots_do_not_overlap(opinion):
    dots = triangle.dots([opinion] * 50)
    assert len(dots) == triangle.MAX_DOTS and dots[0].drawn == triangle.point(opinion)
    assert all(dist(p.drawn, q.drawn) > 2 * triangle.RADIUS for p, q in combinations(dots, 2))
