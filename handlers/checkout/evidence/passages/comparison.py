"""Measures the signals of one page against the changed files that it cites."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from math import log, log1p, sqrt

from handlers.checkout.evidence.passages.changes import FileTerms
from handlers.checkout.evidence.passages.habits import Habits
from handlers.checkout.evidence.passages.terms import COMMON_IN_CODE, Term, terms_in, without_citations
from handlers.checkout.evidence.passages.weights import PageSignals, PassageSignals
from handlers.wiki.pages.note import Evidence
from handlers.wiki.pages.pagefile import PageFile
from handlers.wiki.text.blocks import Block, read_blocks

_ROUNDING = 1e-9
# Added to the number of a diff's pairs, so that a tiny diff is not covered by one chance match.
_PAIRS_ASSUMED = 10


class Comparison:
    def __init__(self, page: PageFile, evidence: Sequence[Evidence], files: list[FileTerms]) -> None:
        self._page, self._evidence, self.files = page, evidence, files
        self.blocks, terms, holders, vocabulary = _read_passages(page.text)
        # For each term of the page: how much of the changed lines holds it, and how much more was removed than added.
        self._changed: dict[Term, float] = defaultdict(float)
        self._lost: dict[Term, float] = defaultdict(float)
        # The largest share of one file's changed pairs that the page has.
        self._best_coverage = 0.0
        for file in files:
            pairs = 0
            for term in vocabulary & file.terms:
                removed, added = file.removed.get(term, 0), file.added.get(term, 0)
                self._changed[term] += (removed + added) / file.size
                self._lost[term] += (removed - added) / file.size
                pairs += type(term) is tuple and removed + added > 0
            self._best_coverage = max(self._best_coverage, pairs / (file.pairs + _PAIRS_ASSUMED))
        rarities = _rarities(len(self.blocks))
        self._rarity = {term: rarities[holders[term]] for term in self._changed}
        in_diff = set(self._changed)
        self._shared = [in_diff & each for each in terms]
        # The evidence whose citation stands in each passage.
        self.cited = self._cited_inline()
        self.signals = self._passage_signals(terms)

    def page_signals(self, best_passage: float, habits: Habits) -> PageSignals:
        evidence, refs = self._evidence, {item.ref for item in self._evidence}
        pairs = sum(isinstance(term, tuple) for term, amount in self._changed.items() if amount)
        coverage = (pairs + 0.5) / (sum(file.pairs for file in self.files) + _PAIRS_ASSUMED)
        return PageSignals(
            best_passage=best_passage,
            # One file can speak for the diff, so that a lock file cannot bury a small change.
            coverage=log(max(coverage, self._best_coverage / 2)),
            length=log1p(len(self.blocks)),
            named=any(item.names or item.symbols or item.kind == "deleted" for item in evidence),
            file_gone=any(map(_is_gone, evidence)),
            citations=log((len(refs) or 1) / sqrt(len(refs.union(self._page.refs)) or 1)),
            edited_together=log(habits.edited_together(self._page.path, (item.path for item in evidence))),
        )

    def shared(self, passage: int) -> dict[Term, float]:
        """Returns the terms that a passage shares with the diff. A rare one counts more, and a pair three times."""
        return {term: self._rarity[term] * (1 if isinstance(term, str) else 3) for term in self._shared[passage]}

    def _passage_signals(self, terms: list[set[Term]]) -> list[PassageSignals]:
        changed, lost, pairs = {}, {}, {}
        for term, rarity in self._rarity.items():
            changed[term] = rarity * self._changed[term]
            lost[term] = rarity * self._lost[term] if self._lost[term] > _ROUNDING else 0
            pairs[term] = 0 if isinstance(term, str) else rarity
        phrases = [0, *(log1p(sum(map(pairs.__getitem__, shared))) for shared in self._shared), 0]
        cites = {index: 1 + any(map(_is_gone, items)) for index, items in self.cited.items()}
        return [
            PassageSignals(
                changed_words=log1p(sum(map(changed.__getitem__, shared))),
                removed_words=log1p(sum(map(lost.__getitem__, shared))),
                phrases=phrases[index + 1],
                neighbour=max(phrases[index], phrases[index + 2]),
                cites_file=cites.get(index, 0),
                length=log1p(len(terms[index])),
                is_code=self.blocks[index].kind == "code",
            )
            for index, shared in enumerate(self._shared)
        ]

    def _cited_inline(self) -> dict[int, list[Evidence]]:
        by_ref = defaultdict(list)
        for item in self._evidence:
            by_ref[item.ref].append(item)
        ends = [block.end for block in self.blocks]
        cited: dict[int, list[Evidence]] = defaultdict(list)
        for source in self._page.sources:
            items = [item for ref in source.refs for item in by_ref.get(ref, ())]
            for line in source.lines if items else ():
                if (index := bisect_left(ends, line)) < len(ends) and self.blocks[index].start <= line:
                    cited[index] += items
        return dict(cited)


def _is_gone(item: Evidence) -> bool:
    """Says whether the citation names a file that is no longer there."""
    return (item.kind == "deleted" or item.renamed_to is not None) and item.is_cited_by_name


@lru_cache(maxsize=256)
def _rarities(passages: int) -> list[float]:
    """By the number of passages that hold a term: 1 for one passage, and next to nothing for all of them."""
    return [0, *(log((passages + 1) / holders, passages + 1) ** 2 for holders in range(1, passages + 1))]


@lru_cache(maxsize=64)
def _read_passages(text: str) -> tuple[list[Block], list[set[Term]], Counter[Term], set[Term]]:
    """Returns a page's passages, the terms of each, how many passages hold each term, and those that count."""
    blocks = [block for block in read_blocks(text) if block.kind not in {"heading", "html"}]
    terms = [terms_in(without_citations(block.text)) for block in blocks]
    holders = Counter(chain.from_iterable(terms))
    return blocks, terms, holders, holders.keys() - COMMON_IN_CODE
