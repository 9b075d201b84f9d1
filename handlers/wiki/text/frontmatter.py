"""YAML and TOML front matter: reading it, writing it, and changing one value in place."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from handlers.errors import Invalid
from handlers.wiki.text import toml_front_matter

_OPENING = re.compile(r"\ufeff?\s*+(---+|\+\+\+)[ \t]*(\r\n|\r|\n)")
_CLOSING = re.compile(r"(?<=[\r\n])(?:---+|\.\.\.)[ \t]*(?:\r\n|\r|\n|\Z)")
_TOML_CLOSING = re.compile(r"(?<=[\r\n])\+\+\+[ \t]*(?:\r\n|\r|\n|\Z)")
_BEFORE_FIRST_KEY = re.compile(r"(?:[ \t]*(?:#[^\r\n]*)?[\r\n])*+( *\{?)")


class Entry(NamedTuple):
    """A top-level key, and where its value stands in the file."""

    key: str
    value: Any
    start: int
    end: int


@dataclass(frozen=True)
class Document:
    entries: list[Entry]
    body: str

    def get(self, key: str) -> Any:
        return next((entry.value for entry in reversed(self.entries) if entry.key == key), None)

    def text_of(self, key: str) -> str:
        """The key's value if that is a string, and otherwise an empty one."""
        value = self.get(key)
        return value.strip() if isinstance(value, str) else ""


def plain_key(key: object) -> str:
    """`code_paths`, `Code-Paths` and `codePaths` are one key."""
    return key.replace("-", "").replace("_", "").replace(" ", "").lower() if isinstance(key, str) else ""


def read(text: str) -> Document:
    """Every scalar stays a string, so `title: no` is not false and `1.10` is not 1.1."""
    opening = _OPENING.match(text)
    if not opening:
        return Document([], body_of(text))
    closing = _closing(text, opening)
    if not closing:
        raise Invalid(f"the front matter has no closing {opening[1][:3]} line")
    if opening[1] == "+++":
        fields = toml_front_matter.read(text[opening.end() : closing.start()])
        entries = [Entry(plain_key(key), value, opening.end(), closing.start()) for key, value in fields.items()]
        return Document(entries, text[closing.end() :])
    from handlers.wiki.text import yaml_front_matter

    top = opening.end()
    found = yaml_front_matter.read(text[top : closing.start()], text.count("\n", 0, top))
    entries = [Entry(plain_key(key), value, top + start, top + end) for key, value, start, end in found]
    return Document(entries, text[closing.end() :])


def body_of(text: str) -> str:
    """The text below the front matter, without the cost of parsing that."""
    opening = _OPENING.match(text)
    closing = opening and _closing(text, opening)
    return text[closing.end() :] if closing else text.removeprefix("\ufeff")


def write(fields: Mapping[str, Any], body: str) -> str:
    from handlers.wiki.text import yaml_front_matter

    return f"---\n{yaml_front_matter.write(fields)}---\n\n{body}"


def with_value(text: str, key: str, value: str) -> str:
    """The file with one plain value set, and every other byte as it was."""
    before = read(text)
    entry = next((entry for entry in reversed(before.entries) if entry.key == key), None)
    opening = _OPENING.match(text)
    if opening and opening[1] == "+++":
        edited = text[: opening.end()] + toml_front_matter.with_value(text[opening.end() :], key, value, bool(entry))
    elif entry:
        space = "" if text[entry.start - 1].isspace() else " "
        end = entry.start + len(text[entry.start : entry.end].rstrip())
        edited = text[: entry.start] + space + value + text[end:]
    elif opening:
        # Before the first key, in its style: after its indent, or inside its brace.
        lead = _BEFORE_FIRST_KEY.match(text, opening.end()) if before.entries else None
        at, indent = (lead.end(), lead[1]) if lead else (opening.end(), "")
        edited = f"{text[:at]}{key}: {value}{', ' if '{' in indent else opening[2] + indent}{text[at:]}"
    else:
        newline = "\r\n" if "\r\n" in text else "\n"
        edited = text.removesuffix(before.body) + newline.join(["---", f"{key}: {value}", "---", before.body])
    if read(edited).get(key) != value:
        raise Invalid(f"the front matter's {key} cannot be edited in place")
    return edited


def scalars(text: str, entry: Entry) -> Iterator[tuple[str, int, int]]:
    """Each string under a key, and where it stands in the file."""
    offset = len(text) - len(_OPENING.sub("", text, count=1))
    if "+++" in text[:offset]:
        yield from toml_front_matter.strings(text, entry.start, entry.end)
        return
    from handlers.wiki.text import yaml_front_matter

    for value, start, end in yaml_front_matter.strings(text[offset : len(text) - len(body_of(text))]):
        if entry.start <= offset + start < entry.end:
            yield value, offset + start, offset + end


def like(written: str, value: str) -> str:
    """A string as YAML, quoted as the one that it replaces was if that is safe."""
    quote = written[0] if written[0] in "\"'" else ""
    if re.fullmatch(r"[\w./][\w./@+*#:()-]*[\w/*]", value) or (quote and not re.search(r"[\"'\\]", value)):
        return f"{quote}{value}{quote}"
    return json.dumps(value, ensure_ascii=False)


def _closing(text: str, opening: re.Match[str]) -> re.Match[str] | None:
    return (_TOML_CLOSING if opening[1] == "+++" else _CLOSING).search(text, opening.end())
