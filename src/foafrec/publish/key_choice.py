"""Which key `init` signs with, and whether the document's previous key hands over to it."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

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


class KeyRequest(NamedTuple):
    """Who signs which document, and the arguments of `init` that concern keys."""

    person: Mention
    path: Path
    earlier: OwnDocument | None
    key: str | None
    create_key: bool
    new_key: bool
    hand_over: bool

    @property
    def named(self) -> tuple[str, ...]:
        """The keys that the document names so far."""
        return self.earlier.author.fingerprints if self.earlier else ()


class KeyChoice(NamedTuple):
    """Nothing is made or saved until `get_key`, so that a refused `init` leaves no key behind."""

    agent: Agent
    request: KeyRequest
    key: SecretKey | None
    """None if one is to be made."""
    old_key: SecretKey | None
    """The key that is to sign a hand-over."""

    @property
    def fingerprints(self) -> tuple[str, ...]:
        return (*self.request.named, *([self.key.fingerprint] if self.key else []))

    def get_key(self) -> SecretKey:
        person = self.request.person
        if isinstance(self.key, SequoiaKey) or not (self.key or self.agent.has_gnupg):
            advice = "Give the document a folder of its own, as with --file public/foaf.ttl."
            check_outside(private_folder(), self.request.path.parent, advice)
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
        return self.key or self.agent.make_key(person.name, next(iter(person.mailboxes), ""))

    def changes(self, key: SecretKey) -> Iterator[str]:
        named = self.request.named
        if self.old_key:
            yield f"Replaced the key {named[0]}. Both keys signed a hand-over, which readers follow."
        elif named and key.fingerprint not in named:
            yield (
                f"Replaced the key {named[0]}, which signed no hand-over. Readers keep your old document "
                "until those who recommend you confirm the new key, "
                f"with `foafrec recommend URL --fingerprint {key.fingerprint} ...`."
            )


def choose_key(agent: Agent, request: KeyRequest) -> KeyChoice:
    if request.key is not None and request.new_key:
        raise InvalidValue("Give --key or --new-key, not both.")
    keys = agent.secret_keys()
    key = None if request.new_key else _existing_key(agent, keys, request)
    old = next((each for each in keys if each.fingerprint in request.named and not each.fault), None)
    unchanged = key and key.fingerprint in request.named
    if unchanged or not request.hand_over or (old and key and not _may_hand_over(old, key)):
        old = None
    return KeyChoice(agent, request, key, old)


def _may_hand_over(old: SecretKey, new: SecretKey) -> bool:
    """Between two keys that they already have, a GnuPG user says so by certifying the new one."""
    if isinstance(old, SequoiaKey):
        return True
    before, after = (read_keys(key.public(), Settings())[0] for key in (old, new))
    return certifies(before, after)


def _existing_key(agent: Agent, keys: list[SecretKey], request: KeyRequest) -> SecretKey | None:
    wanted, mailbox = request.key, next(iter(request.person.mailboxes), "").lower()
    as_whom = f" as {mailbox}" if mailbox else ""
    if wanted and os.path.isfile(os.path.expanduser(wanted)):  # noqa: PTH111, PTH113
        backup = read_sequoia_key(Path(wanted).expanduser(), agent.passphrase)
        keys, wanted = [backup, *keys], backup.fingerprint
    own = {key.fingerprint: key for key in keys if not mailbox or mailbox in key.mailboxes}.values()
    if wanted is not None:
        ending = "".join(wanted.upper().split()).removeprefix("0X")
        meant = [key for key in own if len(ending) >= 8 and key.fingerprint.endswith(ending)]
        if meant and meant[0].fault:
            raise FoafrecError(f"Your key {meant[0].fingerprint} cannot sign: {meant[0].fault}.")
        if not meant:
            listing = "".join(f"\n  {key.fingerprint}" for key in own if not key.fault)
            others = f" These can:{listing}" if listing else ""
            raise FoafrecError(f"You have no key {wanted} that can sign{as_whom}.{others}")
    elif request.earlier and request.named and not request.create_key:
        meant = [agent.signing_key(request.earlier, Settings())]  # it changes key only when the user says so
    else:
        usable = [key for key in own if not key.fault]
        meant = [key for key in usable if key.fingerprint in request.named] or (usable if mailbox else [])
    if len(meant) > 1:
        listing = "".join(f"\n  {key.fingerprint}" for key in meant)
        raise FoafrecError(f"You have several keys that can sign{as_whom}. Choose one with --key:{listing}")
    # With GnuPG, a missing key may only be a mistyped mailbox.
    if not meant and mailbox and agent.has_gnupg and not request.create_key:
        faults = "".join(f" The key {key.fingerprint} cannot: {key.fault}." for key in own)
        raise NoKeyYet(
            f"Your GnuPG keyring has no key that can sign{as_whom}.{faults} Add --create-key to make one."
        )
    return meant[0] if meant else None
