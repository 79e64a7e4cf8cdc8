"""Cutting a stranger's file into OpenPGP packets, so that Sequoia is only ever given a few at a time.

Given a whole file, it inflates compressed packets without bound, and takes time in the square of the
number of misplaced signatures. Only armour and packet headers are read here (RFC 9580, sections 4.2 and 6.2).
"""

import binascii
import os
import re
from html import unescape
from typing import NamedTuple

from pysequoia.packet import Packet, PacketPile

from foafrec.errors import Refused, Unreadable

# Where backtraces are on, each of Sequoia's refusals would cost more than a verification.
os.environ.setdefault("RUST_LIB_BACKTRACE", "0")

SIGNATURE, PUBLIC_KEY, USER_ID, PUBLIC_SUBKEY = 2, 6, 13, 14
MAX_PACKETS = 20_000
_FILLERS = (10, 12, 21)  # marker, trust and padding packets
_MESSAGES = (4, 8, 11)  # one-pass signature, compressed and literal packets
_BINARY_KEY = (b"\x98", b"\x99", b"\x9a", b"\xc6")  # which stays one, whatever text a stranger adds to it
_COLON = ord(":")  # which marks a header line of armour
_LINE_TAG = re.compile(rb"</?(?:br|p|div)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(rb"<[^<>]*>")


class Frame(NamedTuple):
    """One packet, header included, of which only the tag is known."""

    tag: int
    data: bytes

    def parse(self) -> Packet | None:
        try:
            (packet,) = PacketPile.from_bytes(self.data)
        except (RuntimeError, ValueError):
            return None
        return packet if isinstance(packet, Packet) else None


def read_frames(file: bytes, label: bytes) -> list[Frame]:
    """The packets of a binary file, or of each sound block armoured as `label`, wherever it stands."""
    text = file.replace(b"\0", b"")  # which is all that UTF-16 adds to armour
    if file.startswith(_BINARY_KEY) or b"-----BEGIN PGP " not in text:
        return _cut(file, MAX_PACKETS)
    frames: list[Frame] = []
    fault = Unreadable(f"has no PGP {label.decode()} in it")
    for block in text.split(b"-----BEGIN PGP " + label + b"-----")[1:]:
        try:
            frames += _cut(_decode(block), MAX_PACKETS - len(frames))
        except Unreadable as error:
            fault = error
    if not frames:
        raise fault
    return frames


def _decode(block: bytes) -> bytes:
    body, end, _ = block.partition(b"-----END PGP ")
    if not end:
        raise Unreadable("is cut short")
    if b"<" in body or b"&" in body:
        body = unescape(_TAG.sub(b"", _LINE_TAG.sub(b"\n", body)).decode("latin-1")).encode(errors="replace")
    lines = [line for line in map(bytes.strip, body.splitlines()) if _COLON not in line and line[:1] != b"="]
    try:
        return binascii.a2b_base64(b"".join(lines) + b"==")
    except binascii.Error:
        raise Unreadable("has damaged armour") from None


def _cut(data: bytes, room: int) -> list[Frame]:
    frames, start, last = [], 0, len(data.rstrip())
    if not last:
        raise Unreadable("is empty")
    while start < last:
        if (room := room - 1) < 0:
            raise Refused(f"has more than {MAX_PACKETS:,} packets")
        tag, size = _header(data[start : start + 6].ljust(6, b"\0"))
        if start + size > len(data):
            raise Unreadable("is cut short")
        if tag not in _FILLERS:
            frames.append(Frame(tag, data[start : start + size]))
        start += size
    return frames


def _header(head: bytes) -> tuple[int, int]:
    """The tag and the whole size of the packet that starts with these six bytes."""
    if not head[0] & 0x80:
        raise Unreadable("is not OpenPGP data")
    legacy = not head[0] & 0x40
    tag = head[0] >> 2 & 0x0F if legacy else head[0] & 0x3F
    if tag in _MESSAGES:
        raise Unreadable("holds a message or compressed data")
    if legacy and head[0] & 3 < 3:
        width = 1 << (head[0] & 3)
        return tag, 1 + width + int.from_bytes(head[1 : 1 + width])
    if legacy or 224 <= head[1] < 255:  # no fixed length, which only messages may have
        raise Unreadable("is not OpenPGP data")
    if head[1] < 192:
        return tag, 2 + head[1]
    if head[1] < 224:
        return tag, 3 + (head[1] - 192 << 8) + head[2] + 192
    return tag, 6 + int.from_bytes(head[2:])
