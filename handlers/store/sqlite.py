"""The embedded store: one SQLite file."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from handlers.errors import Misconfigured, Unavailable
from handlers.store.protocol import (
    FORMAT,
    PAGES,
    TEXTS,
    Document,
    Filter,
    Key,
    Query,
    Reader,
    Stale,
    Write,
    refuse_newer,
)
from handlers.store.sqlite_schema import CREATE_POSTINGS, POSTINGS, TERMS, field, members, statements, tokens

_BUSY_S = 12
# The tokens `term:weight` of one term, since `;` is the character after `:`.
_OF_TERM = "term > ?1 || ':' AND term < ?1 || ';'"
_WEIGHT = "CAST(substr(term, length(?1) + 2) AS INTEGER)"


class SqliteStore:
    # SQLite has no limit, and indexes large commits faster. This one keeps other writers waiting only briefly.
    commit_bytes = 32 * 1024 * 1024

    def __init__(self, path: Path) -> None:
        self._path = path
        self._local = threading.local()
        # SQLite's own waiting is a poll, so threads that queue here take their turns sooner.
        self._writing = threading.Lock()

    def get(self, keys: Sequence[Key]) -> list[Document | None]:
        with self._connection() as db:
            return [_read(db, key) for key in keys]

    def find(self, *queries: Query) -> list[Document]:
        with self._connection() as db:
            return list(map(_document, {row[0]: row for query in queries for row in _rows(db, query)}.values()))

    def count(self, queries: Sequence[Query]) -> Iterator[int]:
        with self._connection() as db:
            return iter([_count(db, query) for query in queries])

    def heaviest(self, limits: Mapping[str, int]) -> dict[str, dict[str, int]]:
        best = f"""SELECT n, id FROM {POSTINGS} CROSS JOIN {TEXTS} INDEXED BY {TEXTS}_ids ON n = doc
                   WHERE {_OF_TERM} ORDER BY {_WEIGHT} DESC, id DESC LIMIT ?2"""
        weights = f"SELECT doc, {_WEIGHT} FROM {POSTINGS} WHERE {_OF_TERM} AND doc IN (SELECT value FROM json_each(?2))"
        with self._connection() as db:
            slugs = dict(row for limit in limits.items() for row in db.execute(best, limit))
            found: dict[str, dict[str, int]] = {slug: {} for slug in slugs.values()}
            for term in limits:
                for number, weight in db.execute(weights, (term, json.dumps([*slugs]))):
                    found[slugs[number]][term] = weight
            return found

    def contents(self, slugs: Sequence[str]) -> Iterator[tuple[str, str]]:
        return ((text.id, text.data["content"]) for text in self.get([Key(TEXTS, slug) for slug in slugs]) if text)

    @contextmanager
    def snapshot(self) -> Iterator[Reader]:
        with self._connection() as db, db:
            db.execute("BEGIN")
            yield self

    def commit(self, writes: Sequence[Write]) -> list[Any]:
        with self._connection() as db, self._writing, db:
            db.execute("BEGIN IMMEDIATE")
            texts = json.dumps([write.key.id for write in writes if write.key.collection == TEXTS])
            # A trigger could do this, but FTS5 would then write to the disk after each text.
            rows = f"n, {tokens('data')} FROM {TEXTS} WHERE id IN (SELECT value FROM json_each(?)) ORDER BY n"
            db.execute(f"INSERT INTO {TERMS} ({TERMS}, rowid, tokens) SELECT 'delete', {rows}", [texts])
            versions = [_write(db, write) for write in writes]
            db.execute(f"INSERT INTO {TERMS} (rowid, tokens) SELECT {rows}", [texts])
            return versions

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            if not hasattr(self._local, "db"):
                self._local.db = _open(self._path)
            yield self._local.db
        except (sqlite3.Error, OSError) as error:
            failure = Unavailable if "locked" in str(error) else Misconfigured
            raise failure(f"the SQLite store (WIKI_DB) cannot be used: {error}") from error


def _open(path: Path) -> sqlite3.Connection:
    if not path.parent.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        (path.parent / ".gitignore").write_text(f"{path.name}*\n.gitignore\n")
    db = sqlite3.connect(path, timeout=_BUSY_S, isolation_level=None)
    db.execute("PRAGMA cache_size = -32000")
    (found,) = db.execute("PRAGMA user_version").fetchone()
    refuse_newer(found)
    if found < FORMAT:
        from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_random

        # Changing the journal mode does not wait for others who are creating the same file.
        busy = retry_if_exception_type(sqlite3.OperationalError)
        patiently = Retrying(retry=busy, stop=stop_after_delay(2), wait=wait_random(0, 0.05), reraise=True)
        patiently(db.execute, "PRAGMA journal_mode = WAL")
        db.executescript(f"BEGIN IMMEDIATE; {';'.join(statements())}; PRAGMA user_version = {FORMAT}; COMMIT")
    db.execute(CREATE_POSTINGS)
    return db


def _rows(db: sqlite3.Connection, query: Query) -> sqlite3.Cursor:
    source, values = _source(query)
    order = f"ORDER BY {field('sort_key')} {'DESC' if query.order == 'descending' else 'ASC'}" if query.order else ""
    return db.execute(f"SELECT id, data, version {source} {order} LIMIT ?", [*values, query.limit or -1])


def _count(db: sqlite3.Connection, query: Query) -> int:
    source, values = _source(query)
    if [op for _, op, _ in query.filters] == ["has-term"]:
        source = f"FROM {POSTINGS} WHERE {_OF_TERM}"
    if query.limit:
        source, values = f"FROM (SELECT 1 {source} LIMIT ?)", [*values, query.limit]
    return int(db.execute(f"SELECT count(*) {source}", values).fetchone()[0])


def _source(query: Query) -> tuple[str, list[Any]]:
    values = [json.dumps(value) if op in {"in", "has-any"} else value for _, op, value in query.filters]
    conditions = " AND ".join(_condition(query.collection, condition) for condition in query.filters)
    # A few members narrow a query far more than a status does, which the planner cannot know.
    if query.collection == PAGES and any(op == "has-any" for _, op, _ in query.filters):
        return f"FROM {query.collection} NOT INDEXED WHERE {conditions}", values
    return f"FROM {query.collection} {conditions and f'WHERE {conditions}'}", values


def _condition(table: str, condition: Filter) -> str:
    name, op, _ = condition
    among = "IN (SELECT value FROM json_each(?))"
    if op == "has-term":
        return f"n IN (SELECT doc FROM {POSTINGS} WHERE {_OF_TERM})"
    if op == "has-any":
        return f"n IN (SELECT n FROM {members(table)} WHERE member {among})"
    return f"{field(name)} {among if op == 'in' else f'{op} ?'}"


def _document(row: tuple[str, str, int]) -> Document:
    return Document(row[0], json.loads(row[1]), row[2])


def _read(db: sqlite3.Connection, key: Key) -> Document | None:
    row = db.execute(f"SELECT id, data, version FROM {key.collection} WHERE id = ?", (key.id,)).fetchone()
    return _document(row) if row else None


def _write(db: sqlite3.Connection, write: Write) -> int:
    old = _read(db, write.key)
    if write.mode != "replace" and (old.version if old else None) != write.version:
        raise Stale
    data = old.data | write.data if old and write.mode == "patch" else write.data
    version: int = old.version + 1 if old else 1
    db.execute(
        f"""INSERT INTO {write.key.collection} (id, version, data) VALUES (?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET version = excluded.version, data = excluded.data""",
        (write.key.id, version, to_json(data).decode()),
    )
    return version
