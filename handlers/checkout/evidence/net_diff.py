"""What happened to a flagged page's code since the page was last checked, as one diff."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from handlers.checkout.evidence.passages import Ranker, read_habits
from handlers.checkout.evidence.push import Push
from handlers.checkout.git.hunks import FileDiff, Hunk, read_hunks
from handlers.checkout.git.repository import Git
from handlers.wiki.citations.matching import Diff
from handlers.wiki.pages.assessment import Assessment, Finding
from handlers.wiki.pages.layout import Layout
from handlers.wiki.pages.note import Evidence
from handlers.wiki.pages.pagefile import PageFile, code_refs
from handlers.wiki.text.frontmatter import body_of

if TYPE_CHECKING:
    from handlers.operations.pages import Detail

_COMMITS_LISTED = 100
_FINDINGS_SHOWN = 10


class CommitSummary(NamedTuple):
    id: str
    subject: str
    author: str
    # As ISO 8601.
    date: str
    # Those of the page's changed files that it touched.
    paths: tuple[str, ...]


@dataclass(frozen=True)
class NetDiff:
    # The two ends. They are None when the flag names no commit that this clone has.
    since: str | None
    until: str | None
    # An item for each cited file that changed, whether or not there is a diff to show for it.
    evidence: list[Evidence]
    # The file of the best hunk first. These include the files in which the page's findings arose.
    files: list[FileDiff]
    # The hunks of the findings, then those of cited symbols, then by how well they match the page.
    hunks: list[Hunk]
    # The newest first.
    commits: list[CommitSummary]
    # Ranked against this whole diff, so each passage's `code_line` is the start of one of `hunks`.
    assessment: Assessment


def net_diff(git: Git, layout: Layout, page: "Detail") -> NetDiff:
    noted = [item for note in page["changes"] for item in note.evidence]
    since, until = _commit(git, page["checked_commit"]), _commit(git, page["changed_commit"])
    evidence = list({item.path: item for item in noted}.values())
    files: list[FileDiff] = []
    if since and until:
        evidence = _evidence(_push(git, layout, since, until), page, evidence)
        files = [file for own in read_diffs(git, until, evidence).values() for file in own]
    shown = {file.path for file in files}
    causes = _causes(git, [finding for finding in page["findings"] if finding.code_path not in shown])
    file, ranker = as_file(page), Ranker(files, read_habits(git, since) if since and files else None)
    hunks = [*ranker.hunks_for(file, evidence), *(hunk for own in causes.values() for one in own for hunk in one.hunks)]
    hunks.sort(key=lambda hunk: not any(_shows(hunk, finding) for finding in page["findings"]))
    best_first = {path: rank for rank, path in enumerate(dict.fromkeys(hunk.path for hunk in hunks))}
    commits = _commits(git, [f"{since}..{until}"], files) if files else []
    known = {commit.id for commit in commits}
    commits += [
        one for commit, own in causes.items() if commit not in known for one in _commits(git, ["-1", commit], own)
    ]
    files += [one for own in causes.values() for one in own]
    files.sort(key=lambda one: best_first.get(one.path, len(best_first)))
    return NetDiff(since, until, evidence, files, hunks, commits, ranker.assess(file, evidence))


def read_diffs(git: Git, until: str, evidence: Iterable[Evidence]) -> dict[str, list[FileDiff]]:
    """By the commit that they start from, the diffs of the files in the evidence."""
    paths: dict[str | None, set[str]] = defaultdict(set)
    for item in evidence:
        paths[item.since].update(path for path in (item.path, item.renamed_to) if path and "\0" not in path)
    return {since: read_hunks(git, since, until, own) for since, own in paths.items() if since}


def as_file(page: "Detail") -> PageFile:
    """A stored page as the ranker reads it, with its citations as they were resolved when it was synced."""
    text = page["content"]
    return PageFile(
        page["path"],
        page["slug"],
        page["title"],
        page["status"],
        page["tags"],
        page["sources"],
        None,
        text,
        body_of(text),
    )


@lru_cache(maxsize=8)
def _push(git: Git, layout: Layout, since: str, until: str) -> Push:
    """The pages of a queue share a few ranges of commits, and so the comparison of each file."""
    return Push(git, layout, (), since, until, until)


def _evidence(push: Push, page: "Detail", noted: Sequence[Evidence]) -> list[Evidence]:
    """Notes are cut short, so git is asked again. A noted file that is back to what it was keeps its note's start."""
    refs = [*code_refs(page["sources"]), *(item.moved_to for item in page["followed"]), *(item.ref for item in noted)]
    found = Diff(push.changes(refs), push.layout.repository).evidence(dict.fromkeys(refs), as_file(page).mentions)
    paths = {path for item in found for path in (item.path, item.renamed_to)}
    others = [item for item in noted if item.path not in paths]
    starts = {since: _commit(push.git, since) for since in {item.since for item in others}}
    return [*found, *(replace(item, since=starts[item.since] or push.base) for item in others)]


def _causes(git: Git, findings: Sequence[Finding]) -> dict[str, list[FileDiff]]:
    """By commit, the changes that caused findings in files which the page does not cite."""
    by_commit = defaultdict(list)
    for finding in findings[:_FINDINGS_SHOWN]:
        if finding.code_path and "\0" not in finding.code_path and _commit(git, f"{finding.commit}^"):
            by_commit[str(finding.commit)].append(finding)
    causes = {}
    for commit, own in by_commit.items():
        files = read_hunks(git, f"{commit}^", commit, {str(finding.code_path) for finding in own})
        causes[commit] = [
            replace(
                file,
                hunks=tuple(hunk for hunk in file.hunks if any(_shows(hunk, one) for one in own)) or file.hunks[:1],
            )
            for file in files
        ]
    return causes


def _shows(hunk: Hunk, finding: Finding) -> bool:
    name = re.split(r"[.:#]", finding.quote.removesuffix("()"))[-1] or finding.quote
    is_changed = any(line.kind == "removed" and name in line.text for line in hunk.lines)
    return hunk.path == finding.code_path and (is_changed or finding.kind == "path")


def _commits(git: Git, revisions: list[str], files: Sequence[FileDiff]) -> list[CommitSummary]:
    paths = {path for file in files for path in (file.path, file.old_path) if path}
    style = ("--format=%x01%H%n%s%n%an%n%aI", "--encoding=UTF-8", "--no-show-signature", "--no-relative")
    options = ("--stdin", "-z", "--name-only", "--no-renames", "--no-merges", f"-{_COMMITS_LISTED}")
    asked = "\n".join(["--", *(path for path in paths if "\n" not in path), ""]).encode(errors="surrogateescape")
    log = git.run("log", *style, *options, *revisions, stdin=asked).decode(errors="replace")
    commits = []
    for entry in log.split("\x01")[1:]:
        header, *names = entry.split("\0")
        if len(fields := header.split("\n")) == len(CommitSummary._fields) - 1:
            commit, subject, author, date = fields
            commits.append(CommitSummary(commit, subject, author, date, tuple(filter(None, map(str.lstrip, names)))))
    return commits


def _commit(git: Git, name: str | None) -> str | None:
    # Whoever flagged the page chose this string, so only a commit id reaches git.
    return git.commit(name) if name and re.fullmatch(r"[0-9a-f]{7,64}\^?", name) else None
