"""Quoted paths and links that name a file or folder which the repository had, and has no more."""

import posixpath
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from handlers.checkout.evidence.findings.source import belongs_to_others, is_test
from handlers.checkout.evidence.findings.subjects.subject import Ownership
from handlers.checkout.git.history import History
from handlers.wiki.citations.paths import lineage, normal_path

_COMMON_NAME = re.compile(r"[a-z]+(?:\.\w+|/)")


@dataclass(frozen=True)
class QuotedPath:
    text: str
    is_link: bool = False
    # A Python module, such as `shop.jobs`.
    is_module: bool = False

    @property
    def path(self) -> str:
        return f"{self.text.replace('.', '/')}.py" if self.is_module else self.text

    @property
    def ownership(self) -> Ownership:
        if self.is_link:
            return Ownership.CERTAIN
        return Ownership.PLAIN if "/" in self.text.strip("./") else Ownership.LIKELY

    @property
    def name(self) -> str:
        return normal_path(self.path).rpartition("/")[2]


class LostPath(NamedTuple):
    path: str
    step: int
    # Where it is today, and the quote rewritten to say so.
    new_path: str | None
    replacement: str | None


class PathIndex:
    """Files and their folders, found by the end of their path."""

    def __init__(self, files: Iterable[str]) -> None:
        self.all: set[str] = set()
        self._by_name: dict[str, list[str]] = {}
        for file in files:
            path = file if file.isascii() else normal_path(file)
            while path and path not in self.all:
                self.all.add(path)
                folder, _, name = path.rpartition("/")
                self._by_name.setdefault(name, []).append(path)
                path = folder

    def has_name(self, name: str) -> bool:
        return name in self._by_name

    def has(self, quote: QuotedPath, page: str) -> bool:
        """A module may also be a package's folder."""
        folder = QuotedPath(quote.path.removesuffix(".py"))
        return bool(self.matches(quote, page) or (quote.is_module and self.matches(folder, page)))

    def matches(self, quote: QuotedPath, page: str) -> list[str]:
        """A quote may start at the page's folder or at the root. One that is not a link may also start anywhere."""
        end = normal_path(quote.path)
        beside = normal_path(posixpath.join(posixpath.dirname(page), quote.path))
        if exact := [path for path in (beside, end) if path in self.all]:
            return exact[:1]
        if quote.is_link or quote.text.startswith(("/", "..")):
            return []
        return [path for path in self._by_name.get(quote.name, []) if path.endswith(f"/{end}")]


class LostPaths:
    def __init__(self, history: History, files: Collection[str], opaque: Collection[str]) -> None:
        """What lies under an `opaque` path, which is a submodule or a link, cannot be seen."""
        self._history, self._files, self._opaque = history, files, opaque
        # For each path, the steps that deleted it or a file under it, the newest first.
        self._deletions: dict[str, list[tuple[int, str]]] = {}
        for number, step in enumerate(history.steps):
            for file, entry in step.entries.items():
                for path in lineage(normal_path(file))[1:] if entry.new is None else ():
                    self._deletions.setdefault(path, []).append((number, file))
        self._past = PathIndex(self._deletions)

    @cached_property
    def _today(self) -> PathIndex:
        return PathIndex(self._files)

    def find(self, quote: QuotedPath, page: str) -> LostPath | None:
        past = self._past.has_name(quote.name) and self._past.matches(quote, page)
        if not past or self._today.has(quote, page):
            return None
        path = min(past, key=lambda path: self._deletions[path][0])
        # The end of a path means another file if it is vendored, or if it is as common as `index.ts` among tests.
        is_partial = not quote.is_link and path != normal_path(quote.path)
        is_foreign = belongs_to_others(path) and not belongs_to_others(quote.path)
        if is_partial and (is_foreign or (is_test(path) and _COMMON_NAME.fullmatch(quote.text))):
            return None
        # A link such as `/guides` is a route of the documentation's site.
        if quote.is_link and quote.text.startswith("/") and "." not in quote.name and "/" not in path:
            return None
        if any(folder in self._opaque for folder in lineage(path)):
            return None
        places = {self._follow(path) for path in past[:10]}
        new = places.pop() if len(places) == 1 else None
        # What became a test's data is no longer what the page pointed to.
        new = None if new and is_test(new) and not is_test(path) else new
        step = self._deletions[path][0][0]
        return LostPath(path, step, new, new and _as_quoted(quote, _respell(quote.path, page, path, new)))

    def _follow(self, path: str) -> str | None:
        """Where a file or folder is today, through any number of renames. A folder must have moved in one piece."""
        since = len(self._history.steps)
        while path not in self._today.all:
            deleted = [(step, file) for step, file in self._deletions.get(path, []) if step < since]
            if not deleted:
                return None
            since = deleted[0][0]
            moves = [
                (file.removeprefix(path), self._history.renamed(since, file)) for step, file in deleted if step == since
            ]
            places = {new.path.removesuffix(rest) if new.path.endswith(rest) else None for rest, new in moves if new}
            if len(places) != 1 or not (place := places.pop()) or sum(not new for _, new in moves) * 2 > len(moves):
                return None
            path = place
        return path


def _as_quoted(quote: QuotedPath, path: str) -> str:
    if quote.is_module:
        return path.removesuffix(".py").replace("/", ".")
    return re.sub(r"[ ()#?%<>]", lambda mark: f"%{ord(mark[0]):02X}", path) if quote.is_link else path


def _respell(quote: str, page: str, old: str, new: str) -> str:
    """The new path, from the same starting point as the quote."""
    folder, end = posixpath.dirname(page), normal_path(quote)
    slash = "/" if quote.endswith("/") else ""
    if (old != end or quote.startswith("..")) and old == normal_path(posixpath.join(folder, quote)):
        return posixpath.relpath(f"/{new}", f"/{folder}") + slash
    start = quote[: len(quote) - len(quote.removeprefix("./").lstrip("/"))]
    if "/" not in end and old != end:
        return posixpath.basename(new) + slash
    return start + new.removeprefix(old.removesuffix(end)) + slash
