"""The graphs that queries read, kept on disk beside the store.

The folder holds one dataset, which is a pyoxigraph store, and an index that names it. pyoxigraph allows no
reader beside a writer, so a dataset never changes. An update works on a copy, which shares its files by hard
links, and then replaces the index. So readers need no lock, and an interrupted update spoils nothing.
"""

import json
import os
import secrets
import shutil
import stat
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pyoxigraph as ox

from foafrec.exchange.engine import Graph, PersonNode, add_graphs, remove_graphs
from foafrec.exchange.reader import DatasetReader, remove_old_links
from foafrec.files import file_lock, replacing
from foafrec.model.people import Mention
from foafrec.version import __version__

FAILURES = (OSError, RuntimeError)
"""What a cache raises if it is damaged, cannot be written, or is deleted while in use."""

_FORMAT = f"foafrec {__version__}, pyoxigraph {ox.__version__}"
_INDEX, _DATASET = "index.json", "dataset-"
_GRAPHS = "graphs.json"  # in a dataset: each `_HeldGraph`, by name
_PEOPLE = "people.txt"  # in a dataset: a line for each graph, with its name and its `PersonNode`s as JSON
_MOST_FILES = 160  # each takes time to open
_MOST_CONDITIONS = 20
_first_process = cache(os.getpid)


class Validity(NamedTuple):
    """When a dataset is right: from `start` until just before `end`."""

    start: float
    end: float
    lacking: Sequence[str]
    """The kinds of import that it does not hold in full, because no query has needed them."""


class _Index(NamedTuple):
    format: str
    dataset: str
    files: Mapping[str, str]
    """With their sizes and times. pyoxigraph takes some damage for an earlier state, and hangs on other."""
    removed: int
    """The size of the graphs that were ever removed. pyoxigraph keeps their text."""
    valid: Mapping[str, Validity]
    """By the conditions under which it was found right."""


class _HeldGraph(NamedTuple):
    version: str
    size: int
    in_default: bool


_NO_DATASET = _Index(_FORMAT, "", {}, 0, {})


