"""Whether a page's authors tend to edit it when the files that it cites change, as earlier commits show."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

from handlers.checkout.git.repository import Git
from handlers.wiki.citations.paths import normal_path

_COMMITS_READ = 300
# Each commit counts for this much of the next newer one, so those past the newest few count for nothing.
_FADING, _COMMITS_WEIGHED = 0.7, 20
# A page is first taken to be edited for one change in six. That guess counts as much as one commit.
_USUAL = 1 / 6
# The oldest commit of a shallow clone has no parent, and would seem to add every file.
_LOG = """--min-parents=1 --no-merges --no-renames --no-relative --no-show-signature --ignore-submodules=none
    --name-status -z --format=%x01""".split()  # noqa: SIM905


class Habits:
    """Built from each commit's files, as git's status letter and the path. The newest commit comes first."""

    def __init__(self, commits: Iterable[Iterable[tuple[str, str]]] = ()) -> None:
        self._touched: dict[str, list[int]] = defaultdict(list)
        self._added: dict[str, int] = {}
        for age, files in enumerate(commits):
            for status, path in files:
                self._touched[path].append(age)
                if status == "A":
                    self._added.setdefault(path, age)

    def edited_together(self, page: str, files: Iterable[str]) -> float:
        """Returns how often the page was edited along with these files, as a multiple of what is usual.

        An edit of the page alone counts half, and what happened before the page was added does not count.
        """
        page = normal_path(page)
        edits = set(self._touched.get(page, ()))
        changes = {age for path in files for age in self._touched.get(path, ())}
        ages = sorted(age for age in edits | changes if age <= self._added.get(page, age))
        together, total = _USUAL, 1.0
        for place, age in enumerate(ages[:_COMMITS_WEIGHED]):
            together += _FADING**place * (age in edits) * (1 if age in changes else 0.5)
            total += _FADING**place
        return together / total / _USUAL


@lru_cache(maxsize=32)
def read_habits(git: Git, commit: str) -> Habits:
    """Reads the commits up to and including this one. A clone that lacks their trees has no habits to show.

    No protocol is allowed, because such a clone would otherwise fetch the trees one commit at a time.
    """
    log = git.ask("-c", "protocol.allow=never", "log", *_LOG, f"-{_COMMITS_READ}", "--end-of-options", commit, "--")
    records = normalize("NFC", f"\0{log or ''}").split("\0\x01")[1:]
    commits = (record.removeprefix("\0\n").split("\0") for record in records)
    return Habits(zip(fields[::2], fields[1::2], strict=False) for fields in commits)
