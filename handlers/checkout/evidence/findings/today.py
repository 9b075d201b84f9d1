"""All that is wrong in some pages today, whenever the code lost it."""

from collections.abc import Mapping

from handlers.checkout.evidence.findings.engine import Engine, as_findings
from handlers.checkout.evidence.findings.mentions import citations, mentions
from handlers.checkout.evidence.findings.pages import Quote
from handlers.checkout.evidence.findings.plans import is_plan_or_report
from handlers.checkout.evidence.findings.sieve import Sieve
from handlers.checkout.git.history import History
from handlers.checkout.git.repository import Git
from handlers.wiki.pages.assessment import Finding
from handlers.wiki.pages.layout import Layout


def find_today(
    git: Git, layout: Layout, exclude: tuple[str, ...], pages: Mapping[str, str], head: str
) -> dict[str, list[Finding]]:
    """What is wrong in `pages` (path to text) at `head`, which is a commit or a tree of uncommitted work."""
    return as_findings(quotes_today(git, layout, exclude, pages, head))


def quotes_today(
    git: Git, layout: Layout, exclude: tuple[str, ...], pages: Mapping[str, str], head: str
) -> dict[str, list[Quote]]:
    """The same as `find_today`, with the column of each quote."""
    history, files = History(git, head, git.commit(head) or git.head()), git.files(head)
    engine = Engine(git, layout, exclude, history, files, is_audit=True)
    gone = (path for step in history.steps for path, entry in step.entries.items() if not entry.new)
    fragments = [lines for _, lines in engine.removed]
    sieve = Sieve(set().union(*(lines.words for lines in fragments)), fragments, gone, files)
    quoted = {}
    for path, text in pages.items() if sieve else ():
        excerpt = sieve.excerpt(text.encode(errors="replace")).decode(errors="replace")
        if excerpt and not is_plan_or_report(path, text, layout):
            found = (*mentions(excerpt, sieve.has_versions), *citations(text))
            quoted[path] = {mention.subject for mention in found}
    return engine.find(pages, quoted)


def history_warning(git: Git) -> str | None:
    """What to tell the user when this clone cannot show all that the code once had."""
    if git.ask("rev-parse", "--is-shallow-repository") == "true":
        return "this clone is shallow, so what the code lost earlier is not found; run `git fetch --unshallow`"
    return None
