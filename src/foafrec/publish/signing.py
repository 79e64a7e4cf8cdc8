"""Signing a document, and putting it in the folder with its signature and key."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from foafrec.crawl import take_in
from foafrec.dates import moment
from foafrec.errors import FoafrecError, Refused
from foafrec.model.documents import Verdict
from foafrec.model.keys import is_in_future
from foafrec.model.people import has_mailbox
from foafrec.publish.agent import Agent
from foafrec.publish.document import OwnDocument, configured_document
from foafrec.publish.journal import content_of, publishing_lock, save_together
from foafrec.publish.key_file import KeyFile
from foafrec.publish.secret_keys import SecretKey
from foafrec.publish.sequoia_keys import SequoiaKey, check_outside
from foafrec.settings import Settings
from foafrec.store import Store
from foafrec.verify import check_signature
from foafrec.verify.signatures import read_detached

_MOST_SECONDS_TO_WAIT = 5


class Published(NamedTuple):
    """A freshly signed document."""

    fingerprint: str
    files: tuple[Path, ...]
    """The document, its signature and, if it names one in its folder, its key."""
    recommendations: int
    warnings: tuple[str, ...]
    """What readers will drop, or will not find."""


def sign(store: Store, *, agent: Agent | None = None) -> Published:
    """Sign the user's document as it stands, and export their key again."""
    with document_to_sign(store, agent) as (document, key):
        return sign_and_save(store, document, key)


@contextmanager
def document_to_sign(store: Store, agent: Agent | None) -> Iterator[tuple[OwnDocument, SecretKey]]:
    """The user's document and its key, while no other command may publish."""
    with publishing_lock():
        document = configured_document(store.settings)
        yield document, (agent or Agent()).signing_key(document, store.settings)


def finish_interrupted(settings: Settings) -> list[Path]:
    """Finish the change that a killed command was saving, if there is one, and return its files."""
    with publishing_lock() as files:
        if files and settings.document and files[0] == Path(settings.document).expanduser().absolute():
            with Store(settings=settings) as store:
                take_in(store, str(files[0]), seed=True)
    return files


def sign_and_save(
    store: Store,
    document: OwnDocument,
    key: SecretKey,
    *,
    replaces: SecretKey | None = None,
    also: Mapping[Path, bytes] | None = None,
) -> Published:
    """Sign and save a document, with the files in `also`, and take it into the store."""
    published, files = signed_files(document, key, store.settings, replaces)
    if content_of(document.path) != document.on_disk:
        raise FoafrecError(f"{document.path} was changed meanwhile, so it was left as it is. Try again.")
    save_together({**files, **(also or {})})
    seen = take_in(store, str(document.path), seed=True)
    if seen.verdict is Verdict.ROLLBACK:
        raise FoafrecError(
            f"{document.path} was signed, but does not count. {seen.reason} "
            "Correct this computer's clock, then run `foafrec sign`."
        )
    if seen.verdict not in (Verdict.VALID, Verdict.KEY_CHANGED):
        warning = f"The store holds it as {seen.verdict}: {seen.reason}"
        return published._replace(warnings=(*published.warnings, warning))
    return published


def signed_files(
    document: OwnDocument, key: SecretKey, settings: Settings, replaces: SecretKey | None = None
) -> tuple[Published, dict[Path, bytes]]:
    """What to save for a document. The signature is checked as a reader would, and nothing is written."""
    signature_path, key_path = document.signature_path, document.key_path
    if len(document.body) > settings.max_document_bytes:
        raise Refused(
            f"{document.path} would be over {settings.max_document_bytes:,} bytes, which crawls refuse."
        )
    if isinstance(key, SequoiaKey):
        check_outside(key.path, document.path.parent, "Move the document to a folder of its own.")
    warnings = _wait_for_clock(_last_signed(signature_path, settings), settings)
    key_file = KeyFile(key_path)
    given = {box for box in key.mailboxes if has_mailbox(document.author, box)}
    key_file.make_current(key, given, replaces)
    signature = key.sign(document.body)
    check = check_signature(document.body, signature, [bytes(key_file)], settings, now=time.time())
    if not check.counts or check.key is None:
        raise FoafrecError(
            f"A signature by {key.fingerprint} would not count. {check.reason} Nothing was changed."
        )
    files = {document.path: document.body, signature_path: signature}
    if key_path and key_file.is_ours:
        files[key_path] = bytes(key_file)
    elif key_path:
        warnings.append(f"{key_path} is not a file of one key, so it was left as it is.")
    content = document.description.content(check.key)
    warnings += [problem.message.replace(document.url, "") for problem in content.problems]
    return Published(key.fingerprint, tuple(files), len(content.recommendations), tuple(warnings)), files


def _last_signed(path: Path, settings: Settings) -> float:
    """The date of the signature that is to be replaced. An empty or damaged one must be named as one."""
    with suppress(FoafrecError):
        return max(
            each.created for each in read_detached(content_of(path) or b"", settings.max_signature_bytes)
        )
    if path.exists() and path.suffix != ".asc":
        raise Refused(f"The signature would replace {path}, which is not one. Nothing was changed.")
    return 0


def _wait_for_clock(last_signed: float, settings: Settings) -> list[str]:
    """Readers refuse a signature older than one that they accepted. They accept none far in the future."""
    now, when = time.time(), moment(last_signed, seconds=True)
    if is_in_future(last_signed, now, settings.clock_skew_seconds):
        return [
            f"The last signature was dated {when}, but this computer's clock says {moment(now)}. "
            "If the clock is wrong now, correct it and run `foafrec sign`."
        ]
    if last_signed > now + _MOST_SECONDS_TO_WAIT:
        raise FoafrecError(
            f"The last signature is dated {when}, by a clock that was ahead of this one. Readers would take "
            f"a new one for an old copy, so nothing was changed. "
            f"Try again in {last_signed - now + 1:.0f} seconds."
        )
    time.sleep(max(0, last_signed - now))
    return []
