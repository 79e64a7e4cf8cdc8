"""The published key file: the user's key and, after a change of key, the hand-over and earlier keys."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from pysequoia import ArmorKind, armor
from pysequoia.packet import SignatureType

from foafrec.errors import FoafrecError
from foafrec.model.keys import read_user_id
from foafrec.publish.secret_keys import SecretKey
from foafrec.verify.packets import PUBLIC_KEY, USER_ID, Frame, read_frames
from foafrec.verify.signatures import read_signature
from foafrec.verify.succession import hand_over_text

_LABEL = b"PUBLIC KEY BLOCK"


class KeyFile:
    """`keys` has the packets of each key by its fingerprint, with the current key first."""

    def __init__(self, path: Path | None) -> None:
        self.keys: dict[str, list[Frame]] = {}
        frames: list[Frame] = []
        with suppress(OSError, FoafrecError):
            frames = read_frames(path.read_bytes(), _LABEL) if path else []
        starts = [at for at, frame in enumerate(frames) if frame.tag == PUBLIC_KEY]
        for start, end in pairwise([*starts, len(frames)]):
            primary = frames[start].parse()
            fingerprint = (primary and primary.fingerprint) or str(start)
            self.keys.setdefault(fingerprint.upper(), []).extend(frames[start:end])
        # A file of several keys in use is someone's keyring, unless it records a hand-over.
        in_use = [each for each in self.keys.values() if not _is_revoked(each)]
        self.is_ours = not (path and path.exists()) or (
            bool(self.keys) and (len(in_use) <= 1 or any(map(_hand_over, self.keys.values())))
        )

    def mailboxes(self, fingerprint: str) -> set[str]:
        """Those that are published for a key, revoked ones included."""
        packets = (frame.parse() for frame in self.keys.get(fingerprint, ()) if frame.tag == USER_ID)
        return {read_user_id(packet.body)[1].lower() for packet in packets if packet} - {""}

    def update(self, key: SecretKey, mailboxes: set[str], signatures: Sequence[bytes] = ()) -> None:
        """Export a key, with these mailboxes and those already published, and any hand-over signatures."""
        frames = read_frames(key.public(mailboxes | self.mailboxes(key.fingerprint)), _LABEL)
        frames += _hand_over(self.keys.get(key.fingerprint, []))
        frames += [frame for each in signatures for frame in read_frames(each, b"SIGNATURE")]
        self.keys[key.fingerprint] = frames

    def make_current(self, key: SecretKey, mailboxes: set[str], replaces: SecretKey | None) -> None:
        """If it `replaces` another key, both sign a hand-over. Other keys stay only then, or if revoked."""
        signatures = []
        if replaces:
            text = hand_over_text(replaces.fingerprint, key.fingerprint)
            signatures = [replaces.sign(text), key.sign(text)]
        self.update(key, mailboxes, signatures)
        current = self.keys.pop(key.fingerprint)
        earlier = {name: x for name, x in self.keys.items() if _hand_over(current) or _is_revoked(x)}
        self.keys = {key.fingerprint: current} | earlier

    def __bytes__(self) -> bytes:
        blocks = (b"".join(frame.data for frame in frames) for frames in self.keys.values())
        return "".join(armor(block, ArmorKind.PublicKey) for block in blocks).encode()


def _hand_over(frames: list[Frame]) -> list[Frame]:
    return _signatures(frames, SignatureType.Binary)


def _is_revoked(frames: list[Frame]) -> bool:
    return bool(_signatures(frames, SignatureType.KeyRevocation))


def _signatures(frames: list[Frame], kind: SignatureType) -> list[Frame]:
    return [frame for frame in frames if (found := read_signature(frame)) and found.kind == kind]
