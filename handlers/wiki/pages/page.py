"""A page's record, and how flags, syncs and commits change it. `decisions.py` has what reviewers do to it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from handlers.wiki.citations.moves import follow
from handlers.wiki.pages.assessment import Assessment, Finding
from handlers.wiki.pages.flag import ReviewState
from handlers.wiki.pages.note import Note
from handlers.wiki.pages.pagefile import PageFile, Status, code_refs, text_hash, with_status
from handlers.wiki.pages.replacement import apply_fitting
from handlers.wiki.pages.state import ArchivedAnswer, Content, PublicationState, ReviewHistory, SyncState

_FORMER_SLUGS_KEPT = 20
_FINDINGS_REMEMBERED = 200
# The position of every page with a finding sorts before this.
FINDINGS_END = "0.0001"


@dataclass(frozen=True)
class Page:
    """A frozen value. Each method that is named with a verb returns the page as that event leaves it."""

    slug: str
    status: Status = "active"
    # Rises with every change that a reviewer should see before deciding.
    revision: int = 0
    content: Content = Content()
    review: ReviewState = ReviewState()
    history: ReviewHistory = ReviewHistory()
    sync: SyncState = SyncState()
    publication: PublicationState = PublicationState()
    answer: ArchivedAnswer = ArchivedAnswer()

    @property
    def path(self) -> str:
        return self.content.path

    @property
    def refs(self) -> list[str]:
        """The citations of code, as the page spells them, and the places to which that code has moved."""
        return [*code_refs(self.content.sources), *(item.moved_to for item in self.history.followed)]

    @property
    def position(self) -> str:
        """Its place in lists: high priority first, then by score, then by slug."""
        if self.status == "retired":
            return f"1:{self.slug}"
        score = self.review.overall_score
        rank = f".{9999 - round(score * 9999):04}" if score else ""
        return f"{0 if self.review.priority == 'high' else 1}{rank}:{self.slug}"

    @property
    def is_removed(self) -> bool:
        return self.sync.status_before_removal is not None

    @property
    def has_landed(self) -> bool:
        """Whether its file is known to have reached the repository."""
        return self.sync.synced or self.publication.committed

    @property
    def is_withdrawn(self) -> bool:
        """Whether it was rejected after its first commit failed, and so needs no file."""
        return self.status == "retired" and not self.has_landed and self.publication.commit_error is not None

    @property
    def is_trusted(self) -> bool:
        return self.status != "retired" and not self.review.verification_pending and not self.review.has_doubts

    @property
    def _may_differ_from_file(self) -> bool:
        return self.publication.commit_due or not self.has_landed

    @classmethod
    def from_answer(cls, file: PageFile, origin: str, answer_hash: str) -> "Page":
        answer = ArchivedAnswer(origin, answer_hash, file.fingerprints)
        draft = cls(file.slug, "draft", answer=answer, publication=PublicationState(commit_due=True))
        return draft._read_from(file, file.text, "draft")

    def shares_fingerprint_with(self, file: PageFile) -> bool:
        return not set(self.answer.fingerprints).isdisjoint(file.fingerprints)

    def is_other_page_than(self, file: PageFile) -> bool:
        """Until an archived page has landed, only its fingerprints distinguish its file from another at that path."""
        unrecognised = self.answer.fingerprints and not self.has_landed and not self.shares_fingerprint_with(file)
        return not file.answers_to(self.slug) or bool(unrecognised)

    def displace(self) -> "Page":
        """Gives the slug up to another file. Only the flag and its notes carry over."""
        return replace(
            self,
            status="active",
            sync=replace(self.sync, file_status=None),
            history=ReviewHistory(),
            publication=PublicationState(),
            answer=ArchivedAnswer(),
        )

    def add_note(self, note: Note) -> "Page":
        """Flags an active page. Any other keeps the note, and is flagged when it becomes active.

        For that, one note is enough for a retired page.
        """
        if self.status == "retired" and self.review.note_ids:
            return self
        return self._set_review(self.review.add_note(note))

    def add_doubts(self, earlier: ReviewState) -> "Page":
        return self._set_review(replace(self.review.add_earlier(earlier), proposal=None))

    def follow(self, moves: Mapping[str, str], repository: str) -> "Page":
        followed = follow(code_refs(self.content.sources), self.history.followed, moves, repository)
        return replace(self, history=replace(self.history, followed=followed))

    def remember_verified(self, keys: Iterable[str]) -> "Page":
        verified = tuple(dict.fromkeys([*self.history.verified_findings, *keys]))[-_FINDINGS_REMEMBERED:]
        return replace(self, history=replace(self.history, verified_findings=verified))

    def unverified(self, findings: Iterable[Finding]) -> tuple[Finding, ...]:
        """Leaves out the findings that someone has already verified this page against."""
        return tuple(finding for finding in findings if finding.key not in self.history.verified_findings)

    def set_findings(self, found: Assessment) -> "Page":
        """Only a new finding raises the revision, since nothing else here changes what a reviewer must see."""
        review = self.review.set_findings(found).flag_if_active(self.status)
        is_news = not set(review.finding_keys) <= set(self.review.finding_keys)
        return replace(self, review=review, revision=self.revision + is_news)

    def sync_with(self, file: PageFile, *, at_tip: bool) -> tuple["Page", str]:
        """The page and its text, which is the file's with the decisions that have not reached it yet.

        `at_tip` says that the file is the branch's newest, so that it has every commit that has landed.
        """
        status, publication = self._status_after_sync(file, at_tip), self.publication
        text, blocked = apply_fitting(file.text, publication.replacements_due)
        fitting = tuple(one for one in publication.replacements_due if one not in blocked) if text != file.text else ()
        text = text if status == (file.status or "active") and text == file.text else with_status(text, status)
        due = (self._may_differ_from_file or self.is_removed) and text != file.text
        publication = replace(
            publication,
            commit_due=due,
            commit_error=publication.commit_error if due else None,
            decided_statuses=publication.decided_statuses if text != file.text else (),
            replacements_due=fitting if due else (),
            flag_cleared=publication.flag_cleared if due and fitting else None,
        )
        page = self._read_from(file, text, status)
        page = replace(
            page,
            sync=replace(page.sync, synced=True, status_before_removal=None, renamed_to=None),
            publication=publication,
        )
        # Someone rewrote the very words that were being corrected. Their text stays, and needs another look.
        if blocked and self.publication.flag_cleared:
            return page.add_doubts(self.publication.flag_cleared), text
        return page, text

    def _status_after_sync(self, file: PageFile, at_tip: bool) -> Status:
        """Only a person's edit of the file's status counts, so that an old checkout cannot undo a decision."""
        stated = file.status or "active"
        may_lag = self._may_differ_from_file or not at_tip
        is_earlier_decision = may_lag and stated in self.publication.decided_statuses
        if file.status != self.sync.file_status and not is_earlier_decision:
            return stated
        return self.sync.status_before_removal or self.status

    def remove(self, renamed_to: str | None = None) -> "Page":
        """Retires the page because its file was deleted, or goes on under another slug."""
        return replace(
            self,
            status="retired",
            revision=self.revision + 1,
            sync=replace(self.sync, status_before_removal=self.status, renamed_to=renamed_to),
            publication=replace(self.publication, commit_due=False, commit_error=None),
        )

    def move(self, path: str) -> "Page":
        return replace(self, content=replace(self.content, path=path))

    def rename(self, slug: str) -> "Page":
        former = tuple(name for name in (*self.sync.former_slugs, self.slug) if name != slug)
        return replace(self, slug=slug, sync=replace(self.sync, former_slugs=former[-_FORMER_SLUGS_KEPT:]))

    def record_commit(self, committed: "Page") -> "Page":
        """The file on GitHub now agrees with `committed`, which a later decision may already have outdated."""
        made = committed.publication.replacements_due
        waiting = self.publication.replacements_due
        waiting = waiting[len(made) :] if waiting[: len(made)] == made else waiting
        due = (self.status != committed.status or bool(waiting)) and not self.is_removed
        state = replace(self.publication, committed=True, commit_due=due, commit_error=None, replacements_due=waiting)
        state = state if waiting else replace(state, flag_cleared=None)
        return replace(self, publication=state)

    def record_commit_failure(self, error: str) -> "Page":
        """An unanswered attempt may still have landed, so a first commit stays due."""
        if not self._may_differ_from_file:
            return self
        return replace(self, publication=replace(self.publication, commit_due=True, commit_error=error))

    def record_no_file(self) -> "Page":
        """GitHub has no file of this page, and a retired one needs none."""
        if self.status != "retired":
            return self
        return replace(self, publication=replace(self.publication, commit_due=False))

    def _set_review(self, review: ReviewState) -> "Page":
        review = review.flag_if_active(self.status)
        return self if review == self.review else replace(self, review=review, revision=self.revision + 1)

    def _read_from(self, file: PageFile, text: str, status: Status) -> "Page":
        content = Content(file.path, file.title, file.tags, file.sources, file.mentions, text_hash(text))
        same = (content.text_hash, content.sources) == (self.content.text_hash, self.content.sources)
        followed = tuple(item for item in self.history.followed if item.ref in file.refs)
        return replace(
            self,
            status=status,
            revision=self.revision + (not same or status != self.status),
            content=content,
            review=(self.review if same else replace(self.review, proposal=None)).flag_if_active(status),
            history=self.history if followed == self.history.followed else replace(self.history, followed=followed),
            sync=replace(self.sync, file_status=file.status),
        )
