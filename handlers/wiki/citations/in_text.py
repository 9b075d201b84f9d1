"""What in a page's text may be the name of a file. Whether it is one is decided in locating.py."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple
from urllib.parse import unquote

from handlers.wiki import limits
from handlers.wiki.citations.citation import is_link, merged_lines, symbol_in
from handlers.wiki.pages.layout import ENDINGS
from handlers.wiki.text.blocks import Block, read_blocks

# A link's target, a whole code span, a word of prose, or a word of a command or code sample.
Form = Literal["link", "code", "prose", "sample"]

_MAX_NAMES = 2_000
# Chinese and Japanese are left out, since those put no space between a path and the words around it.
_WORD = r"[0-9A-Za-z_\u00c0-\u1fff@~$*{}%+./\\-]"
_HAS_NAME = re.compile(r"[./\\]\w")
_FENCE_LABEL = re.compile(r"(?:```|~~~)([^`~\n]*+)$", re.MULTILINE)
_PIECES = re.compile(
    # No piece starts in a run of plain words, and passing over it in one step is several times faster.
    r"(?:[A-Za-z]{1,40}+,? )++"
    r"|(?P<code>`[^`\n]++`)"
    r"|(?P<image>!?)\[(?P<label>[^\[\]]*+)\]\\?\((?P<target>(?:[^()\n]|\([^()\n]*+\))*+)\)"
    r"|\b(?P<attribute>path|href|src|srcset)=[\"'](?P<value>[^\"'\n]*+)"
    r"|(?P<url>\b[a-z]{1,10}+://[^\s<>\"'`)\]]++)"
    rf"|(?<!{_WORD})(?=[^\s./\\]{{0,200}}+[./\\]\S)(?P<word>{_WORD}++)"
)
_SCHEME = re.compile(r"^(?:file|repo)://")
_SUFFIX = re.compile(r"(?<=\w)(?:#|:|\(\d|,? +\(?(?:lines? |L)\d)")
_NOT_A_PATH = re.compile(r"[*?{}<>|=\"'`;\n]|^[~$%-]|^[\W\d]*$|://|^(?:mailto|tel|data|javascript):")
_PATH_SHAPE = re.compile(r"/|\.[A-Za-z]\w*$|^(?:[A-Z]\w*|just|make)file$|^[A-Z]{6,10}$")
_PERMALINK = re.compile(r"/(?:blob|tree|blame|raw)/|//raw\.githubusercontent\.com/")
# What stands for the root before a path: Cursor's `mdc:`, Claude Code's `@`, the `@/` and `@site/` of site builders,
# and a variable such as `$REPO_ROOT/` or `<repo>/`.
_ROOT_MARK = re.compile(
    r"mdc:|@(?:site/|/)?|(?:\$[({]?|[<{])repo(?:sitory)?[_ -]?(?:root|dir)?(?:[)}>]/?|/)", re.IGNORECASE
)


class Name(NamedTuple):
    # As written, without a line number or an anchor. A permalink is the whole address.
    path: str
    symbol: str | None
    form: Form
    lines: tuple[int, ...]


def names_in(text: str) -> list[Name]:
    """`text` is a whole file. Each name is given once, with the lines that use it."""
    lines: dict[tuple[str, str | None, Form], list[int]] = {}
    for written, form, line in _candidates(text):
        for spelling in _spellings(written):
            if len(lines) < _MAX_NAMES and len(spelling) <= limits.PATH_BYTES and (name := _read(spelling, form)):
                lines.setdefault((*name, form), []).append(line)
    return [Name(*name, merged_lines(numbers)) for name, numbers in lines.items()]


def _candidates(text: str) -> Iterator[tuple[str, Form, int]]:
    for block in read_blocks(text):
        yield from _in_block(block)
    yield from _on_fences(text)


def _spellings(written: str) -> list[str]:
    """Drops a mark that stands for the root. A lone `@` is read both ways, since a folder's name may start with it."""
    if not (mark := _ROOT_MARK.match(written)):
        return [written]
    return [written[mark.end() :], *([written] if mark[0] == "@" else [])]


