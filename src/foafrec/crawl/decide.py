"""The rules for what a visit changes. Nothing here does I/O or reads the clock; `apply` does the writes.

1. A genuine signature replaces its signer's earlier copy at that URL. So does one that has expired: whether
   a copy counts by the clock is worked out when it is read, and no copy is deleted by the clock.
2. Rollback. A signature that is older than one already seen there, by the same key or by the accepted key,
   does not count. One that is dated in the future was made by a wrong clock, and rules out nothing.
3. Key change. A URL's first key is its accepted key. Another key's copy waits until `succession` confirms it.
4. Staleness. When a URL stops serving its good copy, that copy counts for `stale_seconds` more, and its links
   are still followed.
5. Withdrawal. A copy is deleted on a 410, when its local file is missing, or on two 404s a day apart.
6. Redirects. A copy has moved if the target has the same key's signature, no older. Otherwise it goes stale.
7. Due time. A URL is due when its server says, or else after `refresh_seconds`. One that fails waits as long
   again as it has been failing. One that has moved permanently waits longest, and its failures are ignored.
"""

from itertools import filterfalse, islice
from math import inf
from typing import NamedTuple

from foafrec.crawl.reading import Reading
from foafrec.crawl.visit import Visit
from foafrec.dates import moment
from foafrec.model.crawl import EXPIRED, UNREAD, UrlSigner, UrlState
from foafrec.model.documents import Copy, Problem, Verdict
from foafrec.model.keys import Check, is_in_future
from foafrec.settings import DAY, Settings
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

    def has_copy(self, now: float) -> bool:
        return any(signer.copy_until > now for signer in self.signers)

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
    recheck: bool = False
    """Whether to verify the held document again, since its verdict depends on the clock."""


def decide(before: Stored, visit: Visit, now: float, settings: Settings) -> Decision:
    """What to write for a URL that was visited at `now`."""
    old = before.state
    # A failure says nothing about the network scope of the links that are kept.
    scope = old.scope if visit.failure and old.visited else visit.scope
    if before.target:
        decision = _redirected(before, before.target, visit, now, settings)
        state = decision.state
        if state.verdict:  # it has links from both URLs
            scope = min(scope, old.scope)
    else:
        if visit.reading:
            decision = decide_reading(before, visit.reading, now, settings)
        elif visit.failure and not old.moved:
            decision = decide_failure(before, visit.failure, now, settings, final=_is_final(visit))
        else:
            decision = Decision(old, recheck=_depends_on_clock(before, now, settings))
        state = decision.state
        good = state.verdict in (Verdict.VALID, Verdict.WEAK) and not (visit.failure or state.failing_since)
        state = state._replace(key_urls=visit.key_urls if good else old.key_urls, versions=visit.versions)
    due = now + _interval(
        state, before.has_copy(now) and not decision.withdrawn, visit.fresh_for, now, settings
    )
    return decision._replace(
        state=state._replace(visited=now, due=due, asked_scope=visit.plan.scope, scope=scope)
    )


def _depends_on_clock(before: Stored, now: float, settings: Settings) -> bool:
    """Whether a held document that has not changed might get another verdict at `now`."""
    verdict, signer = before.state.verdict, before.signer(before.state.signer)
    if verdict is Verdict.ROLLBACK:
        return any(is_in_future(each.signed_at, now, settings.clock_skew_seconds) for each in before.signers)
    return verdict is Verdict.FUTURE or (verdict in EXPIRED and not (signer and signer.copy_until == inf))


def decide_reading(before: Stored, reading: Reading, now: float, settings: Settings) -> Decision:
    """Rules 1 to 4, for a document that was parsed, in a visit or again from the store."""
    old = before.state
    signed, check, content, links, pointers, people, expired_only = reading
    signer = check.key.fingerprint if check.key else ""
    copy = None
    if signed and check.signed_at is not None and (check.counts or expired_only):
        ruling = _after_earlier_signatures(before, signer, check, now, settings)
        if ruling.verdict is not Verdict.ROLLBACK:
            waiting = ruling.verdict is Verdict.KEY_CHANGED
            details = (signed.body, signed.signature, signed.media_type, check.expires, waiting)
            copy = Copy(old.url, signer, check.signed_at, content, *details)
        check = ruling if check.counts else check
    stale = (not copy or copy.waiting) and before.has_copy(now)
    recommended = {url: belief for url, belief in links.items() if belief} if check.counts else {}
    linked = tuple(filterfalse(links.get, links) if check.counts else links)
    if stale:
        limit = 2 * settings.max_links
        recommended = dict(islice({**old.recommended, **recommended}.items(), limit))
        linked = tuple(dict.fromkeys((*old.linked, *linked)))[:limit]
    failing = (stale and not check.counts) or check.verdict in UNREAD
    state = old._replace(
        verdict=check.verdict,
        reason=check.reason,
        signer=signer,
        people=people,
        recommendations=len(content.recommendations),
        moved=False,
        failing_since=min(old.failing_since or now, now) if failing else None,
        pointers=pointers,
        recommended=recommended,
        linked=linked,
    )
    return Decision(
        state, _stale_until(before, now, settings), (), copy, None if copy else reading, content.problems
    )


