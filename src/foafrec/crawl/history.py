"""Recording what each write changes at a URL, in the same transaction."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from foafrec.crawl.decide import Decision, Stored
from foafrec.model.crawl import UrlState
from foafrec.model.documents import Verdict
from foafrec.model.people import handles_of
from foafrec.store import Store
from foafrec.store.copies import load_mention
from foafrec.store.history import NEW, Edit, Event, opinions_at, save_event

_OF_THE_KEY = {Verdict.KEY_CHANGED, Verdict.KEY_EXPIRED, Verdict.KEY_REVOKED}


@contextmanager
def recording(store: Store, before: Stored, decision: Decision) -> Iterator[None]:
    """Wrap the writes for a decision. A URL has a history from its first signed copy on."""
    url, copy, accepted = before.state.url, decision.copy, before.accepted
    if not (accepted and before.state.verdict):
        yield
        if copy:
            save_event(store, Event(time.time(), url, copy.signer, "document", NEW))
        return
    signer = copy.signer if copy else accepted.fingerprint
    edited = copy or signer in decision.withdrawn
    # A new key's first copy is compared with the old key's.
    earlier = opinions_at(store, url, (before.signer(signer) or accepted).fingerprint) if edited else []
    yield
    if before.target and not decision.state.verdict:
        url = before.target.state.url
    edits = list(_edits(store, earlier, opinions_at(store, url, signer))) if edited else []
    record(store, before.state, decision.state._replace(url=url), signer, edits)


def record(store: Store, before: UrlState, after: UrlState, signer: str, edits: list[Edit]) -> None:
    """Add to the history, if there is anything to add."""
    event = Event(time.time(), after.url, signer)
    if not after.verdict:
        event = event._replace(kind="document", state="moved", reason=f"It was at {before.url}.")
    elif after.verdict is not before.verdict:
        of_key = (before.verdict if after.verdict is Verdict.VALID else after.verdict) in _OF_THE_KEY
        event = event._replace(kind="key" if of_key else "document", state=after.verdict, reason=after.reason)
    if event.kind or edits:
        save_event(store, event, edits)


def _edits(store: Store, earlier: list[Edit], later: list[Edit]) -> Iterator[Edit]:
    """An opinion stays the same one if its person is described in other words, and so does not change."""

    @cache
    def handles(number: int) -> list[str]:
        person = load_mention(store, number)
        return sorted(handles_of(person) or person.links)[:10]

    def keys(said: Edit) -> list[tuple[object, ...]]:
        return [(*said[:3], x) for x in (handles(said.person) if said.person and not said.about else [""])]

    gone = dict(enumerate((Counter(earlier) - Counter(later)).elements()))
    places = defaultdict(list)
    for place, said in gone.items():
        for key in keys(said):
            places[key].append(place)

    def take(key: tuple[object, ...]) -> Edit | None:
        while places[key]:
            if found := gone.pop(places[key].pop(), None):
                return found
        return None

    for said in (Counter(later) - Counter(earlier)).elements():
        old = next(filter(None, map(take, keys(said))), None)
        if not old or (old.opinion, old.comment) != (said.opinion, said.comment):
            yield said._replace(previous=old.opinion if old else None)
    for old in gone.values():
        yield old._replace(opinion=None, previous=old.opinion, comment="")
