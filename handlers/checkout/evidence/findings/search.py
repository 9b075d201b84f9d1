"""Looking for many subjects at once: in today's code, and then in what history removed."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple

from handlers.checkout.evidence.findings.source import MAX_BYTES, Source, is_code, is_test, read_sources
from handlers.checkout.evidence.findings.subjects.subject import Ownership, Subject
from handlers.checkout.evidence.findings.subjects.values import Stated
from handlers.checkout.git.history import History, Removal
from handlers.checkout.git.repository import Blob, Git
from handlers.checkout.parallel import map_in_forks

# How many of the latest removals that mention a subject are examined.
_MAX_REMOVALS = 12
_MAX_UNTRACKED = 1_000
# Files times subjects.
_WORTH_SHARING = 500_000


Removed = list[tuple[Removal, Source]]


class Index:
    """Subjects by the words that a file must have to hold them, or by their traces in removed lines."""

    def __init__(self, subjects: Iterable[Subject], *, by_traces: bool = False) -> None:
        self._by_word: dict[bytes, dict[Subject, list[set[bytes]]]] = defaultdict(dict)
        self._keys: dict[Subject, list[bytes]] = defaultdict(list)
        self.words: set[bytes] = set()
        for subject in subjects:
            for spelling in filter(None, subject.traces if by_traces else subject.spellings):
                key = max(spelling, key=len)
                self._keys[subject].append(key)
                self._by_word[key].setdefault(subject, []).append(spelling)
                self.words |= spelling

    def among(self, words: set[bytes], touching: set[bytes] | None = None) -> set[Subject]:
        """Those that the words can spell, with at least one word from `touching` if that is given."""
        found = set()
        for word in words & self._by_word.keys():
            for subject, spellings in self._by_word[word].items():
                for spelling in spellings:
                    if spelling <= words and (touching is None or not spelling.isdisjoint(touching)):
                        found.add(subject)
        return found

    def discard(self, subject: Subject) -> None:
        for key in self._keys[subject]:
            self._by_word[key].pop(subject, None)
            if not self._by_word[key]:
                del self._by_word[key]


class Place(NamedTuple):
    path: str
    line: int


@dataclass
class Today:
    """What the code at one commit says about some subjects."""

    missing: set[Subject]
    # The subjects' words that each file has.
    words: dict[str, set[bytes]] = field(default_factory=dict)


class Loss(NamedTuple):
    """The last declaration of a subject, and the step that took it away."""

    step: int
    source: Source
    place: int
    ownership: Ownership


def once_removed(subjects: Collection[Subject], removed: Removed) -> set[Subject]:
    """Drops those that no removed line had, since it takes a search of all the code to find that one is missing."""
    kept, index = set(), Index(subjects, by_traces=True)
    for _, lines in removed if index.words else ():
        for subject in index.among(lines.words):
            if subject.may_be_in(lines):
                kept.add(subject)
                index.discard(subject)
    return kept


def search_code(git: Git, subjects: Collection[Subject], files: Collection[Blob]) -> Today:
    """A long search is shared between two cores."""
    if not subjects:
        return Today(set())
    git.fetch_missing({blob.id for blob in files if blob.is_file})
    ordered = sorted(files, key=lambda blob: is_test(blob.path))
    is_long = len(ordered) * len(subjects) > _WORTH_SHARING
    first, *others = map_in_forks(
        partial(_search, git, subjects), [ordered[::2], ordered[1::2]] if is_long else [ordered], 1
    )
    for other in others:
        first.missing &= other.missing
        first.words |= other.words
    return first


def _search(git: Git, subjects: Collection[Subject], files: list[Blob]) -> Today:
    index, today = Index(subjects), Today(set(subjects))
    for _, source in read_sources(git, files):
        today.words[source.path] = words = source.words_among(index.words)
        for subject in index.among(words):
            if subject.is_in(source):
                today.missing.remove(subject)
                index.discard(subject)
        if not today.missing:
            break
    return today


def search_untracked(git: Git, today: Today) -> None:
    """Work that is not committed may have moved a name to a file that git does not know yet."""
    paths = os.fsdecode(git.run("ls-files", "-z", "--others", "--exclude-standard")).split("\0")[:-1]
    index = Index(today.missing)
    for path in islice(filter(is_code, paths), _MAX_UNTRACKED):
        file = git.root / path
        with suppress(OSError):
            if not file.is_symlink() and file.is_file() and file.stat().st_size <= MAX_BYTES:
                source = Source(path, file.read_bytes())
                today.missing -= {subject for subject in index.among(source.words) if subject.is_in(source)}


def current_values(git: Git, subject: Stated, today: Today, files: Mapping[str, Blob]) -> dict[Place, str]:
    """The values that the code gives to a name, of which the page states another."""
    spellings = subject.name_spellings
    paths = (path for path, words in today.words.items() if any(map(words.issuperset, spellings)))
    holders = read_sources(git, map(files.__getitem__, paths))
    return {
        Place(source.path, source.line_at(place)): value
        for _, source in holders
        for place, value in subject.values(source)
    }


def search_history(git: Git, history: History, removed: Removed, today: Today) -> dict[Subject, Loss]:
    """Finds which of the missing subjects the project once declared."""

    def declarations(asked: Iterable[tuple[Subject, str, int]]) -> Iterator[tuple[Subject, Loss]]:
        """Looks for each subject in a file as it was before a step."""
        by_blob: dict[Blob, list[tuple[Subject, int]]] = defaultdict(list)
        for subject, path, step in asked:
            by_blob[history.steps[step].old(path)].append((subject, step))
        for blob, source in read_sources(git, by_blob):
            for subject, step in by_blob[blob]:
                if (place := subject.declaration(source)) is not None:
                    yield subject, Loss(step, source, place, _ownership(subject, source, place))

    suspects = {(subject, one.path, one.steps[-1]): one.steps for subject, one in _suspects(removed, today)}
    losses: dict[Subject, Loss] = {}
    for subject, loss in declarations(suspects):
        losses[subject] = min(losses.get(subject, loss), loss, key=_last_and_plainest)
    # Where one diff covered several steps, halving them finds the one.
    later = {subject: suspects[subject, loss.source.path, loss.step][:-1] for subject, loss in losses.items()}
    while later := {subject: steps for subject, steps in later.items() if steps}:
        middle = {subject: len(steps) // 2 for subject, steps in later.items()}
        found = dict(declarations((one, losses[one].source.path, later[one][middle[one]]) for one in later))
        losses |= found
        later = {one: later[one][:half] if one in found else later[one][half + 1 :] for one, half in middle.items()}
    return losses


def _ownership(subject: Subject, source: Source, place: int) -> Ownership:
    """A hidden folder, such as `.github`, holds the settings and scripts of other people's tools."""
    is_hidden = source.path.startswith(".") and "/" in source.path and not isinstance(subject, Stated)
    return Ownership.DOUBTFUL if is_hidden else subject.ownership(source, place)


def _last_and_plainest(loss: Loss) -> tuple[bool, bool, int]:
    return is_test(loss.source.path), loss.ownership == Ownership.DOUBTFUL, loss.step


def _suspects(removed: Removed, today: Today) -> Iterator[tuple[Subject, Removal]]:
    index, counts = Index(today.missing), dict.fromkeys(today.missing, 0)
    # A subject of several words may lose one while its file keeps the others.
    kept = {path: words & index.words for path, words in today.words.items()}
    for removal, lines in removed:
        if not (lost := lines.words & index.words):
            continue
        kept[removal.path] = words = kept.get(removal.path, set()) | lost
        for subject in index.among(words, touching=lost):
            if subject.may_be_in(lines):
                yield subject, removal
                counts[subject] += 1
                if counts[subject] == _MAX_REMOVALS:
                    index.discard(subject)
