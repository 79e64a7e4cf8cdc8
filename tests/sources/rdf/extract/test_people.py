"""Who is described, who signed, and where a document leads."""

from hashlib import sha1

import pytest

from foafrec.model.people import Mention
from foafrec.sources.rdf.extract import RdfDocument
from tests.support.documents import ALICE, BOB, FINGERPRINT, KEY, URL, describe, read, signed

HERE = "https://example.org/alice/"
B0B = "B0B0" * 10
BY_X = f"[] rec:recommender _:x ; rec:expert {BOB} ; rec:field <urn:tea> ; rec:belief 1 . "


def digest(text):
    return sha1(text.encode()).hexdigest()


def friend(properties, more=""):
    (person,) = signed(f"<#me> foaf:knows _:b . _:b {properties} . {more}").people
    return person


@pytest.mark.parametrize(
    "properties",
    [
        "foaf:mbox <mailto:bob@example.org>",
        "foaf:mbox <MAILTO:bob%40example.org?subject=hi>",
        "foaf:mbox <mailto: bob@example.org>",
        "foaf:mbox <bob@example.org>",
        'foaf:mbox " bob@example.org "',
        'foaf:mbox "mailto:bob@example.org"@en',
        'foaf:mbox "Bob <bob@example.org>"',
        "vcard:hasEmail [ a vcard:Home ; vcard:value <mailto:bob@example.org> ]",
        '<https://schema.org/email> "bob@example.org"',
    ],
)
def test_ways_to_give_a_mailbox(properties):
    assert friend(properties).mailboxes == ("bob@example.org",)


def test_two_mailboxes_in_one_mailto():
    assert friend("foaf:mbox <mailto:b@example.org, a@example.org>").mailboxes == (
        "a@example.org",
        "b@example.org",
    )


def test_a_hash_in_any_dress():
    assert friend(f'foaf:mbox_sha1sum " {"AB" * 10} {"ab" * 10}\\n"@en').hashes == ("ab" * 20,)


@pytest.mark.parametrize(
    "properties",
    [
        f'foaf:mbox_sha1sum "{digest("")}"',
        f'foaf:mbox_sha1sum "{digest("mailto:")}"',
        "foaf:mbox <mailto:>, <https://example.org/@bob>, ''",
        'wot:hasKey [ wot:hex_id "B0B0B0B0" ]',
        "rdfs:seeAlso <file:///etc/passwd>, <>",
    ],
)
def test_what_identifies_nobody(properties):
    assert signed(f'<#me> foaf:knows [ foaf:name "Bob" ; {properties} ] .').people == ()


@pytest.mark.parametrize(
    ("properties", "more"),
    [
        (f'wot:fingerprint "{"b0b0 " * 10}"', ""),
        (f'wot:fingerprint "{"B0:" * 19}B0"', ""),
        (f'wot:hasKey [ a wot:PubKey ; wot:fingerprint "{B0B}" ]', ""),
        (f"wot:hasKey <openpgp4fpr:{B0B}>", ""),
        ("a foaf:Person", f'[] wot:fingerprint "0x{B0B}" ; wot:identity _:b .'),
    ],
)
def test_ways_to_give_a_fingerprint(properties, more):
    assert friend(properties, more) == Mention(fingerprints=(B0B,))


@pytest.mark.parametrize(
    ("properties", "name"),
    [
        ('foaf:name "Robert"@fr, "Bob"@en ; foaf:nick "b"', "Bob"),
        ('foaf:givenname "Bob" ; foaf:family_name "Ray"', "Bob Ray"),
        ('vcard:fn "  Bob\\n Ray"', "Bob Ray"),
        ('foaf:name "" ; foaf:nick "b"', "b"),
        ('foaf:name "B\\u001b[2Job\\u202e\\u009b"', "B [2Job"),
        ('foaf:name "می\u200cخواهم"', "می\u200cخواهم"),
        (f'foaf:name "{"b" * 5000}"', "b" * 199 + "…"),
    ],
)
def test_names(properties, name):
    assert friend(f"{properties} ; rdfs:seeAlso <bob>").name == name


