"""The values of named constants, and the versions that a project's manifests ask for."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from handlers.checkout.evidence.findings.declarations import is_defined, is_whole_string, is_within
from handlers.checkout.evidence.findings.source import (
    MANIFEST_MARK,
    Source,
    is_manifest,
    is_sample_of_settings,
    is_test,
    occurrences,
    words_in,
)
from handlers.checkout.evidence.findings.subjects.subject import Ownership, Subject
from handlers.wiki.pages.assessment import FindingKind

LITERAL = r"""-?\d[\d_]*+(?:\.\d++)?|"[^"\\\n]{0,200}+"|'[^'\\\n]{0,200}+'|[Tt]rue|[Ff]alse"""
_EQUALS = r"(?::-| ?:[^=\n]{1,60}=| [\w.]+ =| *+(?::=|[=:,]|\|\||\?\?)| ) *+"
# Of durations only seconds are read, so that a change of unit is never taken for a change of number.
_WRAPPER = r"(?:(?:\w++|[\w.:]+(?:[sS]econds|_secs))\((?:default=|seconds=)?)?"
# A removed line still has its comment.
_VALUE_END = r"(?:[fFdLmu]|\.freeze| ?\* ?time\.Second)?[ \t]*+(?:[;,)}#]|as const|/[/*]|$)"
_ASSIGNMENT = re.compile(rf"""["']?{_EQUALS}{_WRAPPER}({LITERAL}){_VALUE_END}""", re.MULTILINE)
_BARE_ASSIGNMENT = re.compile(r" *+[:=] *+([\w./:-]++) *+(?:#|$)", re.MULTILINE)
# In these files a value needs no quotation marks, and `30m` is a duration rather than a number with a suffix.
_BARE_VALUES = (".yml", ".yaml", ".ini", ".properties", ".sh")
PRERELEASE = r"(?:-(?:alpha|beta|rc|pre|dev|nightly|canary|next)\w*+(?:\.\w++)*+)?"
_PIN = re.compile(
    r"""(?<![\w@./-])([A-Za-z@_][\w@./-]*+)(?:\[[\w,]+\])?["']?[ \t:=(,]*+"""
    rf"""(?:\{{? ?[Vv]ersion ?=)?["' \t^~<>=v]*+(\d++(?:\.\d++)*+{PRERELEASE})"""
)
# What people call the things that manifests name otherwise.
_CALLED = {
    **dict.fromkeys(("requires-python", "python_requires", ".python-version"), "python"),
    **dict.fromkeys(("node.js", "nodejs", ".nvmrc", ".node-version"), "node"),
    **dict.fromkeys(("rust-version", "channel"), "rust"),
    **dict.fromkeys(("java.version", "maven.compiler.release"), "java"),
    "__version__": "version",
    "swift-tools-version": "swift",
    ".ruby-version": "ruby",
    "postgresql": "postgres",
    "golang": "go",
    "next.js": "next",
    "vue.js": "vue",
}


def plain_value(literal: str) -> str:
    """One spelling of a value, so that `10_000`, `10,000` and `10000.0` are equal."""
    text = literal.strip("\"'")
    if re.fullmatch(r"-?\d[\d_,]{0,30}(?:\.\d{1,30})?", text):
        return f"{Decimal(re.sub('[_,]', '', text)).normalize():f}"
    return text.lower() if text in {"True", "False"} else text


def product_name(word: str) -> str:
    return _CALLED.get(word.lower(), word.lower())


@dataclass(frozen=True)
class Stated(Subject):
    """The page's statement that `name` is `text`."""

    name: str
    # The sentence ties the two together, as in "is 5". A number that only stands near the name is never replaced.
    is_tied: bool = True

    @property
    @abstractmethod
    def name_spellings(self) -> list[set[bytes]]:
        """A file can give the name a value only if it has every word of one of these."""

    @abstractmethod
    def values(self, source: Source) -> Iterator[tuple[int, str]]:
        """Each place where the file gives the name a value, with that value as a page would state it."""

    def places(self, source: Source) -> Iterator[int]:
        return (place for place, value in self.values(source) if plain_value(value) == plain_value(self.text))

    def is_declared(self, source: Source, place: int) -> bool:
        return True


