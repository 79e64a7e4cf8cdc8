"""Turning visits into stored facts. Every method here belongs inside a transaction, except `reconsider`."""

import time
from itertools import filterfalse

from foafrec import verify
from foafrec.crawl.keys import KnownKeys, learn_key
from foafrec.crawl.reading import Reading, missing_issuers, read_again
from foafrec.crawl.refresh import next_visit
from foafrec.crawl.succession import confirmed_changes, in_turn
from foafrec.crawl.summary import Changes
from foafrec.crawl.visit import Visit
from foafrec.errors import Refused, Unreadable
from foafrec.model.documents import Copy, Verdict
from foafrec.model.keys import Check
from foafrec.store import Store, signatures
from foafrec.store.addresses import UNREAD, Address, load_address, save_address, save_problems
from foafrec.store.copies import CopyWriter, drop_copies
from foafrec.store.keys import load_key, stored_among
from foafrec.verify import keyring
from foafrec.web import NetworkScope

_RECHECKS_AT_ONCE = 200


class Recorder:
    """Decides by what the store holds now, never by what it held when a visit began."""

    def __init__(self, store: Store) -> None:
        self.changes = Changes()
        self._store, self._settings = store, store.settings
        self._writer = CopyWriter(store)
        self._keys = KnownKeys(store, store.settings)

    def record(self, visit: Visit) -> Address:
        """Store a visit. Returns the address that was asked for, as it now stands."""
        for key in visit.keys:
            learn_key(self._store, key)
        for key in self._keys.revoked_by(visit.revocations):
            learn_key(self._store, key)
        before = load_address(self._store, visit.url)
        if visit.reading:
            after = self._read(before, self._keys.improve(visit.reading))
        elif visit.failure and before.moved:
            after = before  # the old site may well be switched off
        elif visit.failure:
            after = self._fail(before, visit.failure)
        else:
            after = self._find_unchanged(before)
        good = after.verdict in (Verdict.VALID, Verdict.WEAK) and not (visit.failure or after.failing_since)
        places = visit.key_places if good else before.key_places
        after = self._save(after._replace(key_places=places, versions=visit.versions), before, visit)
        self.changes.note(before, after, visit.reading is not None)
        return after if visit.url == visit.request.url else self._redirect(visit, after)

    def _save(self, address: Address, before: Address, visit: Visit) -> Address:
        # A failure tells nothing of where the links that are kept came from.
        reach = before.reach if visit.failure and before.visited else visit.reach
        address = address._replace(visited=time.time(), asked_reach=visit.request.reach, reach=reach)
        address = address._replace(due=next_visit(address, visit.fresh_for, self._settings))
        save_address(self._store, address, before)
        return address

    def _read(self, before: Address, reading: Reading) -> Address:
        store, url = self._store, before.url
        if reading.check.key:
            learn_key(store, reading.check.key)
        earlier = signatures.signers_at(store, url)
        signed, check, content, links, pointers, people = self._by_accepted_key(reading, earlier)
        signer = check.key.fingerprint if check.key else ""
        if check.counts:
            check = in_turn(check, earlier)
        stale = False
        if before.visited:
            signatures.release(store, url)
            stale = self._mark_stale(url)
        if signed and check.counts and check.signed_at is not None:
            waiting = check.verdict is Verdict.KEY_CHANGED
            kept = (signed.body, signed.signature, signed.media_type, check.expires, waiting)
            self._writer.save(Copy(url, signer, check.signed_at, content, *kept))
            stale = stale and waiting
        elif signed:
            signatures.hold(store, signed, signer, missing_issuers(check))
        if before.visited or content.problems:
            save_problems(store, url, content.problems)
        recommended = tuple(filter(links.get, links)) if check.counts else ()
        linked = tuple(filterfalse(links.get, links) if check.counts else links)
        if stale:  # those whom the last good copy leads to must stay up to date while it counts
            room = self._settings.max_links
            recommended = tuple(dict.fromkeys((*before.recommended, *recommended)))[: 2 * room]
            linked = tuple(dict.fromkeys((*before.linked, *linked)))[: 2 * room]
        troubled = (stale and not check.counts) or check.verdict in UNREAD
        return before._replace(
            verdict=check.verdict,
            reason=check.reason,
            signer=signer,
            people=people,
            recommendations=len(content.recommendations),
            moved=False,
            failing_since=(before.failing_since or time.time()) if troubled else None,
            pointers=pointers,
            recommended=recommended,
            linked=linked,
        )

    def _by_accepted_key(self, reading: Reading, earlier: list[signatures.Signer]) -> Reading:
        """Of several signatures, the one by the address's own key decides, if it counts."""
        signed, check = reading.signed, reading.check
        accepted = next((signer.fingerprint for signer in earlier if not signer.waiting), None)
        if not (signed and accepted and check.key and check.issuers[1:]) or check.key.fingerprint == accepted:
            return reading
        key = load_key(self._store, accepted)
        again = read_again(signed, [key.data] if key else [], self._settings)
        return again if again.check.counts else reading

    def _mark_stale(self, url: str) -> bool:
        return signatures.mark_stale(self._store, url, time.time() + self._settings.stale_seconds)

    def _fail(self, before: Address, failure: Check) -> Address:
        """Keep the last good copy and its links for a time, unless the document is gone."""
        now = time.time()
        since = before.failing_since or now
        self._withdraw(before.url)
        after = Address(
            before.url, failure.verdict, failure.reason, failing_since=since, key_places=before.key_places
        )
        if failure.verdict is Verdict.GONE:
            drop_copies(self._store, before.url)
        elif now - since <= self._settings.stale_seconds:
            return after._replace(
                pointers=before.pointers, recommended=before.recommended, linked=before.linked
            )
        return after

    def _withdraw(self, url: str) -> None:
        self._mark_stale(url)
        signatures.release(self._store, url)
        save_problems(self._store, url, ())

    def _find_unchanged(self, address: Address) -> Address:
        if address.verdict is Verdict.FUTURE:
            signatures.ask_recheck(self._store, address.url)
        return address

    def _redirect(self, visit: Visit, target: Address) -> Address:
        """Point the address that was asked for at its target. What was signed at it may have moved there."""
        store, url = self._store, visit.request.url
        before = load_address(store, url)
        after = Address(url, moved=visit.moved and target.failing_since is None, pointers=(target.url,))
        self._withdraw(url)
        here = {signer.fingerprint: signer.signed_at for signer in signatures.signers_at(store, url)}
        there = {signer.fingerprint: signer.signed_at for signer in signatures.signers_at(store, target.url)}
        trouble = None
        if target.signer in here and target.signer in there and target.failing_since is None:
            if there[target.signer] >= here[target.signer]:
                signatures.drop_copy(store, url, target.signer)
            else:
                reason = (
                    f"It redirects to {target.url}, which was signed before the copy that it served itself."
                )
                trouble = Check(Verdict.ROLLBACK, reason)
        if not trouble and (last := signatures.last_good(store, url)):
            trouble = _not_moved(last.signer, target, signed=target.signer in there)
        if trouble:
            pointers = () if trouble.verdict is Verdict.ROLLBACK else after.pointers
            after = self._fail(before, trouble)._replace(pointers=pointers)
            visit = visit._replace(reach=min(visit.reach, NetworkScope(before.reach)))  # it has links of both
            self.changes.note(before, after, False)
        elif target.verdict is Verdict.GONE:
            drop_copies(store, url)
        return self._save(after, before, visit)

    def reconsider(self) -> None:
        """Apply what is known now to what was judged earlier: new keys, revocations, pins and the clock."""
        store = self._store
        own = list(self._keys.in_keyring(stored_among(store, keyring.fingerprints())))
        with store.transaction():
            for key in own:
                learn_key(store, key)
            for url, issuers in signatures.missing_keys(store):
                if self._keys.named(issuers):
                    signatures.ask_recheck(store, url)
            signatures.drop_lapsed_copies(store, time.time())
            signatures.ask_recheck_of_expired(store, time.time())
        self._recheck_all()
        while True:  # a document whose key is confirmed may name the next one's
            with store.transaction():
                confirmed = confirmed_changes(store)
                for url, fingerprint in confirmed.items():
                    signatures.accept_signer(store, url, fingerprint)
            if not confirmed:
                return
            self._recheck_all()

    def _recheck_all(self) -> None:
        while urls := signatures.rechecks(self._store, _RECHECKS_AT_ONCE):
            with self._store.transaction():
                for url in urls:
                    self._recheck(url)
                    signatures.close_recheck(self._store, url)

    def _recheck(self, url: str) -> None:
        store, settings = self._store, self._settings
        before = load_address(store, url)
        if signed := signatures.latest_signed(store, url):
            key = load_key(store, before.signer)
            try:
                reading = self._keys.improve(read_again(signed, [key.data] if key else [], settings))
            except (Refused, Unreadable) as error:  # a limit has been lowered since
                after = self._fail(before, Check(Verdict.REFUSED, str(error)))._replace(
                    visited=before.visited
                )
            else:
                after = self._read(before, reading)
            if after.signer or after.verdict is Verdict.REFUSED:
                save_address(store, after, before)
                self.changes.note(before, after, False)
        for signer, stale in signatures.stale_copies(store, url).items():
            key_files = [key.data] if (key := load_key(store, signer)) else []
            if not verify.check_signature(
                stale.body, stale.signature, key_files, settings, now=time.time()
            ).counts:
                signatures.drop_copy(store, url, signer)


def _not_moved(signer: str, target: Address, *, signed: bool) -> Check:
    """The verdict on an address whose good copy, by `signer`, is not what its redirect leads to."""
    if signed and target.signer != signer:
        reason = (
            f"It redirects to {target.url}, where the key is {target.signer} and not {signer}. The new one "
            "counts once a recommender whom you trust names its fingerprint, or you pin it with "
            f"`foafrec keys pin PERSON {target.signer}`."
        )
        return Check(Verdict.KEY_CHANGED, reason)
    return Check(target.verdict or Verdict.UNREADABLE, f"It redirects to {target.url}. {target.reason}")
