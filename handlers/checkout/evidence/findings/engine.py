"""From pages and a history to findings. Only the pages that quote something lost are parsed as Markdown."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from handlers.checkout.evidence.findings import verdicts
from handlers.checkout.evidence.findings.doubts import ignored, names_file, still_derived, went_to_submodule
from handlers.checkout.evidence.findings.page_history import Claim, once_true
from handlers.checkout.evidence.findings.pages import Quote, of_current_page, outdated_quotes
from handlers.checkout.evidence.findings.paths import LostPath, LostPaths, QuotedPath
from handlers.checkout.evidence.findings.search import (
    Removed,
    Today,
    once_removed,
    search_code,
    search_history,
    search_untracked,
)
from handlers.checkout.evidence.findings.source import Fragment, is_code, is_test, own_code
from handlers.checkout.evidence.findings.subjects.names import Name
from handlers.checkout.evidence.findings.subjects.subject import Ownership, Subject
from handlers.checkout.evidence.findings.verdicts import Verdict
from handlers.checkout.git.history import History
from handlers.checkout.git.repository import Blob, Git
from handlers.wiki.pages.assessment import Finding
from handlers.wiki.pages.layout import Layout

Quoted = Mapping[str, set[Subject | QuotedPath]]
_NAMES = {"name", "setting", "flag", "route"}
_MONTH_S = 30 * 24 * 3600


class _Proof(NamedTuple):
    verdict: Verdict
    # The step of the history that outdated the quote.
    step: int
    old_path: str
    ownership: Ownership


_Proofs = dict[Subject | QuotedPath, _Proof]


def as_findings(found: Mapping[str, Iterable[Quote]]) -> dict[str, list[Finding]]:
    return {
        path: list(dict.fromkeys(quote.verdict.finding(quote.line, quote.text) for quote in quotes))
        for path, quotes in found.items()
    }


@dataclass
class Engine:
    git: Git
    layout: Layout
    exclude: tuple[str, ...]
    history: History
    # Today's tree.
    files: Mapping[str, Blob]
    # An audit also judges citations, and may read a long history in strides.
    is_audit: bool = False

    @cached_property
    def removed(self) -> Removed:
        removals = self.history.removals(own_code(self.exclude), is_test if self.is_audit else None)
        return [(one, Fragment(one.path, one.lines)) for one in removals]

    def find(self, texts: Mapping[str, str], quoted: Quoted) -> dict[str, list[Quote]]:
        """`quoted` has what to look for in each page."""
        found, claims = {}, []
        for page, proofs in self._proofs(quoted).items():
            text = texts[page]
            judged = {
                one: proof.verdict
                for one, proof in proofs.items()
                if not self._is_doubtful(proof) or names_file(page, text, proof.old_path)
            }
            quotes = outdated_quotes(text, judged.get, self.is_audit) if judged else []
            found[page] = quotes and of_current_page(page, text, quotes, self.layout)
            for quote in found[page]:
                _, step, old_path, ownership = proofs[quote.subject]
                # A link or a citation is broken whenever it was written.
                if ownership < Ownership.CERTAIN and not quote.in_front_matter:
                    claims.append(Claim(page, quote, step, old_path, ownership == Ownership.PLAIN))
        doubted = set(claims).difference(once_true(self.git, self.history, claims, texts))
        for claim in doubted:
            found[claim.page].remove(claim.quote)
        return {page: quotes for page, quotes in found.items() if quotes}

    def _is_doubtful(self, proof: _Proof) -> bool:
        """Authors mend the quotes that matter, so of those that outlive a name by a month, many mean something else."""
        if proof.verdict.kind in _NAMES and proof.verdict.new:
            return False
        steps = self.history.steps
        latest = next((step for step in steps if step.commit), steps[0])
        is_old = self.is_audit and proof.verdict.kind in _NAMES and steps[proof.step].time < latest.time - _MONTH_S
        return is_old or proof.ownership == Ownership.DOUBTFUL

    def _proofs(self, quoted: Quoted) -> dict[str, _Proofs]:
        """For each page, those of its quotes that the code had and has no more."""
        lost_paths = self._lost_paths(quoted)
        subjects = {one for quotes in quoted.values() for one in quotes if isinstance(one, Subject)}
        subjects = once_removed(subjects, self.removed) if subjects else subjects
        spelled = {quote: Name(quote.text.strip("./")) for _, quote in lost_paths if not quote.is_link}
        today = search_code(self.git, subjects | set(spelled.values()), self._code)
        unwritten = {quote for quote, name in spelled.items() if name in today.missing}
        today.missing &= subjects
        lost_subjects = self._lost_subjects(today) if today.missing else {}
        proofs = {
            page: {one: lost_subjects[one] for one in quoted[page] & lost_subjects.keys()} for page in sorted(quoted)
        }
        is_ignored = ignored(self.git, {lost.path for lost in lost_paths.values() if not lost.new_path})
        for (page, quote), lost in lost_paths.items():
            # A path that the code still spells out, or that git ignores, may be one that the program writes.
            is_gone = quote in unwritten and lost.path not in is_ignored
            if quote.is_link or is_gone or (lost.new_path and "/" in quote.text):
                proofs[page][quote] = _Proof(
                    verdicts.on_path(self.history, lost), lost.step, lost.path, quote.ownership
                )
        return proofs

    def _lost_paths(self, quoted: Quoted) -> dict[tuple[str, QuotedPath], LostPath]:
        paths = LostPaths(self.history, self.files, {path for path, blob in self.files.items() if not blob.is_file})
        return {
            (page, quote): lost
            for page, quotes in quoted.items()
            for quote in quotes
            if isinstance(quote, QuotedPath) and (lost := paths.find(quote, page))
            if not lost.path.startswith(self.exclude)
            if lost.new_path or not went_to_submodule(self.history, lost.step, lost.path)
        }

    def _lost_subjects(self, today: Today) -> _Proofs:
        """Those of the subjects that today's code lacks which the project once declared."""
        git, history = self.git, self.history
        if history.has_uncommitted_work:
            search_untracked(git, today)
        losses = search_history(git, history, self.removed, today)
        proofs = {
            subject: _Proof(verdict, loss.step, loss.source.path, loss.ownership)
            for subject, loss in losses.items()
            if not went_to_submodule(history, loss.step, loss.source.path)
            if (verdict := verdicts.on_subject(git, history, subject, loss, today, self.files))
        }
        derived = still_derived(git, {one: losses[one] for one in proofs if not proofs[one].verdict.new}, self._code)
        return {subject: proof for subject, proof in proofs.items() if subject not in derived}

    @cached_property
    def _code(self) -> list[Blob]:
        return [blob for path, blob in self.files.items() if is_code(path)]
