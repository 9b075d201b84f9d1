"""Telling a declaration from a use by the shape of its line, in any language.

A name that the code only ever used belongs to another project, and says nothing about the page.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from handlers.checkout.evidence.findings.source import LINE_READ, Source, is_manifest, occurrences

_KEYWORD = re.compile(
    r"(?:\b(?:def|defp|defn|defmodule|class|function\*?|func|fn|fun|sub|struct|enum|interface|trait|type"
    r"|typealias|protocol"
    r"|actor|record|object|module|mod|(?<!as )const|let(?: mut)?|var|val|static|define|message|rpc|macro_rules!"
    r"|(?i:table|view|index|column|exists))\s+|\bfunc \([^()]*\) |\bdef self\."
    r"|\b(?:attr_\w+|scope|has_many|has_one|belongs_to) (?::\w+, )*:)[\"`$]?$"
)
_SCOPE = re.compile(
    r"\b(?:impl|extension|for|namespace|package)(?:<[^<>]*>)? $|^func \(\w+ \*?$|^\s*\[+(?:[\w.-]+\.)?$"
)
_STATEMENT = re.compile(
    r"\b(?:return|await|new|throw|raise|yield|else|if|in|not|and|or|import|from|use|using|assert)\b"
)
_MODIFIERS = re.compile(r"[\s-]*(?:[\w<>\[\]?,.*&@():]+ +){0,8}?(?:self\.|this\.|[@$*&])?")
_ASSIGNED = re.compile(r"[?!]?\s*(?::(?!:)|[?:]?=(?![=>]))")
_TYPED = re.compile(r"(?:<[^<>]*>)?\s*(?:[({;]|=>|$)")
_METHOD = re.compile(r"(?:<[^<>]*>)?\((?:[^()]*\)(?::[^;=]*)?\s*\{.*)")
_GO_FIELD = re.compile(r" +[\w.*\[\]]+(?: +`.*`| += .*)?\s*")
_IMPORT = re.compile(r"\s*(?:import|from|use|using|#include)\b|.*\b(?:require|import)\(")
_LISTED = re.compile(r"\s*(?:case (?:\w+, )*)?")
_IN_ENUM = re.compile(r"\benum [\w :]+\{(?:[^{};]*,)? *$")
_VARIABLE = re.compile(r"\s+(?:(?:const|let|let mut|var|val) )?")
_OPENS_SCOPE = re.compile(
    r"\b(?:class|struct|enum|object|impl|interface) \w"
    r"|(?P<function>\b(?:def|fn|func|fun|function)\b|=> [{(]|\b\w+ ?\([^()]*\)(?:: [^{]+)? \{$)"
)
_ASKS_FOR_VERSION = re.compile(r"""["'],?\s*$|["']?\s*(?:[<>~=!]=|[:=] ?["'][\^~<>=]*\d+\.|= ?\{ ?version)""")
_TYPE_COMES_FIRST = (".c", ".h", ".cc", ".cpp", ".hpp", ".m", ".mm", ".cs", ".java", ".dart", ".groovy", ".proto")
_MODIFIED = re.compile(r"\s*(?:(?:public|private|protected|static|async|abstract|readonly|get|set) )+")
_PROSE = re.compile(r"[\s*-]*(?:[A-Za-z][\w.']*,? ){6}")
_MARKUP = (".xml", ".props", ".targets", ".csproj", ".xsd", ".plist")


def is_defined(source: Source, place: int, name: str) -> bool:
    """Tells whether the name at this place is being defined: as a function, type, variable, field or key."""
    before, rest = source.around(place)
    after = rest[len(name) :]
    # A line that fills all that is read of it is minified, and so is someone else's work.
    if len(before) == LINE_READ and not source.path.endswith(".json"):
        return False
    # An overriding method has the name that its base class gave it.
    if _IMPORT.match(before + rest) or after.startswith(".") or "override " in before:
        return False
    if is_introduced(before):
        return True
    if before.strip() in {'"', "'"} or (source.path.endswith(".json") and before.endswith('"')):
        return after[1:].lstrip().startswith((":", "="))
    if _IN_ENUM.search(before):
        return True
    if before.endswith("<") and source.path.endswith(_MARKUP):
        return True
    if re.match(r"\??: ?[A-Za-z]", after) and re.search(r"\b(?:def|fn|func|function|fun)\b.*[(,] ?$", before):
        return True
    if _STATEMENT.search(before) or not _MODIFIERS.fullmatch(before):
        return False
    return _starts_a_definition(source, place, before, after)


def is_introduced(before: str) -> bool:
    """Tells whether the text before a name ends with a keyword that defines it, such as `def` or `class`."""
    return bool(_KEYWORD.search(before[-80:]))


def _starts_a_definition(source: Source, place: int, before: str, after: str) -> bool:
    if _ASSIGNED.match(after):
        # `name=value,` passes an argument, which may be to anyone's function.
        return not (after.startswith("=") and after.rstrip().endswith((",", ")"))) or source.path.endswith(".sh")
    if _LISTED.fullmatch(before):
        parent = next(parents(source, place), "")
        if re.search(r"\benum\b|^const \(", parent) or (source.path.endswith(".go") and _GO_FIELD.fullmatch(after)):
            return True
        return bool(_METHOD.fullmatch(after))
    is_after_type = source.path.endswith(_TYPE_COMES_FIRST) and re.search(r"[\w>\]?*&] [*&]?$", before)
    return bool(is_after_type and _TYPED.match(after)) or bool(_MODIFIED.fullmatch(before) and _TYPED.match(after))


def is_local(source: Source, place: int) -> bool:
    """Tells whether this place assigns a variable inside a function, where no page's reader can reach it."""
    before, rest = source.around(place)
    is_assigned = re.match(r"\w+(?:: [^=]+)? :?=(?: (?!.*(?:=>|function))|$)", rest)
    return bool(_VARIABLE.fullmatch(before) and is_assigned) and is_inside_function(source, place)


