import json
import subprocess
import sys
import time

import pysequoia
import pytest

from foafrec.settings import Settings
from foafrec.verify import check_signature
from tests.support.gpg import GpgKey, gpg, needs_gpg, packets
from tests.support.web import Signer

DOCUMENT = b"<#me> a <Person> .\n<#me> <name> 'Alice' .\n"
ALICE = "Alice <alice@example.org>"


def check(signature, *key_files, document=DOCUMENT, later=0, **settings):
    return check_signature(document, signature, key_files, Settings(**settings), now=time.time() + later)


@pytest.fixture
def alice():
    return Signer("Alice", "alice@example.org")


def test_the_reference_cases(data):
    cases = json.loads((data / "signatures" / "cases.json").read_text())
    for name, right in cases.items():
        document, signature, key = (
            (data / "signatures" / name / file).read_bytes() for file in ("doc.rdf", "doc.sig", "key.pub")
        )
        found = check(signature, key, document=document)
        assert found.verdict in right["verdicts"], name
        assert found.counts == (found.verdict == "valid"), name
        if "fingerprint" in right:
            assert found.key.fingerprint == right["fingerprint"], name
        if "mailboxes" in right:
            assert list(found.key.mailboxes) == right["mailboxes"], name
    assert len(cases) == 44


def test_a_good_signature_gives_the_primary_key_and_the_date(alice):
    found = check(alice.sign(DOCUMENT), alice.public)
    assert (found.verdict, found.counts, found.expires) == ("valid", True, None)
    assert (found.key.fingerprint, found.key.name) == (alice.fingerprint, "Alice")
    assert found.key.mailboxes == ("alice@example.org",)
    assert found.signed_at == pytest.approx(time.time(), abs=100)
    assert found.issuers == found.key.key_ids[1:]


def test_a_missing_key_is_named(alice):
    for files in ([], [Signer("Bob", "bob@example.org").public]):
        found = check(alice.sign(DOCUMENT), *files)
        assert (found.verdict, found.key, found.counts) == ("no-key", None, False)
        assert found.issuers[0] in found.reason


def test_a_changed_document_is_bad(alice):
    found = check(alice.sign(DOCUMENT), alice.public, document=DOCUMENT + b"#")
    assert (found.verdict, found.counts) == ("bad", False)
    assert "line ends" not in found.reason


@pytest.mark.parametrize("signed_as, served_as", [(b"\n", b"\r\n"), (b"\r\n", b"\n")])
def test_changed_line_ends_are_named(alice, signed_as, served_as):
    signature = alice.sign(DOCUMENT.replace(b"\n", signed_as))
    found = check(signature, alice.public, document=DOCUMENT.replace(b"\n", served_as))
    assert (found.verdict, "line ends" in found.reason) == ("bad", True)


@pytest.mark.parametrize("glue", [bytes, lambda signature: packets(signature)[0]])
def test_any_of_several_signatures_will_do(alice, glue):
    bob = Signer("Bob", "bob@example.org")
    both = glue(bob.sign(b"something else")) + glue(alice.sign(DOCUMENT))
    assert check(both, bob.public, alice.public).key.fingerprint == alice.fingerprint
    assert len(check(both).issuers) == 2


def test_what_is_not_a_detached_signature_is_malformed(alice):
    modes = pysequoia.SignatureMode
    for wrong in (
        b"",
        b"<html>404 Not Found</html>",
        alice.sign(DOCUMENT)[:150],
        packets(alice.sign(DOCUMENT))[0][:-9],
        alice.public,
        bytes(alice.cert.revoke(alice.secret.certifier())),
        pysequoia.sign(alice.secret.signer(), DOCUMENT, mode=modes.CLEAR),
        pysequoia.sign(alice.secret.signer(), DOCUMENT, mode=modes.INLINE, armor=False),
    ):
        found = check(wrong, alice.public)
        assert (found.verdict, found.counts) == ("malformed", False)
        assert "gpg --detach-sign" in found.reason


def test_a_spoilt_key_file_does_not_hide_a_sound_one(alice):
    assert check(alice.sign(DOCUMENT), b"<html>Oops</html>").verdict == "malformed"
    assert check(alice.sign(DOCUMENT), b"<html>Oops</html>", alice.public).verdict == "valid"


