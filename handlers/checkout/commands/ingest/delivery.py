"""Sending an ingest's work to the store in calls that each fit a request, and adding up the replies."""

import json
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypedDict, TypeVar

from handlers.checkout.evidence.staleness import WatchedPage
from handlers.client.client import Client
from handlers.functions.tripwire import Judgement, TripwireRequest
from handlers.operations.assess import AssessedPage, AssessRequest, PlacedFinding
from handlers.operations.sync import FileField, Problem, SyncRequest
from handlers.wiki import limits
from handlers.wiki.citations.change import Change
from handlers.wiki.pages.layout import Layout
from handlers.wiki.pages.pagefile import PageFile

T = TypeVar("T")
Progress = Callable[[Sequence[Any], str], Iterable[Any]]

_ACTOR = "agent-ingest"
_REQUEST_BYTES = limits.REQUEST_BYTES // 3
# A page is two writes, so this many fit in one commit of the store.
_PAGES_PER_CALL = 245
# More than a note can hold, so that it knows there were others.
_EVIDENCE_SENT = 60


class MissingFile(TypedDict):
    path: str
    ref: str
    cause: str


@dataclass
class Outcome:
    commit: str
    since: str | None = None
    skipped: str | None = None
    marked: int = 0
    page_slugs: list[str] = field(default_factory=list)
    noted: list[str] = field(default_factory=list)
    verified: list[str] = field(default_factory=list)
    # Those that no page had before.
    findings: list[PlacedFinding] = field(default_factory=list)
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    uncited: int = 0
    # In the pages that this run synced: citations of files or symbols that do not exist.
    missing: list[MissingFile] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add_flags(self, flagged: Iterable[str], noted: Iterable[str] = (), verified: Iterable[str] = ()) -> None:
        self.page_slugs = sorted({*self.page_slugs} - {*verified} | {*flagged})
        self.noted = sorted({*self.noted, *noted} - {*self.page_slugs, *verified})
        self.verified = sorted({*self.verified, *verified})
        self.marked = len(self.page_slugs)

    def rename(self, new_slugs: Mapping[str, str]) -> None:
        self.page_slugs = sorted({new_slugs.get(slug, slug) for slug in self.page_slugs})
        self.noted = sorted({new_slugs.get(slug, slug) for slug in self.noted})


class Flagging(NamedTuple):
    """What the calls that flag pages for one push have in common."""

    commit: str
    change_id: str
    moves: dict[str, str]


class Delivery:
    def __init__(self, client: Client, layout: Layout, outcome: Outcome, progress: Progress) -> None:
        self._client, self._layout, self._outcome, self._progress = client, layout, outcome, progress
        # By path, for each file that has been synced: its slug, if that is not the one it asks for.
        self._own_slugs: dict[str, str | None] = {}
        self.run = secrets.token_hex(8)

    def flag_by_changes(self, flagging: Flagging, changes: list[Change], dropped: Mapping[PageFile, list[str]]) -> None:
        """The store matches the changes against the citations that it holds, apart from the dropped ones."""
        judged = [
            Judgement(slug=slug, path=file.path, dropped_refs=refs)
            for file, refs in dropped.items()
            for slug in self._slugs_of(file)
        ]
        for part in self._progress(list(_split(changes, limits.PATHS)), "Flagging"):
            self._flag(flagging, part, judged)

    def flag_pages(self, flagging: Flagging, pages: Iterable[WatchedPage]) -> None:
        """Sends the evidence that was worked out here, and the trailers."""
        judged = (
            Judgement(
                slug=slug,
                path=page.file.path,
                verified=bool(page.verified_by),
                verified_by=page.verified_by and _storable(page.verified_by.author),
                evidence=page.evidence[:_EVIDENCE_SENT],
            )
            for page in pages
            if page.evidence or page.verified_by
            for slug in self._slugs_of(page.file)
        )
        for part in self._progress(list(_split(judged, _PAGES_PER_CALL)), "Flagging"):
            self._flag(flagging, [], part)

    def assess(self, commit: str, pages: list[AssessedPage], moves: dict[str, str]) -> None:
        named = (page.model_copy(update={"slug": slug}) for page in pages for slug in self._slugs_of(page))
        for part in self._progress(list(_split(named, _PAGES_PER_CALL)), "Ranking"):
            reply = self._client.assess(
                AssessRequest(pages=part, moves=moves, commit=commit, actor=_ACTOR, run=self.run)
            )
            self._outcome.add_flags(reply["page_slugs"])
            self._outcome.findings += reply["findings"]

    def _slugs_of(self, file: PageFile | AssessedPage) -> list[str]:
        """Until a sync has said, either slug may be the page's. A judgement counts only for a page at its path."""
        if file.path in self._own_slugs:
            return [self._own_slugs[file.path] or file.slug]
        return list(dict.fromkeys([file.slug, self._layout.unique_slug_at(file.path)]))

    def _flag(self, flagging: Flagging, changes: list[Change], judged: list[Judgement]) -> None:
        reply = self._client.mark_pending(
            TripwireRequest(
                file_paths=[change.path for change in changes],
                analysis=changes,
                judged=judged,
                commit=flagging.commit,
                change_id=flagging.change_id,
                moves=flagging.moves,
                actor=_ACTOR,
                run=self.run,
            )
        )
        self._outcome.add_flags(reply["page_slugs"], reply["noted"], reply["verified"])

    def sync(self, files: list[FileField], removed: list[str]) -> None:
        # Deletions go first, to free their slugs.
        calls = [SyncRequest(removed=part, actor=_ACTOR, run=self.run) for part in _split(removed, _PAGES_PER_CALL)]
        calls += [SyncRequest(files=part, actor=_ACTOR, run=self.run) for part in _split(files, _PAGES_PER_CALL)]
        outcome = self._outcome
        for request in self._progress(calls, "Syncing"):
            reply = self._client.sync(request)
            self._own_slugs |= {file.path: reply["own_slugs"].get(file.path) for file in request.files}
            outcome.created += reply["created"]
            outcome.updated += reply["updated"]
            outcome.unchanged += reply["unchanged"]
            outcome.removed += reply["removed"]
            outcome.uncited += reply["uncited"]
            outcome.problems += reply["problems"]
            outcome.add_flags(reply["page_slugs"])

    def sync_short_lived(self, file: FileField) -> None:
        """The file is about to be reported as removed, so its sync is left out of the counts."""
        self._client.sync(SyncRequest(files=[file], actor=_ACTOR, run=self.run))


def _storable(name: str) -> str:
    return name.encode(errors="replace").decode()[: limits.LABEL_CHARS]


def _split(items: Iterable[T], most: int) -> Iterator[list[T]]:
    part: list[T] = []
    size = 0
    for item in items:
        weight = len(json.dumps(item, default=vars))
        if part and (len(part) == most or size + weight > _REQUEST_BYTES):
            yield part
            part, size = [], 0
        part.append(item)
        size += weight
    if part:
        yield part
