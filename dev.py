"""Set up `.venv` from the lock file, then run one job in it. It needs only Python.

python3 dev.py example       crawl the example web and show its experts
python3 dev.py test [ARGS]   run the tests; ARGS go to pytest
python3 dev.py check         run ruff, import-linter, and mypy for Linux, macOS and Windows
"""

import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if sys.platform == "win32" else "bin")
LOCK = ROOT / "requirements-dev.lock"


def run(program, *arguments):
    if code := subprocess.run([PROGRAMS / program, *arguments], cwd=ROOT, check=False).returncode:
        sys.exit(code)


def set_up(*requirements):
    """Install once, so that later runs need no network."""
    wanted = repr(requirements).encode() + LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    stamp = ENVIRONMENT / f"installed-{len(requirements)}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up .venv...", file=sys.stderr)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True)
    run("python", "-m", "pip", "install", "--quiet", "--constraint", LOCK, "--editable", ".", *requirements)
    stamp.write_bytes(wanted)


def example():
    set_up()
    with tempfile.TemporaryDirectory() as folder:
        store = ("--db", f"{folder}/example.db", "--offline")
        run("foafrec", *store, "crawl", "examples/web/alice.ttl")
        run("foafrec", *store, "experts", "--subject", "tea", "--as", "alice@example.org")


def test(*arguments):
    set_up("--requirement", LOCK)
    run("pytest", *(arguments or ("--quiet", "--numprocesses", "auto")))


def check():
    set_up("--requirement", LOCK)
    run("ruff", "check", ".")
    run("ruff", "format", "--check", ".")
    for platform in ("linux", "darwin", "win32"):
        run("mypy", "--platform", platform, "--cache-dir", f".mypy_cache/{platform}")
    run("lint-imports")


if __name__ == "__main__":
    jobs = {"example": example, "test": test, "check": check}
    if sys.version_info < (3, 11):  # noqa: UP036 - this is the one file that an older Python may be given
        sys.exit("foafrec needs Python 3.11 or later.")
    if len(sys.argv) < 2 or sys.argv[1] not in jobs or (sys.argv[2:] and sys.argv[1] != "test"):
        sys.exit(__doc__)
    jobs[sys.argv[1]](*sys.argv[2:])
