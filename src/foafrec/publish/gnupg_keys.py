"""Secret keys that stay with the user's GnuPG agent."""

import os
import sys
from collections.abc import Callable, Collection
from typing import Any

import gnupg

from foafrec.errors import FoafrecError
from foafrec.publish.secret_keys import NO_TERMINAL, Passphrase, SecretKey
from foafrec.verify.check import MIN_BITS
from foafrec.verify.gpg import GnuPGUnavailable, records, run
from foafrec.verify.keyring import listed_user_id
from foafrec.verify.packets import VERSION_5
from foafrec.web.threads import in_thread

_UNATTENDED_SECONDS = 60
_RSA_AND_DSA = ("1", "3", "17")
_NEW_KEY = "Key-Type: eddsa\nKey-Curve: ed25519\nKey-Usage: sign\nExpire-Date: 0\n"
_REVOKED = "it is revoked"


class GnuPGKey(SecretKey):
    def public(self, mailboxes: Collection[str] = ()) -> bytes:
        wanted = " || ".join(f"mbox = {mailbox}" for mailbox in mailboxes)
        only = ["--export-filter", f"keep-uid={wanted}"] if wanted else []
        return run("--armor", "--export-options", "no-export-attributes", *only, "--export", self.fingerprint)

    def sign(self, body: bytes) -> bytes:
        options = ["--local-user", self.fingerprint, "--no-textmode", "--digest-algo", "SHA512"]
        # A key that was made while the clock was fast must still sign once it is corrected.
        options += ["--disable-signer-uid", "--ignore-time-conflict", "--ignore-valid-from"]
        text = self.passphrase.text or None
        made = _call(
            self.passphrase, lambda gpg: gpg.sign(body, detach=True, passphrase=text, extra_args=options)
        )
        if made.returncode or not made.data:
            complaint = _complaint(made.stderr)
            locked = "No pinentry" in complaint and not self.passphrase.ask
            raise FoafrecError(
                f"GnuPG did not sign: {NO_TERMINAL if locked else complaint}. Nothing was changed."
            )
        return bytes(made.data)

    def revoke(self) -> None:
        if self.fault != _REVOKED:
            raise FoafrecError(
                f"The key {self.fingerprint} is GnuPG's. Revoke it with `gpg --edit-key FINGERPRINT revkey`, "
                "then run this command again to publish that."
            )


def gnupg_keys(passphrase: Passphrase) -> list[SecretKey]:
    found: list[SecretKey] = []
    for row in records(run("--list-secret-keys")):
        if row[1] == "sec":
            found.append(GnuPGKey("", [], _fault(row), passphrase))
        elif row[1] == "fpr" and not found[-1].fingerprint:
            found[-1].fingerprint = row[10]
            if len(row[10]) > 40:
                found[-1].fault = f"it is {VERSION_5}"
        elif row[1] == "uid" and row[2][:1] != "r" and (mailbox := listed_user_id(row)[1]):
            found[-1].mailboxes.append(mailbox.lower())
    return found


def make_gnupg_key(name: str, mailbox: str, passphrase: Passphrase) -> SecretKey:
    protection = {None: "", "": "%no-protection\n"}.get(passphrase.text, f"Passphrase: {passphrase.text}\n")
    user_id = f"Name-Real: {name}\n" + (f"Name-Email: {mailbox}\n" if mailbox else "")
    request = f"{_NEW_KEY}{user_id}{protection}%commit\n"
    made = _call(passphrase, lambda gpg: gpg.gen_key(request))
    if not made.fingerprint:
        raise FoafrecError(f"GnuPG made no key: {_complaint(made.stderr)}.")
    return GnuPGKey(str(made.fingerprint), [mailbox.lower()] if mailbox else [], "", passphrase)


def _fault(row: list[str]) -> str:
    if row[2].startswith("r"):
        return _REVOKED
    if row[4] in _RSA_AND_DSA and int(row[3]) < MIN_BITS:
        return f"it has only {row[3]} bits"
    if "S" not in row[12] or "D" in row[12]:
        return "it is expired, disabled or not for signing. `gpg --quick-set-expire FINGERPRINT 2y` renews it"
    return ""


def _call(passphrase: Passphrase, work: Callable[[gnupg.GPG], Any]) -> Any:
    environment = dict(os.environ)
    ask = passphrase.ask and not passphrase.text
    if sys.platform != "win32" and ask and sys.stdin.isatty():
        environment.setdefault("GPG_TTY", os.ttyname(sys.stdin.fileno()))  # gpg's own input is a pipe
    options = [] if ask or passphrase.text else ["--pinentry-mode", "error"]
    call = in_thread(lambda: work(gnupg.GPG(options=options, env=environment, encoding="utf-8")))
    try:
        return call.result(None if ask else _UNATTENDED_SECONDS)
    except TimeoutError:
        raise GnuPGUnavailable(f"GnuPG did not answer within {_UNATTENDED_SECONDS} seconds.") from None
    except ValueError as error:
        raise GnuPGUnavailable(f"GnuPG cannot be used: {str(error).strip()}") from None


def _complaint(messages: str) -> str:
    lines = [line.removeprefix("gpg: ") for line in messages.splitlines() if line.startswith("gpg: ")]
    return lines[-1].rstrip(".") if lines else "it gave no reason"
