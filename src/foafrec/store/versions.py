"""What a cache needs in order to tell which of its contents are out of date."""

from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from foafrec.model.keys import Key
from foafrec.store.database import AMONG, Store, listed


class CopyVersion(NamedTuple):
    id: int
    url: str
    digest: str
    """Of its bytes, their media type and `key`. An ID may be used again for other bytes."""
    size: int
    key: Key
    """The signer's fingerprint, name and mailboxes."""


def copy_versions(store: Store, copy_ids: Iterable[int]) -> list[CopyVersion]:
    """Those of these copies that are signed documents."""
    rows = store.db.execute(
        "SELECT id, url, media_type, body, signer, name, mailboxes FROM copies JOIN bodies ON copy = id"
        f" JOIN keys ON fingerprint = signer WHERE id {AMONG} ORDER BY id",
        (listed(copy_ids),),
    )
    found = []
    for copy, url, media_type, body, signer, name, mailboxes in rows:
        digest = sha256(ascii((media_type, signer, name, mailboxes)).encode() + body).hexdigest()[:32]
        key = Key(signer, b"", (), name, tuple(mailboxes.split()))
        found.append(CopyVersion(copy, url, digest, len(body), key))
    return found
