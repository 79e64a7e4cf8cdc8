import pytest

from foafrec.errors import Unreadable
from foafrec.model.subjects import Mapping, Relation
from foafrec.subjects.alignment import is_alignment, read_alignment

ENDS = '<entity1 rdf:resource="urn:a"/><entity2 rdf:resource="urn:b"/>'


def alignment(*cells, doctype='<!DOCTYPE rdf:RDF SYSTEM "align.dtd">', encoding="utf-8"):
    lines = "".join(f"<map><Cell>{cell}</Cell></map>\n" for cell in cells)
    return f"""<?xml version="1.0" encoding="{encoding}"?>{doctype}
<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment"
  xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:edoal="http://ns.inria.org/edoal/1.0/#"><Alignment>
{lines}</Alignment></rdf:RDF>""".encode(encoding)


def read(*cells, **how):
    body = alignment(*cells, **how)
    assert is_alignment(body)
    vocabulary, problems = read_alignment(body, "file:///a.rdf")
    return list(vocabulary.mappings), [problem.message for problem in problems]


@pytest.mark.parametrize(
    ("written", "relation"),
    [
        ("=", "exact"),
        ("&lt;", "broader"),
        ("&gt;", "narrower"),
        ("fr.inrialpes.exmo.align.impl.rel.SubsumeRelation", "narrower"),
        ("skos:closeMatch", "close"),
    ],
)
def test_relations(written, relation):
    cell = f'{ENDS}<measure rdf:datatype="xsd:float"> 0.8 </measure><relation>{written}</relation>'
    assert read(cell) == ([Mapping("urn:a", "urn:b", Relation(relation), 0.8)], [])


def test_incompatible_entities_do_not_overlap():
    mappings, _ = read(f"{ENDS}<relation>%</relation>")
    assert [(m.source, m.degree) for m in mappings] == [("urn:a", 0), ("urn:b", 0)]


def test_named_edoal_entities_and_entity_references_in_utf_16():
    cell = '<entity1><edoal:Class rdf:about="&x;a"/></entity1><entity2 rdf:resource="&x;b"/>'
    mappings, _ = read(cell, doctype='<!DOCTYPE rdf:RDF [<!ENTITY x "urn:">]>', encoding="utf-16")
    assert mappings == [Mapping("urn:a", "urn:b", Relation.EXACT, 1)]


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (f"{ENDS}<measure>7</measure>", "from 0 to 1"),
        (f"{ENDS}<relation>~</relation>", 'not "~"'),
        ('<entity1 rdf:resource="urn:a"/>', "no entity2"),
        (
            '<entity1><edoal:Class><edoal:and/></edoal:Class></entity1><entity2 rdf:resource="urn:b"/>',
            "no URI",
        ),
    ],
)
def test_a_faulty_cell_is_reported_with_its_line(cell, words):
    mappings, (message,) = read(ENDS, cell, ENDS)
    assert len(mappings) == 2
    assert message.startswith("line 5: ") and words in message


def test_a_file_cut_short():
    with pytest.raises(Unreadable, match="line 4"):
        read_alignment(alignment(ENDS)[:-30], "file:///a.rdf")


def test_external_entities_are_not_read(tmp_path):
    (tmp_path / "private").write_text("0.5")
    doctype = f'<!DOCTYPE rdf:RDF [<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    with pytest.raises(Unreadable):
        read(f"{ENDS}<measure>&x;</measure>", doctype=doctype)
