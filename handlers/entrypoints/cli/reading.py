"""Commands that only read."""

import shlex
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from handlers.entrypoints.cli.describe import print_changes, print_heading, state
from handlers.entrypoints.cli.output import counted, print_json, say, table
from handlers.entrypoints.cli.page_names import slug_of
from handlers.entrypoints.cli.session import (
    checkout,
    json_option,
    page_reader,
    settings_for,
    url_option,
    warn_if_behind,
    wiki_at,
    wiki_to_read,
)

if TYPE_CHECKING:
    from handlers.operations.pages import Summary
    from handlers.wiki.pages.pagefile import Status


@click.command("list")
@click.option("--pending", is_flag=True, help="Only flagged pages.")
@click.option("--status", type=click.Choice(["draft", "active", "retired"]), help="Only this status.")
@click.option("--citing", metavar="PATH", help="Only pages that watch this file, folder or symbol.")
@click.option(
    "--verdict", type=click.Choice(["right", "wrong", "incomplete", "unsure"]), help="Only flagged pages judged so."
)
@click.option("--unwatched", is_flag=True, help="Only pages that nothing can flag, and why.")
@click.option("--uncommitted", is_flag=True, help="Only pages not yet on GitHub.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="At most this many. Default: all.")
@url_option
@json_option
def list_pages(
    pending: bool,
    status: "Status | None",
    citing: str | None,
    verdict: str | None,
    unwatched: bool,
    uncommitted: bool,
    limit: int | None,
    url: str | None,
    as_json: bool,
) -> None:
    """List pages, high priority first."""
    from handlers.checkout.commands.typed_paths import from_root
    from handlers.operations.pages import ListRequest

    if citing and (reader := page_reader()):
        citing = from_root(reader, citing)
    exclude = list(settings_for(url).exclude) if unwatched else []
    filters = ListRequest(
        status=status,
        pending=pending or bool(verdict) or None,
        citing=citing,
        uncommitted=uncommitted,
        unwatched=unwatched,
        exclude=exclude,
    )
    found = (page for page in wiki_to_read(url).all_pages(filters) if verdict in {None, page["verdict"]})
    pages = list(islice(found, limit))
    if verdict and pages and not as_json:
        return _print_judged(pages)
    if unwatched and pages and not as_json:
        return table(
            ["page", "why nothing can flag it"], ([page["path"] or page["slug"], page["unwatched"]] for page in pages)
        )
    return _print_pages(pages, as_json)


@click.command()
@click.argument("slug", help="Or the path of the page's file, as in every command that takes a slug.")
@click.option("--full", is_flag=True, help="For a flagged page, print all its text, notes and diff.")
@url_option
@json_option
def show(slug: str, full: bool, url: str | None, as_json: bool) -> None:
    """Print a page. For a flagged one, print its findings, its most doubtful passages and the hunks behind them."""
    client = wiki_to_read(url)
    page = client.get_page(slug_of(client, slug))
    if as_json:
        return print_json({"ok": True, "page": page})
    print_heading(page)
    is_brief = not full and page["status"] == "active" and bool(page["findings"] or page["passages"])
    if not is_brief:
        say(f"\n{page['content'].rstrip()}")
    print_changes(page, full=full)
    return say("\nAdd --full for the whole page and diff.") if is_brief else None


@click.command()
@click.argument("slug", required=False, help="Only this page's history.")
@click.option("--limit", type=click.IntRange(1), default=30, metavar="N", help="At most this many.")
@click.option("--cursor", metavar="TEXT", help="Go on from this `next_cursor`.")
@url_option
@json_option
def log(slug: str | None, limit: int, cursor: str | None, url: str | None, as_json: bool) -> None:
    """Print who did what, newest first."""
    from handlers.operations.log import LogRequest

    client = wiki_to_read(url)
    reply = client.log(LogRequest(slug=slug and slug_of(client, slug), limit=limit, cursor=cursor))
    if as_json:
        return print_json(reply)
    if not reply["entries"]:
        return say("The log has no entries.")
    rows = ([e["at"][:19].replace("T", " "), e["actor"], e["action"], _about(e)] for e in reply["entries"])
    return table(["when (UTC)", "who", "what", "about"], rows)


@click.command()
@url_option
@json_option
def status(url: str | None, as_json: bool) -> None:
    """Print the counts, the last commit ingested and uncommitted work."""
    reply = wiki_at(url).status()
    if git := checkout():
        warn_if_behind(git, reply)
    if as_json:
        return print_json(reply)
    counts, marker = reply["counts"], reply["ingest"]
    say(
        f"{counted(counts['total'], 'page')}: {counts['active']:,} active ({counts['pending']:,} pending), "
        f"{counts['draft']:,} draft, {counts['retired']:,} retired"
    )
    if marker.commit and marker.at:
        say(f"Last ingested: {marker.commit[:12]} on {marker.branch}, {marker.at[:16].replace('T', ' ')} UTC")
    else:
        say("Nothing ingested yet: run `bibwiki ingest` in your repository.")
    if reply["uncommitted"]:
        say(f"{counted(reply['uncommitted'], 'page')} not yet on GitHub: run `bibwiki retry` or `bibwiki export`.")
    if marker.problems:
        say(f"Unreadable (`bibwiki check --base HEAD` says why): {', '.join(marker.problems)}", "yellow")
    return None


def _print_pages(pages: Sequence["Summary"], as_json: bool) -> None:
    if as_json:
        print_json({"ok": True, "pages": pages})
    elif pages:
        rows = ([page["slug"], state(page), page["revision"], page["title"][:70]] for page in pages)
        table(["slug", "state", "revision", "title"], rows)
    else:
        say("No pages.")


def _print_judged(pages: Sequence["Summary"]) -> None:
    table(["slug", "revision", "reason"], ([page["slug"], page["revision"], page["reason"]] for page in pages))
    if pages[0]["verdict"] == "right":
        # Naming the revisions makes the command refuse any page that has changed since this list.
        revisions = (f"--revision={page['revision']}" for page in pages)
        command = ["bibwiki", "verify", *revisions, "--", *(page["slug"] for page in pages)]
        say(f"\nTo verify them together: {shlex.join(command)}")


def _about(entry: dict[str, Any]) -> str:
    slugs = entry["slugs"]
    pages = ", ".join(slugs) if len(slugs) <= 2 else counted(len(slugs), "page")
    question = entry.get("submission", {}).get("question", "")[:60]
    commit = (entry.get("commit") or "")[:12]
    return " · ".join(filter(None, [pages, commit, question, entry.get("note") or entry.get("reason")]))
