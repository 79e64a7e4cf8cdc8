"""Sparing a directory's rebuild when neither what it is made from nor its folder has changed."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from foafrec.ask.conditions import conditions_digest
from foafrec.files import replacing
from foafrec.report.page.folder import SiteChanges, listing
from foafrec.store import Store
from foafrec.store.facts import validity_period
from foafrec.store.versions import cache_folder, contents_digest
from foafrec.version import __version__


def unless_unchanged(
    store: Store,
    folder: Path,
    people: Iterable[str | None],
    options: object,
    build: Callable[[], SiteChanges],
) -> SiteChanges:
    """`people` and `options` are all that `build` depends on besides the store. Call it in a transaction."""
    if store.in_memory:
        return build()
    # The note is not kept with the pages, because it depends on the user's blocks, which are private.
    place = os.path.realpath(folder)  # `resolve` raises RuntimeError at a loop of links
    note = cache_folder(store) / f"site-{sha256(os.fsencode(place)).hexdigest()[:16]}"
    made_from = contents_digest(store), validity_period(store, time.time()), repr(store.settings), __version__
    inputs = conditions_digest(store, people, options, made_from)

    def state() -> str:
        return sha256(ascii((inputs, listing(folder))).encode()).hexdigest()

    with suppress(OSError, ValueError):
        noted, pages = note.read_text().split()
        if noted == state():
            return SiteChanges(0, int(pages), 0)
    done = build()
    with suppress(OSError):  # such as a read-only folder
        note.parent.mkdir(0o700, exist_ok=True)
        with replacing(note, secret=True) as file:
            file.write(f"{state()} {done.written + done.unchanged}\n".encode())
    return done
