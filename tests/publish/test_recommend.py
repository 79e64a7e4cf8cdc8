import errno
import io
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from pytest import approx
from rdflib import RDF, Namespace, URIRef

from foafrec import Opinion
from foafrec.model.people import mailbox_hash
from foafrec.publish import recommend
from foafrec.settings import Settings
from foafrec.store import Store
from tests.support.gpg import gpg
from tests.support.web import PREFIXES, TEA, Signer

REC = Namespace("https://w3id.org/foafrec/ns#")
COFFEE = "urn:example:coffee"
BOB = ("bob@example.org", "--name", "Bob")


def names(me):
    return set(me.graph.subjects(RDF.type, REC.Recommendation))


def test_a_url_is_verified_and_vouched_for_and_counts_at_once(me_in_each_syntax, web):
    me, bob = me_in_each_syntax, web.person("bob").recommends("carol", belief=0.5)
    web.publish()
    comment = 'He said "<é> & \\ it",\nand more.'
    assert "bob@example.org" in me.recommend(bob.url, "--word", "strong", "--comment", comment).out
    me.assert_publishable()
    assert all(part in me.text for part in (bob.key.fingerprint, bob.url, mailbox_hash("bob@example.org")))
    assert comment in map(str, me.graph.objects())
    assert {name: x.belief for name, x in web.experts().items()} == approx({"bob": 0.8, "carol": 0.4})


@pytest.mark.parametrize(
    "options, opinion",
    [
        (("--belief", 0.7, "--disbelief", 0.1), (0.7, 0.1, 0.2)),
        (("--disbelief", 1), (0, 1, 0)),
        (("--belief", "70%", "--disbelief", "0,1"), (0.7, 0.1, 0.2)),
        (("--belief", "strong"), (0.8, 0, 0.2)),
        (("--belief", "1e-7"), (1e-7, 0, 1 - 1e-7)),
        (("--positive", 7, "--negative", 1), (0.7, 0.1, 0.2)),
        (("--word", "Distrusted"), (0, 0.8, 0.2)),
    ],
)
def test_each_way_of_saying_it(me, web, options, opinion):
    me.recommend(*BOB, *options)
    me.assert_publishable()
    assert web.experts()["Bob"][:3] == approx(opinion)


def test_recommending_again_replaces_and_withdrawing_restores_the_file(me_in_each_syntax, web):
    me, bob = me_in_each_syntax, web.person("bob")
    web.publish()
    me.recommend("carol@example.org", "--word", "good", subject=COFFEE)
    before = me.text
    me.recommend(bob.url, "--belief", 0.9)
    named = names(me)
    for spelling in ("BOB@example.org", "Bob", bob.key.fingerprint.lower()):
        assert "Replaced" in me.recommend(spelling, "--belief", 0.3).out
        assert (names(me), bob.key.fingerprint in me.text, bob.url in me.text) == (named, True, True)
    assert web.experts()["bob"].belief == approx(0.3)
    asked = len(web.site.requests)
    me.withdraw(bob.url)
    assert (me.text, len(web.site.requests), web.experts()) == (before, asked, {})
    assert "no opinion" in me.withdraw("bob@example.org", code=1).err
    me.recommend("bob@example.org", "--belief", 0.9)
    assert names(me) == named


def test_a_mailbox_is_published_only_as_its_hash(me):
    me.recommend("mailto:Carol@example.org", "--word", "good")
    me.assert_publishable()
    assert "carol" not in me.text.lower()


def test_no_local_path_is_published(me, web, home):
    bob = web.person("bob").recommends("carol", belief=1)
    web.publish()
    for folder in (home, me.path.parent):
        for name in ("bob.ttl", "bob.ttl.asc", "bob.key"):
            (folder / name).write_bytes(web.site.pages[f"/{name}"])
    assert "not published" in me.recommend(home / "bob.ttl", "--belief", 0.5).err
    assert ("bob.ttl" in me.text, bob.key.fingerprint in me.text) == (False, True)
    assert web.experts()["carol"].belief == approx(0.5)
    me.recommend(me.path.with_name("bob.ttl"), "--belief", 0.5)
    assert "rdfs:seeAlso <bob.ttl>" in me.text
    me.recommend("--about", home / "bob.ttl", "--belief", 1, code=2)
    me.recommend("--about", "https://alice:secret@example.org/", "--belief", 1, code=2)
    me.recommend(*BOB, "--belief", 1, subject=(home / "tea.ttl").as_uri(), code=2)
    me.assert_publishable()


