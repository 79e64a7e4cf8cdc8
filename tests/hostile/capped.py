"""Running the real command in a process of its own, under a cap on memory and time."""

import json
import subprocess
import sys

from tests.support.command import run

MOST_MEMORY = 400_000_000

# A process inherits its parent's peak memory, so a small one stands between it and pytest.
WATCHER = """
import resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30,) * 2) if sys.platform == "linux" else None
code = subprocess.run([sys.executable, *sys.argv[1:]], timeout=120, stdout=sys.stderr).returncode
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(code)
"""


def crawl(*arguments, program=("-m", "foafrec")):
    """Crawl, which must end well and within the caps. Returns what it printed."""
    command = [sys.executable, "-c", WATCHER, *program, "crawl", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    assert int(done.stdout) < MOST_MEMORY, f"it took {int(done.stdout) // 10**6} MB"
    return done.stderr


def verdicts():
    """Each URL's verdict and reason, as one line."""
    rows = json.loads(run("status", "--json").out)["documents"]
    return {row["url"]: f"{row['verdict']}: {row['reason']}" for row in rows}
