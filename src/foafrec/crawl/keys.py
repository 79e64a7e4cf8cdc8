"""The keys at hand: those in the store, and those in the user's keyring."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from foafrec import verify
from foafrec.crawl.reading import Reading, missing_issuers, read_again
from foafrec.errors import FoafrecError
from foafrec.model.keys import Check, Key
from foafrec.settings import Settings
from foafrec.store import Store
from foafrec.store.keys import keys_with_id, load_key, save_key
from foafrec.verify import keyring

_EXPORTED_AT_ONCE = 20


class KnownKeys:
    def __init__(self, store: Store | None, settings: Settings) -> None:
        self._store, self._settings = store, settings
        self._from_keyring = cache(lambda key_id: self._read(keyring.export_key(key_id)))

    def named(self, issuers: Iterable[str]) -> list[Key]:
        """The keys that might have made a signature that names these key IDs."""
        found = []
        for key_id in issuers:
            stored = keys_with_id(self._store, key_id) if self._store else []
            found += stored or self._from_keyring(key_id)
        return found

    def revoked_by(self, revocations: Mapping[str, bytes]) -> list[Key]:
        """The keys that these certificates name, each with its own if that is genuine."""
        return [
            revoked
            for key_id, revocation in revocations.items()
            for key in self.named([key_id])
            for revoked in self._read(key.data + revocation)
        ]

    def in_keyring(self, fingerprints: list[str]) -> Iterator[Key]:
        """The user's own copies, which may hold a revocation or a renewal that no key file does."""
        for start in range(0, len(fingerprints), _EXPORTED_AT_ONCE):
            yield from self._read(
                keyring.export_key(*fingerprints[start : start + _EXPORTED_AT_ONCE], minimal=True)
            )

    def improve(self, reading: Reading, *copies: Key) -> Reading:
        """The document judged again, if more is known of its key than the visit had to go on."""
        if reading.signed and (key_files := self._better_than(reading.check, copies)):
            better = read_again(reading.signed, key_files, self._settings)
            return better if better.check.key else reading
        return reading

    def _better_than(self, check: Check, copies: Iterable[Key]) -> list[bytes]:
        more = [*copies, *self.named(missing_issuers(check))]
        if check.key is None:
            return [key.data for key in more]
        stored = load_key(self._store, check.key.fingerprint) if self._store else None
        if stored and stored.data != check.key.data:
            more.append(stored)
        return [key.data for key in (*more, check.key)] if more else []

    def _read(self, key_file: bytes | None) -> list[Key]:
        try:
            return verify.read_keys(key_file, self._settings) if key_file else []
        except FoafrecError:
            return []


def learn_key(store: Store, key: Key) -> Key:
    """Merge a copy of a key into the stored one, and return the result. Every key is stored this way."""
    stored = load_key(store, key.fingerprint)
    if stored and stored.data != key.data:
        key = verify.merge_keys(stored, key)
    if not stored or stored.data != key.data or key.revoked > stored.revoked:
        save_key(store, key)
    return key
