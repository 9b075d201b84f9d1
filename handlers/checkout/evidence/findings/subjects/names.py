"""Names of functions, types, fields and settings, alone or with their owner."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from handlers.checkout.evidence.findings.declarations import (
    is_defined,
    is_dependency,
    is_inside_function,
    is_introduced,
    is_local,
    is_whole_string,
    is_within,
)
from handlers.checkout.evidence.findings.source import Source, is_sample_of_settings, is_test, occurrences, words_in
from handlers.checkout.evidence.findings.subjects.subject import Ownership, Subject
from handlers.wiki.pages.assessment import FindingKind

_SETTINGS_FILE = re.compile(r"\.(ya?ml|toml|json|ini|cfg|conf|properties)$|(^|/)\.env")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+")
_DISTINCTIVE = re.compile(r"[^\W_][_-]+[^\W_]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}|^_")
_READS_SETTING = re.compile(r"env|setting|config", re.IGNORECASE)
_DERIVES_VARIABLES = ("BaseSettings", "AutomaticEnv", "environ upper", "getenv upper", "env toUpperCase")
_ADDS_COMMAND = re.compile(r"command|parser|\bUse:|\bname\b", re.IGNORECASE)
_ENVIRONMENT = re.compile(r"(?:\benv\.|\$\{?|\bname: |\bENV |\bARG )$")
# In a class, `line.total` is no sign that the class has `total`.
_OF_ANOTHER = re.compile(r"(?<![sS]elf)(?<!this)(?<!cls)(?<=[\w)\]])\.$")


def is_settings_file(path: str) -> bool:
    return bool(_SETTINGS_FILE.search(path))


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def is_distinctive(name: str) -> bool:
    """Tells whether its spelling shows it to be a name from code, as with `max_rows` or `maxRows`."""
    return bool(_DISTINCTIVE.search(name))


def is_common_word(name: str) -> bool:
    return name.isalpha() and name.islower()


@dataclass(frozen=True)
class Name(Subject):
    def kind(self, source: Source, place: int) -> FindingKind:
        before, _ = source.around(place)
        is_read = _READS_SETTING.search(before) and not is_defined(source, place, self.text)
        return "setting" if is_read or is_settings_file(source.path) else "name"

    def places(self, source: Source) -> Iterator[int]:
        return occurrences(source.code, self.text)

    def ownership(self, source: Source, place: int) -> Ownership:
        before, _ = source.around(place)
        if is_introduced(before):
            return Ownership.PLAIN
        is_one_word = len(words_of(self.text)) == 1
        if is_whole_string(source, place, self.text) and not is_defined(source, place, self.text):
            return Ownership.DOUBTFUL if is_one_word and not _ADDS_COMMAND.search(before) else Ownership.LIKELY
        is_field = before.endswith(("self.", "this."))
        if self._is_read_from_environment(source, place):
            return Ownership.LIKELY
        if is_one_word or is_sample_of_settings(source.path) or (is_inside_function(source, place) and not is_field):
            return Ownership.DOUBTFUL
        is_key = is_settings_file(source.path) or is_whole_string(source, place, self.text)
        return Ownership.LIKELY if is_key else Ownership.PLAIN

    def is_declared(self, source: Source, place: int) -> bool:
        before, _ = source.around(place)
        if is_dependency(source, place, self.text):
            return False
        if is_defined(source, place, self.text):
            # A test's variables and keys are its own data.
            is_data = is_test(source.path) and not re.search(r"\w $", before)
            return not is_data and (self.text.isupper() or not is_local(source, place))
        if is_test(source.path):
            return False
        if self._is_read_from_environment(source, place):
            return True
        # In a settings file the keys are declared, and the strings are mere values.
        if is_settings_file(source.path) or not is_whole_string(source, place, self.text):
            return False
        # A common word in a string may be anything, unless the line shows it to be a setting or a command.
        return not is_common_word(self.text.lower() if self.text.isupper() else self.text) or bool(
            _READS_SETTING.search(before) or _ADDS_COMMAND.search(before)
        )

    def _is_read_from_environment(self, source: Source, place: int) -> bool:
        """Java also reads a dotted key so, as in `${server.port}`."""
        before, rest = source.around(place)
        is_read = _ENVIRONMENT.search(before) or "} = process.env" in rest
        return bool(is_read) and (self.text.isupper() or ("." in self.text and before.endswith('"${')))


@dataclass(frozen=True)
class Qualified(Name):
    """A name that the page writes after `owner`. It was the project's only if its file knew of that owner."""

    owner: str

    def is_declared(self, source: Source, place: int) -> bool:
        known = f"{source.path} {source.code}".lower().replace("_", "")
        return self.owner.lower().replace("_", "") in known and super().is_declared(source, place)


@dataclass(frozen=True)
class SettingsField(Name):
    """A name in lower case, in a file that has one of the words by which code derives variables from such names."""

    @property
    def spellings(self) -> list[set[bytes]]:
        return [words_in(f"{sign} {self.text}") for sign in _DERIVES_VARIABLES]


@dataclass(frozen=True)
class Member(Name):
    """`text` within `owner`, as in `Cart.total`, `cart::total` or the setting `server.port`."""

    owner: str

    @property
    def spellings(self) -> list[set[bytes]]:
        return [words_in(f"{self.owner} {self.text}")]

    @property
    def traces(self) -> list[set[bytes]]:
        return [words_in(self.owner), words_in(self.text)]

    def places(self, source: Source) -> Iterator[int]:
        code = source.code
        for place in occurrences(code, self.text):
            if self._is_spelled_out(code, place) or (
                not _OF_ANOTHER.search(code, max(place - 8, 0), place) and is_within(source, place, self.owner)
            ):
                yield place

    def is_declared(self, source: Source, place: int) -> bool:
        if self._is_spelled_out(source.code, place):
            # A setting's key is declared so. A string that holds a type's member only refers to it.
            if not self.owner.islower():
                return False
            before, rest = source.around(place)
            key = re.search(r"[\w.-]*$", before[-100:])
            start = len(key[0]) if key else 0
            return Name(before[len(before) - start :] + rest[: len(self.text)]).is_declared(source, place - start)
        return is_defined(source, place, self.text) and not is_test(source.path)

    def ownership(self, source: Source, place: int) -> Ownership:
        """The owner's name tells the member from others."""
        if is_inside_function(source, place) and not is_whole_string(source, place, self.text):
            return super().ownership(source, place)
        return max(super().ownership(source, place), Ownership.LIKELY)

    def may_be_in(self, lines: Source) -> bool:
        return True

    def _is_spelled_out(self, code: str, place: int) -> bool:
        return code.endswith((f"{self.owner}.", f"{self.owner}::", f"{self.owner}?."), 0, place)
