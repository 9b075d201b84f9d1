"""Commands that keep running."""

import sys

import click

from handlers.entrypoints.cli.output import print_json, say
from handlers.entrypoints.cli.session import (
    actor_option,
    checkout,
    json_option,
    person,
    settings_for,
    url_option,
    wiki_at,
)


@click.command()
@click.option("--all-tools", is_flag=True, help="Also list the tools that only CI calls.")
@url_option
@json_option
def mcp(all_tools: bool, url: str | None, as_json: bool) -> None:
    """Serve the wiki as MCP tools on stdio. In a checkout, it adds the brief, check, audit and ingest."""
    from handlers.entrypoints.mcp import serve_stdio
    from handlers.entrypoints.mcp_checkout import CheckoutTools
    from handlers.entrypoints.mcp_tools import operation_tools

    client, git = wiki_at(url), checkout()
    tools = operation_tools(client)
    serve_stdio(CheckoutTools(git, client, settings_for(url)).add_to(tools) if git else tools, all_tools)


@click.command()
@click.option("--port", type=click.IntRange(0, 65_535), default=0, metavar="N", help="Default: any free port.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@actor_option
@url_option
@json_option
def review(port: int, no_browser: bool, actor: str | None, url: str | None, as_json: bool) -> None:
    """Open the review queue in the browser."""
    import threading
    import webbrowser

    from handlers.entrypoints.review.app import create_app
    from handlers.entrypoints.review.server import listen

    server = listen(create_app(wiki_at(url), checkout(), person(actor), settings_for(url)), port)
    address = f"http://{server.host}:{server.port}/"
    if as_json:
        print_json({"ok": True, "url": address})
    else:
        say(address)
        say("The review page is at that address until you press Ctrl-C.", err=True)
    sys.stdout.flush()
    if not no_browser:
        # Opening a browser that runs in the terminal returns only when it is closed.
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    server.serve_forever()
