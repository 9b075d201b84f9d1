"""The wiki as use cases see it. Every query shape is here, and firestore.indexes.json covers each."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from handlers.store import batches, codec, marker, migration
from handlers.store.batches import Applied, Edit, Job, Receipt, Stored
from handlers.store.marker import Marker
from handlers.store.protocol import (
    ATTACHMENTS,
    FORMAT,
    LOG,
    META,
    PAGES,
    TEXTS,
    Document,
    Filter,
    Key,
    Query,
    Store,
)
from handlers.wiki.log import LogEntry
from handlers.wiki.pages.page import FINDINGS_END, Page
from handlers.wiki.search.index import LEAST_WEIGHT, OVERFLOWS, may_hold, overflow_bucket

T = TypeVar("T")

# The pages that a change can flag, and the drafts, pending and retired pages that only take a note of it.
_ACTIVE_AND_NOT_PENDING: tuple[Filter, ...] = (("status", "==", "active"), ("verification_pending", "==", False))
_TAKES_NOTES: tuple[Filter, ...] = (("takes_notes", "==", True),)
_PATHS_PER_QUERY = 30


@dataclass(frozen=True)
class Candidates:
    """The wiki at one instant, as far as some changed paths concern it."""

    pages: list[Stored]
    total: int
    # How many pages in the whole wiki are active, not pending, and have sources.
    flaggable: int
    already_done: bool


class Frequencies(NamedTuple):
    """What the index says of a search's terms."""

    texts: int
    holding: dict[str, int]
    # The texts whose overflow may hold one of the terms, each with its terms' weights.
    overflowing: dict[str, dict[str, int]]


