"""Key files as people publish them, and as someone without the secret might doctor them."""

import bz2
import html
import time

import pysequoia
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foafrec.errors import InvalidValue, Refused, Unreadable
from foafrec.model.keys import read_user_id
from foafrec.settings import Settings
from foafrec.verify import certifies, check_signature, merge_keys, read_keys
from tests.support.gpg import GpgKey, body_of, gpg, needs_gpg, packet, packets, with_unsigned_area
from tests.support.web import Signer

ALICE, EVE = Signer("Alice", "alice@example.org"), Signer("Eve", "eve@example.org")
BINARY = bytes(ALICE.cert)
SIGNATURE = ALICE.sign(b"text")
REVOCATION = bytes(ALICE.cert.revoke(ALICE.secret.certifier()))


def read(file):
    (key,) = read_keys(file, Settings())
    return key


def check(*key_files, signature=SIGNATURE):
    return check_signature(b"text", signature, key_files, Settings(accept_weak=True), now=time.time())


def issuer(fingerprint):
    return b"\x09\x10" + bytes.fromhex(fingerprint[-16:])


@pytest.mark.parametrize(
    "saved",
    [
        BINARY,
        BINARY + b"\n",
        ALICE.public.replace(b"\n", b"\r\n"),
        ALICE.public.replace(b"\n", b"\r"),
        ALICE.public.replace(b"\n", b"  \n    "),
        ALICE.public.decode().encode("utf-16"),
        b"\xef\xbb\xbf" + ALICE.public,
        ALICE.public + ALICE.public,
        EVE.public[:200] + b"\n" + ALICE.public,
        b"<pre>" + html.escape(ALICE.public.decode()).replace("+", "&#43;").encode() + b"</pre>",
        b"<p><b>" + html.escape(ALICE.public.decode()).replace("\n", "<br/>").encode() + b"</b></p>",
        packet(6, b"\x03" + bytes(30)) + packet(13, b"A key from PGP 2") + BINARY,
    ],
    ids=range(12),
)
def test_a_key_is_the_same_however_it_was_saved(saved):
    assert read(saved) == read(ALICE.public)


@pytest.mark.parametrize(
    "user_id, name, mailbox",
    [
        ("Åsa Berg (work) <Asa@example.org>", "Åsa Berg", "Asa@example.org"),
        ("asa@example.org", "", "asa@example.org"),
        ("<asa@example.org>", "", "asa@example.org"),
        ("Asa", "Asa", ""),
        ("Asa <https://example.org/>", "Asa", ""),
    ],
)
def test_user_ids(user_id, name, mailbox):
    assert read_user_id(user_id.encode()) == (name, mailbox)


def test_a_file_with_no_key_says_so():
    for file in (b"", b"Not found", SIGNATURE, BINARY[:70], packets(BINARY)[0], bytes(ALICE.secret)):
        with pytest.raises(Unreadable, match="The key file"):
            read(file)


def test_a_key_can_be_skipped():
    assert read_keys(BINARY, Settings(), skip=ALICE.fingerprint) == []
    assert read_keys(ALICE.public + EVE.public, Settings(), skip=ALICE.fingerprint) == [read(EVE.public)]


def test_merging_keeps_a_revocation_and_only_joins_one_key():
    live, revoked = read(BINARY), read(BINARY + REVOCATION)
    for key in (merge_keys(live, revoked), merge_keys(revoked, live)):
        assert key.revoked
        assert check(key.data).verdict == "key-revoked"
    assert merge_keys(live, live) == live
    with pytest.raises(InvalidValue):
        merge_keys(live, read(EVE.public))


def test_nobody_else_can_revoke_a_key():
    by_eve = bytes(ALICE.cert.revoke(EVE.secret.certifier()))
    primary, *rest = packets(BINARY)
    assert pysequoia.Cert.from_bytes(primary + by_eve + b"".join(rest)).is_revoked, "Sequoia alone is fooled"
    for forged in (
        by_eve,
        with_unsigned_area(by_eve, issuer(ALICE.fingerprint)),
        by_eve.replace(bytes.fromhex(EVE.fingerprint), bytes.fromhex(ALICE.fingerprint)),
        by_eve.replace(bytes.fromhex(EVE.fingerprint[-16:]), bytes.fromhex(ALICE.fingerprint[-16:])),
        bytes(EVE.cert.revoke(EVE.secret.certifier())),
        REVOCATION[:-4] + b"oops",
    ):
        doctored = primary + forged + b"".join(rest)
        assert read(doctored) == read(BINARY)
        assert check(doctored).verdict == "valid"


