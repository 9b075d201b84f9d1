"""Commands that work on a git checkout."""

import sys

import click

from handlers.checkout.git.repository import Git
from handlers.checkout.parallel import start_early
from handlers.entrypoints.cli.output import counted, print_json, progress, say, warn, warn_about
from handlers.entrypoints.cli.session import connect, json_option, settings_for, url_option, wiki_at
from handlers.errors import Unavailable
from handlers.store.location import default_db

_LINES_SHOWN = 30


@click.command()
@click.option("--since", metavar="REV", help="Flag from this commit, not from the last one ingested.")
@click.option("--strict", is_flag=True, help="Exit 1 on an outage or any other warning.")
@url_option
@json_option
def ingest(since: str | None, strict: bool, url: str | None, as_json: bool) -> None:
    """Flag pages for all new commits, and sync the page files."""
    from handlers.checkout.commands.ingest import ingest

    settings = settings_for(url)
    try:
        outcome = ingest(Git(), settings, connect(settings), since, progress)
    except Unavailable as outage:
        if strict:
            raise
        warn(f"{outage}. The wiki was not brought up to date; the next ingest catches up.")
        return print_json(outage.reply()) if as_json else None
    warn_about(outcome.problems)
    for warning in outcome.warnings:
        warn(warning)
    if as_json:
        print_json({"ok": True, **vars(outcome)})
    elif outcome.skipped:
        say(f"Wrote nothing: {outcome.skipped}.", "yellow")
    else:
        say(f"Pages: {outcome.created:,} created, {outcome.updated:,} updated, {outcome.removed:,} removed.")
        if outcome.uncited:
            say(f"{counted(outcome.uncited, 'page')} with no citation of code; see `bibwiki list --unwatched`.")
        missing = [f"{item['path']}: {item['ref']} ({item['cause']})" for item in outcome.missing]
        _print_list("Nothing matches", missing, "citation")
        _print_list("Trailers verified", outcome.verified)
        _print_list("Flagged", outcome.page_slugs)
        _print_list("Added a note to", outcome.noted)
        _print_list("Found", [f"{one.path}:{one.line}  {one.message}" for one in outcome.findings], "outdated quote")
        if not outcome.page_slugs:
            say("No page newly flagged." if outcome.since else f"Watching from {outcome.commit[:12]} on.")
    sys.exit(1 if strict and (outcome.problems or outcome.warnings) else 0)


@click.command()
@click.option("--base", required=True, metavar="REV", help="The branch or commit that the diff starts from.")
@click.option("--head", metavar="REV", help="Where it ends. Default: the working tree.")
@click.option("--paths-only", is_flag=True, help="Flag by path, with no analysis.")
@click.option("--strict", is_flag=True, help="Exit 1 if a page would be flagged, or an edited page has a defect.")
@click.option(
    "--format", "style", type=click.Choice(["text", "markdown", "json"]), default="text", help="How to print."
)
@click.option(
    "--pull-request",
    type=click.IntRange(1),
    metavar="N",
    help="In GitHub Actions: annotate the lines, and with GH_PAT keep a comment.",
)
@json_option
def check(
    base: str, head: str | None, paths_only: bool, strict: bool, style: str, pull_request: int | None, as_json: bool
) -> None:
    """Show the pages that a diff would flag. It needs no store, and also reports citations of missing code."""
    git, settings = Git(), settings_for(None)
    # In a large repository, git takes as long to look at each file as these modules take to load.
    tree = None if head else start_early(git.working_tree)
    from handlers.checkout.commands.check import check
    from handlers.entrypoints.cli.check_report import as_markdown, as_text

    report = check(git, settings.layout, settings.exclude, base, head, paths_only=paths_only, working_tree=tree)
    for warning in report.warnings:
        warn(warning)
    if as_json or style == "json":
        print_json({"ok": True, **vars(report)})
    else:
        say("\n".join(as_markdown(report) if style == "markdown" else as_text(report)))
    if pull_request:
        from handlers.entrypoints.cli.pull_request import report_in_pull_request

        report_in_pull_request(report, settings, pull_request)
    sys.exit(1 if strict and not report.is_clean else 0)


@click.command()
@url_option
@json_option
def fix(url: str | None, as_json: bool) -> None:
    """Make the certain replacements in pages.

    Those are for moved files, renamed names and changed values. It prints the trailers to commit.
    """
    from handlers.checkout.commands.fix import fix

    settings = settings_for(url)
    has_store = settings.is_remote or (settings.db or default_db()).exists()
    fixes = fix(Git(), settings.layout, settings.exclude, connect(settings) if has_store else None)
    warn_about(fixes.problems)
    if fixes.trailers and not has_store:
        warn("no store was asked, so the trailers would also clear any older flag; set WIKI_URL to rule that out")
    if as_json:
        return print_json({"ok": True, **vars(fixes)})
    for change in fixes.rewritten:
        say(f"{change['path']}: {change['old']} → {change['new']}")
    _print_list("The code changed in other ways too, so no trailer is offered for", fixes.to_review)
    if fixes.trailers:
        say("\n".join(["", "End the commit message with:", "", *fixes.trailers]))
    return None if fixes.rewritten or fixes.problems else say(f"Nothing to replace under {fixes.folder}.")


@click.command()
@url_option
@json_option
def export(url: str | None, as_json: bool) -> None:
    """Write uncommitted pages and decisions into the working tree."""
    from handlers.checkout.commands.export import export

    result = export(Git().root, wiki_at(url))
    warn_about(result.problems)
    if as_json:
        print_json({"ok": not result.problems, **vars(result)})
    elif result.written or (result.unchanged and not result.problems):
        say("\n".join(f"Wrote {path}" for path in result.written) or "The working tree already has it all.")
        say("Commit and merge these; the next ingest settles them.")
    elif not result.problems:
        say("Nothing to export.")
    sys.exit(1 if result.problems else 0)


def _print_list(heading: str, lines: list[str], noun: str = "page") -> None:
    if lines:
        rest = ["… and more"] if len(lines) > _LINES_SHOWN else []
        say("\n  ".join([f"{heading} {counted(len(lines), noun)}:", *lines[:_LINES_SHOWN], *rest]))
