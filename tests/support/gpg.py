"""Real GnuPG keys, made in the test's own keyring, and the packets that a forger would work with."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from pysequoia.packet import PacketPile

needs_gpg = pytest.mark.skipif(not shutil.which("gpg"), reason="gpg is not installed")


def gpg(*arguments, given=b"", on=None, answers=None, passphrase=""):
    """Run gpg as if on the day `on` ("2020-01-31"). `answers` are replies to its questions, one a word."""
    command = [
        "gpg",
        "--quiet",
        "--no-tty",
        "--yes",
        "--pinentry-mode",
        "loopback",
        "--passphrase",
        passphrase,
    ]
    command += ["--command-fd", "0"] if answers else ["--batch"]
    if on:
        command += ["--faked-system-time", f"{on.replace('-', '')}T120000!"]
    if answers:
        given = "".join(f"{word.strip('_')}\n" for word in answers.split()).encode()  # "_" is an empty reply
    done = subprocess.run([*command, *map(str, arguments)], input=given, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout


class GpgKey:
    def __init__(self, user_id, *options, algorithm="ed25519", expires="never", on="2020-01-01", **how):
        made = gpg(
            *options, "--status-fd=1", "--quick-gen-key", user_id, algorithm, "sign", expires, on=on, **how
        )
        self.fingerprint = made.split(b"KEY_CREATED P ")[1][:40].decode()

    @property
    def public(self):
        return gpg("--export", self.fingerprint)

    @property
    def revocation(self):
        """The certificate that GnuPG sets aside when it makes a key, ready for use."""
        path = Path(os.environ["GNUPGHOME"], "openpgp-revocs.d", f"{self.fingerprint}.rev")
        return path.read_bytes().replace(b":-----BEGIN", b"-----BEGIN")

    def sign(self, body, *options, on=None):
        return gpg(*options, "--local-user", self.fingerprint, "--armor", "--detach-sign", given=body, on=on)

    def edit(self, answers, on=None):
        gpg("--edit-key", self.fingerprint, answers=f"{answers} save", on=on)

    def certify(self, other, on=None):
        gpg("--local-user", self.fingerprint, "--quick-sign-key", other.fingerprint, on=on)


def packets(data):
    return [bytes(packet) for packet in PacketPile.from_bytes(bytes(data))]


def packet(tag, body):
    return bytes([0xC0 | tag, 255]) + len(body).to_bytes(4) + body


def body_of(data):
    (only,) = PacketPile.from_bytes(data)
    return only.body


def with_unsigned_area(signature, subpackets):
    """A version 4 signature packet with its unhashed subpackets replaced, which anyone can do."""
    body = body_of(signature)
    start = 6 + int.from_bytes(body[4:6])
    end = start + 2 + int.from_bytes(body[start : start + 2])
    return packet(2, body[:start] + len(subpackets).to_bytes(2) + subpackets + body[end:])
