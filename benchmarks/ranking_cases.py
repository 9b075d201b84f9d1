"""Takes flags and their labels from a repository's history, for the ranking benchmark."""

import os
import pickle
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from handlers.checkout.evidence.push import Push
from handlers.checkout.evidence.ranking import find_in
from handlers.checkout.git.hunks import read_hunks
from handlers.checkout.git.page_reader import PageReader
from handlers.checkout.git.repository import GitError
from handlers.wiki.citations.matching import Diff
from handlers.wiki.pages.layout import ENDINGS, Layout
from handlers.wiki.pages.pagefile import PageFile

CACHE = Path(tempfile.gettempdir()) / "bibwiki-ranking"


class History(NamedTuple):
    repository: str
    head: str
    folder: str
    commits: int
    tuned_on: bool

    @property
    def name(self):
        return self.repository.partition("/")[2]

    @property
    def layout(self):
        return Layout(self.folder, ("files",), self.repository)


class Flag(NamedTuple):
    # The page as it stood before the commit, so the ranker cannot see the author's edit.
    page: PageFile
    evidence: list
    # The lines of its body that the commit changed or removed.
    rewritten: frozenset
    has_finding: bool = False


class Case(NamedTuple):
    commit: str
    # The diffs of cited files. No page of the wiki is among them.
    files: list
    flags: list


def cases(history, git):
    """Returns a case for each commit that changes cited code. Reading git takes minutes, so the result is kept."""
    cached = CACHE / f"{history.name}-{history.folder}-{history.head}-{history.commits}.pickle".replace("/", "-")
    if not cached.exists():
        CACHE.mkdir(mode=0o700, exist_ok=True)
        cached.write_bytes(pickle.dumps(list(_extract(history, git))))
    return pickle.loads(cached.read_bytes())


def _extract(history, git):
    for commit, pages in _commits_with_pages(history, git):
        # A partial copy of a repository may lack its largest files.
        with suppress(GitError):
            if case := _flagged_by_citations(git, history.layout, commit, pages):
                yield _with_findings(git, history.layout, case)


def _flagged_by_citations(git, layout, commit, pages):
    (parent,), refs = commit.parents, {ref for page in pages for ref in page.refs}
    push = Push(git, layout, (layout.prefix,), parent, commit.id, commit.id)
    blobs = [blob for entry in commit.entries for blob in entry if blob]
    touched = Diff(push.unanalysed(blob for blob in blobs if not _is_hidden(blob.path, layout)), layout.repository)
    if not (watching := [ref for ref in refs if touched.watched(ref)]):
        return None
    diff = Diff((one for one in push.changes(watching) if not _is_hidden(one.path, layout)), layout.repository)
    flagged = [(page, evidence) for page in pages if (evidence := diff.evidence(page.refs, page.mentions))]
    if not flagged:
        return None
    cited = {path for _, items in flagged for item in items for path in (item.path, item.renamed_to) if path}
    edited = {blob.path for blob in blobs if layout.holds(blob.path)}
    files = read_hunks(git, parent, commit.id, cited | edited)
    edits = {file.old_path or file.path: file for file in files if file.path in edited}
    flags = [Flag(page, items, _rewritten(page, edits.get(page.path))) for page, items in flagged]
    return Case(commit.id, [file for file in files if file.path not in edited], flags)


def _with_findings(git, layout, case):
    """Marks the flags that have a finding, and adds the pages that only a finding flags."""
    parent = git.commit(f"{case.commit}^")
    found = find_in(Push(git, layout, (), parent, _code_only(git, layout, parent, case.commit), parent), {})
    flags = [flag._replace(has_finding=flag.page.path in found) for flag in case.flags]
    if others := found.keys() - {flag.page.path for flag in flags}:
        pages = PageReader(git, layout, at=parent).parse(map(git.files(parent).get, sorted(others))).values()
        edits = {file.old_path or file.path: file for file in read_hunks(git, parent, case.commit)}
        flags += [Flag(page, [], _rewritten(page, edits.get(page.path)), True) for page in pages if page.is_active]
    return case._replace(flags=flags)


def _code_only(git, layout, parent, commit):
    """Returns the tree that the commit would have had if it had left every document alone."""
    hidden = [one for one in git.diff(parent, commit) if any(blob and _is_hidden(blob.path, layout) for blob in one)]
    lines = [f"0 {new.id}\t{new.path}\0" for _, new in hidden if new]
    lines += [f"{old.mode} {old.id}\t{old.path}\0" for old, _ in hidden if old]
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder) / "index"
        git.run("read-tree", commit, index=index)
        git.run("update-index", "-z", "--index-info", stdin=os.fsencode("".join(lines)), index=index)
        return git.run("write-tree", "--missing-ok", index=index).decode().strip()


def _is_hidden(path, layout):
    """Other documents, and anything in the wiki's folder, could give the author's edit away."""
    return path.endswith(ENDINGS) or path.startswith(layout.prefix)


def _commits_with_pages(history, git):
    """Yields each commit, the oldest first, with the active pages as they stood before it."""
    commits = git.log("--no-merges", "--min-parents=1", f"-{history.commits}", history.head)
    asked = "".join(f"{commit.parents[0]}:{history.folder}\n" for commit in commits)
    folders = git.run("cat-file", "--batch-check=%(objectname)", stdin=asked.encode()).decode().splitlines()
    layout, parsed, wikis = history.layout, {}, {}
    for commit, folder in zip(commits, folders, strict=True):
        if folder not in wikis and not folder.endswith("missing"):
            blobs = [blob._replace(path=layout.prefix + blob.path) for blob in git.files(folder).values()]
            # Each version of a page is read once, against the tree in which it first stood.
            unread = [blob for blob in blobs if blob not in parsed]
            parsed |= dict.fromkeys(unread) | PageReader(git, layout, at=commit.parents[0]).parse(unread)
            wikis[folder] = [page for blob in blobs if (page := parsed[blob]) and page.is_active]
        yield commit, wikis.get(folder, [])


def _rewritten(page, edit):
    front_matter = page.text.count("\n") - page.body.count("\n")
    lines = (line for hunk in edit.hunks for line in hunk.lines) if edit else ()
    return frozenset(
        line.old for line in lines if line.kind == "removed" and line.text.strip() and line.old > front_matter
    )
