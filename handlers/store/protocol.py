"""What a store offers. It knows documents, and no rule of the wiki."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from handlers.errors import Misconfigured

FORMAT = 2

PAGES = "bib_wiki_pages"
TEXTS = "bib_wiki_texts"
ATTACHMENTS = "bib_wiki_attachments"
LOG = "bib_wiki_log"
META = "bib_wiki_meta"


class Key(NamedTuple):
    collection: str
    id: str


class Document(NamedTuple):
    id: str
    data: dict[str, Any]
    version: Any


# `has-any` asks about a list's items, and `has-term` about a text's terms.
Filter = tuple[str, Literal["==", "!=", "<", ">", "<=", ">=", "in", "has-any", "has-term"], Any]


@dataclass(frozen=True)
class Query:
    """An `in` or `has-any` filter may hold any number of values, unless the query is ordered."""

    collection: str
    filters: tuple[Filter, ...] = ()
    order: Literal["ascending", "descending"] | None = None  # by the field `sort_key`
    limit: int | None = None
    # If given, only these fields are needed, each named by its path through maps. A store may return others too.
    fields: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class Write:
    """`create` needs the document to be absent. `patch` needs it at `version`, and keeps its other fields."""

    key: Key
    mode: Literal["create", "patch", "replace"]
    data: dict[str, Any]
    version: Any = None


class Stale(Exception):
    """A write's condition did not hold, so nothing in its commit was written."""


class Reader(Protocol):
    def get(self, keys: Sequence[Key]) -> list[Document | None]: ...

    def find(self, *queries: Query) -> list[Document]:
        """The documents that match any of the queries, each once. The queries run side by side."""

    def count(self, queries: Sequence[Query]) -> Iterator[int]:
        """Starts counting at once. The caller waits only when it takes the results."""

    def heaviest(self, limits: Mapping[str, int]) -> dict[str, dict[str, int]]:
        """The texts in which each term weighs most, up to its limit, each with its weights for all the terms."""

    def contents(self, slugs: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Each of these texts that exists, by its slug and without its terms. Like `count`, it starts at once."""


class Store(Reader, Protocol):
    # How much one commit should carry, counting the index entries that Firestore would add or delete.
    commit_bytes: int

    def snapshot(self) -> AbstractContextManager[Reader]:
        """A reader that sees the store as it stood at the reader's first `get`."""

    def commit(self, writes: Sequence[Write]) -> list[Any]:
        """Makes all the writes or none, and gives their new versions."""


def refuse_newer(found: int) -> None:
    if found > FORMAT:
        raise Misconfigured(
            f"the store is in format {found}, and this bibwiki reads up to format {FORMAT}; upgrade bibwiki"
        )