def test_a_friend_with_only_a_webid_is_followed():
    described = describe(ALICE + "<#me> foaf:knows <../bob/card#me> .")
    assert described.links == ["https://example.org/bob/card"]
    assert described.content(KEY).people[0].webid == "https://example.org/bob/card#me"


def test_a_friend_named_within_the_document_does_not_vouch_for_its_signer():
    (bob,) = signed('<#bob> a foaf:Person ; foaf:name "Bob" .').people
    assert bob == Mention("Bob", webid=URL + "#bob")


def test_same_as_merges_nobody():
    people = signed(
        f"<#me> foaf:knows _:b, _:c . _:b foaf:mbox 'b@b' ; owl:sameAs _:c . _:c wot:fingerprint '{B0B}' ."
    ).people
    assert set(people) == {Mention(mailboxes=("b@b",)), Mention(fingerprints=(B0B,))}


def test_a_bare_node_borrows_only_a_name_and_a_link():
    content = signed(f"""<#me> foaf:knows [ foaf:name "Bob" ; foaf:mbox "B@b", "c@c" ; rdfs:seeAlso <bob> ] .
        [] rec:expert [ foaf:mbox_sha1sum "{digest("mailto:b@b")}" ] ; rec:field <t> ; rec:belief 1 .""")
    assert content.recommendations[0].expert == Mention(
        "Bob", hashes=(digest("mailto:b@b"),), links=(HERE + "bob",)
    )


def test_a_node_with_one_key_does_not_borrow_the_link_of_another():
    people = signed(f"""[] foaf:mbox "b@b" ; wot:fingerprint "{"C" * 40}" ; rdfs:seeAlso <old> .
        [] foaf:mbox "b@b" ; wot:fingerprint "{B0B}" .""").people
    assert {person.fingerprints[0]: person.links for person in people}[B0B] == ()


@pytest.mark.parametrize(
    "turtle",
    [
        "_:x foaf:mbox <mailto:ALICE@example.org> .",
        *(
            f'_:x foaf:mbox_sha1sum "{digest(text)}" .'
            for text in ("mailto:alice@example.org", "mailto:Alice@example.org", "alice@example.org")
        ),
        f'_:x wot:hasKey [ wot:fingerprint "{FINGERPRINT.lower()}" ] .',
        f'_:x wot:fingerprint "{"5" * 40}" .',  # a subkey's
        "<> foaf:maker _:x . _:x foaf:mbox 'home@example.org' .",
        "<> foaf:primaryTopic _:x .",
        "_:x foaf:made <> .",
        "<http://old.example/foaf> a foaf:PersonalProfileDocument ; foaf:maker _:x .",
        "<> foaf:maker _:x . [] a wot:User ; foaf:mbox 'alice@example.org' .",
        f"<> foaf:maker _:x . _:x foaf:mbox 'alice@example.org' ; wot:fingerprint '{B0B}' .",  # old key
        "",
    ],
)
def test_who_is_the_signer(turtle):
    content = describe(f'_:x foaf:name "X" . {BY_X} {turtle}').content(KEY)
    assert (content.author.name, len(content.recommendations), content.problems) == ("X", 1, ())
    assert [person.name for person in content.people] == ["Bob"]


@pytest.mark.parametrize(
    "turtle",
    [
        ALICE,
        ALICE + "<#me> owl:sameAs _:x .",
        "_:x foaf:mbox 'carol@example.org' .",
        f"<> foaf:maker _:x . _:x wot:fingerprint '{B0B}' .",
        "<> foaf:maker _:x . _:x foaf:mbox 'carol@example.org' . [] foaf:mbox 'alice@example.org' .",
        ALICE + f"_:x foaf:mbox 'alice@example.org' ; wot:fingerprint '{B0B}' .",
    ],
)
def test_a_recommendation_by_anyone_else_is_dropped(turtle):
    content = describe(f'_:x foaf:name "X" . {BY_X} {turtle}').content(KEY)
    assert content.recommendations == ()
    assert content.problems == (
        ("not-the-signer", "Dropped the recommendation of Bob: it is by X, who is not the signer."),
    )


