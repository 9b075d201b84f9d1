"""Ranks a flagged page's passages against the changed lines, and scores the page."""

import re
from collections.abc import Iterable, Sequence

from handlers.checkout.evidence.passages.changes import FileTerms, HunkTerms
from handlers.checkout.evidence.passages.comparison import Comparison
from handlers.checkout.evidence.passages.habits import Habits, read_habits
from handlers.checkout.evidence.passages.terms import spellings, without_citations
from handlers.checkout.evidence.passages.weights import HIGH_SCORE, score, weigh
from handlers.checkout.git.hunks import FileDiff, Hunk
from handlers.wiki.citations.citation import targets
from handlers.wiki.citations.paths import normal_path
from handlers.wiki.pages.assessment import Assessment, Passage
from handlers.wiki.pages.note import Evidence
from handlers.wiki.pages.pagefile import PageFile

__all__ = ["HIGH_SCORE", "MAX_PASSAGES", "Habits", "Ranker", "read_habits"]

MAX_PASSAGES = 5
# A passage's hunk is sought in the files that share the most with it.
_FILES_TRIED = 3


class Ranker:
    """Built once for a diff. A page's result depends only on the files in its evidence, and on `habits`."""

    def __init__(self, files: Iterable[FileDiff], habits: Habits | None = None) -> None:
        self._habits = habits or Habits()
        self._files = {normal_path(path): file for file in files for path in (file.old_path, file.path) if path}
        self._terms: dict[str, FileTerms] = {}

    def assess(self, page: PageFile, evidence: Sequence[Evidence]) -> Assessment:
        """Returns the page's score and its most doubtful passages."""
        comparison = Comparison(page, evidence, self._cited(evidence))
        weights = list(map(weigh, comparison.signals))
        signals = comparison.page_signals(max(weights, default=0), self._habits)
        passages = (
            self._passage(comparison, index, score(signals._replace(best_passage=weights[index])))
            for index in _best(comparison, weights)
        )
        return Assessment(_raised(score(signals), evidence), passages=tuple(passages))

    def hunks_for(self, page: PageFile, evidence: Sequence[Evidence]) -> list[Hunk]:
        """Returns every hunk of the cited files, the best first.

        Those of a cited symbol lead. Then come those paired with the best passages, and then the rest by their match.
        """
        comparison = Comparison(page, evidence, self._cited(evidence))
        best = _best(comparison, list(map(weigh, comparison.signals)))
        symbols = {hunk for item in evidence for hunk in _in_symbols(item, self._cited([item]))}
        matches = [self._matches(comparison, index) for index in best]
        paired = [max(match, key=match.__getitem__) for match in matches if match]

        def place(hunk: HunkTerms) -> tuple[bool, int, float]:
            turn = paired.index(hunk) if hunk in paired else len(paired)
            return hunk not in symbols, turn, -sum(match.get(hunk, 0) for match in matches)

        return [terms.hunk for terms in sorted((hunk for file in comparison.files for hunk in file.hunks), key=place)]

    def _cited(self, evidence: Sequence[Evidence]) -> list[FileTerms]:
        paths = (path for item in evidence for path in (item.path, item.renamed_to) if path in self._files)
        files = {self._files[path].path: self._files[path] for path in paths}
        self._terms |= {path: FileTerms(file) for path, file in files.items() if path not in self._terms}
        return [self._terms[path] for path in sorted(files)]

    def _matches(self, comparison: Comparison, passage: int) -> dict[HunkTerms, float]:
        """Returns how well each hunk fits a passage. A short one, outside tests, in a file that it cites fits best."""
        cited, shared = self._cited(comparison.cited.get(passage, ())), comparison.shared(passage)
        terms = set(shared)

        def preference(file: FileTerms) -> float:
            return (2 if file in cited else 1) * (0.5 if file.is_test else 1)

        def promise(file: FileTerms) -> float:
            return preference(file) * (sum(map(shared.__getitem__, terms & file.terms)) + (file in cited))

        return {
            hunk: preference(file) * (sum(hunk.weigh(shared).values()) + 0.01) / hunk.size
            for file in sorted(comparison.files, key=promise, reverse=True)[:_FILES_TRIED]
            for hunk in file.hunks
            if file in cited or not terms.isdisjoint(hunk.terms)
        }

    def _passage(self, comparison: Comparison, index: int, passage_score: float) -> Passage:
        block = comparison.blocks[index]
        if not (matches := self._matches(comparison, index)):
            # It cites a file that has no lines to show, such as an image.
            return Passage(block.start, block.end, passage_score, comparison.cited[index][0].path, 1)
        best = max(matches, key=matches.__getitem__)
        words = tuple(spellings(without_citations(block.text), best.weigh(comparison.shared(index))))
        path = normal_path(best.hunk.path.encode(errors="replace").decode())
        return Passage(block.start, block.end, passage_score, path, max(best.hunk.new_start, 1), words)


def _raised(page_score: float, evidence: Sequence[Evidence]) -> float:
    """A changed cited symbol, or a deleted cited file, is at the foot of the high scores even if no word matches."""
    if any(item.symbols or (item.kind == "deleted" and item.is_cited_by_name) for item in evidence):
        return max(page_score, round(HIGH_SCORE + page_score / 100, 4))
    return page_score


def _best(comparison: Comparison, weights: list[float]) -> list[int]:
    """A passage needs a tie of its own to the change, so a page may have none."""
    tied = (
        index
        for index, signals in enumerate(comparison.signals)
        if signals.changed_words or signals.phrases or signals.cites_file
    )
    return sorted(tied, key=lambda index: -round(weights[index], 9))[:MAX_PASSAGES]


def _in_symbols(item: Evidence, files: list[FileTerms]) -> list[HunkTerms]:
    """Returns the hunks whose heading or lines name a symbol that this citation watches."""
    symbols = {*item.symbols, *(target.symbol for target in targets(item.ref, "") if target.symbol)}
    if not symbols:
        return []
    names = "|".join(re.escape(symbol.rpartition(".")[2]) for symbol in symbols)
    return [terms for file in files for terms in file.hunks if re.search(rf"(?<!\w)(?:{names})(?!\w)", terms.hunk.text)]
