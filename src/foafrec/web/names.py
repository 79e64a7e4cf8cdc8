"""What an address or a mailbox tells without a request."""

import hashlib
import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote, urlsplit

_RESERVED = re.compile(r"(?:^|\.)(?:example\.(?:com|net|org)|example|invalid|test|localhost)\.?$")
_AUTHORITY = re.compile(r"(https?)://(?:[^/?#]*@)?([^/?#]*)", re.IGNORECASE)
_DOMAIN = re.compile(r"(?:[a-z0-9-]+\.)+[a-z][a-z0-9-]*")
_Z_BASE_32 = "ybndrfg8ejkmcpqxot1uwisza345h769"


def host_of(url: str) -> str:
    """What is paced as one host: a name and any unusual port, each in one spelling. Empty for a file."""
    match = _AUTHORITY.match(url)
    return _one_spelling(match[1].lower(), match[2][:300]) if match else ""


@lru_cache(maxsize=4096)
def _one_spelling(scheme: str, authority: str) -> str:
    name, colon, port = authority.lower().rpartition(":")
    if not colon or "]" in port:
        name, port = authority.lower(), ""
    name, port = name.rstrip("."), port.lstrip("0")
    if not name.isascii():
        import idna  # the rules that httpx spells the request's host by

        with suppress(UnicodeError):
            name = idna.encode(name).decode()
    return name if port in ("", "443" if scheme == "https" else "80") else f"{name}:{port}"


def is_reserved(url: str) -> bool:
    """Whether RFC 2606 sets the host's name aside for examples and tests, so that nothing is there."""
    try:
        host = urlsplit(url).hostname or ""
    except ValueError:
        return False
    return host != "localhost" and bool(_RESERVED.search(host))


def key_directory_urls(mailbox: str) -> list[str]:
    """Where Web Key Directory keeps a mailbox's key: by the advanced method, then by the direct one.

    The second is for when the first one's host does not exist. There are none for a faulty mailbox.
    """
    local, _, domain = mailbox.removeprefix("mailto:").rpartition("@")
    try:
        name, domain = local.encode(), domain.lower().encode("idna").decode()
    except UnicodeError:
        return []
    if not name or not _DOMAIN.fullmatch(domain):
        return []
    digest = int.from_bytes(hashlib.sha1(name.lower()).digest())  # only ASCII letters are lowered
    hashed = "".join(_Z_BASE_32[digest >> shift & 31] for shift in range(155, -1, -5))
    key = f"hu/{hashed}?l={quote(name, safe='')}"
    return [
        f"https://openpgpkey.{domain}/.well-known/openpgpkey/{domain}/{key}",
        f"https://{domain}/.well-known/openpgpkey/{key}",
    ]
