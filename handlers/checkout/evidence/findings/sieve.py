"""A quick test of which parts of a page can quote something that the code lost."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import chain

from handlers.checkout.evidence.findings.source import Source, words_among, words_in
from handlers.checkout.evidence.findings.subjects.flag_defaults import NAMED_DEFAULT
from handlers.checkout.evidence.findings.subjects.values import pins
from handlers.checkout.git.repository import Blob
from handlers.checkout.git.tree import FileTree
from handlers.wiki.citations.paths import lineage, normal_path

# Past this many, searching a page for each word or version costs more than reading all of its quotes.
_MAX_SEARCHES = 50
_FLAG = re.compile(rb"--(\w[\w-]*)")
# Each starts with fixed text, which makes it much quicker to find than if they were one pattern.
_QUOTES = [re.compile(one) for one in (rb"`[^`\n]*+`", rb"\]\([^)\n]*+", rb"<code>[^<]{0,300}+", rb" /[\w/{}:-]++")]
# No sentence goes on past a blank line, or into the next item of a list or row of a table.
_BREAK = re.compile(rb"\n(?=[ \t]*+(?:\r?\n|[-*+] |\|))")


class Sieve:
    def __init__(
        self, words: set[bytes], removed: Collection[Source], gone: Iterable[str], files: Mapping[str, Blob]
    ) -> None:
        """`removed` has the lost lines of each file, `gone` the deleted files, and `files` those of today."""
        paths = {folder for path in gone for folder in lineage(normal_path(path))[1:]}
        tree = FileTree(files.values() if paths else ())
        self.names = {path.rpartition("/")[2] for path in paths - tree.folders if path not in tree.files}
        stems = {max(words_in(name.rpartition(".")[0] or name), key=len, default=b"") for name in self.names} - {b""}
        self._words = words | stems
        # A parameter `dry_run` or `dryRun` may be quoted as `--dry-run`.
        self._flags = {word.replace(b"_", b"").lower() for word in words}
        # The line of a flag's default need not name the flag.
        self._any_flag = any(NAMED_DEFAULT.search(lines.code) for lines in removed)
        # A page may quote these without backticks.
        self._plain = {word for word in words if b"_" in word and word.isupper()} | stems
        self._versions = {
            ".".join(text.split(".")[:2]).encode()
            for lines in removed
            for name, found in pins(lines).items()
            for text in (name, *(number for _, number in found if "." in number))
            if text != "version"
        }
        self.has_versions = bool(self._versions)

    def __bool__(self) -> bool:
        return bool(self._words or self._versions or self._any_flag)

    def excerpt(self, page: bytes) -> bytes:
        """The paragraphs, items and rows that may quote something lost. For most pages there are none."""
        if len(self._versions) > _MAX_SEARCHES:
            return page
        clues = {clue.lower() for clue in self._quoted_words(page)}
        clues.update(filter(page.lower().__contains__, self._versions) if self._versions else ())
        if not clues or len(clues) > _MAX_SEARCHES:
            return page if clues else b""
        return b"\n\n".join(part for part in _BREAK.split(page) if any(map(part.lower().__contains__, clues)))

    def _quoted_words(self, page: bytes) -> set[bytes]:
        flags = _FLAG.findall(page)
        found = {flag for flag in flags if self._any_flag or flag.replace(b"-", b"").lower() in self._flags}
        if not (present := words_among(page, self._words)):
            return found
        found |= present & self._plain
        found |= present & words_in(b" ".join(chain(flags, *(pattern.findall(page) for pattern in _QUOTES))))
        return found | {word for word in present - found if word + b"()" in page} if b"()" in page else found
