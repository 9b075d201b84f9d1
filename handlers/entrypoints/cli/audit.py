"""The command that lists what is wrong today."""

import sys
from pathlib import Path

import click

from handlers.checkout.git.repository import Git
from handlers.entrypoints.cli.output import counted, print_json, say, warn
from handlers.entrypoints.cli.session import json_option, settings_for


@click.command()
@click.argument(
    "paths",
    nargs=-1,
    type=click.Path(path_type=Path),
    help="Files or folders. Default: the wiki, or else all tracked Markdown.",
)
@click.option("--strict", is_flag=True, help="Exit 1 if there is a finding, or no page.")
@json_option
def audit(paths: tuple[Path, ...], strict: bool, as_json: bool) -> None:
    """List what pages quote that the code had and has no more. It needs no store and no setup."""
    from handlers.checkout.commands.audit import audit

    settings = settings_for(None)
    report = audit(Git(), settings.layout, settings.exclude, list(paths))
    for warning in report.warnings:
        warn(warning)
    if as_json:
        print_json({"ok": True, **vars(report)})
    else:
        for finding in report.findings:
            say(f"{finding['path']}:{finding['line']}  {finding['message']}")
        checked = counted(report.pages_checked, "page")
        wrong = len({finding["path"] for finding in report.findings})
        total = f"\n{counted(len(report.findings), 'finding')} in {wrong:,} of {checked}."
        say(total if report.findings else f"No finding in {checked}.")
        if report.left_out:
            say(f"Left out as a plan or a report: {counted(len(report.left_out), 'page')}, which --json lists.")
            say("To audit one, put `text_citations: true` in its front matter.")
    sys.exit(1 if strict and (report.findings or not report.pages_checked) else 0)
