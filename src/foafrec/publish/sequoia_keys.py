"""Secret keys that foafrec makes with Sequoia and keeps itself, for users without GnuPG.

Each is one file in the private folder: the armoured public key, then the secret key. Under a passphrase,
the secret key is inside an encrypted OpenPGP message, since pysequoia cannot encrypt it in place.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

import click
import pysequoia
from pysequoia import Cert, SignatureMode, Tsk

from foafrec.errors import FoafrecError, Refused, Unreadable
from foafrec.files import replacing
from foafrec.model.keys import read_user_id
from foafrec.publish.secret_keys import NO_TERMINAL, Passphrase, SecretKey
from foafrec.settings import private_folder

_END_OF_PUBLIC_KEY = b"-----END PGP PUBLIC KEY BLOCK-----"
_ENCRYPTED = b"-----BEGIN PGP MESSAGE"
_SECRET_PARTS = (_ENCRYPTED, b"-----BEGIN PGP PRIVATE KEY")
_MAX_BYTES = 100_000


@dataclass
class SequoiaKey(SecretKey):
    cert: Cert
    secret: bytes = field(repr=False)
    """As it is in the file."""

    @property
    def path(self) -> Path:
        return private_folder() / f"{self.fingerprint}.asc"

    def public(self, mailboxes: Collection[str] = ()) -> bytes:
        return str(self.cert).encode()

    def sign(self, body: bytes) -> bytes:
        try:
            return pysequoia.sign(self._unlocked.signer(), body, mode=SignatureMode.DETACHED)
        except RuntimeError as error:
            raise FoafrecError(
                f"The key {self.fingerprint} did not sign: {str(error).splitlines()[0]}. "
                "Check that this computer's clock is right. Nothing was changed."
            ) from None

    def revoke(self) -> None:
        if not self.cert.is_revoked:
            prepared = self.path.with_suffix(".rev")
            revocation = prepared.read_bytes() if prepared.exists() else self.revocation()
            self.cert = Cert.from_bytes(bytes(self.cert) + revocation)
            self.save()

    def revocation(self) -> bytes:
        return bytes(self.cert.revoke(self._unlocked.certifier()))

    def save(self, path: Path | None = None) -> None:
        with replacing(path or self.path, secret=True) as out:
            out.write(self.public() + self.secret)

    @cached_property
    def _unlocked(self) -> Tsk:
        secret = self.secret
        if secret.startswith(_ENCRYPTED):
            if not (self.passphrase.text or self.passphrase.ask):
                raise FoafrecError(f"Nothing was signed or changed: {NO_TERMINAL}.")
            text = self.passphrase.text or click.prompt(
                f"Passphrase for the key {self.fingerprint}", hide_input=True, err=True
            )
            try:
                secret = pysequoia.decrypt(secret, passwords=[normalize("NFC", text)]).bytes or b""
            except RuntimeError:
                raise FoafrecError(
                    f"That passphrase does not unlock the key {self.fingerprint}. Nothing was changed."
                ) from None
        return Tsk.from_bytes(secret)


def sequoia_keys(passphrase: Passphrase) -> list[SecretKey]:
    return [read_sequoia_key(path, passphrase) for path in sorted(private_folder().glob("*.asc"))]


def read_sequoia_key(path: Path, passphrase: Passphrase) -> SequoiaKey:
    """The key in a file of the private folder, or in a backup of one."""
    with path.open("rb") as file:
        public, end, secret = file.read(_MAX_BYTES).partition(_END_OF_PUBLIC_KEY)
    try:
        key = _key(Cert.from_bytes(public + end), secret.lstrip(), passphrase)
        if key.secret.startswith(_SECRET_PARTS) and b"-----END PGP " in key.secret:
            return key
    except RuntimeError:
        pass
    raise Unreadable(f"{path} is damaged, or is not a key from `foafrec keys backup`.")


def make_sequoia_key(name: str, mailbox: str, passphrase: Passphrase) -> SequoiaKey:
    """A version 4 key, which GnuPG can verify, with a revocation for when the passphrase is lost."""
    text = passphrase.text
    if text is None:
        text = click.prompt(
            "Passphrase for your new key", hide_input=True, confirmation_prompt=True, err=True
        )
    made = Tsk.generate(f"{name} <{mailbox}>" if mailbox else name, profile=pysequoia.Profile.RFC4880)
    secret = str(made).encode()
    if text:
        secret = pysequoia.encrypt(secret, passwords=[normalize("NFC", text)])
    key = _key(Cert.from_bytes(bytes(made.extract_certificate())), secret, Passphrase(passphrase.ask, text))
    key.save()
    with replacing(key.path.with_suffix(".rev"), secret=True) as out:
        out.write(bytes(key.cert.revoke(made.certifier())))
    return key


def check_outside(secret: Path, published_folder: Path, advice: str) -> None:
    """Refuse to keep a secret key where it would be uploaded."""
    if secret.resolve().is_relative_to(published_folder.resolve()):
        raise Refused(
            f"Your secret key would be in {secret}, inside {published_folder}, "
            f"which is to be published. {advice}"
        )


def _key(cert: Cert, secret: bytes, passphrase: Passphrase) -> SequoiaKey:
    mailboxes = [read_user_id(str(user_id).encode())[1].lower() for user_id in cert.user_ids]
    fault = "it is revoked" if cert.is_revoked else ""
    return SequoiaKey(
        cert.fingerprint.upper(), list(filter(None, mailboxes)), fault, passphrase, cert, secret
    )
