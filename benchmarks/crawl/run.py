"""Time whole crawls of a signed web, beside two peers. Needs Linux, gpg, openssl and the peers.

    python benchmarks/crawl/run.py --sizes 3000 30000 --latencies 0 50
    python benchmarks/crawl/run.py --scheme https --latencies 50 --hosts 1 --sizes 500

The sides take turns, each run is a new process with an empty store, and a run counts only if its store holds
the whole answer. Figures are medians.
"""

import argparse
import json
import os
import platform
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

from peer_store import stored_answer
from webs import CACHE, HOSTS, Web

HERE = Path(__file__).parent
SIDES = ("foafrec", "scrapy", "script")
WARM_UP = 20
REFRESH, IDLE = " --all", ", nothing due"


def peak_memory(pid):
    """The most that this process, or any one below it, has held so far, in MiB."""
    peaks = [0.0]
    with suppress(OSError, IndexError):  # it has just ended
        peaks.append(int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024)
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            peaks.extend(map(peak_memory, children.read_text().split()))
    return max(peaks)


def measure(command, environment):
    started, over, peaks = time.perf_counter(), threading.Event(), [0.0]
    process = subprocess.Popen(command, env=environment)

    def watch():
        while not over.wait(0.1):
            peaks.append(peak_memory(process.pid))

    threading.Thread(target=watch, daemon=True).start()
    _, process.returncode, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    over.set()
    require(process.returncode == 0, f"{shlex.join(map(str, command))} failed")
    return {"seconds": seconds, "cpu": usage.ru_utime + usage.ru_stime, "memory": max(peaks)}


def require(condition, otherwise):
    if not condition:
        sys.exit(f"The benchmark is void: {otherwise}.")


@contextmanager
def serving(web, latency):
    """Gives a function that returns the server's counts since it was last called."""
    if not web.file.exists():
        print(f"Making {web.file}, once...", file=sys.stderr)
        subprocess.run([sys.executable, HERE / "webs.py", *map(str, web)], check=True)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [sys.executable, HERE / "server.py", folder, *map(str, (latency / 1000, *web))], **pipes
        ) as server,
    ):
        if web.scheme == "https":
            os.environ["SSL_CERT_FILE"] = f"{folder}/authority.pem"

        def counts():
            server.stdin.write(b"\n")
            require(line := server.stdout.readline(), "the server stopped")
            return json.loads(line)

        counts()
        yield counts


def our_answer(foafrec, environment):
    status = json.loads(subprocess.check_output([*foafrec, "status", "--json"], env=environment))
    rows = status["documents"]
    return {row["url"]: row["recommendations"] if row["verdict"] == "valid" else None for row in rows}


def run_side(side, web, counts, options):
    """Yields the name and the figures of each job that this side does."""
    with tempfile.TemporaryDirectory() as folder:
        store = f"{folder}/store.db"
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("FOAFREC_") and not name.lower().endswith("_proxy")
        } | {"FOAFREC_DB": store, "FOAFREC_CONFIG": f"{folder}/none.toml", "GNUPGHOME": folder}
        environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(CACHE / "bytecode")}
        python = {"foafrec": sys.executable, "baseline": options.baseline}.get(side)
        foafrec = [python, "-m", "foafrec"]
        if python:
            crawl = [*foafrec, "crawl", "-q", *shlex.split(options.foafrec_options)]
            jobs = {side: [*crawl, web.url_of(0)], side + REFRESH: [*crawl, "--all"], side + IDLE: crawl}
        else:
            changes = options.scrapy_settings if side == "scrapy" else []
            jobs = {side: [sys.executable, HERE / f"peer_{side}.py", web.url_of(0), store, *changes]}
        for job, command in jobs.items():
            figures = measure(command, environment) | counts()
            answer = our_answer(foafrec, environment) if python else stored_answer(store)
            wrong = len(web.whole_answer().items() ^ answer.items())
            require(not wrong, f"the store of {job} differs from the whole answer in {wrong} rows")
            require(figures["most_at_one_host"] <= 2, f"{job} made over two requests at a time to a host")
            asked = figures["requests"]
            require(
                asked == 0 if job.endswith(IDLE) else asked >= 3 * web.size, f"{job} made {asked} requests"
            )
            yield job, figures


def print_table(web, latency, runs):
    size, hosts, scheme = web
    print(f"\n{size:,} documents, {min(size, hosts)} host(s), {scheme.upper()}, {latency:g} ms of latency\n")
    print("| job | seconds | range | documents/s | ratio | CPU s | server's | MiB | requests | connections |")
    print("|---" * 10 + "|")
    middle = {
        job: {name: median(run[name] for run in done) for name in done[0]} for job, done in runs.items()
    }
    for job, figures in middle.items():
        seconds, times = figures["seconds"], [run["seconds"] for run in runs[job]]
        cells = [
            job,
            f"{seconds:.2f}",
            f"{min(times):.2f} to {max(times):.2f}",
            "" if job.endswith(IDLE) else f"{size / seconds:,.0f}",
            f"{seconds / middle['foafrec']['seconds']:.2f}×" if "foafrec" in middle else "",
            f"{figures['cpu']:.2f}",
            f"{figures['server_cpu']:.2f}",
            f"{figures['memory']:.0f}",
            f"{figures['requests']:,.0f}",
            f"{figures['connections']:,.0f}",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[3000], help="documents; more than ten")
    parser.add_argument("--latencies", type=float, nargs="+", default=[0, 50], help="milliseconds")
    parser.add_argument("--hosts", type=int, default=len(HOSTS), help=f"at most {len(HOSTS)}")
    parser.add_argument("--scheme", choices=("http", "https"), default="http")
    parser.add_argument("--sides", nargs="+", choices=SIDES, default=SIDES)
    parser.add_argument("--baseline", metavar="PYTHON", help="also time the foafrec that this Python has")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--script-rounds", type=int, default=1, help="fewer, since it is so slow")
    parser.add_argument("--foafrec-options", default="", help="such as --foafrec-options='--jobs 1'")
    parser.add_argument("--scrapy-settings", nargs="+", default=[], metavar="NAME=VALUE")
    options = parser.parse_args()
    options.sides = [*options.sides, "baseline"] if options.baseline else options.sides
    if min(options.sizes) <= 10:
        parser.error("each person recommends ten others, so a web has more than ten documents")
    print(f"{len(os.sched_getaffinity(0))} cores, {platform.machine()}, Python {platform.python_version()}")
    warm_up = Web(WARM_UP, options.hosts, options.scheme)
    with serving(warm_up, 0) as counts:  # so that no side is timed compiling its modules
        for side in options.sides:
            list(run_side(side, warm_up, counts, options))
    for size in options.sizes:
        web = warm_up._replace(size=size)
        for latency in options.latencies:
            runs = defaultdict(list)
            with serving(web, latency) as counts:
                for turn in range(options.rounds):
                    for side in options.sides[:: -1 if turn % 2 else 1]:
                        if side != "script" or turn < options.script_rounds:
                            for job, figures in run_side(side, web, counts, options):
                                runs[job].append(figures)
            print_table(web, latency, runs)


if __name__ == "__main__":
    main()
