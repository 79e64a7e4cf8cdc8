"""Reading a dataset of the query cache, which may be deleted meanwhile.

pyoxigraph opens most files only when a query needs them. If one has gone by then, a query that counts or
sorts never ends, and takes ever more memory. So a query reads through hard links of its own.
"""

import os
import shutil
import time
import weakref
from collections.abc import Iterable
from contextlib import suppress
from glob import escape
from pathlib import Path
from tempfile import mkdtemp

import pyoxigraph as ox

from foafrec.settings import DAY

_LINKS = "-reading-"


class DatasetReader:
    """Its links last as long as it does, which may be beyond a query that was given up."""

    def __init__(self, dataset: Path, files: Iterable[str]) -> None:
        """`files` are those that the dataset must have. The links go beside the cache, and not in it."""
        cache = dataset.parent
        self._engines: list[ox.Store] = []
        try:
            links = Path(mkdtemp(prefix=cache.name + _LINKS, dir=cache.parent))
            weakref.finalize(self, _close, self._engines, links)
            for name in files:
                os.link(dataset / name, links / name)
        except FileNotFoundError:
            raise
        except OSError:  # a read-only folder, or a file system without links
            links = dataset
        self.folder = links
        self._engines.append(ox.Store.read_only(str(links)))

    def query(
        self, sparql: str, *, prefixes: dict[str, str]
    ) -> ox.QuerySolutions | ox.QueryBoolean | ox.QueryTriples:
        return self._engines[0].query(sparql, prefixes=prefixes)


def remove_old_links(cache: Path) -> None:
    """Those of queries that were killed."""
    for links in cache.parent.glob(f"{escape(cache.name)}{_LINKS}*"):
        with suppress(OSError):
            if links.stat().st_mtime < time.time() - DAY:
                shutil.rmtree(links)


def _close(engines: list[ox.Store], links: Path) -> None:
    engines.clear()  # Windows deletes no open file
    shutil.rmtree(links, ignore_errors=True)
