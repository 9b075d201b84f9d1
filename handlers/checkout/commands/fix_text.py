"""Applying the certain replacements among a page's findings, so that all else in the file keeps its bytes."""

import re
from collections.abc import Iterable
from dataclasses import replace

from handlers.checkout.evidence.findings.pages import Quote
from handlers.checkout.evidence.findings.paths import QuotedPath
from handlers.checkout.evidence.findings.verdicts import Verdict
from handlers.wiki.citations.citation import Target
from handlers.wiki.citations.paths import normal_path
from handlers.wiki.text.frontmatter import body_of

_LINE_END = re.compile(r"(?<=\n)|(?<=\r)(?!\n)")


def text_fixes(text: str, quotes: Iterable[Quote], symbols: Iterable[tuple[Target, str]]) -> list[Quote]:
    """The quotes to replace, and the places that name a moved symbol with its old file."""
    lines = _LINE_END.split(text.removeprefix("\ufeff"))
    above = len(lines) - len(_LINE_END.split(body_of(text)))
    fixes = [quote for quote in quotes if not quote.in_front_matter or _can_replace_in_yaml(quote)]
    fixes += [label for quote in fixes for label in _in_label(quote, lines[quote.line - 1])]
    for (path, symbol), home in symbols:
        dotted = "(?:[.#]|::)".join(map(re.escape, (symbol or "").split(".")))
        named = re.compile(rf"(?<![\w./-]){re.escape(path)}(?=(?:#|::?){dotted}(?!\w))")
        verdict = Verdict("path", None, home, old=path, new=home)
        fixes += [
            Quote(number, match.start(), path, verdict, QuotedPath(path))
            for number, line in enumerate(lines[above:], above + 1)
            for match in named.finditer(line)
        ]
    # Where the file moved one way and the symbol another, the symbol's move wins.
    return list({(quote.line, quote.column): quote for quote in fixes}.values())


def _in_label(link: Quote, line: str) -> list[Quote]:
    """The label of a link may repeat the file's path, as in `[src/a.py](../src/a.py)`."""
    before, verdict = line[: link.column], link.verdict
    if verdict.kind != "path" or not verdict.new:
        return []
    for old, new in ((link.text, verdict.new), (verdict.old, verdict.code_path)):
        if label := re.search(rf"\[({re.escape(old)})/?\]\($", before):
            return [link._replace(column=label.start(1), text=old, verdict=replace(verdict, new=new))]
    return []


def _can_replace_in_yaml(quote: Quote) -> bool:
    """A path from the root is rewritten as a citation, with any quoting that YAML needs, so it is left out here."""
    verdict = quote.verdict
    is_from_page = verdict.old != normal_path(quote.text)
    return verdict.kind != "path" or (is_from_page and bool(re.fullmatch(r"[\w./-]+", verdict.new or "")))


def replace_quotes(text: str, quotes: Iterable[Quote]) -> tuple[str, list[tuple[str, str]]]:
    """The text with each certain replacement made, and the old and new form of each."""
    body = text.removeprefix("\ufeff")
    lines, done = _LINE_END.split(body), []
    # From the end of each line, so that a replacement moves no other. Of two that overlap, one is made.
    for quote in sorted(quotes, key=lambda quote: (quote.line, quote.column), reverse=True):
        new, line = quote.verdict.finding(quote.line, quote.text).replacement, lines[quote.line - 1]
        if new and line.startswith(quote.text, quote.column):
            lines[quote.line - 1] = line[: quote.column] + new + line[quote.column + len(quote.text) :]
            done.append((quote.text, new))
    return text.removesuffix(body) + "".join(lines), done[::-1]
