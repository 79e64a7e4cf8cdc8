import os
from pathlib import Path

from foafrec.verify.keyring import export_key, valid_keys
from tests.support.gpg import GpgKey, gpg, needs_gpg
from tests.support.web import Signer

pytestmark = needs_gpg


def test_no_keyring_is_made_by_looking():
    assert (valid_keys(), export_key("0" * 16)) == ({}, None)
    assert not any(Path(os.environ["GNUPGHOME"]).iterdir())


def test_only_what_the_web_of_trust_holds_as_valid():
    me = GpgKey("Åsa: uid <Asa@example.org>")
    bob, eve = Signer("Bob", "bob@example.org", "boss@example.org"), Signer("Eve", "bob@example.org")
    gpg("--import", given=bob.public + eve.public)
    gpg("--quick-sign-key", bob.fingerprint, "Bob <bob@example.org>")
    assert valid_keys() == {"asa@example.org": {me.fingerprint}, "bob@example.org": {bob.fingerprint}}
    gpg("--import", given=me.revocation)
    assert valid_keys() == {}


def test_a_key_is_exported_by_its_id_alone(monkeypatch, tmp_path):
    me = GpgKey("Alice <alice@example.org>")
    assert export_key(me.fingerprint[-16:]) == me.public
    assert [export_key(text) for text in ("0" * 16, "", "Alice", "--help")] == [None] * 4
    monkeypatch.setenv("PATH", str(tmp_path))
    assert (valid_keys(), export_key(me.fingerprint)) == ({}, None)