class QueryCache:
    """One query's use of the cache. Each method but `discard` may raise one of `FAILURES`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._is_forked = _first_process() != os.getpid()
        self._index = _NO_DATASET

    def is_current(self, conditions: str, needed: Collection[str]) -> bool:
        """Whether it is right under these conditions now, and holds the `needed` kinds of import."""
        self._index = _NO_DATASET
        with suppress(FileNotFoundError, ValueError, TypeError):
            self._make_private()
            index = _Index(**json.loads((self.folder / _INDEX).read_bytes()))
            if index.format == _FORMAT and index.files == _file_states(self.folder / index.dataset):
                self._index = index
        if conditions not in self._index.valid:
            return False
        start, end, lacking = self._index.valid[conditions]
        return start <= time.time() < end and not any(kind in needed for kind in lacking)

    def update(
        self,
        conditions: str,
        needed: Collection[str],
        contents: Callable[[Mapping[str, str]], tuple[Sequence[Graph], Validity]],
    ) -> None:
        """Make it current. `contents` is given the version of each graph that is held, by name."""
        with self._writing():
            if self.is_current(conditions, needed):  # another query did it meanwhile
                return
            held = self._held()
            graphs, validity = contents({name: graph.version for name, graph in held.items()})
            index = self._holding(graphs, held)
            valid = dict([*index.valid.items()][-_MOST_CONDITIONS:]) | {conditions: validity}
            self._index = index._replace(valid=valid)
            _save(self.folder / _INDEX, self._index._asdict())
            for other in self.folder.glob(f"{_DATASET}*"):
                if other.name != index.dataset:
                    shutil.rmtree(other, ignore_errors=True)
            remove_old_links(self.folder)

    def reader(self, extra: Graph | None) -> DatasetReader:
        """Of the dataset, with one more graph if given, which is not kept."""
        if not extra:
            return DatasetReader(self.folder / self._index.dataset, self._index.files)

        def change(engine: ox.Store, _: Path) -> int:
            add_graphs(engine, [extra])
            return len(self._held()) + 1

        with self._writing():
            path = self._new_dataset(self._index.dataset, change)
            reader = DatasetReader(path, _file_states(path))
            if reader.folder != path:
                shutil.rmtree(path, ignore_errors=True)
        return reader

    def person_nodes(self) -> Iterator[PersonNode]:
        """Those of every document."""
        with (self.folder / self._index.dataset / _PEOPLE).open("rb") as lines:
            for line in lines:
                for node, who in _parsed(line.partition(b" ")[2]):
                    yield node, who if isinstance(who, str) else _mention(*who)

    def discard(self) -> None:
        """Delete the dataset that this query has used, since it may be damaged."""
        if self._index.dataset.startswith(_DATASET) and not self._is_forked:
            shutil.rmtree(self.folder / self._index.dataset, ignore_errors=True)

    def _make_private(self) -> None:
        """This also refuses a folder that belongs to someone else."""
        if stat.S_IMODE(self.folder.stat().st_mode) & 0o077:
            self.folder.chmod(0o700)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        if self._is_forked:
            raise OSError("after a fork, pyoxigraph would wait for ever for threads that are in the parent")
        self.folder.mkdir(0o700, exist_ok=True)
        with file_lock(self.folder / "update"):
            yield

    def _held(self) -> dict[str, _HeldGraph]:
        if not self._index.dataset:
            return {}
        listed = _parsed((self.folder / self._index.dataset / _GRAPHS).read_bytes())
        return {name: _HeldGraph(*graph) for name, graph in listed.items()}

    def _holding(self, graphs: Sequence[Graph], held: Mapping[str, _HeldGraph]) -> _Index:
        """The index of a dataset that has just these graphs: the present one, or a new one."""
        wanted = {graph.name: _HeldGraph(graph.version, graph.size, graph.in_default) for graph in graphs}
        base = self._index.dataset
        if base and wanted == held:
            return self._index
        staying = {name: graph for name, graph in held.items() if wanted.get(name) == graph}
        gone = [name for name in held if name not in staying]
        removed = self._index.removed + sum(held[name].size for name in gone)
        if removed > sum(graph.size for graph in staying.values()) / 2:
            base, staying, gone, removed = "", {}, [], 0
        new = [graph for graph in graphs if graph.name not in staying]

        def change(engine: ox.Store, path: Path) -> int:
            remove_graphs(engine, gone, {name for name, graph in staying.items() if graph.in_default})
            with replacing(path / _PEOPLE) as people:
                if base:
                    with (self.folder / base / _PEOPLE).open("rb") as lines:
                        kept = {name.encode() for name in staying}
                        people.writelines(line for line in lines if line.partition(b" ")[0] in kept)
                add_graphs(engine, new, lambda name, x: people.write(f"{name} {json.dumps([*x])}\n".encode()))
            _save(path / _GRAPHS, wanted)
            return len(wanted)

        path = self._new_dataset(base, change)
        return _Index(_FORMAT, path.name, _file_states(path), removed, {})

    def _new_dataset(self, base: str, change: Callable[[ox.Store, Path], int]) -> Path:
        """Copy the dataset called `base`, if any. `change` returns how many graphs the copy should have."""
        path = self.folder / f"{_DATASET}{secrets.token_hex(8)}"
        try:
            if base:
                ox.Store.read_only(str(self.folder / base)).backup(path)
            engine = ox.Store(path)
            expected = change(engine, path)
            engine.flush()
            if len(list(path.iterdir())) > _MOST_FILES:
                engine.optimize()
            # If the copy was deleted before it was opened, pyoxigraph has begun an empty store.
            if len(list(engine.named_graphs())) != expected:
                raise OSError("it was deleted while in use")
            del engine  # which closes it
            path.chmod(0o700)
            for file in path.iterdir():
                file.chmod(0o600)
        except BaseException:
            shutil.rmtree(path, ignore_errors=True)
            raise
        return path


def _mention(name: str, mailboxes: Any, hashes: Any, fingerprints: Any, webid: str, links: Any) -> Mention:
    return Mention(name, tuple(mailboxes), tuple(hashes), tuple(fingerprints), webid, tuple(links))


def _parsed(text: bytes) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise OSError(f"it is damaged ({error})") from None


def _file_states(folder: Path) -> dict[str, str]:
    return {x.name: f"{(found := x.stat()).st_size} {found.st_mtime_ns}" for x in folder.iterdir()}


def _save(path: Path, value: object) -> None:
    with replacing(path, secret=True) as file:
        file.write(json.dumps(value).encode())
