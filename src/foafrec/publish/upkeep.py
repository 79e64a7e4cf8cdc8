"""Backing up and revoking one's key, and moving one's document to another URL."""

from pathlib import Path
from typing import NamedTuple

from foafrec.crawl import reconsider
from foafrec.crawl.keys import learn_key
from foafrec.errors import InvalidValue, Refused
from foafrec.model.people import as_fingerprint
from foafrec.model.terms import SEE_ALSO
from foafrec.publish.agent import Agent
from foafrec.publish.document import OwnDocument, configured_document
from foafrec.publish.initialising import public_url
from foafrec.publish.journal import publishing_lock, save_together
from foafrec.publish.key_file import KeyFile
from foafrec.publish.profile import new_document, with_property
from foafrec.publish.secret_keys import NoKey, SecretKey
from foafrec.publish.sequoia_keys import SequoiaKey, check_outside
from foafrec.publish.signing import Published, document_to_sign, sign_and_save, signed_files
from foafrec.store import Store
from foafrec.verify import read_keys


class Revoked(NamedTuple):
    fingerprint: str
    key_file: Path
    """The published file that now holds the revocation."""
    in_use: bool
    """Whether the document is still signed by this key."""


def back_up_key(store: Store, file: str | Path) -> str:
    """Copy the document's secret key to a file, still under its passphrase, and return its fingerprint."""
    document, path = configured_document(store.settings), Path(file).expanduser()
    key = _own_key(document, None, Agent())
    if not isinstance(key, SequoiaKey):
        raise Refused(f"Your key is GnuPG's. Back it up with `gpg --export-secret-keys {key.fingerprint}`.")
    check_outside(path, document.path.parent, "Choose a file outside it.")
    if path.exists():
        raise Refused(f"{path} exists already. Give the name of a new file.")
    key.save(path)
    return key.fingerprint


def revoke_key(store: Store, fingerprint: str | None = None, *, agent: Agent | None = None) -> Revoked:
    """Revoke the document's key, or an earlier one in its key file, and put the revocation in that file."""
    with publishing_lock():
        document = configured_document(store.settings)
        key, path = _own_key(document, fingerprint, agent or Agent()), document.key_path
        key_file = KeyFile(path)
        if not (path and key_file.is_ours and key.fingerprint in key_file.keys):
            raise Refused(
                f"The key {key.fingerprint} is not in the key file of {document.path}. Nothing was changed."
            )
        key.revoke()
        key_file.update(key, set())
        save_together({path: bytes(key_file)})
    with store.transaction():
        for each in read_keys(bytes(key_file), store.settings):
            learn_key(store, each)
    reconsider(store)
    return Revoked(key.fingerprint, path, key.fingerprint in document.author.fingerprints)


def move(store: Store, url: str, folder: str | Path, *, agent: Agent | None = None) -> Published:
    """Write to `folder` a signed document that only links to `url`, for the site that the user is leaving.

    The user's own document is then signed again, so that it is the newer of the two.
    """
    settings, url = store.settings, public_url(url, "new URL")
    with document_to_sign(store, agent) as (document, key):
        path = Path(folder).expanduser().resolve() / document.path.name
        if url.endswith("/"):
            raise InvalidValue(f"Give the URL of the document itself, such as {url}{path.name}.")
        if path.exists():
            raise Refused(f"{path} exists already. Give the name of a new folder.")
        me = document.author._replace(fingerprints=(key.fingerprint,), links=())
        forwarding = with_property(new_document(path, me, settings, group=document.is_group), SEE_ALSO, url)
        published, files = signed_files(forwarding, key, settings)
        if forwarding.key_path and document.key_path and document.key_path.exists():
            files[forwarding.key_path] = document.key_path.read_bytes()  # with any hand-over
        path.parent.mkdir(parents=True, exist_ok=True)
        sign_and_save(store, document, key, also=files)
    return published


def _own_key(document: OwnDocument, fingerprint: str | None, agent: Agent) -> SecretKey:
    wanted = [as_fingerprint(fingerprint) or fingerprint] if fingerprint else document.author.fingerprints
    if key := next((each for each in agent.secret_keys() if each.fingerprint in wanted), None):
        return key
    raise NoKey(f"You have no secret key {' or '.join(wanted) or f'for {document.path}'}.")
