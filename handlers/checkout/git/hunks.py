"""The changed lines between two trees, read from one git process."""

import os
import re
import subprocess
import tempfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from io import BufferedReader
from typing import Literal, NamedTuple

from handlers.checkout.git.repository import Git, failure_of
from handlers.wiki.citations.paths import normal_path

LineKind = Literal["context", "added", "removed"]

# What passes these limits is counted but not kept. A line costs its length and the size of its record.
LINE_BYTES, FILE_BYTES, DIFF_BYTES, _RECORD_BYTES = 4_000, 8_000_000, 120_000_000, 200
_PATHSPEC_CHARS = 30_000
_KINDS: dict[bytes, LineKind] = {b" ": "context", b"+": "added", b"-": "removed"}
_SIGNS = {"context": " ", "added": "+", "removed": "-"}
_HEADER = re.compile(r"@@ -(\d+)\S* \+(\d+)\S* @@ ?(.*)", re.DOTALL)
# Printable ASCII, without the backslash.
_PLAIN_NAMES = re.compile(r"[ -\[\]-~]*")
_SETTINGS = ("diff.suppressBlankEmpty=false", "core.bigFileThreshold=32m")
_OPTIONS = """-r -z --raw --patch --find-renames -l1000 --no-ext-diff --no-textconv --no-color --indent-heuristic
    --diff-algorithm=myers --submodule=short --ignore-submodules=none""".split()  # noqa: SIM905
# Git has a rule for headings in each of these languages, which it uses only when an attribute names it.
_HEADING_RULES = {
    "py": "python",
    "go": "golang",
    "rs": "rust",
    "java": "java",
    "kt": "kotlin",
    "cs": "csharp",
    "rb": "ruby",
    "php": "php",
    "ex": "elixir",
    "sh": "bash",
    "md": "markdown",
}


class Line(NamedTuple):
    kind: LineKind
    # Counted from 1. An added line has no `old`, and a removed line has no `new`.
    old: int | None
    new: int | None
    # Without its line ending or byte order mark. Bytes that are not UTF-8 are replaced.
    text: str


@dataclass(frozen=True)
class Hunk:
    path: str
    # As in git's header. A side with no lines starts at the line before, which may be 0.
    old_start: int
    new_start: int
    # The nearest line above the hunk that git takes for the start of a definition.
    heading: str
    lines: tuple[Line, ...]

    @property
    def text(self) -> str:
        """The hunk as a unified diff shows it."""
        old, new = (sum(line.kind != absent for line in self.lines) for absent in ("added", "removed"))
        header = f"@@ -{self.old_start},{old} +{self.new_start},{new} @@ {self.heading}".rstrip()
        return "\n".join([header, *(_SIGNS[line.kind] + line.text for line in self.lines)])


@dataclass(frozen=True)
class FileDiff:
    # The new name, or the last name of a deleted file. It is spelled as `Blob.path` is.
    path: str
    # Only for a renamed file.
    old_path: str | None = None
    status: Literal["changed", "added", "deleted"] = "changed"
    # These count every line, kept or not.
    added: int = 0
    removed: int = 0
    # Git shows no lines of a file that is binary, is marked `-diff` or has over 32 MB.
    binary: bool = False
    # `hunks` holds only the first of its lines, or none.
    too_large: bool = False
    hunks: tuple[Hunk, ...] = ()


