"""Listing, adding, learning and removing, from the command line."""

import subprocess
import sys

import pytest
from pytest import approx

from tests.subjects.test_alignment import alignment
from tests.support.web import PREFIXES, TEA


@pytest.fixture
def shares(foafrec):
    def feeds(subject):
        report = foafrec("subjects", "show", subject, "--json").checked("subjects-show")
        return {feed["label"]: feed["proportion"] for feed in report["feeds"]}

    return feeds


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def test_listing_and_searching(web, add, foafrec):
    web.person("alice").recommends("bob", 1).recommends("carol", 1).recommends(
        "bob", 1, subject="urn:x:coffee"
    )
    web.person("bob").recommends("carol", 1)
    web.crawl()
    add(':tea skos:prefLabel "Tea"@en, "Чай"@ru . :green skos:prefLabel "Green tea"@en, "Зелёный чай"@ru .')

    def listed(*arguments):
        report = foafrec("subjects", *arguments, "--json").checked("subjects")
        return [(row["label"], row["recommendations"], row["authors"]) for row in report["subjects"]]

    assert listed() == [("Tea", 3, 2), ("coffee", 1, 1)]
    assert listed("ЧАЙ") == listed("search", "tea") == [("Tea", 3, 2), ("Green tea", 0, 0)]
    assert listed("--top", 1, "list") == [("Tea", 3, 2)]
    assert "Green tea (Зелёный чай)" in foafrec("subjects", "зеленый").out
    assert "No subject has" in foafrec("subjects", "cocoa").err


def test_show_says_why_and_for_whom(web, add, foafrec):
    web.person("alice").recommends("bob", 1, subject="urn:x:mate").says(
        f"<urn:x:mate> skos:related <{TEA}> ."
    )
    web.crawl()
    add(':sencha skos:broader :green . :green skos:closeMatch :tea ; rdfs:label "Green\\u001b[2J\\ntea" .')
    lines = foafrec("subjects", "show", "tea").out.splitlines()
    assert "alice.ttl (for 1 document only)" in lines[4]
    assert "is narrower than Green [2J tea, which is close to tea" in lines[6]


def test_adding_again_replaces_and_removing_forgets(add, foafrec, shares, tmp_path):
    add(":green skos:broader :tea .")
    add(":cha skos:exactMatch :tea .")
    assert shares("tea") == {"cha": 1}
    (source,) = foafrec("subjects", "sources", "--json").checked("subjects-sources")["sources"]
    assert (source["authority"], source["mappings"]) == ("added", 1)
    (tmp_path / "mine.ttl").unlink()
    foafrec("subjects", "remove", tmp_path / "mine.ttl")
    assert "no subject" in foafrec("subjects", "show", "tea", code=1).err
    assert "Nothing was added" in foafrec("subjects", "remove", tmp_path / "mine.ttl", code=1).err


@pytest.mark.parametrize(
    ("content", "cause"), [(":a skos:broader", "line"), (":a a :b .", "no labels and no")]
)
def test_a_bad_file_leaves_its_last_version_standing(add, file, foafrec, shares, content, cause):
    add(":green skos:broader :tea .")
    broken = file("mine.ttl", f"{PREFIXES}@prefix : <urn:x:> . {content}")
    assert cause in foafrec("subjects", "add", broken, code=1).err
    assert shares("tea") == {"green": 0.7}


def test_an_sssom_table_by_url_whatever_its_name(site, foafrec, shares):
    table = "#curie_map:\n#  x: 'urn:x:'\nsubject_id\tpredicate_id\tobject_id\n"
    url = site.put("download", table + "x:cha\tskos:closeMatch\tx:tea\ny:mate\tskos:closeMatch\tx:tea\n")
    (problem,) = foafrec("subjects", "add", url, "--json").checked("subjects-add")["problems"]
    assert problem["message"].startswith("line 5:")
    assert shares("x:tea") == {"cha": 0.85}
    assert "offline" in foafrec("--offline", "subjects", "add", url, code=1).err


def test_sssom_metadata_beside_the_table(file, foafrec, shares):
    file("m.sssom.yml", "curie_map:\n  x: 'urn:x:'\n")
    foafrec(
        "subjects", "add", file("m.sssom.tsv", "subject_id\tpredicate_id\tobject_id\nx:a\towl:sameAs\tx:b")
    )
    assert shares("b") == {"a": 1}


@pytest.mark.parametrize(("options", "expected"), [((), 0.48), (("--fuzzy",), 0.6)])
def test_an_alignments_degrees(file, foafrec, shares, options, expected):
    cell = '<entity1 rdf:resource="urn:{}"/><entity2 rdf:resource="urn:{}"/><measure>{}</measure>'.format
    foafrec("subjects", "add", file("a.rdf", alignment(cell("a", "b", 0.6), cell("b", "c", 0.8))), *options)
    assert shares("c")["a"] == approx(expected)


@pytest.mark.parametrize(
    ("name", "corpus"),
    [
        (
            "c.ttl",
            PREFIXES + f"<1> dct:subject <{TEA}>, <urn:x:b> . <2> foaf:topic <urn:x:b> ; dct:subject 'Tea' .",
        ),
        ("c.csv", f"document,subject\n1,{TEA}\n1,urn:x:b\n2,urn:x:b\n2,Tea\n2,tea\n"),
        ("wide.csv", "Document,Subject 1,Subject 2\n1,Tea,urn:x:b\n2,urn:x:b,tea\n"),
        ("corpus", f"Title\tID\tTopics\nSame\t1\t{TEA} urn:x:b\nSame\t2\turn:x:b; Tea\n"),
    ],
)
def test_learning_from_a_corpus(add, file, foafrec, shares, name, corpus):
    add(':tea skos:prefLabel "Tea" .')
    report = foafrec("subjects", "learn", file(name, corpus), "--json").checked("subjects-add")
    assert (report["documents"], report["problems"]) == (2, [])
    assert shares("tea") == {"b": 0.5}


def test_faults_in_a_corpus_are_placed(file, foafrec):
    crowded = "|".join(f"urn:x:{i}" for i in range(101))
    corpus = file("c.csv", f"document,subject\n1,urn:x:a|urn:x:b\n1,Teaa\n,urn:x:a\nindex,{crowded}\n")
    _, out, err = foafrec("subjects", "learn", corpus)
    assert "2 overlaps from 1 document" in out
    assert all(words in err for words in ('line 3: no subject is called "Teaa"', "line 4", "101 subjects"))


def test_asking_imports_nothing_heavy():
    heavy = "{'httpx', 'rdflib', 'lxml', 'pyoxigraph', 'yaml', 'numpy', 'asyncio'}"
    script = f"import sys, foafrec.subjects; print(*{heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
