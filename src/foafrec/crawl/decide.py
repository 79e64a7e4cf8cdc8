"""The rules for what a visit changes. Nothing here does I/O or reads the clock; `apply` does the writes.

1. A good signature replaces its signer's earlier copy at that URL.
2. Rollback. A signature that is older than one already seen there, by the same key or by the accepted key,
   does not count.
3. Key change. A URL's first key is its accepted key. Another key's copy waits until `succession` confirms it.
4. Staleness. When a URL stops serving its good copy, that copy counts for `stale_seconds` more, and its links
   are still followed. A document that is gone is withdrawn at once.
5. Redirects. A copy has moved if the target has the same key's signature, no older. Otherwise it goes stale.
6. Due time. A URL is due when its server says, or else after `refresh_seconds`. One that fails waits as long
   again as it has been failing. One that has moved permanently waits longest, and may then fail unheeded.
"""

from datetime import UTC, datetime
from itertools import filterfalse
from typing import NamedTuple

from foafrec.crawl.reading import Reading
from foafrec.crawl.visit import Visit
from foafrec.model.crawl import UNREAD, UrlSigner, UrlState
from foafrec.model.documents import Copy, Problem, Verdict
from foafrec.model.keys import Check
from foafrec.settings import Settings
from foafrec.web.revalidation import refresh_interval, retry_interval


class Stored(NamedTuple):
    """What the store holds for a URL."""

    state: UrlState
    signers: tuple[UrlSigner, ...] = ()
    target: "Stored | None" = None
    """If the visit was redirected from this URL: the same for where it led, with the visit applied."""

    @property
    def accepted(self) -> UrlSigner | None:
        return next((signer for signer in self.signers if not signer.waiting), None)

    def signer(self, fingerprint: str) -> UrlSigner | None:
        return next((signer for signer in self.signers if signer.fingerprint == fingerprint), None)


class Decision(NamedTuple):
    """What to write for a URL."""

    state: UrlState
    stale_until: float | None = None
    """Set if it no longer serves what it did. The stored copies count until then, unless already stale."""
    withdrawn: tuple[str, ...] = ()
    """The signers whose copies are deleted."""
    copy: Copy | None = None
    held: Reading | None = None
    """A signed document that does not count, kept to be checked again."""
    problems: tuple[Problem, ...] = ()


def decide(before: Stored, visit: Visit, now: float, settings: Settings) -> Decision:
    """What to write for a URL that was visited at `now`."""
    old = before.state
    # A failure says nothing about the network scope of the links that are kept.
    scope = old.scope if visit.failure and old.visited else visit.scope
    if before.target:
        decision = _redirected(before, before.target, visit.moved, now, settings)
        state = decision.state
        if state.verdict:  # it has links from both URLs
            scope = min(scope, old.scope)
    else:
        if visit.reading:
            decision = decide_reading(before, visit.reading, now, settings)
        elif visit.failure and not old.moved:
            decision = decide_failure(before, visit.failure, now, settings)
        else:
            decision = Decision(old)
        state = decision.state
        good = state.verdict in (Verdict.VALID, Verdict.WEAK) and not (visit.failure or state.failing_since)
        state = state._replace(key_urls=visit.key_urls if good else old.key_urls, versions=visit.versions)
    due = now + _interval(state, visit.fresh_for, now, settings)
    return decision._replace(
        state=state._replace(visited=now, due=due, asked_scope=visit.plan.scope, scope=scope)
    )


def decide_reading(before: Stored, reading: Reading, now: float, settings: Settings) -> Decision:
    """Rules 1 to 4, for a document that was parsed, in a visit or again from the store."""
    old = before.state
    signed, check, content, links, pointers, people = reading
    signer = check.key.fingerprint if check.key else ""
    if check.counts:
        check = _after_earlier_signatures(before, signer, check)
    waiting = check.verdict is Verdict.KEY_CHANGED
    copy = None
    if signed and check.counts and check.signed_at is not None:
        details = (signed.body, signed.signature, signed.media_type, check.expires, waiting)
        copy = Copy(old.url, signer, check.signed_at, content, *details)
    stale = (waiting or not copy) and any(each.has_copy for each in before.signers)
    recommended = tuple(filter(links.get, links)) if copy else ()
    linked = tuple(filterfalse(links.get, links) if copy else links)
    if stale:
        limit = 2 * settings.max_links
        recommended = tuple(dict.fromkeys((*old.recommended, *recommended)))[:limit]
        linked = tuple(dict.fromkeys((*old.linked, *linked)))[:limit]
    failing = (stale and not copy) or check.verdict in UNREAD
    state = old._replace(
        verdict=check.verdict,
        reason=check.reason,
        signer=signer,
        people=people,
        recommendations=len(content.recommendations),
        moved=False,
        failing_since=(old.failing_since or now) if failing else None,
        pointers=pointers,
        recommended=recommended,
        linked=linked,
    )
    return Decision(
        state, now + settings.stale_seconds, (), copy, None if copy else reading, content.problems
    )


