"""Compares two versions of a JSON, YAML or TOML file, key by key.

Each reader returns values that are equal only when the data is. A mapping is a tuple of pairs, which keeps the order
of its keys and their duplicates. A sequence is a list.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from hashlib import blake2b
from typing import Any, NamedTuple

from handlers.checkout.syntax.comments import directives
from handlers.checkout.syntax.language import Unreadable
from handlers.checkout.syntax.touched import touched_names
from handlers.wiki.citations.change import Change

MAX_YAML_DEPTH = 100
# Keys are listed level by level, and the level that would pass this many characters is left out with all below it.
MAX_KEY_CHARS = 50_000

# Without its quotes, such a scalar is something other than text to some YAML reader.
_MAY_NOT_BE_TEXT = re.compile(
    r"(?is)[-+.]*+\d[-+.:\w ]*+|[-+]?\.(?:inf|nan)|y|n|yes|no|on|off|true|false|null|~|:\w+|<<|=|"
)
# This also finds ` #` within a string, which can only add a flag.
_COMMENT = re.compile(r"(?m)^[ \t-]*+([\w.-]*+).*?(?<!\S)(#.*)")
# Such a value may take in another part of the file, as `$ref`, `${name}` and `{{ name }}` do.
_REFERENCE = re.compile(r"\$[{(A-Za-z]|\{\{|%\(|\b(?:npm|pnpm|yarn|bun) run\b|!(?:Ref|Sub|GetAtt|reference)\b")


class Data(NamedTuple):
    documents: list[object]
    directives: list[object]


def compare_data(path: str, before: str, after: str, read: Callable[[str], Data], *, with_keys: bool) -> Change:
    try:
        old, new = read(before), read(after)
    except ValueError as error:
        raise Unreadable from error
    if old == new:
        return Change(path, "cosmetic")
    affected: list[str] = []
    intact: list[str] = []
    old_level, new_level, room = {"": old.documents}, {"": new.documents}, MAX_KEY_CHARS
    while with_keys and (old_level or new_level):
        old_level, new_level = _children(old_level), _children(new_level)
        keys = old_level.keys() | new_level.keys()
        if (room := room - sum(map(len, keys))) < 0:
            break
        for key in keys:
            is_same = old.directives == new.directives and old_level.get(key) == new_level.get(key)
            (intact if is_same and not _REFERENCE.search(repr(old_level[key])) else affected).append(key[1:])
    return Change(
        path, affected=tuple(sorted(affected)), intact=tuple(sorted(intact)), names=touched_names(before, after)
    )


def _children(level: dict[str, list[object]]) -> dict[str, list[object]]:
    """Returns the values one level down, by their dotted keys. A key has several when it is repeated."""
    children = defaultdict(list)
    for parent, values in level.items():
        for key, child in (pair for value in values if isinstance(value, tuple) for pair in value):
            children[f"{parent}.{str(key).partition(chr(0))[0]}"].append(child)
    return children


def _json(source: str) -> Data:
    """Numbers stay as their digits, which keeps 1, 1.0 and true apart."""
    return Data([json.loads(source, object_pairs_hook=tuple, parse_int=_digits, parse_float=_digits)], [])


def _digits(number: str) -> bytes:
    return number.lower().encode()


def _toml(source: str) -> Data:
    import tomllib

    def typed(value: object) -> object:
        if isinstance(value, dict):
            return tuple((key, typed(item)) for key, item in value.items())
        return [typed(item) for item in value] if isinstance(value, list) else repr(value)

    return Data([typed(tomllib.loads(source.rstrip(" \n")))], _directives(source))


def _yaml(source: str) -> Data:
    """An alias stands for a digest of its anchor's value, so a file that multiplies itself costs only its length."""
    import yaml

    anchors: dict[str, str] = {}
    versions: list[object] = []
    stack: list[tuple[Any, list[object]]] = [(None, [])]
    try:
        for event in yaml.parse(source, Loader=yaml.CSafeLoader):
            if isinstance(event, yaml.CollectionStartEvent):
                stack.append((event, []))
            elif isinstance(event, yaml.AliasEvent):
                stack[-1][1].append(f"\0*{event.anchor} {anchors.get(event.anchor or '')}")
            elif isinstance(event, yaml.ScalarEvent | yaml.CollectionEndEvent):
                start, items = (event, []) if isinstance(event, yaml.ScalarEvent) else stack.pop()
                stack[-1][1].append(value := _yaml_value(start, items, isinstance(start, yaml.MappingStartEvent)))
                if start.anchor:
                    reference = "${}" if _REFERENCE.search(written := repr(value)) else ""
                    anchors[start.anchor] = blake2b(written.encode()).hexdigest() + reference
            elif isinstance(event, yaml.DocumentStartEvent) and event.version:
                versions.append(event.version)
            if len(stack) > MAX_YAML_DEPTH:
                raise Unreadable
    except yaml.YAMLError as error:
        raise Unreadable from error
    return Data(stack[0][1], versions + _directives(source))


def _yaml_value(start: Any, items: list[object], is_mapping: bool) -> object:
    value: object = items
    if hasattr(start, "value"):
        value = f"{start.value}\0quoted" if start.style and _MAY_NOT_BE_TEXT.fullmatch(start.value) else start.value
    elif is_mapping:
        # A mapping as a key is `{{ a template }}`, and the file is not YAML until that is filled in.
        if any(isinstance(key, tuple) for key in items[::2]):
            raise Unreadable
        value = tuple(zip(items[::2], items[1::2], strict=True))
    return {start.tag: value} if start.tag else value


def _directives(source: str) -> list[object]:
    """Returns the comments that are not prose, each with the key on its line."""
    comments = _COMMENT.findall(source.rstrip()) if "#" in source else []
    return [(key, words) for key, comment in comments if (words := directives(comment.rstrip("\"',")))]


READERS: dict[str, Callable[[str], Data]] = {".json": _json, ".toml": _toml, ".yaml": _yaml, ".yml": _yaml}
