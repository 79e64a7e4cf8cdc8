"""Whether a good signature may take the place of the one that an address had before."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache

from foafrec import verify
from foafrec.model.documents import Verdict
from foafrec.model.keys import Check, Key
from foafrec.model.people import Mention, identifiers_of
from foafrec.store import Store
from foafrec.store.addresses import all_addresses, redirects
from foafrec.store.decisions import pins
from foafrec.store.keys import load_key, note_succession
from foafrec.store.schedule import seeds
from foafrec.store.signatures import Signer, fingerprints_given, signers_at, successor_of, waiting_keys
from foafrec.verify import keyring


def in_turn(check: Check, earlier: list[Signer]) -> Check:
    """A check that counts, as it stands after the `earlier` signatures at its address."""
    assert check.key is not None and check.signed_at is not None
    new = check.key.fingerprint
    accepted = next((signer for signer in earlier if not signer.waiting), None)
    # A key that was never confirmed must not be able to shut out the rightful one.
    newest = max((s.signed_at for s in earlier if s is accepted or s.fingerprint == new), default=0.0)
    if check.signed_at < newest:
        reason = (
            f"It was signed at {_moment(check.signed_at)}, "
            f"but this address has already served a copy signed at {_moment(newest)}."
        )
        return check._replace(verdict=Verdict.ROLLBACK, reason=reason, counts=False)
    if accepted and accepted.fingerprint != new:
        reason = (
            f"The key at this address changed from {accepted.fingerprint} to {new}. The new one counts once "
            "the old one certifies it, a recommender whom you trust names its fingerprint, "
            f"or you pin it with `foafrec keys pin PERSON {new}`."
        )
        return check._replace(verdict=Verdict.KEY_CHANGED, reason=reason)
    return check


def _moment(time: float) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M:%S} UTC"


def confirmed_changes(store: Store) -> dict[str, str]:
    """Each address whose waiting key has been confirmed, with that key. Notes the successions that it finds.

    Confirming drops the old key's copy, so it takes evidence that no stranger can make. On less, a waiting
    copy may still count for a viewer who trusts the recommender that names its key.
    """
    waiting = waiting_keys(store)
    if not waiting:
        return {}
    pinned = {(pin.person, pin.fingerprint) for pin in pins(store)}
    valid_keys = cache(keyring.valid_keys)
    confirmed = dict(_named_by_all(store, waiting))
    for url, fingerprint in waiting.items():
        old, new = _accepted_key(store, url), load_key(store, fingerprint)
        if old is None or new is None:
            continue
        replaced_before = successor_of(store, fingerprint) == old.fingerprint
        if not old.revoked and not replaced_before and verify.certifies(old, new):
            note_succession(store, old.fingerprint, fingerprint)
            confirmed[url] = fingerprint
        # The user's word must be about the old key's holder: a key that is good for Eve is no key for Bob.
        names = (url, old.fingerprint, *identifiers_of(Mention(mailboxes=old.mailboxes)))
        if any((name, fingerprint) in pinned for name in names) or any(
            fingerprint in valid_keys().get(mailbox.lower(), ()) for mailbox in old.mailboxes
        ):
            confirmed[url] = fingerprint
    return confirmed


def _accepted_key(store: Store, url: str) -> Key | None:
    accepted = (signer.fingerprint for signer in signers_at(store, url) if not signer.waiting)
    return load_key(store, next(accepted, ""))


def _named_by_all(store: Store, waiting: dict[str, str]) -> Iterator[tuple[str, str]]:
    """The waiting keys that the only seed names, or that every document leading to their address names."""
    starts = set(seeds(store))
    targets = {url: {url} for url in waiting}
    for url, target in redirects(store):
        if url in starts:
            starts.add(target)
        if target in waiting:
            targets.setdefault(url, set()).add(target)
    naming: dict[str, dict[str, bool]] = defaultdict(dict)
    for address in all_addresses(store):
        if links := targets.keys() & {*address.recommended, *address.linked}:
            given = fingerprints_given(store, address.url)
            for link in links:
                for url in targets[link] - {address.url}:
                    naming[url][address.url] = naming[url].get(address.url) or (link, waiting[url]) in given
    one_seed = len(seeds(store)) == 1
    for url, names in naming.items():
        by_the_seed = one_seed and any(names.get(start) for start in starts)
        if url not in starts and (by_the_seed or all(names.values())):
            yield url, waiting[url]