def read_hunks(git: Git, old: str, new: str, paths: Collection[str] | None = None, context: int = 3) -> list[FileDiff]:
    """Returns each file that differs between two commits or trees, or only those among `paths`.

    `paths` names files, not folders. Give both names of a renamed file, or it may read as added or deleted.
    """
    wanted = None if paths is None else set(map(normal_path, paths)) - {""}
    if wanted == set():
        return []
    # Git cannot take a long list, or a name that it may spell differently. It then compares every file.
    names = "".join(paths or ())
    pathspecs = sorted(wanted or ()) if len(names) < _PATHSPEC_CHARS and _PLAIN_NAMES.fullmatch(names) else []
    environment = os.environ | {"GIT_LITERAL_PATHSPECS": "1", "GIT_TERMINAL_PROMPT": "0", "GIT_DIFF_OPTS": ""}
    with tempfile.NamedTemporaryFile("w") as attributes, tempfile.TemporaryFile() as errors:
        attributes.writelines(f"*.{ending} diff={rule}\n" for ending, rule in _HEADING_RULES.items())
        attributes.flush()
        settings = (part for pair in (*_SETTINGS, f"core.attributesFile={attributes.name}") for part in ("-c", pair))
        command = ["git", *settings, "diff-tree", *_OPTIONS, f"-U{context}", "--end-of-options", old, new, "--"]
        with subprocess.Popen(
            command + pathspecs, cwd=git.root, env=environment, stdout=subprocess.PIPE, stderr=errors
        ) as process:
            assert isinstance(process.stdout, BufferedReader)
            files = list(_PatchReader(process.stdout).files(wanted))
        if process.returncode:
            errors.seek(0)
            raise failure_of("diff-tree", errors.read())
    return files


class _PatchReader:
    """Git lists the files and then prints their patches in the same order, so no quoted name has to be parsed."""

    def __init__(self, stream: BufferedReader) -> None:
        self._stream = stream
        self._room = DIFF_BYTES

    def files(self, wanted: set[str] | None) -> Iterator[FileDiff]:
        listed = []
        while header := self._field():
            status = header.split()[-1][0]
            old_path = self._field() if status == "R" else None
            listed.append((status, old_path, self._field()))
        self._stream.readline()
        for status, old_path, path in listed:
            keep = wanted is None or not wanted.isdisjoint({normal_path(path), normal_path(old_path or path)})
            # A file that became a link, or the reverse, is printed as a deletion and then an addition.
            file = self._file(path, old_path, status, self._patch_lines(2 if status == "T" else 1), keep)
            if keep:
                yield file

    def _file(self, path: str, old_path: str | None, status: str, patch: Iterator[bytes], keep: bool) -> FileDiff:
        room = allowed = min(FILE_BYTES, self._room) if keep else 0
        hunks: list[tuple[int, int, str, list[Line]]] = []
        lines: list[Line] | None = None
        counts = {"context": 0, "added": 0, "removed": 0}
        old = new = 0
        binary = False
        for raw in patch:
            if lines is not None and (kind := _KINDS.get(raw[:1])):
                counts[kind] += 1
                room -= len(raw) + _RECORD_BYTES
                if room >= 0:
                    in_old, in_new = kind != "added", kind != "removed"
                    lines.append(Line(kind, old if in_old else None, new if in_new else None, _text(raw[1:])))
                    old, new = old + in_old, new + in_new
            elif header := _HEADER.match(_text(raw)):
                old, new, lines = int(header[1]), int(header[2]), []
                if room > 0:
                    hunks.append((old, new, header[3].strip(), lines))
            elif raw.startswith(b"diff "):
                lines = None
            elif raw.startswith(b"Binary files "):
                binary = True
        self._room -= allowed - max(room, 0)
        return FileDiff(
            path=path,
            old_path=old_path,
            status="added" if status == "A" else "deleted" if status == "D" else "changed",
            added=counts["added"],
            removed=counts["removed"],
            binary=binary,
            too_large=room < 0,
            hunks=tuple(Hunk(path, old, new, heading, tuple(kept)) for old, new, heading, kept in hunks if kept),
        )

    def _patch_lines(self, patches: int) -> Iterator[bytes]:
        """Yields the lines of the next patches, each cut to the limit."""
        while line := self._stream.readline(LINE_BYTES):
            rest = line
            while rest and not rest.endswith(b"\n"):
                rest = self._stream.readline(1 << 20)
            if line.startswith(b"diff --git ") and not (patches := patches - 1):
                return
            yield line

    def _field(self) -> str:
        """Reads up to the next NUL."""
        field = b""
        while not field.endswith(b"\0") and (ahead := self._stream.peek()):
            field += self._stream.read(ahead.find(b"\0") + 1 or len(ahead))
        return field[:-1].decode(errors="surrogateescape")


def _text(line: bytes) -> str:
    return line.decode(errors="replace").rstrip("\r\n").removeprefix("\ufeff")
