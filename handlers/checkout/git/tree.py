"""The files of one commit, arranged for looking names up."""

import posixpath
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from handlers.checkout.git.repository import Blob, Git
from handlers.wiki import limits
from handlers.wiki.citations.locating import from_folder
from handlers.wiki.citations.paths import Paths, lineage, normal_path

_MAX_LINKS_FOLLOWED = 8


class FileTree:
    def __init__(self, files: Collection[Blob], git: Git | None = None) -> None:
        """`git` reads symbolic links. Without it, none is followed."""
        # Git's paths differ from normal ones only in accents, and a large tree makes that worth knowing.
        self.files = {blob.path if blob.path.isascii() else normal_path(blob.path): blob for blob in files}
        self._opaque = {path: blob for path, blob in self.files.items() if not blob.is_file}
        self._git = git

    @cached_property
    def paths(self) -> Paths:
        return Paths(self.files, self._opaque)

    @cached_property
    def folders(self) -> set[str]:
        return {folder for parent in {path.rpartition("/")[0] for path in self.files} for folder in lineage(parent)}

    def ending_in(self, tail: str) -> list[str]:
        """The files whose path ends with these whole names."""
        return [path for path in self._by_name.get(tail.rpartition("/")[2], ()) if f"/{path}".endswith(f"/{tail}")]

    def may_have_name(self, name: str) -> bool:
        """Tells whether a file or a folder anywhere may have this name. Anything may lie in a submodule."""
        return name in self._by_name or name in self._folder_names or bool(self._submodules)

    @cached_property
    def _folder_names(self) -> set[str]:
        return {folder.rpartition("/")[2] for folder in self.folders}

    def in_submodule(self, path: str) -> bool:
        return path.startswith(self._submodules)

    @cached_property
    def _submodules(self) -> tuple[str, ...]:
        return tuple(f"{path}/" for path in self._opaque if path not in self._links)

    def real_path(self, path: str) -> str:
        """Where a path or a glob leads through symbolic links. A link that leaves the repository is not followed."""
        for _ in range(_MAX_LINKS_FOLLOWED if path.startswith(self._link_paths) else 0):
            link = next((above for above in lineage(path) if above in self._links), None)
            if link is None or self._links[link].startswith("/"):
                break
            target = from_folder(posixpath.dirname(link), self._links[link] + path.removeprefix(link))
            if target is None:
                break
            path = target
        return path

    @cached_property
    def _links(self) -> dict[str, str]:
        links = {path: blob for path, blob in self._opaque.items() if blob.mode == "120000"}
        if not self._git:
            return {}
        contents = self._git.read(links.values(), limits.PATH_BYTES)
        return {path: contents[blob.id].decode(errors="replace") for path, blob in links.items()}

    @cached_property
    def _link_paths(self) -> tuple[str, ...]:
        return tuple(self._links)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self.files:
            by_name[path.rpartition("/")[2]].append(path)
        return by_name
