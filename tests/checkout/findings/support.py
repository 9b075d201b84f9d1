"""Running both ways of finding outdated quotes on one small history."""

from handlers.checkout.evidence.findings.since import find_since
from handlers.checkout.evidence.findings.today import find_today
from handlers.checkout.git.repository import Git
from handlers.wiki.pages.layout import Layout

LAYOUT = Layout("docs")
PAGE = "docs/page.md"
PURGE = "def purge_old(days):\n    return days * 24\n"


def since(repo, base, head=None, extra=None):
    git = Git(repo.root)
    return find_since(git, LAYOUT, (), base, head or git.head(), git.head(), extra or {})


def findings_after(repo, before, after, text):
    """The page's findings once the code changes. A diff and an audit must agree on them."""
    base = repo.commit({**before, PAGE: text})
    head = repo.commit(after)
    git = Git(repo.root)
    found = find_since(git, LAYOUT, (), base, head, head, {}).get(PAGE, [])
    assert find_today(git, LAYOUT, (), {PAGE: text}, head).get(PAGE, []) == found
    assert {finding.commit for finding in found} <= {head}
    return found
