"""Naming a page on the command line by its slug, or by its file's path as a finding prints it."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from handlers.entrypoints.cli.session import checkout
from handlers.errors import NotFound
from handlers.wiki.citations.paths import normal_path
from handlers.wiki.pages.layout import ENDINGS
from handlers.wiki.pages.slug import is_slug

if TYPE_CHECKING:
    from handlers.client.client import Client


def slug_of(client: "Client", typed: str) -> str:
    """A path may start at the current folder, or at the repository's root."""
    if not typed.lower().endswith(ENDINGS):
        return typed
    with suppress(NotFound):
        if is_slug(typed):
            return client.get_page(typed)["slug"]
    git = checkout()
    path = normal_path(os.path.relpath(Path(typed).resolve(), git.root) if git and os.path.exists(typed) else typed)  # noqa: PTH110
    with suppress(NotFound):
        usual = client.status()["layout"].slug_at(path)
        if is_slug(usual) and (page := client.get_page(usual))["path"] == path and not page["removed"]:
            return usual
    # The file has chosen another slug.
    pages = [page for page in client.all_pages() if page["path"] == path]
    if not pages:
        raise NotFound(f"the store has no page at {path}; `bibwiki list` shows those that it has")
    return min(pages, key=lambda page: page["status"] == "retired")["slug"]
