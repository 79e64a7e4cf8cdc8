"""Making real git repositories quickly, through `git fast-import`."""

import os
import subprocess
from pathlib import Path

DAY = 86400
START = 1_600_000_000
GITHUB = "GitHub <noreply@github.com>"


def contact(who):
    """ "Ann" stands for `Ann <ann@example.org>`."""
    return who if "<" in who else f"{who} <{who.lower()}@example.org>"


class Repo:
    """Commits are a day apart, and are written by `done`."""

    def __init__(self, path, *options):
        self.path, self.time = Path(path), START
        self._stream, self._count, self._tips = [], 0, {}
        self.path.mkdir(parents=True)
        self.git("init", "--quiet", "--initial-branch=main", *options)

    def git(self, *arguments, stdin=None):
        isolated = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", "-C", self.path, *arguments]
        return subprocess.run(command, input=stdin, env=isolated, capture_output=True, check=True).stdout

    def commit(
        self, author, *files, committer=None, reviewers=(), trailers=(), title="Change", branch="main",
        merge=None, delete=(), contents=None, days=1,
    ):  # fmt: skip
        self._count += 1
        self.time += int(days * DAY)
        trailers = [*(f"Reviewed-by: {contact(who)}" for who in reviewers), *trailers]
        lines = [f"commit refs/heads/{branch}", f"mark :{self._count}"]
        lines += [f"author {contact(author)} {self.time} +0000"]
        lines += [f"committer {contact(committer or author)} {self.time} +0000"]
        lines += [_data("\n".join([title, "", *trailers, ""]))]
        if branch not in self._tips and "main" in self._tips:
            lines += [f"from :{self._tips['main']}"]
        if merge:
            lines += [f"merge :{self._tips[merge]}"]
        for file in files:
            lines += [f"M 644 inline {_quoted(file)}", _data(contents or f"{self.path} {self._count}")]
        lines += [f"D {_quoted(file)}" for file in delete]
        self._stream += lines
        self._tips[branch] = self._count
        return self

    def times(self, count, *arguments, **options):
        for _ in range(count):
            self.commit(*arguments, **options)
        return self

    def pull_request(self, author, file, merger, **options):
        branch = f"topic{self._count}"
        self.commit(author, file, branch=branch)
        return self.commit(merger, file, committer=GITHUB, merge=branch, **options)

    def done(self):
        self.git("fast-import", "--quiet", "--force", stdin=_bytes("\n".join([*self._stream, ""])))
        return self.path


def _bytes(text):
    return text.encode(errors="surrogateescape")


def _data(text):
    return f"data {len(_bytes(text))}\n{text}"


def _quoted(path):
    return '"' + "".join(f"\\{byte:03o}" for byte in _bytes(path)) + '"'
