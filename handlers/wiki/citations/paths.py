"""Repository paths and globs."""

import posixpath
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate

import bracex

from handlers.errors import Invalid
from handlers.wiki import limits

_MAGIC = re.compile(r"[*?{]")
_MAX_BRACE_GROUPS = 8


def normal_path(path: str) -> str:
    """One spelling for a path from the repository's root, which is itself the empty string."""
    if path.isascii() and "\\" not in path and "//" not in (inner := f"/{path}/") and "/." not in inner:
        return path
    return posixpath.normpath("/" + unicodedata.normalize("NFC", path).replace("\\", "/")).lstrip("/")


def is_storable(path: str) -> bool:
    return (path.isascii() or not re.search("[\ud800-\udfff]", path)) and len(path.encode()) <= limits.PATH_BYTES


def lineage(path: str) -> list[str]:
    """The root, each folder above the path, and the path."""
    return ["", *accumulate(path.split("/"), "{}/{}".format)]


def under(folder: str, paths: list[str]) -> list[str]:
    """Those of the sorted paths that lie in a folder, at any depth."""
    # "0" is the character after "/".
    return paths[bisect_left(paths, f"{folder}/") : bisect_left(paths, f"{folder}0")] if folder else paths


def fixed_part(pattern: str) -> str:
    """The path itself, or the folder that holds everything a glob can match."""
    magic = _MAGIC.search(pattern)
    return pattern[: magic.start()].rpartition("/")[0] if magic else pattern


def alternatives(pattern: str) -> list[str]:
    """The pattern with its braces expanded."""
    if "{" not in pattern:
        return [pattern]
    refusal = Invalid(
        f"sources: a glob may have {_MAX_BRACE_GROUPS} pairs of braces and {limits.GLOB_ALTERNATIVES} alternatives"
    )
    if pattern.count("{") > _MAX_BRACE_GROUPS:
        raise refusal
    try:
        return list(bracex.expand(pattern, limit=limits.GLOB_ALTERNATIVES))
    except bracex.ExpansionLimitException:
        raise refusal from None


class Paths:
    """Normal paths, arranged so that a citation costs only what lies under its folder."""

    def __init__(self, paths: Iterable[str], opaque: Iterable[str] = ()) -> None:
        """An opaque path is a submodule or a link. It stands for whatever lies beneath it."""
        self._all = set(paths)
        self._sorted = sorted(self._all)
        self._opaque = set(opaque)

    def named_by(self, pattern: str) -> list[str]:
        """Those that a path or glob names, or that lie in a folder it names."""
        folder = fixed_part(pattern)
        if self._opaque and (above := [path for path in lineage(folder) if path in self._opaque]):
            return above
        paths = [*({folder} & self._all), *under(folder, self._sorted)] if folder else self._sorted
        return _globbed(pattern, paths) if paths and folder != pattern else paths


def glob_regex(glob: str) -> re.Pattern[str]:
    """Matches the start of a path with a slash added, if the glob names that path or a folder above it."""
    return re.compile("|".join(map(_regex, {glob, *alternatives(glob)})), re.DOTALL)


def _globbed(glob: str, paths: list[str]) -> list[str]:
    try:
        regex = glob_regex(glob)
    except Invalid:
        # Only other programs can store such a glob. Watching its whole folder misses nothing.
        return paths
    # Looking for a piece that every match must hold is ten times cheaper than the expression.
    piece = max(re.split(r"\{.*\}|[*?/]", glob, flags=re.DOTALL), key=len)
    return [path for path in paths if piece in path and regex.match(path + "/")]


def _regex(glob: str) -> str:
    # Glob libraries backtrack without bound on `*a*a*a*…`, and read Next.js's `[id]` as a character class.
    # Here each wildcard commits to its earliest fit, which is enough to decide a match.
    head, *rest = "".join(map(_segment, filter(None, glob.split("/")))).split("**")
    return head + "".join(f"(?>(?:[^/]+/)*?{run})" for run in rest)


def _segment(name: str) -> str:
    if name == "**":
        return name
    first, *rest = ("[^/]".join(map(re.escape, text.split("?"))) for text in re.split(r"\*+", name + "/"))
    return "(?:" + first + "".join(f"(?>[^/]*?{text})" for text in rest) + ")"
