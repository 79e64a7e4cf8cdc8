"""The opinion graph, for Gephi and Graphviz."""

import io
import re
from collections.abc import Callable, Iterator

import networkx as nx

from foafrec.ask import Inquiry
from foafrec.ask.results import Experts
from foafrec.exchange.ranking import numbers
from foafrec.identity.opinions import is_thing

_NOT_IN_A_TOKEN = re.compile(r"[^-.:\w]|_(?=x)", re.ASCII)
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def plain_graph(
    inquiry: Inquiry, ranking: Experts, clean: Callable[[str], str], *, whole: bool
) -> "nx.DiGraph[str]":
    """With numbers and `clean` text for attributes.

    Unless `whole`, just the viewer and those who are ranked.
    """
    source, viewer = inquiry.graph, inquiry.viewer.id
    results = {x.person.id: {"rank": x.rank, **numbers(x)} for x in ranking.experts}
    kept = set(source) if whole else {viewer, *results}
    kept |= {  # those who are heard on a referral alone, and so are not ranked
        node
        for node, raters in source.pred.items()
        if not kept.isdisjoint(source.successors(node)) and all(x["opinion"] is None for x in raters.values())
    }
    kept |= {
        node
        for node in filter(is_thing, source)
        if not (kept.isdisjoint(source.predecessors(node)) or kept.isdisjoint(source.successors(node)))
    }
    ids = {node: clean(node) for node in sorted(kept)}
    graph: nx.DiGraph[str] = nx.DiGraph(viewer=ids[viewer], subject=clean(inquiry.subject.uri))
    for node, plain in ids.items():
        kind = "viewer" if node == viewer else "thing" if is_thing(node) else "person"
        name = clean(inquiry.person(node).name)
        graph.add_node(plain, name=name, label=name, kind=kind, **results.get(node, {}))
    for author in ids:
        for person in sorted(kept.intersection(source.successors(author))):
            edge = source.edges[author, person]
            graph.add_edge(
                ids[author],
                ids[person],
                **{
                    prefix + mass: float(getattr(edge[name], mass))
                    for name, prefix in (("opinion", ""), ("referral", "referral_"))
                    if edge.get(name)
                    for mass in ("belief", "disbelief", "uncertainty")
                },
            )
    return graph


def as_graphml(graph: "nx.DiGraph[str]") -> str:
    """A node's `id` must be an XML name token, so its `identifier` is the one that other output gives."""
    tokens = {node: _NOT_IN_A_TOKEN.sub(lambda found: f"_x{ord(found[0]):04X}_", node) for node in graph}
    renamed = nx.relabel_nodes(graph, tokens)
    for node, token in tokens.items():
        renamed.nodes[token]["identifier"] = node
    renamed.graph["viewer"] = tokens[graph.graph["viewer"]]
    out = io.BytesIO()
    nx.write_graphml(renamed, out)
    return out.getvalue().decode()


def as_dot(graph: "nx.DiGraph[str]") -> Iterator[str]:
    """Belief is a solid line, disbelief a dashed red one and a referral dotted. The viewer is ringed."""
    yield "digraph opinions {\n  rankdir=LR\n  node [shape=box, style=rounded]\n"
    for node, about in graph.nodes(data=True):
        score = f"\\n{about['expectation']:.2f}" if "expectation" in about else ""
        looks = {"viewer": ", peripheries=2", "thing": ", shape=note"}.get(about["kind"], "")
        yield f'  "{_dot(node)}" [label="{_dot(about["name"])}{score}"{looks}]\n'
    for author, person, said in graph.edges(data=True):
        if "belief" not in said:
            looks = f'label="referral {said["referral_belief"]:.2f}", style=dotted'
        elif said["disbelief"] > said["belief"]:
            looks = f'label="−{said["disbelief"]:.2f}", style=dashed, color=red'
        else:
            looks = f'label="{said["belief"]:.2f}"'
        numbers = "".join(f', {name}="{value}"' for name, value in said.items())
        yield f'  "{_dot(author)}" -> "{_dot(person)}" [{looks}{numbers}]\n'
    yield "}\n"


def _dot(text: str) -> str:
    return text.translate(_DOT_ESCAPES)
