"""The commands that have a model, or an agent, read the flags."""

import math
import sys
from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from handlers.checkout.git.repository import Git
from handlers.entrypoints.cli.output import counted, print_json, progress, say, warn
from handlers.entrypoints.cli.page_names import slug_of
from handlers.entrypoints.cli.session import connect, json_option, settings_for, url_option, wiki_to_read
from handlers.errors import Invalid, Misconfigured, Unavailable

if TYPE_CHECKING:
    from handlers.checkout.commands.judge import Options, Run

_COLOURS = {"wrong": "red", "incomplete": "yellow", "unsure": "yellow"}


@click.command()
@click.argument("slug")
@url_option
@json_option
def brief(slug: str, url: str | None, as_json: bool) -> None:
    """Print all that is needed to judge a flagged page. This is the text that `judge` sends."""
    from handlers.checkout.evidence.brief import brief

    git, client = Git(), wiki_to_read(url)
    made = brief(git, client.status()["layout"], settings_for(url).exclude, client.get_page(slug_of(client, slug)))
    return print_json({"ok": True, **vars(made)}) if as_json else say(made.text)


@click.command()
@click.argument("slugs", nargs=-1, help="Default: every flagged page not yet judged.")
@click.option("--dry-run", is_flag=True, help="Estimate the cost, and send nothing.")
@click.option("--verify", is_flag=True, help="Clear the flags of pages that it finds right.")
@click.option("--max-cost", type=click.FloatRange(0), default=1.0, metavar="USD", help="Spend at most this.")
@click.option("--model", default="claude-haiku-5-5", metavar="NAME", help="The Claude model to ask.")
@click.option(
    "--price",
    type=(float, float),
    metavar="IN OUT",
    help="Dollars for a million tokens. Known for Haiku 5.5 and Sonnet 5.5.",
)
@click.option("--parallel", type=click.IntRange(1, 32), default=4, metavar="N", help="Calls at a time.")
@click.option("--strict", is_flag=True, help="Exit 1 if a page is left without a verdict.")
@url_option
@json_option
def judge(
    slugs: tuple[str, ...],
    dry_run: bool,
    verify: bool,
    max_cost: float,
    model: str,
    price: tuple[float, float] | None,
    parallel: int,
    strict: bool,
    url: str | None,
    as_json: bool,
) -> None:
    """Ask Claude whether each flagged page is wrong, and for the edits. It sends pages and code to Anthropic."""
    from handlers.checkout.commands.judge import Judge, Options, waiting
    from handlers.checkout.commands.judge_cost import PRICES, Price
    from handlers.wiring import Wiring

    if not (rate := Price(*price) if price else PRICES.get(model)):
        raise Invalid(f"the cap needs this model's price: pass --price IN OUT, or use {' or '.join(PRICES)}")
    if not all(0 <= number < math.inf for number in (*rate, max_cost)):
        raise Invalid("--price and --max-cost take amounts of 0 or more")
    settings = settings_for(url)
    if not (dry_run or settings.anthropic_key):
        raise Misconfigured(
            "judge needs ANTHROPIC_API_KEY, and sent nothing. --dry-run estimates the cost without one, "
            "and your coding agent can do the same work through `bibwiki mcp`"
        )
    git, client = Git(), connect(settings)
    options = Options(model, rate, max_cost, parallel, verify, settings.exclude)
    try:
        queue = waiting(client, [slug_of(client, slug) for slug in slugs], verify=verify)
    except Unavailable as outage:
        if strict:
            raise
        warn(f"{outage}. Nothing was judged; the next run does it.")
        return print_json(outage.reply()) if as_json else None
    judging = Judge(git, client, Wiring(settings).model(model) if queue and not dry_run else None, options)
    try:
        # Each page gives one result, so the bar counts results.
        for _ in zip(progress(queue, "Judging"), judging.judge(queue), strict=False):
            pass
    finally:
        left = _report(judging.run, options, len(queue), dry_run=dry_run, as_json=as_json)
    sys.exit(1 if judging.run.error or (strict and left) else 0)


def _report(run: "Run", options: "Options", pages: int, *, dry_run: bool, as_json: bool) -> int:
    """Prints what the run did, and returns how many pages still wait for a verdict."""
    outcomes = Counter(result.outcome for result in run.results)
    left = pages - len(run.results) + outcomes["failed"] + outcomes["outdated"] + outcomes["estimated"]
    cost = run.usage.dollars(options.price)
    for result in run.results:
        if result.outcome in {"failed", "outdated", "skipped"} and not run.error:
            warn(f"{result.slug}: {result.reason}")
    if run.error:
        say(f"error: {run.error}", "red", err=True)
    elif run.stopped:
        warn(f"stopped early: {run.stopped}")
    if as_json:
        totals = {"remaining": left, "stopped": run.stopped, **asdict(run.usage), "cost_usd": round(cost, 6)}
        about = {"model": options.model, "dry_run": dry_run, "max_cost_usd": options.max_cost}
        print_json({**(run.error.reply() if run.error else {"ok": True}), **about, **totals, "pages": run.results})
        return left
    tokens = f"{run.usage.input_tokens:,} tokens in and {run.usage.output_tokens:,} out"
    if not pages:
        say("No flagged page is waiting for a verdict.")
    elif dry_run:
        say(f"{counted(outcomes['estimated'], 'page')} would cost about ${cost:.4f}: {tokens}. Nothing was sent.")
        say(f"A run stops at ${options.max_cost:g}; --max-cost changes that.")
    else:
        _print_verdicts(run, verify=options.verify)
        say(f"Spent ${cost:.4f} on {options.model}: {tokens}.")
        if left:
            say(f"{counted(left, 'page')} left without a verdict. The next run goes on from there.", "yellow")
    return left


def _print_verdicts(run: "Run", *, verify: bool) -> None:
    judged = [result for result in run.results if result.outcome == "judged"]
    for result in judged:
        if result.verdict in _COLOURS:
            say(f"{result.slug}: {result.verdict}. {result.reason}", _COLOURS[result.verdict])
    counts = Counter(result.verdict for result in judged)
    if judged:
        verdicts = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.most_common())
        say(f"Judged {counted(len(judged), 'page')}: {verdicts}.")
    if verified := sum(result.outcome == "verified" for result in run.results):
        say(f"Found {counted(verified, 'page')} right, and verified them.", "green")
    if counts["right"] and verify:
        say(f"Left {counted(counts['right'], 'right page')} flagged, because the brief was cut.", "yellow")
    if edited := [result.slug for result in judged if result.edits]:
        say(f"To see and accept the edits: bibwiki accept {' '.join(edited)}")
    if counts["right"]:
        say("To verify the right ones together: bibwiki list --verdict right")
