import pytest

from foafrec.settings import Settings
from foafrec.verify import accepts, certifies, merge_keys, read_keys
from foafrec.verify.succession import hand_over_text
from tests.support.gpg import GpgKey, needs_gpg, packets
from tests.support.web import Signer

OLD, NEW, EVE = (Signer(name, "alice@example.org") for name in ("Old", "New", "Eve"))


def read(file):
    (key,) = read_keys(file, Settings())
    return key


def with_hand_over(key, *signers, old=OLD, new=NEW):
    text = hand_over_text(old.fingerprint, new.fingerprint)
    return read(bytes(key.cert) + b"".join(packets(each.sign(text))[0] for each in signers))


@pytest.mark.parametrize(
    "signers, found",
    [
        ((OLD, NEW), (True, True)),
        ((OLD,), (True, False)),
        ((NEW,), (False, True)),
        ((EVE,), (False, False)),
    ],
)
def test_each_key_speaks_for_itself_without_gpg(signers, found, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    old, new = read(OLD.public), merge_keys(with_hand_over(NEW, *signers), read(NEW.public))
    assert (certifies(old, new), accepts(old, new)) == found


def test_a_hand_over_cannot_be_moved_to_another_key_or_reversed():
    assert not certifies(read(OLD.public), with_hand_over(EVE, OLD, NEW))
    assert not certifies(read(NEW.public), with_hand_over(OLD, OLD, NEW))


def test_a_revoked_key_hands_over_to_nobody():
    revoked = read(bytes(OLD.cert) + bytes(OLD.cert.revoke(OLD.secret.certifier())))
    assert not certifies(revoked, with_hand_over(NEW, OLD, NEW))


@needs_gpg
def test_certifying_a_key_is_not_agreeing_to_succeed_it():
    old, new = GpgKey("Eve <eve@example.org>"), GpgKey("Bob <bob@example.org>")
    old.certify(new, on="2020-02-01")
    new.certify(old, on="2020-02-01")
    assert not accepts(read(old.public), read(new.public))
