"""The signals that a passage or a page is out of date, and their weights. docs/ranking.md explains them.

Amounts and shares are given as logarithms, so that no one signal drowns the rest.
"""

from math import exp
from operator import mul
from typing import NamedTuple


class PassageSignals(NamedTuple):
    # Its rare terms, by how much of the changed lines holds them.
    changed_words: float
    # The same, for terms that the change removed more often than it added.
    removed_words: float
    # Its rare pairs of words anywhere in a hunk, which includes the enclosing definition and the lines around.
    phrases: float
    # The `phrases` of the passage before or after it, whichever is greater.
    neighbour: float
    # It names a changed file, or has that file's marker. This counts twice if the file was deleted or renamed.
    cites_file: float
    # A long passage shares more terms by chance.
    length: float
    is_code: float


class PageSignals(NamedTuple):
    # The weighed signals of its best passage.
    best_passage: float
    # The share of the changed lines' pairs of words that the page has too.
    coverage: float
    # A page of many passages covers more by chance.
    length: float
    # It quotes a name or cites a symbol that changed, or a file that it cites was deleted.
    named: float
    # A file that it cites by name was deleted or renamed.
    file_gone: float
    # How many of its citations changed, for a page with as many as it has.
    citations: float
    # How often earlier changes to these files came with an edit of the page.
    edited_together: float


PASSAGE_WEIGHTS = PassageSignals(
    changed_words=1.8, removed_words=1.1, phrases=1.0, neighbour=0.3, cites_file=0.8, length=-0.15, is_code=-0.9
)
PAGE_WEIGHTS = PageSignals(
    best_passage=0.2, coverage=0.6, length=-0.15, named=0.55, file_gone=0.95, citations=0.65, edited_together=0.85
)
_BIAS = -1.3
# About one flag in five scores higher.
HIGH_SCORE = 0.1


def weigh(signals: PassageSignals) -> float:
    return float(sum(map(mul, signals, PASSAGE_WEIGHTS)))


def score(signals: PageSignals) -> float:
    """Returns a value from 0 to 1, fitted to how often authors rewrote such a page along with the code."""
    return round(1 / (1 + exp(-_BIAS - sum(map(mul, signals, PAGE_WEIGHTS)))), 4)
