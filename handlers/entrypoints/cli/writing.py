"""archive and retry."""

import json
import sys
from typing import BinaryIO

import click

from handlers.entrypoints.cli.describe import print_publication
from handlers.entrypoints.cli.input import read_at_most
from handlers.entrypoints.cli.output import counted, print_json, say, warn
from handlers.entrypoints.cli.session import actor_option, json_option, page_reader, person, url_option, wiki_at
from handlers.errors import Invalid
from handlers.wiki import limits


@click.command()
@click.option("--question", help="The question.")
@click.option("--answer", help="The answer, in Markdown.")
@click.option("--answer-file", type=click.File("rb"), metavar="FILE", help="Read the answer here; - is stdin.")
@click.option("--source", multiple=True, metavar="PATH", help="A file that the answer rests on. Repeatable.")
@click.option("--area", help="The part of the codebase.")
@click.option("--title", help="Default: the question.")
@click.option("--slug", help="Default: made from the area and the title.")
@click.option("--tag", multiple=True, help="Repeatable.")
@click.option(
    "--request",
    type=click.File("rb"),
    metavar="FILE",
    help="A request as JSON, such as a logged submission; - is stdin.",
)
@click.option("--skip-triage", is_flag=True, help="You vouch for it: no model is asked.")
@actor_option
@url_option
@json_option
def archive(
    question: str | None,
    answer: str | None,
    answer_file: BinaryIO | None,
    source: tuple[str, ...],
    area: str | None,
    title: str | None,
    slug: str | None,
    tag: tuple[str, ...],
    request: BinaryIO | None,
    skip_triage: bool,
    actor: str | None,
    url: str | None,
    as_json: bool,
) -> None:
    """File an answer as a draft page."""
    from handlers.functions.archive_request import ArchiveRequest

    try:
        base = dict(json.loads(read_at_most(request, limits.REQUEST_BYTES, "--request"))) if request else {}
        if answer_file:
            answer = read_at_most(answer_file, limits.PAGE_BYTES, "--answer-file").decode("utf-8-sig")
    except (ValueError, TypeError, RecursionError):
        raise Invalid("--answer-file must be UTF-8 text, and --request a JSON object") from None
    given: dict[str, object] = {
        "question": question,
        "answer": answer,
        "sources": [{"path": path} for path in _resolved(list(source))],
        "area": area,
        "suggested_title": title,
        "suggested_slug": slug,
        "tags": list(tag),
        "skip_triage": skip_triage,
        "actor": person(actor),
    }
    fields = base | {field: value for field, value in given.items() if value}
    reply = wiki_at(url).archive(ArchiveRequest.read(fields))
    if as_json:
        return print_json(reply)
    if reply["redacted"]:
        warn(f"credentials were taken out: {', '.join(reply['redacted'])}")
    if reply["archived"]:
        say(f"Filed as the draft {reply['slug']}.", "green")
        return print_publication(reply)
    say(f"Not archived: {reply['skipped_reason']}", "yellow")
    existing = reply.get("slug") or reply.get("duplicate_of")
    return say(f"See `bibwiki show {existing}`." if existing else "To file it anyway, add --skip-triage.")


def _resolved(sources: list[str]) -> list[str]:
    """A source that names nothing gets a warning and is kept, since the file may be on another branch."""
    from handlers.checkout.commands.typed_paths import fault_in, from_root

    if not sources or not (reader := page_reader()):
        return sources
    refs = [from_root(reader, source) for source in sources]
    for ref in refs:
        if fault := fault_in(reader, ref):
            warn(f"--source {ref}: {fault}")
    return refs


@click.command()
@url_option
@json_option
def retry(url: str | None, as_json: bool) -> None:
    """Commit to GitHub whatever is not yet there. Exits 1 if some remains."""
    reply = wiki_at(url).retry()
    if as_json:
        print_json(reply)
    else:
        say(f"Committed {counted(reply['committed'], 'page')}; {reply['remaining']:,} remaining.")
        for message in [*(f"{slug}: {error}" for slug, error in reply["errors"].items()), reply.get("warning")]:
            if message:
                warn(message)
    sys.exit(1 if reply["remaining"] else 0)
