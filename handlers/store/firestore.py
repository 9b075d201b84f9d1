"""The product's store: Cloud Firestore."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar

from google.api_core import exceptions
from google.api_core.retry import Retry, if_exception_type
from google.auth.exceptions import DefaultCredentialsError, GoogleAuthError
from google.cloud import firestore
from google.cloud.firestore_v1 import base_client
from google.cloud.firestore_v1.field_path import FieldPath

from handlers import deadline
from handlers.errors import Misconfigured, Unavailable
from handlers.store.protocol import (
    FORMAT,
    META,
    TEXTS,
    Document,
    Key,
    Query,
    Reader,
    Stale,
    Write,
    refuse_newer,
)

T = TypeVar("T")
R = TypeVar("R")

_FORMAT_KEY = Key(META, "format")
_VALUES_PER_QUERY = 30
_CALLS_AT_ONCE = 32
_OPERATORS = {"has-any": "array_contains_any"}
# Together these keep the reply to a dead or silent Firestore under 15 seconds.
_RETRY_S, _CALL_S = 3, 10
# A scan, or a query for the pages that a change concerns, comes after a short read has shown that Firestore is up.
_LONG_READ_S = 45
_PASSING = if_exception_type(
    exceptions.ServiceUnavailable, exceptions.InternalServerError, exceptions.ResourceExhausted
)
_CONDITION_FAILED = (
    exceptions.AlreadyExists,
    exceptions.FailedPrecondition,
    exceptions.NotFound,
    exceptions.Aborted,
)
_WRONG_SETUP = (
    DefaultCredentialsError,
    exceptions.PermissionDenied,
    exceptions.Unauthenticated,
    exceptions.InvalidArgument,
    exceptions.NotFound,
    exceptions.FailedPrecondition,
    OSError,
)


# After an outage gRPC waits up to two minutes to reconnect, and the client offers no way to pass channel options.
for _options in ("_DEFAULT_CHANNEL_OPTIONS", "_GRPC_MSG_SIZE_OPTIONS"):
    getattr(base_client, _options, []).append(("grpc.max_reconnect_backoff_ms", 1_000))


class _Connection:
    def __init__(self, project: str | None, database: str | None) -> None:
        self._project, self._database = project, database
        self.format: int | None = None

    @cached_property
    def client(self) -> firestore.Client:
        return firestore.Client(project=self._project, database=self._database)

    @contextmanager
    def call(self, at_most_s: float = _CALL_S) -> Iterator[dict[str, Any]]:
        """Gives the options that bound one call, and translates its failures."""
        retry = Retry(_PASSING, initial=0.1, maximum=1, timeout=deadline.timeout(_RETRY_S))
        try:
            yield {"retry": retry, "timeout": deadline.timeout(at_most_s)}
        except _WRONG_SETUP as error:
            raise Misconfigured(
                f"Firestore refused ({type(error).__name__}); check the credentials, project, database and indexes"
            ) from error
        except (exceptions.GoogleAPIError, GoogleAuthError) as error:
            raise Unavailable(f"Firestore is not answering ({type(error).__name__})") from error


class FirestoreStore:
    commit_bytes = 3 * 1024 * 1024

    def __init__(self, connection: _Connection, *, frozen: bool = False) -> None:
        self._db = connection
        self._frozen = frozen
        self._read_time: datetime | None = None

    @classmethod
    def open(cls, project: str | None, database: str | None) -> "FirestoreStore":
        return cls(_Connection(project, database))

    def get(self, keys: Sequence[Key]) -> list[Document | None]:
        # The format rides on a process's first read, which saves a round trip at a cold start.
        asked = {*keys, _FORMAT_KEY} if self._frozen or not self._db.format else {*keys}
        if not asked:
            return []
        with self._db.call() as options:
            references = [self._db.client.document(*key) for key in asked]
            snapshots = list(self._db.client.get_all(references, read_time=self._read_time, **options))
        if self._frozen:
            self._read_time = self._read_time or snapshots[0].read_time
        found = {Key(*item.reference.path.split("/")): _document(item) for item in snapshots if item.exists}
        if _FORMAT_KEY in asked:
            recorded = found[_FORMAT_KEY].data["version"] if _FORMAT_KEY in found else 0
            refuse_newer(recorded)
            self._db.format = recorded
        return [found.get(key) for key in keys]

    def find(self, *queries: Query) -> list[Document]:
        def run(part: Query) -> list[Document]:
            # The query that flags pages runs in a snapshot, and it may match every page.
            is_long = self._read_time or not (part.limit or part.filters)
            with self._db.call(_LONG_READ_S if is_long else _CALL_S) as options:
                return list(map(_document, self._query(part).stream(read_time=self._read_time, **options)))

        parts = self._together(run, [part for query in queries for part in _split(query)])
        return list({document.id: document for part in parts for document in part}.values())

    def count(self, queries: Sequence[Query]) -> Iterator[int]:
        def run(query: Query) -> int:
            with self._db.call() as options:
                return int(self._query(query).count().get(read_time=self._read_time, **options)[0][0].value)

        return self._together(run, queries)

    def heaviest(self, limits: Mapping[str, int]) -> dict[str, dict[str, int]]:
        def run(term: str) -> list[Document]:
            with self._db.call() as options:
                texts = self._db.client.collection(TEXTS).select(list(map(_term_field, limits)))
                best = texts.order_by(_term_field(term), direction="DESCENDING").limit(limits[term])
                return list(map(_document, best.stream(**options)))

        parts = self._together(run, filter(limits.get, limits))
        return {text.id: text.data["terms"] for part in parts for text in part}

    def contents(self, slugs: Sequence[str]) -> Iterator[tuple[str, str]]:
        def run(part: Sequence[str]) -> list[tuple[str, str]]:
            with self._db.call() as options:
                references = [self._db.client.document(TEXTS, slug) for slug in part]
                texts = self._db.client.get_all(references, ["content"], **options)
                return [(text.id, text.get("content")) for text in texts if text.exists]

        return chain.from_iterable(self._together(run, [slugs] if slugs else []))

    @contextmanager
    def snapshot(self) -> Iterator[Reader]:
        yield FirestoreStore(self._db, frozen=True)

    def commit(self, writes: Sequence[Write]) -> list[Any]:
        self._check_format()
        stamp = [] if self._db.format == FORMAT else [Write(_FORMAT_KEY, "replace", {"version": FORMAT})]
        with self._db.call() as options:
            batch = self._db.client.batch()
            for write in [*writes, *stamp]:
                self._add(batch, write)
            try:
                results = batch.commit(**options)
            except _CONDITION_FAILED:
                raise Stale from None
        self._db.format = FORMAT
        return [result.update_time for result in results[: len(writes)]]

    def _add(self, batch: firestore.WriteBatch, write: Write) -> None:
        reference = self._db.client.document(*write.key)
        if write.mode == "patch":
            batch.update(reference, write.data, self._db.client.write_option(last_update_time=write.version))
        elif write.mode == "create":
            batch.create(reference, write.data)
        else:
            batch.set(reference, write.data)

    def _query(self, query: Query) -> Any:
        built: Any = self._db.client.collection(query.collection)
        for field, op, value in query.filters:
            condition = (_term_field(value), ">", 0) if op == "has-term" else (field, _OPERATORS.get(op, op), value)
            built = built.where(filter=firestore.FieldFilter(*condition))
        if query.fields:
            built = built.select([FieldPath(*path).to_api_repr() for path in query.fields])
        if query.order:
            built = built.order_by("sort_key", direction=query.order.upper())
        return built.limit(query.limit) if query.limit else built

    def _together(self, run: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        self._check_format()
        context = copy_context()
        # A pool for each call, so that no request waits behind another's calls to a silent Firestore.
        pool = ThreadPoolExecutor(_CALLS_AT_ONCE)
        results = pool.map(lambda item: context.copy().run(run, item), items)
        pool.shutdown(wait=False)
        return results

    def _check_format(self) -> None:
        if self._db.format is None:
            self.get([])


def _split(query: Query) -> list[Query]:
    for index, (field, op, values) in enumerate(query.filters):
        if op in {"in", "has-any"}:
            others = query.filters[:index] + query.filters[index + 1 :]
            return [
                replace(query, filters=((field, op, values[start : start + _VALUES_PER_QUERY]), *others))
                for start in range(0, len(values), _VALUES_PER_QUERY)
            ]
    return [query]


def _term_field(term: str) -> str:
    return str(FieldPath("terms", term).to_api_repr())


def _document(snapshot: "firestore.DocumentSnapshot[Any]") -> Document:
    return Document(snapshot.id, snapshot.to_dict() or {}, snapshot.update_time)
