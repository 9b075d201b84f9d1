"""A page as read from its Markdown file."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal
from weakref import WeakValueDictionary

from handlers.errors import Invalid
from handlers.wiki import limits
from handlers.wiki.citations import citation, entries
from handlers.wiki.citations.citation import Source
from handlers.wiki.citations.entries import entries_of as entries_of
from handlers.wiki.citations.entries import source_of as source_of
from handlers.wiki.citations.locating import Locator, TextAlone, sources_of
from handlers.wiki.citations.paths import normal_path
from handlers.wiki.digest import digest
from handlers.wiki.pages.layout import ENDINGS, Layout, unique_ending
from handlers.wiki.pages.records import is_record
from handlers.wiki.pages.slug import is_slug
from handlers.wiki.text import frontmatter
from handlers.wiki.text.names import mentioned

if TYPE_CHECKING:
    from handlers.wiki.citations.in_text import Name

Status = Literal["draft", "active", "retired"]

_RETIRED = {"retired", "archived", "deprecated", "superseded", "historical", "rejected"}
# How a decision record says so in its text, under a heading or after a label.
_SUPERSEDED = re.compile(r"^\W{0,6}status\W{1,12}superseded by\b", re.MULTILINE)
_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class PageFile:
    path: str
    slug: str
    title: str
    status: Status | None
    tags: tuple[str, ...]
    sources: tuple[Source, ...]
    created: str | None
    text: str
    body: str
    # It tells what happened once, as a changelog or a finished plan does, so its text is not held to today's code.
    is_record: bool = False
    # Whether a file that its text names is a citation.
    cites_in_text: bool = True

    @property
    def refs(self) -> list[str]:
        """Everything that the page watches, from its front matter and its text."""
        return code_refs(self.sources)

    @property
    def listed_refs(self) -> list[str]:
        """The watched entries of the front matter that start at the repository's root, as they are written."""
        listed = (source for source in self.sources if not source.in_text)
        return [source.ref for source in listed if normal_path(source.ref) in map(normal_path, source.refs)]

    @property
    def is_active(self) -> bool:
        return self.status in {"active", None}

    @property
    def fingerprints(self) -> tuple[str, ...]:
        """The creation time and a hash of the body. One of them survives an edit of either half of the file."""
        return *filter(None, [self.created]), text_hash(self.body.strip())

    def answers_to(self, slug: str) -> bool:
        """Whether the slug is the one that it asks for, or the unique one that it gets if that is taken."""
        return slug == self.slug or slug.endswith(unique_ending(self.path))

    @cached_property
    def mentions(self) -> str:
        return mentioned(self.body)


# The files that some caller still holds. With the local store, `ingest` parses each file and then syncs it in the same
# process, and the sync need not parse it again.
_in_use: WeakValueDictionary[tuple[str, Layout], PageFile] = WeakValueDictionary()


def parse(
    path: str, text: str, layout: Layout, locator: Locator | None = None, sources: tuple[Source, ...] | None = None
) -> PageFile:
    """Raises Invalid, with the cause, for a file that cannot be a page.

    The locator decides which files the page's citations mean. Without one, their spelling decides. `sources` are the
    citations as someone with a locator has already read them.
    """
    known = _in_use.get((path, layout))
    if known and known.text == text and known.sources == sources:
        return known
    _check_file(path, text, layout)
    document = frontmatter.read(text)
    named = _scalar(document, "slug").strip().strip("/").replace("/", "--")
    slug = unicodedata.normalize("NFC", named) or layout.slug_at(path)
    slug = slug if is_slug(slug) else layout.unique_slug_at(path)
    title, switch = document.get("title"), _switch(document, "textcitations")
    record = not switch and is_record(path, document)
    cites_in_text = not record and switch is not False
    if sources is None:
        lines_above = _count_lines(text[: len(text) - len(document.body)])
        listed = citation.checked(entries.declared(document, layout.source_keys, lines_above))
        sources = sources_of(path, listed, _names(text) if cites_in_text else (), locator or TextAlone(layout))
    return PageFile(
        path=path,
        slug=slug,
        title=(title if isinstance(title, str) else _heading(text) or slug)[: limits.TITLE_CHARS],
        status=_status(document),
        tags=_tags(document.get("tags")),
        sources=citation.storable(sources),
        created=document.text_of("created") or None,
        text=text,
        body=document.body,
        is_record=record,
        cites_in_text=cites_in_text,
    )


