"""Pointing citations at the files and symbols that moved, and making the certain replacements in the text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypedDict

from handlers.checkout.commands.audit import read_pages
from handlers.checkout.commands.fix_citations import SymbolMoves, file_moves, follow, symbol_moves
from handlers.checkout.commands.fix_text import replace_quotes, text_fixes
from handlers.checkout.evidence.findings.pages import Quote
from handlers.checkout.evidence.findings.today import quotes_today
from handlers.checkout.evidence.missing import Tree
from handlers.checkout.evidence.push import Push
from handlers.checkout.git.history import History
from handlers.checkout.git.page_reader import PageReader
from handlers.checkout.git.repository import Git, GitError
from handlers.client.client import Client
from handlers.errors import Invalid
from handlers.operations.sync import Problem
from handlers.wiki.citations.matching import Diff
from handlers.wiki.pages import pagefile
from handlers.wiki.pages.layout import Layout
from handlers.wiki.pages.pagefile import PageFile
from handlers.wiki.text import frontmatter

_NO_RENAME = "git shows no rename of these missing files (stage the move, fetch the history, or edit the page)"


class Rewrite(TypedDict):
    path: str
    old: str
    new: str


@dataclass
class Fixes:
    folder: str
    rewritten: list[Rewrite] = field(default_factory=list)
    trailers: list[str] = field(default_factory=list)
    # Rewritten, but more happened to their code than a move.
    to_review: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def fix(git: Git, layout: Layout, exclude: tuple[str, ...], client: Client | None) -> Fixes:
    """`client` reaches the store, if there is one, so that no trailer clears a flag that had another cause."""
    tip, head = git.head(), git.working_tree()
    files = git.files(head)
    tree = Tree(files.values(), layout.repository)
    pages = [page for page in PageReader(git, layout).parse(files.values()).values() if page.status != "retired"]
    symbols = symbol_moves(git, History(git, head, tip), files, {ref for page in pages for ref in page.refs})
    work, fixes = Push(git, layout, exclude, tip, head, tip), Fixes(layout.folder)
    starts = _fix_citations(work, pages, tree, symbols, fixes)
    quotes = _fix_texts(work, pages, symbols, fixes)
    rewritten = {rewrite["path"] for rewrite in fixes.rewritten}
    advisor = _Advisor(work, client) if rewritten else None
    for page in (page for page in pages if page.path in rewritten):
        is_simple = not any(ref in symbols and not tree.lacks(ref) for ref in page.refs)
        if advisor and is_simple and advisor.only_moved(page, starts[page.path], quotes.get(page.path, [])):
            fixes.trailers.append(f"Wiki-Verified: {page.slug}")
        else:
            fixes.to_review.append(page.slug)
    return fixes


def _fix_citations(
    work: Push, pages: list[PageFile], tree: Tree, symbols: SymbolMoves, fixes: Fixes
) -> dict[str, set[str]]:
    """Rewrites the front matter. For each page, it gives the last commits that had the old paths."""
    git, layout = work.git, work.layout
    broken = {page.path: refs for page in pages if (refs := [ref for ref in page.listed_refs if tree.lacks(ref)])}
    moves = file_moves(git, work.tip, work.head) if broken else []
    starts: dict[str, set[str]] = defaultdict(set)
    for page in pages:
        found = {ref: result for ref in broken.get(page.path, ()) if (result := follow(ref, moves, tree, layout))}
        renamed = {ref: new for ref, (new, _) in found.items()}
        renamed |= {
            ref: ref.replace(symbols[ref][0].pattern, symbols[ref][1], 1) for ref in page.listed_refs if ref in symbols
        }
        if lost := ", ".join(ref for ref in broken.get(page.path, ()) if ref not in renamed):
            fixes.problems.append({"path": page.path, "cause": f"{_NO_RENAME}: {lost}"})
        if renamed and _rewrite(git, layout, page, renamed, fixes):
            starts[page.path] |= {before for _, before in found.values()}
    return starts


def _fix_texts(work: Push, pages: list[PageFile], symbols: SymbolMoves, fixes: Fixes) -> dict[str, list[Quote]]:
    """Makes the certain replacements. It gives each page's outdated quotes, whether it replaced them or not."""
    git = work.git
    texts = read_pages(git, [page.path for page in pages], [])
    quotes = quotes_today(git, work.layout, work.exclude, texts, work.head)
    for page in (page for page in pages if page.path in texts):
        moved = [symbols[ref] for ref in page.refs if ref in symbols and not page.is_record]
        quotes[page.path] = text_fixes(texts[page.path], quotes.get(page.path, []), moved)
        text, replaced = replace_quotes(texts[page.path], quotes[page.path])
        if replaced:
            (git.root / page.path).write_bytes(text.encode())
            rewrites = (Rewrite(path=page.path, old=old, new=new) for old, new in dict.fromkeys(replaced))
            fixes.rewritten += [rewrite for rewrite in rewrites if rewrite not in fixes.rewritten]
    return quotes


def _rewrite(git: Git, layout: Layout, page: PageFile, renamed: dict[str, str], fixes: Fixes) -> bool:
    target = git.root / page.path
    if not target.exists():
        raise GitError(f"{page.path} is not checked out; add the wiki's folder to the sparse checkout")
    text = target.read_bytes().decode()
    entries = pagefile.citing_entries(frontmatter.read(text), layout)
    spans = [span for entry in entries for span in frontmatter.scalars(text, entry) if span[0].strip() in renamed]
    for value, start, end in reversed(spans):
        text = text[:start] + frontmatter.like(text[start:end], renamed[value.strip()]) + text[end:]
    try:
        done = set(pagefile.parse(page.path, text, layout).listed_refs) >= set(renamed.values())
    except Invalid:
        done = False
    if not done:
        moved = ", ".join(f"{old} → {new}" for old, new in renamed.items())
        fixes.problems.append({"path": page.path, "cause": f"its citations need editing by hand: {moved}"})
        return False
    target.write_bytes(text.encode())
    fixes.rewritten += [{"path": page.path, "old": old, "new": new} for old, new in renamed.items()]
    return True


class _Advisor:
    """Decides whether a trailer may clear a page's flag, which is when its code did nothing but move."""

    def __init__(self, uncommitted: Push, client: Client | None) -> None:
        self._uncommitted, self._client = uncommitted, client
        self._pushes: dict[str, Push] = {}
        self._ingested = uncommitted.git.commit(client.status()["last_commit"] or uncommitted.tip) if client else None
        self._flagged = {page["slug"] for page in client.all_pages() if page["changes_total"]} if client else set()

    def only_moved(self, page: PageFile, starts: set[str], quotes: Sequence[Quote]) -> bool:
        work, verdicts = self._uncommitted, [quote.verdict for quote in quotes]
        if not all(verdict.kind == "path" and verdict.new for verdict in verdicts):
            return False
        starts = starts | {f"{verdict.commit}^" for verdict in verdicts if verdict.commit}
        base = work.git.ask("merge-base", "--octopus", *starts, self._ingested or work.tip) or work.tip
        push = self._pushes.setdefault(base, Push(work.git, work.layout, work.exclude, base, work.head, work.tip))
        refs = [*page.refs, *(verdict.old for verdict in verdicts)]
        evidence = Diff(push.changes(refs), work.layout.repository).evidence(refs, "")
        notes = self._client.get_page(page.slug)["changes"] if self._client and page.slug in self._flagged else []
        kinds = {item.kind for note in notes for item in note.evidence} | {item.kind for item in evidence}
        return kinds <= {"moved"} and not any(note.truncated for note in notes)