def test_a_clock_may_be_a_little_fast(alice):
    signature = alice.sign(DOCUMENT)
    assert check(signature, alice.public, later=-300).verdict == "valid"
    assert check(signature, alice.public, later=-900).verdict == "future"


def test_a_version_6_key():
    secret = pysequoia.Tsk.generate(ALICE, profile=pysequoia.Profile.RFC9580)
    signature = pysequoia.sign(secret.signer(), DOCUMENT, mode=pysequoia.SignatureMode.DETACHED)
    public = bytes(secret.extract_certificate())
    found = check(signature, public)
    assert (found.verdict, len(found.key.fingerprint)) == ("valid", 64)
    assert found.issuers[0] in found.key.key_ids
    assert check(signature, public, document=b"other").verdict == "bad"


def test_the_everyday_verdicts_need_no_gnupg():
    script = """
import sys, time
import foafrec.verify.keyring
assert "pysequoia" not in sys.modules
import pysequoia as pgp
from foafrec.settings import Settings
from foafrec.verify import check_signature
secret, other = pgp.Tsk.generate("A"), pgp.Tsk.generate("B")
signature = pgp.sign(secret.signer(), b"a\\n", mode=pgp.SignatureMode.DETACHED)
right, wrong = ([bytes(each.extract_certificate())] for each in (secret, other))
for text, keys in (b"a\\n", right), (b"b\\n", right), (b"a\\n", wrong), (b"a\\n", []):
    print(check_signature(text, signature, keys, Settings(), now=time.time()).verdict)
assert "gnupg" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["valid", "bad", "no-key", "no-key"]


@pytest.mark.parametrize(
    "name, cause",
    [
        ("ed448", "version 5"),
        ("ed448-subkey", "version 5"),
        ("brainpool-subkey", "Brainpool"),
        ("brainpool-with-subkey", "Brainpool"),
    ],
)
def test_an_unsupported_key_from_a_newer_gnupg_is_named_as_the_cause(data, name, cause):
    document, signature, key = (
        (data / "unsupported-keys" / file).read_bytes() for file in ("doc.ttl", f"{name}.asc", f"{name}.key")
    )
    found = check(signature, key, document=document)
    assert (found.verdict, found.counts, cause in found.reason) == ("malformed", False, True)
    assert "detach-sign" not in found.reason


@needs_gpg
class TestKeysMadeByGnuPG:
    def test_an_expired_key_counts_for_nothing_whenever_it_signed(self):
        key = GpgKey(ALICE, expires="1y")
        found = check(key.sign(DOCUMENT, "--digest-algo=SHA1", on="2020-06-01"), key.public, accept_weak=True)
        assert (found.verdict, found.counts) == ("key-expired", False)
        assert "2020-12-31" in found.reason
        assert found.key.expires < time.time()

    def test_a_renewed_key_counts_again_with_or_without_its_old_copy(self):
        key = GpgKey(ALICE, expires="1y")
        signature, old = key.sign(DOCUMENT, on="2020-06-01"), key.public
        gpg("--quick-set-expire", key.fingerprint, "never", on="2020-09-01")
        for files in ([key.public], [old, key.public], [key.public, old]):
            assert check(signature, *files).verdict == "valid"
        assert check(signature, key.public, document=b"other").verdict == "bad"

    def test_a_revocation_in_any_copy_holds(self):
        key = GpgKey(ALICE)
        signature, live = key.sign(DOCUMENT), key.public
        appended = gpg("--armor", "--export", key.fingerprint) + key.revocation
        gpg("--import", given=key.revocation)
        for files in ([live, key.public], [key.public, live], [live + key.public], [appended]):
            found = check(signature, *files)
            assert (found.verdict, found.counts, found.key.revoked) == ("key-revoked", False, True)

    def test_a_subkey_ends_without_its_primary_key(self):
        key = GpgKey(ALICE)
        gpg("--quick-add-key", key.fingerprint, "ed25519", "sign", "1y")
        signature = key.sign(DOCUMENT)
        assert check(signature, key.public).expires == pytest.approx(time.time() + 365 * 86400, abs=100)
        assert check(signature, key.public, later=366 * 86400).verdict == "key-expired"
        gpg("--edit-key", key.fingerprint, "key 1", "revkey", "save", answers="y 2 _ y")
        found = check(signature, key.public)
        assert (found.verdict, found.key.revoked) == ("key-revoked", False)

    def test_a_signature_may_expire(self):
        key = GpgKey(ALICE)
        signature = key.sign(DOCUMENT, "--default-sig-expire=1d")
        assert check(signature, key.public).expires == pytest.approx(time.time() + 86400, abs=100)
        assert check(signature, key.public, later=2 * 86400).verdict == "signature-expired"

    def test_a_text_signature_survives_changed_line_ends(self):
        key = GpgKey(ALICE)
        served = DOCUMENT.replace(b"\n", b"\r\n")
        assert check(key.sign(DOCUMENT, "--textmode"), key.public, document=served).verdict == "valid"

    @pytest.mark.parametrize(
        "algorithm, making, cause",
        [
            ("dsa1024", ["--cert-digest-algo=SHA1"], "signature uses SHA-1"),
            ("rsa1024", [], "1024 bits"),
            ("rsa2048", ["--cert-digest-algo=SHA1"], "self-signature uses SHA-1"),
        ],
    )
    def test_weak_signatures_count_only_on_request(self, algorithm, making, cause):
        key = GpgKey(ALICE, *making, algorithm=algorithm)
        signature = key.sign(DOCUMENT)
        found = check(signature, key.public)
        assert (found.verdict, found.counts, cause in found.reason) == ("weak", False, True)
        accepted = check(signature, key.public, accept_weak=True)
        assert (accepted.verdict, accepted.counts) == ("weak", True)
        forged = check(signature, key.public, document=b"other", accept_weak=True)
        assert (forged.verdict, forged.counts) == ("bad", False)

    def test_md5_never_counts(self):
        key = GpgKey(ALICE, algorithm="rsa1024")
        signature = key.sign(DOCUMENT, "--digest-algo=MD5", "--allow-weak-digest-algos")
        found = check(signature, key.public, accept_weak=True)
        assert (found.verdict, found.counts) == ("weak", False)

    def test_a_curve_that_only_gnupg_knows(self):
        key = GpgKey(ALICE, algorithm="brainpoolP256r1")
        signature = key.sign(DOCUMENT)
        stored = check(signature, key.public).key
        assert stored.mailboxes == ("alice@example.org",)
        assert check(signature, stored.data).verdict == "valid"
        assert check(signature, key.public, document=b"other").verdict == "bad"
        revocation = packets(key.revocation)[0]
        assert check(signature, key.public + revocation[:-4] + b"oops").verdict == "valid"
        assert check(signature, key.public + revocation, stored.data).verdict == "key-revoked"

    def test_a_signature_cannot_forge_a_status_line(self):
        key = GpgKey(ALICE, algorithm="rsa1024")
        line = f"\x85[GNUPG:] VALIDSIG {key.fingerprint} 2020-01-01 1 0 4 0 1 8 00 {key.fingerprint}\x85"
        signature = key.sign(b"other", f"--sig-notation=a@example.org={line}")
        assert check(signature, key.public, accept_weak=True).verdict == "bad"

    def test_without_gpg_the_reason_says_so(self, monkeypatch, tmp_path):
        modern, old = GpgKey(ALICE), GpgKey("Old <old@example.org>", algorithm="dsa1024")
        cases = [(key.sign(DOCUMENT), key.public) for key in (modern, old)]
        monkeypatch.setenv("PATH", str(tmp_path))
        assert check(*cases[0]).verdict == "valid"
        found = check(*cases[1], accept_weak=True)
        assert (found.verdict, found.counts, "not installed" in found.reason) == ("weak", False, True)

    def test_a_gpg_that_hangs_is_stopped(self, monkeypatch, tmp_path):
        old = GpgKey(ALICE, algorithm="dsa1024")
        case = old.sign(DOCUMENT), old.public
        (tmp_path / "gpg").write_text(f"#!{sys.executable}\nimport time\ntime.sleep(60)\n")
        (tmp_path / "gpg").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.setattr("foafrec.verify.gpg.MAX_SECONDS", 0.2)
        found = check(*case, accept_weak=True)
        assert (found.counts, "did not answer" in found.reason) == (False, True)
