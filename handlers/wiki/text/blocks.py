"""The one reading of a page's Markdown: its blocks, code spans and links, with their lines in the file."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Any, Literal, NamedTuple

import pyromark

from handlers.wiki.text.frontmatter import body_of

BlockKind = Literal["heading", "paragraph", "item", "row", "code", "html"]

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
_INLINE_TAGS = {"Emphasis", "Strong", "Link", "Image", "TableCell"}
_SPAN_KINDS: dict[str, Literal["code", "html"]] = {"Code": "code", "Html": "html", "InlineHtml": "html"}
_KINDS: dict[str, BlockKind] = {
    "Heading": "heading",
    "Item": "item",
    "TableHead": "row",
    "TableRow": "row",
    "CodeBlock": "code",
    "HtmlBlock": "html",
}


class Span(NamedTuple):
    """`text` is a code span's content, a link's destination, or a piece of HTML. A link's `label` is its source."""

    kind: Literal["code", "link", "html"]
    text: str
    line: int
    label: str = ""


class Block(NamedTuple):
    """A passage that can be read alone. A list item does not include the lists inside it."""

    kind: BlockKind
    # Lines of the whole file, front matter included, counted from 1. `end` is the last one.
    start: int
    end: int
    # Those lines as they are written.
    text: str
    # The titles of the sections that hold it, the outermost first. A heading's own title is the last.
    headings: tuple[str, ...]
    spans: tuple[Span, ...]


@lru_cache(maxsize=64)
def read_blocks(text: str) -> tuple[Block, ...]:
    """`text` is a whole file."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    body = body_of(text)
    return tuple(_Reader(body, text.count("\n", 0, len(text) - len(body))).blocks())


class _Reader:
    def __init__(self, body: str, lines_above: int) -> None:
        self._source = body.encode(errors="replace")
        self._lines, self._lines_above = body.split("\n"), lines_above
        # The parser gives positions in bytes.
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._source.split(b"\n"))]
        self._open: list[BlockKind] = ["paragraph"]
        self._sections: dict[str, str] = {}
        # The block that is being read: its first byte, the byte after its last, and its spans.
        self._first: int | None = None
        self._last = 0
        self._spans: list[Span] = []

    def blocks(self) -> Iterator[Block]:
        level = ""
        for event, place in pyromark.events_with_range(self._source.decode(), options=_OPTIONS):
            edge, tag, details = _unpack(event)
            if edge not in {"Start", "End"} or tag in _INLINE_TAGS:
                if edge != "Rule":
                    self._first, self._last = place["start"] if self._first is None else self._first, place["end"]
                if edge in _SPAN_KINDS or (tag == "Link" and edge == "Start"):
                    self._spans.append(self._span(edge, tag, details, place["start"]))
                continue
            if self._first is not None:
                yield self._close_block(self._first, self._last, level)
            if edge == "End":
                self._open.pop()
                continue
            level = details["level"] if tag == "Heading" else ""
            inside_item = tag == "Paragraph" and self._open[-1] == "item"
            self._open.append("item" if inside_item else _KINDS.get(tag, "paragraph"))

    def _close_block(self, first: int, last: int, heading_level: str) -> Block:
        kind, spans = self._open[-1], tuple(self._spans)
        self._first, self._spans = None, []
        if kind == "heading":
            outer = {level: title for level, title in self._sections.items() if level < heading_level}
            self._sections = outer | {heading_level: self._source[first:last].decode()}
        start, end = self._line_at(first), self._line_at(max(first, last - 1))
        text = "\n".join(self._lines[start - self._lines_above - 1 : end - self._lines_above])
        return Block(kind, start, end, text, tuple(self._sections.values()), spans)

    def _span(self, edge: str, value: str, details: Any, start: int) -> Span:
        if edge in _SPAN_KINDS:
            return Span(_SPAN_KINDS[edge], value, self._line_at(start))
        source = self._source[start : self._last].decode()
        label = source[1:].rpartition("](")[0] or source[1:].partition("]")[0].removesuffix(">")
        return Span("link", details["dest_url"], self._line_at(start), label)

    def _line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset) + self._lines_above


def _unpack(event: Any) -> tuple[str, Any, Any]:
    """An event is a name, `{name: value}` or `{name: {tag: details}}`."""
    if isinstance(event, str):
        return event, None, None
    ((name, value),) = event.items()
    if isinstance(value, dict):
        ((tag, details),) = value.items()
        return name, tag, details
    return name, value, None
