"""What `verify.sequoia` relies on, and Sequoia does not promise. Run these before raising its version."""

from foafrec.verify import sequoia
from tests.support.gpg import packets
from tests.support.web import Signer


def test_sequoia_writes_each_bad_self_signature_after_unknown_packets():
    good = packets(Signer("Alice", "alice@example.org").cert)
    assert sequoia.verified(b"".join(good)) == b"".join(good)
    signatures = [at for at, packet in enumerate(good) if packet[0] == 0xC2]
    assert len(signatures) >= 3
    for at in signatures:
        forged = [*good[:at], good[at][:-4] + b"oops", *good[at + 1 :]]
        assert sequoia.verified(b"".join(forged)) == b""
