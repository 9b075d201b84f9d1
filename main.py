"""bibwiki's two HTTP functions."""

from flask import Request, Response

from handlers.entrypoints import process
from handlers.entrypoints.http import Function
from handlers.functions.archive import archive
from handlers.functions.tripwire import mark_pending

process.tune()

_archive = Function(archive)
_tripwire = Function(mark_pending)


def wiki_archive_answer(request: Request) -> Response:
    return _archive.serve(request)


def bib_mark_verification_pending(request: Request) -> Response:
    return _tripwire.serve(request)
