"""What a person on a test web can change: their key, their mailbox and their URL."""

from foafrec.verify.succession import hand_over_text
from tests.support.gpg import packets
from tests.support.web import Signer


class HandedOver:
    """A key whose file carries a hand-over from `old`, which it has signed too if `accepted`."""

    def __init__(self, key, old, accepted):
        self.key, self.fingerprint, self.sign = key, key.fingerprint, key.sign
        text = hand_over_text(old.fingerprint, key.fingerprint)
        primary, *rest = packets(bytes(key.cert))
        signatures = [packets(signer.sign(text))[0] for signer in [old, key][: 1 + accepted]]
        self.public = b"".join([primary, *signatures, *rest])


def change_key(person, how="certified"):
    """`how` is "unannounced", "certified" (by the old key alone) or "accepted" (by the new one too)."""
    new = Signer(person.name, *person.mailboxes)
    person.key = new if how == "unannounced" else HandedOver(new, person.key, how == "accepted")


def move(person, handle):
    """Publish under another file name, and leave a redirect."""
    old = person.handle
    person.handle, person.url = handle, person.site.url(f"{handle}.ttl")
    person.site.put(f"{old}.ttl", (301, {"Location": person.url}, b""))


def serve_as_own(person, other, *, certified=True, accepted=False):
    """Put someone else's document, signature and key at this person's URL."""
    other.publish()
    person.publishes = False
    person.site.put(f"{person.handle}.ttl", other.body)
    person.site.put(f"{other.handle}.ttl.asc", other.key.sign(other.body))
    key = HandedOver(other.key, person.key, accepted) if certified else other.key
    person.site.put(f"{other.handle}.key", key.public)
