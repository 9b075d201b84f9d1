"""The commands that decide on pages."""

import difflib
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, cast

import click

from handlers.entrypoints.cli.describe import print_changes, print_heading, print_publication
from handlers.entrypoints.cli.output import plain, print_json, say
from handlers.entrypoints.cli.page_names import slug_of
from handlers.entrypoints.cli.session import actor_option, checkout, json_option, person, url_option, wiki_at
from handlers.errors import Conflict, Invalid, NotFound

if TYPE_CHECKING:
    from handlers.client.client import Client
    from handlers.operations.pages import Detail
    from handlers.operations.review import ReviewReply
    from handlers.wiki.pages.state import Decision

_SUMMARIES = {
    "approve": "Make drafts active.",
    "reject": "Retire drafts.",
    "verify": "Say that pages are still right, and clear their flags.",
    "retire": "Retire active pages.",
    "restore": "Bring retired pages back.",
    "accept": "Make the proposed edits, and clear the flags.",
    "undo": "Reverse each page's last decision, with its flag, text and file.",
}


@click.command()
@click.argument("slugs", nargs=-1, required=True, help="Each page is shown, and you are asked.")
@click.option(
    "--revision",
    type=int,
    multiple=True,
    metavar="N",
    help="The revision that you read, once for each slug in order. Nothing is asked.",
)
@click.option("--note", help="Why, for the log.")
@actor_option
@url_option
@json_option
def decide(
    slugs: tuple[str, ...],
    revision: tuple[int, ...],
    note: str | None,
    actor: str | None,
    url: str | None,
    as_json: bool,
) -> None:
    from handlers.checkout.commands.local_edits import refuse_if_edited
    from handlers.operations.review import ReviewRequest

    if revision and len(revision) != len(slugs):
        raise Invalid("give --revision once for each slug, in the same order; `bibwiki show SLUG` prints it")
    client, decision = wiki_at(url), cast("Decision", click.get_current_context().info_name)
    actor, git = person(actor), checkout()
    results: list[Mapping[str, object]] = []
    for index, typed in enumerate(slugs):
        slug = typed
        try:
            slug = slug_of(client, typed)
            if git:
                refuse_if_edited(git, client, slug, decision)
            seen = {"revision": revision[index]} if revision else _seen(client, decision, slug)
            if seen is not None:
                asked = {"slug": slug, "decision": decision, "actor": actor, "note": note}
                reply = client.review(ReviewRequest.read(asked | seen))
                results.append(reply)
                if not as_json:
                    _report(reply, decision)
        except (Conflict, NotFound) as failure:
            results.append({"slug": slug, **failure.reply()})
            say(f"error: {slug}: {failure}", "red", err=True)
    succeeded = all(result["ok"] for result in results)
    if as_json:
        print_json({"ok": succeeded, "results": results})
    sys.exit(0 if succeeded else 1)


COMMANDS = [
    click.Command(name, callback=decide.callback, params=decide.params, help=summary)
    for name, summary in _SUMMARIES.items()
]


def _seen(client: "Client", decision: "Decision", slug: str) -> dict[str, object] | None:
    """Returns the revision and the proposal that the person saw, if they agree."""
    from handlers.wiki.pages.decisions import check_fit

    page = client.get_page(slug)
    seen: dict[str, object] = {"revision": page["revision"], "proposal": page["proposal"] and page["proposal"].id}
    # An undo clears no flag and puts nothing new in a page, so it needs no question.
    if decision == "undo":
        return seen
    check_fit(decision, page["status"])
    print_heading(page, err=True)
    if decision == "accept":
        _print_edits(page)
    else:
        say(f"\n{page['content'].rstrip()}", err=True)
        print_changes(page, err=True)
    click.echo(plain(f"\n{decision.capitalize()} {slug}? [y/N] "), nl=False, err=True)
    if not (answer := sys.stdin.readline()):
        say(err=True)
        raise Invalid(f"no answer was given; to decide without being asked, pass --revision {page['revision']}")
    return seen if answer.strip().lower() in {"y", "yes"} else None


def _print_edits(page: "Detail") -> None:
    from handlers.wiki.pages.proposal import apply_edits

    if proposal := page["proposal"]:
        say(f"\n{proposal.actor} says {proposal.verdict}: {' '.join(proposal.reason.split())}\n", err=True)
    if not proposal or not proposal.edits:
        raise Conflict("this page has no proposed edit to accept; edit its file, or `verify` it if it is right")
    before, after = page["content"], apply_edits(page["content"], proposal.edits)[0]
    for line in list(difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm="", n=2))[2:]:
        say(line, {"+": "green", "-": "red", "@": "cyan"}.get(line[0]), err=True)


def _report(reply: "ReviewReply", decision: str) -> None:
    state = "pending" if reply["verification_pending"] and reply["status"] == "active" else reply["status"]
    words = {"verify": "verified", "accept": "corrected", "undo": f"{state} again"}
    say(f"{reply['slug']} is {words.get(decision, state)}.", "green")
    if reply["commit_due"] or reply["filesystem"] != "skipped":
        print_publication(reply)