def test_a_forged_twin_does_not_hide_a_revocation():
    assert read(BINARY + REVOCATION[:-4] + b"oops" + REVOCATION).revoked


def test_nobody_else_can_add_a_mailbox():
    _, _, user_id, binding, *_ = packets(BINARY)
    for added in (b"", binding, packets(EVE.cert)[3]):
        assert read(BINARY + packet(13, b"<boss@example.org>") + added) == read(BINARY)
    assert read(BINARY + user_id) == read(BINARY)


def test_a_stripped_copy_is_no_key_rather_than_a_dead_one():
    bare = b"".join(each for each in packets(BINARY) if each[0] != 0xC2)
    assert (check(bare).verdict, check(bare).key) == ("no-key", None)
    assert check(bare, BINARY).verdict == "valid"


def test_text_in_a_strangers_certification_cannot_spoil_the_stored_key():
    text = b"-----BEGIN PGP PUBLIC KEY BLOCK-----"
    certification = with_unsigned_area(packets(EVE.cert)[3], bytes([len(text) + 1, 101]) + text)
    stored = read(BINARY + REVOCATION + packets(BINARY)[2] + certification)
    assert text in stored.data
    assert read(stored.data).revoked


def test_doctored_copies_cannot_make_the_stored_key_grow():
    _, _, user_id, binding, *_ = packets(BINARY)
    stored, sizes = read(BINARY), []
    for round_ in range(6):
        padding = [b"\x65\x65" + bytes([round_, n]) * 50 for n in range(250)]
        junk = [with_unsigned_area(each, pad) for each in (binding, packets(EVE.cert)[3]) for pad in padding]
        stored = merge_keys(stored, read(BINARY + user_id + b"".join(junk)))
        sizes.append(len(stored.data))
    assert sizes[-1] <= sizes[1] < 140_000
    assert check(stored.data).verdict == "valid"


def test_a_key_flooded_with_certifications_still_works():
    flood = b"".join(packets(EVE.cert)[3][:-4] + n.to_bytes(4) for n in range(3000))
    assert check(BINARY + packets(BINARY)[2] + flood).verdict == "valid"


def test_hostile_files_are_refused():
    bomb = packet(8, b"\x03" + bz2.compress(packet(11, bytes(5_000_000))))
    binding = packets(BINARY)[3]
    misplaced = b"".join(packet(13, b"%d" % n) + binding[:-4] + n.to_bytes(4) for n in range(600))
    for file, cause in (
        (BINARY + bomb, "compressed"),
        (BINARY + misplaced, "500 self-signatures"),
        (BINARY + b"\xb4\x00" * 30_000, "20,000 packets"),
        (BINARY + packet(21, bytes(2_000_000)), "max_key_bytes"),
    ):
        with pytest.raises((Refused, Unreadable), match=cause):
            read(file)
        assert (check(file).verdict, cause in check(file).reason) == ("malformed", True)
    assert "copies" in check(BINARY * 9).reason
    for signature, cause in (bomb, "compressed"), (SIGNATURE * 9, "8 packets"), (bytes(70_000), "limit"):
        assert cause in check(BINARY, signature=signature).reason


def mutations(original):
    changes = st.tuples(st.integers(0, len(original)), st.integers(0, 2), st.binary(max_size=2))

    def apply(chosen):
        data = original
        for at, cut, added in chosen:
            data = data[:at] + added + data[at + cut :]
        return data

    return st.lists(changes, min_size=1, max_size=3).map(apply)


@settings(max_examples=400)
@given(mutations(BINARY + bytes(ALICE.cert.revoke(EVE.secret.certifier()))))
def test_no_damage_to_one_copy_changes_what_a_sound_copy_proves(doctored):
    found = check(doctored, BINARY)
    assert found.verdict == "valid"
    assert found.key[2:] == read(BINARY)[2:]


