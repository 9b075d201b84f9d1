"""What commands share: their common options, and the way to the wiki."""

from typing import TYPE_CHECKING

import click

from handlers import config
from handlers.checkout.git.branch import commits_behind, origin_name
from handlers.checkout.git.repository import Git
from handlers.config import Settings
from handlers.entrypoints.cli.output import counted, warn
from handlers.errors import Failure
from handlers.store.location import stranded_db
from handlers.wiki.pages.layout import Layout

if TYPE_CHECKING:
    from handlers.checkout.git.page_reader import PageReader
    from handlers.client.client import Client
    from handlers.operations.status import StatusReply
    from handlers.services.github import GitHub

url_option = click.option("--url", metavar="URL", help="A deployed function. Default: WIKI_URL.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
actor_option = click.option("--actor", metavar="NAME", help="Who is acting, for the log. Default: git's user.name.")


def settings_for(url: str | None) -> Settings:
    """In a checkout, bibwiki.toml and then origin's name stand in for the variables that are unset."""
    git = checkout()
    defaults = {"GH_REPO": origin_name(git)} | config.read_file(git.root / config.FILE_NAME) if git else {}
    return config.load({"WIKI_URL": url} if url else {}, defaults)


def connect(settings: Settings) -> "Client":
    from handlers.client.client import Client

    if settings.url:
        from handlers.client.remote import Remote

        return Client(Remote(settings.url, settings.api_token, settings.has_google_credentials))
    from handlers.wiring import Wiring

    wiring = Wiring(settings)
    # A shell that lacks WIKI_DIR must not file pages somewhere else, so the last ingest's folder is the default.
    if not settings.names_folder and (folder := wiring.wiki.marker().folder) is not None:
        wiring.layout = Layout.read(folder, wiring.layout.source_keys, wiring.layout.repository)
    return Client.in_process(wiring)


def wiki_at(url: str | None) -> "Client":
    return connect(settings_for(url))


def wiki_to_read(url: str | None) -> "Client":
    """In a checkout, it first says so if the store's answers would be out of date."""
    client = wiki_at(url)
    if git := checkout():
        warn_if_behind(git, client.status())
    return client


def warn_if_behind(git: Git, status: "StatusReply") -> None:
    if not status["counts"]["total"]:
        warn("the store is empty; `bibwiki ingest` loads the wiki's pages")
    elif behind := commits_behind(git, status["ingest"].commit, status["ingest"].branch):
        warn(f"the store is {counted(behind, 'commit')} behind this checkout; `bibwiki ingest` brings it up to date")
    if path := stranded_db():
        warn(f"{path} is a second store, from an earlier release; to read or export it, set WIKI_DB to that path")


def github_for(settings: Settings) -> "GitHub | None":
    if not (settings.github_token and settings.layout.repository):
        return None
    from handlers.services.github import GitHub

    return GitHub(settings.github_url, settings.layout.repository, settings.branch, settings.github_token)


def checkout() -> Git | None:
    try:
        return Git()
    except Failure:
        return None


def page_reader() -> "PageReader | None":
    """For looking typed paths up, in a checkout that has a commit."""
    from handlers.checkout.git.page_reader import PageReader

    git = checkout()
    return PageReader(git, settings_for(None).layout) if git and git.commit("HEAD") else None


def person(actor: str | None) -> str:
    git = None if actor else checkout()
    return actor or (git and git.ask("config", "user.name")) or "reviewer"
