"""What a citation watches. A spelling that is in doubt is read every way it could be meant."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from handlers.errors import Invalid
from handlers.wiki import limits
from handlers.wiki.citations.paths import alternatives, fixed_part, normal_path

_PLAIN = re.compile(r"[\w@+-][\w.@+/-]*", re.ASCII)
_PERMALINK = re.compile(
    r"https?://(?:raw\.githubusercontent\.com/([^/]+/[^/]+)|[^/]+/([^/]+/[^/]+)(?:/-)?/(?:blob|tree|blame|raw))"
    r"(?:/refs/(?:heads|tags))?/([^?#]+)[^#]*(#.*)?",
    re.DOTALL,
)
_SUFFIX = re.compile(r"#|:+|(?<=\S)\s+(?=[(—–]|- )|(?<=[^\s,]),?\s+(?=(?:[Ll]ines?|[Ll]íneas?|L) ?\d)")
# A key in a data file may hold `-`, `@` and `/`, as in `package.json#dependencies.@scope/left-pad`.
_SYMBOL = re.compile(
    r"(?:#|::?)(?!L\d+\b)((?:[^\W\d]|[@$])[\w$@/-]*(?:(?:::|[.#])[\w$@/-]+)*)(?:\(\))?(?:\s+\([^()]*\))?"
)
_SCHEME = re.compile(r"^(repo|file)://")
_ABSOLUTE = re.compile(r"/|~/|[A-Za-z]:/")
_MAX_READINGS = 4
_LINES_KEPT = 10


@dataclass(frozen=True)
class Source:
    type: str
    ref: str
    # The first few lines of the file on which the text names it, or a marker such as `[@id]` points at it.
    lines: tuple[int, ...] = ()
    # The text names it, and the front matter does not list it.
    in_text: bool = False
    # The refs that it was resolved to, where `ref` cannot be read from the repository's root as it is.
    watches: tuple[str, ...] = ()
    # The last ingest found no such file.
    missing: bool = False

    @property
    def refs(self) -> tuple[str, ...]:
        return self.watches or ((self.ref,) if self.type == "code" else ())


class Target(NamedTuple):
    """A file, folder or glob, and perhaps one dotted symbol in it."""

    pattern: str
    symbol: str | None = None


@lru_cache(maxsize=16_384)
def targets(ref: str, repository: str) -> tuple[Target, ...]:
    """Each reading of a citation, the most literal first."""
    name = repository.partition("/")[2]
    if _PLAIN.fullmatch(ref):
        return tuple(map(Target, _from_root(ref, name)))
    return tuple(
        dict.fromkeys(
            Target(pattern, symbol)
            for local in _local_spellings(_unwrapped(ref), repository)
            for path, symbol in _without_suffixes(local)
            for pattern in _from_root(path, name)
        )
    )


def fixed_folders(ref: str) -> Iterator[str]:
    """Where a citation's matches lie, from the repository's root or from a folder named for the repository."""
    is_absolute = _ABSOLUTE.match(_unwrapped(ref))
    for target in targets(ref, ""):
        yield (folder := fixed_part(target.pattern))
        while is_absolute and "/" in folder:
            yield (folder := folder.partition("/")[2])


def is_link(ref: str) -> bool:
    return ref.lower().startswith(("http://", "https://"))


def split_suffix(ref: str) -> tuple[str, str]:
    """The path, and the line, symbol or note that follows it."""
    cut = _SUFFIX.search(ref, 2)
    return (ref[: cut.start()], ref[cut.start() :]) if cut else (ref, "")


def symbol_in(suffix: str) -> str | None:
    """The dotted symbol in what follows a path, such as `#Cart::total`."""
    symbol = _SYMBOL.fullmatch(suffix)
    return re.sub("::|#", ".", symbol[1]) if symbol else None


def merged_lines(lines: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted(set(lines))[:_LINES_KEPT])


def checked(sources: Iterable[Source]) -> tuple[Source, ...]:
    """The distinct sources, or a refusal that names the limit they pass."""
    distinct = tuple(dict.fromkeys(sources))
    sizes = [len(source.ref.encode()) for source in distinct]
    if len(distinct) > limits.CITATIONS:
        raise Invalid(f"sources: a page may have at most {limits.CITATIONS:,} citations")
    if max(sizes, default=0) > limits.PATH_BYTES or sum(sizes) > limits.PAGE_BYTES:
        raise Invalid(
            f"sources: a path may have at most {limits.PATH_BYTES:,} bytes, and all together {limits.PAGE_BYTES:,}"
        )
    for source in distinct:
        for ref in source.refs:
            alternatives(ref)
    return distinct


def storable(sources: tuple[Source, ...]) -> tuple[Source, ...]:
    """Refuses resolved sources that would not fit a page's record."""
    text = "".join(part for source in sources for part in (source.type, source.ref, *source.watches))
    parts = sum(len(source.lines) + len(source.watches) for source in sources)
    too_long = len(text.encode(errors="replace")) > limits.PAGE_BYTES + 2 * limits.TEXT_CITATION_BYTES
    if (
        too_long
        or parts > 2 * _LINES_KEPT * len(sources)
        or (not text.isascii() and re.search("[\ud800-\udfff]", text))
    ):
        raise Invalid(f"sources: once resolved, they must be UTF-8 text of at most {limits.PAGE_BYTES:,} bytes")
    return sources


def _unwrapped(ref: str) -> str:
    return _SCHEME.sub("", ref.strip().strip("`")).replace("\\", "/")


def _local_spellings(ref: str, repository: str) -> list[str]:
    if not is_link(ref):
        return [ref]
    link = _PERMALINK.fullmatch(ref)
    if not link or repository.lower() not in {"", (link[1] or link[2]).lower()}:
        return []
    # A branch's name may hold slashes, so the path may start after any of the first few.
    parts = unquote(link[3]).split("/")
    starts = 1 if re.fullmatch("[0-9a-f]{40}", parts[0]) else _MAX_READINGS
    return ["/".join(parts[start:]) + (link[4] or "") for start in range(1, starts + 1) if parts[start:]]


def _without_suffixes(ref: str) -> Iterator[tuple[str, str | None]]:
    """The whole text, since `#` and `:` are legal in file names, then the text before each suffix."""
    if ref:
        yield ref, None
    for cut in islice(_SUFFIX.finditer(ref, 1), _MAX_READINGS):
        if not _ABSOLUTE.fullmatch(ref[: cut.end() + 1]):
            yield ref[: cut.start()], symbol_in(ref[cut.start() :])


def _from_root(path: str, name: str) -> Iterator[str]:
    normal = normal_path(path)
    yield normal
    if name:
        parts = normal.split("/")
        folders = parts[:-1] if _ABSOLUTE.match(path) else parts[:-1][:1]
        roots = (index for index, folder in enumerate(folders) if folder.lower() == name.lower())
        yield from ("/".join(parts[index + 1 :]) for index in islice(roots, _MAX_READINGS))
