"""The public `Snapshot`, and the example service that is built on it."""

import gc
import json
import runpy
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pandas as pd
import pytest

from foafrec import FoafrecError, Opinion, Settings, Snapshot, Store, ask
from foafrec.ask.blocks import block
from foafrec.ask.keys import pin
from foafrec.crawl import crawl, drop_seed, status
from foafrec.errors import InvalidValue, NotFound
from foafrec.exchange import import_table, query
from foafrec.model.documents import Recommendation
from foafrec.model.people import Mention
from foafrec.settings import DAY, METHODS
from foafrec.store.private import save_private
from tests.support.command import ROOT
from tests.support.web import TEA

VIEWERS = [None, "bob", "carol@example.org", "dave"]


@pytest.fixture
def club(web):
    web.person("alice").recommends("bob", 0.9).recommends("carol", 0.8)
    web.person("bob").recommends("dave", 0.9).recommends("alice", 0.5)
    web.person("carol").recommends("dave", 0.6, 0.2).recommends("erin", 0.7)
    web.person("dave").recommends("erin", 0.4).recommends("carol", 0.3)
    web.crawl()
    return web


def load(**options):
    with Store() as store:
        return Snapshot(store, **options)


def names(answer):
    return {expert.name for expert in answer.experts}


def test_it_answers_as_the_commands_do_once_the_store_is_gone(club, foafrec, home):
    options = ["-s", TEA, "--as", "bob", "--method", "dempster", "--base-rate", 0.3, "--json"]
    rows = foafrec("experts", *options).json["experts"]
    compared = foafrec("experts", "--compare", *options).json["comparison"]
    subjects = foafrec("show", "erin", *options[2:]).json["subjects"]
    voices = foafrec("explain", "erin", *options).json["voices"]
    snapshot = load()
    (home / "store.db").unlink()
    arguments = {"viewer": "bob", "method": "dempster", "base_rate": 0.3}
    assert snapshot.experts(TEA, **arguments).records() == rows
    assert snapshot.compare_methods(TEA, **arguments).records() == compared
    assert snapshot.show("erin", **arguments).records() == subjects != []
    assert snapshot.explain("erin", TEA, **arguments).records() == voices != []
    assert snapshot.experts(TEA).method == "subjective"
    assert snapshot.store_has_changed()
    assert not (home / "store.db").exists()


def test_a_result_gives_names_and_numbers_directly_and_as_a_dataframe(club):
    answer = load().experts(TEA)
    best, table = answer.experts[0], pd.DataFrame(answer.records())
    assert (best.name, best.id, best.belief) == ("bob", club.person("bob").key.fingerprint, 0.9)
    for column in ("rank", "id", "name", "belief", "disbelief", "uncertainty", "expectation"):
        assert list(table[column]) == [getattr(expert, column) for expert in answer.experts]


def test_a_wrong_option_is_named(club):
    with pytest.raises(InvalidValue, match="one of subjective"):
        load().experts(TEA, method="dempter")
    with pytest.raises(TypeError, match="no argument 'methd'"):
        load().experts(TEA, methd="dempster")


def test_many_threads_get_what_one_gets(club):
    asked = [{"viewer": viewer, "method": method} for viewer in VIEWERS for method in METHODS]
    with Store() as store:
        expected = [(ask.experts(store, TEA, **x), ask.explain(store, "erin", TEA, **x)) for x in asked]
        snapshot = Snapshot(store)

    def both(arguments):
        return snapshot.experts(TEA, **arguments), snapshot.explain("erin", TEA, **arguments)

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(both, asked * 3)) == expected * 3
    assert gc.isenabled()


@pytest.mark.parametrize(
    "change",
    [
        lambda store, web: web.person("bob").recommends("zoe", 0.5).web.crawl(),
        lambda store, web: block(store, "bob"),
        lambda store, web: block(store, "127.0.0.1", host=True),
        lambda store, web: pin(store, "bob@example.org", web.person("erin").key.fingerprint),
        lambda store, web: drop_seed(store, web.person("alice").url),
        lambda store, web: import_table(store, [("a", "b", "good")], name="club"),
    ],
)
def test_a_change_to_the_store_is_noticed_and_alters_no_answer(club, change):
    expected, snapshot = load().experts(TEA), load()
    with Store() as store:
        ask.experts(store, TEA)
        crawl(store)  # nothing is due
        assert not snapshot.store_has_changed()
        change(store, club)
    assert snapshot.store_has_changed()
    assert snapshot.experts(TEA) == expected


def test_a_store_in_memory_is_given_to_be_compared():
    with Store(":memory:") as store:
        import_table(store, [("a", "b", "good")], name="club")
        snapshot = Snapshot(store)
        assert not snapshot.store_has_changed(store)
    assert names(snapshot.experts("club", viewer="a")) == {"b"}


