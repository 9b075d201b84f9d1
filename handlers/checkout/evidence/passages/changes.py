"""The terms of one file's diff, counted once for all the pages that cite it."""

import re
from collections import Counter
from functools import cached_property
from itertools import chain, pairwise
from math import sqrt

from handlers.checkout.evidence.passages.terms import Term, words_in
from handlers.checkout.git.hunks import FileDiff, Hunk

# A generated file can have thousands of changed lines. Its first ones say what it is about.
_LINES_READ, _LINE_CHARS = 500, 300
_TEST = re.compile(r"(?:^|[/_.-])(?:tests?|spec|stories)(?:[/_.-]|$)|Tests?[/.]")


class HunkTerms:
    """`removed`, `added` and `context` hold a term as often as it occurs. The hunk's heading counts as context."""

    def __init__(self, hunk: Hunk, lines_to_read: int) -> None:
        self.hunk = hunk
        sides: dict[str, list[str]] = {"removed": [], "added": [], "context": [hunk.heading]}
        for kind, _, _, text in hunk.lines[:lines_to_read]:
            sides[kind].append(text[:_LINE_CHARS])
        words = (words_in("\n".join(lines)) for lines in sides.values())
        self.removed, self.added, self.context = (list[Term](chain(own, pairwise(own))) for own in words)

    @cached_property
    def changed(self) -> set[Term]:
        return {*self.removed, *self.added}

    @cached_property
    def terms(self) -> set[Term]:
        return self.changed.union(self.context)

    @cached_property
    def size(self) -> float:
        """A long hunk shares more terms by chance, so what it shares is divided by this."""
        return sqrt(sqrt(len(self.terms) + 50))

    def weigh(self, terms: dict[Term, float]) -> dict[Term, float]:
        """Returns those of these terms that the hunk has. One that is only near the changed lines counts less."""
        return {term: terms[term] * (1 if term in self.changed else 0.3) for term in self.terms.intersection(terms)}


class FileTerms:
    def __init__(self, file: FileDiff) -> None:
        self.file = file
        self.is_test = _TEST.search(file.path) is not None
        self.hunks: list[HunkTerms] = []
        left = _LINES_READ
        for hunk in file.hunks:
            self.hunks.append(HunkTerms(hunk, max(left, 0)))
            left -= len(hunk.lines)
        self.removed = Counter(chain.from_iterable(hunk.removed for hunk in self.hunks))
        self.added = Counter(chain.from_iterable(hunk.added for hunk in self.hunks))
        self.terms: set[Term] = {*self.removed, *self.added}
        # How many different pairs of words the changed lines hold.
        self.pairs = list(map(type, self.terms)).count(tuple)
        self.terms.update(*(hunk.context for hunk in self.hunks))
        # A line says less about the file's change when many lines changed, so each counts for 1 / size.
        self.size = sqrt(min(file.added + file.removed, _LINES_READ) + 10)
