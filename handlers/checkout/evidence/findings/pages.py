"""Which of a page's quotes are statements about today's code, and on which lines they stand."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from handlers.checkout.evidence.findings.mentions import Mention, citations, link_definitions, mentions
from handlers.checkout.evidence.findings.paths import QuotedPath
from handlers.checkout.evidence.findings.sentences import sentence_around
from handlers.checkout.evidence.findings.statements import DEFAULT
from handlers.checkout.evidence.findings.subjects.flag_defaults import FlagDefault
from handlers.checkout.evidence.findings.subjects.subject import Subject
from handlers.checkout.evidence.findings.subjects.values import Stated, Value, Version
from handlers.checkout.evidence.findings.verdicts import Verdict
from handlers.checkout.evidence.findings.wording import column_title, is_about_today
from handlers.errors import Invalid
from handlers.wiki.pages import pagefile
from handlers.wiki.pages.layout import Layout
from handlers.wiki.text.blocks import Block, read_blocks
from handlers.wiki.text.frontmatter import body_of

MAX_PER_PAGE = 200
_MAX_REPEATS = 6

Judge = Callable[[Subject | QuotedPath], Verdict | None]

# Here § stands for the name.
_CHOOSES_VALUE = re.compile(
    r"(?i)(?<!we )\b(?:set|sets|setting|pass|passing|use|export|raise|lower|if|when|unless|pon|usa|configura|si|cuando)"
    r" (?:the |el |la )?`?[\w.]*§`? ?(?:=|to|is(?: \w+ly)?|a|en|es)? ?[^\w(]{0,2}$"
    r"|(?:将|把|可以?|如果|当)\W*§\W*(?:设置?为|为)\W*$"
)
# A page's stamp, such as "Version: 1.2", and the version of a licence are no claims about the project's version.
_CURRENT_VERSION = re.compile(r"(?i)current|latest|actual|当前|最新|\b(?:is|at|es|为|是)\b")
_OUTSIDE_LINK = re.compile(r"(?:\(\))?`\]\(https?://(?!git)")
_NEXT_NAME = re.compile(r"`[A-Za-z_]\w*` ")
_SINCE = re.compile(
    r"(?i)\b(?:since|from|before|after|until|as of|than|desde|hasta|(?:^|new |added |introduced |fixed |changed )in)"
    r"\W+(?:\w+\W+){0,2}v?$|\bin (?:version |v)$"
    r"|\b(?:upgrad|downgrad|switch|verif|test(?=ed)|as of)\w* .{0,60}$|[自从].{0,12}$"
    r"|[a-z] v?\d[\d.]* (?:requires|needs) .{0,30}$"
)


class Quote(NamedTuple):
    """Where a page quotes something outdated. The column counts from 0."""

    line: int
    column: int
    text: str
    verdict: Verdict
    subject: Subject | QuotedPath
    in_front_matter: bool = False


def outdated_quotes(text: str, judge: Judge, with_citations: bool = True) -> list[Quote]:
    return list(islice(_outdated_quotes(text, judge, with_citations), MAX_PER_PAGE))


def _outdated_quotes(text: str, judge: Judge, with_citations: bool) -> Iterator[Quote]:
    """Code blocks are examples, so they are left out."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    for mention in citations(text) if with_citations else ():
        if verdict := judge(mention.subject):
            yield _quote(text, 1, mention, verdict)._replace(in_front_matter=True)
    judge = partial(_unless_topic, text, judge)
    introduction, table_head, blocks = "", "", read_blocks(text)
    for block in blocks:
        introduction = introduction if block.kind in {"item", "row"} else ""
        table_head = (table_head or block.text) if block.kind == "row" else ""
        if block.kind != "code" and not block.text.lstrip().startswith("<!--"):
            yield from _in_block(block, introduction, table_head, judge)
        if block.kind == "paragraph" and block.text.rstrip("* ").endswith((":", "：")):
            introduction = block.text[sentence_around(block.text, len(block.text) - 1, len(block.text))[0] :]
    # The definition of a link, as in `[name]: path`, belongs to no block.
    for link in link_definitions(text):
        if verdict := judge(link.subject):
            quote = _quote(text, 1, link, verdict)
            yield from [] if any(block.start <= quote.line <= block.end for block in blocks) else [quote]


