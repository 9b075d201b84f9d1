"""Bringing the store up to a checkout: flag the pages that it holds, sync the files, and move the marker."""

from contextlib import suppress
from dataclasses import dataclass, replace

from handlers.checkout.commands.ingest.assessment import Assessor
from handlers.checkout.commands.ingest.delivery import Delivery, Flagging, Outcome, Progress
from handlers.checkout.commands.ingest.selection import Selection, Selector
from handlers.checkout.evidence.checkpoints import Checkpoints
from handlers.checkout.evidence.moves import moves_in, symbol_moves
from handlers.checkout.evidence.page_index import reader_for
from handlers.checkout.evidence.push import Push
from handlers.checkout.evidence.staleness import WatchedPage, find_evidence
from handlers.checkout.git import branch, fetching, listing
from handlers.checkout.git.page_reader import PageReader
from handlers.checkout.git.repository import Git, GitError
from handlers.client.client import Client
from handlers.config import Settings
from handlers.errors import Conflict, Misconfigured, NotFound
from handlers.operations.ingest_marker import MarkerRequest
from handlers.operations.pages import Detail
from handlers.store.protocol import FORMAT
from handlers.wiki import limits
from handlers.wiki.citations.change import Change
from handlers.wiki.citations.paths import is_storable
from handlers.wiki.digest import digest
from handlers.wiki.pages.slug import is_slug

_ATTEMPTS = 4


def ingest(git: Git, settings: Settings, client: Client, since: str | None, progress: Progress) -> Outcome:
    if settings.in_ci and not (settings.is_remote or settings.db):
        raise Misconfigured("in CI, set WIKI_URL (or WIKI_DB, on a disk that lasts): the default store is thrown away")
    outcome = Outcome(git.head())
    for _ in range(_ATTEMPTS):
        # A conflict means that another run began. Looking again shows whether that one is newer, or late.
        with suppress(Conflict):
            if _Run(git, settings, client, outcome, progress).advance(since):
                return outcome
    outcome.skipped = "another ingest of this commit is running, and will finish the work"
    return outcome


@dataclass(frozen=True)
class _Plan:
    """What a run has worked out from git before it writes anything."""

    assessor: Assessor
    selected: Selection
    # By path, the pages whose evidence was worked out here. The store matches `changes` against all the others.
    pages: dict[str, WatchedPage]
    changes: list[Change]
    # Whether the last commit ingested has vanished, so that `changes` are bare paths.
    has_no_history: bool


