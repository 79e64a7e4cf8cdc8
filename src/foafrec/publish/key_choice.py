"""Which key `init` signs with, and whether the document's previous key hands over to it."""

import os
from collections.abc import Iterator
from pathlib import Path

from foafrec.errors import FoafrecError, InvalidValue
from foafrec.model.people import Mention
from foafrec.publish.agent import Agent
from foafrec.publish.document import OwnDocument
from foafrec.publish.secret_keys import NoKey, SecretKey
from foafrec.publish.sequoia_keys import SequoiaKey, check_outside, read_sequoia_key
from foafrec.settings import Settings, private_folder
from foafrec.verify import certifies, read_keys


class NoKeyYet(NoKey):
    """A new document has no key, and `create_key` would make one."""


class KeyChoice:
    """The key for `person` to sign with, given `earlier`, the document that is there already, if any.

    The options are those of `init`. Nothing is made or saved until `get_key`, so that a refused `init`
    leaves no key behind.
    """

    def __init__(
        self,
        agent: Agent,
        person: Mention,
        earlier: OwnDocument | None,
        *,
        wanted: str | None,
        create_key: bool,
        new_key: bool,
        hand_over: bool,
    ) -> None:
        if wanted is not None and new_key:
            raise InvalidValue("Give --key or --new-key, not both.")
        self._agent, self._name, self._mailbox = agent, person.name, next(iter(person.mailboxes), "")
        self._earlier, self._keys = earlier, agent.secret_keys()
        self._named = earlier.author.fingerprints if earlier else ()
        self.key = None if new_key else self._existing_key(wanted, create_key)
        """None if one is to be made."""
        self.old_key = self._key_to_replace() if hand_over else None
        """The key that is to sign a hand-over."""

    @property
    def fingerprints(self) -> tuple[str, ...]:
        """Those that the document names so far, and that of the chosen key."""
        return (*self._named, self.key.fingerprint) if self.key else self._named

    def get_key(self, published_folder: Path) -> SecretKey:
        if isinstance(self.key, SequoiaKey) or not (self.key or self._agent.has_gnupg):
            advice = "Give the document a folder of its own, as with --file public/foaf.ttl."
            check_outside(private_folder(), published_folder, advice)
        if self.old_key:
            try:
                self.old_key.sign(b"")
            except FoafrecError as error:
                raise FoafrecError(
                    f"The old key must sign the hand-over. {error} "
                    "If it cannot be unlocked, add --no-hand-over."
                ) from None
        if isinstance(self.key, SequoiaKey) and not self.key.path.exists():
            self.key.sign(b"")  # only a backup that can be unlocked is restored
            self.key.save()
        return self.key or self._agent.make_key(self._name, self._mailbox)

    def changes(self, key: SecretKey) -> Iterator[str]:
        if self.old_key:
            yield f"Replaced the key {self._named[0]}. Both keys signed a hand-over, which readers follow."
        elif self._named and key.fingerprint not in self._named:
            yield (
                f"Replaced the key {self._named[0]}, which signed no hand-over. Readers keep your old "
                "document until those who recommend you confirm the new key, "
                f"with `foafrec recommend URL --fingerprint {key.fingerprint} ...`."
            )

    def _key_to_replace(self) -> SecretKey | None:
        old = next((key for key in self._keys if key.fingerprint in self._named and not key.fault), None)
        if old and self.key and (self.key.fingerprint in self._named or not _may_hand_over(old, self.key)):
            return None
        return old

    def _existing_key(self, wanted: str | None, create_key: bool) -> SecretKey | None:
        agent, keys, mailbox = self._agent, self._keys, self._mailbox.lower()
        as_whom = f" as {mailbox}" if mailbox else ""
        if wanted and os.path.isfile(os.path.expanduser(wanted)):  # noqa: PTH111, PTH113
            backup = read_sequoia_key(Path(wanted).expanduser(), agent.passphrase)
            keys, wanted = [backup, *keys], backup.fingerprint
        own = {key.fingerprint: key for key in keys if not mailbox or mailbox in key.mailboxes}.values()
        usable = [key for key in own if not key.fault]
        if wanted is not None:
            ending = "".join(wanted.upper().split()).removeprefix("0X")
            meant = [key for key in own if len(ending) >= 8 and key.fingerprint.endswith(ending)]
            if meant and meant[0].fault:
                raise FoafrecError(f"Your key {meant[0].fingerprint} cannot sign: {meant[0].fault}.")
            if not meant:
                others = f" These can:{_listing(usable)}" if usable else ""
                raise FoafrecError(f"You have no key {wanted} that can sign{as_whom}.{others}")
        elif self._earlier and self._named and not create_key:
            return agent.signing_key(self._earlier, Settings())  # it changes key only when the user says so
        else:
            meant = [key for key in usable if key.fingerprint in self._named] or (usable if mailbox else [])
        if len(meant) > 1:
            raise FoafrecError(
                f"You have several keys that can sign{as_whom}. Choose one with --key:{_listing(meant)}"
            )
        # With GnuPG, a missing key may only be a mistyped mailbox.
        if not meant and mailbox and agent.has_gnupg and not create_key:
            faults = "".join(f" The key {key.fingerprint} cannot: {key.fault}." for key in own)
            raise NoKeyYet(
                f"Your GnuPG keyring has no key that can sign{as_whom}.{faults} Add --create-key to make one."
            )
        return meant[0] if meant else None


def _listing(keys: list[SecretKey]) -> str:
    return "".join(f"\n  {key.fingerprint}" for key in keys)


def _may_hand_over(old: SecretKey, new: SecretKey) -> bool:
    """Between two keys that they already have, a GnuPG user says so by certifying the new one."""
    if isinstance(old, SequoiaKey):
        return True
    before, after = (read_keys(key.public(), Settings())[0] for key in (old, new))
    return certifies(before, after)
