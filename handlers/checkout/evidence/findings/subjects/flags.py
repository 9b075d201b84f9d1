"""Command-line flags, which code may spell out or derive from a parameter's name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from handlers.checkout.evidence.findings.declarations import is_defined, is_whole_string
from handlers.checkout.evidence.findings.source import LINE_READ, Source, is_test, occurrences, words_in
from handlers.checkout.evidence.findings.subjects.subject import Subject
from handlers.wiki.pages.assessment import FindingKind

# Programs whose flags a project passes on, and a page quotes, without owning them.
OTHER_PROGRAMS = (
    "git|gh|docker|podman|kubectl|helm|terraform|gcloud|aws|az|npm|pnpm|yarn|bun|pip3?|pipx|uv|poetry|conda|cargo"
    "|rustup|go|dotnet|swift|xcodebuild|mvn|gradle|brew|apt|apt-get|curl|wget|rsync|ssh|tar|grep|rg|ls|rm|pytest|ruff"
    "|mypy|eslint|prettier|tsc|jest|vitest|systemctl|launchctl|codesign"
)
_CALLS_ANOTHER = re.compile(
    rf"""["'\s/](?:{OTHER_PROGRAMS}|npx|uvx)["']|["']\w[\w-]*["'], ["']$|subprocess|spawn|exec\w*[.(]"""
)
_PARSER = re.compile(
    r"add_?argument|option|flag|\barg\b|argument|argv|\bopts?\b|\blong\b|alias|\bcase\b|==|\bswitch|\bparse|\.on\(|Var[P(]",
    re.IGNORECASE,
)
_ADDS = re.compile(r"(?i)option|flag|long|name:|\barg\b|Var[P(]")
_MARKS_OPTION = re.compile(r"\b(?:Option|Flag|long)\b|: bool")
_DERIVES_FLAGS = {b"typer", b"clap", b"structopt", b"ArgumentParser", b"Commander", b"cyclopts", b"kong", b"fire"}
_READS_FLAGS = _DERIVES_FLAGS | {b"flag", b"flags", b"Flags", b"flaggy", b"yargs", b"argv", b"parseArgs", b"Option"}


@dataclass(frozen=True)
class Flag(Subject):
    """`text` has its dashes."""

    @property
    def _parameters(self) -> list[str]:
        """The names from which a library would derive it. Many also derive `--no-x` from `x`."""
        names = []
        for bare in {self.text[2:], self.text[2:].removeprefix("no-")}:
            first, *rest = bare.split("-")
            camel = first + "".join(map(str.title, rest))
            names += [bare, bare.replace("-", "_"), camel, camel[:1].upper() + camel[1:]]
        return sorted(set(names))

    @property
    def spellings(self) -> list[set[bytes]]:
        return [words_in(name) for name in self._parameters]

    def kind(self, source: Source, place: int) -> FindingKind:
        return "flag"

    def places(self, source: Source) -> Iterator[int]:
        yield from occurrences(source.code, self.text, "_-")
        # A flag such as `--dryRun` is spelled as its option is in the code.
        yield from () if self.text.islower() else occurrences(source.code, self.text[2:])
        # In Go, a field's tag may name its flag, in a file that does not import the parser.
        tagged = occurrences(source.code, self.text[2:], "_-") if source.path.endswith(".go") else ()
        yield from (place for place in tagged if source.code.endswith(('name:"', 'long:"'), 0, place))
        if not _READS_FLAGS.isdisjoint(source.words):
            yield from (place for name in self._parameters for place in self._derivations(source, name))

    def is_declared(self, source: Source, place: int) -> bool:
        before, rest = source.around(place)
        if is_test(source.path):
            return False
        if not rest.startswith("--"):
            bare = self.text[2:]
            is_derived = not rest.startswith((f'{bare}"', f"{bare}'"))
            is_option = (
                _MARKS_OPTION.search(attribute_above(source, place) + before + rest)
                if is_derived
                else _ADDS.search(before)
            )
            return bool(is_option) and (not self.text.startswith("--no-") or rest.lower().startswith("no"))
        if re.fullmatch(r"[\s|\w-]*", before) and re.match(r"[\w|=*-]+\)", rest):
            return True
        call = source.code[max(place - len(before) - 80, 0) : place] + rest
        is_quoted = re.search(r"""["'](?:-\w,? |--[\w-]+/)?$""", before)
        return bool(is_quoted and _PARSER.search(call) and not _CALLS_ANOTHER.search(before))

    def may_be_in(self, lines: Source) -> bool:
        return any(next(occurrences(lines.code, name), None) is not None for name in self._parameters)

    def _derivations(self, source: Source, name: str) -> Iterator[int]:
        derives = not _DERIVES_FLAGS.isdisjoint(source.words)
        for place in occurrences(source.code, name, "_-"):
            before, rest = source.around(place)
            if b"yargs" in source.words and re.match(r"""["']?: \{""", rest[len(name) :]):
                yield place
            elif is_whole_string(source, place, name):
                yield from [place] if _PARSER.search(before) else []
            elif derives and rest[len(name) :].startswith((":", "=", " ")) and is_defined(source, place, name):
                # A parameter that names its own flag derives none.
                yield from [] if re.search(r"""["']--\w""", rest) else [place]


def attribute_above(source: Source, place: int) -> str:
    """The line above, if it is an attribute such as `#[arg(long)]` or `@Option`."""
    above = source.code[max(place - LINE_READ, 0) : place].split("\n")[-2:-1]
    return "".join(line for line in above if line.lstrip().startswith(("#[", "@")))
