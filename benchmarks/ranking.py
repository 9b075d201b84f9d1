"""How well the ranker finds the pages and passages that authors rewrote, beside a plain baseline.

python -m benchmarks.ranking CLONES [NAME ...]

CLONES is a folder with a clone of each repository in HISTORIES. docs/ranking.md describes the method.
"""

import re
import statistics
import sys
import time
from collections import Counter
from functools import lru_cache
from math import log
from pathlib import Path
from typing import NamedTuple

from benchmarks.ranking_cases import History, cases
from benchmarks.support import heading, row
from handlers.checkout.evidence.passages import HIGH_SCORE, Ranker, read_habits
from handlers.checkout.git.repository import Git
from handlers.wiki.text.blocks import read_blocks

HISTORIES = [
    History("AlmanacCode/codealmanac", "0f153501", "almanac", 843, tuned_on=True),
    History("AlmanacCode/codealmanac", "0f153501", ".almanac/pages", 843, tuned_on=True),
    History("azents/azents", "a665a745", "docs/azents/spec", 1_000, tuned_on=True),
    History("steipete/CodexBar", "27c7f334e", "docs", 1_200, tuned_on=True),
    History("netguy204/vibe-engineer", "d82820ed", "docs", 500, tuned_on=True),
    History("mindfold-ai/Trellis", "64e663694", ".trellis/spec", 800, tuned_on=True),
    History("bytedance/deer-flow", "f1f4af99b", "backend/docs", 1_000, tuned_on=True),
    History("steipete/summarize", "c78ac23b2", "docs", 1_000, tuned_on=True),
    History("cameroncooke/XcodeBuildMCP", "67a7d800e", "docs", 900, tuned_on=True),
    History("qwibitai/nanoclaw", "0683c6ec5", "docs", 800, tuned_on=True),
    History("getsentry/sentry-mcp", "4a109327e", "docs", 800, tuned_on=True),
    History("coleam00/Archon", "3d9af974b", "packages/docs-web/src/content/docs", 800, tuned_on=False),
    History("modelcontextprotocol/inspector", "86d5f58ec", "specification", 800, tuned_on=False),
    History("BeehiveInnovations/pal-mcp-server", "7afc7c1cc", "docs", 1_000, tuned_on=False),
    History("sipeed/picoclaw", "cf67dd385", "docs", 1_000, tuned_on=False),
    History("steipete/oracle", "083bba7e6", "docs", 1_000, tuned_on=False),
    History("eyaltoledano/claude-task-master", "c0c98d367", "docs", 1_000, tuned_on=False),
]


class Outcome(NamedTuple):
    score: float
    rewritten: bool
    # Whether a rewritten passage is among the first three. None for a page that does not count.
    found: bool | None


class Baseline:
    """Scores a passage by the rare words that it shares with the changed lines. Removed ones count most."""

    def __init__(self, files):
        self._words = {}
        for file in files:
            lines = [line for hunk in file.hunks for line in hunk.lines]
            sides = [
                words("\n".join(line.text for line in lines if line.kind == kind)) for kind in ("removed", "added")
            ]
            self._words[file.path] = self._words[file.old_path] = sides

    def rank(self, page, evidence):
        cited = [self._words[item.path] for item in evidence if item.path in self._words]
        removed, added = (set().union(*(sides[side] for sides in cited)) for side in (0, 1))
        scored = [
            (sum(rarity[word] * (1 if word in removed else 0.3 * (word in added)) for word in rarity) / length, block)
            for block, rarity, length in baseline_passages(page.text)
        ]
        scored.sort(key=lambda pair: -pair[0])
        return scored[0][0] if scored else 0, [block for _, block in scored]


def words(text):
    """Whole names and their parts, so that prose can match `retry_limit`."""
    names = set(re.findall(r"[A-Za-z_]\w{2,}", text))
    return {word.lower() for word in names.union(re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}", " ".join(names)))}


@lru_cache(maxsize=2_000)
def passages(text):
    return [block for block in read_blocks(text) if block.kind not in {"heading", "html"}]


@lru_cache(maxsize=200)
def baseline_passages(text):
    """Each passage, the rarity of its words in the page, and a mild correction for its length."""
    held = [words(block.text) for block in passages(text)]
    holders = Counter(word for each in held for word in each)
    return [
        (block, {word: log((len(held) + 1) / holders[word]) for word in each}, (len(each) + 1) ** 0.25)
        for block, each in zip(passages(text), held, strict=True)
    ]


def outcome(flag, score, ranked):
    def is_rewritten(passage):
        return not flag.rewritten.isdisjoint(range(passage.start, passage.end + 1))

    every = passages(flag.page.text) if flag.rewritten and flag.evidence else []
    counts = len(every) >= 10 and 0 < sum(map(is_rewritten, every)) <= len(every) / 4
    return Outcome(score, bool(flag.rewritten), any(map(is_rewritten, ranked[:3])) if counts else None)


def measure(history, clones):
    """Returns the baseline's outcomes, the ranker's, and the ranker's processor time for each commit."""
    git, plain, ours, times = Git(Path(clones) / history.name), [], [], []
    for case in cases(history, git):
        habits = read_habits(git, f"{case.commit}^")
        started = time.process_time()
        ranker = Ranker(case.files, habits)
        assessments = [ranker.assess(flag.page, flag.evidence) for flag in case.flags]
        times.append(time.process_time() - started)
        baseline = Baseline(case.files)
        for flag, assessment in zip(case.flags, assessments, strict=True):
            ours.append(outcome(flag, 1 if flag.has_finding else assessment.score, assessment.passages))
            plain.append(outcome(flag, *baseline.rank(flag.page, flag.evidence)))
    return plain, ours, times


def share(values):
    values = list(values)
    return f"{sum(values) / len(values):.0%}" if values else "-"


def first_three(outcomes):
    return share(outcome.found for outcome in outcomes if outcome.found is not None)


def top_fifth(outcomes):
    """A tie counts against the ranker."""
    ranked = sorted(outcomes, key=lambda outcome: (-outcome.score, outcome.rewritten))
    return share(place < len(ranked) / 5 for place, outcome in enumerate(ranked) if outcome.rewritten)


def report(name, plain, ours, times):
    counted = sum(outcome.found is not None for outcome in ours)
    row(
        name,
        f"{len(ours):,}",
        f"{sum(outcome.rewritten for outcome in ours)} ({counted})",
        f"{first_three(ours)} ({first_three(plain)})",
        f"{top_fifth(ours)} ({top_fifth(plain)})",
        share(outcome.score >= HIGH_SCORE for outcome in ours),
        f"{statistics.median(times) * 1000:.0f}",
    )


def main(clones, *names):
    heading("Wiki", "Flags", "Rewritten (counted)", "First three (baseline)", "Top fifth (baseline)", "High", "ms")
    for label, tuned_on in (("All tuned on", True), ("All held out", False)):
        totals = [], [], []
        for history in HISTORIES:
            if history.tuned_on == tuned_on and (not names or history.name in names):
                results = measure(history, clones)
                report(f"{history.name}, `{history.folder}`", *results)
                for total, result in zip(totals, results, strict=True):
                    total.extend(result)
        if totals[0]:
            report(f"**{label}**", *totals)


if __name__ == "__main__":
    main(*sys.argv[1:])
