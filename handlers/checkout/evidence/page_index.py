"""A line on each page of a tree, kept between runs, so that a command reads only the pages that a diff concerns."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from handlers import __version__
from handlers.checkout.evidence.missing import Doubtful, doubtful_citations, missing_among, version_key
from handlers.checkout.evidence.push import Push
from handlers.checkout.git.page_reader import PageReader
from handlers.checkout.git.repository import Blob, Entry, GitError
from handlers.checkout.git.tree import FileTree
from handlers.wiki.citations.citation import targets
from handlers.wiki.citations.paths import fixed_part, lineage, normal_path
from handlers.wiki.pages.pagefile import PageFile


def reader_for(push: Push) -> PageReader:
    """Reads pages against the push's head. A name whose file the push deleted or moved still means that file."""
    reader = PageReader(push.git, push.layout, push.head, push.base if comings_and_goings(push) else None)
    reader.tree = FileTree(push.files.values(), push.git)
    return reader


def comings_and_goings(push: Push) -> list[Entry]:
    """The changes that can alter which file a name means: all but the edits of a file in place."""
    return [entry for entry in push.entries if not _is_edit(entry) and any(map(push.is_code, entry))]


def _is_edit(entry: Entry) -> bool:
    old, new = entry
    return bool(old and new and old.path == new.path and old.is_file and new.is_file)


class Line(NamedTuple):
    blob_id: str
    mode: str
    slug: str
    is_active: bool
    # The last name in each path that the page cites or might cite, joined by slashes. A change to a file can matter
    # to the page only if its path holds one of these.
    names: str
    # The files and folders that it watches, one on a line. It is None with a glob, which may come to match elsewhere.
    watched: str | None
    # The citations that name nothing, or that an edit of a file could leave naming nothing.
    doubtful: list[Doubtful]
    # Why the file is not a readable page.
    problem: str | None


