"""The search command."""

import click

from handlers.entrypoints.cli.describe import state
from handlers.entrypoints.cli.output import print_json, say
from handlers.entrypoints.cli.session import json_option, url_option, wiki_to_read


@click.command()
@click.argument("words", nargs=-1, required=True, help="Words, identifiers or a question.")
@click.option("--limit", type=click.IntRange(1), default=10, metavar="N", help="At most this many, up to 50.")
@click.option("--offset", type=click.IntRange(0), default=0, metavar="N", help="Skip this many of the best.")
@url_option
@json_option
def search(words: tuple[str, ...], limit: int, offset: int, url: str | None, as_json: bool) -> None:
    """Search the pages.

    The best come first, each with the passage that matches best.
    """
    from handlers.operations.search import SearchRequest

    reply = wiki_to_read(url).search(SearchRequest(query=" ".join(words), limit=limit, offset=offset))
    if as_json:
        return print_json(reply)
    if not reply["pages"]:
        return say("No pages.")
    for hit in reply["pages"]:
        say(" ".join(hit["title"].split()), bold=True)
        say(f"{hit['slug']}  {state(hit)}  revision {hit['revision']}  {hit['path']}:{hit['line']}", "cyan")
        say("\n".join(f"    {line}" for line in hit["passage"].split("\n") if line.strip()) + "\n")
    last = offset + len(reply["pages"])
    more = f" --offset {last} shows the next." if last < reply["total"] else ""
    total = f"{'at least ' if reply['total_is_lower_bound'] else ''}{reply['total']}"
    return say(f"Pages {offset + 1} to {last} of {total}.{more}")
