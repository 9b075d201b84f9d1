"""A pattern that finds one kind of secret."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

MARK = "[REDACTED:"


class Secret(NamedTuple):
    start: int
    end: int
    kind: str


class Rule(NamedTuple):
    """The pattern's last matching group is the secret, if `accepts` agrees.

    A pattern is compiled and run only when the text holds one of its `hints`, which are in lower case and separated
    by `|`. Most texts therefore cost a few substring searches. To keep time linear, every repeat in a pattern is
    bounded, or can start only where its run of characters starts.
    """

    kind: str
    hints: str
    pattern: str
    accepts: Callable[[str], bool] = bool


def apply(rules: Iterable[Rule], text: str, lowered: str) -> Iterator[Secret]:
    for rule in rules:
        if any(map(lowered.__contains__, rule.hints.split("|"))):
            for match in re.finditer(rule.pattern, text, re.ASCII | re.MULTILINE):
                group = match.lastindex or 0
                is_marked = MARK in match[group] or text.endswith(MARK, 0, match.start(group))
                if not is_marked and rule.accepts(match[group]):
                    yield Secret(*match.span(group), rule.kind)
