"""What crawls have found changed, and how much of it is kept."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from foafrec.logic import Opinion
from foafrec.settings import MB
from foafrec.store.database import Store
from foafrec.store.space import add_garbage

NEW = "new"
"""The state of a document when it is first seen. Its opinions are not copied into the history."""

_MOST_PER_URL = MB


class Event(NamedTuple):
    """A visit or a check that changed something at a URL."""

    at: float
    url: str
    signer: str
    kind: str = ""
    """"document" or "key" if the state of that changed, and empty if only opinions did."""
    state: str = ""
    reason: str = ""


class Edit(NamedTuple):
    """An opinion that was added, changed or withdrawn."""

    subject: str
    about: str
    referral: bool
    person: int | None
    """A mention. For a thing, that of its first maker."""
    comment: str
    opinion: Opinion | None
    previous: Opinion | None = None


def opinions_at(store: Store, url: str, signer: str) -> list[Edit]:
    """Those in a stored copy, each as if it had just been added."""
    rows = store.db.execute(
        "SELECT uri, coalesce(about, ''), referral, coalesce(json_extract(makers, '$[0]'), person),"
        " coalesce(comment, ''), belief, disbelief, uncertainty, base_rate FROM copies"
        " CROSS JOIN recommendations ON copy = copies.id CROSS JOIN subjects ON subjects.id = subject"
        " WHERE url = ? AND signer = ? ORDER BY position",
        (url, signer),
    )
    return [Edit._make((*row[:5], Opinion.clamped(*row[5:]), None)) for row in rows]


def save_event(store: Store, event: Event, edits: Sequence[Edit] = ()) -> None:
    if not store.settings.history_seconds:
        return
    db, size = store.db, 100 + 2 * len(event.url) + len(event.reason.encode())
    number = db.execute("INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", (size, *event)).lastrowid
    if edits:
        db.executemany(
            "INSERT INTO edits SELECT ?, ?, (SELECT id FROM subjects WHERE uri = ?), ?, ?, ?, ?, ?, ?",
            ((number, n, *x[:5], *(y and json.dumps(y) for y in x[5:])) for n, x in enumerate(edits)),
        )
        # The history may come to be all that keeps a person's or a subject's row.
        db.execute(
            """UPDATE history SET size = size + (SELECT total(150 + length(CAST(about || comment AS BLOB)))
                FROM edits WHERE event = :id
            ) + (SELECT total(3 * length(CAST(hashes || fingerprints || webid || links || name AS BLOB)))
                FROM mentions WHERE id IN (SELECT person FROM edits WHERE event = :id)
            ) + (SELECT total(2 * length(CAST(uri AS BLOB)))
                FROM subjects WHERE id IN (SELECT subject FROM edits WHERE event = :id)
            ) WHERE id = :id""",
            {"id": number},
        )


def events_since(store: Store, time: float) -> dict[int, Event]:
    """By number, the newest first."""
    query = (
        "SELECT id, at, url, signer, kind, state, reason FROM history WHERE at >= ? ORDER BY at DESC, id DESC"
    )
    return {number: Event(*row) for number, *row in store.db.execute(query, (time,))}


def edits_of(store: Store, event: int) -> list[Edit]:
    rows = store.db.execute(
        "SELECT uri, about, referral, person, comment, opinion, previous"
        " FROM edits CROSS JOIN subjects ON subjects.id = subject WHERE event = ? ORDER BY position",
        (event,),
    )
    return [Edit._make((*row[:5], *(x and Opinion.clamped(*json.loads(x)) for x in row[5:]))) for row in rows]


def trim_history(store: Store, now: float) -> None:
    """Drop what is too old, and what does not fit in the room that the documents leave.

    Strangers' history gives way first. Then the longest histories lose their oldest events, so that someone
    who edits all the time pushes out only their own.
    """
    settings, db = store.settings, store.db
    taken = db.execute("SELECT total(size), total(size * stranger) FROM space WHERE NOT refused").fetchone()
    room, strangers_room = settings.max_store_bytes - taken[0], settings.max_stranger_bytes - taken[1]
    dropped = {}
    for number, at, size, stranger, with_newer in db.execute(
        "SELECT id, at, history.size, coalesce(stranger, 0) AS stranger,"
        " sum(history.size) OVER (PARTITION BY url ORDER BY id DESC) AS with_newer"
        " FROM history LEFT JOIN space USING (url) ORDER BY 4, with_newer, id DESC"
    ):
        if at < now - settings.history_seconds or with_newer - size > _MOST_PER_URL:
            dropped[number] = size
            continue
        room, strangers_room = room - size, strangers_room - size * stranger
        if room < 0 or (stranger and strangers_room < 0):
            dropped[number] = size
    db.executemany("DELETE FROM history WHERE id = ?", zip(dropped))
    add_garbage(store, sum(dropped.values()))
