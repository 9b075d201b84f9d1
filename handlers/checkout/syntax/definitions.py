"""What a file defines, and on which lines."""

import re
from dataclasses import dataclass
from functools import lru_cache

from handlers.checkout.syntax.declarations import declared_in
from handlers.checkout.syntax.language import Language, Unreadable
from handlers.checkout.syntax.languages import language_of
from handlers.checkout.syntax.nodes import Node
from handlers.checkout.syntax.outline import outline
from handlers.checkout.syntax.parsing import parse


@dataclass(frozen=True)
class Definition:
    """A dotted name and its lines, which count from 1, include `end`, and include any decorators."""

    name: str
    start: int
    end: int


@lru_cache(maxsize=4)
def definitions(path: str, text: str) -> list[Definition] | None:
    """Lists functions, types, fields and constants in the file's order, each before those nested in it.

    Local variables and imports are left out. An unknown language, or text that does not parse, gives None.
    """
    if not (language := language_of(path)):
        return None
    try:
        root = parse(text.encode(errors="replace"), language).root_node
    except Unreadable:
        return None
    return [Definition(name, *_lines(node, language)) for name, node in declared_in(root, language)]


def has_symbol(path: str, text: str, symbol: str) -> bool:
    """Tells whether a citation of `symbol` names something in the file. It may be `method` or `Class.method`.

    Definitions cannot decide about an unknown language, or about a name that an import, a macro or an assignment to
    `self` brings in. There it is enough that the name occurs as a word.
    """
    names = symbol.split(".")
    if (found := definitions(path, text)) is None or not (language := language_of(path)):
        return _has_word(text, names[-1])
    if any(f".{definition.name}".endswith(f".{symbol}") for definition in found):
        return True
    if not all(_has_word(text, name) for name in names):
        return False
    if re.search(rf"\.{re.escape(names[-1])}\s*+(?::[^=\n]{{1,200}}+)?=(?!=)", text):
        return True
    try:
        return any(
            _has_word(unit.code, names[-1]) for unit in outline(text, text, language)[0] if unit.role != "function"
        )
    except Unreadable:
        return True


def _has_word(text: str, word: str) -> bool:
    return re.search(rf"(?<![\w$]){re.escape(word)}(?![\w$])", text) is not None


def _lines(node: Node, language: Language) -> tuple[int, int]:
    first = node
    while first.parent and first.parent.type in language.wrappers and first.parent.end_point.row == node.end_point.row:
        first = first.parent
    while (before := first.prev_named_sibling) and before.type in language.prefixes:
        first = before
    return first.start_point.row + 1, node.end_point.row + (node.end_point.column > 0)
