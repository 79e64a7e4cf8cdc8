"""The keys at hand: those in the store, and those in the user's keyring."""

from collections.abc import Iterable
from functools import cache

from foafrec import verify
from foafrec.crawl.reading import Reading, missing_issuers, read_again
from foafrec.errors import FoafrecError
from foafrec.model.keys import Check, Key
from foafrec.settings import Settings
from foafrec.store import Store
from foafrec.store.keys import keys_with_id, load_key, save_key
from foafrec.verify import keyring


class KnownKeys:
    def __init__(self, store: Store | None, settings: Settings) -> None:
        self._store, self._settings = store, settings
        self._from_keyring = cache(self._ask_keyring)

    def named(self, issuers: Iterable[str]) -> list[Key]:
        """The keys that might have made a signature that names these key IDs."""
        found = []
        for key_id in issuers:
            stored = keys_with_id(self._store, key_id) if self._store else []
            found += stored or self._from_keyring(key_id)
        return found

    def improve(self, reading: Reading) -> Reading:
        """The document judged again, if more is known of its key than the visit had to go on."""
        if reading.signed and (key_files := self._better_than(reading.check)):
            better = read_again(reading.signed, key_files, self._settings)
            return better if better.check.key else reading
        return reading

    def _better_than(self, check: Check) -> list[bytes]:
        more = self.named(missing_issuers(check))
        if check.key is None:
            return [key.data for key in more]
        stored = load_key(self._store, check.key.fingerprint) if self._store else None
        if stored and stored.data != check.key.data:
            more.append(stored)
        return [key.data for key in (*more, check.key)] if more else []

    def _ask_keyring(self, key_id: str) -> list[Key]:
        exported = keyring.export_key(key_id)
        try:
            return verify.read_keys(exported, self._settings) if exported else []
        except FoafrecError:
            return []


def learn_key(store: Store, key: Key) -> None:
    """Add to the store whatever this copy of a key proves."""
    stored = load_key(store, key.fingerprint)
    if stored and stored.data != key.data:
        key = verify.merge_keys(stored, key)
    if not stored or stored.data != key.data or key.revoked > stored.revoked:
        save_key(store, key)