class _Run:
    def __init__(self, git: Git, settings: Settings, client: Client, outcome: Outcome, progress: Progress) -> None:
        self._git, self._settings, self._client, self._outcome = git, settings, client, outcome
        # Read before the tip is checked. A newer run has then either begun already or will displace this one.
        self._status = client.status()
        self._marker, theirs, ours = self._status["ingest"], self._status["layout"], settings.layout
        self._layout = replace(theirs, repository=theirs.repository or ours.repository)
        self._delivery = Delivery(client, self._layout, outcome, progress)
        if settings.names_folder and (ours.folder, {*ours.elsewhere}) != (theirs.folder, {*theirs.elsewhere}):
            raise Misconfigured(f"WIKI_DIR differs from the function's, which is {theirs.wiki_dir}")
        branch.refuse_other_repository(git, settings, theirs.repository)

    def advance(self, since: str | None) -> bool:
        """Moves the marker one step, and returns whether that was the last."""
        git, marker, outcome = self._git, self._marker, self._outcome
        standing = branch.standing(git, self._settings, git.head(), marker.branch)
        outcome.commit = tip = standing.tip
        start = since or marker.commit
        outcome.skipped = standing.refusal
        if start == tip and not (since or self._must_sync_all or marker.problems or self._status["uncommitted"]):
            outcome.skipped = (
                outcome.skipped or "nothing new, as this commit is already ingested; uncommitted work is not read"
            )
        if outcome.skipped:
            return True
        base = start and fetching.fetch_since(git, start, tip)
        if base and start not in {since, tip} and not standing.confirmed and git.is_ancestor(tip, base):
            outcome.skipped = "a later commit is already ingested; to go back to this one, pass --since"
            return True
        # Pages may have been flagged and verified against an interrupted run's commit, so that run is finished first.
        interrupted = marker.unfinished_commit
        head = (base and not since and interrupted and fetching.fetch_since(git, interrupted, tip)) or tip
        push = Push(git, self._layout, self._settings.exclude, base or head, head, head)
        outcome.since = outcome.since or (start and (base or start))
        vanished = self._changed_since_vanished(push, since) if start and not base else []
        self._deliver(push, self._plan(push, bool(since) or self._must_sync_all, vanished))
        self._finish(push, standing.branch)
        return head == tip

    @property
    def _must_sync_all(self) -> bool:
        """Whether the store's pages may differ from the files at the last commit ingested."""
        marker, layout = self._marker, self._layout
        known = (marker.folder, tuple(marker.source_keys), marker.format, marker.outside_sync)
        return marker.unfinished or known != (layout.wiki_dir, layout.source_keys, FORMAT, self._status["outside_sync"])

    def _changed_since_vanished(self, push: Push, since: str | None) -> list[Change]:
        """Without the last commit ingested, the stored list of its files still shows which of them differ."""
        if since or not (packed := self._client.status(with_files=True)["files"]):
            raise GitError(
                f"cannot tell what changed: the history from {since or self._marker.commit} is not in this clone, and "
                "origin did not give it. If this is the wiki's repository and it was force-pushed, run "
                "`bibwiki ingest --since REV` with the last commit that both histories share"
            )
        return push.unanalysed(listing.changed_since(packed, filter(push.is_code, push.files.values())))

    def _plan(self, push: Push, sync_all: bool, vanished: list[Change]) -> _Plan:
        reader = reader_for(push)
        is_new_wiki = (self._marker.format, self._marker.folder) != (FORMAT, self._layout.wiki_dir)
        assessor = Assessor(push, reader, self._client, audit_all=is_new_wiki or bool(vanished))
        if not self._status["uncommitted"]:
            assessor.start_search()
        reader.holders = self._holders_of_verified_slugs(push, reader)
        checkpoints = Checkpoints(push, reader, self._stored_page)
        selector = Selector(push, reader, checkpoints.edited, self._client, self._status)
        selected = selector.select(sync_all or push.base != self._marker.commit)
        # The store's citations cannot be trusted when they may differ from the files', so those pages are judged here.
        doubted = (
            reader.parse(push.files.values()).values() if sync_all and push.base != push.head else selected.widened
        )
        pages = {file.path: WatchedPage.unedited(file, push) for file in doubted} | checkpoints.pages()
        find_evidence(push, pages.values())
        self._outcome.warnings += selected.warnings + checkpoints.trailers.warnings
        self._outcome.missing, self._outcome.problems = selected.missing, []
        return _Plan(assessor, selected, pages, vanished or push.changes(), bool(vanished))

    def _deliver(self, push: Push, plan: _Plan) -> None:
        """Stored pages are flagged before the sync, so that a renamed page takes its flag along."""
        outcome, delivery, pages = self._outcome, self._delivery, plan.pages.values()
        moves = moves_in(push) | symbol_moves(push, (ref for page in pages for ref in page.file.refs))
        flagging = Flagging(push.head, digest(str(self._marker.at), push.base, push.head), moves)
        dropped = {page.before: refs for page in pages if page.before and (refs := page.dropped_refs(push))}

        self._client.record_ingest(MarkerRequest(run=delivery.run, previous_run=self._marker.run, commit=push.head))
        for file in plan.selected.short_lived:
            delivery.sync_short_lived(file)
        delivery.flag_by_changes(flagging, plan.changes, dropped)
        outcome.rename({page.before.slug: page.file.slug for page in pages if page.before})
        delivery.sync(plan.selected.files, plan.selected.removed)
        delivery.flag_pages(flagging, pages)
        if plan.has_no_history:
            # Nothing says when the pages that the sync brought were written, so they are matched too.
            delivery.flag_by_changes(
                flagging._replace(change_id=f"{flagging.change_id} after the sync"), plan.changes, {}
            )

        assessed = plan.assessor.assess([*outcome.page_slugs, *outcome.noted], plan.changes, plan.pages)
        delivery.assess(push.head, assessed, symbol_moves(push, plan.assessor.changed_refs))

    def _holders_of_verified_slugs(self, push: Push, reader: PageReader) -> dict[str, str]:
        """Several files may ask for the slug that a trailer names, and only the store knows which of them has it."""
        holders = {}
        for slug in filter(is_slug, {name for commit in push.commits.values() for name in commit.verified}):
            path = stored["path"] if (stored := self._stored_page(slug)) else ""
            if any(file.answers_to(slug) for file in reader.parse([push.files.get(path)]).values()):
                holders[slug] = path
        return holders

    def _stored_page(self, slug: str) -> Detail | None:
        try:
            return self._client.get_page(slug)
        except NotFound:
            return None

    def _finish(self, push: Push, branch_name: str) -> None:
        problems = list(filter(is_storable, (problem["path"] for problem in self._outcome.problems)))
        # With too many problems to remember, the folder is left out, and the next run syncs every page.
        is_few = len(problems) <= limits.PROBLEMS_REMEMBERED
        self._client.record_ingest(
            MarkerRequest(
                run=self._delivery.run,
                finished=True,
                commit=push.head,
                branch=branch_name,
                folder=self._layout.wiki_dir if is_few else None,
                source_keys=list(self._layout.source_keys),
                problems=problems if is_few else [],
                outside_sync=self._status["outside_sync"],
                files=listing.pack(filter(push.is_code, push.files.values())),
            )
        )
