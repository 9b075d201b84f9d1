"""`Wiki-Verified` trailers. One clears its page's flag, and takes the place of the checkpoints that its author saw."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from handlers.checkout.evidence.moves import moves_in, symbol_moves
from handlers.checkout.evidence.push import Push
from handlers.checkout.evidence.staleness import Comparison, WatchedPage, find_evidence
from handlers.checkout.git.page_reader import PageReader
from handlers.checkout.git.repository import Commit
from handlers.checkout.git.rewrites import Rewrites
from handlers.wiki.citations.moves import follow
from handlers.wiki.pages.pagefile import PageFile

if TYPE_CHECKING:
    from handlers.operations.pages import Detail

# Gives the page with a slug as the store had it before the push, if there is a store and it has the page.
StoredPages = Callable[[str], "Detail | None"]


class Trailers:
    def __init__(self, push: Push, reader: PageReader, rewrites: Rewrites, stored: StoredPages) -> None:
        self._push, self._reader, self._rewrites, self._stored = push, reader, rewrites, stored
        # About the trailers that had no effect.
        self.warnings: list[str] = []

    def apply(self, pages: dict[str, WatchedPage]) -> None:
        """Changes the comparisons of the verified pages, and adds those that the push did not edit."""
        for path, (file, commit) in self._named(pages).items():
            self._verify(pages.setdefault(path, WatchedPage.unedited(file, self._push)), commit)

    def _named(self, edited: dict[str, WatchedPage]) -> dict[str, tuple[PageFile, Commit]]:
        """By path, each page that a trailer names, with the last commit to name it."""
        commits = self._push.commits.values()
        self.warnings += [
            f"Wiki-Verified in {commit.id[:8]} is ignored: a trailer stands unindented in the message's last paragraph"
            for commit in commits
            if commit.has_stray_trailer
        ]
        named = [(name.removeprefix("./"), commit) for commit in commits for name in commit.verified]
        files = {name: page.file for page in edited.values() for name in _names(page.before)}
        files |= {name: page.file for page in edited.values() for name in _names(page.file)}
        if {name for name, _ in named} - files.keys():
            everywhere = self._reader.parse(self._push.files.values()).values()
            files = {name: file for file in everywhere for name in _names(file)} | files
        self.warnings += sorted({f"Wiki-Verified names no page: {name}" for name, _ in named if name not in files})
        return {files[name].path: (files[name], commit) for name, commit in named if name in files}

    def _verify(self, page: WatchedPage, commit: Commit) -> None:
        """A trailer counts for nothing once its edit is reverted, or when it only repeats one already ingested."""
        push, git = self._push, self._push.git
        original, rebased_onto = self._rewrites.as_written(commit), self._rewrites.rebased_onto(commit) or push.base
        seen = original or commit.id
        if commit.id in page.reverted_commits or (seen != commit.id and git.is_ancestor(seen, push.base)):
            return
        stored = self._stored((page.before or page.file).slug)
        if not original and ((stored and stored["verification_pending"]) or self._was_stale_at(rebased_onto, page)):
            self.warnings.append(
                f"Wiki-Verified in {commit.id[:8]} does not clear {page.file.slug}: the commit was rebased or amended, "
                "so its author may not have seen the changes beneath it. Verify the page, or add a new trailer"
            )
            return
        covered = {push.base, *git.run("rev-list", commit.id, f"^{push.base}").decode().split()}
        cited = {ref: one.until for one in page.comparisons if one.edit in covered for ref in one.refs}
        refs = [ref for ref, until in cited.items() if until == push.head or until not in covered]
        moves = moves_in(push) | symbol_moves(push, refs)
        followed = follow(refs, stored["followed"] if stored else (), moves, push.layout.repository)
        refs += [item.moved_to for item in followed if item.ref in refs]
        # Edits of the page that the trailer's author did not have were written against other code.
        beside = push.base if seen == commit.id else rebased_onto
        unseen_edits = git.run("rev-list", beside, f"^{seen}", "--", page.file.path).decode().split()
        vouched = [Comparison(since, push.head, tuple(refs)) for since in (seen, *unseen_edits)]
        page.comparisons = [*vouched, *(one for one in page.comparisons if one.edit not in covered)]
        page.verified_by = commit

    def _was_stale_at(self, commit: str, page: WatchedPage) -> bool:
        earlier = (one for one in page.comparisons if self._push.git.is_ancestor(one.since, commit))
        until_then = replace(page, comparisons=[one._replace(until=commit) for one in earlier], evidence=[])
        find_evidence(self._push, [until_then])
        return bool(until_then.evidence)


def _names(file: PageFile | None) -> tuple[str, ...]:
    return (file.slug, file.path) if file else ()
