"""The user's secret keys: those in their GnuPG keyring, and those that foafrec keeps itself."""

import shutil

from foafrec.errors import FoafrecError
from foafrec.model.people import as_fingerprint, mention_of, same_person
from foafrec.publish.document import OwnDocument
from foafrec.publish.gnupg_keys import gnupg_keys, make_gnupg_key
from foafrec.publish.secret_keys import NoKey, Passphrase, SecretKey
from foafrec.publish.sequoia_keys import make_sequoia_key, sequoia_keys
from foafrec.settings import Settings, private_folder


class Agent:
    """Unlocks keys with `passphrase` or one that GnuPG has cached, and asks for one only if `ask` is set."""

    def __init__(self, *, ask: bool = False, passphrase: str | None = None) -> None:
        self.passphrase = Passphrase(ask, passphrase)
        self.has_gnupg = shutil.which("gpg") is not None

    def secret_keys(self) -> list[SecretKey]:
        """A key that is in both places is used as foafrec keeps it."""
        in_keyring = gnupg_keys(self.passphrase) if self.has_gnupg else []
        return list({key.fingerprint: key for key in in_keyring + sequoia_keys(self.passphrase)}.values())

    def make_key(self, name: str, mailbox: str) -> SecretKey:
        """A new Ed25519 key. It does not expire, since an expired key would silence its holder."""
        if not self.passphrase.ask and self.passphrase.text is None:
            raise FoafrecError(
                "A new key needs a passphrase, and there is no terminal to ask on. "
                "Add --passphrase-file FILE, or --no-passphrase."
            )
        return (make_gnupg_key if self.has_gnupg else make_sequoia_key)(name, mailbox, self.passphrase)

    def signing_key(self, document: OwnDocument, settings: Settings) -> SecretKey:
        """The key that the document names, or else `me`, or else the one for its author's mailbox."""
        author, keys = document.author, self.secret_keys()
        named = author.fingerprints or tuple(filter(None, [as_fingerprint(settings.me)]))
        who = author if author.hashes or author.mailboxes or not settings.me else mention_of(settings.me)
        held = [k for k in keys if (k.fingerprint in named if named else same_person(k.holder, who))]
        usable = [key for key in held if not key.fault]
        if len(usable) == 1 or (usable and named):
            return usable[0]
        if held and not usable:
            raise NoKey(
                f"Your key {held[0].fingerprint} cannot sign: {held[0].fault}. "
                "`foafrec init --new-key` replaces it."
            )
        if named:
            places = f"your GnuPG keyring or {private_folder()}" if self.has_gnupg else private_folder()
            raise NoKey(
                f"{document.path} is to be signed with {named[0]}, whose secret key is not in {places}. "
                "If the document is yours, restore a backup with `foafrec init --key FILE`, "
                "or replace the key with `foafrec init --new-key`."
            )
        raise NoKey(f"It is not clear which key is to sign {document.path}. Set `me` to its fingerprint.")
