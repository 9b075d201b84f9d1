"""What one change outdated. Most changes outdate nothing, so the cheap tests come first."""

from collections.abc import Mapping

from handlers.checkout.evidence.findings.changes import Changes
from handlers.checkout.evidence.findings.mentions import mentions
from handlers.checkout.evidence.findings.plans import is_plan_or_report
from handlers.checkout.evidence.findings.source import own_code
from handlers.checkout.git.history import History
from handlers.checkout.git.repository import Git
from handlers.wiki import limits
from handlers.wiki.pages.assessment import Finding
from handlers.wiki.pages.layout import Layout


def find_since(
    git: Git, layout: Layout, exclude: tuple[str, ...], base: str, head: str, tip: str, extra_pages: Mapping[str, str]
) -> dict[str, list[Finding]]:
    """What the change from `base` to `head` outdated, in the wiki at `head` and in `extra_pages`, by page path.

    `head` is the commit `tip`, or a tree of uncommitted work on top of it.
    """
    entries, files = git.diff(base, head), git.files(head)
    changes, history = Changes(git, entries, own_code(exclude), files), History(git, head, tip, base)
    # A page that is new in this range may quote something that came and went within it.
    written = {new.path for _, new in entries if new and layout.holds(new.path)}
    written = written if written and sum(bool(step.entries or step.added) for step in history.steps) > 1 else set()
    if not changes.sieve and not written:
        return {}
    blobs = [blob for path, blob in files.items() if layout.holds(path) and blob.is_file]
    contents = git.read(blobs, limits.PAGE_BYTES)
    pages = {path: text.encode(errors="replace") for path, text in extra_pages.items()}
    pages |= {blob.path: contents[blob.id] for blob in blobs}
    quoted = {}
    for path, page in pages.items():
        excerpt = page if path in written else changes.sieve.excerpt(page)
        if excerpt and not is_plan_or_report(path, page.decode(errors="replace"), layout):
            found = mentions(excerpt.decode(errors="replace"), changes.sieve.has_versions or path in written)
            quoted[path] = {mention.subject for mention in found}
    lost = changes.lost(subject for subjects in quoted.values() for subject in subjects)
    quoted = {
        path: kept for path, subjects in quoted.items() if (kept := subjects if path in written else subjects & lost)
    }
    if not quoted:
        return {}
    # Its rules take as long to load as all the work above.
    from handlers.checkout.evidence.findings.engine import Engine, as_findings

    texts = {path: pages[path].decode(errors="replace") for path in quoted}
    return as_findings(Engine(git, layout, exclude, history, files).find(texts, quoted))