@settings(max_examples=100)
@given(mutations(packets(ALICE.sign(b"another text"))[0]))
def test_no_damage_to_a_signature_makes_it_count(signature):
    assert not check(BINARY, signature=signature).counts


@needs_gpg
class TestKeysMadeByGnuPG:
    def test_replaying_an_old_copy_brings_back_no_mailbox(self):
        key = GpgKey("Alice <alice@example.org>")
        gpg("--quick-add-uid", key.fingerprint, "Alice <old@example.org>", on="2020-02-01")
        old = read(key.public)
        gpg("--quick-revoke-uid", key.fingerprint, "Alice <old@example.org>")
        assert "old@example.org" in old.mailboxes
        assert merge_keys(read(key.public), old).mailboxes == ("alice@example.org",)

    def test_replaying_a_deleted_user_id_does_not_expire_a_renewed_key(self):
        key = GpgKey("Alice <old@example.org>", expires="1y")
        gpg("--quick-add-uid", key.fingerprint, "Alice <alice@example.org>", on="2020-02-01")
        gpg("--quick-set-primary-uid", key.fingerprint, "Alice <old@example.org>", on="2020-03-01")
        old = read(key.public)
        gpg("--edit-key", key.fingerprint, "uid 1", "deluid", "save", answers="y", on="2020-04-01")
        gpg("--quick-set-expire", key.fingerprint, "never", on="2020-05-01")
        assert old.expires
        assert merge_keys(read(key.public), old).expires is None
        assert check(old.data, key.public, signature=key.sign(b"text")).verdict == "valid"

    def test_a_subkey_belongs_only_to_a_key_that_it_agrees_to(self):
        key = GpgKey("Alice <alice@example.org>")
        gpg("--quick-add-key", key.fingerprint, "ed25519", "sign")
        *rest, binding = packets(key.public)
        unagreed = b"".join(rest) + with_unsigned_area(binding, issuer(key.fingerprint))
        assert len(read(key.public).key_ids) == 2
        assert len(read(unagreed).key_ids) == 1
        assert check(unagreed, signature=key.sign(b"text")).verdict == "no-key"
        assert len(read(bytes(EVE.cert) + packet(14, body_of(rest[0])) + binding).key_ids) == 2

    def test_a_varied_self_signature_does_not_spoil_the_key_for_gnupg(self):
        key = GpgKey("Alice <alice@example.org>", algorithm="dsa1024")
        *rest, binding = packets(key.public)
        varied = b"".join(rest) + with_unsigned_area(binding, b"\x01\xe5")
        for files in ([varied, key.public], [key.public, varied]):
            assert check(*files, signature=key.sign(b"text")).counts


@needs_gpg
class TestSuccession:
    @pytest.fixture
    def keys(self):
        old, new = GpgKey("Alice <alice@example.org>"), GpgKey("Alice II <alice@example.org>")
        assert not certifies(read(old.public), read(new.public))
        old.certify(new, on="2020-02-01")
        return old, new

    def test_the_old_key_hands_over_to_the_one_that_it_signed(self, keys):
        old, new = (read(key.public) for key in keys)
        assert certifies(old, new)
        assert not certifies(new, old)
        assert not certifies(old, read(keys[1].public[:-4] + b"oops"))

    def test_a_certification_cannot_be_moved_to_another_key(self, keys):
        moved = bytes(EVE.cert) + packets(EVE.cert)[2] + packets(keys[1].public)[-1]
        assert not certifies(read(keys[0].public), read(moved))

    def test_a_certification_can_be_taken_back(self, keys):
        old, new = keys
        gpg("--quick-revoke-sig", new.fingerprint, old.fingerprint)
        assert not certifies(read(old.public), read(new.public))

    def test_an_expired_key_still_hands_over(self, keys):
        old, new = keys
        gpg("--quick-set-expire", old.fingerprint, "1y", on="2020-03-01")
        assert certifies(read(old.public), read(new.public))

    @pytest.mark.parametrize("reason, hands_over", [(0, False), (1, False), (2, True), (3, True)])
    def test_a_revoked_key_hands_over_only_if_it_was_retired(self, keys, reason, hands_over):
        old, new = keys
        old.edit(f"revkey y {reason} _ y")
        assert certifies(read(old.public), read(new.public)) == hands_over
