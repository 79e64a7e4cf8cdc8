"""The crawl's health, in counts alone: a URL could give away whom the user follows in private."""

from collections import Counter
from typing import NamedTuple

from foafrec.crawl import Status
from foafrec.model.documents import Verdict

MEANINGS = {
    Verdict.VALID: "signed and verified",
    Verdict.UNSIGNED: "no signature",
    Verdict.BAD: "does not match its signature",
    Verdict.NO_KEY: "the key was not found",
    Verdict.MALFORMED: "a damaged signature or key",
    Verdict.WEAK: "an outdated algorithm",
    Verdict.KEY_EXPIRED: "the key is out of date",
    Verdict.KEY_REVOKED: "the key was withdrawn",
    Verdict.SIGNATURE_EXPIRED: "the signature is out of date",
    Verdict.FUTURE: "dated in the future",
    Verdict.KEY_CHANGED: "a new key, not yet confirmed",
    Verdict.ROLLBACK: "older than the copy held",
    Verdict.UNREADABLE: "not RDF",
    Verdict.UNREACHABLE: "no answer",
    Verdict.GONE: "no longer there",
    Verdict.REFUSED: "off limits, or too large",
}


_BELIEVED = (Verdict.VALID, Verdict.WEAK)


class Health(NamedTuple):
    documents: int
    verdicts: list[tuple[Verdict, str, int]]
    """Each verdict that occurs, with its meaning and its count."""
    counting: int
    stale: int
    dropped: int
    last_visit: float | None
    unfinished: bool


def health(status: Status) -> Health:
    documents = status.documents
    counts = Counter(document.verdict for document in documents)
    return Health(
        len(documents),
        [(verdict, MEANINGS[verdict], counts[verdict]) for verdict in Verdict if verdict in counts],
        counting=sum(document.counts and document.verdict in _BELIEVED for document in documents),
        stale=sum(document.stale_until is not None for document in documents),
        dropped=len(status.problems),
        last_visit=max((document.visited for document in documents), default=None),
        unfinished=status.unfinished,
    )