def is_inside_function(source: Source, place: int) -> bool:
    """Its list of parameters counts too."""
    own_line = [before] if "(" in (before := source.around(place)[0]) else []
    scope = next(filter(None, map(_OPENS_SCOPE.search, chain(own_line, parents(source, place)))), None)
    return bool(scope and scope["function"])


def is_dependency(source: Source, place: int, name: str) -> bool:
    """Tells whether the name is that of a package which the file imports or asks for."""
    if is_manifest(source.path) and not source.path.endswith(("__.py", ".yml", ".yaml")):
        return bool(_ASKS_FOR_VERSION.match(source.around(place)[1][len(name) :]))
    return f"import {name}\n" in source.code


def is_whole_string(source: Source, place: int, text: str) -> bool:
    """Settings, commands and events are declared by a string that holds nothing else."""
    before, rest = source.around(place)
    # A field's tag in Go, such as `yaml:"port,omitempty"`.
    if source.path.endswith(".go") and re.search(r'[`" ]\w+:"$', before) and "`" in before:
        return rest[len(text) :].startswith(('"', ","))
    mark = before[-1:]
    is_in_prose = any(before.count(other) % 2 for other in "\"'`" if other != mark) or _PROSE.match(before)
    return (
        mark in {'"', "'"}
        and not is_in_prose
        and rest[len(text) :].startswith(mark)
        and not _IMPORT.match(before + rest)
    )


def parents(source: Source, place: int) -> Iterator[str]:
    """The lines that open the blocks around a place, the innermost first, judged by their indentation."""
    *above, own = source.code[max(place - 20_000, 0) : place].split("\n")
    depth = indentation(own)
    for line in reversed(above):
        if indentation(line) < depth and line.strip(" \t{}()[]:"):
            depth = indentation(line)
            yield line


def is_within(source: Source, place: int, owner: str) -> bool:
    """Tells whether the place belongs to a type, object, section or module of this name."""
    return any(place in block for block in _blocks_of(source, owner))


@lru_cache(maxsize=64)
def _blocks_of(source: Source, owner: str) -> list[range]:
    code = source.code
    blocks = [range(len(code))] if owner in re.split(r"[/.+]", source.path)[-3:] else []
    for place in occurrences(code, owner):
        before, rest = source.around(place)
        if _SCOPE.search(before) or is_defined(source, place, owner):
            is_section = before.lstrip().startswith("[")
            ending = r"\n\[" if is_section else rf"\n[ \t]{{0,{indentation(before)}}}(?!where\b)[^\s{{)#:]"
            end = (
                None
                if rest.rstrip().endswith(";") and "namespace" in before
                else re.compile(ending).search(code, place)
            )
            blocks.append(range(place, end.start() if end else len(code)))
    return blocks


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())
