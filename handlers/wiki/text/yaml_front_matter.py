"""Front matter in YAML. It is a module of its own because PyYAML is slow to load, and most requests never need it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from handlers.errors import Invalid

# Cursor writes `globs: **/*.ts` and `description: Rules: all` without the quotes that YAML needs. Such a `*` or `:` is
# hidden from the parser behind a character that no text holds, so that every position stays as it is.
_STAR = re.compile(r"\*(?![\w-]++(?:[\s,\]}]|$))")
_DESCRIPTION = re.compile(r"(description: (?<![^\r\n]description: ))(\w[^\r\n]*)")
_HIDDEN_STAR, _HIDDEN_COLON = "\ufdd0", "\ufdd1"
_NULLS = {"", "~", "null", "Null", "NULL"}
_MAX_DEPTH = 30

# A top-level key, its value, and where the value starts and ends.
Field = tuple[Any, Any, int, int]


def read(source: str, lines_above: int) -> list[Field]:
    try:
        return list(_Reader(source).fields())
    except (yaml.YAMLError, UnicodeError) as error:
        raise Invalid(_explain(error, lines_above)) from None


def strings(source: str) -> Iterator[tuple[str, int, int]]:
    """Yields each string, and where it starts and ends."""
    scalars = (event for event in _events(source) if hasattr(event, "value"))
    return ((_revealed(event.value), event.start_mark.index, event.end_mark.index) for event in scalars)


def write(fields: Mapping[str, Any]) -> str:
    return yaml.dump(dict(fields), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30)


def _events(source: str) -> Iterator[Any]:
    source = _DESCRIPTION.sub(lambda line: line[1] + line[2].replace(":", _HIDDEN_COLON), source)
    return iter(yaml.CSafeLoader(_STAR.sub(_HIDDEN_STAR, source)).get_event, None)


def _revealed(value: str) -> str:
    return value if value.isascii() else value.replace(_HIDDEN_STAR, "*").replace(_HIDDEN_COLON, ":")


class _Reader:
    """Builds values from parser events: libyaml's own composer overflows the stack on deep nesting.

    An alias shares its anchor's value rather than copying it, so an alias bomb costs nothing.
    """

    def __init__(self, source: str) -> None:
        self._events = _events(source)
        self._anchors: dict[str | None, Any] = {}
        self._end = 0

    def fields(self) -> Iterator[Field]:
        for event in self._events:
            if isinstance(event, yaml.MappingStartEvent):
                for child in self._children():
                    key = self._value(child, 1)
                    first = next(self._events)
                    value = self._value(first, 1)
                    if key == "<<":
                        raise Invalid("the front matter uses a YAML merge key (<<); write the keys out")
                    yield key, value, first.start_mark.index, self._end
            elif isinstance(event, yaml.NodeEvent) and self._value(event, 1) is not None:
                raise Invalid("the front matter is not a list of `key: value` lines")

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _value(self, event: Any, depth: int) -> Any:
        if depth > _MAX_DEPTH:
            raise Invalid(f"the front matter is nested more than {_MAX_DEPTH} deep")
        self._end = event.end_mark.index
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in _NULLS else _revealed(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(child, depth + 1) for child in self._children()]
        elif isinstance(event, yaml.MappingStartEvent):
            items = [self._value(child, depth + 1) for child in self._children()]
            value = {key: item for key, item in zip(items[::2], items[1::2], strict=True) if isinstance(key, str)}
        elif event.anchor in self._anchors:
            return self._anchors[event.anchor]
        else:
            raise yaml.MarkedYAMLError(problem="undefined alias", problem_mark=event.start_mark)
        self._anchors[event.anchor] = value
        return value


def _explain(error: Exception, lines_above: int) -> str:
    if not isinstance(error, yaml.MarkedYAMLError) or not error.problem_mark:
        return "the front matter holds a character that YAML does not allow"
    return (
        f"the front matter is not valid YAML at line {error.problem_mark.line + lines_above + 1}: "
        f"{error.problem} (indent with spaces, and quote a value that holds ': ' or starts with [)"
    )


class _Dumper(yaml.SafeDumper):
    """Quotes all but the plainest strings, so that YAML 1.1 and 1.2 readers agree on each."""


def _represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    plain = re.fullmatch(r"[A-Za-z][\w./-]+", text, re.ASCII)
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style=None if plain else '"')


_Dumper.add_representer(str, _represent_text)
