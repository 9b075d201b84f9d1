"""The pages that a diff would flag, worked out with no server or store."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from handlers.checkout.evidence.checkpoints import Checkpoints
from handlers.checkout.evidence.page_index import PageIndex, reader_for
from handlers.checkout.evidence.push import Push
from handlers.checkout.evidence.ranking import find_in, priority_of, rank, split_by_trailers
from handlers.checkout.evidence.staleness import Comparison, WatchedPage, find_evidence
from handlers.checkout.git.page_reader import PageReader
from handlers.checkout.git.repository import Git, GitError
from handlers.checkout.parallel import start_early
from handlers.wiki.citations.matching import Diff
from handlers.wiki.pages.assessment import Assessment, Finding, Passage
from handlers.wiki.pages.layout import Layout
from handlers.wiki.pages.note import Evidence, Priority, strongest_first
from handlers.wiki.pages.pagefile import PageFile
from handlers.wiki.text.lines import lines_of


@dataclass(frozen=True)
class QuotedPassage(Passage):
    text: str = ""


@dataclass(frozen=True)
class Flag:
    path: str
    slug: str
    title: str
    priority: Priority
    changes: list[Evidence]
    score: float = 0
    findings: tuple[Finding, ...] = ()
    passages: tuple[QuotedPassage, ...] = ()


@dataclass(frozen=True)
class Defect:
    """A citation of nothing (`ref`), or a page that cannot be read (`cause`)."""

    path: str
    ref: str | None
    cause: str
    in_this_diff: bool


@dataclass(frozen=True)
class Report:
    base: str
    pages_found: int
    # The active ones.
    pages_checked: int
    pages: list[Flag]
    missing: list[Defect]
    problems: list[Defect]
    warnings: list[str]

    @property
    def is_clean(self) -> bool:
        """Old defects do not count against a diff that did not touch their page. A wiki of no pages is a mistake."""
        has_new_defect = any(defect.in_this_diff for defect in self.missing + self.problems)
        return self.pages_found > 0 and not self.pages and not has_new_defect


def check(
    git: Git,
    layout: Layout,
    exclude: tuple[str, ...],
    base: str,
    head: str | None,
    *,
    paths_only: bool = False,
    working_tree: Callable[[], str] | None = None,
) -> Report:
    """With no `head`, the diff runs to the working tree. It starts where the head branched from the base.

    A caller that has already begun to read the working tree passes the function that waits for it.
    """
    end = _commit(git, head) if head else (working_tree or git.working_tree)()
    base_tip, tip = _commit(git, base), end if head else _commit(git, "HEAD")
    fork = git.ask("merge-base", base_tip, tip)
    push = Push(git, layout, exclude, fork or base_tip, end, tip)
    reader = reader_for(push)
    findings = None if paths_only else start_early(lambda: find_in(push, {}))
    index = PageIndex(reader)
    reader.holders = _holders_of_shared_slugs(push, index)
    concerned = index.concerned_by(entry for entry in push.entries if any(map(push.is_code, entry)))
    active = list(reader.parse(blob for blob in concerned if index.lines[blob.path].is_active).values())
    found = sum(not line.problem for line in index.lines.values())
    checked = sum(line.is_active for line in index.lines.values())
    pages, warnings = (_by_path_alone(push, active), []) if paths_only else _judge(push, reader, active, base_tip)
    if not fork:
        warnings.append(f"this clone has no common history with {base}, so changes on {base} count too; fetch more")
    if not checked:
        warnings.append(f"no active page is under {layout.wiki_dir}; is WIKI_DIR right?")
    defects = _defects(push, index)
    if findings:
        flags = _assess(push, reader, pages, findings)
    else:
        flags = [_flag(page, Assessment()) for page in pages if page.evidence]
    flags.sort(key=lambda flag: (-flag.score, flag.slug))
    return Report(push.base, found, checked, flags, *defects, warnings)


def _holders_of_shared_slugs(push: Push, index: PageIndex) -> dict[str, str]:
    """As a store would give them out: a page that the diff added comes last."""
    asked = Counter(line.slug for line in index.lines.values() if not line.problem)
    shared = {path: line.slug for path, line in index.lines.items() if asked[line.slug] > 1}
    if not shared:
        return {}
    from handlers.wiki.pages.slug_ownership import holders_of

    added = {new.path for old, new in push.entries if new and (not old or old.path != new.path)}
    return holders_of(shared, shared.keys() - added, push.layout)


def _assess(
    push: Push, reader: PageReader, pages: list[WatchedPage], findings: Callable[[], dict[str, list[Finding]]]
) -> list[Flag]:
    """The flagged pages are ranked while the findings are still being sought."""

    def ranked(some: list[WatchedPage]) -> list[tuple[WatchedPage, Assessment]]:
        return list(zip(some, rank(push, [(page.file, page.evidence) for page in some]), strict=True))

    rankings = ranked([page for page in pages if page.evidence])
    watched = {page.file.path: page for page in pages}
    found = split_by_trailers(push, watched, findings()).open
    others = reader.parse(map(push.files.get, found.keys() - watched.keys())).values()
    watched |= {file.path: WatchedPage(file, file, []) for file in others if file.is_active}
    rankings += ranked([page for path, page in watched.items() if path in found and not page.evidence])
    return [_flag(page, replace(ranking, findings=tuple(found.get(page.file.path, ())))) for page, ranking in rankings]


def _flag(page: WatchedPage, assessment: Assessment) -> Flag:
    file, findings = page.file, assessment.findings
    passages = (QuotedPassage(**vars(one), text=lines_of(file.text, one.start, one.end)) for one in assessment.passages)
    score = 1 if findings else assessment.score
    return Flag(
        file.path,
        file.slug,
        file.title,
        priority_of(assessment),
        strongest_first(page.evidence),
        score,
        findings,
        tuple(passages),
    )


def _by_path_alone(push: Push, files: list[PageFile]) -> list[WatchedPage]:
    diff = Diff(push.paths(), push.layout.repository)
    return [WatchedPage(file, file, [], evidence=diff.evidence(file.refs, "")) for file in files]


def _judge(push: Push, reader: PageReader, files: list[PageFile], base_tip: str) -> tuple[list[WatchedPage], list[str]]:
    checkpoints = Checkpoints(push, reader)
    edited = checkpoints.pages()
    # The branch's authors did not see what the base did meanwhile, and a squash would hide that from `ingest`.
    for page in edited.values():
        page.comparisons.append(Comparison(push.base, base_tip, tuple(page.file.refs)))
    diff = Diff(push.paths(), push.layout.repository)
    touched = (file for file in files if file.path not in edited and any(map(diff.watched, file.refs)))
    pages = [page for page in edited.values() if page.file.is_active]
    pages += [WatchedPage.unedited(file, push) for file in touched]
    find_evidence(push, pages)
    return pages, checkpoints.trailers.warnings


def _defects(push: Push, index: PageIndex) -> tuple[list[Defect], list[Defect]]:
    edited = {new.path for _, new in push.entries if new}
    missing = [Defect(path, *one, path in edited) for path, own in sorted(index.missing().items()) for one in own]
    problems = sorted((path, line.problem) for path, line in index.lines.items() if line.problem)
    return missing, [Defect(path, None, problem, path in edited) for path, problem in problems]


def _commit(git: Git, revision: str) -> str:
    if commit := git.commit(revision):
        return commit
    raise GitError(f"{revision} is not a commit in this clone; fetch it first (in Actions, use fetch-depth: 0)")
