"""A judgement of a page, with the edits that would correct it. The same checks apply whoever made it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from handlers.errors import Invalid
from handlers.wiki import limits
from handlers.wiki.pages.replacement import Replacement, occurs_once, replace_once
from handlers.wiki.text.frontmatter import body_of
from handlers.wiki.text.redaction import redact
from handlers.wiki.text.redaction.rule import MARK

Verdict = Literal["right", "wrong", "incomplete", "unsure"]

# A proposal may remove a third of the page's words and add as many, within these bounds.
MIN_WORDS, MAX_WORDS = 30, 300
# Chinese and Japanese have no spaces, so two characters count as a word. So do 40 of any other script.
# It takes milliseconds to compile, so that is left until its first use.
_WORD = r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\s\u3040-\u30ff\u3400-\u9fff]{1,40}"


@dataclass(frozen=True)
class TextEdit:
    """`old` is a piece of the page's body that occurs there once, and `new` takes its place."""

    old: str
    new: str


@dataclass(frozen=True)
class Proposal:
    id: str
    revision: int
    verdict: Verdict
    reason: str
    edits: tuple[TextEdit, ...]
    actor: str
    at: str


def check_verdict(verdict: Verdict, *, has_findings: bool) -> None:
    """Pages that are `right` are verified together, unread, so one with a finding may not be among them."""
    if verdict == "right" and has_findings:
        raise Invalid("verdict: the page quotes something that the code has lost, so at best it is `unsure`")


def check_proposal(path: str, text: str, verdict: Verdict, edits: Sequence[TextEdit]) -> tuple[TextEdit, ...]:
    """Returns the edits as they may be offered. Unlike a person's own edits, proposed ones must also be small."""
    if edits and verdict == "right":
        raise Invalid("edits: a page that is `right` needs none")
    checked = check_edits(text, edits, path)
    allowed = min(MAX_WORDS, max(MIN_WORDS, _words(body_of(text)).total() // 3))
    pairs = [(_words(edit.old), _words(edit.new)) for edit in edits]
    removed, added = sum((old - new).total() for old, new in pairs), sum((new - old).total() for old, new in pairs)
    if max(removed, added) > allowed:
        raise Invalid(
            f"edits: they remove {removed:,} words and add {added:,}, and a proposal for this page may remove or add "
            f"at most {allowed}; to rewrite a page, edit its file"
        )
    return checked


def check_edits(text: str, edits: Sequence[TextEdit], path: str = "") -> tuple[TextEdit, ...]:
    """Returns the edits with secrets redacted and new HTML escaped. Raises Invalid unless each can be made exactly."""
    if not edits:
        return ()
    # The tripwire shares this module, and loads a Markdown parser only when it is sent edits.
    from handlers.wiki.text.new_html import escape_new_html, mdx_code

    body, redacted = body_of(text), [TextEdit(edit.old, redact(edit.new)) for edit in edits]
    apply_edits(text, redacted)
    escaped = escape_new_html(body, [(edit.old, edit.new) for edit in redacted])
    checked = tuple(TextEdit(edit.old, new) for edit, new in zip(edits, escaped, strict=True))
    edited = apply_edits(text, checked)[0]
    if path.lower().endswith(".mdx") and mdx_code(edited) - mdx_code(text):
        raise Invalid("edits: MDX would run the new text; put braces in a code span, or edit the file instead")
    # A value can become a secret through the name that already stands before it on the page.
    if _secrets(body_of(edited)) > _secrets(body):
        raise Invalid("edits: the new text would put a secret in the page")
    return checked


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(_WORD, text))


def _secrets(text: str) -> int:
    return redact(text).count(MARK) - text.count(MARK)


def _why_not_once(old: str, original: str, edited: str) -> str | None:
    """Says how to mend an `old` that marks no single place in a body, before or after the edits ahead of it."""
    if not old or old.replace("\r\n", "\n") not in original.replace("\r\n", "\n"):
        return "it is not there; copy it with its spaces, blank lines and accents, and without line numbers"
    if not occurs_once(old, original):
        return "it occurs more often; include more of the words around it"
    return None if occurs_once(old, edited) else "an earlier edit overlaps or repeats it"


def apply_edits(text: str, edits: Sequence[TextEdit]) -> tuple[str, tuple[Replacement, ...]]:
    """The edited file, and the same changes in a form that can be made in another copy of it or reversed."""
    original = body = body_of(text)
    front_matter = text[: len(text) - len(body)]
    replacements = []
    for number, edit in enumerate(edits):
        if fault := _why_not_once(edit.old, original, body):
            raise Invalid(f"edits[{number}].old: must occur exactly once in the page's body, but {fault}")
        edited = replace_once(body, edit.old, edit.new)
        if edited == body:
            raise Invalid(f"edits[{number}].new: must differ from `old`")
        replacements.append(Replacement.between(front_matter + body, front_matter + edited))
        body = edited
    if body_of(front_matter + body) != body or "\0" in body:
        raise Invalid("edits: the new text may hold no front matter and no NUL")
    if len((front_matter + body).encode()) > limits.PAGE_BYTES:
        raise Invalid(f"edits: a page may have at most {limits.PAGE_BYTES:,} bytes")
    return front_matter + body, tuple(replacements)
