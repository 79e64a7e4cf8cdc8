"""What publishing needs of a secret key, wherever it is kept."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field

from foafrec.errors import NotFound
from foafrec.model.people import Mention

NO_TERMINAL = "the key is locked, and there is no terminal to ask on. Add --passphrase-file FILE"


class NoKey(NotFound):
    """The user has no key that can sign as the person whom they name."""


@dataclass(frozen=True)
class Passphrase:
    """How to unlock a key: with `text`, or else by asking on the terminal if `ask` is set."""

    ask: bool
    text: str | None = field(repr=False)
    """An empty one leaves a new key unprotected."""


@dataclass
class SecretKey(ABC):
    fingerprint: str
    mailboxes: list[str]
    """In lower case."""
    fault: str
    """Why it cannot sign, and what to do about that. Empty if it can."""
    passphrase: Passphrase

    @property
    def holder(self) -> Mention:
        return Mention(mailboxes=tuple(self.mailboxes), fingerprints=(self.fingerprint,))

    @abstractmethod
    def public(self, mailboxes: Collection[str] = ()) -> bytes:
        """The public key, armoured, with only the user IDs of these mailboxes if any are given."""

    @abstractmethod
    def sign(self, body: bytes) -> bytes:
        """An armoured, detached signature."""

    @abstractmethod
    def revoke(self) -> None:
        """Add a revocation to the public key."""
