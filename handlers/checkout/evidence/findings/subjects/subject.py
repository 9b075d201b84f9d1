"""What every kind of quoted thing can answer."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from itertools import islice

from handlers.checkout.evidence.findings.source import Source, words_in
from handlers.wiki.pages.assessment import FindingKind

_DECLARATIONS_COMPARED = 4


class Ownership(IntEnum):
    """How sure it is that a page which quotes the thing means the project's own."""

    # A key inside a function, a parameter, one common word, or what a tool's folder declared. The page must also
    # name the file that had it.
    DOUBTFUL = 1
    # A setting, a string, a version, or a file's name alone.
    LIKELY = 2
    # A function, a type, a constant, or a path with its folder.
    PLAIN = 3
    # The target of a link.
    CERTAIN = 4


@dataclass(frozen=True)
class Subject(ABC):
    text: str

    @property
    def spellings(self) -> list[set[bytes]]:
        """A file can hold the subject only if it has every word of one of these."""
        return [words_in(self.text)]

    @property
    def traces(self) -> list[set[bytes]]:
        """The lines whose loss ended the subject had every word of one of these."""
        return self.spellings

    @abstractmethod
    def kind(self, source: Source, place: int) -> FindingKind:
        """What it was, judged by its declaration."""

    @abstractmethod
    def places(self, source: Source) -> Iterator[int]:
        """Where the code has it. In doubt a place counts, since any place means that there is no finding."""

    @abstractmethod
    def is_declared(self, source: Source, place: int) -> bool:
        """Tells whether this place makes it the project's own. In doubt it does not."""

    def ownership(self, source: Source, place: int) -> Ownership:
        """Judges by the declaration at this place."""
        return Ownership.LIKELY

    def may_be_in(self, lines: Source) -> bool:
        """Tells whether losing these lines, which come without the rest of their file, could have ended it."""
        return next(self.places(lines), None) is not None

    def is_in(self, source: Source) -> bool:
        return any(not source.denies(place) for place in self.places(source))

    def declaration(self, source: Source) -> int | None:
        places = (place for place in self.places(source) if self.is_declared(source, place))
        first = islice((place for place in places if not source.denies(place)), _DECLARATIONS_COMPARED)
        return max(first, key=partial(self.ownership, source), default=None)
