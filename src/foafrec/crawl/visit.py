"""One visit: fetch a document, its signature and its key, and judge them.

A visit knows no store, so it runs the same in any process, on any machine.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from foafrec import verify
from foafrec.crawl.fetching import LARGE, Fetcher, File, Get, Version, Versions
from foafrec.crawl.reading import MOST_TRIES, Document, Reading, Room, missing_issuers
from foafrec.errors import FoafrecError, Refused, Unreadable
from foafrec.model.documents import Verdict
from foafrec.model.keys import Check, Key
from foafrec.settings import MB, Settings
from foafrec.store.signatures import LastGood
from foafrec.web import NetworkScope, Response, Unreachable

_HEAVY = MB // 2
_UNSIGNED = Check(Verdict.UNSIGNED, "It names no signature.")


class VisitPlan(NamedTuple):
    url: str
    reach: NetworkScope
    versions: str = ""
    """Those of the last visit, if there was one."""
    last_good: LastGood | None = None
    signature: bytes | None = None
    """To be used in place of any that the document names."""
    key: bytes | None = None
    """The same, for the key."""


class Visit(NamedTuple):
    """What a request came to: a `reading`, a `failure`, or neither if nothing has changed."""

    request: VisitPlan
    url: str
    """After redirects."""
    reading: Reading | None = None
    failure: Check | None = None
    versions: str = ""
    keys: tuple[Key, ...] = ()
    """The keys that were met, apart from the one in `reading`."""
    revocations: Mapping[str, bytes] = {}
    """The revocation certificates that were met without their keys, by key ID."""
    key_places: tuple[str, ...] = ()
    moved: bool = False
    reach: NetworkScope = NetworkScope.PUBLIC
    fresh_for: float | None = None
    """The seconds for which the server asks to be left alone, if it says."""
    paced: bool = False
    """Whether the host's next request must wait, which only the client that made this one knows."""


async def visit(request: VisitPlan, get: Get, settings: Settings, room: Room) -> Visit:
    with closing(Fetcher(get, settings)) as fetcher:
        try:
            return await _Visitor(request, fetcher, settings, room).run()
        except FoafrecError:  # such as a faulty proxy setting, which is the user's to mend
            raise
        except Exception as error:  # no stranger's bytes may stop a crawl, whatever flaw of ours they find
            return failed(request, Unreadable(f"reading it failed unexpectedly: {error!r:.200}"))


def failed(request: VisitPlan, error: FoafrecError) -> Visit:
    wait = error.retry_after if isinstance(error, Unreachable) else None
    return Visit(request, request.url, failure=_failure(error), fresh_for=wait)


def _failure(error: FoafrecError, opening: str = "") -> Check:
    verdict = Verdict.UNREADABLE if isinstance(error, Unreadable) else Verdict.UNREACHABLE
    reason = opening + str(error).rstrip(".")
    return Check(
        Verdict.REFUSED if isinstance(error, Refused) else verdict, f"{reason[:1].upper()}{reason[1:]}."
    )


