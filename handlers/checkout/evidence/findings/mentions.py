"""What a page's text quotes. The same text may be read several ways, and the repository decides among them."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from handlers.checkout.evidence.findings.paths import QuotedPath
from handlers.checkout.evidence.findings.statements import Statement, flag_default, values, versions
from handlers.checkout.evidence.findings.subjects.flags import OTHER_PROGRAMS, Flag
from handlers.checkout.evidence.findings.subjects.names import Member, Name, Qualified, is_distinctive
from handlers.checkout.evidence.findings.subjects.routes import METHODS, Route, segments
from handlers.checkout.evidence.findings.subjects.subject import Subject
from handlers.wiki.text.frontmatter import body_of

MAX_QUOTE = 300
_QUOTED = re.compile(
    rf"(?<!`)``?+([^`\n]{{1,{MAX_QUOTE}}}+)``?+(?!`)|\]\(<?([^\s()<>]{{1,{MAX_QUOTE}}}+)"
    rf"|<code>([^<\n]{{1,{MAX_QUOTE}}}+)</code>"
    # Constants, paths, calls, flags and routes are plain to see without backticks.
    r"|(?<![!-'+-~])(?a:([A-Z][A-Z0-9]++_[A-Z0-9_]++(?![\w/-]|\.\w)|[\w-]++(?:/[\w-]++)++\.[a-z]{1,5}\b"
    rf"|\w++\(\)(?! ?[}}%])|--[a-z][\w-]++|(?:{METHODS}) /[\w/{{}}:-]++))"
)
_LINK_DEFINITION = re.compile(rf"^ {{0,3}}\[[^\]^\n]{{1,200}}\]: +<?([^\s<>]{{1,{MAX_QUOTE}}}+)", re.MULTILINE)
_CITED = re.compile(r"""[:,=\[-] {0,4}["']?((?=[\w@+-]*[./])[\w.@+/-]{3,300}+)(?=[#:"',\]}]|[ \r]*$)""", re.MULTILINE)
_CITED_SYMBOL = re.compile(r"(?:#|::?)(?:\w++(?:\.|::))*+(?!L\d)([^\W\d]\w*+)")
_ROUTE = re.compile(rf"(?:({METHODS}) +)?(/[\w{{}}<>:.*/\[\]-]*+)(?:\?\S*)?")
_TOKEN = re.compile(r"[^\s=,;|\"'()]+")
_PATH = re.compile(r"([\w.@+\[\]/-]+?)(?:(?:#|::?)(?:L?\d[\dL,:-]*|([\w.:]+))|(?<=/)\*[\w.*/]*)?")
_MODULE = re.compile(r"[a-z_]\w*(?:\.[a-z_][a-z_\d]*)+")
_OTHER_COMMAND = re.compile(rf"(?:\$ )?(?:npx |uvx )?(?:{OTHER_PROGRAMS}) (?!(?:.* )?run )")
# A name may be said to be someone's, as in "Celery's `purge`".
_OWNER_BEFORE = re.compile(r"\b([A-Z][a-z]\w+)(?:['’]s | ?的 ?)$")
_FLAG = re.compile(r"(?<![\w-])--[a-zA-Z][\w]*+(?:-\w++)*+")
_NAME = re.compile(r"(?<![\w./<{~-])[^\W\d]\w*+(?:(?:\.|::|#|->|-)[^\W\d]\w*+)*+(?![/*]|-[<{*])")
_FILE_ENDING = re.compile(
    r"\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|swift|[ch](?:pp)?|cs|php|sh|ps1|cmd|sql|css|html|jsonl?"
    r"|ya?ml|toml|ini|xml|txt|mdx?"
    r"|log|lock|db|dll|exe|\w*proj|props|targets|sln|com|org)$"
)
_BEFORE_VALUE = re.compile(r" ?=|: ")
# Without `run`, a word may be one of the package manager's own commands, unless it has a colon.
_SCRIPT = re.compile(r"(?:npm|pnpm|yarn|bun) (?:run |(?=[\w-]++:))([a-z][\w:-]*+)(?![./])")
_SELF = {"self", "this", "cls"}
# Code calls its settings by such words, whatever their class or file is called.
_NO_OWNER = re.compile(r"(?i)^(?:(?:self|this|cls|process|env|settings|config|conf|cfg|options|opts|constants)\.)+")
_SEPARATOR = re.compile(r"(\.|::|#|->)")


class Mention(NamedTuple):
    """The text from `start` to `end` quotes the subject."""

    subject: Subject | QuotedPath
    start: int
    end: int
    # Mentions that share a group are readings of one quote, the most telling first.
    group: int


def mentions(text: str, with_versions: bool = True) -> Iterator[Mention]:
    for quoted in _QUOTED.finditer(text):
        part = quoted.lastindex or 0
        offset = quoted.start(part)
        # A flag in a span that runs on to the next line may be any program's.
        if part == 4 and quoted[4][0] == "-" and text[max(offset - 200, 0) : offset].rpartition("\n")[2].count("`") % 2:
            continue
        for subject, start, end, group in _in_link(quoted[2]) if part == 2 else in_code(quoted[part]):
            if type(subject) in {Name, Flag} and (
                owner := _OWNER_BEFORE.search(text, max(offset - 40, 0), quoted.start())
            ):
                if isinstance(subject, Flag):
                    continue
                subject = Qualified(subject.text, owner[1])
            yield Mention(subject, offset + start, offset + end, offset + group)
            stated = _statements(subject, text, quoted, start, end)
            yield from (Mention(value, low, high, low) for value, low, high in stated)
    yield from link_definitions(text)
    if with_versions:
        yield from (Mention(version, low, high, low) for version, low, high in versions(text))


def _statements(
    subject: Subject | QuotedPath, text: str, quoted: re.Match[str], start: int, end: int
) -> Iterable[Statement]:
    """The values that the text gives to a subject, which stands between these places in its quote."""
    part = quoted.lastindex or 0
    if isinstance(subject, Flag):
        is_alone = quoted[part].startswith("-") and quoted[part].count("--") == 1
        return flag_default(subject.text, text, quoted) if is_alone else ()
    if type(subject) not in {Name, Member} or end != len(_BEFORE_VALUE.split(quoted[part])[0]):
        return ()
    name = _NO_OWNER.sub("", _SEPARATOR.sub(".", quoted[part][start:end]))
    return values(name, text, quoted, quoted.start(part) + end)


def link_definitions(text: str) -> Iterator[Mention]:
    for link in _LINK_DEFINITION.finditer(text) if "]: " in text else ():
        offset = link.start(1)
        yield from (Mention(path, offset + start, offset + end, offset) for path, start, end, _ in _in_link(link[1]))


def citations(text: str) -> Iterator[Mention]:
    """The paths that stand as values in the front matter, and the symbols that follow them."""
    for path in _CITED.finditer(text, 0, len(text) - len(body_of(text))):
        yield Mention(QuotedPath(path[1], is_link=True), *path.span(1), path.start(1))
        if symbol := _CITED_SYMBOL.match(text, path.end(1)):
            yield Mention(Name(symbol[1]), *symbol.span(1), symbol.start(1))


@lru_cache(maxsize=65_536)
def in_code(span: str) -> tuple[Mention, ...]:
    """What one code span quotes."""
    if (route := _ROUTE.fullmatch(span)) and set(segments(route[2])) - {"*"}:
        return Mention(Route(route[2], route[1] or ""), *route.span(2), 0), *_paths(span)
    flags = () if _OTHER_COMMAND.match(span) else _FLAG.finditer(span)
    is_module = _MODULE.fullmatch(span) and not _FILE_ENDING.search(span)
    return (
        *(Mention(Member(run[1], "scripts"), *run.span(1), run.start(1)) for run in _SCRIPT.finditer(span)),
        *_paths(span),
        *(Mention(Flag(flag[0]), *flag.span(), flag.start()) for flag in flags),
        *_names(span),
        *([Mention(QuotedPath(span, is_module=True), 0, len(span), 0)] if is_module else []),
    )


def _in_link(destination: str) -> list[Mention]:
    path = re.split("[#?]", destination)[0]
    if not path or ":" in path.removeprefix("file://"):
        return []
    start = len(path) - len(path.removeprefix("file://"))
    return [Mention(QuotedPath(unquote(path[start:]), is_link=True), start, len(path), 0)]


def _paths(span: str) -> Iterator[Mention]:
    for token in _TOKEN.finditer(span):
        if (path := _PATH.fullmatch(token[0])) and re.search(r"\w/|\.[A-Za-z]\w*$|^[A-Z]\w+file$", path[1]):
            # A bare name in a command, as in `cat setup.py`, stands for any file.
            if "/" not in path[1] and span[: token.start()].endswith(" "):
                continue
            yield Mention(QuotedPath(path[1]), token.start(), token.start() + path.end(1), token.start())
            for name in _names(path[2] or ""):
                offset = token.start() + path.start(2)
                yield Mention(name.subject, offset + name.start, offset + name.end, token.start())


def _names(span: str) -> Iterator[Mention]:
    for match in _NAME.finditer(span):
        if _FILE_ENDING.search(match[0]):
            continue
        pieces = _SEPARATOR.split(match[0])
        # A plain word counts only when it is all that the span quotes.
        is_alone = not span[: match.start()].strip("@$ ") and span[match.end() : match.end() + 2].strip()[:1] in "(=:!?"
        end = match.end()
        for index in range(len(pieces) - 1, -1, -2):
            name, start = pieces[index], end - len(pieces[index])
            if len(name) > 2 and (is_distinctive(name) or is_alone):
                owner = pieces[index - 2] if index else "self"
                subject = Name(name) if owner in _SELF else Qualified(name, owner)
                yield Mention(subject, match.start() if end == match.end() else start, end, match.start())
            end = start - len(pieces[index - 1])
        if len(pieces) > 2 and pieces[-3] not in _SELF:
            yield Mention(Member(pieces[-1], pieces[-3]), *match.span(), match.start())
