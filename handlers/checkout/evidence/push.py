"""What happened to the code between two commits."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain

from handlers.checkout.evidence.compared_files import ComparedFiles, Symbols, path_of
from handlers.checkout.git.repository import Blob, Commit, Entry, Git
from handlers.wiki.citations.change import Change
from handlers.wiki.citations.citation import targets
from handlers.wiki.citations.matching import Diff
from handlers.wiki.pages.layout import Layout

_COMMITS_NAMED = 8
_PATHS_ASKED = 200


class Push:
    """From `base` to `head`. `head` may be a tree of uncommitted work on top of the commit `tip`."""

    def __init__(self, git: Git, layout: Layout, exclude: tuple[str, ...], base: str, head: str, tip: str) -> None:
        self.git, self.layout, self.exclude, self.base, self.head, self.tip = git, layout, exclude, base, head, tip
        self._files_compared = ComparedFiles(git)

    @cached_property
    def commits(self) -> dict[str, Commit]:
        """By id, the oldest first."""
        return (
            {commit.id: commit for commit in self.git.log(f"{self.base}..{self.tip}")} if self.base != self.tip else {}
        )

    @cached_property
    def mainline(self) -> set[str]:
        """The commits that the branch itself stood at, as opposed to those that a merge brought in."""
        found, commit = set(), self.commits.get(self.tip)
        while commit:
            found.add(commit.id)
            commit = self.commits.get(commit.parents[0]) if commit.parents else None
        return found

    @cached_property
    def entries(self) -> list[Entry]:
        """The net diff."""
        return self.git.diff(self.base, self.head) if self.base != self.head else []

    @cached_property
    def files(self) -> dict[str, Blob]:
        return self.git.files(self.head)

    def paths(self) -> list[Change]:
        """Each changed path of code, with nothing proven about it."""
        return self.unanalysed((blob for entry in self.entries for blob in entry), self.base)

    def unanalysed(self, blobs: Iterable[Blob | None], since: str | None = None) -> list[Change]:
        return [
            Change(path_of(blob), opaque=not blob.is_file, since=since) for blob in blobs if blob and self.is_code(blob)
        ]

    def changes(
        self, refs: Iterable[str] | None = None, since: str | None = None, until: str | None = None
    ) -> list[Change]:
        """The net changes to code between two commits, analysed. With `refs`, only as far as those are concerned."""
        since, until, refs = since or self.base, until or self.head, None if refs is None else list(refs)
        entries = self.entries if (since, until) == (self.base, self.head) else self._diff(since, until, refs)
        entries = [entry for entry in entries if any(map(self.is_code, entry))]
        wanted = dict.fromkeys(entries) if refs is None or not entries else self._cited(entries, refs)
        compared = self._files_compared.compare(wanted)
        return [
            replace(change, opaque=_is_opaque(entry), since=since, commits=self._touching(change.path, since))
            for entry in wanted
            for change in self._described(entry, compared)
        ]

    def is_code(self, blob: Blob | None) -> bool:
        return blob is not None and not self.layout.holds(blob.path) and not blob.path.startswith(self.exclude)

    def _diff(self, since: str, until: str, refs: list[str] | None) -> list[Entry]:
        """Asks git only about the watched files that the push touched, which keeps a long catch-up linear."""
        if since == until:
            return []
        if refs is None or self.head != self.tip or not {since, until} <= self._grown_from_base:
            return self.git.diff(since, until)
        watched = self._watched(self._touched, refs)
        if since in self.mainline and until in self.mainline:
            watched = {path for path in watched if self._order[self._by_path[path][-1][0].id] > self._order[since]}
        touches = (entry for path in watched for _, entry in self._by_path[path])
        names = {blob.path for entry in touches for blob in entry if blob}
        if not names:
            return []
        # A file that left may have been renamed to any other.
        is_narrow = len(names) <= _PATHS_ASKED and names <= self.files.keys()
        return self.git.diff(since, until, names if is_narrow else ())

    def _cited(self, entries: list[Entry], refs: list[str]) -> dict[Entry, Symbols]:
        """The entries that the citations watch, each with its cited symbols."""
        diff, cited = Diff(self.unanalysed(chain(*entries)), self.layout.repository), defaultdict[str, set[str]](set)
        for ref in refs:
            for path in diff.watched(ref):
                cited[path].update(one.symbol for one in targets(ref, self.layout.repository) if one.symbol)
        found = (
            (entry, [cited[path] for blob in entry if blob and (path := path_of(blob)) in cited]) for entry in entries
        )
        return {entry: frozenset(chain(*symbols)) for entry, symbols in found if symbols}

    def _watched(self, diff: Diff, refs: Iterable[str]) -> set[str]:
        return {path for ref in refs for path in diff.watched(ref)}

    @cached_property
    def _touched(self) -> Diff:
        blobs = {blob.path: blob for commit in self.commits.values() for blob in chain(*commit.entries) if blob}
        return Diff(self.unanalysed(blobs.values()), self.layout.repository)

    @cached_property
    def _grown_from_base(self) -> set[str]:
        """The commits that differ from the base only by what the push's own commits changed."""
        found = {self.base}
        for commit in self.commits.values():
            if commit.parents and commit.parents[0] in found:
                found.add(commit.id)
        return found

    def _described(self, entry: Entry, compared: Mapping[Entry, Change]) -> list[Change]:
        old, new = entry
        arrival = [Change(path_of(new), "added")] if new and self.is_code(new) else []
        if not old or not self.is_code(old):
            return arrival
        if not new:
            return [Change(path_of(old), "deleted")]
        change = compared[entry]
        if old.path == new.path:
            return [change]
        kind = "moved" if change.kind == "cosmetic" else change.kind
        return [replace(change, kind=kind, renamed_to=path_of(new)), *arrival]

    def _touching(self, path: str, since: str) -> tuple[str, ...]:
        later = [commit for commit, _ in self._by_path[path] if self._order[commit.id] > self._order.get(since, -1)]
        return tuple(commit.id for commit in [c for c in later if not c.is_merge] or later)[-_COMMITS_NAMED:]

    @cached_property
    def _order(self) -> dict[str, int]:
        return {commit: index for index, commit in enumerate(self.commits)}

    @cached_property
    def _by_path(self) -> dict[str, list[tuple[Commit, Entry]]]:
        touching = defaultdict(list)
        for commit in self.commits.values():
            for entry in commit.entries:
                for path in {path_of(blob) for blob in entry if blob}:
                    touching[path].append((commit, entry))
        return touching


def _is_opaque(entry: Entry) -> bool:
    return any(blob and not blob.is_file for blob in entry)
