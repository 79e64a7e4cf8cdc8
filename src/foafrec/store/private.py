"""Opinions that the user keeps to themselves."""

import json
import time
from functools import partial

from foafrec.logic import Opinion
from foafrec.model.documents import PRIVATE, Content, Copy, Recommendation, SourceKind
from foafrec.model.people import Mention, same_person
from foafrec.store.copies import CopyWriter, load_mention
from foafrec.store.database import Store


def save_private(store: Store, signer: str, recommendation: Recommendation) -> None:
    """Keep an opinion, in place of any earlier one on the same person or thing and subject."""
    with store.transaction():
        withdraw_private(store, signer, recommendation.expert, recommendation.about, recommendation.subject)
        _replace(store, signer, [*private_opinions(store, signer), recommendation])


def withdraw_private(store: Store, signer: str, person: Mention | None, about: str, subject: str) -> bool:
    """Forget an opinion of a thing (`about`) or else of a person, and return whether there was one."""

    def is_meant(said: Recommendation) -> bool:
        if said.subject != subject or said.about != about:
            return False
        return bool(about or (said.expert and same_person(person, said.expert)))

    with store.transaction():
        held = private_opinions(store, signer)
        kept = [said for said in held if not is_meant(said)]
        if len(kept) < len(held):
            _replace(store, signer, kept)
    return len(kept) < len(held)


def private_opinions(store: Store, signer: str) -> list[Recommendation]:
    mention = partial(load_mention, store)
    rows = store.db.execute(
        "SELECT uri, person, about, makers, date, comment, belief, disbelief, uncertainty, base_rate"
        " FROM recommendations JOIN copies ON copy = copies.id JOIN subjects ON subject = subjects.id"
        " WHERE url = ? AND signer = ? ORDER BY position",
        (PRIVATE, signer),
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
        )
        for subject, person, about, makers, date, comment, *numbers in rows
    ]


def _replace(store: Store, signer: str, opinions: list[Recommendation]) -> None:
    people = {person for said in opinions for person in (said.expert, *said.makers) if person}
    content = Content(people=tuple(sorted(people)), recommendations=tuple(opinions))
    CopyWriter(store).save(Copy(PRIVATE, signer, time.time(), content, kind=SourceKind.PRIVATE))
