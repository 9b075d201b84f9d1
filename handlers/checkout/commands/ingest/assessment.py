"""An ingest's last step: bringing pages' findings, best passages and scores up to date."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial

from handlers.checkout.evidence.net_diff import net_diff
from handlers.checkout.evidence.push import Push
from handlers.checkout.evidence.ranking import find_in, priority_of, rank, split_by_trailers
from handlers.checkout.evidence.staleness import WatchedPage
from handlers.checkout.git.page_reader import PageReader
from handlers.checkout.parallel import start_early
from handlers.client.client import Client
from handlers.operations.assess import AssessedPage
from handlers.operations.flags import FlagsRequest, OpenFlag
from handlers.operations.pages import Detail, ListRequest
from handlers.wiki import limits
from handlers.wiki.citations.change import Change
from handlers.wiki.citations.matching import Diff
from handlers.wiki.pages.assessment import Assessment, Finding
from handlers.wiki.pages.pagefile import PageFile

# By the page's path.
_Found = dict[str, list[Finding]]


class Assessor:
    """Its work follows the push and the open findings, however many other pages are waiting for review."""

    def __init__(self, push: Push, reader: PageReader, client: Client, *, audit_all: bool) -> None:
        """`audit_all` also looks for findings that are older than the push."""
        self._push, self._reader, self._client, self._audit_all = push, reader, client, audit_all
        self._search_git_pages: Callable[[], tuple[_Found, _Found]] = partial(self._search, {})
        # The citations of the pages that were ranked.
        self.changed_refs: set[str] = set()

    def start_search(self) -> None:
        """Looks for findings on another core during the rest of the ingest, in case git has every page's text."""
        self._search_git_pages = start_early(self._search_git_pages)

    def assess(
        self, noted: Iterable[str], changes: list[Change], watched: Mapping[str, WatchedPage]
    ) -> list[AssessedPage]:
        """`noted` names the pages that got a note of this push."""
        edited = {page.file.slug for page in watched.values() if page.is_edited}
        wanted = {*noted, *edited}
        touched = sorted(wanted)
        flags = [
            flag
            for start in range(0, len(touched) or 1, limits.PATHS)
            for flag in self._client.open_flags(FlagsRequest(slugs=touched[start : start + limits.PATHS]))["flags"]
        ]
        pages = self._rank(
            [flag for flag in flags if flag["changes_total"] and flag["slug"] in wanted], changes, watched
        )
        stored = {flag["path"]: flag for flag in flags if flag["findings"]}
        stored_texts = {path: page["content"] for path, page in self._only_stored.items()}
        caused, today = self._search(stored_texts) if stored_texts else self._search_git_pages()
        new = split_by_trailers(self._push, watched, caused)
        found = today if self._audit_all else self._brought_up_to_date(stored, new.open, stored_texts)
        slugs = {file.path: file.slug for file in self._files([*found, *new.verified]).values()}
        slugs |= {path: page["slug"] for path, page in self._only_stored.items()}
        slugs |= {flag["path"]: flag["slug"] for flag in flags}
        for path in {*stored, *found, *new.verified} & slugs.keys():
            findings = found.get(path, [])[: limits.FINDINGS]
            verified = new.verified.get(path, [])[: limits.FINDINGS]
            if verified or path not in stored or tuple(findings) != stored[path]["findings"]:
                page = pages.get(path) or AssessedPage(slug=slugs[path], path=path)
                pages[path] = page.model_copy(update={"findings": findings, "verified_findings": verified})
        return list(pages.values())

    def _rank(
        self, flags: list[OpenFlag], changes: list[Change], judged: Mapping[str, WatchedPage]
    ) -> dict[str, AssessedPage]:
        push, pages = self._push, dict[str, AssessedPage]()
        diff, files = Diff(changes, push.layout.repository), self._files(flag["path"] for flag in flags)
        by_this_push = []
        for flag in flags:
            file, watched = files.get(flag["path"]), judged.get(flag["path"])
            evidence = watched.evidence if watched else diff.evidence(file.refs, file.mentions) if file else []
            # An edit moves the lines of the passages that were ranked against earlier changes.
            has_stale_lines = watched and watched.is_edited and flag["changes_total"] > 1
            if file and evidence and not has_stale_lines:
                by_this_push.append((flag, file, evidence))
                self.changed_refs.update(file.refs)
            else:
                whole = net_diff(push.git, push.layout, self._client.get_page(flag["slug"]))
                self.changed_refs.update(item.ref for item in whole.evidence)
                pages |= {flag["path"]: _ranked(flag, whole.assessment, whole_diff=True)} if whole.until else {}
        rankings = rank(push, [(file, evidence) for _, file, evidence in by_this_push])
        return pages | {
            flag["path"]: _ranked(flag, one) for (flag, *_), one in zip(by_this_push, rankings, strict=True)
        }

    def _search(self, stored_texts: dict[str, str]) -> tuple[_Found, _Found]:
        """Returns the findings that the push caused, and with `audit_all` all that hold today."""
        push, caused = self._push, find_in(self._push, stored_texts)
        if not self._audit_all or not (texts := self._texts(push.files) | stored_texts):
            return caused, {}
        from handlers.checkout.evidence.findings.today import find_today

        return caused, find_today(push.git, push.layout, push.exclude, texts, push.head)

    def _brought_up_to_date(self, stored: Mapping[str, OpenFlag], new: _Found, stored_texts: dict[str, str]) -> _Found:
        """Returns the earlier findings that still hold, and the new ones."""
        push, found = self._push, _Found()
        if earlier := {path: flag["findings"] for path, flag in stored.items()}:
            from handlers.checkout.evidence.findings.recheck import still_true

            found = still_true(push.git, earlier, self._texts(stored) | stored_texts, push.head, push.base)
        for path, findings in new.items():
            known = {(finding.line, finding.quote) for finding in found.get(path, [])}
            fresh = (finding for finding in findings if (finding.line, finding.quote) not in known)
            found[path] = sorted([*found.get(path, []), *fresh], key=lambda finding: finding.line)
        return found

    @cached_property
    def _only_stored(self) -> dict[str, Detail]:
        """By path, the pages whose text in the store is ahead of git's."""
        waiting = self._client.all_pages(ListRequest(uncommitted=True))
        return {page["path"]: self._client.get_page(page["slug"]) for page in waiting if page["status"] != "retired"}

    def _files(self, paths: Iterable[str]) -> dict[str, PageFile]:
        return {file.path: file for file in self._reader.parse(map(self._push.files.get, paths)).values()}

    def _texts(self, paths: Iterable[str]) -> dict[str, str]:
        blobs = self._reader.among(map(self._push.files.get, paths))
        return {blob.path: text for blob, text in self._reader.texts(blobs).items()}


def _ranked(flag: OpenFlag, ranking: Assessment, *, whole_diff: bool = False) -> AssessedPage:
    return AssessedPage(
        slug=flag["slug"],
        path=flag["path"],
        passages=list(ranking.passages),
        score=ranking.score,
        priority=priority_of(ranking),
        whole_diff=whole_diff,
    )
