"""Sharing a long job among the machine's cores."""

import math
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import chdir, suppress
from functools import partial
from typing import TypeVar, cast

T = TypeVar("T")
R = TypeVar("R")

_SHARE = 32
# A worker takes as long to start as a few shares take to do.
_SHARES_PER_CORE = 2
_MAX_CORES = 8


def map_in_parallel(work: Callable[[Sequence[T]], list[R]], items: Sequence[T]) -> list[R]:
    """Gives `work` a share of the items at a time, and joins its results in order.

    Both must be picklable, and `work` must not depend on the current folder.
    """
    shares = [items[start : start + _SHARE] for start in range(0, len(items), _SHARE)]
    cores = min(_cores(), len(shares) // _SHARES_PER_CORE)
    done = _with_workers(work, shares, cores - 1) if cores > 1 else map(work, shares)
    return [result for results in done for result in results]


def map_in_forks(work: Callable[[T], R], items: Sequence[T], least: int) -> list[R]:
    """Like `map`, for work that needs much of this process's memory. A core takes part if it gets `least` items."""
    cores = max(1, min(_cores(), len(items) // least))
    size = max(1, math.ceil(len(items) / cores))

    def share(start: int) -> list[R]:
        return list(map(work, items[start : start + size]))

    others = [start_early(partial(share, start)) for start in range(size, len(items), size)]
    return [*share(0), *(result for other in others for result in other())]


def start_early(work: Callable[[], R]) -> Callable[[], R]:
    """Starts `work` on another core, and returns the function that waits for its result, which must be picklable.

    If that cannot be done, or the work fails there, the function does the work itself. So it must be safe to
    repeat.
    """
    if not _can_fork() or _cores() < 2:
        return work
    from multiprocessing import get_context

    def send() -> None:
        _end_with_parent()
        with suppress(Exception):
            sender.send(work())

    def result() -> R:
        try:
            with receiver:
                return cast(R, receiver.recv())
        except (EOFError, OSError):
            return work()
        finally:
            # After Ctrl-C, nobody reads the result that the worker may be trying to send.
            process.terminate()
            process.join()

    try:
        receiver, sender = get_context("fork").Pipe(duplex=False)
        with sender:
            (process := get_context("fork").Process(target=send, daemon=True)).start()
    except OSError:
        return work
    return result


def _cores() -> int:
    """A worker has its own core only."""
    is_worker = "multiprocessing" in sys.modules and sys.modules["multiprocessing"].parent_process()
    return 1 if is_worker else min(os.cpu_count() or 1, _MAX_CORES)


def _can_fork() -> bool:
    """A fork starts at once, but is not safe beside threads, gRPC or the system libraries of macOS."""
    return sys.platform == "linux" and threading.active_count() == 1 and "grpc" not in sys.modules


def _with_workers(work: Callable[[T], R], shares: list[T], workers: int) -> Iterable[R]:
    """This process does a share itself whenever the workers have enough to do, and so also while they start."""
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from multiprocessing import get_context

    sent: dict[int, Future[R]] = {}
    done_here: dict[int, R] = {}
    try:
        context = get_context("fork" if _can_fork() else "spawn")
        # A new Python in the checkout would import, say, its `signal.py`.
        with chdir(sys.prefix), ProcessPoolExecutor(workers, context, _end_with_parent) as pool:
            for index, share in enumerate(shares):
                if sum(not future.done() for future in sent.values()) < _SHARES_PER_CORE * workers:
                    sent[index] = pool.submit(work, share)
                else:
                    done_here[index] = work(share)
        return [sent[index].result() if index in sent else done_here[index] for index in range(len(shares))]
    except (BrokenExecutor, OSError):
        # There is too little memory for the workers, or a sandbox allows none.
        return map(work, shares)


def _end_with_parent() -> None:
    """Ctrl-C is for the command to handle. If that is killed, a worker would wait for ever, holding its output open."""
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