def test_a_forged_or_missing_document_is_refused(me, web):
    bob, before = web.person("bob").recommends("carol", belief=1), me.files
    web.publish()
    web.site.put("bob.ttl", bob.body + b"\n# changed")
    assert "(bad)" in me.recommend(bob.url, "--word", "good", code=1).err
    assert "(gone)" in me.recommend(web.site.url("nobody.ttl"), "--word", "good", code=1).err
    assert me.files == before


def test_an_unsigned_profile_gives_no_key_unless_it_links_to_a_signed_one(me, web):
    bob = web.person("bob")
    profile = PREFIXES + '<#me> a foaf:Person ; foaf:name "Bob" ; foaf:mbox <mailto:bob@example.org> .'
    assert "not signed" in me.recommend(web.site.put("foaf.ttl", profile), "--word", "good").err
    assert set(web.experts()) == {"Bob"}
    web.publish()
    me.recommend(web.site.put("foaf.ttl", f"{profile} <#me> rdfs:seeAlso <bob.ttl> ."), "--word", "good")
    assert (len(names(me)), bob.key.fingerprint in me.text) == (1, True)


def test_an_impostor_does_not_take_over_a_recommendation(me, web):
    bob, eve = web.person("bob"), web.person("eve", name="bob")
    web.publish()
    me.recommend(bob.url, "--belief", 0.9)
    assert bob.key.fingerprint in me.recommend(eve.url, "--belief", 0.1, code=1).err
    me.recommend(eve.key.fingerprint, "--disbelief", 1)
    assert (len(names(me)), me.text.count(mailbox_hash("bob@example.org"))) == (2, 1)


def test_a_new_key_needs_its_fingerprint_and_then_serves_in_every_subject(me, web):
    bob = web.person("bob").recommends("carol", belief=1)
    web.publish()
    for subject in (TEA, COFFEE):
        me.recommend(bob.url, "--belief", 0.9, subject=subject)
    old, bob.key = bob.key, Signer("bob", "bob@example.org")
    web.publish()
    assert "--fingerprint" in me.recommend(bob.url, "--belief", 0.5, subject=COFFEE, code=1).err
    me.recommend(bob.url, "--belief", 0.5, "--fingerprint", old.fingerprint, subject=COFFEE, code=1)
    me.recommend(bob.url, "--belief", 0.5, "--fingerprint", bob.key.fingerprint, subject=COFFEE)
    assert (old.fingerprint in me.text, me.text.count(bob.key.fingerprint)) == (False, 2)
    assert web.experts()["carol"].belief == approx(0.9)


def test_three_full_marks_for_works_give_belief_in_their_maker(me_in_each_syntax, web):
    me = me_in_each_syntax
    before = me.text
    works = [f"https://example.org/articles?n={number}&a=b" for number in range(3)]
    for work in (*works, works[0]):
        me.recommend("--work", work, "--by", *BOB, "--belief", 1)
    me.assert_publishable()
    assert web.experts()["Bob"].belief == approx(0.6)
    for work in works:
        me.withdraw("--work", work)
    assert me.text == before


def test_an_endorsement_says_whom_it_is_about_and_lapses_with_that(me, web):
    bob = web.person("bob").recommends("carol", belief=0.5, node="<#r>")
    web.publish()
    me.recommend(bob.url, "--belief", 0.5)
    plain = web.experts()["carol"].belief
    assert "of carol" in me.recommend("--about", f"{bob.url}#r", "--belief", 1).out
    me.assert_publishable()
    assert (URIRef(f"{bob.url}#r"), REC.expert, None) in me.graph
    assert len(names(me)) == 2
    assert web.experts()["carol"].belief > plain
    bob.statements.clear()
    bob.recommends("eve", belief=0.5, node="<#r>")
    web.crawl("bob")
    assert web.experts()["eve"].belief == approx(plain)
    me.withdraw("--about", f"{bob.url}#r")
    assert "#r>" not in me.text


