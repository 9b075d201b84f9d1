"""Which files of a repository a page's citations mean."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

from handlers.checkout.git.tree import FileTree
from handlers.wiki.citations.citation import Source, Target, is_link, targets
from handlers.wiki.citations.locating import from_folder, is_code, linked_paths
from handlers.wiki.citations.paths import fixed_part, is_storable, lineage, under
from handlers.wiki.pages.layout import Layout

if TYPE_CHECKING:
    from handlers.wiki.citations.in_text import Name

# A `config.json` in one of these is a sample, or someone else's, and not what a page means by that name.
SAMPLE_FOLDER = re.compile(
    r"(?:^|/)(?:_*fixtures?_*|test_?(?:data|assets|resources)|vendor|node_modules|third[-_]?party)/", re.IGNORECASE
)
# Only its folder says whose settings `.cargo/config.toml` holds, so a page that says `config.toml` means another file.
_TOOL_SETTINGS = re.compile(r"(?:^|/)\.[^/]+/(?:config|settings)\.[^/]+$")
_ELISION = re.compile(r"(?:^|/)(?:\.{1,3}|…)(?=/)")
_PLAIN_PATH = re.compile(r"(?:[\w.-]++/)*+([\w.-]++)(?<=\w)", re.ASCII)


class Resolver:
    """Looks citations up in a tree.

    A name that has lost its file since the `earlier` tree still means that file, so that its going flags the page.
    """

    def __init__(self, layout: Layout, tree: FileTree, earlier: Callable[[], FileTree] | None = None) -> None:
        self._layout, self._tree, self._read_earlier = layout, tree, earlier
        # Hundreds of files may have a name that hundreds of pages use.
        self._ending_in = cache(_ending_in)
        # By page, the last name of each path that was looked up for it, whether or not a file has that name.
        self.names_sought: dict[str, set[str]] = defaultdict(set)

    @cached_property
    def _earlier(self) -> FileTree:
        return self._read_earlier() if self._read_earlier else self._tree

    def entry(self, page: str, source: Source) -> Source:
        """Gives an entry of the front matter with what it watches, and whether that is missing."""
        ref = source.watches[0] if source.watches else source.ref
        if source.type == "code" and ref in self._tree.files and self._tree.files[ref].is_file:
            self.names_sought[page].add(ref.rpartition("/")[2])
            return source
        readings = targets(ref, self._layout.repository)
        if not readings:
            return replace(source, type="url") if source.type == "code" and is_link(ref) else source
        found = self._entry_in(self._tree, page, ref, readings, source.type)
        refs = found or self._entry_in(self._earlier, page, ref, readings, source.type)
        self._remember_sought(page, [ref, *refs])
        if not refs:
            return replace(source, missing=source.type == "code")
        as_written = source.type == "code" and refs == [source.ref]
        return replace(source, watches=() if as_written else tuple(filter(is_storable, refs)), missing=not found)

    def name(self, page: str, name: "Name") -> tuple[list[str], bool]:
        """Gives the paths that a name in the text stands for, and whether they are gone. A folder ends with a slash."""
        found = self._name_in(self._tree, page, name)
        self._remember_sought(page, [name.path, *found])
        if self._earlier is self._tree:
            return found, False
        before = self._name_in(self._earlier, page, name)
        gone = [ref for ref in before if not self._tree.paths.named_by(ref.rstrip("/"))]
        # A name that has become ambiguous keeps the file that it had, and one whose folder is gone keeps that folder.
        if not found or (gone and gone[0].endswith("/")):
            return before, bool(gone)
        return [*found, *gone], False

    def _remember_sought(self, page: str, refs: list[str]) -> None:
        self.names_sought[page].update(name for ref in refs for name in _last_names(ref, self._layout.repository))

    def _entry_in(self, tree: FileTree, page: str, ref: str, readings: Iterable[Target], kind: str) -> list[str]:
        """The front matter starts at the root. Only what is not there is sought from the page, then further up."""
        climb = re.match(r"(?:\.\./)*", ref.replace("\\", "/"))
        up = climb[0] if climb else ""
        nearby = [] if is_link(ref) or ref.startswith("/") else _folders_above(page)[:-1]
        for folder in [*nearby[:1], ""] if up else ["", *nearby]:
            for pattern, symbol in readings:
                path = from_folder(folder, up + pattern) if folder else pattern
                if path is None or not tree.paths.named_by(path):
                    continue
                real = tree.real_path(path)
                # An entry of another type may be a page's name that happens to be a folder's too.
                if kind != "code" and not ((real in tree.files or "/" in ref) and is_code(real, self._layout)):
                    return []
                suffix = f"#{symbol}" if symbol else ""
                return [path + suffix if folder else ref, *([real + suffix] if real != path else [])]
        return []

    def _name_in(self, tree: FileTree, page: str, name: "Name") -> list[str]:
        path = name.path
        # Most dotted words in a page are code, and no file is called that.
        if (plain := _PLAIN_PATH.fullmatch(path)) and not tree.may_have_name(plain[1]):
            return []
        if is_link(path):
            places = [list(linked_paths(path, self._layout.repository))]
        elif path.startswith("/"):
            places = [[target.pattern for target in targets(path, self._layout.repository)]]
        else:
            *nearby, root = (from_folder(folder, path) or "" for folder in _folders_above(page))
            if name.form == "prose" and "/" not in path:
                nearby, root = [], ""
            # A link or `../` says where it starts. Any other path may start nearby or at the root, and both count.
            says_where = name.form == "link" or path.startswith("../")
            places = [[*nearby, root]] if says_where else [nearby, [root]]
        found = [ref for paths in places for ref in _first(tree, paths, name)]
        found = [ref for ref in found if not ref.endswith("/")] or found[:1]
        if not found and not is_link(path) and not path.startswith("/"):
            found = self._by_its_end(tree, page, path) or _first(tree, self._under_repository_name(path), name)
        return found if all(is_code(ref, self._layout) for ref in found) else []

    def _by_its_end(self, tree: FileTree, page: str, path: str) -> list[str]:
        """A bare or partial name counts when one file has it, in the repository or else in the page's own package."""
        files = self._ending_in(tree, _ELISION.split(path)[-1].lstrip("/"))
        for folder in _folders_above(page) if files else ():
            real = map(tree.real_path, under(folder, files))
            if first := next(real, None):
                return [first] if all(other == first for other in real) else []
        return []

    def _under_repository_name(self, path: str) -> list[str]:
        """Reads `shop/src/a.py` as `src/a.py`. One name is too little, since `shop/a.toml` may be a user's folder."""
        return [pattern for pattern, _ in targets(path, self._layout.repository)[1:] if "/" in pattern]