def keep(file: PageFile, layout: Layout) -> PageFile:
    """Lets `parse` return this file for the same text and sources, for as long as the caller holds it."""
    _in_use[file.path, layout] = file
    return file


def status_named(words: str) -> Status:
    """The first word decides, so that `superseded by ADR-12` is retired."""
    word = next(iter(re.findall(r"\w+", words.lower())), "")
    return "draft" if word == "draft" else "retired" if word in _RETIRED else "active"


def with_status(text: str, status: Status) -> str:
    """The file saying this status. One that already does, in any words, is left alone."""
    document = frontmatter.read(text)
    if (_status(document) or "active") == status:
        return text
    if status == "active" and _switch(document, "draft"):
        return with_status(frontmatter.with_value(text, "draft", "false"), status)
    if status == "draft" and _switch(document, "draft") is False:
        return with_status(frontmatter.with_value(text, "draft", "true"), status)
    return frontmatter.with_value(text, "status", status)


def text_hash(text: str) -> str:
    """The same however an editor or git saved the text."""
    return digest(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\n"))


def code_refs(sources: tuple[Source, ...]) -> list[str]:
    return list(dict.fromkeys(ref for source in sources for ref in source.refs))


def citing_entries(document: frontmatter.Document, layout: Layout) -> list[frontmatter.Entry]:
    return entries.citing_entries(document, layout.source_keys)


def _count_lines(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def _names(text: str) -> list["Name"]:
    # The tripwire shares this module and never needs a Markdown parser.
    from handlers.wiki.citations.in_text import names_in

    return names_in(text)


def _check_file(path: str, text: str, layout: Layout) -> None:
    if not layout.holds(path) or {"", ".", ".."} & set(path.split("/")):
        raise Invalid(f"not a {', '.join(ENDINGS)} file under WIKI_DIR ({layout.wiki_dir})")
    encoded = (path + text).encode(errors="replace")
    if len(encoded) - len(path.encode(errors="replace")) > limits.PAGE_BYTES:
        raise Invalid(f"a page may have at most {limits.PAGE_BYTES:,} bytes")
    # Bytes that are not UTF-8 arrive as surrogates, which do not survive encoding.
    if b"\0" in encoded or encoded.decode() != path + text:
        raise Invalid("the file or its name is not UTF-8 text; save it as UTF-8")
    if len(path.encode()) > limits.PATH_BYTES:
        raise Invalid(f"a path may have at most {limits.PATH_BYTES:,} bytes")


def _scalar(document: frontmatter.Document, key: str) -> str:
    value = document.get(key) or ""
    if not isinstance(value, str):
        raise Invalid(f"the front matter's {key} must be a single value")
    return value


def _switch(document: frontmatter.Document, key: str) -> bool | None:
    return _SWITCH.get(document.text_of(key).lower())


def _status(document: frontmatter.Document) -> Status | None:
    words, is_draft = _scalar(document, "status").strip(), _switch(document, "draft")
    if words:
        status = status_named(words)
        return "draft" if is_draft and status == "active" else status
    top = document.body[:1_000].lower()
    if document.get("supersededby") or ("superseded by" in top and _SUPERSEDED.search(top)):
        return "retired"
    return None if is_draft is None else "draft" if is_draft else "active"


def _heading(text: str) -> str | None:
    from handlers.wiki.text.blocks import read_blocks

    headings = (block for block in read_blocks(text) if block.kind == "heading")
    return next((block.headings[-1] for block in headings if block.text.startswith("# ")), None)


def _tags(value: Any) -> tuple[str, ...]:
    tags = (tag[: limits.LABEL_CHARS] for tag in entries_of(value) if isinstance(tag, str))
    return tuple(dict.fromkeys(tags))[: limits.TAGS + 1]
