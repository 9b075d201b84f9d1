"""The value that a command-line flag has when it is not given."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from handlers.checkout.evidence.findings.source import STRING, Source
from handlers.checkout.evidence.findings.subjects.flags import Flag, attribute_above
from handlers.checkout.evidence.findings.subjects.subject import Ownership
from handlers.checkout.evidence.findings.subjects.values import LITERAL, Value, plain_value

_CALL_CHARS = 1_000
_WHOLE_LITERAL = rf"({LITERAL})(?=\s*+(?:[,)}}\]]|$))"
# As in `default=8080`, `default: 8080` and `default_value_t = 8080`.
NAMED_DEFAULT = re.compile(rf"default(?:_value\w*+)? ?[=:] ?{_WHOLE_LITERAL}")
_OF_PARAMETER = re.compile(rf"\w++: [^=\n]{{1,100}}= (?:[\w.]*Option\(\s*+)?{_WHOLE_LITERAL}")
_END_OF_NAME = re.compile(r"""[^"'\n]*+["']""")
# An option in braces, as yargs has them, counts as an argument.
_ARGUMENT = re.compile(rf""",[\s{{]*+((?:{STRING}|[(\[](?:{STRING}|[^()\[\]])*+[)\]]|[^,()\[\]"'])++)""")


@dataclass(frozen=True)
class FlagDefault(Value):
    """`name` is the flag, with its dashes."""

    @property
    def name_spellings(self) -> list[set[bytes]]:
        return Flag(self.name).spellings

    @property
    def spellings(self) -> list[set[bytes]]:
        """Any file with the flag may hold it. The spellings with the value let a removed value lead to it too."""
        return [*self.name_spellings, *super().spellings]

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
        """The value is empty where the default cannot be read."""
        flag = Flag(self.name)
        declared = (place for place in flag.places(source) if flag.is_declared(source, place))
        return ((place, _default_at(source, place)) for place in declared)

    def places(self, source: Source) -> Iterator[int]:
        """A default that cannot be read may be the one that the page states."""
        return (place for place, value in self.values(source) if plain_value(value) in {"", plain_value(self.text)})

    def is_declared(self, source: Source, place: int) -> bool:
        return bool(_default_at(source, place))


def _default_at(source: Source, place: int) -> str:
    code = source.code[place : place + _CALL_CHARS]
    arguments = list(_later_arguments(code))
    # Go gives the default just before the help, and JavaScript's commander after it.
    by_place = arguments[-2:-1] if source.path.endswith(".go") else arguments[1:][-1:]
    readings = [
        NAMED_DEFAULT.search(attribute_above(source, place)),
        _OF_PARAMETER.match(code),
        *map(NAMED_DEFAULT.match, arguments),
        *(re.fullmatch(f"({LITERAL})", one) for one in by_place if not source.path.endswith(".py")),
    ]
    return next((reading[1].strip("\"'") for reading in readings if reading), "")


def _later_arguments(code: str) -> Iterator[str]:
    """`code` starts inside the string that names the flag."""
    previous = _END_OF_NAME.match(code)
    while previous and (previous := _ARGUMENT.match(code, previous.end())):
        yield previous[1].strip()
