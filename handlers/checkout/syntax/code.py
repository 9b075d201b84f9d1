"""Compares two versions of a file of source code."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from handlers.checkout.syntax.declarations import declared_in
from handlers.checkout.syntax.language import Language, Role
from handlers.checkout.syntax.outline import outline
from handlers.checkout.syntax.touched import touched_names
from handlers.checkout.syntax.unit import Scope, Unit
from handlers.wiki.citations.change import Change

# The members of a larger value are not listed, so any edit of its file flags a page that cites one of them.
MAX_LISTED_VALUE_BYTES = 20_000

# The last number tells units of one name apart, because the last definition or the first overload wins.
Identity = tuple[Scope, tuple[str, ...], Role, int]


def compare_code(path: str, before: str, after: str, language: Language, *, symbols: Collection[str] | None) -> Change:
    old, new = outline(before.rstrip() + "\n", after.rstrip() + "\n", language)
    if _is_same_code(old, new, language):
        return Change(path, "cosmetic")
    changed = _changed_units(dict(_identified(old)), dict(_identified(new)))
    edited = {name for unit in changed if unit.role == "function" for name in (*unit.scope, *unit.names)}
    affected, intact = _sorted_symbols(old, changed, symbols)
    return Change(path, affected=affected, intact=intact, names=touched_names(before, after, edited))


def _sorted_symbols(
    old: list[Unit], changed: set[Unit], cited: Collection[str] | None
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Sorts the symbols of the old version into the affected and the intact. It stops once none is left intact."""
    symbols = {unit: _symbols(unit) for unit in old} if cited is None else _cited_symbols(old, cited)
    known = {symbol for names in symbols.values() for symbol in names}
    intact = set(known)
    if known:
        from handlers.checkout.syntax.affected import affected_units

        for unit in affected_units({*old, *changed}, changed):
            intact.difference_update(symbols.get(unit) or _dotted_names(unit))
            if not intact:
                break
    return tuple(sorted(known - intact)), tuple(sorted(intact))


def _cited_symbols(units: list[Unit], cited: Collection[str]) -> dict[Unit, list[str]]:
    """Lists the symbols whose last name is cited. A unit is read closely only if it has such a name."""
    names = {symbol.rpartition(".")[2] for symbol in cited}
    likely = (
        unit for unit in units if any(name in (*unit.scope, *unit.names) or name in unit.source for name in names)
    )
    return {unit: [symbol for symbol in _symbols(unit) if symbol.rpartition(".")[2] in names] for unit in likely}


def _is_same_code(old: list[Unit], new: list[Unit], language: Language) -> bool:
    if len(old) != len(new):
        return False
    if language.layout.imports_are_unordered:
        old, new = (sorted(side, key=_import_order) for side in (old, new))
    return all(map(Unit.equals, old, new))


def _import_order(unit: Unit) -> tuple[Scope, list[str]]:
    """Sorts the imports, and leaves all other units in their order."""
    if unit.role != "import":
        return (), []
    return unit.scope, list(unit.names) or re.findall(r"\w+", unit.code)


def _identified(units: Iterable[Unit]) -> Iterator[tuple[Identity, Unit]]:
    seen: Counter[object] = Counter()
    for unit in units:
        name = (unit.scope, unit.names, unit.role)
        seen[name] += 1
        yield (*name, seen[name]), unit


def _changed_units(old: dict[Identity, Unit], new: dict[Identity, Unit]) -> set[Unit]:
    """Returns the units that were added, removed, edited or moved, in both of their versions."""
    kept = {identity for identity in old.keys() & new.keys() if old[identity].equals(new[identity])}
    kept = {identity for identity, _ in set(_places(old, kept)) & set(_places(new, kept))}
    return {unit for side in (old, new) for identity, unit in side.items() if identity not in kept}


def _places(units: dict[Identity, Unit], kept: set[Identity]) -> Iterator[tuple[Identity, tuple[int, int]]]:
    """Counts the statements, and the namesakes, above each unit. Those run in order, so moving past one matters."""
    statements: Counter[Scope] = Counter()
    namesakes: Counter[object] = Counter()
    for identity, unit in units.items():
        if identity in kept:
            yield identity, (statements[unit.scope], namesakes[identity[:2]])
            statements[unit.scope] += unit.role in ("statement", "variable") or not unit.names
            namesakes[identity[:2]] += 1


def _symbols(unit: Unit) -> list[str]:
    """Lists what a page can cite in a unit. A nested function or a struct's field shares the unit's fate."""
    symbols, node = _dotted_names(unit), unit.node
    if node and unit.role in ("function", "constructor"):
        nested = re.findall(unit.language.nested_name, unit.code)
        return symbols + [f"{symbols[-1]}.{name}" for name in nested if name not in unit.names]
    if node and node.end_byte - node.start_byte <= MAX_LISTED_VALUE_BYTES:
        return symbols + [name for name, _ in declared_in(node, unit.language, "".join(f"{s}." for s in unit.scope))]
    return symbols


def _dotted_names(unit: Unit) -> list[str]:
    """Returns the names of the classes around a unit, which are affected with it, and then its own."""
    around = [".".join(unit.scope[: depth + 1]) for depth in range(len(unit.scope))]
    return around + [".".join((*unit.scope, name)) for name in unit.names]
