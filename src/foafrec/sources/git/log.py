"""Reading a repository with git, without using the repository's configuration.

A repository may be anyone's, and its configuration can name programs to start and hosts to fetch from. So
git is asked there only where the objects are. Everything else runs in an empty repository that borrows them.
"""

import os
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, NamedTuple

from foafrec.errors import FoafrecError, NotFound, Unreadable
from foafrec.model.text import tidy

# File names follow the fields, and are never empty: so an empty field starts the next commit.
_FORMAT = "%x00".join(["", "%H", "%P", "%ct", "%an <%ae>", "%cn <%ce>", "%s", "%(trailers:only,unfold)"])
_SHA256_DIGITS = 64


class LogEntry(NamedTuple):
    """One commit. People are written `Name <mailbox>`, before `.mailmap` is applied."""

    hash: str
    parents: list[str]
    time: int
    author: str
    committer: str
    title: str
    trailers: str
    files: list[str]
    """Empty for a merge."""


class Location(NamedTuple):
    """Where a repository's parts are."""

    root: Path
    """The working tree or, if it is bare, the repository itself."""
    objects: Path
    head: str

    @property
    def name(self) -> str:
        return (self.root.parent if self.root.name == ".git" else self.root).name.removesuffix(".git")


def locate(path: Path, revision: str = "HEAD") -> Location:
    """The repository that `path` is in, if it has a whole history to read."""
    environment = _environment() | {
        name: value for name, value in os.environ.items() if name.startswith("GIT_CONFIG")
    }  # the user's own configuration says which other users' repositories are safe

    def ask(*arguments: str) -> subprocess.CompletedProcess[bytes]:
        command = [_git(), "-C", str(path), "rev-parse", *arguments]
        return subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)

    def answer(*arguments: str) -> str:
        return os.fsdecode(ask(*arguments).stdout.removesuffix(b"\n"))

    if (found := ask("--is-shallow-repository")).returncode:
        if b"not a git repository" in found.stderr:
            raise NotFound(f"{path} is a folder, but not a git repository. Give a clone, or a table's file.")
        raise Unreadable(f"git cannot open {path}: {_complaint(found.stderr)}")
    if found.stdout.strip() == b"true":
        raise Unreadable(
            f"{path} is a shallow clone, so most of its history is missing. "
            "Run `git fetch --unshallow` in it, and import it again."
        )
    if not (head := answer("--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")):
        if revision == "HEAD":
            raise Unreadable(
                f"{path} is empty: its branch has no commits yet, so there is nothing to import."
            )
        raise NotFound(f'{path} has no commit "{revision}". Give a branch, a tag or a hash.')
    root = answer("--show-toplevel") or answer("--absolute-git-dir")
    return Location(Path(root), (path / answer("--git-path", "objects")).resolve(), head)


class Log:
    """The history up to one commit. Get one from `open_log`."""

    def __init__(self, location: Location, scratch: Path) -> None:
        self._location, self._scratch = location, scratch
        self._environment = _environment() | {
            "GIT_DIR": str(scratch),
            "GIT_OBJECT_DIRECTORY": str(location.objects),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_FLUSH": "0",
        }

    def count(self) -> int:
        with self._run("rev-list", "--count", self._location.head) as output:
            counted = output.read()
        return int(counted)

    def entries(self) -> Iterator[LogEntry]:
        """Every commit, the newest first."""
        options = ("-z", "--no-renames", "--name-only", f"--format={_FORMAT}")
        with self._run("log", *options, self._location.head) as output:
            fields = _fields(output)
            next(fields, None)
            while len(header := list(islice(fields, 7))) == 7:
                commit, parents, time, author, committer, title, trailers = header
                if files := list(takewhile(bool, fields)):
                    files[0] = files[0].removeprefix("\n")
                seconds = int(time) if time.isdecimal() else 0
                yield LogEntry(commit, parents.split(), seconds, author, committer, title, trailers, files)

    def folders(self) -> list[str]:
        """The folders of the newest commit."""
        with self._run("ls-tree", "-r", "-d", "-z", self._location.head) as output:
            entries = [entry.partition("\t") for entry in _fields(output)]
        return [path for kind, _, path in entries if " tree " in kind]  # not submodules

    def mailmap(self, contacts: Iterable[str]) -> Mapping[str, str]:
        """What `.mailmap` makes of each `Name <mailbox>`. Uncommitted lines count too."""
        options = ["-c", f"mailmap.blob={self._location.head}:.mailmap"]
        if (file := self._location.root / ".mailmap").is_file() and not file.is_symlink():
            options += ["-c", f"mailmap.file={file}"]
        asked = list(contacts)
        with TemporaryFile() as lines:
            lines.write("".join(f"{contact}\n" for contact in asked).encode())
            lines.seek(0)
            with self._run(*options, "check-mailmap", "--stdin", stdin=lines) as output:
                mapped = output.read().decode(errors="replace").split("\n")
        return dict(zip(asked, mapped, strict=False))

    @contextmanager
    def _run(self, *arguments: str, stdin: IO[bytes] | int = subprocess.DEVNULL) -> Iterator[IO[bytes]]:
        with (
            TemporaryFile() as errors,
            subprocess.Popen(
                [_git(), *arguments],
                cwd=self._scratch,
                env=self._environment,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=errors,
            ) as process,
        ):
            assert process.stdout
            try:
                yield process.stdout
            except BaseException:
                process.kill()
                raise
            if process.wait():
                errors.seek(0)
                raise Unreadable(
                    f"git cannot read the history of {self._location.root}: {_complaint(errors.read())}\n"
                    "Nothing is fetched, so a clone made with --filter=tree:0 will not do. Clone it in full, "
                    "or with --filter=blob:none."
                )


@contextmanager
def open_log(location: Location) -> Iterator[Log]:
    with TemporaryDirectory(prefix="foafrec-") as folder:
        scratch = Path(folder)
        (scratch / "refs").mkdir()
        (scratch / "HEAD").write_bytes(b"ref: refs/heads/none\n")
        # Left to itself, git keeps whole packs mapped, which takes as much memory as they are large.
        config = "[core]\nbare = true\npackedGitLimit = 160m\npackedGitWindowSize = 32m\n"
        if len(location.head) == _SHA256_DIGITS:
            config += "repositoryFormatVersion = 1\n[extensions]\nobjectFormat = sha256\n"
        (scratch / "config").write_bytes(config.encode())
        yield Log(location, scratch)


def _git() -> str:
    if not (program := shutil.which("git")):
        raise FoafrecError("Importing a repository needs git, which is not on the PATH. Install it first.")
    return program


def _environment() -> dict[str, str]:
    """Without what would point git at another repository, as in a hook, and with no transport allowed."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    return kept | {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}


def _fields(output: IO[bytes]) -> Iterator[str]:
    """The texts that end in NUL."""
    unfinished: list[bytes] = []
    while chunk := output.read(1 << 16):
        whole, found, rest = chunk.rpartition(b"\0")
        if found:
            yield from b"".join([*unfinished, whole]).decode(errors="replace").split("\0")
            unfinished.clear()
        unfinished.append(rest)


def _complaint(errors: bytes) -> str:
    return tidy(errors.decode(errors="replace").replace("fatal: ", ""), 400)
