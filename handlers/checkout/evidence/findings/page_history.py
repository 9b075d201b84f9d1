"""Whether a page was speaking of the thing that the code lost, as the page's own history shows.

A sentence goes out of date only if it was written while the code had what it quotes. One that was written earlier
or later means something else of that name, or tells of the loss.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from handlers.checkout.evidence.findings.pages import Quote
from handlers.checkout.evidence.findings.sentences import sentence_around
from handlers.checkout.git.history import History
from handlers.checkout.git.repository import Blob, Git
from handlers.wiki import limits

# A page may be written from an older checkout, or some days ahead of its code.
_GRACE_S = 7 * 24 * 3600
_YEAR_S = 365 * 24 * 3600
_EDITS_OF_A_KEPT_PAGE = 3
# Mending one word makes two new pairs of neighbours, so more than that is a new wording.
_NEW_PAIRS_OF_A_REWORDING = 3
# A sentence that only grew keeps so many characters on each side of the quote.
_NEAR = 12
_NOT_PROSE = re.compile(r"`[^`\n]{0,300}+`|\]\([^()]{0,300}+\)|(?<!\S)(?=[^\s\d/_]*+[\d/_])\S++", re.ASCII)
_PROSE_WORD = re.compile(r"[^\W\d]{2,}|[^\W\d]")


class Claim(NamedTuple):
    """A quote, and the step of the history that outdated it."""

    page: str
    quote: Quote
    step: int
    # The file that the quote names, or that declared what it names.
    old_path: str
    # The thing was defined so plainly that a page is unlikely to mean another of its name.
    is_plain: bool


class _Versions(NamedTuple):
    """A page at four moments, each as `commit:path`. One that is empty does not matter."""

    before_code: str
    before_loss: str
    after_loss: str
    after_grace: str


def once_true(git: Git, history: History, claims: Sequence[Claim], texts: Mapping[str, str]) -> list[Claim]:
    versions = [_versions(history, claim) for claim in claims]
    old = _read(git, {name for names in versions for name in names if name and "\n" not in name})
    tracked = {path for step in history.steps for path in step.added}
    kept = []
    for claim, names in zip(claims, versions, strict=True):
        too_early, before, after, settled = (claim.quote.text in old.get(name, "") for name in names)
        if before:
            holds = not too_early and not _is_reworded(claim.quote, texts[claim.page], old[names.before_loss])
        elif names.before_loss not in old and claim.page not in tracked:
            # Git never had the page, as with a draft that is only in the store.
            holds = True
        else:
            holds = claim.is_plain and not after and (settled or not names.after_grace)
        kept += [claim] if holds and not _long_kept(history, claim) else []
    return kept


def _versions(history: History, claim: Claim) -> _Versions:
    def before(step: int) -> str:
        return f"{history.steps[step].before}:{history.path_before(step, claim.page)}"

    def after(step: int) -> str:
        return f"{history.steps[step].after}:{history.path_before(step - 1, claim.page)}"

    def at(moment: float) -> str:
        return next((after(number) for number, step in enumerate(history.steps) if step.time <= moment), "")

    arrival = None if claim.is_plain else history.first_added(claim.old_path)
    deadline = history.steps[claim.step].time + _GRACE_S
    return _Versions(
        "" if arrival is None else at(history.steps[arrival].time - _GRACE_S),
        before(claim.step),
        after(claim.step),
        at(deadline) if history.steps[0].time > deadline else "",
    )


def _is_reworded(quote: Quote, text: str, earlier: str) -> bool:
    """Tells whether someone rewrote the sentence and kept the quote. Other quotes and numbers in it may change."""
    # An old value, or the old name without the new, is wrong however the sentence is put.
    if quote.verdict.new and quote.verdict.kind not in {"path", "version"}:
        return False
    lines = re.split(r"\r\n?|\n", text)
    above = "\n".join([*lines[max(quote.line - 5, 0) : quote.line - 1], ""])
    passage, place = above + "\n".join(lines[quote.line - 1 : quote.line + 4]), len(above) + quote.column
    start, end = sentence_around(passage, place, place + len(quote.text))
    if passage[max(place - _NEAR, start) : min(place + len(quote.text) + _NEAR, end)].strip() in earlier:
        return False
    return len(_pairs(passage[start:end]) - _pairs(earlier)) >= _NEW_PAIRS_OF_A_REWORDING


@lru_cache(maxsize=4)
def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(_PROSE_WORD.findall(_NOT_PROSE.sub(" ", text).lower())))


def _long_kept(history: History, claim: Claim) -> bool:
    """Tells whether the authors were still working on the page a year after the loss, and kept the quote.

    Such a name nearly always means something else, but a path with its folder cannot.
    """
    if "/" in claim.quote.text.strip("./"):
        return False
    a_year_on = history.steps[claim.step].time + _YEAR_S
    edits = [step.time for step in history.steps[: claim.step] if step.commit and claim.page in step.entries]
    return len(edits) >= _EDITS_OF_A_KEPT_PAGE and edits[0] > a_year_on


def _read(git: Git, names: Collection[str]) -> dict[str, str]:
    """The text of each `commit:path` that exists."""
    asked = "".join(f"{name}\n" for name in names).encode(errors="surrogateescape")
    answers = git.run("cat-file", "--batch-check=%(objectname)", stdin=asked).split(b"\n")[:-1] if names else []
    blobs = [Blob(name, found.decode(), "") for name, found in zip(names, answers, strict=True) if found.isalnum()]
    contents = git.read(blobs, limits.PAGE_BYTES)
    return {blob.path: contents[blob.id].decode(errors="replace") for blob in blobs}
