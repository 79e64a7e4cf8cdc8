"""Running GnuPG under a time limit. Other people's keys are only ever given to it in a temporary home.

python-gnupg cannot stop a process that hangs, so it is used only for the user's own secret keys.
"""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from foafrec.errors import FoafrecError

MAX_SECONDS = 10.0
_ISOLATED = (
    *("--no-options", "--no-autostart", "--disable-dirmngr", "--no-auto-key-retrieve", "--no-sig-cache"),
    *("--trust-model", "always", "--ignore-time-conflict", "--ignore-valid-from"),
)


class GnuPGUnavailable(FoafrecError):
    """GnuPG is not installed, cannot start, or ran out of time."""


def run(*arguments: str, given: bytes = b"") -> bytes:
    """What gpg writes to standard output. Messages are dropped, since a signature can put text in them."""
    command = ["gpg", "--batch", "--no-tty", "--with-colons", *arguments]
    try:
        return subprocess.run(
            command, input=given, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, timeout=MAX_SECONDS
        ).stdout
    except subprocess.TimeoutExpired:
        raise GnuPGUnavailable(f"GnuPG did not answer within {MAX_SECONDS:g} seconds") from None
    except OSError:
        raise GnuPGUnavailable("GnuPG (gpg) is not installed") from None


def records(listing: bytes) -> list[list[str]]:
    """The fields of each line of a `--with-colons` listing, numbered from 1 as in GnuPG's DETAILS."""
    return [["", *line.decode("latin-1").split(":"), *[""] * 20] for line in listing.splitlines() if line]


def run_isolated(keys: bytes, *arguments: str) -> bytes:
    """Like `run`, but gpg knows only these keys, and has no agent, network or configuration."""
    with _temporary_home(keys) as (options, _):
        return run(*options, *arguments)


def confirms(document: bytes, signature: bytes, key: bytes, signer: str) -> bool:
    """Whether the key or subkey with the fingerprint `signer` made this signature. Dates are not checked."""
    with _temporary_home(key) as (options, home):
        (home / "signature").write_bytes(signature)
        status = run(*options, "--status-fd", "1", "--verify", str(home / "signature"), "-", given=document)
    return [b"VALIDSIG", signer.encode()] in (line.split(b" ")[1:3] for line in status.split(b"\n"))


def cleaned(key: bytes, fingerprint: str) -> bytes:
    """The key with only its newest genuine self-signatures. Empty if it has none."""
    with _temporary_home(b"") as (options, _):
        run(*options, "--import", given=key)
        return run(*options, "--export-options", "export-minimal", "--export", fingerprint)


@contextmanager
def _temporary_home(keys: bytes) -> Iterator[tuple[list[str], Path]]:
    with TemporaryDirectory(prefix="foafrec-") as folder:
        Path(folder, "pubring.gpg").write_bytes(keys)
        yield ["--homedir", folder, *_ISOLATED], Path(folder)
