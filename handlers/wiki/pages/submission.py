"""An answer offered to the wiki, and the draft page that it becomes."""

import re
from dataclasses import dataclass
from datetime import datetime

from handlers.wiki import limits
from handlers.wiki.citations import citation
from handlers.wiki.citations.citation import Source
from handlers.wiki.digest import digest
from handlers.wiki.pages.layout import Layout
from handlers.wiki.text import frontmatter
from handlers.wiki.text.markdown import code_span

ARCHIVED_TAG = "archived-from-query"

_MIN_CHARS = 200
_MIN_DISTINCT_WORDS = 10
# A Chinese or Japanese character counts as a word.
# It takes milliseconds to compile, so that is left until its first use.
_WORD = r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+"


@dataclass(frozen=True)
class Reference:
    title: str | None = None
    path: str | None = None
    relevance: str | None = None


@dataclass(frozen=True)
class Submission:
    """Its fields are those of the request, so a logged one can be sent again as it is."""

    question: str
    answer: str
    sources: tuple[Reference, ...]
    area: str
    suggested_slug: str | None
    suggested_title: str | None
    tags: tuple[str, ...]
    actor: str

    @property
    def subject(self) -> str:
        return self.suggested_title or self.question

    @property
    def texts(self) -> list[str]:
        cited = (text or "" for source in self.sources for text in vars(source).values())
        return [self.question, self.answer, self.suggested_title or "", *self.tags, *cited]

    @property
    def answer_hash(self) -> str:
        return digest(*self.answer.split())

    @property
    def is_sparse(self) -> bool:
        words = set(re.findall(_WORD, self.answer.lower()))
        return len(self.answer.strip()) < _MIN_CHARS or len(words) < _MIN_DISTINCT_WORDS

    def citations(self, layout: Layout) -> tuple[Source, ...]:
        paths = filter(None, ((source.path or "").strip() for source in self.sources))
        return citation.checked(Source(_source_type(path, layout), path) for path in paths)

    def page_text(self, slug: str, layout: Layout, created: datetime, related: list[str]) -> str:
        # The tripwire shares this package and never needs a Markdown parser.
        from handlers.wiki.text.escape_html import escape_html

        fields = {
            "title": self.subject.strip()[: limits.TITLE_CHARS],
            "slug": slug,
            "type": "concept_page",
            "status": "draft",
            "tags": list(dict.fromkeys([ARCHIVED_TAG, *self.tags])),
            "sources": [{"type": source.type, "ref": source.ref} for source in self.citations(layout)],
            **({"related": related} if related else {}),
            "created": created.strftime("%Y-%m-%dT%H:%M:%SZ"),
            "created_by": self.actor,
        }
        sections = {
            "Question": self.question,
            "Answer": self.answer,
            "Sources": "\n".join(filter(None, map(_source_line, self.sources))),
            "Related": "\n".join(f"- [[{other}]]" for other in related),
        }
        body = "\n".join(f"## {name}\n\n{text}\n" for name, text in sections.items() if text)
        # Git takes a file with a NUL for binary, and Markdown shows one as U+FFFD anyway.
        return frontmatter.write(fields, escape_html(body.replace("\0", "\ufffd")))


def _source_type(path: str, layout: Layout) -> str:
    readings = citation.targets(path, layout.repository)
    if (path.startswith("[[") and path.endswith("]]")) or any(layout.holds(target.pattern) for target in readings):
        return "doc"
    return "code" if readings else "url"


def _source_line(source: Reference) -> str:
    title, path, relevance = (" ".join((part or "").split()) for part in (source.title, source.path, source.relevance))
    if path and not citation.is_link(path) and not path.startswith("[["):
        path = code_span(path)
    named = ": ".join(filter(None, [title, path]))
    return named and f"- {named}" + (relevance and f" (relevance: {relevance})")