def _on_fences(text: str) -> Iterator[tuple[str, Form, int]]:
    """The line that opens a code block may say which file it shows, as `py title="src/a.py"` does."""
    if "```" in text or "~~~" in text:
        for line, written in enumerate(re.split(r"\r\n?|\n", text), 1):
            if label := _FENCE_LABEL.search(written):
                yield from _words(label[1], line)


def _in_block(block: Block) -> Iterator[tuple[str, Form, int]]:
    # The label of a link to a file or a site describes that target, which may be another file of the same name.
    links = (span for span in block.spans if span.kind == "link" and not _leads_to_page(span.text))
    labels = {part for span in links for part in span.label.split("`")}
    for span in block.spans:
        if span.kind == "link":
            # DeepWiki writes `[src/a.py:1-9]()`.
            yield (span.text, "link", span.line) if span.text else (span.label.strip("`"), "code", span.line)
        elif span.kind == "code" and span.text not in labels:
            yield from _in_code_span(span.text, span.line)
    if _HAS_NAME.search(block.text):
        yield from _outside_spans(block, labels)


def _in_code_span(text: str, line: int) -> Iterator[tuple[str, Form, int]]:
    yield text, "code", line
    if " " in text or "=" in text or "," in text:
        yield from _words(text, line)


def _words(sample: str, line: int) -> Iterator[tuple[str, Form, int]]:
    return ((word, "sample", line) for piece in _PIECES.finditer(sample) if (word := piece["word"] or piece["value"]))


def _leads_to_page(target: str) -> bool:
    path = target.partition("#")[0]
    return not path or (not is_link(path) and path.lower().endswith(ENDINGS))


def _without_markup(word: str) -> str:
    """Drops the emphasis and the full stop around a word. A path may start with `_`, but does not end with one."""
    word = word.replace("\\_", "_").strip("*").rstrip(".")
    underscores = len(word) - len(word.rstrip("_"))
    return word.rstrip("_.*").removeprefix("_" * underscores)


def _outside_spans(block: Block, labels: set[str]) -> Iterator[tuple[str, Form, int]]:
    """Wiki generators write links and code spans inside HTML, where Markdown's parser does not look."""
    line, position = block.start, 0
    for piece in _PIECES.finditer(block.text):
        line, position = line + block.text.count("\n", position, piece.start()), piece.start()
        if (word := piece["word"]) and word not in labels:
            yield _without_markup(word), "sample" if block.kind == "code" else "prose", line
        elif piece["url"]:
            yield piece["url"].rstrip(".,;:"), "link", line
        elif block.kind == "code":
            continue
        elif piece["attribute"] in {"path", "href"}:
            yield piece["value"], "link", line
        elif piece["label"] is not None and not piece["image"]:
            if block.kind == "html" or piece["target"].startswith("file://"):
                yield (piece["target"], "link", line) if piece["target"] else (piece["label"], "code", line)
        elif piece["code"] and block.kind == "html":
            yield from _in_code_span(piece["code"].strip("`"), line)


@lru_cache(maxsize=4_096)
def _read(written: str, form: Form) -> tuple[str, str | None] | None:
    """The path and the symbol, if the text has the shape of a path."""
    if is_link(written):
        return (re.split("[?#]", written)[0], None) if _PERMALINK.search(written) else None
    path, symbol = _SCHEME.sub("/", written.strip()), None
    if form == "link":
        path = unquote(re.split("[?#]", path)[0])
    if cut := _SUFFIX.search(path):
        path, symbol = path[: cut.start()], symbol_in(path[cut.start() :])
    path = unicodedata.normalize("NFC", path).replace("\\", "/")
    if _NOT_A_PATH.search(path) or (form == "sample" and "/" not in path):
        return None
    return (path, symbol) if form == "link" or _PATH_SHAPE.search(path) else None
