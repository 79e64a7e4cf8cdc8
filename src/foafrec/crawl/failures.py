"""Which failing documents the user should hear about, once each.

1. One that the user recommends is reported as soon as it stops counting, though a stale copy may stand in.
2. One further along a chain of recommendations is reported when its opinions are lost.
3. One that was never signed, or that no chain of recommendations reaches, is not reported.
"""

from foafrec.model.documents import PRIVATE, Verdict
from foafrec.model.people import as_fingerprint, as_mailbox
from foafrec.store import Store, schedule
from foafrec.store.signatures import urls_signed_by
from foafrec.store.status import (
    DocumentStatus,
    failing_documents,
    swap_known_failures,
    urls_of_unlinked_experts,
)
from foafrec.store.urls import load_url

_NEAREST = 1000  # documents to which rule 2 applies: on a large web, some distant one fails every night


def new_failures(store: Store) -> tuple[DocumentStatus, ...]:
    """The documents to report after this crawl, the nearest first. Seeds are reported apart."""
    with store.transaction():
        failing = {status.url: status for status in failing_documents(store)}
        lost = {url: status.stale_until is None for url, status in failing.items()}
        known = swap_known_failures(store, lost)
    # A new key is reported as such, so only its old copy's end is news.
    fresh = {url for url in failing.keys() - known if failing[url].verdict is not Verdict.KEY_CHANGED}
    newly_lost = {url for url in failing if lost[url] and not known.get(url)}
    if not fresh and not newly_lost:
        return ()
    return tuple(
        failing[url]
        for url, steps in _distances(store).items()
        if (steps == 1 and url in fresh) or (steps > 1 and url in newly_lost)
    )


def _distances(store: Store) -> dict[str, int]:
    """The nearest documents, each with the number of recommendations that lead to it from the user."""
    me = store.settings.me
    own = urls_signed_by(store, as_fingerprint(me) or "", as_mailbox(me) or "") if me else []
    distances: dict[str, int] = {}
    level, following, steps = [*schedule.seeds(store), *own], schedule.private_links(store), 0
    unlinked = urls_of_unlinked_experts(store, [*level, PRIVATE])
    while (level or following) and (steps <= 1 or len(distances) < _NEAREST):
        for url in level:  # which grows, since a redirect or a home page is no further step
            if url not in distances and (steps <= 1 or len(distances) < _NEAREST):
                distances[url] = steps
                state = load_url(store, url)
                level += state.pointers
                # A seed that recommends nobody is a list of people.
                following += state.recommended or (state.linked if steps == 0 else ())
        level, following, steps = following + unlinked * (steps == 0), [], steps + 1
    return distances
