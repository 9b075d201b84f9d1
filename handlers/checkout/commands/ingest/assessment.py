"""An ingest's last step: bringing pages' findings, best passages and scores up to date."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from handlers.checkout.evidence.findings.recheck import still_true
from handlers.checkout.evidence.findings.today import find_today
from handlers.checkout.evidence.net_diff import net_diff
from handlers.checkout.evidence.push import Push
from handlers.checkout.evidence.ranking import new_findings, priority_of, rank
from handlers.checkout.evidence.staleness import WatchedPage
from handlers.checkout.git.page_reader import PageReader
from handlers.client.client import Client
from handlers.operations.assess import AssessedPage
from handlers.operations.flags import FlagsRequest, OpenFlag
from handlers.operations.pages import Detail, ListRequest
from handlers.wiki import limits
from handlers.wiki.citations.change import Change
from handlers.wiki.citations.matching import Diff
from handlers.wiki.pages.assessment import Assessment, Finding
from handlers.wiki.pages.pagefile import PageFile


class Assessor:
    """Its work follows the push and the open findings, however many other pages are waiting for review."""

    def __init__(self, push: Push, reader: PageReader, client: Client, watched: Mapping[str, WatchedPage]) -> None:
        self._push, self._reader, self._client, self._watched = push, reader, client, watched
        # The citations of the pages that were ranked.
        self.changed_refs: set[str] = set()

    def assess(self, noted: Iterable[str], changes: list[Change], *, audit_all: bool) -> list[AssessedPage]:
        """`noted` names the pages that got a note of this push. `audit_all` also looks for older findings."""
        edited = {page.file.slug for page in self._watched.values() if page.is_edited}
        wanted = {*noted, *edited}
        touched = sorted(wanted)
        flags = [
            flag
            for start in range(0, len(touched) or 1, limits.PATHS)
            for flag in self._client.open_flags(FlagsRequest(slugs=touched[start : start + limits.PATHS]))["flags"]
        ]
        pages = self._rank([flag for flag in flags if flag["changes_total"] and flag["slug"] in wanted], changes)
        stored = {flag["path"]: flag for flag in flags if flag["findings"]}
        stored_texts = {path: page["content"] for path, page in self._only_stored.items()}
        new = new_findings(self._push, self._watched, stored_texts)
        found = self._findings(stored, new.open, stored_texts, audit_all)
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

    def _rank(self, flags: list[OpenFlag], changes: list[Change]) -> dict[str, AssessedPage]:
        push, pages = self._push, dict[str, AssessedPage]()
        diff, files = Diff(changes, push.layout.repository), self._files(flag["path"] for flag in flags)
        by_this_push = []
        for flag in flags:
            file, watched = files.get(flag["path"]), self._watched.get(flag["path"])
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
        rankings = rank(push.git, push.head, [(file, evidence) for _, file, evidence in by_this_push])
        return pages | {
            flag["path"]: _ranked(flag, one) for (flag, *_), one in zip(by_this_push, rankings, strict=True)
        }

    def _findings(
        self,
        stored: Mapping[str, OpenFlag],
        new: dict[str, list[Finding]],
        stored_texts: dict[str, str],
        audit_all: bool,
    ) -> dict[str, list[Finding]]:
        """By path: the earlier findings that still hold, and the new ones."""
        push = self._push
        if audit_all:
            texts = self._texts(blob.path for blob in self._reader.among(push.files.values())) | stored_texts
            return find_today(push.git, push.layout, push.exclude, texts, push.head) if texts else {}
        earlier = {path: flag["findings"] for path, flag in stored.items()}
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
