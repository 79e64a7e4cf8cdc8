"""The crawl's rules, with no store, network or clock."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foafrec import Settings
from foafrec.crawl.decide import Stored, decide
from foafrec.crawl.reading import Reading
from foafrec.crawl.visit import Visit, VisitPlan
from foafrec.model.crawl import Signed, UrlSigner, UrlState
from foafrec.model.documents import Content, Verdict
from foafrec.model.keys import Check, Key
from foafrec.settings import DAY
from foafrec.web import NetworkScope

URL, NEW_URL, LINK = "http://bob.test/a", "http://bob.test/b", "http://carol.test/"
NOW, HOUR = 1000 * DAY, 3600
SETTINGS = Settings()
PLAN = VisitPlan(URL, NetworkScope.PUBLIC)
GOOD = Stored(
    UrlState(URL, Verdict.VALID, signer="BOB", visited=NOW - DAY, recommended={LINK: 1.0}),
    (UrlSigner("BOB", NOW - 10 * DAY),),
)


def signed(key="BOB", at=NOW - DAY, verdict=Verdict.VALID, expired_only=False):
    check = Check(verdict, "", Key(key, b""), verdict is Verdict.VALID, at)
    reading = Reading(Signed(URL, "", b"signature", b"body"), check, Content(), {}, (), 1, expired_only)
    return Visit(PLAN, URL, reading, status=200)


def failed(status, **more):
    verdict = Verdict.GONE if status in (404, 410) else Verdict.UNREACHABLE
    return Visit(PLAN, URL, failure=Check(verdict), status=status, **more)


def after(before, visit, now=NOW):
    return decide(before, visit, now, SETTINGS)


def test_a_newer_signature_replaces_the_copy_and_its_links():
    decision = after(GOOD, signed())
    assert (decision.state.verdict, tuple(decision.state.recommended)) == ("valid", ())
    assert (decision.copy.signer, decision.copy.waiting, decision.held) == ("BOB", False, None)


def test_an_expired_signature_is_stored_but_does_not_count():
    decision = after(GOOD, signed(verdict=Verdict.KEY_EXPIRED, expired_only=True))
    assert (decision.state.verdict, decision.copy.signer) == ("key-expired", "BOB")
    older = signed(at=NOW - 11 * DAY, verdict=Verdict.KEY_EXPIRED, expired_only=True)
    assert after(GOOD, older).copy is None


@pytest.mark.parametrize(
    ("key", "seconds", "verdict"), [("BOB", 0, "valid"), ("BOB", -1, "rollback"), ("EVE", -1, "rollback")]
)
def test_an_older_signature_is_a_rollback(key, seconds, verdict):
    decision = after(GOOD, signed(key, NOW - 10 * DAY + seconds))
    assert decision.state.verdict == verdict
    assert bool(decision.copy) is (verdict == "valid")


def test_a_signature_dated_in_the_future_makes_nothing_a_rollback():
    assert after(GOOD._replace(signers=(UrlSigner("BOB", NOW + DAY),)), signed()).state.verdict == "valid"


def test_another_key_waits_and_the_old_links_are_kept():
    decision = after(GOOD, signed("EVE"))
    assert (decision.state.verdict, tuple(decision.state.recommended)) == ("key-changed", (LINK,))
    assert (decision.copy.waiting, decision.withdrawn) == (True, ())


def test_a_waiting_key_cannot_shut_out_the_accepted_one():
    before = GOOD._replace(signers=(*GOOD.signers, UrlSigner("EVE", NOW, waiting=True)))
    assert after(before, signed()).state.verdict == "valid"


@pytest.mark.parametrize("visit", [failed(503), failed(404), signed(verdict=Verdict.BAD)])
def test_trouble_makes_the_copy_stale_and_is_retried_within_the_hour(visit):
    decision = after(GOOD, visit)
    assert (decision.stale_until, decision.withdrawn, decision.copy) == (NOW + 30 * DAY, (), None)
    assert (tuple(decision.state.recommended), decision.state.due) == ((LINK,), NOW + HOUR)


def test_a_410_withdraws_at_once():
    decision = after(GOOD, failed(410))
    assert (decision.withdrawn, tuple(decision.state.recommended)) == (("BOB",), ())


@pytest.mark.parametrize(("first", "hours", "withdrawn"), [(404, 23, ()), (404, 24, ("BOB",)), (503, 48, ())])
def test_two_404s_a_day_apart_withdraw(first, hours, withdrawn):
    before = GOOD._replace(state=after(GOOD, failed(first)).state)
    assert after(before, failed(404), NOW + hours * HOUR).withdrawn == withdrawn


def test_a_missing_document_is_due_when_its_day_is_up():
    before = GOOD._replace(state=after(GOOD, failed(404)).state)
    assert after(before, failed(404), NOW + 23 * HOUR).state.due == NOW + DAY


def test_the_wait_doubles_up_to_a_week():
    before, now, waits = GOOD, NOW, []
    for _ in range(11):
        before = before._replace(state=after(before, failed(503), now).state)
        waits.append((before.state.due - now) / HOUR)
        now = before.state.due
    assert waits == [1, 1, 2, 4, 8, 16, 32, 64, 128, 168, 168]


def test_retry_after_is_heeded():
    assert after(GOOD, failed(503, fresh_for=5 * HOUR)).state.due == NOW + 5 * HOUR


def test_an_unchanged_document_changes_only_its_times():
    decision = after(GOOD, Visit(PLAN, URL, fresh_for=60))
    assert decision.state == GOOD.state._replace(visited=NOW, due=NOW + 60)
    assert decision.stale_until is None


@pytest.mark.parametrize(
    ("key", "days_ago", "verdict", "withdrawn"),
    [("BOB", 10, None, ("BOB",)), ("BOB", 11, "rollback", ()), ("EVE", 1, "key-changed", ())],
)
def test_a_copy_moves_only_to_the_same_keys_signature(key, days_ago, verdict, withdrawn):
    target = Stored(UrlState(NEW_URL, Verdict.VALID, signer=key), (UrlSigner(key, NOW - days_ago * DAY),))
    decision = after(GOOD._replace(target=target), Visit(PLAN, NEW_URL, moved=True))
    assert (decision.state.verdict, decision.withdrawn) == (verdict, withdrawn)
    assert decision.state.moved is (verdict is None)


@given(st.lists(st.tuples(st.sampled_from([503, 404, 410]), st.integers(-900, 900)), max_size=8))
def test_whatever_the_clock_does_a_failing_url_is_due_within_a_week(visits):
    before = GOOD
    for status, days in visits:
        now = NOW + days * DAY
        before = before._replace(state=after(before, failed(status), now).state)
        assert before.state.failing_since <= now < before.state.due <= now + 7 * DAY
