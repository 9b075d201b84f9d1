"""The terms by which prose and code are compared: words, and pairs of words that stand together.

`retry_limit`, `RetryLimit`, `--retry-limit` and "retry limits" all give the same three terms.
"""

import re
from functools import lru_cache
from itertools import chain, pairwise
from string import punctuation
from typing import NamedTuple

from handlers.wiki.pages.slug import folded

Pair = tuple[str, str]
Term = str | Pair

# Chinese and Japanese have no spaces, so each character counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|\d+|[A-Z]?[^\W\d_A-Z{_UNSPACED}]+|[A-Z]+(?![a-z]{{2}})s?")
# The targets of links, and markers such as `[@id]`, are citations rather than what a passage says.
_CITATION = re.compile(r"\]\([^()\s]*+\)|\[[@^][^\[\]\n]*+\]")
_STOP_WORDS = frozenset(
    """a an and are as at be been but by can could did do does for from had has have i if in into is it its
    of on or our s should so t than that the their them then there these they this to was we were will with would
    al con de del el en es esta este ha hay la las le lo los o para pero por que se si son su sus un una y
    的 了 是 在 和""".split()  # noqa: SIM905
)
_STEM_LETTERS = 6
_PUNCTUATION = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))
_NAME = re.compile(rf"[{_UNSPACED}]|(?:--?)?[^\W{_UNSPACED}]+(?:[-.'][^\W{_UNSPACED}]+)*")
_NEEDLESS_SPACE = re.compile(rf"(?<=[{_UNSPACED}]) (?=[{_UNSPACED}])")
_PHRASES_SHOWN, _PHRASE_NAMES, _PHRASE_CHARS = 5, 6, 80


class _Run(NamedTuple):
    """Names that stand together in a text, by their places in it."""

    first: int
    last: int
    weight: float


def words_in(text: str) -> list[str]:
    """Cutting at ASCII punctuation first leaves chunks that recur, so few of them have to be read."""
    return list(chain.from_iterable(map(_stems, text.encode(errors="replace").translate(_PUNCTUATION).split())))


def terms_in(text: str) -> set[Term]:
    words = words_in(text)
    return {*words, *pairwise(words)}


def without_citations(text: str) -> str:
    return _CITATION.sub(" ", text) if "]" in text else text


def spellings(text: str, weights: dict[Term, float]) -> list[str]:
    """Returns the names and phrases of the text that hold these terms, as it writes them, the heaviest first."""
    names = _NAME.findall(text)
    runs: list[_Run] = []
    previous, previous_place = "", -1
    for place, name in enumerate(names):
        for stem in _stems(name.encode()):
            if stem in weights:
                pair_weight = weights.get((previous, stem), 0)
                first, weight = previous_place if pair_weight else place, weights[stem] + pair_weight
                if runs and runs[-1].last >= first and place - runs[-1].first < _PHRASE_NAMES:
                    runs[-1] = _Run(runs[-1].first, place, runs[-1].weight + weight)
                else:
                    runs.append(_Run(first, place, weight))
            previous, previous_place = stem, place
    found: list[str] = []
    for run in sorted(runs, key=lambda run: -run.weight):
        phrase = _NEEDLESS_SPACE.sub("", " ".join(names[run.first : run.last + 1]))[:_PHRASE_CHARS]
        if not any(phrase.lower() in other.lower() for other in found):
            found.append(phrase)
        if len(found) == _PHRASES_SHOWN:
            break
    return found


@lru_cache(maxsize=131_072)
def _stems(chunk: bytes) -> tuple[str, ...]:
    """A word's first letters stand for it, which also joins "configuración" to `configuration`."""
    words = (word.lower() if word.isascii() else folded(word) or word for word in _WORD.findall(chunk.decode()))
    return tuple(
        (word.removesuffix("s") if len(word) > 3 else word)[:_STEM_LETTERS] for word in words if word not in _STOP_WORDS
    )


# Nearly any code has these words, so they count only as part of a pair.
COMMON_IN_CODE = frozenset(
    words_in(
        """0 1 all any args assert async await bool break case catch class code config const create data def default
        dict else err error expect export false file fn func function get id import int interface json key len let list
        log message name new nil no none not null number only options path private pub public read request result return
        run self set src static str string struct test text throw true try type undefined use value var void when"""
    )
)