def test_blocks_and_pins_hold_for_every_viewer(club):
    with Store() as store:
        block(store, "carol")
        pin(store, "dave@example.org", club.person("erin").key.fingerprint)
    snapshot = load()
    for viewer in (None, "bob"):
        ranked = {expert.id for expert in snapshot.experts(TEA, viewer=viewer).experts}
        assert club.person("erin").key.fingerprint in ranked
        assert ranked.isdisjoint(club.person(x).key.fingerprint for x in ("carol", "dave"))


def test_expiry_is_judged_when_asked(club, monkeypatch):
    club.person("carol").publishes = club.person("dave").publishes = False
    for name in ("carol", "dave"):
        club.site.put(f"{name}.ttl.asc", b"spoilt")
    club.crawl()
    snapshot, later = load(), time.time() + Settings().stale_seconds + DAY
    assert "erin" in names(snapshot.experts(TEA))
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: later)
        assert "erin" not in names(snapshot.experts(TEA))
    assert "erin" in names(snapshot.experts(TEA))


@pytest.fixture
def secret(club):
    """Alice has a private opinion of Zoltan, whose document nothing else leads to."""
    zoltan = club.person("zoltan").recommends("yolanda", 0.9).recommends("bob", 0.9)
    mention = Mention("zoltan", tuple(zoltan.mailboxes), links=(zoltan.url,))
    with Store() as store:
        for subject in (TEA, "urn:example:poisons"):
            said = Recommendation(subject, Opinion(0.9, 0, 0.1), mention)
            save_private(store, club.person("alice").key.fingerprint, said)
    club.crawl()


def test_private_opinions_count_only_on_request_and_for_the_owner(secret):
    public, private = load(), load(include_private=True)
    for owner in (None, "alice", "alice@example.org"):
        assert {"zoltan", "yolanda"} <= names(private.experts(TEA, viewer=owner))
        assert names(public.experts(TEA, viewer=owner)) == {"bob", "carol", "dave", "erin"}
    assert private.experts(TEA, viewer="bob") == public.experts(TEA, viewer="bob")


@pytest.mark.parametrize(("include_private", "viewer"), [(False, None), (True, "bob")])
def test_others_find_no_trace_of_a_private_opinion(secret, include_private, viewer):
    snapshot = load(include_private=include_private)
    assert "zoltan" not in repr(snapshot.explain("bob", TEA, viewer=viewer))
    assert snapshot.show("bob", viewer=viewer).strangers == 0
    for question in (
        lambda: snapshot.explain("zoltan", TEA, viewer=viewer),
        lambda: snapshot.explain("yolandah", TEA, viewer=viewer),
        lambda: snapshot.show("zoltan", viewer=viewer),
        lambda: snapshot.experts("poisons", viewer=viewer),
        lambda: snapshot.experts(TEA, viewer="zoltann"),
    ):
        with pytest.raises(NotFound) as error:
            question()
        assert "Did you mean" not in str(error.value)


def test_a_missing_store_is_an_error_for_the_example_service():
    with pytest.raises(FoafrecError, match="no store"):
        runpy.run_path(ROOT / "examples/service.py")["Service"](0)


def test_the_example_service_answers_concurrent_requests_and_follows_the_store(club):
    expected = {viewer: load().experts(TEA, viewer=viewer).records() for viewer in VIEWERS}
    with runpy.run_path(ROOT / "examples/service.py")["Service"](0) as service, httpx.Client() as client:
        threading.Thread(target=service.serve_forever, args=(0.01,), daemon=True).start()

        def get(viewer, path="experts", **more):
            url = f"http://127.0.0.1:{service.server_port}/{path}"
            return client.get(url, params={"subject": TEA, "as": viewer, **more}, timeout=60)

        with ThreadPoolExecutor(12) as pool:
            answers = [response.json() for response in pool.map(get, VIEWERS * 6)]
        assert answers == [expected[viewer] for viewer in VIEWERS * 6]
        assert [x["subject"]["uri"] for x in get(None, "show", person="dave").json()] == [TEA]
        assert [x.status_code for x in (get("nobody"), get(None, method="x"), get(None, "x"))] == [
            404,
            400,
            404,
        ]

        club.person("bob").recommends("zoe", 0.5).web.crawl()
        assert "zoe" in json.dumps(get("bob").json())
        service.shutdown()


def test_a_status_and_a_query_have_records_too(club, foafrec):
    with Store() as store:
        assert status(store).records() == foafrec("status", "--json").json["documents"] != []
        found = query(store, 'SELECT ?a ?b ?c ?d ?e { VALUES (?a ?b ?c ?d) { (1 0.5e0 "x"@en <urn:x>) } }')
    assert found.records() == [{"a": 1, "b": 0.5, "c": "x", "d": "urn:x", "e": None}]
