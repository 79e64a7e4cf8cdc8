"""A pool of processes, for a command whose work can be shared."""

import os
import signal
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import parent_process
from threading import Thread

from foafrec.cores import usable_cores

_MOST = 4
"""The command itself cannot keep more busy."""


@contextmanager
def other_cores() -> Iterator[Executor | None]:
    """No process starts until there is work. With one core, or a system that has no pools, there is none."""
    try:
        pool = ProcessPoolExecutor(min(usable_cores() - 1, _MOST), initializer=_follow_the_command)
    except (ValueError, NotImplementedError, OSError):
        yield None
        return
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_the_command() -> None:
    """Leave Ctrl-C to the command, and end when it does, however it was killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
