import csv
import os
import re
import shutil
import subprocess

import networkx as nx
import pyoxigraph
import pytest
import rdflib
from lxml import etree
from pytest import approx

from foafrec.exchange.ranking import RANK
from foafrec.files import replacing
from tests.support.web import TEA

HOSTILE = '=1+1 "]; a -> b <b>&amp; \\N \\'


@pytest.fixture
def export(web, foafrec, tmp_path):
    """Alice recommends Bob, who recommends someone with an awkward name and distrusts Eve."""
    web.person("alice").recommends("bob", 0.8)
    name = HOSTILE.replace("\\", "\\\\").replace('"', '\\"')
    web.person("bob").recommends(web.person("cy", publishes=False), 0.5, name=name).recommends("eve", 0, 0.5)
    web.crawl()

    def export(file, *options):
        foafrec("export", tmp_path / file, *(() if file.endswith(".nq") else ("--subject", TEA)), *options)
        return tmp_path / file

    return export


def test_graphml_holds_the_opinions_and_the_results(export):
    graph = nx.read_graphml(export("tea.graphml"))
    graph = nx.relabel_nodes(graph, dict(graph.nodes(data="name")))
    assert {(a, b): said["belief"] - said["disbelief"] for a, b, said in graph.edges(data=True)} == {
        ("alice", "bob"): 0.8,
        ("bob", HOSTILE): 0.5,
        ("bob", "eve"): -0.5,
    }
    assert (graph.nodes[HOSTILE]["rank"], graph.nodes[HOSTILE]["belief"]) == (2, approx(0.4))
    assert len(nx.read_graphml(export("top.graphml", "--top", 1))) == 2


def test_graphml_ids_are_distinct_name_tokens(foafrec, tmp_path):
    names = ["Ann Lee", "Ann_x0020_Lee", "https://example.org/#me", "王美玲"]
    rows = "".join(f"{names[0]},{name},good\n" for name in names[1:])
    (tmp_path / "club.csv").write_text("rater,rated,rating\n" + rows, encoding="utf-8")
    foafrec("import", tmp_path / "club.csv")
    foafrec("export", tmp_path / "club.graphml", "--subject", "club", "--as", names[0])
    for tag in ("key", "node"):
        ids = [element.get("id") for element in etree.parse(tmp_path / "club.graphml").iter("{*}" + tag)]
        assert len(set(ids)) == len(ids) and all(re.fullmatch(r"[-.:\w]+", one, re.ASCII) for one in ids)
    graph = nx.read_graphml(tmp_path / "club.graphml")
    assert sorted(identifier for _, identifier in graph.nodes(data="identifier")) == names
    assert graph.out_degree(graph.graph["viewer"]) == 3


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_names_as_they_are(export):
    picture = subprocess.run(["dot", "-Tsvg", export("tea.dot")], capture_output=True, check=True).stdout
    svg = etree.fromstring(picture)
    assert HOSTILE in [text.text for text in svg.iter("{*}text")]
    assert len(svg.xpath("//*[@class='edge']")) == 3


def test_dot_escapes_names(export):
    assert r'[label="=1+1 \"]; a -> b <b>&amp;amp; \\N \\\n0.70"]' in export("tea.dot").read_text()


def test_csv_is_the_ranking_with_no_formula(export):
    rows = list(csv.DictReader(export("tea.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["name"], float(row["belief"])) for row in rows] == [
        ("bob", approx(0.8)),
        ("'" + HOSTILE, approx(0.4)),
    ]


@pytest.mark.parametrize("file", ["tea.ttl", "tea.rdf"])
def test_rdf_is_the_ranking_with_people_in_foaf(export, file):
    rows = (
        rdflib.Graph()
        .parse(export(file))
        .query(
            "SELECT ?s ?b { [] rank:position ?n; rank:belief ?b; rank:person/foaf:name ?s } ORDER BY ?n",
            initNs={"rank": RANK, "foaf": rdflib.FOAF},
        )
    )
    assert [(str(name), float(belief)) for name, belief in rows] == [
        ("bob", approx(0.8)),
        (HOSTILE, approx(0.4)),
    ]


def test_nquads_are_well_formed_even_if_a_document_is_not(export, web):
    web.person("bob").says("<#me> foaf:phone <tel:100%> ; foaf:page <http://example.org/a#b#c> .")
    web.crawl()
    quads = list(pyoxigraph.parse(path=export("all.nq")))
    assert {quad.graph_name.value for quad in quads} == {web.person(x).url for x in ("alice", "bob", "eve")}
    assert "tel:100%25" in {quad.object.value for quad in quads}


@pytest.mark.parametrize("file", ["tea.graphml", "tea.dot", "tea.csv", "tea.ttl", "all.nq"])
def test_private_opinions_leave_no_trace_unless_asked_for(export, foafrec, file):
    before = export(file).read_bytes()
    foafrec("recommend", "bob@example.org", "--subject", TEA, "--belief", 0.1, "--private")
    assert export(file).read_bytes() == before
    if file != "all.nq":
        assert export(file, "--include-private").read_bytes() != before
        assert export(file, "--include-private").stat().st_mode & 0o077 == 0


def test_a_failed_export_leaves_the_old_file(export, foafrec, tmp_path):
    before = export("tea.csv").read_bytes()
    foafrec("export", tmp_path / "tea.csv", "--subject", "nothing", code=1)
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "tea.csv") as out:
        out.write(b"half")
        raise KeyboardInterrupt
    assert (tmp_path / "tea.csv").read_bytes() == before
    assert not list(tmp_path.glob(".*"))


def test_neither_the_store_nor_a_signed_document_is_written_over(export, foafrec, tmp_path):
    for name in ("foaf.ttl", "foaf.ttl.asc"):
        (tmp_path / name).write_text("mine")
    for name in ("foaf.ttl", "store.db"):
        foafrec("export", tmp_path / name, "--format", "csv", "--subject", TEA, code=2)
    assert (tmp_path / "foaf.ttl").read_text() == "mine"
    assert foafrec("export", "--format", "dot", "--subject", TEA).out.startswith("digraph")


def test_a_file_keeps_its_permissions_whatever_the_umask(tmp_path):
    (page := tmp_path / "page").touch()
    page.chmod(0o644)
    usual = os.umask(0o077)
    try:
        with replacing(page) as out:
            out.write(b"new")
    finally:
        os.umask(usual)
    assert (page.read_bytes(), page.stat().st_mode & 0o777) == (b"new", 0o644)
