"""What can be proven about two versions of one file. Whatever is not proven counts as changed."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import PurePosixPath

from handlers.checkout.syntax.code import compare_code
from handlers.checkout.syntax.data import READERS, compare_data
from handlers.checkout.syntax.language import Unreadable
from handlers.checkout.syntax.languages import language_of
from handlers.checkout.syntax.touched import touched_names
from handlers.wiki import limits
from handlers.wiki.citations.change import Change


def compare(path: str, before: bytes, after: bytes, *, symbols: Collection[str] | None = None) -> Change:
    """Describes the edit of a file that exists on both sides.

    `symbols` are those that pages cite in it, if the caller knows. Leaving the others out skips most of the work.
    """
    if any(len(side) > limits.ANALYSED_FILE_BYTES or b"\0" in side for side in (before, after)):
        return Change(path)
    try:
        old, new = (_text(before), _text(after))
    except UnicodeDecodeError:
        return Change(path)
    with suppress(Unreadable, RecursionError):
        if language := language_of(path):
            return compare_code(path, old, new, language, symbols=symbols)
        if read := READERS.get(PurePosixPath(path).suffix):
            return compare_data(path, old, new, read, with_keys=symbols is None or bool(symbols))
    return Change(path, names=touched_names(old, new))


def _text(content: bytes) -> str:
    text = content.decode().removeprefix("\ufeff")
    # Looking for one character is many times faster than looking for two.
    return text.replace("\r\n", "\n") if "\r" in text else text
