"""Takes real flags from repositories' histories, for the judge's benchmark."""

import random
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from handlers.checkout.evidence.findings.since import find_since
from handlers.checkout.evidence.push import Push
from handlers.checkout.git.hunks import read_hunks
from handlers.checkout.git.page_reader import PageReader
from handlers.checkout.git.repository import Git
from handlers.operations.pages import summary
from handlers.wiki.citations.matching import Diff
from handlers.wiki.pages.layout import Layout
from handlers.wiki.pages.note import Note
from handlers.wiki.pages.page import Page

# Each repository, the commit up to which its history is read, and the folder of its pages.
WIKIS = {
    "AlmanacCode/codealmanac": ("0f153501", "almanac"),
    "azents/azents": ("a665a745", "docs/azents/spec"),
    "netguy204/vibe-engineer": ("d82820ed", "docs"),
    "steipete/CodexBar": ("27c7f334e", "docs"),
    "dotnet/msbuild": ("05f089128b", "documentation"),
}
COMMITS = 1_500
FLAGS_OF_A_PAGE = 2


class Flag(NamedTuple):
    repository: str
    commit: str
    # As `wiki_get_page` would give it, with the text that it had before the commit.
    page: dict
    # What the commit did to the page's body. It is empty unless it changed or removed a line.
    edit: str


class History:
    def __init__(self, clones, repository):
        self.repository, (self.head, folder) = repository, WIKIS[repository]
        self.git, self.layout = Git(Path(clones) / repository.partition("/")[2]), Layout(folder, (), repository)

    def flagged(self, base, head, only=None):
        """Returns each page at `base` that the change flags, with its evidence. `only` holds the paths to consider."""
        blobs = [blob for path, blob in self.git.files(base).items() if only is None or only(path)]
        pages = [page for page in PageReader(self.git, self.layout, at=base).parse(blobs).values() if page.is_active]
        push = Push(self.git, self.layout, (), base, head, head)
        diff = Diff(push.changes({ref for page in pages for ref in page.refs}), self.repository)
        return [(page, found) for page in pages if (found := diff.evidence(page.refs, page.mentions))]

    def details(self, base, head, flagged):
        # Under a layout that holds no page, only the given texts are read, so the author's edit stays hidden.
        texts = {page.path: page.text for page, _ in flagged}
        findings = find_since(self.git, Layout("-"), (), base, head, head, texts)
        return [
            summary(Page(page.slug, revision=1))
            | {"path": page.path, "title": page.title, "content": page.text, "tags": (), "sources": page.sources}
            | {"checked_commit": base, "changed_commit": head, "followed": ()}
            | {"changes": (Note("", "", "", head).citing(evidence),), "findings": tuple(findings.get(page.path, ()))}
            for page, evidence in flagged
        ]

    def sample(self, count, rewritten, seed, for_tuning):
        """Yields flags of different commits. One commit in four is kept for tuning, and gives no other flags."""
        rng, uses = random.Random(f"{seed} {self.repository} {rewritten}"), Counter()
        listing = self.git.ask("rev-list", "--no-merges", "--min-parents=1", f"-{COMMITS}", self.head).split()
        if rewritten:
            edits = ("log", "--format=%H", "--no-merges", "--full-history", "--diff-filter=M", f"-{COMMITS}")
            listing = self.git.ask(*edits, self.head, "--", self.layout.folder).split()
        commits = [commit for commit in listing if (int(commit, 16) % 4 == 0) == for_tuning]
        for commit in rng.sample(commits, len(commits)):
            if uses.total() == count:
                return
            if flag := self._one_flag(commit, rewritten, rng, uses):
                uses[flag.page["path"]] += 1
                yield flag

    def _one_flag(self, commit, rewritten, rng, uses):
        base = self.git.commit(f"{commit}^")
        edited = {old.path for old, _ in self.git.diff(base, commit) if old and self.layout.holds(old.path)}
        flagged = self.flagged(
            base, commit, lambda path: (path in edited) == rewritten and uses[path] < FLAGS_OF_A_PAGE
        )
        for page, evidence in rng.sample(flagged, len(flagged)):
            edit = self._edit(base, commit, page) if rewritten else ""
            if edit or not rewritten:
                return Flag(self.repository, commit, self.details(base, commit, [(page, evidence)])[0], edit)
        return None

    def _edit(self, base, commit, page):
        above = page.text.count("\n") - page.body.count("\n")
        files = [file for file in read_hunks(self.git, base, commit, [page.path]) if file.status == "changed"]
        hunks = [hunk for file in files for hunk in file.hunks]
        removed = (line for hunk in hunks for line in hunk.lines if line.kind == "removed" and line.text.strip())
        return "\n".join(hunk.text for hunk in hunks) if any(line.old > above for line in removed) else ""


def sample(clones, count, seed, for_tuning=False):
    """Returns the same number of flags from each wiki, half of them on pages that their authors rewrote, shuffled."""
    each = count // len(WIKIS) // 2
    histories = [History(clones, repository) for repository in WIKIS]
    flags = [
        flag
        for history in histories
        for rewritten in (True, False)
        for flag in history.sample(each, rewritten, seed, for_tuning)
    ]
    return random.Random(seed).sample(flags, len(flags))
