"""One visit: fetch a document, its signature and its key, and verify them.

A visit does not use the store, so it runs the same in any process, on any machine.
"""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from functools import partial
from typing import NamedTuple
from urllib.parse import urlsplit

from foafrec import verify
from foafrec.crawl.fetching import LARGE, Fetcher, Versions
from foafrec.crawl.reading import ParseBudget, ParsedDocument, Reading, missing_issuers, next_step
from foafrec.errors import FoafrecError, Refused, Unreadable
from foafrec.model.documents import Verdict
from foafrec.model.keys import Check, Key
from foafrec.settings import MB, Settings
from foafrec.web import Denied, NetworkScope, Response, Unreachable
from foafrec.web.revalidation import Get, Version

_LARGE_WHEN_PARSED = MB // 2
_NOT_FETCHED = (Verdict.UNREACHABLE, Verdict.REFUSED)
_UNSIGNED = Check(Verdict.UNSIGNED, "It names no signature.")


class VisitPlan(NamedTuple):
    url: str
    scope: NetworkScope
    versions: str = ""
    """Those of the last visit, if there was one."""
    signer: str = ""
    """The key of the last good copy, if one is stored. The next two say where to look for its revocation."""
    key_urls: tuple[str, ...] = ()
    key_scope: NetworkScope = NetworkScope.PUBLIC
    signature: bytes | None = None
    """To be used in place of any that the document names."""
    key: bytes | None = None
    """The same, for the key."""


class Visit(NamedTuple):
    """The result of a visit: a `reading`, a `failure`, or neither if nothing has changed."""

    plan: VisitPlan
    url: str
    """After redirects."""
    reading: Reading | None = None
    failure: Check | None = None
    versions: str = ""
    keys: tuple[Key, ...] = ()
    """The keys that were found, apart from the one in `reading`."""
    revocations: Mapping[str, bytes] = {}
    """The revocation certificates that were found without their keys, by key ID."""
    key_urls: tuple[str, ...] = ()
    moved: bool = False
    """Whether there were redirects, all of them permanent."""
    scope: NetworkScope = NetworkScope.PUBLIC
    fresh_for: float | None = None
    """The seconds in Cache-Control or Retry-After, if the server gave any."""
    paced: bool = False
    """Whether the host's next request must wait, which only the client that made this one knows."""
    answered: bool = False
    """Whether a host on the web sent an HTTP response of any kind."""
    status: int = 0
    """That of the response, if it was 200, 304, 404 or 410."""

    @property
    def unanswered(self) -> bool:
        """Whether the host could not be reached at all, which may be the fault of our own network."""
        unreachable = self.failure is not None and self.failure.verdict is Verdict.UNREACHABLE
        return unreachable and not self.answered and not self.url.startswith("file:")


async def visit(plan: VisitPlan, get: Get, settings: Settings, budget: ParseBudget) -> Visit:
    with closing(Fetcher(get, settings)) as fetcher:
        try:
            return await _Visitor(plan, fetcher, settings, budget).run()
        except FoafrecError:  # such as a faulty proxy setting, which the user must correct
            raise
        except Exception as error:  # a document that triggers a bug must not stop the crawl
            return failed(plan, Unreadable(f"reading it failed unexpectedly: {error!r:.200}"))


def failed(plan: VisitPlan, error: FoafrecError) -> Visit:
    wait, answered = (error.retry_after, error.answered) if isinstance(error, Unreachable) else (None, False)
    return Visit(plan, plan.url, failure=_failure(error), fresh_for=wait, answered=answered)


def _failure(error: FoafrecError, opening: str = "") -> Check:
    verdict = Verdict.UNREADABLE if isinstance(error, Unreadable) else Verdict.UNREACHABLE
    reason = opening + str(error).rstrip(".")
    return Check(
        Verdict.REFUSED if isinstance(error, Refused) else verdict, f"{reason[:1].upper()}{reason[1:]}."
    )


