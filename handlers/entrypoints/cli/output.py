"""Printing. Pages, paths and commit ids are other people's text, so nothing in them may steer the terminal."""

import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn

import click

from handlers.errors import Failure, NotFound, Unauthorized, Unavailable

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NEXT_STEP: dict[type[Failure], str] = {
    NotFound: "`bibwiki list` and `bibwiki search` show the pages there are.",
    Unauthorized: "Each deployed function has a token of its own.",
    Unavailable: "It is safe to run the command again.",
}


def plain(text: object) -> str:
    return _CONTROL.sub("\ufffd", str(text).replace("\r\n", "\n"))


def say(text: str = "", colour: str | None = None, *, err: bool = False, bold: bool = False) -> None:
    click.secho(plain(text), fg=colour, bold=bold or None, err=err)


def warn(text: str) -> None:
    say(f"warning: {text}", "yellow", err=True)


def warn_about(problems: Iterable[Mapping[str, object]]) -> None:
    for problem in problems:
        warn(f"{problem['path']}: {problem['cause']}")


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2 if sys.stdout.isatty() else None, default=vars))


def fail(failure: Failure) -> NoReturn:
    if "--json" in sys.argv:
        print_json(failure.reply())
    say(f"error: {failure}", "red", err=True)
    if step := _NEXT_STEP.get(type(failure)):
        say(step, err=True)
    sys.exit(1)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, chars: int) -> str:
    """On one line, and cut if it is longer than that."""
    line = " ".join(text.split())
    return line if len(line) <= chars else f"{line[: chars - 1]}…"


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Columns in line, and never wrapped or cut: a slug must be whole to be copied."""
    cells = [[header.upper() for header in headers], *([" ".join(plain(cell).split()) for cell in row] for row in rows)]
    widths = [max(len(row[column]) for row in cells) for column in range(len(headers))]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
    say(lines[0], bold=True)
    say("\n".join(lines[1:]))


def progress(steps: Sequence[Any], description: str) -> Iterable[Any]:
    if len(steps) < 2 or not sys.stderr.isatty():
        return steps
    from rich.console import Console
    from rich.progress import track

    return track(steps, description, console=Console(stderr=True), transient=True)
