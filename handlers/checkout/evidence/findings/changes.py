"""What a diff may have outdated. This spares a usual commit the search of all pages and all code."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from handlers.checkout.evidence.findings.paths import QuotedPath
from handlers.checkout.evidence.findings.search import Index
from handlers.checkout.evidence.findings.sieve import Sieve
from handlers.checkout.evidence.findings.source import LINE_READ, Fragment, Source, read_sources, words_in
from handlers.checkout.evidence.findings.subjects.subject import Subject
from handlers.checkout.git.repository import Blob, Entry, Git

# What a line may declare while its words live on in the file: a member, a value, a flag or a route.
_DECLARED = re.compile(
    r"""\b(?:def|class|function|func|fn|fun|case|var|let|val|const|define) +(?:\([^()]*\) )?\w+"""
    r"""|["'`][^"'`\s]{1,200}["'`]"""
    r"|\b[A-Z]+_[A-Z_\d]+|--[\w-]+|\b\w++(?=\??\s*[:=])|^(?!\s*+(?:return|if|for|while|await|throw|raise"
    r"|else)\b)[\w\s<>\[\]?*]++(?=[({;,]|$)"
)


class Changes:
    def __init__(
        self, git: Git, entries: list[Entry], is_own: Callable[[str], bool], files: Mapping[str, Blob]
    ) -> None:
        edits = [(old, new) for old, new in entries if old and old.is_file and is_own(old.path)]
        sources = dict(read_sources(git, (blob for edit in edits for blob in edit if blob)))
        nothing = Source("", b"")
        pairs = ((sources[old], sources.get(new, nothing) if new else nothing) for old, new in edits)
        self._edits = [(old, new, _removed_lines(old, new)) for old, new in pairs]
        words = {word for _, new, removed in self._edits for word in _lost_words(removed, new)}
        gone = [old.path for old, new in entries if old and (not new or new.path != old.path)]
        self.sieve = Sieve(words, [removed for _, _, removed in self._edits], gone, files)

    def lost(self, quoted: Iterable[Subject | QuotedPath]) -> set[Subject | QuotedPath]:
        """Those that some file declared and no longer has, and the paths that share a name with one that went."""
        distinct = set(quoted)
        lost: set[Subject | QuotedPath] = {
            one for one in distinct if isinstance(one, QuotedPath) and one.name in self.sieve.names
        }
        index = Index(one for one in distinct if isinstance(one, Subject))
        for old, new, removed in self._edits:
            for one in index.among(old.words, touching=removed.words):
                if one.may_be_in(removed) and not one.is_in(new) and one.declaration(old) is not None:
                    lost.add(one)
                    index.discard(one)
        return lost


def _removed_lines(old: Source, new: Source) -> Fragment:
    lines = Counter(old.text.split("\n")) - Counter(new.text.split("\n"))
    return Fragment(old.path, "\n".join(lines).encode(errors="replace"))


def _lost_words(removed: Fragment, new: Source) -> set[bytes]:
    """What left the file, and what the lines declared, since a comment or another owner may still have that word."""
    declared = " ".join(piece for line in removed.code.split("\n") for piece in _DECLARED.findall(line[:LINE_READ]))
    words = words_in(removed.code)
    lost = words_in(declared) | (words and words - words_in(new.text))
    return {word for word in lost if len(word) > 1 and not word.isdigit()}