class _Visitor:
    def __init__(self, plan: VisitPlan, fetcher: Fetcher, settings: Settings, budget: ParseBudget) -> None:
        self._plan, self._fetch, self._settings, self._budget = plan, fetcher, settings, budget
        self._known = Versions.loads(plan.versions) if plan.versions else None
        self._signatures: list[Version] = []
        self._keys: list[Version] = []
        self._new_keys: list[Version] = []  # those of `_keys` that were downloaded and have changed
        self._key_error = ""
        self._others: dict[tuple[str, int], tuple[tuple[Key, ...], dict[str, bytes]]] = {}

    async def run(self) -> Visit:
        plan = self._plan
        try:
            result = await self._read()
        except (Refused, Unreachable) as error:
            result = failed(plan, error)
        key = result.reading.check.key if result.reading else None
        signer = key.fingerprint if key else ""
        key_urls = tuple(version.url for version in self._keys)
        # While the last good copy counts, its key may be revoked, whatever became of the document.
        if not (result.reading and result.reading.check.counts and signer == plan.signer):
            for url in plan.key_urls:
                if url not in key_urls:
                    await self._find_key(url, plan.key_scope)
                    signer = ""
        keys, revocations = self._other_keys(signer)
        return result._replace(keys=keys, revocations=revocations, key_urls=key_urls)

    async def _read(self) -> Visit:
        url, scope, known = self._plan.url, self._plan.scope, self._known
        last = known.document._replace(url=url) if known else Version(url)
        response, version = await self._fetch.document(last, scope)
        if known and (version.digest, version.final_url) == (last.digest, last.final_url):
            if await self._same_signatures(known.signatures, response.scope):
                await self._refresh_keys(known.keys, response.scope)
                await self._yield_if_large()
                return self._result(response, versions=self._versions(version))
            self._signatures.clear()
            if response.status == 304:
                response, version = await self._fetch.document(Version(url), scope)
        if response.status != 200:
            local = response.url.startswith("file:")
            reason = "There is no such file." if local else f"The server answered HTTP {response.status}."
            return self._result(response, failure=Check(Verdict.GONE, reason))
        result = await self._judge(response, version)
        # Some hosts redirect each file to an opaque URL, which has no signature or key beside it. If they
        # are beside the URL that redirected, the document is that URL's: it cannot sign for another.
        if result.reading and not result.reading.check.counts and self._signatures:
            for redirecting in _before_temporary_redirects(url, response):
                other = await self._judge(redirecting, version)
                result = max(result, other, key=_merit_of_visit)._replace(versions="")
                if result.reading and result.reading.check.counts:
                    break
        return result

    async def _judge(self, response: Response, version: Version) -> Visit:
        """Parse and verify a document that was downloaded, as the one at `response.url`."""
        await self._budget.await_turn()
        try:
            body = partial(self._fetch.read, version)
            document = ParsedDocument(
                response.url, response.content_type, body, self._settings, response.links
            )
        except (Unreadable, Refused) as error:
            # What is over a limit is read again next time, since the limit may have been raised.
            versions = "" if isinstance(error, Refused) else self._versions(version)
            return self._result(response, failure=_failure(error), versions=versions)
        with self._budget.holding(document):
            await next_step()
            check, signature = await self._verify(document, response.scope)
            if check.key:
                self._other_keys(check.key.fingerprint)  # while `verify` still has the key file split up
            await next_step()
            await self._yield_if_large(document.weight)
            versions = "" if check.verdict in _NOT_FETCHED else self._versions(version)
            return self._result(response, document.reading(check, signature), versions=versions)

    def _result(
        self,
        response: Response,
        reading: Reading | None = None,
        failure: Check | None = None,
        versions: str = "",
    ) -> Visit:
        moved = bool(response.redirects) and all(redirect.permanent for redirect in response.redirects)
        return Visit(
            self._plan,
            response.url,
            reading,
            failure,
            versions,
            moved=moved,
            scope=response.scope,
            fresh_for=response.max_age,
            answered=not response.url.startswith("file:"),
            status=response.status,
        )

    def _versions(self, document: Version) -> str:
        versions = Versions(document, tuple(self._signatures), tuple(self._keys))
        return self._plan.versions if versions == self._known else versions.dumps()

    async def _yield_if_large(self, weight: int = 0) -> None:
        """Let large results be stored one by one, so that they do not pile up in memory."""
        if self._fetch.size > LARGE or weight > _LARGE_WHEN_PARSED:
            await self._budget.yield_to_others()

    async def _same_signatures(self, known: tuple[Version, ...], scope: NetworkScope) -> bool:
        for last in known:
            try:
                _, version = await self._fetch.signature(last, scope)
            except (Refused, Unreachable):
                version = Version(last.url)
            self._signatures.append(version)
            if version.digest != last.digest:
                return False
        return True

    async def _refresh_keys(self, known: tuple[Version, ...], scope: NetworkScope) -> None:
        for last in known:
            try:
                version = await self._fetch.key(last, scope)
            except (Refused, Unreachable):
                version = last  # the stored key is used meanwhile
            self._keys.append(version)
            if version.digest not in ("", last.digest):
                self._new_keys.append(version)

    async def _verify(self, document: ParsedDocument, scope: NetworkScope) -> tuple[Check, bytes | None]:
        """Try each signature until one counts. Returns the best result, with its signature."""
        plan, (holds_opinions, named, places) = self._plan, document.hints
        key_urls = iter(places if plan.key is None else ())
        await next_step()
        if plan.signature is not None:
            return await self._check(document, plan.signature, key_urls, scope), plan.signature
        # One that was signed, and now holds no opinion, may have withdrawn its last. A file costs no request.
        likely = holds_opinions or plan.signer or document.url.startswith("file:")
        attempts: list[tuple[Check, bytes | None]] = []
        for url in named or ([_beside(document.url)] if likely else []):
            early = named and not attempts and plan.key is None and _starts_with_key_file(places)
            finding_key = asyncio.create_task(self._find_key(next(key_urls), scope)) if early else None
            try:
                found = await self._find_signature(url, scope, guessed=not named)
                if finding_key:
                    await finding_key
            finally:
                if finding_key:
                    finding_key.cancel()
            if isinstance(found, Check):
                attempts.append((found, None))
                continue
            attempts.append((await self._check(document, found, key_urls, scope), found))
            if attempts[-1][0].counts:
                break
        return max(attempts, key=_merit, default=(_UNSIGNED, None))

    async def _find_signature(self, url: str, scope: NetworkScope, *, guessed: bool) -> bytes | Check:
        """The signature at `url`, or the verdict on a document that lacks it."""
        try:
            response, version = await self._fetch.signature(Version(url), scope)
        except (Refused, Unreachable) as error:
            self._signatures.append(Version(url))
            if guessed and isinstance(error, Refused | Denied):  # S3 answers 403 for a missing file
                return _UNSIGNED
            return _failure(error, f"Its signature, {url}, could not be fetched: ")
        self._signatures.append(version)
        signature = self._fetch.read(version)
        # Many sites answer any guess with a page.
        if response.status == 200 and not (guessed and signature.lstrip().startswith(b"<")):
            return signature
        if guessed:
            return Check(Verdict.UNSIGNED, "It names no signature, and there is no .asc file beside it.")
        return Check(Verdict.UNSIGNED, f"Its signature, {url}, is not there.")

    async def _check(
        self, document: ParsedDocument, signature: bytes, key_urls: Iterator[str], scope: NetworkScope
    ) -> Check:
        """Check the signature, fetching key files until one has its key."""
        await next_step()
        check = document.check(signature, self._key_files()) if self._new_keys else None
        while (check is None or missing_issuers(check)) and (url := next(key_urls, None)):
            if await self._find_key(url, scope):
                check = document.check(signature, self._key_files())
        check = check or document.check(signature, self._key_files())
        if check.verdict is Verdict.NO_KEY:
            return check._replace(reason=check.reason + self._key_error)
        return check

    async def _find_key(self, url: str, scope: NetworkScope) -> bool:
        version, problem = Version(url), "is not there"
        try:
            version = await self._fetch.key(version, scope)
        except (Refused, Unreachable) as error:
            problem = f"could not be fetched: {str(error).rstrip('.')}"
            if url.startswith("mailto:") and isinstance(error, Refused):
                self._key_error += f" The key in the directory of {url.removeprefix('mailto:')} {problem}."
        self._keys.append(version)
        if version.digest:
            self._new_keys.append(version)
        elif not url.startswith("mailto:"):  # most domains have no key directory
            self._key_error = f" The key file {url} {problem}."
        return bool(version.digest)

    def _key_files(self) -> list[bytes]:
        given = self._plan.key
        return list(map(self._fetch.read, self._new_keys)) if given is None else [given]

    def _other_keys(self, signer: str) -> tuple[tuple[Key, ...], dict[str, bytes]]:
        """What the key files hold besides the signer's key: other keys, and revocations without theirs."""
        if known := self._others.get(asked := (signer, len(self._new_keys))):
            return known
        keys: list[Key] = []
        revocations: dict[str, bytes] = {}
        for key_file in self._key_files():
            revocations |= verify.loose_revocations(key_file, self._settings)
            with suppress(FoafrecError):  # the verdict says so, if it matters
                keys += verify.read_keys(key_file, self._settings, skip=signer)
        return self._others.setdefault(asked, (tuple(keys), revocations))


def _starts_with_key_file(key_urls: tuple[str, ...]) -> bool:
    """If so, it is fetched with the signature. A key directory is asked only once there is a signature."""
    return bool(key_urls) and not key_urls[0].startswith("mailto:")


def _beside(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(path=f"{parts.path}.asc").geturl()


def _before_temporary_redirects(url: str, response: Response) -> list[Response]:
    """The response, as if it had come from the first or the last URL that redirected only temporarily."""
    urls = [url, *(redirect.url for redirect in response.redirects)]
    steps = [step for step, redirect in enumerate(response.redirects) if not redirect.permanent]
    ends = dict.fromkeys(steps[:1] + steps[-1:])
    return [response._replace(url=urls[step], redirects=response.redirects[:step]) for step in ends]


def _merit_of_visit(visit: Visit) -> tuple[bool, ...]:
    return _merit((visit.reading.check, visit.reading.signed)) if visit.reading else ()


def _merit(attempt: tuple[Check, object]) -> tuple[bool, bool, bool]:
    check, signature = attempt
    return check.counts, check.verdict is Verdict.NO_KEY, signature is not None
