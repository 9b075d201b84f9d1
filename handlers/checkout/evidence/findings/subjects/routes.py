"""Routes of a web server. A parameter matches any other, however it is named or written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from handlers.checkout.evidence.findings.source import Source, is_test, occurrences, words_in
from handlers.checkout.evidence.findings.subjects.subject import Subject
from handlers.wiki.pages.assessment import FindingKind

METHODS = "GET|POST|PUT|PATCH|DELETE"
_PARAMETER = re.compile(r"[{<\[:$*%]|\\\(|\(\?|^\d+$")
_LITERAL_START = re.compile(r"""[^\s"'`]*$""")
_LITERAL_END = re.compile(r"""[^\s"'`?#]*""")
_SERVES = re.compile(
    rf"(?i)(?:{METHODS}|route|path|mapping|handle|handlefunc|url|prefix|mount|use|case|==)\W{{1,8}}(?:\w+ )?$"
)
_CALLS = re.compile(r"(?i)(?:requests|httpx|axios|client|session|http)\.(?:get|post|put|patch|delete)\W+$|fetch\(")
# A route is a string of its own, or a line of a file of routes. One in a longer text is an example.
_OPENS_ROUTE = re.compile(rf"""["'`]$|(?:["'`]|^\s*)(?:{METHODS}) +$""")
_METHOD = re.compile(rf"""(?i)(?:[.@\[]|Map|Http|^\s*)({METHODS})(?:Mapping)?[ (]+["'`]$""")


def segments(route: str) -> tuple[str, ...]:
    return tuple("*" if _PARAMETER.search(part) else part for part in route.strip("^$").split("/") if part)


@dataclass(frozen=True)
class Route(Subject):
    method: str = ""

    @property
    def _last_word(self) -> str:
        return next(part for part in reversed(segments(self.text)) if part != "*")

    @property
    def spellings(self) -> list[set[bytes]]:
        return [words_in(self._last_word)]

    def kind(self, source: Source, place: int) -> FindingKind:
        return "route"

    def places(self, source: Source) -> Iterator[int]:
        """The code may hold only the route's end, under a prefix, or its start, as the prefix of other routes."""
        wanted = segments(self.text)
        fixed = wanted[: len(wanted) - wanted[::-1].index(self._last_word)]
        for place in occurrences(source.code, self._last_word, "_-"):
            opening, literal = _literal_at(source, place)
            found, method = segments(literal), _METHOD.search(opening)
            if ("/" not in literal and not _SERVES.search(opening)) or not found:
                continue
            if method and self.method and method[1].upper() != self.method:
                continue
            is_group = not self.method and wanted == found[: len(wanted)] and wanted == fixed
            if _same_end(found, wanted) or is_group or (not method and _same_end(found, fixed)):
                yield place

    def is_declared(self, source: Source, place: int) -> bool:
        opening, literal = _literal_at(source, place)
        is_served = _SERVES.search(opening[-60:]) and not _CALLS.search(opening) and not is_test(source.path)
        is_route = "/" in literal and "://" not in literal and _OPENS_ROUTE.search(opening)
        return bool(is_served and is_route and _same_end(segments(literal), segments(self.text)))


def _literal_at(source: Source, place: int) -> tuple[str, str]:
    """The line before the text around this place, and that text."""
    before, rest = source.around(place)
    start, end = _LITERAL_START.search(before[-150:]), _LITERAL_END.match(rest)
    assert start
    assert end
    # A call that is broken over lines has its name on the line above.
    opening = source.code[max(place - len(before) - 60, 0) : place - len(start[0])]
    return re.sub(r"\(\s+", "(", opening).rpartition("\n")[2], start[0] + end[0]


def _same_end(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    return all(a == b or "*" in (a, b) for a, b in zip(one[::-1], other[::-1], strict=False)) and (
        (one[-1] == "*") == (other[-1] == "*")
    )