def test_a_private_opinion_replaces_the_published_one_and_leaves_no_trace(me, web):
    me.recommend(*BOB, "--belief", 0.9)
    before = me.files
    me.recommend("Bob", "--disbelief", 0.7, "--private")
    assert web.experts()["Bob"].disbelief == approx(0.7)
    me.withdraw("Bob", "--private")
    assert (web.experts()["Bob"].belief, me.files) == (approx(0.9), before)
    me.recommend("Bob", "--disbelief", 0.7, "--private")
    me.recommend("Bob", "--belief", 0.2)
    assert web.experts()["Bob"].belief == approx(0.2)
    me.recommend("Bob", "--disbelief", 0.7, "--private")
    me.withdraw("Bob")
    assert web.experts() == {}


def test_what_was_said_in_private_is_not_published_later(me):
    me.recommend("bob@example.org", "--name", "That fool", "--disbelief", 1, "--private", subject=COFFEE)
    me.recommend("bob@example.org", "--belief", 0.5)
    assert "fool" not in me.text


def test_private_opinions_need_no_document(web, foafrec):
    web.person("alice").recommends("bob", belief=0.9)
    web.crawl()
    arguments = ("dave@example.org", "--subject", TEA)
    assert "foafrec init" in foafrec("recommend", *arguments, "--belief", 0.4, code=1).err
    foafrec("recommend", *arguments, "--belief", 0.4, "--private")
    assert web.experts()["dave@example.org"].belief == approx(0.4)
    foafrec("withdraw", *arguments)
    assert set(web.experts()) == {"bob"}


def test_withdrawing_a_referral_leaves_a_private_opinion_of_expertise(web, foafrec):
    web.person("alice").recommends("bob", belief=0.9)
    web.crawl()
    arguments = ("bob@example.org", "--subject", TEA)
    foafrec("recommend", *arguments, "--belief", 0.4, "--private")
    assert "You have no referral" in foafrec("withdraw", *arguments, "--referral", code=1).err
    assert web.experts()["bob"].belief == approx(0.4)


def test_mistakes_are_named_and_change_nothing(me):
    before = me.files
    for arguments, code, cause in (
        (BOB, 2, "--word"),
        ((*BOB, "--word", "good", "--belief", 1), 2, "one way"),
        ((*BOB, "--word", "superb"), 2, "outstanding"),
        ((*BOB, "--belief", 80), 2, "shares of 1"),
        ((*BOB, "--belief", "nan"), 2, "not one of the words"),
        ((*BOB, "--disbelief", "nan"), 2, "shares of 1"),
        ((*BOB, "--belief", 0.8, "--disbelief", 0.5), 2, "shares of 1"),
        ((*BOB, "strong"), 2, "--word strong"),
        ((*BOB, "--positive", -1), 2, "0 or more"),
        ((*BOB, "--belief", 1, "--fingerprint", "ABCD"), 2, "full fingerprint"),
        ((*BOB, "--belief", 1, "--comment", "\x00"), 2, "control character"),
        (("--belief", 1), 2, "PERSON"),
        (("--work", "https://example.org/a", "--belief", 1), 2, "--by"),
        (("--about", "a film", "--belief", 1), 2, "not an IRI"),
        (("--about", "https://[x/", "--belief", 1), 2, "not an IRI"),
        (("Nobody", "--belief", 1), 1, "Nobody"),
        (("alice@example.org", "--belief", 1), 2, "is you"),
    ):
        assert cause in me.recommend(*arguments, code=code).err
    assert me.files == before


def test_a_failed_write_leaves_the_old_files(me, monkeypatch):
    before, open_file = me.files, Path.open

    class FullDisk(io.FileIO):
        def write(self, body):
            if body.startswith(b"-----BEGIN PGP SIGNATURE"):
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(body)

    monkeypatch.setattr(
        Path,
        "open",
        lambda path, mode="r", **how: FullDisk(path, "w") if mode == "wb" else open_file(path, mode, **how),
    )
    assert "foaf.ttl.asc: No space" in me.recommend(*BOB, "--word", "good", code=1).err
    assert me.files == before


def test_commands_at_the_same_time_lose_nothing(me):
    def one(number):
        with Store(settings=Settings.load()) as store:
            recommend(store, TEA, Opinion(0.5, 0, 0.5, 0.25), person=f"p{number}@example.org")

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(one, range(3)))
    me.assert_publishable()
    assert len(names(me)) == 3


