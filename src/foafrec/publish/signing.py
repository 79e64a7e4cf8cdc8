"""Signing a document, and putting it in the folder with its signature and key."""

import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from foafrec.crawl import take_in
from foafrec.errors import FoafrecError, Refused
from foafrec.files import replace_together
from foafrec.model.documents import Verdict
from foafrec.model.keys import read_user_id
from foafrec.model.people import Mention, as_fingerprint, mention_of
from foafrec.publish.agent import Agent, NoKey, SecretKey
from foafrec.publish.document import OwnDocument
from foafrec.publish.folder import file_at
from foafrec.publish.targets import same_person
from foafrec.settings import Settings
from foafrec.store import Store
from foafrec.verify import check_signature
from foafrec.verify.keys import read_certificates
from foafrec.verify.signatures import read_detached


class Published(NamedTuple):
    """A freshly signed document."""

    fingerprint: str
    files: tuple[Path, ...]
    """The document, its signature and, if it names one in its folder, its key."""
    recommendations: int
    remarks: tuple[str, ...]
    """What readers will drop, or will not find."""


def signing_key(document: OwnDocument, agent: Agent, settings: Settings) -> SecretKey:
    """The key that the document names, or else `me`, or else the one for its author's mailbox."""
    author, keys = document.description.content(None).author, agent.secret_keys()
    named = author.fingerprints or tuple(filter(None, [as_fingerprint(settings.me)]))
    who = author if author.hashes or author.mailboxes or not settings.me else mention_of(settings.me)
    held = [k for k in keys if (k.fingerprint in named if named else same_person(_holder(k), who))]
    usable = [key for key in held if key.usable]
    if len(usable) == 1 or (usable and named):
        return usable[0]
    if held and not usable:
        raise NoKey(
            f"Your key {held[0].fingerprint} cannot sign: it is expired, revoked or too weak. "
            "Renew it with `gpg --quick-set-expire FINGERPRINT 2y`, or move to another with `foafrec init`."
        )
    if named:
        raise NoKey(
            f"Your GnuPG keyring has no secret key {named[0]}, which {document.path} is to be signed with."
        )
    raise NoKey(f"It is not clear which key is to sign {document.path}. Set `me` to its fingerprint.")


def sign_and_save(store: Store, document: OwnDocument, key: SecretKey, agent: Agent) -> Published:
    """Nothing is written until the signature has been made and checked."""
    settings, folder, description = store.settings, document.path.parent, document.description
    if len(document.body) > settings.max_document_bytes:
        raise Refused(
            f"{document.path} would be over {settings.max_document_bytes:,} bytes, which crawls refuse."
        )
    signature_path = _first_file(description.signatures, folder) or Path(f"{document.path}.asc")
    key_path = _first_file(description.keys, folder)
    public = agent.export(key.fingerprint, _published_mailboxes(document, key, key_path, settings))
    signature = agent.sign(document.body, key.fingerprint)
    check = check_signature(document.body, signature, [public], settings, now=time.time())
    if not check.counts or check.key is None:
        raise FoafrecError(
            f"A signature by {key.fingerprint} would not count. {check.reason} Nothing was changed."
        )
    files = {document.path: document.body, signature_path: signature}
    remarks = []
    if signature_path.exists() and not _is_signature(signature_path, settings):
        raise Refused(f"The signature would replace {signature_path}, which is not one. Nothing was changed.")
    if key_path and (not key_path.exists() or len(_keys_in(key_path, settings)) == 1):
        files[key_path] = public
    elif key_path:
        remarks.append(f"{key_path} is not a file of one key, so it was left as it is.")
    replace_together(files)
    seen = take_in(store, str(document.path), seed=True)
    if seen.verdict is not Verdict.VALID:
        remarks.append(f"The store holds it as {seen.verdict}: {seen.reason}")
    content = description.content(check.key)
    remarks += [problem.message.replace(document.url, "") for problem in content.problems]
    return Published(key.fingerprint, tuple(files), len(content.recommendations), tuple(remarks))


def _holder(key: SecretKey) -> Mention:
    return Mention(mailboxes=tuple(key.mailboxes))


def _first_file(addresses: tuple[str, ...], folder: Path) -> Path | None:
    return next(filter(None, (file_at(address, folder) for address in addresses)), None)


def _published_mailboxes(
    document: OwnDocument, key: SecretKey, path: Path | None, settings: Settings
) -> set[str]:
    """Those that the document gives, and those already out, whose revocations must get out too."""
    author = document.description.content(None).author
    given = {mailbox for mailbox in key.mailboxes if same_person(Mention(mailboxes=(mailbox,)), author)}
    already = _keys_in(path, settings).get(key.fingerprint, set()) if path else set()
    return given | already


def _keys_in(path: Path, settings: Settings) -> dict[str, set[str]]:
    """Each key in the file, with its mailboxes, revoked ones included."""
    with suppress(OSError, FoafrecError):
        return {
            copy.material.fingerprint: {read_user_id(body)[1].lower() for body in copy.user_ids} - {""}
            for copy in read_certificates(path.read_bytes(), settings.max_key_bytes)
        }
    return {}


def _is_signature(path: Path, settings: Settings) -> bool:
    """Even an empty or damaged one, if its name says so."""
    with suppress(FoafrecError):
        return path.suffix == ".asc" or bool(read_detached(path.read_bytes(), settings.max_signature_bytes))
    return False