@pytest.mark.parametrize(
    "turtle",
    [
        "<> wot:assurance <foaf.asc> . <photo> wot:assurance <photo.asc> .",
        f"<{URL}> wot:assurance <{URL}.asc> .",
        "<http://old.example/foaf> wot:assurance <foaf.asc> .",
        '[] wot:assurance " foaf.asc" . <#me> rdfs:seeAlso <bob> . <bob> wot:assurance <bob.asc> .',
    ],
)
def test_where_the_signature_is(turtle):
    assert describe(turtle).signatures == (URL + ".asc",)


@pytest.mark.parametrize(
    "turtle",
    [
        "<#me> wot:hasKey [ wot:pubkeyAddress <key> ] .",
        "<#me> wot:pubkeyAddress 'key' .",
        "<#me> wot:hasKey <key> .",
        "[] wot:identity <#me> ; wot:pubkeyAddress <key> .",
        "[] wot:identity [ a wot:User ] ; wot:pubkeyAddress <key> .",
    ],
)
def test_where_the_key_is(turtle):
    friends_key = "<#me> foaf:knows [ wot:hasKey [ wot:pubkeyAddress <bob.key> ] ] ."
    assert describe(ALICE + turtle + friends_key).keys == (HERE + "key",)


def test_the_apparent_author_gives_the_mailboxes_to_look_keys_up_by():
    assert describe(f"[] foaf:mbox 'a@example.org' ; foaf:knows {BOB} .").mailboxes == ("a@example.org",)


def test_a_document_from_the_network_never_leads_to_a_file():
    turtle = """@base <file:///home/> . <> wot:assurance <a.asc> ; rdfs:seeAlso <a>, "file:///b" .
        <#me> foaf:knows <c#me> ; wot:pubkeyAddress <key> ."""
    remote, local = describe(turtle), describe(turtle, "file:///home/")
    assert (remote.links, remote.signatures, remote.keys) == ([], (), ())
    assert (len(local.links), len(local.signatures), len(local.keys)) == (3, 1, 1)


def test_links_come_in_order_of_relevance():
    described = describe(f"""{ALICE} <> rdfs:seeAlso <m> . <#me> rdfs:seeAlso <n n#x> .
        <#me> foaf:knows [ rdfs:seeAlso <a> ] .
        [] rec:expert [ rdfs:seeAlso <z> ] ; rec:field <t> ; rec:belief 1 .""")
    assert described.links == [HERE + name for name in ("z", "m", "n%20n", "a")]
    assert described.content(KEY).own_links == (HERE + "m", HERE + "n%20n")


def test_a_solid_profile():
    content = describe("""<> a foaf:PersonalProfileDocument ; foaf:primaryTopic <#me> .
        <#me> vcard:fn "Alice" ; vcard:hasEmail <#id1> ; foaf:isPrimaryTopicOf <more> .
        <#id1> a vcard:Work ; vcard:value <mailto:alice@example.org> .""").content(KEY)
    assert content.author == Mention("Alice", ("alice@example.org",), webid=URL + "#me")
    assert (content.people, content.own_links) == ((), (HERE + "more",))


@pytest.mark.parametrize(
    "context",
    ['"https://schema.org"', '["https://www.w3.org/ns/activitystreams", "https://w3id.org/security/v1"]'],
)
def test_profiles_in_json_ld(context):
    triples = read(f'{{"@context": {context}, "id": "#me", "type": "Person", "name": "Alice"}}').triples
    assert RdfDocument(triples, URL).content(None).author == Mention("Alice", webid=URL + "#me")
