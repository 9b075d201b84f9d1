"""Follows the ties from the changed units to every unit that they may affect."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, cached_property

from handlers.checkout.syntax.dependencies import NAME, Key, declared_keys, influence, is_constant, used_keys
from handlers.checkout.syntax.state import WholeFile, shared_state
from handlers.checkout.syntax.unit import Scope, Unit


def affected_units(units: Collection[Unit], changed: Collection[Unit]) -> Iterator[Unit]:
    """Yields the changed units, what they use, what uses them, and what shares state with any of those.

    `units` holds those of both versions, because a removed tie counts as much as an added one. The cheapest to
    find come first, and a unit may come more than once.
    """
    yield from changed
    # Code can use some imported names, such as a trait, without naming them. Such a name now has another source.
    imports = (unit for unit in changed if unit.role == "import")
    implicit = [name for unit in imports for name in unit.names if re.fullmatch(unit.language.implicit_import, name)]
    try:
        if len(implicit) > len(set(implicit)) or any(influence(unit) == "file" for unit in changed):
            raise WholeFile
        yield from _Graph(units).affected_by(changed)
    except WholeFile:
        yield from units


class _Graph:
    def __init__(self, units: Collection[Unit]) -> None:
        self._units = units
        self._uses = cache(used_keys)
        self._declarers: dict[Key, list[Unit]] = defaultdict(list)
        self._members: dict[Scope, list[Unit]] = defaultdict(list)
        self._called: set[Key] = set()
        self._followed: set[Key] = set()
        self._state: set[Key] = set()
        for unit in units:
            for key in declared_keys(unit):
                self._declarers[key].append(unit)
            for depth in range(len(unit.scope) + 1):
                self._members[(*unit.scope, *unit.names)[: depth + 1]].append(unit)

    def affected_by(self, changed: Collection[Unit]) -> Iterator[Unit]:
        # An import that the file never names is there for its effect, and such a constant is there for a framework.
        for unit in (one for one in changed if one.role == "import" or (is_constant(one) and not one.scope)):
            if not any(self._users(Key("declared", name, unit.scope)) for name in unit.names):
                raise WholeFile
        # A page about a function also tells how it is called, so what the changed units use is affected too.
        callees: set[Unit] = set()
        yield from _reachable(changed, self._callees, callees)
        users: set[Unit] = set()
        yield from _reachable(changed, self._dependants, users)
        yield from _reachable((one for unit in callees for one in self._sharers(unit)), self._dependants, users)
        yield from (unit for key in self._state if key.kind == "declared" for unit in self._declarers[key])

    @cached_property
    def _with_word(self) -> dict[str, list[Unit]]:
        """Only a unit that has a word can use it, so most units are never read more closely than this."""
        with_word = defaultdict(list)
        for unit in self._units:
            source = " ".join([unit.source, *unit.scope, unit.container.source if unit.container else ""])
            for word in {*re.findall(NAME, source), *([""] if re.search(unit.language.reflection, source) else [])}:
                with_word[word].append(unit)
        return with_word

    def _callees(self, unit: Unit) -> Iterator[Unit]:
        return (one for key in _new(self._uses(unit), self._called) for one in self._declarers[key])

    def _dependants(self, unit: Unit) -> Iterator[Unit]:
        yield from self._neighbours(unit)
        yield from (user for key in _new(declared_keys(unit), self._followed) for user in self._users(key))
        yield from self._sharers(unit)

    def _users(self, key: Key) -> list[Unit]:
        return [unit for unit in self._with_word[key.name] if key in self._uses(unit)]

    def _neighbours(self, unit: Unit) -> list[Unit]:
        """Finds what an affected unit affects in turn without being named by it."""
        extent = influence(unit)
        if extent == "file" and not re.fullmatch(unit.language.inert_statement, unit.code):
            raise WholeFile
        if extent == "class":
            # The class around a class counts too, for settings in a nested `Meta` or `Config`.
            return self._members.pop(unit.scope[:1] if unit.role == "variable" else unit.scope, [])
        is_type = unit.role in ("class", "namespace", "extension", "type")
        return self._members.pop((*unit.scope, *unit.names[:1]), []) if is_type else []

    def _sharers(self, unit: Unit) -> list[Unit]:
        """A constructor is left out, because it runs before anything else can change its object."""
        has_code = unit.role in ("function", "constructor", "variable")
        return [
            user
            for key in _new(shared_state(unit, self._declarers) if has_code else (), self._state)
            for user in self._users(key)
            if user.role != "constructor" or (key.kind == "declared" and key.scope != user.scope)
        ]


def _reachable(start: Iterable[Unit], step: Callable[[Unit], Iterable[Unit]], found: set[Unit]) -> Iterator[Unit]:
    """Yields each unit that is not yet among those found, and adds it."""
    waiting = [start]
    for units in waiting:
        for unit in units:
            if unit not in found:
                found.add(unit)
                yield unit
                waiting.append(step(unit))


def _new(keys: Iterable[Key], seen: set[Key]) -> set[Key]:
    """Returns the keys that are not yet among those seen, and adds them. Following each once keeps the work linear."""
    seen |= (new := set(keys) - seen)
    return new
