"""A question reads only what its viewer can reach. Work is counted in SQLite's instructions, not timed."""

import gc
import hashlib
import subprocess
import sys

import pytest

from foafrec import Opinion, Store
from foafrec.ask import experts, explain
from foafrec.ask.blocks import block
from foafrec.model.documents import Content, Copy, Recommendation, SourceKind
from foafrec.model.keys import Key
from foafrec.model.people import Mention, identifier_of
from foafrec.store.copies import CopyWriter
from foafrec.store.keys import save_key
from tests.support.web import TEA


def person(name):
    return Mention(name, (f"{name}@example.org",), links=(f"https://example.org/{name}.ttl",))


def save(store, name, recommended, known=(), kind=SourceKind.SIGNED):
    said = tuple(Recommendation(TEA, Opinion(0.8, 0, 0.2), person(other)) for other in recommended)
    content = Content(person(name), tuple(map(person, [*recommended, *known])), said)
    key = hashlib.sha1(name.encode()).hexdigest().upper()
    if kind is SourceKind.SIGNED:
        save_key(store, Key(key, b"", (), name, content.author.mailboxes))
        CopyWriter(store).save(Copy(person(name).links[0], key, 1.7e9, content, b"body", b"signature"))
    else:
        CopyWriter(store).save(
            Copy(kind.url("club"), identifier_of(content.author), 1.7e9, content, kind=kind)
        )


def work(strangers, question):
    with Store(":memory:") as store:
        with store.transaction():
            save(store, "alice", ["bob", "keyless", "eve"], known=["s0"])
            save(store, "bob", ["carol"])
            save(store, "eve", ["s1"])
            for number in range(strangers):
                save(store, f"s{number}", [f"s{(number + step) % strangers}" for step in range(1, 6)])
                save(store, f"t{number}", [f"t{(number + 1) % strangers}"], kind=SourceKind.TABLE)
            store.db.execute("INSERT INTO seeds (url) VALUES (?)", person("alice").links)
        block(store, "eve@example.org")
        steps = []
        store.db.set_progress_handler(lambda: steps.append(1), 10)
        assert question(store)
        return len(steps)


@pytest.mark.parametrize(
    "question",
    [
        lambda store: len(experts(store, TEA).experts) == 3,
        lambda store: len(experts(store, "tea", viewer="bob@example.org").experts) == 1,
        lambda store: explain(store, "carol", TEA).opinion,
        lambda store: explain(store, "keyless@example.org", TEA).opinion,
    ],
    ids=["experts", "another viewer", "explain by name", "explain by mailbox"],
)
def test_strangers_add_no_work(question):
    assert work(600, question) <= 1.05 * work(10, question)


def test_a_question_leaves_the_garbage_collector_running(web, monkeypatch):
    web.person("alice").recommends("bob", 0.5)
    web.crawl()
    monkeypatch.delattr(gc, "disable")
    with Store() as store:
        assert explain(store, "bob", TEA).opinion


def test_commands_that_rank_nobody_do_not_wait_for_networkx():
    script = (
        "import sys, foafrec.ask.history, foafrec.ask.keys, foafrec.ask.blocks, foafrec.ask.people\n"
        "print(*{'networkx', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"