class Wiki:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._is_upgraded = False

    def pages(self, slugs: Sequence[str]) -> dict[str, Stored | None]:
        documents = self._get([Key(PAGES, slug) for slug in slugs])
        return {slug: Stored.of(found) if found else None for slug, found in zip(slugs, documents, strict=True)}

    def with_texts(self, slugs: Sequence[str]) -> list[tuple[Stored, str | None]]:
        """The pages that exist. One that another program added has no text."""
        found = self._get([Key(collection, slug) for slug in slugs for collection in (PAGES, TEXTS)])
        pairs = zip(found[::2], found[1::2], strict=True)
        return [(Stored.of(page), text.data["content"] if text else None) for page, text in pairs if page]

    def for_search(self, slugs: Sequence[str]) -> dict[str, tuple[Page, str]]:
        """Like `with_texts`, but it moves half the bytes, and may read a page and its text at different instants."""
        reading = self.store.contents(slugs)
        pages = self.pages(slugs)
        return {slug: (stored.page, text) for slug, text in reading if (stored := pages[slug])}

    def frequencies(self, terms: Sequence[str], most: int) -> Frequencies:
        """Counts the texts that hold each term, no further than `most`, and looks in those whose terms overflow."""
        counting = self.store.count([Query(TEXTS), *(Query(TEXTS, _holding(term), limit=most) for term in terms)])
        fields = {("terms", term) for term in terms} | {("overflow", overflow_bucket(term)) for term in terms}
        overflowing = {
            text.id: dict.fromkeys(found, LEAST_WEIGHT) | text.data.get("terms", {})
            for text in self.store.find(Query(TEXTS, _holding(OVERFLOWS), fields=tuple(sorted(fields))))
            if (found := [term for term in terms if may_hold(text.data.get("overflow", {}), term)])
        }
        total, *counts = counting
        return Frequencies(total, dict(zip(terms, counts, strict=True)), overflowing)

    def attachments(self, kinds: Mapping[str, type[T]]) -> list[T]:
        """Notes, assessments and proposals, each asked for by its id and its type."""
        documents = self.store.get([Key(ATTACHMENTS, id_) for id_ in kinds])
        return [codec.read_attachment(kinds[document.id], document) for document in documents if document]

    def at_paths(self, paths: Iterable[str]) -> list[Stored]:
        """A first ingest asks about hundreds of new paths in order, and one count shows that none has a page."""
        wanted = sorted(paths)
        if len(wanted) > _PATHS_PER_QUERY:
            among = Query(PAGES, (("path", ">=", wanted[0]), ("path", "<=", wanted[-1])), limit=1)
            if not next(self.store.count([among])):
                return []
        return self._find(Query(PAGES, (("path", "in", wanted),)))

    def listed(self, wanted: Mapping[str, Any], after: str | None, limit: int) -> list[Stored]:
        """High priority first, then by slug. `after` is a page's sort key."""
        later: tuple[Filter, ...] = (("sort_key", ">", after),) if after else ()
        return self._find(Query(PAGES, _equal(**wanted) + later, "ascending", limit))

    def with_findings(self) -> list[Stored]:
        """A finding gives its page the top score, so these are the first in every list."""
        return self._find(Query(PAGES, (("sort_key", "<", FINDINGS_END),)))

    def uncommitted(self) -> list[Stored]:
        return self._find(Query(PAGES, _equal(commit_due=True)))

    def counts(self, *wanted: Mapping[str, Any]) -> list[int]:
        return list(self.store.count([Query(PAGES, _equal(**fields)) for fields in wanted]))

    def continue_upgrade(self) -> None:
        """Spends a few seconds on a store that an older release wrote, until all of it is in the current format."""
        self._is_upgraded = self._is_upgraded or migration.continue_upgrade(self.store)

    def adopt(self) -> int:
        """Gives pages that other programs added what lists and counts need, and says how many pages there are."""
        return self.watching([]).total

    def watching(self, keys: list[str] | None, receipt: Receipt | None = None) -> Candidates:
        """The pages that may watch these keys; for None, all.

        Counts taken at the same instant reveal pages that have no keys, because another program or an older
        release wrote them. Those get their keys first.
        """
        asked: list[dict[str, Any]] = [
            {},
            {"bibwiki_format": FORMAT, "verification_pending": True},
            {"bibwiki_format": FORMAT, "verification_pending": False},
            {"status": "active", "verification_pending": False, "has_sources": True},
        ]
        with self.store.snapshot() as view:
            (done,) = view.get([receipt.key if receipt else Key(META, "-")])
            counts = view.count([Query(PAGES, _equal(**fields)) for fields in asked])
            citing: Filter = ("watch_keys", "has-any", keys)
            queries = [Query(PAGES, (citing, *state)) for state in (_ACTIVE_AND_NOT_PENDING, _TAKES_NOTES)]
            documents = view.find(*queries) if keys else []
            total, pending, clear, flaggable = counts
        if total == pending + clear and keys is not None:
            return Candidates(list(map(Stored.of, documents)), total, flaggable, bool(done))
        if total != pending + clear and self.counts({"bibwiki_format": 1})[0]:
            migration.upgrade_all_pages(self.store)
            return self.watching(keys, receipt)
        pages = self._indexed(self._find(Query(PAGES)))
        flaggable = sum(
            page.status == "active" and not page.review.verification_pending and bool(page.content.sources)
            for page, _ in pages
        )
        return Candidates(pages, len(pages), flaggable, bool(done))

    def history(self, slugs: Sequence[str], before: str | None, limit: int) -> list[Document]:
        """Log entries, newest first: those that name any of the slugs, or all."""
        about: tuple[Filter, ...] = (("slugs", "has-any", slugs),) if slugs else ()
        earlier: tuple[Filter, ...] = (("sort_key", "<", before),) if before else ()
        return self.store.find(Query(LOG, about + earlier, "descending", limit))

    def marker(self) -> Marker:
        return marker.read(self.store)

    def update_marker(self, change: Callable[[Marker], Marker], files: str | None) -> None:
        marker.update(self.store, change, files)

    def marker_and_outside_sync(self) -> tuple[Marker, str | None]:
        return marker.read_with_outside_sync(self.store)

    def ingested_files(self) -> str | None:
        return marker.read_files(self.store)

    def record(self, entry: LogEntry) -> None:
        self.store.commit([replace(codec.log_write(entry), mode="replace")])

    def update(self, pages: Mapping[str, Stored | None], job: Job) -> list[Applied]:
        return batches.run(self.store, pages, job)

    def _get(self, keys: Sequence[Key]) -> list[Document | None]:
        """Reads documents, upgrading first any page among them that is in an older format."""
        documents = self.store.get(keys)
        while old := [found for found in documents if found and migration.is_old(found)]:
            migration.upgrade(self.store, old)
            documents = self.store.get(keys)
        return documents

    def _find(self, query: Query) -> list[Stored]:
        while old := list(filter(migration.is_old, documents := self.store.find(query))):
            migration.upgrade(self.store, old)
        return list(map(Stored.of, documents))

    def _indexed(self, pages: list[Stored]) -> list[Stored]:
        lacking = {stored.page.slug: stored for stored in pages if not codec.is_indexed(stored.document)}
        applied = self.update(lacking, Job(lambda _, page: Edit(page) if page else None))
        return [stored for stored in pages if stored.page.slug not in lacking] + [item.after for item in applied]


def _holding(term: str) -> tuple[Filter, ...]:
    return (("terms", "has-term", term),)


def _equal(**fields: Any) -> tuple[Filter, ...]:
    return tuple((field, "==", value) for field, value in fields.items())
