"""Writing what `decide` decides, for new visits and for stored documents that are checked again."""

import time

from foafrec.crawl.decide import Decision, Stored, decide, decide_failure, decide_reading
from foafrec.crawl.history import recording
from foafrec.crawl.keys import KnownKeys, learn_key
from foafrec.crawl.reading import Reading, counted_when_made, missing_issuers, read_again
from foafrec.crawl.succession import confirmed_changes, note_hand_overs
from foafrec.crawl.summary import ChangeCounter
from foafrec.crawl.visit import Visit
from foafrec.errors import Refused, Unreadable
from foafrec.model.crawl import UrlState
from foafrec.model.documents import Verdict
from foafrec.model.keys import Check
from foafrec.store import Store, signatures
from foafrec.store.copies import CopyWriter
from foafrec.store.keys import load_key, stored_among
from foafrec.store.urls import load_url, save_problems, save_url
from foafrec.verify import keyring

_RECHECKS_AT_ONCE = 200


class VisitWriter:
    """Applies visits to what the store holds now, which may have changed since they began."""

    def __init__(self, store: Store) -> None:
        self.changes = ChangeCounter()
        self._store, self._settings = store, store.settings
        self._copies = CopyWriter(store)
        self._keys = KnownKeys(store, store.settings)

    def apply(self, visit: Visit) -> UrlState:
        """Store a visit, inside a transaction. Returns the new state of the URL that was asked for."""
        for key in visit.keys:
            learn_key(self._store, key)
        for key in self._keys.revoked_by(visit.revocations):
            learn_key(self._store, key)
        before, now = self._load(visit.url), time.time()
        if visit.reading:
            visit = visit._replace(reading=self._with_known_keys(before, visit.reading))
            if visit.keys and visit.reading and visit.reading.check.counts and visit.reading.check.key:
                note_hand_overs(self._store, [visit.reading.check.key, *visit.keys])
        state = self._write(before, decide(before, visit, now, self._settings), bool(visit.reading))
        if visit.url != visit.plan.url:
            if not before.signers and state.signer:
                signatures.note_move_to_new_key(self._store, visit.plan.url, visit.url, state.signer)
            before = self._load(visit.plan.url)._replace(target=self._load(visit.url))
            state = self._write(before, decide(before, visit, now, self._settings))
        return state

    def _load(self, url: str) -> Stored:
        return Stored(load_url(self._store, url), signatures.signers_at(self._store, url))

    def _key_files(self, fingerprint: str) -> list[bytes]:
        key = load_key(self._store, fingerprint)
        return [key.data] if key else []

    def _with_known_keys(self, before: Stored, reading: Reading) -> Reading:
        """Check a document with the stored keys too. Of several signatures, the accepted key's decides."""
        reading = self._keys.improve(reading)
        signed, key, accepted = reading.signed, reading.check.key, before.accepted
        if key:
            learn_key(self._store, key)
        if (
            signed
            and key
            and accepted
            and key.fingerprint != accepted.fingerprint
            and reading.check.issuers[1:]
        ):
            again = read_again(signed, self._key_files(accepted.fingerprint), self._settings)
            return again if again.check.counts else reading
        return reading

    def _write(self, before: Stored, decision: Decision, downloaded: bool = False) -> UrlState:
        store, (state, stale_until, withdrawn, copy, held, problems, recheck) = self._store, decision
        superseded = stale_until is not None and before.state.visited
        if stale_until is not None and superseded:
            signatures.supersede(store, state.url, stale_until)
        with recording(store, before, decision):
            for signer in withdrawn:
                signatures.drop_copy(store, state.url, signer)
            if copy:
                self._copies.save(copy)
        if held and held.signed:
            signatures.hold(store, held.signed, state.signer, missing_issuers(held.check))
        if superseded or problems:
            save_problems(store, state.url, problems)
        if recheck:
            signatures.ask_recheck(store, state.url)
        save_url(store, state, before.state)
        self.changes.note(
            before.state, state, downloaded, withdrawn=bool(withdrawn) and before.has_copy(time.time())
        )
        return state

    def reconsider(self) -> None:
        """Apply new keys, revocations, pins and the clock to the documents that were checked earlier."""
        store = self._store
        own = list(self._keys.in_keyring(stored_among(store, keyring.fingerprints())))
        with store.transaction():
            for key in own:
                learn_key(store, key)
            for url, issuers in signatures.missing_keys(store):
                if self._keys.named(issuers):
                    signatures.ask_recheck(store, url)
            signatures.limit_staleness(store, time.time())
            signatures.ask_recheck_of_expiry(store, time.time())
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
                    self._recheck_latest(url)
                    self._recheck_stale(url)
                    signatures.close_recheck(self._store, url)

    def _recheck_latest(self, url: str) -> None:
        signed = signatures.latest_signed(self._store, url)
        if signed is None:
            return
        before, now, settings = self._load(url), time.time(), self._settings
        try:
            reading = read_again(signed, self._key_files(before.state.signer), settings)
            reading = self._with_known_keys(before, reading)
        except (Refused, Unreadable) as error:  # a limit has been lowered since
            self._write(before, decide_failure(before, Check(Verdict.REFUSED, str(error)), now, settings))
        else:
            if reading.check.key:  # else the stored reason, which names the key file, says more
                self._write(before, decide_reading(before, reading, now, settings))

    def _recheck_stale(self, url: str) -> None:
        store = self._store
        dates = {signer.fingerprint: signer.signed_at for signer in signatures.signers_at(store, url)}
        for signer, stale in signatures.stale_copies(store, url).items():
            if not counted_when_made(stale, load_key(store, signer), dates.get(signer), self._settings):
                signatures.drop_copy(store, url, signer)
