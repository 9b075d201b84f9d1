"""Time and memory at a usual size and at ten times that, and the cost of hostile input. On SQLite.

python -m benchmarks.growth [WORD ...]

With words, it runs only the cases whose name holds one.
"""

import contextlib
import io
import random
import statistics
import sys
import tempfile
import tracemalloc
from functools import partial
from itertools import count

from benchmarks import growth_in_git, wikis
from benchmarks.support import heading, processor_seconds, row
from handlers.entrypoints import process
from tests import hostile, processes
from tests.processes import ARCHIVE
from tests.support import WIKI, App, page_text, submission

_seeds = count()


def paths(app, size):
    wikis.load(app.call, 200)
    return partial(app.flag, *map(wikis.code_path, range(size)))


def citations(app, size):
    refs = [f"{wikis.code_path(number)}#name" for number in range(size)]
    return partial(app.call, "wiki_sync", files=[{"path": f"{WIKI}/a.md", "content": page_text(*refs)}])


def answer(app, size):
    rng = random.Random(0)
    text = "\n\n".join(f"{wikis.words(rng, 12)} <b> `<i>`" for _ in range(size // 100))
    return partial(app.call, ARCHIVE, **submission(answer=text, skip_triage=True))


def pages(app, size):
    """Each run has other words, or the few of a small sync would all be in the process's caches."""
    return partial(app.call, "wiki_sync", files=list(wikis.files(size, next(_seeds))))


def matches(app, size):
    app.sync({f"p{number}": page_text("src/") for number in range(size)})
    return partial(app.flag, "src/a.py")


CASES = {
    "Paths in a call": (paths, 2_000),
    "Citations in a page": (citations, 100),
    "Characters in an answer": (answer, 30_000),
    "Pages in a sync": (pages, 200),
    "Pages that a call flags": (matches, 500),
    **growth_in_git.CASES,
}


def cost(prepare, folder):
    """Median processor milliseconds, and peak megabytes allocated."""

    def fresh():
        app = App(processes.store_settings("sqlite", folder))
        app.call("wiki_status")
        return prepare(app)

    with contextlib.redirect_stderr(io.StringIO()):
        ms = statistics.median(processor_seconds(fresh()) for _ in range(3)) * 1000
        work = fresh()
        tracemalloc.start()
        work()
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
    return ms, peak


def main(words):
    def chosen(cases):
        return [(name, case) for name, case in cases.items() if any(word in name for word in words)]

    process.tune()
    processes.isolate()
    with tempfile.TemporaryDirectory() as folder:
        heading("Input", "Size", "ms", "ms at 10×", "Time grows", "Memory grows")
        for name, (prepare, size) in chosen(CASES):
            (ms, peak), (big_ms, big_peak) = (cost(partial(prepare, size=n), folder) for n in (size, size * 10))
            row(name, f"{size:,}", ms, big_ms, f"{big_ms / ms:.1f}×", f"{big_peak / peak:.1f}×")
        heading("Hostile input", "ms", "MB")
        for name, requests in chosen(hostile.CASES):
            row(name, *cost(lambda app, requests=requests: lambda: [app.post(*one[:2]) for one in requests], folder))


if __name__ == "__main__":
    main(sys.argv[1:] or [""])
