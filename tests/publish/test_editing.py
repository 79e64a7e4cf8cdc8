"""Changing a document that was written by hand, or by another tool."""

from pathlib import Path
from urllib.parse import urljoin

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import Graph, Namespace
from rdflib.compare import isomorphic

from foafrec import Opinion
from foafrec.model.people import Mention, mailbox_hash
from foafrec.model.subjects import Subject
from foafrec.publish.document import OwnDocument
from foafrec.publish.folder import relative, url_of
from foafrec.publish.statements import Editor
from foafrec.publish.targets import Target
from foafrec.settings import Settings
from tests.support.web import PREFIXES, TEA

REC = Namespace("https://w3id.org/foafrec/ns#")
BOB = Target(Mention("Bob", hashes=(mailbox_hash("bob@example.org"),)))
HIM = "foaf:mbox <mailto:bob@example.org>"
SAID = f"rec:field <{TEA}> ; rec:belief 0.5"
AWKWARD = (
    '# A comment. With a <bracket and a "quote.\nPREFIX ex.a: <http://example.org/a#>\n'
    '<#me> ex.a:b.c 1.5, .5, 2, "a . # b"@en-gb, """long " . \n""", \'it\\\'s.\', ex.a:d\\.e ;   # why\n'
    "\tex.a:list (1 <../up.ttl> </root>).<#x.y> ex.a:n 3.\n"
)


def document(text, name="foaf.ttl"):
    return OwnDocument(Path(name), text.encode(), Settings())


def withdrawn(before):
    editor = Editor(before, "")
    assert editor.withdraw(BOB, {TEA})
    return editor.result()


def recommended(before, comment=""):
    editor = Editor(before, "")
    editor.recommend(BOB, Subject(TEA, "Tea"), Opinion(0.9, 0, 0.1), comment)
    return editor.result()


def graph(body, syntax="turtle"):
    return Graph().parse(data=body, format=syntax, publicID="https://example.org/a/b/foaf")


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_every_other_byte_stays(saved):
    head, tail = saved(PREFIXES + AWKWARD + "\n# On Bob\n"), saved("\n" + AWKWARD).lstrip("\ufeff")
    after = recommended(document(f"{head}<#bob> rec:expert [ {HIM} ] ; {SAID} .{tail}")).body.decode()
    assert after.startswith(f"{head}<#bob> a rec:Recommendation")
    assert after.endswith(tail)
    assert after.count("\r") in (0, after.count("\n"))
    assert withdrawn(recommended(document(head))).body.decode() == head


@pytest.mark.parametrize(
    "before, after",
    [
        (f"_:r rec:expert _:b . _:b {HIM} . _:r {SAID} . <#a> <#b> <#c> .", "<#a> <#b> <#c> ."),
        (
            f"<#r> rec:expert _:b ; {SAID} . <#me> foaf:knows _:b . _:b {HIM} .",
            f"<#me> foaf:knows [ {HIM} ] .",
        ),
        (f"<#r> rec:expert <#bob> ; {SAID} . <#bob> {HIM} .", f"<#bob> {HIM} ."),
        (
            f"<#r> rec:expert <https://bob.example/#i> ; {SAID} . <https://bob.example/#i> {HIM} .",
            "<#a> a <#b> .",
        ),
        (
            f"<#r> rec:expert [ {HIM} ] ; {SAID} ; rec:field <#coffee> .",
            f"<#r> rec:expert [ {HIM} ] ; rec:belief 0.5 ; rec:field <#coffee> .",
        ),
        (
            f"<#me> <#said> [ rec:expert [ {HIM} ] ; {SAID} ] ;"
            " <#p> <../up>, </root>, <?q>, <./>, (1 'é'@fr), _:s . _:s <#p> _:s .",
            "<#me> <#p> <../up>, </root>, <?q>, <./>, (1 'é'@fr), _:s . _:s <#p> _:s .",
        ),
    ],
    ids=["scattered", "shared", "named", "webid", "two subjects", "nested"],
)
def test_withdrawing_takes_out_the_opinion_and_nothing_else(before, after):
    rest = "<#a> a <#b> .\n"
    result = withdrawn(document(PREFIXES + rest + before))
    assert isomorphic(graph(result.body), graph(PREFIXES + rest + after)), result.body.decode()


def test_replacing_keeps_what_else_was_said_of_the_opinion_and_the_person():
    text = f"[] rec:expert [ {HIM} ; foaf:homepage <bob/> ] ; {SAID} ; dct:source [ dct:title 'A talk' ] ."
    after = recommended(document(PREFIXES + text)).body.decode()
    assert "foaf:homepage <bob/>" in after
    assert 'dct:source [ dct:title "A talk" ]' in after
    assert "0.5" not in after


def test_a_file_needs_none_of_the_usual_prefixes():
    after = recommended(document('@prefix rec: <urn:other:> . <#me> rec:name "A" . # no line end'))
    assert (None, REC.belief, None) in graph(after.body)


def test_xml_keeps_its_comments_and_relative_links():
    text = f"""<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [<!ENTITY foaf "http://xmlns.com/foaf/0.1/">]>
<!-- Before -->
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="&foaf;" xmlns:r="{REC}" xml:lang="sv">
    <!-- Me -->
    <Person rdf:ID="me"><name>Åsa</name>   <img rdf:resource="../me.png"/><knows rdf:nodeID="b"/></Person>
    <Person rdf:nodeID="b"><mbox rdf:resource="mailto:bob@example.org"/></Person>
    %s
</rdf:RDF>"""
    opinion = (
        f'<r:Recommendation><r:expert rdf:nodeID="b"/><r:field rdf:resource="{TEA}"/>'
        "<r:belief>0.5</r:belief></r:Recommendation>"
    )
    replaced = recommended(document(text % opinion, "foaf.rdf"))
    assert [float(x) for x in graph(replaced.body, "xml").objects(None, REC.belief)] == [0.9]
    after = withdrawn(replaced).body.decode()
    assert isomorphic(graph(after, "xml"), graph(text % "", "xml"))
    assert all(
        part in after
        for part in ("<!-- Before -->", "<!-- Me -->", '</name>   <img rdf:resource="../me.png"/>')
    )


@given(
    st.text(
        st.characters(exclude_categories=["Cs", "Cc", "Cn"]) | st.sampled_from("\n\r\t\"'\\.#<>"), min_size=1
    ),
    st.sampled_from([("foaf.ttl", "turtle"), ("foaf.rdf", "xml")]),
)
def test_any_comment_stays_text(comment, kind):
    name, syntax = kind
    empty = graph(PREFIXES + "<urn:a> <urn:x:b> 1 .").serialize(format=syntax)
    after = recommended(document(empty, name), comment)
    assert comment in map(str, graph(after.body, syntax).objects())
    assert isomorphic(graph(withdrawn(after).body, syntax), graph(empty, syntax))


@pytest.mark.parametrize(
    "link", ["", "#a", "a", "a/b#c", "./", "./a:b", "../", "../../x", "/x", "?q", "foaf.ttl.asc"]
)
def test_a_relative_link_means_the_same_wherever_the_folder_is(link):
    base, elsewhere = url_of("foaf.ttl"), "https://example.org/a/b/c/foaf.ttl"
    assert urljoin(elsewhere, relative(urljoin(base, link), base)) == urljoin(elsewhere, link)
