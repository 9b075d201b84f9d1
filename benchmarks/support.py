"""What the benchmarks share."""

import json
import resource
import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import requests

from tests import processes

DATA = Path(__file__).parent / "data"


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


@contextmanager
def stores():
    """Gives a function that makes the settings of a new, empty store of a kind."""
    processes.isolate()
    if not processes.emulator_launcher():
        raise SystemExit(processes.NO_EMULATOR)
    with tempfile.TemporaryDirectory() as folder, processes.emulator() as host:
        yield lambda kind: processes.store_settings(kind, folder, host)


def caller(url):
    session = requests.Session()

    def call(operation, **body):
        response = session.post(f"{url}/{operation}", json=body, timeout=300)
        assert response.ok, response.text
        return response.json()

    return call


def seconds(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def processor_seconds(work, *arguments):
    """Counts user and system time, with that of the child processes that ended meanwhile."""

    def used():
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    before = used()
    work(*arguments)
    return used() - before


def median_ms(work, runs):
    """`work` is given the number of the run, so that no two need be alike."""
    return statistics.median(seconds(work, run) for run in range(runs)) * 1000


def row(*cells):
    print("|", " | ".join(f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