class _Visitor:
    def __init__(self, request: VisitPlan, fetcher: Fetcher, settings: Settings, room: Room) -> None:
        self._request, self._fetch, self._settings, self._room = request, fetcher, settings, room
        self._signatures: list[Version] = []
        self._keys: list[Version] = []
        self._key_files: list[Callable[[], bytes]] = []
        self._key_trouble = ""

    async def run(self) -> Visit:
        try:
            made = await self._read()
        except (Refused, Unreachable) as error:
            made = failed(self._request, error)
        key = made.reading.check.key if made.reading else None
        signer, last = key.fingerprint if key else "", self._request.last_good
        places = tuple(version.url for version in self._keys)
        # While the last good copy counts, its key may be revoked, whatever became of the document.
        if last and not (made.reading and made.reading.check.counts and signer == last.signer):
            for url in last.key_places:
                if url not in places:
                    await self._find_key(url, NetworkScope(min(last.reach, self._request.reach)))
            signer = signer if len(self._keys) == len(places) else ""
        keys, revocations = self._other_keys(signer)
        return made._replace(keys=keys, revocations=revocations, key_places=places)

    async def _read(self) -> Visit:
        url, reach, versions, *_ = self._request
        known = Versions.loads(versions) if versions else None
        last = known.document._replace(url=url) if known else Version(url)
        file = await self._fetch.document(last, reach)
        if known and (file.version.digest, file.version.final_url) == (last.digest, last.final_url):
            if await self._same_signatures(known.signatures, file.response.scope):
                await self._refresh_keys(known.keys, file.response.scope)
                return await self._finish(file)
            self._signatures.clear()
            if file.response.status == 304:
                file = await self._fetch.document(Version(url), reach)
        response = file.response
        if response.status != 200:
            local = response.url.startswith("file:")
            reason = "There is no such file." if local else f"The server answered HTTP {response.status}."
            return self._answered(response)._replace(failure=Check(Verdict.GONE, reason))
        if self._room.feeds_workers:
            await self._room.take_turn()
        try:
            document = Document(response.url, response.media_type, file.read, self._settings)
        except (Unreadable, Refused) as error:
            # What is over a limit is read again next time, since the limit may have been raised.
            versions = "" if isinstance(error, Refused) else Versions(file.version).dumps()
            return self._answered(response)._replace(failure=_failure(error), versions=versions)
        with self._room.holding(document):
            return await self._finish(file, document, *await self._judge(document, response.scope))

    def _answered(self, response: Response) -> Visit:
        moved = bool(response.redirects) and all(redirect.permanent for redirect in response.redirects)
        return Visit(
            self._request, response.url, moved=moved, reach=response.scope, fresh_for=response.max_age
        )

    async def _same_signatures(self, known: tuple[Version, ...], reach: NetworkScope) -> bool:
        for last in known:
            try:
                self._signatures.append((await self._fetch.signature(last, reach)).version)
            except (Refused, Unreachable):
                self._signatures.append(Version(last.url))
            if self._signatures[-1].digest != last.digest:
                return False
        return True

    async def _refresh_keys(self, known: tuple[Version, ...], reach: NetworkScope) -> None:
        for last in known:
            try:
                file = await self._fetch.key(last, reach)
            except (Refused, Unreachable):
                self._keys.append(last)  # the stored key serves meanwhile
                continue
            self._keys.append(file.version)
            if file.version.digest not in ("", last.digest):
                self._key_files.append(file.read)

    async def _judge(self, document: Document, reach: NetworkScope) -> tuple[Check, bytes | None]:
        """Try each signature until one counts. Returns the most promising, with its verdict."""
        given, key, named = self._request.signature, self._request.key, document.directions.signatures
        if key is not None:
            self._key_files.append(lambda: key)
        key_places = _key_places(document) if key is None else iter(())
        if given is not None:
            return await self._check(document, given, key_places, reach), given
        # One that was signed, and now holds no opinion, may have withdrawn its last. A file costs no request.
        likely = (
            document.directions.holds_opinions or self._request.last_good or document.url.startswith("file:")
        )
        guesses = [_beside(document.url)] if likely and not named else []
        attempts: list[tuple[Check, bytes | None]] = []
        for url in named[:MOST_TRIES] or guesses:
            found = await self._find_signature(url, reach, guessed=not named)
            if isinstance(found, Check):
                attempts.append((found, None))
                continue
            attempts.append((await self._check(document, found, key_places, reach), found))
            if attempts[-1][0].counts:
                break
        return max(attempts, key=_promise, default=(_UNSIGNED, None))

    async def _find_signature(self, url: str, reach: NetworkScope, *, guessed: bool) -> bytes | Check:
        """The signature at `url`, or the verdict on a document that lacks it."""
        try:
            file = await self._fetch.signature(Version(url), reach)
        except (Refused, Unreachable) as error:
            self._signatures.append(Version(url))
            if guessed and isinstance(error, Refused):
                return _UNSIGNED
            return _failure(error, f"Its signature, {url}, could not be fetched: ")
        self._signatures.append(file.version)
        signature = file.read()
        # Many sites answer any guess with a page.
        if file.response.status == 200 and not (guessed and signature.lstrip().startswith(b"<")):
            return signature
        if guessed:
            return Check(Verdict.UNSIGNED, "It names no signature, and there is no .asc file beside it.")
        return Check(Verdict.UNSIGNED, f"Its signature, {url}, is not there.")

    async def _check(
        self, document: Document, signature: bytes, places: Iterator[str], reach: NetworkScope
    ) -> Check:
        """Check the signature, fetching key files until one has its key."""

        def check_now() -> Check:
            return document.check(signature, [read() for read in self._key_files])

        check = check_now() if self._key_files else None
        while (check is None or missing_issuers(check)) and (url := next(places, None)):
            if await self._find_key(url, reach):
                check = check_now()
        check = check or check_now()
        return (
            check._replace(reason=check.reason + self._key_trouble)
            if check.verdict is Verdict.NO_KEY
            else check
        )

    async def _find_key(self, url: str, reach: NetworkScope) -> bool:
        try:
            file = await self._fetch.key(Version(url), reach)
        except (Refused, Unreachable) as error:
            self._keys.append(Version(url))
            trouble = f"could not be fetched: {str(error).rstrip('.')}"
        else:
            self._keys.append(file.version)
            if file.response.status == 200:
                self._key_files.append(file.read)
                return True
            trouble = "is not there"
        if not url.startswith("mailto:"):  # most domains have no key directory
            self._key_trouble = f" The key file {url} {trouble}."
        return False

    async def _finish(
        self,
        file: File,
        document: Document | None = None,
        check: Check = _UNSIGNED,
        signature: bytes | None = None,
    ) -> Visit:
        if self._fetch.size > LARGE or (document and document.weight > _HEAVY):
            await self._room.take_turn()  # so that large results are taken away before they pile up
        versions = Versions(file.version, tuple(self._signatures), tuple(self._keys))
        return self._answered(file.response)._replace(
            reading=document.reading(check, signature) if document else None,
            versions="" if check.verdict in (Verdict.UNREACHABLE, Verdict.REFUSED) else versions.dumps(),
        )

    def _other_keys(self, signer: str) -> tuple[tuple[Key, ...], dict[str, bytes]]:
        """What the key files hold besides the signer's key: other keys, and revocations without theirs."""
        keys: list[Key] = []
        revocations: dict[str, bytes] = {}
        for read in self._key_files:
            key_file = read()
            revocations |= verify.loose_revocations(key_file, self._settings)
            with suppress(FoafrecError):  # the verdict says so, if it matters
                keys += verify.read_keys(key_file, self._settings, skip=signer)
        return tuple(keys), revocations


def _key_places(document: Document) -> Iterator[str]:
    yield from document.directions.keys[:MOST_TRIES]
    yield from (f"mailto:{mailbox}" for mailbox in document.directions.mailboxes[:MOST_TRIES])


def _beside(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(path=f"{parts.path}.asc").geturl()


def _promise(attempt: tuple[Check, bytes | None]) -> tuple[bool, bool, bool]:
    check, signature = attempt
    return check.counts, check.verdict is Verdict.NO_KEY, signature is not None
