"""Symbols that a diff moved from one file to another."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache

from handlers.checkout.evidence.findings.declarations import is_defined, is_within
from handlers.checkout.evidence.findings.search import Loss, Today
from handlers.checkout.evidence.findings.source import Source, is_code, is_test, occurrences, read_sources
from handlers.checkout.evidence.findings.subjects.names import Member
from handlers.checkout.git.history import History
from handlers.checkout.git.repository import Blob, Entry, Git


def moved_symbols(git: Git, entries: Sequence[Entry], cited: Iterable[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """The new path of each cited (path, symbol) that left its file, if exactly one other file gained it.

    A file that was renamed with the symbol in it counts as a move of the file, not of the symbol.
    """
    by_path = {entry.old.path: entry for entry in entries if entry.old}
    suspects = {(path, symbol) for path, symbol in cited if path in by_path}
    blobs = {blob for path, _ in suspects for blob in by_path[path] if blob}
    sources = dict(read_sources(git, blobs))
    left = [(path, symbol) for path, symbol in suspects if _gain(by_path[path], symbol, sources) < 0]
    others = [entry for entry in entries if left and entry.new and is_code(entry.new.path)]
    sources |= read_sources(git, {blob for entry in others for blob in entry if blob} - blobs)
    moved = {}
    for path, symbol in left:
        homes = [entry.new.path for entry in others if entry.new and _gain(entry, symbol, sources) > 0]
        homes = [home for home in homes if is_test(path) or not is_test(home)]
        if len(homes) == 1:
            moved[path, symbol] = homes[0]
    return moved


def follow_symbols(git: Git, history: History, cited: Iterable[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """Where each cited (path, symbol) is today, for those that have moved to another file at any time."""
    homes = {(path, symbol): path for path, symbol in cited}
    for step in reversed(history.steps):
        if touched := {(home, symbol) for (_, symbol), home in homes.items() if home in step.entries}:
            entries = git.diff(step.before, step.after)
            renamed = {old.path: new.path for old, new in entries if old and new}
            moved = moved_symbols(git, entries, touched)
            homes = {key: moved.get((home, key[1])) or renamed.get(home, home) for key, home in homes.items()}
    return {(path, symbol): home for (path, symbol), home in homes.items() if home != path}


def absent_symbols(git: Git, files: Mapping[str, Blob], cited: Collection[tuple[str, str]]) -> set[tuple[str, str]]:
    """The cited (path, symbol) pairs whose file does not define the symbol."""
    read = read_sources(git, {files[path] for path, _ in cited if path in files})
    sources = {blob.path: source for blob, source in read}
    return {(path, symbol) for path, symbol in cited if path not in sources or not _defines(sources[path], symbol)}


def lives_on(git: Git, member: Member, history: History, loss: Loss, today: Today, files: Mapping[str, Blob]) -> bool:
    """Tells whether a member that left its owner only moved to another file, or is inherited."""
    old = loss.source
    holders = {path for path, words in today.words.items() if member.text.encode() in words and not is_test(path)}
    if not holders:
        return False
    sources = {
        blob.path: source
        for blob, source in read_sources(git, (files[path] for path in {*holders, old.path} & set(files)))
    }
    headers = (
        source.around(place)[1]
        for source in (old, sources.get(old.path, old))
        for place in occurrences(source.code, member.owner)
        if is_defined(source, place, member.owner)
    )
    bases = {base for header in headers for base in re.findall(r"\b[A-Z]\w+", header)} - {member.owner}
    if any(Member(member.text, base).declaration(sources[path]) is not None for base in bases for path in holders):
        return True
    entries = [entry for entry in history.diff(loss.step) if entry.new and entry.new.path in holders]
    versions = dict(read_sources(git, (blob for entry in entries for blob in entry if blob)))
    return any(_gain(entry, member.text, versions) > 0 for entry in entries)


def _gain(entry: Entry, symbol: str, sources: Mapping[Blob, Source]) -> int:
    """It is 1 if the file gained the symbol, and -1 if it lost it."""
    old, new = (bool(blob and blob.is_file and _defines(sources[blob], symbol)) for blob in entry)
    return new - old


@lru_cache(maxsize=64)
def _definitions(source: Source) -> list[str] | None:
    """The parser is exact, where it knows the language."""
    from handlers.checkout.syntax.definitions import definitions

    parsed = definitions(source.path, source.text)
    return None if parsed is None else [definition.name for definition in parsed]


def _defines(source: Source, symbol: str) -> bool:
    *owners, name = symbol.split(".")
    if name.encode() not in source.words:
        return False
    if (parsed := _definitions(source)) is not None:
        return any(f".{defined}".endswith(f".{symbol}") for defined in parsed)
    places = [place for place in occurrences(source.code, name) if is_defined(source, place, name)]
    return any(not owners or is_within(source, place, owners[-1]) for place in places)
