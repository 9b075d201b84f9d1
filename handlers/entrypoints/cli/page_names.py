"""Naming a page on the command line by its slug, or by its file's path as a finding prints it."""

import os
import re
from contextlib import suppress
from typing import TYPE_CHECKING
from unicodedata import normalize

from handlers.entrypoints.cli.session import checkout
from handlers.errors import NotFound
from handlers.wiki.pages.layout import ENDINGS
from handlers.wiki.pages.slug import is_slug

if TYPE_CHECKING:
    from handlers.client.client import Client

_LINES = re.compile(r":\d+(?:-\d+)?$")


def slug_of(client: "Client", typed: str) -> str:
    """A path is sought from the current folder. One with a folder in it may also start at the repository's root."""
    if not (path := _LINES.sub("", typed)).lower().endswith(ENDINGS):
        return typed
    with suppress(NotFound):
        if is_slug(typed):
            return client.get_page(typed)["slug"]
    git = checkout()
    from_here = os.path.relpath(os.path.realpath(path), git.root) if git else path
    readings = [normalize("NFC", one.replace(os.sep, "/")) for one in (from_here, *([path] if "/" in path else []))]
    if slug := _slug_at(client, readings):
        return slug
    raise NotFound(f"there is no page at {from_here}")


def _slug_at(client: "Client", paths: list[str]) -> str | None:
    """The slug of the first of these paths that has a page."""
    with suppress(NotFound):
        usual = client.status()["layout"].slug_at(paths[0])
        if is_slug(usual) and (page := client.get_page(usual))["path"] == paths[0] and not page["removed"]:
            return usual
    # The file may have chosen another slug, or be at a later path. One listing settles both.
    pages = [page for page in client.all_pages() if page["path"] in paths]
    best = min(pages, key=lambda page: (paths.index(page["path"]), page["status"] == "retired"), default=None)
    return best["slug"] if best else None
