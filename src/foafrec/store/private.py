"""Opinions that the user keeps to themselves. `signer` is their present key, or else their identifier."""

import json
import time
from collections.abc import Collection
from functools import partial

from foafrec.logic import Opinion
from foafrec.model.documents import PRIVATE, Content, Copy, Recommendation, SourceKind
from foafrec.model.people import Mention, identifiers_of
from foafrec.store import facts
from foafrec.store.copies import CopyWriter, load_mention
from foafrec.store.database import AMONG, Store, listed


def save_private(
    store: Store, signer: str, *opinions: Recommendation, withdrawn: Collection[Recommendation] = ()
) -> None:
    """Add opinions, and forget the `withdrawn`, which must include any that they replace."""
    with store.transaction():
        kept = [said for said in private_opinions(store, signer) if said not in withdrawn]
        _replace(store, signer, [*kept, *opinions])


def private_opinions(store: Store, signer: str) -> list[Recommendation]:
    mention = partial(load_mention, store)
    rows = store.db.execute(
        "SELECT uri, person, about, makers, date, comment, referral,"
        " belief, disbelief, uncertainty, base_rate"
        " FROM recommendations JOIN copies ON copy = copies.id JOIN subjects ON subject = subjects.id"
        f" WHERE url = ? AND signer {AMONG} ORDER BY signed_at, position",
        (PRIVATE, listed(own_signers(store, signer))),
    ).fetchall()
    return [
        Recommendation(
            subject,
            Opinion(*numbers),
            expert=None if about else mention(person),
            about=about or "",
            makers=tuple(map(mention, json.loads(makers or "[]"))),
            endorsed_expert=mention(person) if about and person else None,
            date=date,
            comment=comment or "",
            referral=bool(referral),
        )
        for subject, person, about, makers, date, comment, referral, *numbers in rows
    ]


def own_signers(store: Store, signer: str) -> list[str]:
    """The keys and identifiers under which the user has given private opinions.

    A store has one owner, so that is all of them, whatever `me` or their key was at the time. The exception
    is a store in which `me` is switched between people who each still publish, under different mailboxes.
    """

    def handles(key: str) -> set[str]:
        mailboxes = tuple(x for held in facts.keys(store, [key]).values() for x in held.mailboxes)
        return {key, *identifiers_of(Mention(mailboxes=mailboxes))}

    def documents(author: str) -> list[str]:
        query = "SELECT url FROM copies WHERE signer = ? AND url != ?"
        return [url for (url,) in store.db.execute(query, (author, PRIVATE))]

    signs_own_file = store.settings.document and any(url.startswith("file:") for url in documents(signer))
    return [
        x.signer
        for x in facts.private_documents(store)
        if signs_own_file or not documents(x.signer) or handles(x.signer) & handles(signer)
    ]


def _replace(store: Store, signer: str, opinions: list[Recommendation]) -> None:
    people = {person for said in opinions for person in (said.expert, *said.makers) if person}
    content = Content(people=tuple(sorted(people)), recommendations=tuple(opinions))
    earlier = listed(own_signers(store, signer))
    store.db.execute(f"DELETE FROM copies WHERE url = ? AND signer {AMONG}", (PRIVATE, earlier))
    never_public = store.db.execute(
        "SELECT value FROM json_each(?)"
        " WHERE value IN private_subjects OR value NOT IN (SELECT uri FROM subjects)",
        (listed({said.subject for said in opinions}),),
    ).fetchall()
    CopyWriter(store).save(Copy(PRIVATE, signer, time.time(), content, kind=SourceKind.PRIVATE))
    store.db.executemany("INSERT OR IGNORE INTO private_subjects VALUES (?)", never_public)
