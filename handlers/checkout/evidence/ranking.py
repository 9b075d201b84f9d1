"""Assessing many pages against one push: their findings, and their ranking with each diff read once."""

from collections.abc import Mapping, Sequence
from itertools import starmap
from typing import NamedTuple

from handlers.checkout.evidence.net_diff import read_diffs
from handlers.checkout.evidence.passages import HIGH_SCORE, Ranker, read_habits
from handlers.checkout.evidence.push import Push
from handlers.checkout.evidence.staleness import WatchedPage
from handlers.checkout.parallel import start_early
from handlers.wiki.pages.assessment import Assessment, Finding
from handlers.wiki.pages.note import Evidence, Priority
from handlers.wiki.pages.pagefile import PageFile

_PAGES_WORTH_SHARING = 60


class NewFindings(NamedTuple):
    """By path, the findings that a push caused. Those that a trailer came after are `verified`."""

    open: dict[str, list[Finding]]
    verified: dict[str, list[Finding]]


def find_in(push: Push, extra: Mapping[str, str]) -> dict[str, list[Finding]]:
    if push.base == push.head:
        return {}
    from handlers.checkout.evidence.findings.since import find_since

    return find_since(push.git, push.layout, push.exclude, push.base, push.head, push.tip, extra)


def split_by_trailers(
    push: Push, watched: Mapping[str, WatchedPage], found: Mapping[str, list[Finding]]
) -> NewFindings:
    new = NewFindings({}, {})
    for path, findings in found.items():
        trailer = watched[path].verified_by if path in watched else None
        for finding in findings:
            is_verified = trailer and finding.commit and push.git.is_ancestor(finding.commit, trailer.id)
            (new.verified if is_verified else new.open).setdefault(path, []).append(finding)
    return new


def rank(push: Push, pages: Sequence[tuple[PageFile, Sequence[Evidence]]]) -> list[Assessment]:
    diffs = read_diffs(push.git, push.head, (item for _, evidence in pages for item in evidence))
    habits = read_habits(push.git, push.base) if diffs else None
    rankers: dict[frozenset[str], Ranker] = {}

    def assessed(file: PageFile, evidence: Sequence[Evidence]) -> Assessment:
        starts = frozenset(item.since for item in evidence if item.since)
        if starts not in rankers:
            rankers[starts] = Ranker((diff for since in sorted(starts) for diff in diffs[since]), habits)
        return rankers[starts].assess(file, evidence)

    if len(pages) < _PAGES_WORTH_SHARING:
        return list(starmap(assessed, pages))
    half = len(pages) // 2
    rest = start_early(lambda: list(starmap(assessed, pages[half:])))
    return [*starmap(assessed, pages[:half]), *rest()]


def priority_of(assessment: Assessment) -> Priority:
    return "high" if assessment.findings or assessment.score >= HIGH_SCORE else "normal"
