"""The commands and the review page on real repositories, with the SQLite store.

Each clone is copied and taken back some commits. `init` finds its docs, and the commits are then checked and ingested
one at a time. The clones themselves are only read.
"""

import argparse
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.generated_repository import run
from benchmarks.interfaces import review_page
from benchmarks.support import heading, processor_seconds, row, seconds
from tests import processes
from tests.support import Checkout

RUNS = 5


def copy_of(clone, folder):
    """It has no origin, so that its own branch is the one that the wiki follows."""
    repo = Checkout(Path(folder) / "repo", processes.store_settings("sqlite", folder))
    objects = run(clone, "git", "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (repo.root / ".git/objects/info/alternates").write_text(objects)
    repo.git("fetch", "--quiet", "--no-tags", "--update-shallow", str(clone.resolve()), "HEAD")
    return repo


def move_to(repo, commit):
    repo.git("reset", "--quiet", "--hard", commit)
    # Otherwise git reads again each file that was written in the same second as its index.
    repo.git("update-index", "-q", "--really-refresh")


def measure(repo, commits, clock):
    def ms(*arguments):
        return clock(repo.json, *arguments) * 1000

    first, *later = repo.git("rev-list", "--first-parent", "--reverse", f"-{commits + 1}", "FETCH_HEAD").split()
    move_to(repo, first)
    init = ms("init")
    yield "Pages", repo.json("status")["counts"]["total"]
    yield "Files", len(repo.git("ls-files").splitlines())
    yield "Commits", int(repo.git("rev-list", "--count", "HEAD"))
    yield "`init`, with the first `ingest` and its audit", init
    yield "`check`, the first", ms("check", "--base", "HEAD")
    times = defaultdict(list)
    for commit in later:
        move_to(repo, commit)
        times["check"].append(ms("check", "--base", "HEAD~"))
        times["ingest"].append(ms("ingest"))
    for command, own in times.items():
        yield f"`{command}`, the median commit", statistics.median(own)
        yield f"`{command}`, the slowest commit", max(own)
    pending = repo.json("list", "--pending", "--limit", str(RUNS))["pages"]
    if not pending:
        raise SystemExit("These commits flag no page. Pass a larger --commits.")
    yield "`list --pending`", statistics.median(ms("list", "--pending") for _ in pending)
    yield "`show`, with the diff", statistics.median(clock(repo.run, "show", page["slug"]) * 1000 for page in pending)
    yield "`brief`", statistics.median(ms("brief", page["slug"]) for page in pending)
    yield "`search` for a title", statistics.median(ms("search", page["title"].lstrip("-")) for page in pending)
    yield "`judge --dry-run`, the queue", ms("judge", "--dry-run")
    yield "`audit`", ms("audit")
    yield from ((f"Review page: {name}", took) for name, took in review_page(repo, pending[0]["title"]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=11)
    parser.add_argument("--processor", action="store_true", help="time the commands by processor time")
    options = parser.parse_args()
    processes.isolate()
    table = defaultdict(list)
    for clone in options.clones:
        with tempfile.TemporaryDirectory() as folder:
            clock = processor_seconds if options.processor else seconds
            for name, value in measure(copy_of(clone, folder), options.commits, clock):
                table[name].append(f"{value:,.0f}")
    heading("Size, or milliseconds", *(clone.name for clone in options.clones))
    for name, cells in table.items():
        row(name, *cells)


if __name__ == "__main__":
    main()
