"""GnuPG, under a time limit. Strangers' keys only ever meet it in a throwaway home."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from math import inf
from pathlib import Path
from subprocess import Popen
from tempfile import TemporaryDirectory
from threading import Timer
from typing import Any

import gnupg

from foafrec.errors import FoafrecError

MAX_SECONDS = 10.0
_SEALED = (
    *("--no-options", "--no-autostart", "--disable-dirmngr", "--no-auto-key-retrieve"),
    *(
        "--trust-model",
        "always",
        "--no-sig-cache",
        "--ignore-time-conflict",
        "--ignore-valid-from",
        "--log-file",
        os.devnull,
    ),
)

logging.getLogger("gnupg").addHandler(logging.NullHandler())


class NoAnswer(FoafrecError):
    """GnuPG is not installed, cannot start, or ran out of time."""


class GnuPG(gnupg.GPG):  # type: ignore[misc]
    """python-gnupg, with a time limit on each process. `seconds=inf` waits for a person to type."""

    def __init__(self, *, seconds: float | None = None, **options: Any) -> None:
        self.seconds = seconds or MAX_SECONDS
        self.timed_out = False
        try:
            super().__init__(**options)
        except OSError:
            raise NoAnswer("GnuPG (gpg) is not installed") from None
        except ValueError as error:
            raise NoAnswer(f"GnuPG does not start: {str(error).strip()}") from None

    def output(self, *arguments: str, given: bytes = b"") -> bytes:
        """What gpg prints, as bytes. python-gnupg's own listings break lines inside names such as "Åsa"."""
        result = self._handle_io(list(arguments), BytesIO(given), gnupg.ExportResult(self), binary=True)
        return bytes(result.data)

    def _collect_output(self, process: Popen[bytes], *rest: Any, **more: Any) -> Any:
        def stop() -> None:
            self.timed_out = True
            process.kill()

        timer = Timer(self.seconds, stop)
        if self.seconds < inf:
            timer.start()
        try:
            code = super()._collect_output(process, *rest, **more)
        finally:
            timer.cancel()
            process.kill()  # it is still running only after an interrupt
        if self.timed_out:
            raise NoAnswer(f"GnuPG did not answer within {self.seconds:g} seconds")
        return code


def records(listing: bytes) -> list[list[str]]:
    """The fields of each line of a `--with-colons` listing, numbered from 1 as in GnuPG's DETAILS."""
    return [["", *line.decode("latin-1").split(":"), *[""] * 20] for line in listing.split(b"\n") if line]


@contextmanager
def sealed(keys: bytes = b"", *options: str) -> Iterator[tuple[GnuPG, Path]]:
    """A GnuPG that knows only these keys, with no agent, network or configuration, and its home."""
    with TemporaryDirectory(prefix="foafrec-") as folder:
        home = Path(folder)
        (home / "pubring.gpg").write_bytes(keys)
        # Status lines get a file of their own: among the messages, a signature could forge one.
        yield (
            GnuPG(gnupghome=folder, options=[*_SEALED, *options, "--status-file", str(home / "status")]),
            home,
        )


def confirms(document: bytes, signature: bytes, key: bytes, signer: str) -> bool:
    """Whether the key or subkey with the fingerprint `signer` made this signature. Dates are not judged."""
    with sealed(key) as (gpg, home):
        (home / "signature").write_bytes(signature)
        (home / "document").write_bytes(document)
        gpg.verify_file(str(home / "signature"), str(home / "document"))
        status = [line.split(b" ")[1:3] for line in (home / "status").read_bytes().split(b"\n")]
    return [b"VALIDSIG", signer.encode()] in status


def cleaned(key: bytes, fingerprint: str) -> bytes:
    """The key with only its newest genuine self-signatures. Empty if it has none, or without GnuPG."""
    try:
        with sealed() as (gpg, _):
            gpg.import_keys(key)
            return bytes(gpg.export_keys(fingerprint, armor=False, minimal=True))
    except NoAnswer:
        return b""