def _unless_topic(text: str, judge: Judge, subject: Subject | QuotedPath) -> Verdict | None:
    """A page that names one version again and again is about that release, and not about what is in use."""
    verdict = judge(subject)
    is_topic = (
        verdict and isinstance(subject, Version) and "." in subject.text and text.count(subject.text) > _MAX_REPEATS
    )
    return None if is_topic else verdict


def _in_block(block: Block, introduction: str, table_head: str, judge: Judge) -> Iterator[Quote]:
    """Once a passage has said that something is gone, it may name it again."""
    settled: set[int] = set()
    told_of: set[Subject | QuotedPath] = set()
    for mention in mentions(block.text):
        subject, start, end, group = mention
        if group in settled or not (verdict := judge(subject)):
            continue
        settled.add(group)
        if not is_about_today(block, start, end, introduction, table_head):
            told_of.add(subject)
        elif (
            subject not in told_of and _is_stated(block, mention, verdict) and _fits_column(block, mention, table_head)
        ):
            yield _quote(block.text, block.start, mention, verdict)


def _quote(text: str, first_line: int, mention: Mention, verdict: Verdict) -> Quote:
    subject, start, end, _ = mention
    line = first_line + text.count("\n", 0, start)
    return Quote(line, start - text.rfind("\n", 0, start) - 1, text[start:end], verdict, subject)


def _fits_column(block: Block, mention: Mention, table_head: str) -> bool:
    """Beside a flag, or in a table that has a column of defaults, a value that is no default is a limit or a choice."""
    subject, start, *_ = mention
    if not (table_head and isinstance(subject, Value)):
        return True
    if not (isinstance(subject, FlagDefault) or DEFAULT.search(table_head)):
        return True
    cell = block.text[:start].rpartition("|")[2]
    return subject.name in cell or bool(DEFAULT.search(column_title(block, start, table_head) + cell))


def _is_stated(block: Block, mention: Mention, verdict: Verdict) -> bool:
    """A sentence that also gives the new name or value describes the change, and one may also suggest a value."""
    low, high = sentence_around(block.text, mention.start, mention.end)
    before, after = block.text[low : mention.start], block.text[mention.end : high]
    subject = mention.subject
    # A name that links to another site is that site's.
    if verdict.kind == "name" and _OUTSIDE_LINK.match(block.text, mention.end):
        return False
    # A value that stands by another name is that name's.
    rest = f"{before[-12:]} {_NEXT_NAME.split(after)[0]}" if isinstance(subject, Value) else f"{before} {after}"
    if (
        verdict.new
        and verdict.kind != "path"
        and re.search(rf"(?a)(?<![\w.-]){re.escape(verdict.new)}(?![\w-]|\.\d)", rest)
    ):
        return False
    if isinstance(subject, Value):
        # `NAME=value` and `name: true` show what a reader may write.
        is_switch = subject.text.lower() in {"true", "false"} and before.endswith(f"{subject.name}: ")
        is_switched = is_switch or (before.endswith(f"{subject.name}=") and not subject.text.isdigit())
        is_chosen = is_switched or _CHOOSES_VALUE.search(before[-120:].replace(subject.name, "§"))
        return not is_chosen or bool(DEFAULT.search(before.rpartition("|")[2] + after.partition("|")[0]))
    if isinstance(subject, Version) and block.kind == "heading":
        return False
    if isinstance(subject, Stated) and subject.name == "version" and not _CURRENT_VERSION.search(before[-40:]):
        return False
    return not (isinstance(subject, Stated) and _SINCE.search(before))


def of_current_page(path: str, text: str, quotes: list[Quote], layout: Layout) -> list[Quote]:
    """A record or a retired page has no findings, and of the front matter only the citations have any."""
    page = _parse(path, text, layout) or _parse(path, body_of(text), layout)
    if page and (page.status == "retired" or page.is_record):
        return []
    cited = " ".join(source.ref for source in page.sources if not source.in_text) if page else ""
    return [quote for quote in quotes if not quote.in_front_matter or quote.text in cited]


def _parse(path: str, text: str, layout: Layout) -> pagefile.PageFile | None:
    try:
        return pagefile.parse(path, text, layout if layout.holds(path) else Layout("", layout.source_keys))
    except Invalid:
        return None
