"""Splitting an untrusted file into OpenPGP packets, so that Sequoia is only given a few at a time.

Given a whole file, it inflates compressed packets without bound, and takes time in the square of the
number of misplaced signatures. Only armour and packet headers are read here (RFC 9580, sections 4.2 and 6.2).
"""

import binascii
import re
from html import unescape
from typing import NamedTuple

from pysequoia.packet import Packet, PacketPile

from foafrec.errors import Refused, Unreadable

SIGNATURE, PUBLIC_KEY, USER_ID, PUBLIC_SUBKEY = 2, 6, 13, 14
MAX_PACKETS = 20_000
VERSION_5 = (
    "in the version 5 format, which GnuPG uses for Ed448 keys. That format is not part of the OpenPGP "
    "standard, and foafrec cannot verify it. Sign with another kind of key, such as Ed25519"
)
_COLON = ord(":")
_FILLERS = (10, 12, 21)  # marker, trust and padding packets
_MESSAGES = (4, 8, 11)  # one-pass signature, compressed and literal packets
_BINARY_KEY = (b"\x98", b"\x99", b"\x9a", b"\xc6")  # which stays one, whatever text a stranger adds to it
_BEGIN = re.compile(rb"BEGIN\W+PGP\W")
_END = re.compile(rb"END\W+PGP\W")
_DATA_AFTER_HEADER = re.compile(rb"\s(?![0-9A-Fa-f]{60})[A-Za-z0-9+/]{60}")
_ESCAPED_LINE_END = re.compile(rb"\\[nr]")
_LINE_TAG = re.compile(rb"</?(?:br|p|div)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(rb"<[^<>]*>")


class Unsupported(Unreadable):
    """Well-formed data in a format that foafrec does not read."""


class Frame(NamedTuple):
    """One packet, of which only the header has been read."""

    tag: int
    data: bytes
    """With the header."""
    body: bytes

    @property
    def version(self) -> int:
        """The first byte of the body, which in a key or a signature is its version."""
        return int.from_bytes(self.body[:1])

    def parse(self) -> Packet | None:
        try:
            (packet,) = PacketPile.from_bytes(self.data)
        except (RuntimeError, ValueError):
            return None
        return packet if isinstance(packet, Packet) else None


def read_frames(file: bytes, label: bytes) -> list[Frame]:
    """The packets of a binary file, or of each readable block that is armoured as `label`."""
    text = file.replace(b"\0", b"")  # which is all that UTF-16 adds to armour
    if file.startswith(_BINARY_KEY) or not _BEGIN.search(text):
        return _split(file, MAX_PACKETS)
    frames: list[Frame] = []
    fault = Unreadable(f"has no PGP {label.decode()} in it")
    # The dashes are not looked for, since blogs and word processors change them.
    for block in re.split(rb"BEGIN\W+PGP\W+(?:%b|ARMORED FILE)" % label.replace(b" ", rb"\W+"), text)[1:]:
        try:
            frames += _split(_decode(block), MAX_PACKETS - len(frames))
        except Unreadable as error:
            fault = error
    if not frames:
        raise fault
    return frames


def _decode(block: bytes) -> bytes:
    """The data of an armoured block, however its lines were folded, joined, quoted or put in HTML."""
    body, *after_end = _END.split(block, maxsplit=1)
    if b"<" in body or b"&" in body:
        body = unescape(_TAG.sub(b"", _LINE_TAG.sub(b"\n", body)).decode("latin-1")).encode(errors="replace")
    lines = (
        _ESCAPED_LINE_END.sub(b"\n", body).splitlines() if b"\n" not in body.strip() else body.splitlines()
    )
    # Padding or the checksum ends the data. The checksum is ignored, as RFC 9580 requires.
    data, ended, _ = b"".join([_after_header(x) if _COLON in x else x for x in lines]).partition(b"=")
    if not (ended or after_end):
        raise Unreadable("is cut short")
    try:
        return binascii.a2b_base64(data + b"==")
    except binascii.Error:
        raise Unreadable("has damaged armour") from None


def _after_header(line: bytes) -> bytes:
    """A header such as `Version: 2` runs to the end of its line or, if lines were joined, to the data."""
    rest = line.rpartition(b":")[2]
    data = _DATA_AFTER_HEADER.search(rest)
    return rest[data.start() :] if data else b""


def _split(data: bytes, room: int) -> list[Frame]:
    frames, start, last = [], 0, len(data.rstrip())
    if not last:
        raise Unreadable("is empty")
    while start < last:
        if (room := room - 1) < 0:
            raise Refused(f"has more than {MAX_PACKETS:,} packets")
        tag, header_size, body_size = _header(data[start : start + 6])
        end = start + header_size + body_size
        if end > len(data):
            raise Unreadable("is cut short")
        if tag not in _FILLERS:
            frames.append(Frame(tag, data[start:end], data[start + header_size : end]))
        start = end
    return frames


def _header(start: bytes) -> tuple[int, int, int]:
    """From the first six bytes of a packet: its tag, and the sizes of its header and its body."""
    head = start.ljust(6, b"\0")
    if not head[0] & 0x80:
        raise Unreadable("is not OpenPGP data")
    legacy = not head[0] & 0x40
    tag = head[0] >> 2 & 0x0F if legacy else head[0] & 0x3F
    if tag in _MESSAGES:
        raise Unreadable("holds a message or compressed data")
    if legacy and head[0] & 3 < 3:
        width = 1 << (head[0] & 3)
        return tag, 1 + width, int.from_bytes(head[1 : 1 + width])
    if legacy or 224 <= head[1] < 255:  # no fixed length, which only messages may have
        raise Unreadable("is not OpenPGP data")
    if head[1] < 192:
        return tag, 2, head[1]
    if head[1] < 224:
        return tag, 3, (head[1] - 192 << 8) + head[2] + 192
    return tag, 6, int.from_bytes(head[2:])
