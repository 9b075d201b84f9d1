"""The `bibwiki` command. Modules here import heavy things inside the command that needs them, to start fast."""

import gc
import sys
from typing import Any

import click

from handlers import __version__
from handlers.entrypoints import process
from handlers.entrypoints.cli import audit, deciding, init, judging, reading, repository, searching, serving, writing
from handlers.entrypoints.cli.output import fail
from handlers.errors import Failure, invalid

_OBJECTS_BETWEEN_COLLECTIONS = 2_000_000


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """Keeps the order in which people use them, where click would sort them."""
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        """Gives Ctrl-C the exit status that shells give it, where click would report a failure."""
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            sys.exit(130)


@click.group(
    cls=_Commands,
    commands=[
        init.init,
        repository.ingest,
        repository.check,
        audit.audit,
        repository.fix,
        reading.list_pages,
        searching.search,
        reading.show,
        judging.brief,
        judging.judge,
        *deciding.COMMANDS,
        serving.review,
        writing.archive,
        repository.export,
        writing.retry,
        reading.log,
        reading.status,
        serving.mcp,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110, "show_default": True},
)
@click.version_option(__version__, message="bibwiki %(version)s", help="Print the version.")
def app() -> None:
    """Keep a Markdown wiki about a codebase growing and true.

    Works on the local store, or on a deployed function with --url or WIKI_URL.
    """


def main() -> None:
    process.tune(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        app(prog_name="bibwiki")
    except Failure as failure:
        fail(failure)
    except ValueError as error:
        # Imported only now, so that --help and --version stay quick.
        from pydantic import ValidationError

        if not isinstance(error, ValidationError):
            raise
        fail(invalid(error))
    finally:
        # Otherwise Python searches all of those objects for cycles, several times, as it exits.
        gc.freeze()
