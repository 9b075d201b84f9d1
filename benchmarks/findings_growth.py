"""What findings cost on a generated wiki of 10,000 pages, in processor seconds with git's included."""

import os
import tempfile
from pathlib import Path

from benchmarks.support import heading, row
from handlers.checkout.evidence.findings.since import find_since
from handlers.checkout.evidence.findings.today import find_today
from handlers.checkout.git.repository import Git
from handlers.wiki.pages.layout import Layout
from tests import processes
from tests.support import Checkout

PAGES, FILES = 10_000, 500
PROSE = "The service reads each request, checks who sent it, and writes the result to the queue. " * 20


def code(number, name="handle", factor=2):
    return f"LIMIT_{number} = 5\n\n\ndef {name}_{number}(request):\n    return request * {factor}\n"


def measure(name, work, *arguments):
    before = sum(os.times()[:4])
    found = work(*arguments)
    row(name, len(found), f"{sum(os.times()[:4]) - before:.2f}")


def main(folder):
    processes.isolate()
    repository, layout = Checkout(Path(folder) / "wiki", {}), Layout("docs")
    pages = {
        f"docs/{page}.md": f"# {page}\n\n`handle_{file}` in `src/part{file}.py` keeps to `LIMIT_{file}`.\n\n{PROSE}"
        for page in range(PAGES)
        for file in [page % FILES]
    }
    repository.git("config", "gc.auto", "0")
    base = repository.commit(pages | {f"src/part{number}.py": code(number) for number in range(FILES)})
    repository.git("repack", "-adq", "--window=0")
    git = Git(repository.root)
    heading("Work", "Pages with findings", "Processor seconds")
    for name, change in {
        "A commit that edits a function": {"src/part1.py": code(1, factor=3)},
        "A commit that renames one": {"src/part2.py": code(2, "serve")},
        "A commit that deletes a file": {"src/part3.py": None},
    }.items():
        head = repository.commit(change)
        measure(name, find_since, git, layout, (), base, head, head, {})
        base = head
    measure("The whole wiki", find_today, git, layout, (), pages, base)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
