"""Web Key Directory: the URLs at which a mailbox's domain publishes its OpenPGP key."""

import hashlib
import re
from urllib.parse import quote

from foafrec.model.hosts import host_name

_DOMAIN = re.compile(r"(?:[a-z0-9-]+\.)+[a-z][a-z0-9-]*")
_Z_BASE_32 = "ybndrfg8ejkmcpqxot1uwisza345h769"


def key_directory_urls(mailbox: str) -> list[str]:
    """Where Web Key Directory keeps a mailbox's key: by the advanced method, then by the direct one.

    The second is for when the first one's host does not exist. There are none for a faulty mailbox.
    """
    local, _, domain = mailbox.removeprefix("mailto:").rpartition("@")
    try:
        name, domain = local.encode(), host_name(domain)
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
