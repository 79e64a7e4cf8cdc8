"""The user's own GnuPG keyring, read only. Importing this does not load Sequoia."""

import os
import re
import shutil
import sys
from pathlib import Path

from foafrec.model.keys import read_user_id
from foafrec.verify import gpg

_KEY_ID = re.compile(r"[0-9A-Fa-f]{16,64}")
_ESCAPE = re.compile(rb"\\x([0-9a-f]{2})")


def valid_keys() -> dict[str, set[str]]:
    """For each mailbox, in lower case, the keys that the user's web of trust holds as fully valid for it."""
    found: dict[str, set[str]] = {}
    fingerprint, usable = "", False
    for row in _listing():
        if row[1] == "pub":
            fingerprint, usable = "", row[2][:1] in ("f", "u") and "D" not in row[12]
        elif row[1] == "fpr":
            fingerprint = fingerprint or row[10]
        elif row[1] == "uid" and usable and row[2][:1] in ("f", "u") and (mailbox := listed_user_id(row)[1]):
            found.setdefault(mailbox.lower(), set()).add(fingerprint)
    return found


def fingerprints() -> list[str]:
    """Those of every key and subkey in the keyring."""
    return [row[10] for row in _listing() if row[1] == "fpr"]


def export_key(*key_ids: str, minimal: bool = False) -> bytes | None:
    """The public keys with these IDs or fingerprints, of their own or a subkey's.

    A `minimal` key lacks other people's certifications.
    """
    if not key_ids or not all(map(_KEY_ID.fullmatch, key_ids)):
        return None
    options = ["--export-options", "export-minimal"] if minimal else []
    return _ask(*options, "--export", *(f"0x{each}" for each in key_ids)) or None


def listed_user_id(row: list[str]) -> tuple[str, str]:
    """The name and the mailbox in a `uid` record of a listing."""
    return read_user_id(_ESCAPE.sub(lambda found: bytes([int(found[1], 16)]), row[10].encode("latin-1")))


def _listing() -> list[list[str]]:
    return gpg.records(_ask("--list-keys"))


def _ask(*arguments: str) -> bytes:
    try:
        return gpg.run(*arguments) if _has_keyring() else b""
    except gpg.GnuPGUnavailable:
        return b""


def _has_keyring() -> bool:
    """Asked first because gpg would create a keyring, and takes time to start."""
    usual = Path(os.environ.get("APPDATA", ""), "gnupg") if sys.platform == "win32" else "~/.gnupg"
    home = Path(os.environ.get("GNUPGHOME") or usual).expanduser()
    names = ("pubring.kbx", "pubring.gpg", "public-keys.d")
    return any(os.access(home / name, os.R_OK) for name in names) and shutil.which("gpg") is not None
