"""The syntax analysis of changed files, done once for each pair of versions and shared among the cores."""

from collections.abc import Mapping, Sequence
from functools import partial

from handlers.checkout.git.repository import Blob, Entry, Git
from handlers.checkout.parallel import map_in_parallel
from handlers.wiki import limits
from handlers.wiki.citations.change import Change
from handlers.wiki.citations.paths import is_storable, lineage, normal_path

# Some of a file's symbols, or None for all.
Symbols = frozenset[str] | None


class ComparedFiles:
    def __init__(self, git: Git) -> None:
        self._git = git
        # Each comparison, with the symbols that it was asked about.
        self._known: dict[Entry, tuple[Change, Symbols]] = {}

    def compare(self, wanted: Mapping[Entry, Symbols]) -> dict[Entry, Change]:
        """Describes the files that have two versions. One is compared again only for a symbol that is new."""
        known = {entry: self._known[entry] for entry in wanted if entry in self._known}
        fresh: dict[Entry, Symbols] = {}
        for entry, symbols in wanted.items():
            asked = known[entry][1] if entry in known else frozenset()
            needed = None if asked is None or symbols is None else asked | symbols
            if all(entry) and (needed != asked or entry not in known):
                fresh[entry] = needed
        changes = map_in_parallel(partial(_read_and_compare, self._git), list(fresh.items()))
        known |= {entry: (change, fresh[entry]) for entry, change in zip(fresh, changes, strict=True)}
        self._known |= known
        return {entry: change for entry, (change, _) in known.items()}


def _comparable(entry: Entry) -> bool:
    old, new = entry
    return bool(old and new and old.is_file and old.mode == new.mode and old.id != new.id)


def _read_and_compare(git: Git, entries: Sequence[tuple[Entry, Symbols]]) -> list[Change]:
    files = (blob for entry, _ in entries if _comparable(entry) for blob in entry if blob)
    contents = git.read(files, limits.ANALYSED_FILE_BYTES)
    return [_compared(entry, contents, symbols) for entry, symbols in entries]


def _compared(entry: Entry, contents: dict[str, bytes], symbols: Symbols) -> Change:
    old, new = entry
    assert old
    assert new
    if (old.id, old.mode) == (new.id, new.mode):
        return Change(path_of(old), "cosmetic")
    if not _comparable(entry):
        return Change(path_of(old))
    from handlers.checkout.syntax import compare

    return compare(path_of(old), contents[old.id], contents[new.id], symbols=symbols)


def path_of(blob: Blob) -> str:
    """No citation can be as long as a path past the limit, so its nearest folder that fits stands for it."""
    path = normal_path(blob.path.encode(errors="replace").decode())
    return path if is_storable(path) else max(filter(is_storable, lineage(path)), key=len)