def _after_earlier_signatures(
    before: Stored, signer: str, check: Check, now: float, settings: Settings
) -> Check:
    """Rules 2 and 3, for a signature that is genuine."""
    assert check.signed_at is not None
    accepted = before.accepted
    # Other waiting keys are ignored, so that a stranger's key cannot shut out the accepted one.
    newest = max(_earliest_allowed(each, now, settings) for each in (accepted, before.signer(signer)))
    if check.signed_at < newest:
        reason = (
            f"It was signed at {moment(check.signed_at, seconds=True)}, "
            f"but this URL has already served a copy signed at {moment(newest, seconds=True)}."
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


def _earliest_allowed(signer: UrlSigner | None, now: float, settings: Settings) -> float:
    """Rule 2: the date before which this signer's newest signature makes another a rollback."""
    if signer is None or is_in_future(signer.signed_at, now, settings.clock_skew_seconds):
        return 0.0
    return signer.signed_at


def decide_failure(
    before: Stored, failure: Check, now: float, settings: Settings, *, final: bool = False
) -> Decision:
    """Rules 4 and 5, for a document that could not be fetched or parsed. `final` means gone for good."""
    old, stale_until = before.state, _stale_until(before, now, settings)
    gone = failure.verdict is Verdict.GONE
    since = now if gone and old.verdict is not Verdict.GONE else min(old.failing_since or now, now)
    state = UrlState(
        old.url,
        failure.verdict,
        failure.reason,
        visited=old.visited,
        failing_since=since,
        key_urls=old.key_urls,
    )
    if gone and (final or now - since >= DAY):
        return Decision(state, stale_until, tuple(each.fingerprint for each in before.signers))
    if gone and before.has_copy(now):
        state = state._replace(
            reason=f"{state.reason} Its last good copy is stale, and counts until a second 404 a day later."
        )
    # The last visit must agree that the time is up, so that one run with a wrong clock loses no links.
    if min(now, old.visited) - since <= settings.stale_seconds:
        state = state._replace(pointers=old.pointers, recommended=old.recommended, linked=old.linked)
    return Decision(state, stale_until)


def _stale_until(before: Stored, now: float, settings: Settings) -> float:
    """Counted from the last visit if that seems later, so that a slow clock does not cut the time short."""
    return max(now, before.state.visited) + settings.stale_seconds


def _is_final(visit: Visit) -> bool:
    return visit.status == 410 or visit.url.startswith("file:")


def _redirected(before: Stored, target: Stored, visit: Visit, now: float, settings: Settings) -> Decision:
    """Rule 6."""
    there = target.state
    sound = there.failing_since is None
    ours, theirs = before.signer(there.signer), target.signer(there.signer)
    if sound and theirs and theirs.signed_at < _earliest_allowed(ours, now, settings):
        reason = f"It redirects to {there.url}, which was signed before the copy that it served itself."
        decision = decide_failure(before, Check(Verdict.ROLLBACK, reason), now, settings)
        return decision._replace(state=decision.state._replace(pointers=()))
    moved = (there.signer,) if sound and ours and theirs else ()
    accepted = before.accepted
    if accepted and accepted.copy_until > now and accepted.fingerprint not in moved:
        failure = _not_moved(accepted.fingerprint, target)
        decision = decide_failure(before, failure, now, settings, final=_is_final(visit))
        state = decision.state._replace(pointers=(there.url,))
        return decision._replace(state=state, withdrawn=decision.withdrawn or moved)
    state = UrlState(before.state.url, moved=visit.moved and sound, pointers=(there.url,))
    return Decision(state, _stale_until(before, now, settings), moved)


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


def _interval(
    state: UrlState, has_copy: bool, fresh_for: float | None, now: float, settings: Settings
) -> float:
    """Rule 7: the seconds until the next visit."""
    if state.moved:
        return settings.max_refresh_seconds
    if state.failing_since is None or state.url.startswith("file:"):
        return refresh_interval(settings, fresh_for)
    failing_for = now - state.failing_since
    if state.verdict is Verdict.GONE and has_copy:  # settle it within the day
        return min(retry_interval(settings, failing_for=failing_for), DAY - failing_for)
    return retry_interval(
        settings,
        failing_for=failing_for,
        retry_after=fresh_for if state.verdict is Verdict.UNREACHABLE else None,
        lasting=state.verdict in (Verdict.GONE, Verdict.REFUSED, Verdict.UNREADABLE),
    )