def _after_earlier_signatures(before: Stored, signer: str, check: Check) -> Check:
    """Rules 2 and 3, for a signature that is good in itself."""
    assert check.signed_at is not None
    accepted = before.accepted
    # Other waiting keys are ignored, so that a stranger's key cannot shut out the accepted one.
    newest = max((each.signed_at for each in (accepted, before.signer(signer)) if each), default=0.0)
    if check.signed_at < newest:
        reason = (
            f"It was signed at {_utc(check.signed_at)}, "
            f"but this URL has already served a copy signed at {_utc(newest)}."
        )
        return check._replace(verdict=Verdict.ROLLBACK, reason=reason, counts=False)
    if accepted and accepted.fingerprint != signer:
        reason = (
            f"The key at this URL changed from {accepted.fingerprint} to {signer}. The new one counts once "
            "the old one certifies it, a recommender whom you trust names its fingerprint, "
            f"or you pin it with `foafrec keys pin PERSON {signer}`."
        )
        return check._replace(verdict=Verdict.KEY_CHANGED, reason=reason)
    return check


def decide_failure(before: Stored, failure: Check, now: float, settings: Settings) -> Decision:
    """Rule 4, for a document that could not be fetched or parsed."""
    old, stale_until = before.state, now + settings.stale_seconds
    since = old.failing_since or now
    state = UrlState(
        old.url,
        failure.verdict,
        failure.reason,
        visited=old.visited,
        failing_since=since,
        key_urls=old.key_urls,
    )
    if failure.verdict is Verdict.GONE:
        return Decision(state, stale_until, tuple(each.fingerprint for each in before.signers))
    if now - since <= settings.stale_seconds:
        state = state._replace(pointers=old.pointers, recommended=old.recommended, linked=old.linked)
    return Decision(state, stale_until)


def _redirected(before: Stored, target: Stored, permanent: bool, now: float, settings: Settings) -> Decision:
    """Rule 5."""
    there = target.state
    sound = there.failing_since is None
    ours, theirs = before.signer(there.signer), target.signer(there.signer)
    if sound and ours and theirs and theirs.signed_at < ours.signed_at:
        reason = f"It redirects to {there.url}, which was signed before the copy that it served itself."
        decision = decide_failure(before, Check(Verdict.ROLLBACK, reason), now, settings)
        return decision._replace(state=decision.state._replace(pointers=()))
    moved = (there.signer,) if sound and ours and theirs else ()
    accepted = before.accepted
    if accepted and accepted.has_copy and accepted.fingerprint not in moved:
        decision = decide_failure(before, _not_moved(accepted.fingerprint, target), now, settings)
        state = decision.state._replace(pointers=(there.url,))
        return decision._replace(state=state, withdrawn=decision.withdrawn or moved)
    state = UrlState(before.state.url, moved=permanent and sound, pointers=(there.url,))
    return Decision(state, now + settings.stale_seconds, moved)


def _not_moved(signer: str, target: Stored) -> Check:
    """The verdict on a URL whose good copy, by `signer`, is not what its redirect leads to."""
    there = target.state
    if there.signer != signer and target.signer(there.signer):
        reason = (
            f"It redirects to {there.url}, where the key is {there.signer} and not {signer}. The new one "
            "counts once a recommender whom you trust names its fingerprint, or you pin it with "
            f"`foafrec keys pin PERSON {there.signer}`."
        )
        return Check(Verdict.KEY_CHANGED, reason)
    return Check(there.verdict or Verdict.UNREADABLE, f"It redirects to {there.url}. {there.reason}")


def _interval(state: UrlState, fresh_for: float | None, now: float, settings: Settings) -> float:
    """Rule 6: the seconds until the next visit."""
    if state.moved:
        return settings.max_refresh_seconds
    if state.failing_since is None or state.url.startswith("file:"):
        return refresh_interval(settings, fresh_for)
    return retry_interval(
        settings,
        failing_for=now - state.failing_since,
        retry_after=fresh_for if state.verdict is Verdict.UNREACHABLE else None,
        lasting=state.verdict in (Verdict.GONE, Verdict.REFUSED, Verdict.UNREADABLE),
    )


def _utc(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%d %H:%M:%S} UTC"
