"""What a page remembers about a change to the code that it cites."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from handlers.wiki import limits
from handlers.wiki.citations.change import Kind
from handlers.wiki.digest import digest

Priority = Literal["high", "normal"]

_NOTE_BYTES = 7_000
_ITEMS, _NAME_BYTES = 8, 120


@dataclass(frozen=True)
class Evidence:
    """One changed file that the citation `ref` watches."""

    path: str
    ref: str
    kind: Kind = "changed"
    priority: Priority = "normal"
    renamed_to: str | None = None
    symbols: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    since: str | None = None
    commits: tuple[str, ...] = ()

    @property
    def is_cited_by_name(self) -> bool:
        """Whether the citation spells the file out, where a folder or a glob would only cover it."""
        return self.path in self.ref


@dataclass(frozen=True)
class Note:
    # Of the change. Every page that one change concerns gets a note with the same id.
    id: str
    at: str
    actor: str
    commit: str | None = None
    priority: Priority = "normal"
    evidence: tuple[Evidence, ...] = ()
    truncated: bool = False

    @cached_property
    def stored_id(self) -> str:
        """Made from its content, so that pages with the same evidence share one stored note."""
        return f"{self.id[:8]}-{digest(repr(self), chars=12)}"

    def citing(self, evidence: Sequence[Evidence]) -> "Note":
        """This note with as much of the evidence as fits, the strongest first."""
        kept: list[Evidence] = []
        room = _NOTE_BYTES
        for item in map(_shortened, strongest_first(evidence)):
            room -= len(repr(item).encode())
            if kept and room < 0:
                break
            kept.append(item)
        return replace(
            self,
            priority=highest(item.priority for item in evidence),
            evidence=tuple(kept),
            truncated=len(kept) < len(evidence),
        )


def change_of(stored_id: str) -> str:
    return stored_id.rpartition("-")[0]


def highest(priorities: Iterable[Priority | None]) -> Priority:
    return "high" if "high" in priorities else "normal"


def strongest_first(evidence: Iterable[Evidence]) -> list[Evidence]:
    return sorted(evidence, key=lambda item: (item.priority != "high", item.path))


def _shortened(item: Evidence) -> Evidence:
    def few(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(_cut(text, _NAME_BYTES) for text in texts[:_ITEMS])

    return replace(
        item,
        path=_cut(item.path, limits.PATH_BYTES),
        ref=_cut(item.ref, limits.PATH_BYTES),
        renamed_to=item.renamed_to and _cut(item.renamed_to, limits.PATH_BYTES),
        since=item.since and _cut(item.since, _NAME_BYTES),
        symbols=few(item.symbols),
        names=few(item.names),
        commits=few(item.commits),
    )


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")
