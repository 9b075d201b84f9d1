"""The code's part of a brief: the best hunks that fit, inside the definitions that enclose them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from handlers.checkout.evidence.net_diff import NetDiff
from handlers.checkout.git.hunks import FileDiff, Hunk, Line
from handlers.checkout.git.repository import Git, GitError
from handlers.checkout.syntax.definitions import Definition, definitions
from handlers.wiki import limits
from handlers.wiki.text.redaction import redact
from handlers.wiki.text.redaction.files import holds_secrets

# Git's heading can be any line above the hunk, even one of a key, so only the words that open a declaration are kept.
_HEADING = re.compile(r"[\w#]+ [\w .<>*&(),-]+")
# A file is read whole for its secrets only if a hunk has something that may be part of one.
_ENCODED = re.compile(r"(?=[A-Za-z+/]{0,15}\d)[A-Za-z0-9+/=]{16}")
_LINE_CHARS = 1_000
# When the change does not fit, each hunk first gets this many lines, so that one new file cannot take all the room.
_FIRST_LINES = 60
# Enclosing definitions are added to the best hunks, up to these sizes.
_HUNKS_WIDENED, _DEFINITION_LINES, _CONTEXT_BYTES = 8, 120, 5_000
# What stands for a definition where there is no grammar, or where it is too long.
_LINES_AROUND = 5
_MIN_ROOM = 200
_FILES_REMEMBERED = 64


class CodeExcerpt:
    def __init__(self, git: Git, diff: NetDiff, files: Sequence[FileDiff], hunks: Sequence[Hunk]) -> None:
        """`hunks` are those of `files`, the best first."""
        self._git, self._until, self._files = git, diff.until if diff.since else None, files
        self._since = diff.since
        self._secret = {file.path for file in files if holds_secrets(file.path) or holds_secrets(file.old_path or "")}
        self._hunks = [hunk for hunk in hunks if hunk.path not in self._secret]
        self._redactions: dict[str, dict[str, str]] = {}
        # About what it would take to show everything.
        self.size = _CONTEXT_BYTES + sum(len(line.text) + 2 for hunk in self._hunks for line in hunk.lines)

    def lines(self, room: int) -> tuple[list[str], list[str]]:
        """Returns the hunks as text of at most `room` bytes, and what was left out."""
        shown: dict[int, tuple[Hunk, str]] = {}

        def show(index: int, hunk: Hunk, at_most: int) -> int:
            """Shows a hunk, or more of it, if that costs at most so many bytes. Returns the cost."""
            earlier = _bytes(shown[index][1]) if index in shown else 0
            if sum(min(len(line.text), _LINE_CHARS) for line in hunk.lines) - earlier > at_most:
                return 0
            text = _text(hunk, len(self._hunks[index].lines) - len(hunk.lines), self._redacted_lines(hunk))
            if (cost := _bytes(text) - earlier) > at_most:
                return 0
            shown[index] = hunk, text
            return cost

        # A change that does not fit keeps some room for the definitions around its best hunks.
        spare = _CONTEXT_BYTES // 2 if self.size - _CONTEXT_BYTES > room else 0
        for length in (_FIRST_LINES, 3 * _FIRST_LINES, None):
            for index, hunk in enumerate(self._hunks):
                if room - spare > _MIN_ROOM and (index not in shown or len(shown[index][0].lines) < len(hunk.lines)):
                    room -= show(index, replace(hunk, lines=hunk.lines[:length]), room - spare)
        whole = {index for index, (hunk, _) in shown.items() if len(hunk.lines) == len(self._hunks[index].lines)}
        left_out = self._left_out(whole)
        room = min(room, _CONTEXT_BYTES)
        for index in sorted(whole)[:_HUNKS_WIDENED]:
            others = [shown[other][0] if other in whole else hunk for other, hunk in enumerate(self._hunks)]
            room -= show(index, self._widen(others.pop(index), others), room)
        return [shown[index][1] for index in _reading_order({index: shown[index][0] for index in shown})], left_out

    def _left_out(self, whole: set[int]) -> list[str]:
        cut = [hunk.path for index, hunk in enumerate(self._hunks) if index not in whole]
        changed = ((hunk, line) for hunk in self._hunks for line in hunk.lines if line.kind != "context")
        kinds = {
            f"all or part of {len(cut):,} of the {len(self._hunks):,} hunks, in": cut,
            "the contents of files that keep secrets:": sorted(self._secret),
            "files that are binary or too large:": [file.path for file in self._files if file.binary or file.too_large],
            "the ends of very long lines in": [hunk.path for hunk, line in changed if len(line.text) > _LINE_CHARS],
        }
        return [f"{what} {', '.join(dict.fromkeys(paths))}" for what, paths in kinds.items() if paths]

    def _widen(self, hunk: Hunk, others: Sequence[Hunk]) -> Hunk:
        """Returns the hunk with the rest of the definitions that it changes, up to the hunks beside it."""
        span = _span(hunk)
        source, found = _source(self._git, self._until, hunk.path)
        # The hunk of a finding comes from an earlier commit, so its lines may since have moved.
        if not span or any(line.new and source[line.new - 1 : line.new] != [line.text] for line in hunk.lines):
            return hunk
        changed, place = [], span.start
        for line in hunk.lines:
            place = line.new or place
            changed += [place] if line.kind != "context" else []
        short = [one for one in found if one.end - one.start < _DEFINITION_LINES]
        start = min((one.start for one in short if one.start <= changed[0] <= one.end), default=None)
        end = max((one.end for one in short if one.start <= changed[-1] <= one.end), default=None)
        beside = [_span(other) for other in others if other.path == hunk.path]
        start = max(start or span.start - _LINES_AROUND, 1, *(one.stop for one in beside if one.start < span.start))
        below = (one.start - 1 for one in beside if one.start > span.start)
        end = min(end or span[-1] + _LINES_AROUND, len(source), *below)
        before, after = (
            tuple(Line("context", None, number, source[number - 1]) for number in numbers)
            for numbers in (range(start, span.start), range(span.stop, end + 1))
        )
        return replace(hunk, new_start=hunk.new_start - len(before), lines=(*before, *hunk.lines, *after))

    def _redacted_lines(self, hunk: Hunk) -> dict[str, str]:
        """Returns what redaction makes of each line that it changes in the hunk's file, before or after the change.

        A hunk can start in the middle of a key, or far below the words that mark its values as secret.
        """
        if hunk.path not in self._redactions and any(_ENCODED.search(line.text) for line in hunk.lines):
            old_path = next((file.old_path for file in self._files if file.path == hunk.path), None) or hunk.path
            self._redactions[hunk.path] = {
                line: redacted
                for text in (_read(self._git, self._since, old_path), _read(self._git, self._until, hunk.path))
                for line, redacted in zip(_lines(text), _lines(redact(text, keep_lines=True)), strict=False)
                if line != redacted and line.strip()
            }
        return self._redactions.get(hunk.path, {})


@lru_cache(maxsize=_FILES_REMEMBERED)
def _source(git: Git, commit: str | None, path: str) -> tuple[list[str], list[Definition]]:
    """The briefs of a queue show the same few files."""
    text = _read(git, commit, path)
    return _lines(text), definitions(path, text) or []


def _read(git: Git, commit: str | None, path: str) -> str:
    try:
        content = git.run("cat-file", "blob", f"{commit}:{path}") if commit else b""
    except GitError:
        return ""
    return content.decode("utf-8-sig", "replace") if len(content) <= limits.PAGE_BYTES else ""


def _lines(text: str) -> list[str]:
    return [line.rstrip("\r") for line in text.removesuffix("\n").split("\n")]


def _reading_order(hunks: dict[int, Hunk]) -> list[int]:
    """Returns the ranks with the best first, except that hunks which touch stay together in the file's order."""
    runs: list[list[int]] = []
    end = None
    for rank in sorted(hunks, key=lambda rank: (hunks[rank].path, hunks[rank].new_start)):
        hunk = hunks[rank]
        if end != (hunk.path, hunk.new_start):
            runs.append([])
        runs[-1].append(rank)
        end = hunk.path, _span(hunk).stop
    return [rank for run in sorted(runs, key=min) for rank in run]


