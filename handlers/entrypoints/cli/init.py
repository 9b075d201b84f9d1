"""The command that sets a repository up."""

import json

import click

from handlers import config
from handlers.checkout.git.repository import Git
from handlers.entrypoints.cli.output import counted, print_json, progress, say, warn, warn_about
from handlers.entrypoints.cli.session import connect, json_option, settings_for, url_option
from handlers.wiki.pages.layout import Layout


@click.command()
@url_option
@json_option
def init(url: str | None, as_json: bool) -> None:
    """Find the docs, and start watching them.

    It lists them in bibwiki.toml.
    """
    from handlers.checkout.commands.ingest import ingest
    from handlers.operations.pages import ListRequest

    git = Git()
    is_new = not (git.root / config.FILE_NAME).exists()
    if is_new:
        _write_settings(git, settings_for(url))
    settings = settings_for(url)
    client = connect(settings)
    outcome = ingest(git, settings, client, None, progress)
    counts = client.status()["counts"]
    pages = counts["total"] - counts["retired"]
    unwatched = sum(1 for _ in client.all_pages(ListRequest(unwatched=True, exclude=list(settings.exclude))))
    places = settings.layout.places
    warn_about(outcome.problems)
    has_files = any(map(settings.layout.holds, git.files(git.head())))
    # Without a page, ingest's own warning is the advice to run this command.
    for warning in outcome.warnings if has_files else ():
        warn(warning)
    if as_json:
        summary = {"wrote_settings": is_new, "places": places, "pages": pages, "watched": pages - unwatched}
        return print_json({"ok": True, **summary, "ingest": outcome})
    say(f"{'Wrote' if is_new else 'Kept'} {config.FILE_NAME}. The pages are in: {', '.join(places)}")
    if not has_files and not pages:
        advice = f"Commit a Markdown file there or edit `pages` in {config.FILE_NAME}, then run `bibwiki ingest`."
        return say(f"No page is committed there yet. {advice}", "yellow")
    if outcome.skipped and not pages:
        return say(f"No page is loaded yet: {outcome.skipped}. Run `bibwiki ingest` on the wiki's branch.", "yellow")
    say(f"Watching {pages - unwatched:,} of {counted(pages, 'page')}.", "green")
    steps = {
        f"git add {config.FILE_NAME}": is_new and "commit it, so that CI and your team use the same settings",
        "bibwiki list --pending": outcome.page_slugs
        and f"read the {counted(len(outcome.page_slugs), 'page')} already flagged",
        "bibwiki list --unwatched": unwatched and f"see why nothing can flag the other {unwatched:,}",
        "bibwiki check --base HEAD": "see which pages your uncommitted changes would flag",
        "bibwiki ingest": "flag pages for new commits; `bibwiki review` then shows them",
    }
    return say("\n".join(["\nNext:", *(f"  {command:<27}{why}" for command, why in steps.items() if why)]))


def _write_settings(git: Git, settings: config.Settings) -> None:
    """Writes the settings that are in force, with the places that were found if none is set."""
    layout = settings.layout if settings.names_folder else _found_layout(git, settings)
    lists = {
        "pages": layout.places,
        "source_keys": layout.source_keys or settings.layout.source_keys,
        "exclude": settings.exclude,
    }
    lines = ["# Settings for bibwiki. Answers are filed in the first folder of `pages`."]
    for key, values in lists.items():
        lines += [f"{key} = [", *(f"  {_quoted(value)}," for value in values), "]"] if values else []
    lines += [f"branch = {_quoted(settings.branch)}"] if settings.branch else []
    (git.root / config.FILE_NAME).write_text("\n".join([*lines, ""]), encoding="utf-8")


def _found_layout(git: Git, settings: config.Settings) -> Layout:
    """A wiki that is deployed, or into which pages were ingested, keeps its places, and so its slugs."""
    from handlers.checkout.commands.discovery import discover

    status = connect(settings).status()
    if settings.url or (status["ingest"].folder is not None and status["counts"]["total"]):
        return status["layout"]
    return Layout.read(",".join(discover([path for path, blob in git.files(git.head()).items() if blob.is_file])))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
