"""Where the files, folders and cited symbols that a push moved are now."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from handlers.checkout.evidence.push import Push
from handlers.wiki import limits
from handlers.wiki.citations.citation import targets
from handlers.wiki.citations.paths import is_storable, lineage, normal_path


@lru_cache(maxsize=1)
def moves_in(push: Push) -> dict[str, str]:
    """The present path for each one that the push left empty."""
    steps = [*(commit.entries for commit in push.commits.values() if commit.id in push.mainline), push.entries]
    now_at: dict[str, str] = {}
    for entries in reversed(steps):
        renames = ((old, new) for old, new in entries if old and new and old.path != new.path and push.is_code(old))
        now_at |= {old.path: now_at.get(new.path, new.path) for old, new in renames}
    if not now_at:
        return {}
    files = {old: new for old, new in now_at.items() if old not in push.files and new in push.files}
    kept = {folder for parent in {path.rpartition("/")[0] for path in push.files} for folder in lineage(parent)}
    folders = {
        folder: new.removesuffix(rest)
        for old, new in files.items()
        for folder in lineage(old.rpartition("/")[0])
        if folder and folder not in kept and new.endswith(rest := old.removeprefix(folder))
    }
    usable = ((old, new) for old, new in (folders | files).items() if is_storable(old) and is_storable(new))
    return {normal_path(old): normal_path(new) for old, new in islice(usable, limits.PATHS)}


def symbol_moves(push: Push, refs: Iterable[str]) -> dict[str, str]:
    """The present `file#symbol` of each one among these citations that the push moved to another file."""
    cited = {(one.pattern, one.symbol) for ref in refs for one in targets(ref, push.layout.repository) if one.symbol}
    if not cited:
        return {}
    # Slow to load, and most pushes never need it.
    from handlers.checkout.evidence.findings.moves import moved_symbols

    moved = moved_symbols(push.git, push.entries, cited)
    places = ((f"{old}#{symbol}", f"{new}#{symbol}") for (old, symbol), new in moved.items())
    return {old: new for old, new in places if is_storable(new)}
