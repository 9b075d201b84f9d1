"""The values and versions that a page states for a name."""

import re
from collections.abc import Iterator

from handlers.checkout.evidence.findings.sentences import sentence_around
from handlers.checkout.evidence.findings.subjects.flag_defaults import FlagDefault
from handlers.checkout.evidence.findings.subjects.names import is_distinctive
from handlers.checkout.evidence.findings.subjects.values import PRERELEASE, Stated, Value, Version, product_name

# A statement, and where its literal starts and ends.
Statement = tuple[Stated, int, int]

DEFAULT = re.compile(r"(?i:default|defecto|predeterminad|默认|缺省|デフォルト)")
_LINKING = r"\W{0,4}(?:(?:is|es|to|of|set|currently|value|为|是|值)\W{0,3}){0,3}"
_STATES = re.compile(rf"(?i){_LINKING}|.*{DEFAULT.pattern}.*", re.DOTALL)
_LITERAL = re.compile(
    r"""`["']?([^`"'\n]{1,80})["']?`|["“]([^"”\n]{1,80})["”]"""
    r"|(?<![!-'+-<>-^`-z])(\d{1,3}(?:,\d{3})++|-?\d[\d_]*+(?:\.\d++)?+|[Tt]rue\b|[Ff]alse\b)(?![.-]\d)"
)
_OTHER_NAME = re.compile(r"`[A-Za-z_][\w.]*`|\b[A-Z]{2,}_[A-Z]")
_INLINE_VALUE = re.compile(r"""\s*(?::[^=]{1,40})?[=:]\s*["']?([^"']+?)["']?;?""")
_NUMBER = re.compile(rf"(?<![\d.A-UW-Za-uw-z_])\d{{1,4}}+(?:\.\d{{1,4}}+){{0,3}}+{PRERELEASE}(?![A-Za-z_%])")
_PRODUCT = re.compile(
    r"(?i)(?<![a-z0-9_@./-])([a-z@][a-z0-9_@./-]*+|versión|版本)[`*\s|:：(（]{0,6}+"
    r"(?:(?:is|es|at|to|pinned|fixed|currently|version|versión|en|la|版本|为|是|号)[`*\s:]{0,3}+){0,4}[`^~>=v ]{0,5}$"
)
# Such a number is one of a list, a range or a choice.
_NOT_THE_VALUE = re.compile(
    r"(?i)\b(?:step|section|line|item|paso|between|entre|can be|may be|puede ser)\b[^,|]{0,20}$"
)
_LEADS_TO_VALUE = re.compile(r"(?i)(?:, (?:which|que) )?[^,]{0,40}\b(?:at|to|of|is|equals|vale|es|en|de|a)\W{1,3}")
_LEADS_TO_DEFAULT = re.compile(rf"(?i)(?<!its )(?<!'s ){DEFAULT.pattern}[soa]?{_LINKING}$")
_ABOUT_THE_RELEASE = re.compile(r"`? (?:lacks|has no|does not|doesn't|cannot|added|introduced|dropped|removed)\b")
_IS_A_SUBJECT = re.compile(r"`? (?!(?:or|and|for|with|to|as|on|in|is (?:required|needed|used)|[yo]|para)\b)[a-z]")


def values(name: str, text: str, quoted: re.Match[str], name_end: int) -> Iterator[Statement]:
    """The name paired with each literal of its sentence that no other name stands nearer to."""
    if inline := _INLINE_VALUE.fullmatch(text, name_end, quoted.end(quoted.lastindex or 0)):
        yield Value(inline[1], name), *inline.span(1)
        return
    start, end = sentence_around(text, *quoted.span())
    start, end = max(start, quoted.start() - 200), min(end, quoted.end() + 200)
    seen: set[str] = set()
    is_specific = is_distinctive(name) or "." in name
    for literal in _LITERAL.finditer(text, quoted.end(), end):
        part, between = literal.lastindex or 0, text[quoted.end() : literal.start()]
        if _OTHER_NAME.search(between) or _NOT_THE_VALUE.search(between):
            break
        # Any span could be a string's value, so one counts only where the sentence ties it to the name.
        is_stated = not seen and _STATES.fullmatch(between) and not between.startswith((",", "/"))
        is_number = literal[part][-1].isdigit()
        if literal[part] not in seen and (is_stated or name.isupper() or (is_number and is_specific)):
            is_tied = is_stated or between.rstrip().endswith(("|", "(")) or _LEADS_TO_VALUE.fullmatch(between)
            yield Value(literal[part], name, bool(is_tied)), *literal.span(part)
        seen.add(literal[part])
    before = list(_LITERAL.finditer(text, start, quoted.start())) if name.isupper() or is_distinctive(name) else []
    is_aside = text.endswith(("(", "（"), 0, quoted.start())
    for literal in before[-1:]:
        part, lead = literal.lastindex or 0, text[start : literal.start()]
        if literal[part] not in seen and not _NOT_THE_VALUE.search(lead) and (is_aside or not _OTHER_NAME.search(lead)):
            yield Value(literal[part], name, is_aside), *literal.span(part)


def flag_default(flag: str, text: str, quoted: re.Match[str]) -> Iterator[Statement]:
    """Any other literal near a flag may be an example, or one of its choices."""
    _, end = sentence_around(text, *quoted.span())
    for literal in _LITERAL.finditer(text, quoted.end(), end):
        before, part = text[quoted.end() : literal.start()], literal.lastindex or 0
        if "--" in before:
            return
        is_cell = before.rstrip().endswith("|") and text[literal.end() : end].lstrip().startswith("|")
        if is_cell or (_LEADS_TO_DEFAULT.search(before) and not _OTHER_NAME.search(before.rpartition("|")[2])):
            yield FlagDefault(literal[part], flag), *literal.span(part)


def versions(text: str) -> Iterator[Statement]:
    for number in _NUMBER.finditer(text):
        product = _PRODUCT.search(text, max(number.start() - 60, 0), number.start())
        if not product or _ABOUT_THE_RELEASE.match(text, number.end()):
            continue
        is_whole = "." in number[0] and not text.startswith(".x", number.end())
        is_own = is_whole and re.search("(?i)versi[oó]n|版本", product[0])
        for name in dict.fromkeys([product_name(product[1].rstrip("@")), *(["version"] if is_own else [])]):
            yield Version(number[0], name, not _IS_A_SUBJECT.match(text, number.end())), *number.span()