@dataclass(frozen=True)
class Value(Stated):
    """The name may have its owners, as in `server.port`."""

    @property
    def name_spellings(self) -> list[set[bytes]]:
        return [words_in(self.name.rpartition(".")[2])]

    @property
    def spellings(self) -> list[set[bytes]]:
        return [name | value for name in self.name_spellings for value in self._value_spellings]

    @property
    def _value_spellings(self) -> list[set[bytes]]:
        value = plain_value(self.text)
        if re.fullmatch(r"-?\d+", value):
            forms = {value, f"{int(value):_}", f"{value}L", f"{value}f"}
        else:
            forms = {value, value.title()} if value in {"true", "false"} else {self.text}
        return list(map(words_in, forms))

    def may_be_in(self, lines: Source) -> bool:
        """The lines seldom show an owner."""
        return "." in self.name or super().may_be_in(lines)

    def kind(self, source: Source, place: int) -> FindingKind:
        return "value"

    def ownership(self, source: Source, place: int) -> Ownership:
        if is_sample_of_settings(source.path):
            return Ownership.DOUBTFUL
        return Ownership.PLAIN if self.name.isupper() else Ownership.LIKELY

    def values(self, source: Source) -> Iterator[tuple[int, str]]:
        code, (*owners, name) = source.code, self.name.split(".")
        has_bare_values = source.path.endswith(_BARE_VALUES) or ".env" in source.path
        for place in () if is_test(source.path) else occurrences(code, name):
            end = place + len(name)
            match = (has_bare_values and _BARE_ASSIGNMENT.match(code, end)) or _ASSIGNMENT.match(code, end)
            if not match or match[1].strip("\"'").lower().startswith(("your-", "your_")):
                continue
            # In a file of properties, a key is written with its owners.
            if owners and code.endswith(self.name, 0, end):
                is_set = is_defined(source, end - len(self.name), self.name)
            else:
                is_set = is_defined(source, place, name) or _is_read_with_default(source, place, name)
                is_set = is_set and all(_belongs_to(owner, source, place) for owner in owners)
            if is_set:
                yield place, match[1].strip("\"'")


def _belongs_to(owner: str, source: Source, place: int) -> bool:
    """The owner may be a package, or an instance that is named after its class."""
    names = {owner, owner[:1].upper() + owner[1:]}
    return owner in source.path.split("/") or any(is_within(source, place, name) for name in names)


def _is_read_with_default(source: Source, place: int, name: str) -> bool:
    """Tells whether the name is read from the environment here, so that the value after it is its default."""
    before, _ = source.around(place)
    if before.endswith("${"):
        return True
    return "env" in before.lower() and (before.endswith("env.") or is_whole_string(source, place, name))


@dataclass(frozen=True)
class Version(Stated):
    """The project's own version has the name `version`."""

    @property
    def name_spellings(self) -> list[set[bytes]]:
        return [{MANIFEST_MARK}]

    @property
    def spellings(self) -> list[set[bytes]]:
        major, *rest = self.text.split(".")
        return [words_in(" ".join([prefix + major, *rest])) | {MANIFEST_MARK} for prefix in ("", "v")]

    def kind(self, source: Source, place: int) -> FindingKind:
        return "version"

    def places(self, source: Source) -> Iterator[int]:
        return (place for place, value in self.values(source) if value == self.text)

    def values(self, source: Source) -> Iterator[tuple[int, str]]:
        for place, number in pins(source).get(self.name, []):
            # A page may give only the first numbers.
            parts = self.text.count(".") + 1
            yield place, number if parts > 2 else ".".join(number.partition("-")[0].split(".")[:parts])


@lru_cache(maxsize=16)
def pins(source: Source) -> dict[str, list[tuple[int, str]]]:
    """The versions that a manifest gives, with their places, by product."""
    found: dict[str, list[tuple[int, str]]] = {}
    if not is_manifest(source.path):
        return found
    if alone := re.fullmatch(r"\s*v?(\d+(?:\.\d+)*)\s*", source.code):
        return {product_name(source.path.rpartition("/")[2]): [(0, alone[1])]}
    for pin in _PIN.finditer(source.code):
        for name in map(product_name, () if pin[1].startswith("@types/") else {pin[1], pin[1].rpartition("/")[2]}):
            # Java 8 is also written 1.8.
            number = pin[2].removeprefix("1.") if name == "java" else pin[2]
            found.setdefault(name, []).append((pin.start(), number))
    return found
