"""The wiki's page files, as git holds them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from handlers.checkout.git.repository import Blob, Git
from handlers.checkout.git.resolver import Resolver
from handlers.checkout.git.tree import FileTree
from handlers.checkout.parallel import map_in_forks
from handlers.errors import Invalid
from handlers.wiki import limits
from handlers.wiki.pages import pagefile
from handlers.wiki.pages.layout import Layout
from handlers.wiki.pages.pagefile import PageFile

_PAGES_PER_CORE = 40


class PageReader:
    """Parses each version of a file once, and resolves its citations against the tree `at`.

    A name whose file was deleted or moved after the commit `since` still means that file.
    """

    def __init__(self, git: Git, layout: Layout, at: str = "HEAD", since: str | None = None) -> None:
        self.git, self.layout, self.at, self._since = git, layout, at, since
        self._texts: dict[str, str] = {}
        self._parsed: dict[Blob, PageFile] = {}
        self.problems: dict[Blob, str] = {}
        # The path that holds a slug. Another page that asks for the slug gets a unique one instead.
        self.holders: dict[str, str] = {}

    @cached_property
    def tree(self) -> FileTree:
        return self._tree_of(self.at)

    @cached_property
    def resolver(self) -> Resolver:
        since = self._since
        return Resolver(self.layout, self.tree, (lambda: self._tree_of(since)) if since else None)

    def among(self, blobs: Iterable[Blob | None]) -> list[Blob]:
        return [blob for blob in blobs if blob and self.layout.holds(blob.path) and blob.is_file]

    def texts(self, blobs: list[Blob]) -> dict[Blob, str]:
        """Bytes that are not UTF-8 are kept as surrogates, for the parser to name."""
        contents = self.git.read((blob for blob in blobs if blob.id not in self._texts), limits.PAGE_BYTES)
        self._texts |= {blob_id: content.decode(errors="surrogateescape") for blob_id, content in contents.items()}
        return {blob: self._texts[blob.id] for blob in blobs}

    def parse(self, blobs: Iterable[Blob | None]) -> dict[Blob, PageFile]:
        """Those that are readable pages. Why another page is not goes in `problems`."""
        pages = self.among(blobs)
        unread = [blob for blob in pages if blob not in self._parsed and blob not in self.problems]
        self.texts(unread)
        for blob, (file, names) in zip(unread, map_in_forks(self._parse, unread, _PAGES_PER_CORE), strict=True):
            self.resolver.names_sought[blob.path] |= names
            if isinstance(file, str):
                self.problems[blob] = file
            else:
                self._parsed[blob] = pagefile.keep(file, self.layout)
        return {blob: self._named(self._parsed[blob]) for blob in pages if blob in self._parsed}

    def _parse(self, blob: Blob) -> tuple[PageFile | str, set[str]]:
        """Returns the page or its problem, and the names that were looked up for it. It may run in another process."""
        names = self.resolver.names_sought[blob.path]
        try:
            return pagefile.parse(blob.path, self._texts[blob.id], self.layout, self.resolver), names
        except Invalid as problem:
            return str(problem), names

    def _named(self, file: PageFile) -> PageFile:
        if not self.holders:
            return file
        unique = self.layout.unique_slug_at(file.path)
        is_taken = unique in self.holders or self.holders.get(file.slug, file.path) != file.path
        return replace(file, slug=unique) if is_taken else file

    def _tree_of(self, revision: str) -> FileTree:
        return FileTree(self.git.files(revision).values(), self.git)