class PageIndex:
    """The pages of the reader's tree. It starts from the tree of the last run, and reads again what differs."""

    def __init__(self, reader: PageReader) -> None:
        self._reader, git = reader, reader.git
        asked = git.run("rev-parse", "--path-format=absolute", "--git-common-dir", f"{reader.at}^{{tree}}")
        folder, self._tree = os.fsdecode(asked).splitlines()
        self._file = Path(folder) / "bibwiki" / "page-index.json"
        # Installing bibwiki again may change how pages are read, whatever the version says.
        self._read_under = f"{__version__} {Path(__file__).stat().st_mtime_ns} {reader.layout}"
        self.lines: dict[str, Line] = {}
        self._symbols: dict[str, dict[str, bool]] = {}
        if stale := self._load():
            self._read(stale)
            self._save()

    def missing(self) -> dict[str, list[tuple[str, str]]]:
        """By page, each citation of nothing, with the cause. Only the files that have changed are parsed."""
        doubtful = {path: line.doubtful for path, line in self.lines.items() if line.doubtful}
        known = sum(map(len, self._symbols.values()))
        missing = missing_among(self._reader, doubtful, self._symbols)
        if sum(map(len, self._symbols.values())) > known:
            files = self._reader.tree.files
            current = {version_key(files[path]) for own in doubtful.values() for _, path, _ in own if path}
            self._symbols = {key: self._symbols[key] for key in current}
            self._save()
        return missing

    def concerned_by(self, entries: Iterable[Entry]) -> list[Blob]:
        """The pages that may cite one of these files, or come to cite it."""
        if not (entries := list(entries)):
            return []
        blobs = {blob for entry in entries for blob in entry if blob}
        paths = {above for blob in blobs for above in lineage(normal_path(blob.path))}
        names, new_or_gone = _last_names(paths), _last_names(self._new_or_gone(entries))
        # A page's text cannot cite another page, so a name that only pages have matters only in the front matter.
        of_pages = new_or_gone & self._names_of_pages_only(blobs) if new_or_gone else set()
        new_or_gone -= of_pages
        # Anything may lie behind a symbolic link or in a submodule.
        is_opaque = not all(blob.is_file for blob in blobs)

        def is_concerned(line: Line) -> bool:
            if names.isdisjoint(own := line.names[1:].split("/")):
                return False
            if line.watched is None or not new_or_gone.isdisjoint(own):
                return True
            watched = line.watched.split("\n")[1:]
            return not (paths.isdisjoint(watched) and of_pages.isdisjoint(_last_names(watched)))

        return [
            Blob(path, line.blob_id, line.mode)
            for path, line in self.lines.items()
            if line.names and (is_opaque or is_concerned(line))
        ]

    def _new_or_gone(self, entries: list[Entry]) -> set[str]:
        """The files and folders that came or went, which can change what a name means."""
        moves = ((old, new) for old, new in entries if not (old and new and old.path == new.path))
        if not (paths := {normal_path(blob.path) for move in moves for blob in move if blob}):
            return set()
        parents = {path.rpartition("/")[0] for path in self._reader.tree.files.keys() - paths}
        return {above for path in paths for above in lineage(path)}.difference(*map(lineage, parents))

    def _names_of_pages_only(self, changed: set[Blob]) -> set[str]:
        tree, holds = self._reader.tree, self._reader.layout.holds
        names = _last_names(normal_path(blob.path) for blob in changed if holds(blob.path))
        namesakes = [
            *(path for name in names for path in tree.ending_in(name)),
            *(normal_path(blob.path) for blob in changed),
        ]
        return names - _last_names(path for path in namesakes if not holds(path))

    def _load(self) -> list[Blob]:
        """Takes over the lines that still hold, and gives the pages that must be read."""
        try:
            saved = json.loads(self._file.read_bytes())
            if saved["read_under"] != self._read_under:
                raise ValueError
            entries = self._reader.git.diff(saved["tree"], self._tree) if saved["tree"] != self._tree else []
            self.lines = {path: Line._make(line) for path, line in saved["lines"].items()}
            self._symbols = saved["symbols"]
        except (OSError, ValueError, KeyError, TypeError, GitError):
            return self._reader.among(self._reader.tree.files.values())
        for old, _ in entries:
            if old:
                self.lines.pop(old.path, None)
        moved = self.concerned_by(entry for entry in entries if not _is_edit(entry))
        return [*moved, *self._reader.among(new for _, new in entries)]

    def _read(self, blobs: list[Blob]) -> None:
        reader = self._reader
        files = reader.parse(blobs)
        for blob in blobs:
            file = files.get(blob)
            names = "/".join(["", *reader.resolver.names_sought.get(blob.path, ())])
            slug, is_active = (file.slug, file.is_active) if file else ("", False)
            own = doubtful_citations(reader, file) if file else []
            watched = _watched(file, reader.layout.repository) if file else None
            problem = reader.problems.get(blob)
            self.lines[blob.path] = Line(blob.id, blob.mode, slug, is_active, names, watched, own, problem)

    def _save(self) -> None:
        """A checkout that cannot be written to is only slower."""
        draft = self._file.with_suffix(f".{os.getpid()}")
        with suppress(OSError):
            self._file.parent.mkdir(exist_ok=True)
            saved = {"read_under": self._read_under, "tree": self._tree, "lines": self.lines, "symbols": self._symbols}
            draft.write_text(json.dumps(saved))
            draft.replace(self._file)


def _watched(file: PageFile, repository: str) -> str | None:
    patterns = {target.pattern for ref in file.refs for target in targets(ref, repository)}
    if any(fixed_part(pattern) != pattern or "\n" in pattern for pattern in patterns):
        return None
    return "\n".join(["", *sorted(patterns)])


def _last_names(paths: Iterable[str]) -> set[str]:
    return {path.rpartition("/")[2] for path in paths}