def test_sign_after_a_hand_edit(me, web, foafrec):
    me.path.chmod(0o640)
    me.append(
        f'[] rec:expert [ foaf:name "Bob" ; foaf:mbox <mailto:b@example.org> ] ; rec:field <{TEA}> ;'
        " rec:belief 0.4 .\n<#faulty> rec:expert <#me> ; rec:belief 1 .\n"
    )
    edited = me.text
    assert "<#faulty>" in foafrec("sign").err
    gpg("--verify", f"{me.path}.asc", me.path)
    assert (me.text, web.experts()["Bob"].belief) == (edited, approx(0.4))
    me.recommend("Bob", "--word", "good")
    assert me.path.stat().st_mode & 0o777 == 0o640
    me.append("<#cut> <#short>")
    before = me.files
    assert "line" in foafrec("sign", code=1).err
    assert me.files == before


def test_a_newcomer_may_name_a_subject_that_only_their_first_friend_uses(me, web):
    bob = web.person("bob").recommends("carol", belief=0.5)
    web.publish()
    assert "--new-subject" in me.recommend(*BOB, "--word", "good", subject="tea", code=1).err
    me.recommend(bob.url, "--word", "strong", subject="tea")
    assert TEA in me.text


def test_withdrawing_all_leaves_no_opinion_and_keeps_private_ones(me_in_each_syntax, foafrec, web):
    me, before = me_in_each_syntax, me_in_each_syntax.text
    me.recommend(*BOB, "--belief", 1)
    me.recommend("--work", "https://example.org/a", "--by", *BOB, "--belief", 1, subject=COFFEE)
    me.recommend("carol@example.org", "--belief", 1, "--private")
    foafrec("withdraw", "--all", "--subject", TEA, code=2)
    assert "holds 0 " in foafrec("withdraw", "--all").out
    me.assert_publishable()
    assert (me.text, set(web.experts())) == (before, {"carol@example.org"})


def test_withdrawing_all_covers_other_vocabularies(me, foafrec):
    me.append(f"""
    @prefix k: <http://www.konfidi.org/ns/trust/1.4#> . @prefix rev: <http://purl.org/stuff/rev#> .
    @prefix t: <http://trust.mindswap.org/ont/trust.owl#> .
    <#me> t:trust9 <mailto:a@example.org> ; foaf:nick "al" ;
        t:trustsRegarding [ t:trustedPerson <mailto:b@example.org> ;
            t:trustSubject <{TEA}> ; t:trustValue 9 ] .
    [] k:truster <#me> ; k:trusted <mailto:c@example.org> ; k:about [ k:topic <{TEA}> ; k:rating 0.9 ] .
    <https://example.org/a> dct:subject <{TEA}> ;
        rev:hasReview [ rev:reviewer <#me> ; rev:rating 4 ; rev:minRating 1 ; rev:maxRating 5 ] .
    """)
    assert "holds 4 " in foafrec("sign").out
    assert "holds 0 " in foafrec("withdraw", "--all").out
    assert ("mailto" in me.text, 'foaf:nick "al"' in me.text) == (False, True)


def test_a_referral_stands_beside_an_opinion_and_is_withdrawn_apart(me_in_each_syntax, foafrec):
    me = me_in_each_syntax
    assert (
        "referral of bob@example.net in every subject"
        in foafrec("recommend", "bob@example.net", "--referral").out
    )
    me.recommend("bob@example.net", "--referral", "--belief", 0.5)
    me.recommend("bob@example.net", "--word", "good")
    assert "Replaced" in foafrec("recommend", "bob@example.net", "--referral", "--belief", 0.9).out
    me.assert_publishable()
    assert (me.text.count("<rec:judge") or me.text.count("rec:judge"), "rec:expert" in me.text) == (2, True)
    me.withdraw("bob@example.net", "--referral")
    foafrec("withdraw", "bob@example.net", "--referral")
    assert ("rec:judge" in me.text, "rec:expert" in me.text) == (False, True)
    assert (
        "no --work" in foafrec("recommend", "--about", "https://films.example/x", "--referral", code=None).err
    )
