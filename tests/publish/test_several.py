"""Several opinions at once, and subjects that are started by their label."""

import pytest
from pytest import approx

from foafrec.publish.gnupg_keys import GnuPGKey
from tests.support.web import TEA

COFFEE = "urn:example:coffee"


@pytest.fixture
def table(home):
    def write(text):
        (home / "table.csv").write_bytes(text.encode())
        return home / "table.csv"

    return write


def beliefs(foafrec, subject=TEA):
    return {
        x["name"]: x["belief"] for x in foafrec("experts", "-s", subject, "--all", "--json").json["experts"]
    }


def test_several_people_are_signed_once(me_in_each_syntax, web, foafrec, monkeypatch):
    me, bob, signed, sign = me_in_each_syntax, web.person("bob"), [], GnuPGKey.sign
    web.publish()
    me.recommend("dave@example.org", "--name", "Dave", "--belief", 0.1)
    monkeypatch.setattr(GnuPGKey, "sign", lambda key, body: signed.append(body) or sign(key, body))
    said = me.recommend(bob.url, "Carol C <carol@example.org>", "Dave", "bob@example.org", "--belief", 0.5)
    me.assert_publishable()
    assert (len(signed), "holds 3 " in said.out, "more than once" in said.err) == (1, True, True)
    assert bob.key.fingerprint in me.text
    assert beliefs(foafrec) == approx({"bob": 0.5, "Carol C": 0.5, "Dave": 0.5})


@pytest.mark.parametrize("private", [(), ("--private",)])
def test_one_fault_records_nothing_and_all_are_named(me, web, foafrec, private):
    before, missing = me.files, web.site.url("missing.ttl")
    said = me.recommend("bob@example.org", missing, "Nobody", "--belief", 1, *private, code=1).err
    assert (missing in said, "Nobody" in said, me.files) == (True, True, before)
    assert "no opinion" in me.withdraw("bob@example.org", code=1).err
    me.recommend("bob@example.org", "carol@example.org", "--name", "Bob", "--belief", 1, code=2)
    me.recommend("bob@example.org", "carol@example.org", "--belief", 1, *private)
    assert len(beliefs(foafrec)) == 2


@pytest.mark.parametrize("private", [(), ("--private",)])
def test_the_keyring_is_not_read_for_each_row(me, web, foafrec, table, monkeypatch, private):
    readings = []
    monkeypatch.setattr("foafrec.ask.decisions.valid_keys", lambda: readings.append(1) or {})
    people = [*(f"m{n}@example.org" for n in range(10)), *(person.url for person in web.people(10))]
    web.publish()
    for belief in (0.9, 0.5):
        rows = table("rated,belief\n" + "".join(f"{person},{belief}\n" for person in people))
        me.recommend("--from", rows, *private)
    assert 0 < len(readings) < 15
    assert list(beliefs(foafrec).values()) == approx([0.5] * 20)


def test_an_impostor_in_the_same_command_is_caught(me, web):
    bob, eve = web.person("bob"), web.person("eve", name="bob")
    web.publish()
    assert bob.key.fingerprint in me.recommend(bob.url, eve.url, "--belief", 1, code=1).err


def test_a_table_gives_what_it_has_and_options_give_the_rest(me, foafrec, table):
    rows = table(
        "\ufeffName;E-mail;Topic;Rating;Notes\r\n"
        f"Bob;bob@example.org;{COFFEE};strong;Roasts\r\n"
        "Carol;carol@example.org;;;\r\n"
        "Dave;dave@example.org;;5;\r\n"
    )
    me.recommend("--from", rows, "--belief", 0.3, "--scale", 1, 5)
    me.assert_publishable()
    assert beliefs(foafrec, COFFEE) == approx({"Bob": 0.8})
    assert beliefs(foafrec) == approx({"Carol": 0.3, "Dave": 10 / 12})
    assert "Roasts" in me.text


def test_a_column_is_named_with_its_heading(me, foafrec, table):
    arguments = ("--from", table("Speaker\nbob@example.org\n"), "--word", "good", "--column")
    assert "such as rated=Speaker" in me.recommend(*arguments, "rated", code=2).err
    me.recommend(*arguments, "Rated=Speaker")
    assert len(beliefs(foafrec)) == 1


def test_a_plain_list_of_people_is_a_table(me, foafrec, table):
    me.recommend("--from", table("bob@example.org\ncarol@example.org\n"), "--word", "good")
    assert len(beliefs(foafrec)) == 2


@pytest.mark.parametrize(
    "text, cause",
    [
        ("person,word\nbob@example.org,good\ncarol@example.org,superb\n", "line 3"),
        ("person,word\nbob@example.org,good\nNobody,good\n", "line 3"),
        ("person,word\nbob@example.org,good\n,good\n", "line 3"),
        ('person,word\nbob@example.org,good\n"carol@example.org,good\n', "line 3"),
        ("person,rating\nbob@example.org,4\n", "--scale"),
        ("rater,rated,word\na@example.org,b@example.org,good\nb@example.org,c@example.org,good\n", "raters"),
        ("person,word\n", "no rows"),
    ],
)
def test_a_faulty_table_records_nothing(me, table, text, cause):
    before = me.files
    assert cause in me.recommend("--from", table(text), code=1).err
    assert me.files == before


def test_a_subject_is_started_by_its_label_and_leaves_with_its_last_opinion(me_in_each_syntax, foafrec):
    me, before = me_in_each_syntax, me_in_each_syntax.text
    bob = ("bob@example.org", "--belief", 1)
    assert "--new-subject" in me.recommend(*bob, subject="Machine Learning", code=1).err
    me.recommend(*bob, "--new-subject", subject="Machine Learning")
    me.recommend("carol@example.org", "--belief", 1, subject="machine-learning")
    assert "Machine Learning" in me.recommend(*bob, subject="Machine lerning", code=1).err
    me.assert_publishable()
    assert (me.text.count("Machine Learning"), len(beliefs(foafrec, "machine learning"))) == (1, 2)
    for person in ("bob@example.org", "carol@example.org"):
        me.withdraw(person, subject="machine learning")
    assert me.text == before


def test_a_terminal_asks_once_before_starting_a_subject(me, foafrec, terminal):
    arguments = ("recommend", "bob@example.org", "carol@example.org", "-s", "Pottery", "--belief", 1)
    foafrec(*arguments, stdin="n\n", code=1)
    foafrec(*arguments, stdin="y\n")
    assert len(beliefs(foafrec, "pottery")) == 2


def test_a_term_replaces_the_opinion_that_was_given_under_its_label(me):
    me.recommend("bob@example.org", "--belief", 1, "--new-subject", subject="Tea")
    assert "Replaced" in me.recommend("bob@example.org", "--belief", 0.5, "--new-subject").out
    assert "urn:foafrec:subject" not in me.text