def _span(hunk: Hunk) -> range:
    """Returns the hunk's lines in the new file."""
    return range(hunk.new_start, hunk.new_start + sum(line.kind != "removed" for line in hunk.lines))


def _text(hunk: Hunk, lines_cut: int, redacted_lines: dict[str, str]) -> str:
    plain = [" ".join(line.text.splitlines()) for line in hunk.lines]
    texts = [redacted_lines.get(text, text) for text in plain]
    # Each version is redacted as it stands in its file, since a secret's name may be on the line above it.
    for absent in ("added", "removed"):
        side = [index for index, line in enumerate(hunk.lines) if line.kind != absent]
        redacted = redact("\n".join(map(plain.__getitem__, side)), keep_lines=True).split("\n")
        for index, text in zip(side, redacted, strict=False):
            texts[index] = texts[index] if text == plain[index] else text
    signs = ({"context": " ", "added": "+", "removed": "-"}[line.kind] for line in hunk.lines)
    heading = found[0] if (found := _HEADING.match(redact(hunk.heading))) else ""
    header = " ".join(f"@@ {redact(hunk.path)}:{max(hunk.new_start, 1)} {heading}".split())[:_LINE_CHARS]
    lines = [sign + text[:_LINE_CHARS] for sign, text in zip(signs, texts, strict=True)]
    return "\n".join([header, *lines, *([f"… {lines_cut:,} more lines"] if lines_cut > 0 else [])])


def _bytes(text: str) -> int:
    return len(text.encode(errors="replace")) + 1
