"""The user's secret keys, which stay with their GnuPG agent."""

import os
import sys
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import gnupg

from foafrec.errors import FoafrecError, NotFound
from foafrec.verify.check import MIN_BITS
from foafrec.verify.gpg import GnuPGUnavailable, records, run
from foafrec.verify.keyring import listed_user_id
from foafrec.web.threads import in_thread

_UNATTENDED_SECONDS = 60
_RSA_AND_DSA = ("1", "3", "17")


class NoKey(NotFound):
    """The user has no key that can sign as the person whom they name."""


class SecretKey(NamedTuple):
    fingerprint: str
    usable: bool
    """Whether it can sign now, and strongly enough to count."""
    mailboxes: list[str]


class Agent:
    """GnuPG asks for a passphrase only if `ask` is set. Otherwise it uses `passphrase`, or a cached one."""

    def __init__(self, *, ask: bool = False, passphrase: str | None = None) -> None:
        self._ask, self._passphrase = ask and passphrase is None, passphrase

    def _call(self, work: Callable[[gnupg.GPG], Any]) -> Any:
        # gpg's input is a pipe, so it cannot find the terminal by itself.
        terminal = {"GPG_TTY": os.ttyname(sys.stdin.fileno())} if self._ask and sys.stdin.isatty() else {}
        options = [] if self._ask or self._passphrase else ["--pinentry-mode", "error"]
        call = in_thread(
            lambda: work(gnupg.GPG(options=options, env=terminal | dict(os.environ), encoding="utf-8"))
        )
        try:
            return call.result(None if self._ask else _UNATTENDED_SECONDS)
        except TimeoutError:
            raise GnuPGUnavailable(f"GnuPG did not answer within {_UNATTENDED_SECONDS} seconds.") from None

    def secret_keys(self) -> list[SecretKey]:
        found: list[SecretKey] = []
        for row in records(run("--list-secret-keys")):
            if row[1] == "sec":
                strong = row[4] not in _RSA_AND_DSA or int(row[3]) >= MIN_BITS
                found.append(SecretKey("", strong and "S" in row[12] and "D" not in row[12], []))
            elif row[1] == "fpr" and not found[-1].fingerprint:
                found[-1] = found[-1]._replace(fingerprint=row[10])
            elif row[1] == "uid" and row[2][:1] != "r" and (mailbox := listed_user_id(row)[1]):
                found[-1].mailboxes.append(mailbox.lower())
        return found

    def make_key(self, name: str, mailbox: str) -> str:
        """A new Ed25519 key that does not expire, since an expired key would silence its holder."""
        if not self._ask and self._passphrase is None:
            raise FoafrecError(
                "A new key needs a passphrase, and there is no terminal to ask on. "
                "Add --passphrase-file FILE, or --no-passphrase."
            )
        protection = {None: "", "": "%no-protection\n"}.get(
            self._passphrase, f"Passphrase: {self._passphrase}\n"
        )
        made = self._call(
            lambda gpg: gpg.gen_key(
                "Key-Type: eddsa\nKey-Curve: ed25519\nKey-Usage: sign\nExpire-Date: 0\n"
                f"Name-Real: {name}\nName-Email: {mailbox}\n{protection}%commit\n"
            )
        )
        if not made.fingerprint:
            raise FoafrecError(f"GnuPG made no key: {_complaint(made.stderr)}.")
        return str(made.fingerprint)

    def export(self, fingerprint: str, mailboxes: Collection[str] = ()) -> bytes:
        """The public key, armoured, with only the user IDs of these mailboxes if any are given."""
        wanted = " || ".join(f"mbox = {mailbox}" for mailbox in mailboxes)
        only = ["--export-filter", f"keep-uid={wanted}"] if wanted else []
        return run("--armor", "--export-options", "no-export-attributes", *only, "--export", fingerprint)

    def sign(self, body: bytes, fingerprint: str) -> bytes:
        options = [
            "--local-user",
            fingerprint,
            "--no-textmode",
            "--digest-algo",
            "SHA512",
            "--disable-signer-uid",
        ]
        made = self._call(
            lambda gpg: gpg.sign(body, detach=True, passphrase=self._passphrase or None, extra_args=options)
        )
        if made.returncode or not made.data:
            complaint = _complaint(made.stderr)
            if "No pinentry" in complaint and not self._ask:
                complaint = (
                    "the key is locked, and there is no terminal to ask on. Add --passphrase-file FILE"
                )
            raise FoafrecError(f"GnuPG did not sign: {complaint}. Nothing was changed.")
        return bytes(made.data)


def _complaint(messages: str) -> str:
    lines = [line.removeprefix("gpg: ") for line in messages.splitlines() if line.startswith("gpg: ")]
    return lines[-1].rstrip(".") if lines else "it gave no reason"
