"""A branch's history as steps, and the text that each step removed, at a cost that has a bound."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import chain, filterfalse
from time import time
from typing import NamedTuple

from handlers.checkout.git.repository import Blob, Entry, Git
from handlers.wiki.citations.paths import lineage

MAX_COMMITS = 20_000
# Past this many versions of files, neighbouring commits are compared in one diff.
_MAX_VERSIONS = 6_000
# The longest stride is a third of the steps that came after it.
_COARSEST = 3
# Minor files are still read for this many of the latest steps.
_RECENT = 300
_STEPS_PER_DIFF = 200
_RAW = ("-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=AMDT")
_PATCH = ("-r", "-p", "-U0", "--full-index", "--no-renames", "--diff-filter=MD", "--no-ext-diff", "--no-textconv")
_RAW_ENTRY = re.compile(r":(\d+) (\d+) (\w+) (\w+) ([MDT])\0([^\0]+)\0")
_ADDED = re.compile(r" A\0([^\0]+)\0")
_OLD_BLOB = re.compile(rb"\nindex (\w+)\.\.")
# A very long line is data, and only its start is kept.
_REMOVED_LINE = re.compile(rb"\n-(?!-- [\"a]).{0,1000}")


class Step(NamedTuple):
    """One commit against its first parent. Uncommitted work has no `commit`."""

    commit: str | None
    before: str
    after: str
    # In seconds since 1970.
    time: float
    # The files that it edited or deleted. A rename counts as a deletion.
    entries: dict[str, Entry]
    added: set[str]

    def old(self, path: str) -> Blob:
        blob = self.entries[path].old
        assert blob
        return blob


class Removal(NamedTuple):
    """The lines that a run of steps took out of one file."""

    path: str
    steps: Sequence[int]
    lines: bytes


class History:
    """The steps from `base`, or from the first commit, to `head`, which may be a tree on top of `tip`."""

    def __init__(self, git: Git, head: str, tip: str, base: str | None = None) -> None:
        self._git, self._head, self._tip, self._base = git, head, tip, base
        self.has_uncommitted_work = head != tip
        self._diffs: dict[int, list[Entry]] = {}
        self._renames: dict[int, dict[str, Blob]] = {}

    @cached_property
    def steps(self) -> list[Step]:
        """The newest first."""
        base = self._base and self._git.commit(self._base)
        options = ("--first-parent", "--diff-merges=first-parent", "--no-show-signature", "--no-relative")
        span = f"{base}..{self._tip}" if base else self._tip
        log = self._git.run("log", "--format=%x00%x01%H %ct %P", f"-{MAX_COMMITS}", *options, *_RAW, span, "--")
        steps = [self._step(None, self._tip, self._head)] if self.has_uncommitted_work else []
        for record in log.decode(errors="surrogateescape").split("\0\x01")[1:]:
            commit, seconds, *parents = record.partition("\0")[0].split()
            steps += [Step(commit, parents[0], commit, int(seconds), *_changes(record))] if parents else []
        # After a force push, no commit in the log shows the loss of what only the old branch had.
        if self._base and not self._git.is_ancestor(self._base, self._tip):
            steps.append(self._step(self._tip, self._base, self._head))
        return steps

    def removals(self, wanted: Callable[[str], bool], is_minor: Callable[[str], bool] | None = None) -> list[Removal]:
        """What left the wanted files, the newest first.

        With `is_minor`, a long history is read in strides. Those leave out the minor files, and miss what came and
        went within one stride.
        """
        paths = [list(filter(wanted, step.entries)) for step in self.steps]
        runs = [range(number, number + 1) for number in range(len(paths))]
        if is_minor and sum(map(len, paths)) > _MAX_VERSIONS:
            paths[_RECENT:] = [list(filterfalse(is_minor, older)) for older in paths[_RECENT:]]
            runs = _strides(paths)
        runs = [run for run in runs if any(paths[step] for step in run)]
        entries = (self.steps[step].entries[path] for run in runs for step in run for path in paths[step])
        self._git.fetch_missing({blob.id for entry in entries for blob in entry if blob and blob.is_file})
        size = min(len(runs) // 8 + 2, _STEPS_PER_DIFF)
        batches = [runs[start : start + size] for start in range(0, len(runs), size)]
        with ThreadPoolExecutor(4) as pool:
            return list(chain.from_iterable(pool.map(lambda batch: list(self._removals(batch, paths)), batches)))

    def first_added(self, path: str) -> int | None:
        """The step that first brought a file of this name, in any folder, unless it was there before all of them."""
        return self._arrivals.get(path.rpartition("/")[2])

    @cached_property
    def _arrivals(self) -> dict[str, int | None]:
        arrivals: dict[str, int | None] = {}
        for number, step in enumerate(self.steps):
            arrivals.update((path.rpartition("/")[2], number) for path in step.added)
            arrivals.update((path.rpartition("/")[2], None) for path in step.entries)
        return arrivals

    def path_before(self, step: int, path: str) -> str:
        """Where one of today's files was before a step, through any number of renames."""
        for number, later in enumerate(self.steps[: step + 1]):
            if path in later.added and any(not entry.new for entry in later.entries.values()):
                path = next((old.path for old, new in self.diff(number) if old and new and new.path == path), path)
        return path

    def diff(self, step: int) -> list[Entry]:
        """All that a step changed, with its renames."""
        if step not in self._diffs:
            self._diffs[step] = self._git.diff(self.steps[step].before, self.steps[step].after)
        return self._diffs[step]

    def renamed(self, step: int, path: str) -> Blob | None:
        """What a file that the step deleted became, if git sees a rename."""
        if step not in self._renames:
            self._renames[step] = {
                old.path: new for old, new in self.diff(step) if old and new and old.path != new.path
            }
        return self._renames[step].get(path)

    def _step(self, commit: str | None, before: str, after: str) -> Step:
        raw = self._git.run("diff-tree", *_RAW, before, after).decode(errors="surrogateescape")
        return Step(commit, before, after, time(), *_changes(raw))

    def _removals(self, runs: list[range], paths: list[list[str]]) -> Iterator[Removal]:
        ends = "".join(f"{self.steps[run[-1]].before}^{{tree}}\n{self.steps[run[0]].after}^{{tree}}\n" for run in runs)
        trees = self._git.run("cat-file", "--batch-check=%(objectname)", stdin=ends.encode()).split()
        pairs = b"".join(old + b" " + new + b"\n" for old, new in zip(trees[::2], trees[1::2], strict=True))
        only = self._pathspecs([step for run in runs for step in run], paths)
        patch = self._git.run("--no-literal-pathspecs", "diff-tree", "--stdin", *_PATCH, "--", *only, stdin=pairs)
        position = 0
        headers = pairs.splitlines(keepends=True)
        for run, header, following in zip(runs, headers, [*headers[1:], b""], strict=True):
            start = position + len(header) - 1
            position = patch.index(b"\n" + following, start) + 1 if following else len(patch)
            yield from self._split(patch[start:position], run, paths)

    def _pathspecs(self, steps: list[int], paths: list[list[str]]) -> list[str]:
        """These keep git from comparing most unwanted files. It would be slower still if given each wanted path."""
        wanted = {path for step in steps for path in paths[step]}
        others = {path for step in steps for path in self.steps[step].entries} - wanted
        needed = {folder for path in wanted for folder in lineage(path)}
        idle = Counter(next((part for part in lineage(path) if part not in needed), "") for path in others)
        skipped = (f":(exclude,literal){part}" for part, _ in idle.most_common(30) if part)
        return [*{f"*{_ending(path)}" for path in wanted}, *skipped]

    def _split(self, patch: bytes, run: range, paths: list[list[str]]) -> Iterator[Removal]:
        """A file's patch is known by its old blob, since git quotes unusual names in a patch."""
        touched: dict[str, list[int]] = {}
        for step in run:
            for path in paths[step]:
                touched.setdefault(path, []).append(step)
        lines = {}
        for part in patch.split(b"\ndiff --git ")[1:]:
            if blob := _OLD_BLOB.search(part):
                lines[blob[1].decode()] = b"".join(_REMOVED_LINE.findall(part)).replace(b"\n-", b"\n")
        for path, steps in touched.items():
            old = self.steps[steps[-1]].old(path)
            if old.id in lines:
                yield Removal(path, steps, lines[old.id])


def _strides(paths: list[list[str]]) -> list[range]:
    """Groups the steps, the older ones in longer strides, until few enough files need comparing."""
    fineness = len(paths)
    while True:
        runs, start = [], 0
        while start < len(paths):
            runs.append(range(start, start := min(start + 1 + start // fineness, len(paths))))
        size = sum(len({path for step in run for path in paths[step]}) for run in runs)
        # A history of many files has too many at any stride, and longer strides would miss too much.
        if size <= _MAX_VERSIONS or fineness <= _COARSEST:
            return runs
        fineness = max(fineness // 3, _COARSEST)


def _ending(path: str) -> str:
    """The end of a file's name that can stand in a glob, such as `.py` or `Makefile`."""
    ending = re.search(r"\.?[\w-]*$", path.rpartition("/")[2][-40:], re.ASCII)
    return ending[0] if ending else ""


def _changes(raw: str) -> tuple[dict[str, Entry], set[str]]:
    entries = {
        path: Entry(Blob(path, old_id, old_mode), None if status == "D" else Blob(path, new_id, new_mode))
        for old_mode, new_mode, old_id, new_id, status, path in _RAW_ENTRY.findall(raw)
    }
    return entries, set(_ADDED.findall(raw))
