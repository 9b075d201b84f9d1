"""Citations of files and symbols that do not exist."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from handlers.checkout.git.page_reader import PageReader
from handlers.checkout.git.repository import Blob
from handlers.checkout.git.tree import FileTree
from handlers.wiki import limits
from handlers.wiki.citations.citation import targets
from handlers.wiki.citations.paths import normal_path
from handlers.wiki.pages.layout import ENDINGS
from handlers.wiki.pages.pagefile import PageFile

if TYPE_CHECKING:
    from handlers.operations.pages import Detail


class Tree:
    """Says which citations name nothing when they are read from the repository's root."""

    def __init__(self, files: Collection[Blob], repository: str) -> None:
        self._paths, self._repository = FileTree(files).paths, repository

    def lacks(self, ref: str) -> bool:
        """False for a link elsewhere, which cannot be looked up here."""
        readings = targets(ref, self._repository)
        return bool(readings) and not any(self._paths.named_by(target.pattern) for target in readings)


class Doubtful(NamedTuple):
    """An entry of the front matter that names a symbol in a file, or with no `path`, a file that does not exist."""

    ref: str
    path: str = ""
    symbol: str = ""


def missing_citations(reader: PageReader, pages: Iterable[PageFile]) -> dict[str, list[tuple[str, str]]]:
    """By page, each entry of the front matter that names nothing, with the cause."""
    return missing_among(reader, {page.path: doubtful_citations(reader, page) for page in pages}, {})


def doubtful_citations(reader: PageReader, page: PageFile) -> list[Doubtful]:
    """The text does not count: a name in it that is no file is no citation."""
    listed = [source for source in page.sources if not source.in_text and page.status != "retired"]
    found = (source for source in listed if not source.missing)
    return [
        *(Doubtful(source.ref) for source in listed if source.missing),
        *(Doubtful(source.ref, *cited) for source in found for cited in _cited_symbols(reader, source.refs[-1:])),
    ]


def missing_among(
    reader: PageReader, doubtful: Mapping[str, Sequence[Doubtful]], known: dict[str, dict[str, bool]]
) -> dict[str, list[tuple[str, str]]]:
    """`known` says, by `version_key`, whether a file has each symbol. What is found out here is added to it."""
    files, unknown = reader.tree.files, defaultdict[Blob, set[str]](set)
    for _, path, symbol in chain.from_iterable(doubtful.values()):
        if path and symbol not in known.setdefault(version_key(files[path]), {}):
            unknown[files[path]].add(symbol)
    contents = reader.git.read(unknown, limits.ANALYSED_FILE_BYTES)
    for blob, symbols in unknown.items():
        is_read = len(contents[blob.id]) <= limits.ANALYSED_FILE_BYTES
        lacking = _lacking(blob.path, contents[blob.id].decode(errors="replace"), symbols) if is_read else set()
        known[version_key(blob)] |= {symbol: symbol not in lacking for symbol in symbols}
    missing = defaultdict(list)
    for page, citations in doubtful.items():
        for ref, path, symbol in citations:
            if not (path and known[version_key(files[path])][symbol]):
                missing[page].append((ref, "no such symbol" if path else "no such file"))
    return missing


def version_key(blob: Blob) -> str:
    return f"{blob.id} {blob.path}"


def lacks_symbol(path: str, text: str, symbol: str) -> bool:
    return bool(_lacking(path, text, {symbol}))


def _cited_symbols(reader: PageReader, refs: Iterable[str]) -> Iterator[tuple[str, str]]:
    files = reader.tree.files
    for ref in refs:
        readings = () if ref in files else targets(ref, reader.layout.repository)
        path, symbol = next((target for target in readings if target.pattern in files), ("", None))
        if symbol and files[path].is_file:
            yield path, symbol


def _lacking(path: str, text: str, symbols: set[str]) -> set[str]:
    # What follows the # of a Markdown file is a heading.
    if path.lower().endswith(ENDINGS):
        return set()
    from handlers.checkout.syntax.definitions import definitions, has_symbol

    # One reading of the file settles most of them.
    defined = {definition.name for definition in definitions(path, text) or ()}
    return {symbol for symbol in symbols - defined if not has_symbol(path, text, symbol)}


def citations_left_behind(page: "Detail") -> list[str]:
    """The citations that a stored page still makes of a file which, by its notes, has since moved or gone."""
    latest = {item.path: item for note in page["changes"] for item in note.evidence}
    left = {
        item.ref
        for path, item in latest.items()
        if (item.renamed_to or item.kind == "deleted") and path in normal_path(item.ref)
    }
    return [source.ref for source in page["sources"] if source.ref in left]