@lru_cache(maxsize=16_384)
def _last_names(ref: str, repository: str) -> list[str]:
    return [fixed_part(target.pattern).rpartition("/")[2] for target in targets(ref, repository)]


@lru_cache(maxsize=256)
def _folders_above(page: str) -> list[str]:
    """From the page's own folder up to the root."""
    return list(dict.fromkeys(reversed(lineage(posixpath.dirname(page)))))


def _first(tree: FileTree, paths: list[str], name: "Name") -> list[str]:
    """The refs for the first of these paths that exists. A symbolic link is watched along with what it leads to."""
    for path in filter(None, paths):
        real = tree.real_path(path)
        is_submodule = real in tree.files and tree.files[real].mode == "160000"
        if (real in tree.files and not is_submodule) or ("." in posixpath.basename(real) and tree.in_submodule(real)):
            return list(dict.fromkeys([real, path]))
        if real in tree.folders and (name.form == "link" or "/" in name.path):
            return [f"{real}/"]
    return []


def _ending_in(tree: FileTree, tail: str) -> list[str]:
    """The files that a bare or partial name may mean, sorted."""
    files = sorted(tree.ending_in(tail))
    return (
        files
        if "/" in tail
        else [one for one in files if not (SAMPLE_FOLDER.search(one) or _TOOL_SETTINGS.search(one))]
    )
