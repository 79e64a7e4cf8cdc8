"""One visit: fetch a document, its signature and its key, and judge them.

A visit knows no store and shares no state, so it runs the same in any process, on any machine.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from hashlib import sha256
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from foafrec import verify
from foafrec.crawl.reading import UNSIGNED, Document, Reading, missing_issuers
from foafrec.errors import FoafrecError, Refused, Unreadable
from foafrec.model.documents import Verdict
from foafrec.model.keys import Check, Key
from foafrec.settings import Settings
from foafrec.web import Reach, Response, Unreachable, key_directory_urls

Get = Callable[..., Awaitable[Response]]
"""`Client.get`, or the like."""

_MOST_TRIES = 4  # of signatures, of key files and of mailboxes, so that one document costs few requests
_LARGE = 256 * 1024
_SIGNATURE_TYPES = "application/pgp-signature, */*;q=0.5"
_KEY_TYPES = "application/pgp-keys, */*;q=0.5"


class Version(NamedTuple):
    """One file as it was last seen. It has no digest if it was not there."""

    url: str
    final_url: str = ""
    etag: str = ""
    last_modified: str = ""
    digest: str = ""

    @classmethod
    def of(cls, url: str, response: Response) -> Self:
        if response.status != 200:
            return cls(url)
        digest = sha256(response.body).hexdigest()[:32]
        return cls(url, response.url, response.etag, response.last_modified, digest)


class Versions(NamedTuple):
    """Every file that a verdict rests on."""

    document: Version
    signatures: tuple[Version, ...] = ()
    keys: tuple[Version, ...] = ()

    @classmethod
    def loads(cls, text: str) -> Self:
        document, *others = json.loads(text)
        return cls(Version(*document), *(tuple(map(Version._make, files)) for files in others))


class Request(NamedTuple):
    url: str
    reach: Reach
    versions: str = ""
    """Those of the last visit, if there was one."""
    signature: bytes | None = None
    """To be used in place of any that the document names."""
    key: bytes | None = None
    """The same, for the key."""


class Visit(NamedTuple):
    """What a request came to: a `reading`, a `failure`, or neither if nothing has changed."""

    request: Request
    url: str
    """After redirects."""
    reading: Reading | None = None
    failure: Check | None = None
    versions: str = ""
    keys: tuple[Key, ...] = ()
    """The keys that were met, apart from the one in `reading`."""
    moved: bool = False
    reach: Reach = Reach.PUBLIC
    fresh_for: float | None = None
    """The seconds for which the server asks to be left alone, if it says."""


def failed(request: Request, error: FoafrecError) -> Visit:
    wait = error.retry_after if isinstance(error, Unreachable) else None
    return Visit(request, request.url, failure=_failure(error), fresh_for=wait)


def _failure(error: FoafrecError, opening: str = "") -> Check:
    kinds = {Refused: Verdict.REFUSED, Unreadable: Verdict.UNREADABLE}
    verdict = next(
        (verdict for kind, verdict in kinds.items() if isinstance(error, kind)), Verdict.UNREACHABLE
    )
    reason = opening + str(error).rstrip(".")
    return Check(verdict, f"{reason[:1].upper()}{reason[1:]}.")


class Visitor:
    """Makes visits, getting each file with `get`."""

    def __init__(self, get: Get, settings: Settings) -> None:
        self._get, self._settings = get, settings
        self._room_for_large = asyncio.Semaphore(2)  # parsed, they take many times their size

    async def visit(self, request: Request) -> Visit:
        try:
            return await self._visit(request)
        except (Refused, Unreachable) as error:
            return failed(request, error)
        except FoafrecError:  # such as a faulty proxy setting, which is the user's to mend
            raise
        except Exception as error:  # no stranger's bytes may stop a crawl, whatever flaw of ours they find
            return failed(request, Unreadable(f"reading it failed unexpectedly: {error!r:.200}"))

    async def _visit(self, request: Request) -> Visit:
        known = Versions.loads(request.versions) if request.versions else None
        last = known.document._replace(url=request.url) if known else Version(request.url)
        limit = self._settings.max_document_bytes
        response, version = await self._fetch(last, request.reach, limit)
        if known and version.digest == last.digest and version.final_url == last.final_url:
            if unchanged := await self._look_again(
                _answered(request, response), known._replace(document=version)
            ):
                return unchanged
            if response.status == 304:
                response, version = await self._fetch(Version(request.url), request.reach, limit)
        visit = _answered(request, response)
        if response.status != 200:
            local = response.url.startswith("file:")
            reason = "There is no such file." if local else f"The server answered HTTP {response.status}."
            return visit._replace(failure=Check(Verdict.GONE, reason))
        async with self._room_for_large if len(response.body) > _LARGE else nullcontext():
            try:
                document = Document(response.url, response.media_type, response.body, self._settings)
                return await self._judge(visit, document, version)
            except Unreadable as error:
                return visit._replace(failure=_failure(error), versions=json.dumps(Versions(version)))
            except Refused as error:
                return visit._replace(failure=_failure(error))

    async def _fetch(self, last: Version, reach: Reach, limit: int, **how: str) -> tuple[Response, Version]:
        """Get a file, unless it is still the `last` version."""
        response = await self._get(
            last.url, reach=reach, max_bytes=limit, etag=last.etag, last_modified=last.last_modified, **how
        )
        if response.status != 304:
            return response, Version.of(last.url, response)
        if response.url == last.final_url:
            return response, last
        return await self._fetch(Version(last.url), reach, limit, **how)  # the answer was about another file

    async def _fetch_signature(self, last: Version, reach: Reach) -> tuple[Response, Version]:
        return await self._fetch(last, reach, self._settings.max_signature_bytes, accept=_SIGNATURE_TYPES)

    async def _fetch_key(self, last: Version, reach: Reach) -> tuple[Response, Version]:
        """Get a key from its address or, for a `mailto:`, from that mailbox's Web Key Directory."""
        limit = self._settings.max_key_bytes
        if not last.url.startswith("mailto:"):
            return await self._fetch(last, reach, limit, accept=_KEY_TYPES)
        for url in (
            key_directory_urls(last.url.removeprefix("mailto:")) if self._settings.key_directory else ()
        ):
            with suppress(Unreachable):  # the second address is only for a domain that lacks the first
                response, version = await self._fetch_key(last._replace(url=url), Reach.PUBLIC)
                return response, version._replace(url=last.url)
        raise Unreachable("its domain has no Web Key Directory")

    async def _look_again(self, visit: Visit, known: Versions) -> Visit | None:
        """Finish the visit to an unchanged document, unless its signature has changed."""
        signatures, key_files, keys = [], [], []
        for last in known.signatures:
            try:
                _, version = await self._fetch_signature(last, visit.reach)
            except (Refused, Unreachable):
                version = Version(last.url)
            if version.digest != last.digest:
                return None
            signatures.append(version)
        for last in known.keys:
            try:
                response, version = await self._fetch_key(last, visit.reach)
            except (Refused, Unreachable):
                version = last  # the stored key serves meanwhile
            if version.digest not in ("", last.digest):
                keys += self._read_keys(response.body)
            key_files.append(version)
        versions = Versions(known.document, tuple(signatures), tuple(key_files))
        return visit._replace(versions=json.dumps(versions), keys=tuple(keys))

    async def _judge(self, visit: Visit, document: Document, version: Version) -> Visit:
        """Try each signature until one counts."""
        request, description = visit.request, document.description
        keys = _KeySearch(document, request.key)
        checks: list[tuple[Check, bytes | None]] = []
        seen: list[Version] = []
        places = description.signatures[:_MOST_TRIES]
        if request.signature is not None:
            places = ()
            checks.append(
                (await self._check(document, request.signature, keys, visit.reach), request.signature)
            )
        elif not places and description.holds_opinions:
            places = (_beside(document.url),)
        for url in places:
            signature, lack, found = await self._find_signature(
                url, visit.reach, bool(description.signatures)
            )
            seen.append(found)
            check = lack if signature is None else await self._check(document, signature, keys, visit.reach)
            checks.append((check, signature))
            if check.counts:
                break
        check, signature = max(checks, key=_promise, default=(UNSIGNED, None))
        settled = check.verdict not in (Verdict.UNREACHABLE, Verdict.REFUSED)
        signer = check.key.fingerprint if check.key else ""
        return visit._replace(
            reading=document.reading(check, signature),
            versions=json.dumps(Versions(version, tuple(seen), tuple(keys.seen))) if settled else "",
            keys=tuple(key for file in keys.files for key in self._read_keys(file, skip=signer)),
        )

    async def _find_signature(
        self, url: str, reach: Reach, named: bool
    ) -> tuple[bytes | None, Check, Version]:
        """The signature at `url`; the verdict if there is none; and what was seen there."""
        absent = (
            f"Its signature, {url}, is not there."
            if named
            else f"It names no signature, and there is none at {url}."
        )
        lack = Check(Verdict.UNSIGNED, absent)
        try:
            response, version = await self._fetch_signature(Version(url), reach)
        except (Refused, Unreachable) as error:
            if named or not isinstance(error, Refused):
                lack = _failure(error, f"Its signature, {url}, could not be fetched: ")
            return None, lack, Version(url)
        # Many sites answer any guess with a page.
        missing = response.status != 200 or (not named and response.body.lstrip().startswith(b"<"))
        return None if missing else response.body, lack, version

    async def _check(self, document: Document, signature: bytes, keys: "_KeySearch", reach: Reach) -> Check:
        """Check the signature, fetching key files until one has its key."""
        check = document.check(signature, keys.files) if keys.files else None
        while (check is None or missing_issuers(check)) and (url := next(keys.urls, None)):
            try:
                response, version = await self._fetch_key(Version(url), reach)
                trouble = "" if response.status == 200 else "it is not there"
            except (Refused, Unreachable) as error:
                version, trouble = Version(url), str(error).rstrip(".")
            keys.seen.append(version)
            if not trouble:
                keys.files.append(response.body)
                check = document.check(signature, keys.files)
            elif url in document.description.keys:
                keys.trouble = f" The key file {url} could not be fetched: {trouble}."
        check = check or document.check(signature, [])
        return (
            check._replace(reason=check.reason + keys.trouble) if check.verdict is Verdict.NO_KEY else check
        )

    def _read_keys(self, file: bytes, skip: str = "") -> list[Key]:
        try:
            return verify.read_keys(file, self._settings, skip=skip)
        except FoafrecError:  # the verdict says so, if it matters
            return []


class _KeySearch:
    """The key files that one visit has found, and where it has yet to look."""

    def __init__(self, document: Document, given: bytes | None) -> None:
        named, mailboxes = document.description.keys, document.description.mailboxes
        places = [*named[:_MOST_TRIES], *(f"mailto:{mailbox}" for mailbox in mailboxes[:_MOST_TRIES])]
        self.urls = iter(places if given is None else ())
        self.files = [] if given is None else [given]
        self.seen: list[Version] = []
        self.trouble = ""


def _answered(request: Request, response: Response) -> Visit:
    moved = bool(response.redirects) and all(redirect.permanent for redirect in response.redirects)
    return Visit(request, response.url, moved=moved, reach=response.reach, fresh_for=response.max_age)


def _beside(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(path=f"{parts.path}.asc").geturl()


def _promise(attempt: tuple[Check, bytes | None]) -> tuple[bool, bool, bool]:
    check, signature = attempt
    return check.counts, check.verdict is Verdict.NO_KEY, signature is not None
