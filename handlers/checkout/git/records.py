"""Files, changes and commits, as they are read from git's output."""

import re
from collections.abc import Iterator
from typing import NamedTuple

LOG_FORMAT = "%H %at %ct %P%n>%an%n%(trailers:key=Wiki-Verified,valueonly,unfold)%x01%B"

_TRAILER_LINE = re.compile(r"^[ \t*-]*Wiki-Verified:", re.IGNORECASE | re.MULTILINE)
_LISTED_FILE = re.compile(r"(......) [^ ]++ ([^\t]++)\t([^\0]++)\0")


class Blob(NamedTuple):
    path: str
    id: str
    mode: str

    @property
    def is_file(self) -> bool:
        """Not a symbolic link or a submodule."""
        return self.mode.startswith("100")


class Entry(NamedTuple):
    """One file in a diff. It was added if it has no `old`, and deleted if it has no `new`."""

    old: Blob | None
    new: Blob | None


class Commit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    author: str
    # In seconds since 1970. They differ once the commit has been rebased, amended or cherry-picked.
    authored_at: int
    committed_at: int
    message: str
    # The pages that its `Wiki-Verified` trailers name.
    verified: list[str]
    # A `Wiki-Verified:` line that git does not take for a trailer, as a squash leaves them.
    has_stray_trailer: bool
    entries: list[Entry]

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1


def read_files(listing: str) -> dict[str, Blob]:
    fields = _LISTED_FILE.split(listing)
    modes, ids, paths = fields[1::4], fields[2::4], fields[3::4]
    return dict(zip(paths, map(Blob._make, zip(paths, ids, modes, strict=True)), strict=True))


def read_entries(diff: str) -> list[Entry]:
    fields = iter(diff.split("\0"))
    return [_entry(field, fields) for field in fields if field]


def read_commits(log: str) -> list[Commit]:
    fields = iter(log.split("\0"))
    commits: list[Commit] = []
    for field in filter(None, (field.lstrip("\n") for field in fields)):
        if field.startswith(":"):
            commits[-1].entries.append(_entry(field, fields))
        else:
            commits.append(_commit(field))
    return commits


def _commit(header: str) -> Commit:
    about, _, message = header.partition("\x01")
    numbers, author, *trailers = filter(None, about.split("\n"))
    commit, authored_at, committed_at, *parents = numbers.split()
    slugs = (slug.strip() for trailer in trailers for slug in trailer.split(","))
    stray = len(_TRAILER_LINE.findall(message)) > len(trailers)
    verified = list(filter(None, slugs))
    return Commit(commit, tuple(parents), author[1:], int(authored_at), int(committed_at), message, verified, stray, [])


def _entry(header: str, fields: Iterator[str]) -> Entry:
    old_mode, new_mode, old_id, new_id, status = header[1:].split()
    old_path = next(fields)
    new_path = next(fields) if status[0] in "RC" else old_path
    return Entry(
        None if status[0] in "AC" else Blob(old_path, old_id, old_mode),
        None if status == "D" else Blob(new_path, new_id, new_mode),
    )
