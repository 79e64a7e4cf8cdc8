"""When a new key at a URL is confirmed, and replaces the accepted key."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from foafrec import verify
from foafrec.model.keys import Key
from foafrec.model.people import Mention, identifiers_of
from foafrec.store import Store
from foafrec.store.decisions import pins
from foafrec.store.keys import load_key, note_succession
from foafrec.store.schedule import seeds
from foafrec.store.signatures import accepted_signer, fingerprints_given, successor_of, waiting_keys
from foafrec.store.urls import all_urls, redirects
from foafrec.verify import keyring

_MOST_HAND_OVERS = 8


def note_hand_overs(store: Store, keys: Sequence[Key]) -> None:
    """Note the hand-overs in a key file, whose `keys` are the signer's and then each earlier one.

    A reader who first comes after a change, or who missed one, learns of it only this way.
    """
    stored = (load_key(store, key.fingerprint) for key in keys[: _MOST_HAND_OVERS + 1])
    for new, old in pairwise(filter(None, stored)):
        if successor_of(store, old.fingerprint):
            continue
        replaced_before = successor_of(store, new.fingerprint) == old.fingerprint
        if replaced_before or not (verify.accepts(old, new) and verify.certifies(old, new)):
            return
        note_succession(store, old.fingerprint, new.fingerprint, accepted=True)


def confirmed_changes(store: Store) -> dict[str, str]:
    """Each URL whose waiting key has been confirmed, with that key. Notes the successions that it finds.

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
            note_succession(store, old.fingerprint, fingerprint, accepted=verify.accepts(old, new))
            confirmed[url] = fingerprint
        elif _leads_to(store, old, fingerprint):
            confirmed[url] = fingerprint
        # A pin must be about the old key's holder: a key that is good for Eve is no key for Bob.
        names = (url, old.fingerprint, *identifiers_of(Mention(mailboxes=old.mailboxes)))
        if any((name, fingerprint) in pinned for name in names) or any(
            fingerprint in valid_keys().get(mailbox.lower(), ()) for mailbox in old.mailboxes
        ):
            confirmed[url] = fingerprint
    return confirmed


def _leads_to(store: Store, old: Key, fingerprint: str) -> bool:
    """Whether the key with this fingerprint is the last of two or more successions from `old`."""
    key: Key | None = old
    for steps in range(_MOST_HAND_OVERS):
        if key is None or key.revoked or not (successor := successor_of(store, key.fingerprint)):
            break
        if successor == fingerprint:
            return steps > 0 and not successor_of(store, fingerprint)
        key = load_key(store, successor)
    return False


def _accepted_key(store: Store, url: str) -> Key | None:
    accepted = accepted_signer(store, url)
    return accepted and load_key(store, accepted.fingerprint)


def _named_by_all(store: Store, waiting: dict[str, str]) -> Iterator[tuple[str, str]]:
    """The waiting keys that the only seed names, or that every document leading to their URL names."""
    starts = set(seeds(store))
    targets = {url: {url} for url in waiting}
    for url, target in redirects(store):
        if url in starts:
            starts.add(target)
        if target in waiting:
            targets.setdefault(url, set()).add(target)
    naming: dict[str, dict[str, bool]] = defaultdict(dict)
    for state in all_urls(store):
        if links := targets.keys() & {*state.recommended, *state.linked}:
            given = fingerprints_given(store, state.url)
            for link in links:
                for url in targets[link] - {state.url}:
                    naming[url][state.url] = naming[url].get(state.url) or (link, waiting[url]) in given
    one_seed = len(seeds(store)) == 1
    for url, names in naming.items():
        by_the_seed = one_seed and any(names.get(start) for start in starts)
        if url not in starts and (by_the_seed or all(names.values())):
            yield url, waiting[url]
