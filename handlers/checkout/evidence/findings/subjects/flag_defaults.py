"""The value that a command-line flag has when it is not given."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import filterfalse

from handlers.checkout.evidence.findings.source import Source
from handlers.checkout.evidence.findings.subjects.flags import Flag, attribute_above
from handlers.checkout.evidence.findings.subjects.subject import Ownership
from handlers.checkout.evidence.findings.subjects.values import LITERAL, Value, plain_value

_CALL_CHARS = 1_000
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
_WHOLE_LITERAL = rf"({LITERAL})(?=\s*+(?:[,)}}\]]|$))"
# As in `default=8080`, `default: 8080` and `default_value_t = 8080`.
NAMED_DEFAULT = re.compile(rf"default(?:_value\w*+)? ?[=:] ?{_WHOLE_LITERAL}")
_OF_PARAMETER = re.compile(rf"\w++: [^=\n]{{1,100}}= (?:[\w.]*Option\(\s*+)?{_WHOLE_LITERAL}")
# From inside the string that names the flag to the end of its call.
_REST_OF_CALL = re.compile(rf"""[^"'\n]*+["']((?:{_STRING}|\((?:{_STRING}|[^()])*+\)|[^()"'])*+\))""")
_PIECE = re.compile(rf"\b{NAMED_DEFAULT.pattern}|,\s*+{_WHOLE_LITERAL}|{_STRING}|\[[^\[\]]*+\]|\([^()]*+\)")
_SHORT_NAME_OR_HELP = re.compile(r"""["'](?:-.*|.?["']|.* .*)""")


@dataclass(frozen=True)
class FlagDefault(Value):
    """`name` is the flag, with its dashes."""

    @property
    def name_spellings(self) -> list[set[bytes]]:
        return Flag(self.name).spellings

    @property
    def traces(self) -> list[set[bytes]]:
        """The default may stand on a line of its own."""
        return self._value_spellings

    def may_be_in(self, lines: Source) -> bool:
        named = map(plain_value, NAMED_DEFAULT.findall(lines.code))
        return plain_value(self.text) in named or Flag(self.name).may_be_in(lines)

    def ownership(self, source: Source, place: int) -> Ownership:
        return Ownership.LIKELY

    def values(self, source: Source) -> Iterator[tuple[int, str]]:
        flag = Flag(self.name)
        for place in flag.places(source):
            if flag.is_declared(source, place) and (literal := _default_at(source, place)):
                yield place, literal.strip("\"'")


def _default_at(source: Source, place: int) -> str | None:
    code = source.code[place : place + _CALL_CHARS]
    if derived := NAMED_DEFAULT.search(attribute_above(source, place)) or _OF_PARAMETER.match(code):
        return derived[1]
    if not (call := _REST_OF_CALL.match(code)):
        return None
    pieces = _PIECE.findall(call[1])
    named, unnamed = ([piece[side] for piece in pieces if piece[side]] for side in (0, 1))
    # Go and JavaScript give a default without a name, beside the help. In Python such a string names a parameter.
    if named or len(unnamed) < 2 or source.path.endswith(".py"):
        return named[0] if named else None
    return next(filterfalse(_SHORT_NAME_OR_HELP.match, unnamed), None)
