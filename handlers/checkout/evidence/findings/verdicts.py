"""Putting into words what became of a subject that the code has lost."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from handlers.checkout.evidence.findings.moves import lives_on
from handlers.checkout.evidence.findings.paths import LostPath
from handlers.checkout.evidence.findings.renames import new_name
from handlers.checkout.evidence.findings.search import Loss, Place, Today, current_values
from handlers.checkout.evidence.findings.source import read_sources
from handlers.checkout.evidence.findings.subjects.names import Member, is_common_word, is_settings_file
from handlers.checkout.evidence.findings.subjects.subject import Subject
from handlers.checkout.evidence.findings.subjects.values import Stated, plain_value
from handlers.checkout.git.history import History
from handlers.checkout.git.repository import Blob, Git
from handlers.wiki.citations.paths import lineage, normal_path
from handlers.wiki.pages.assessment import Finding, FindingKind
from handlers.wiki.text.redaction import redact
from handlers.wiki.text.redaction.files import holds_secrets

_UNIT_FACTORS = (60, 1_000, 1_024, 3_600)


@dataclass(frozen=True)
class Verdict:
    """A finding that is not yet tied to a page."""

    kind: FindingKind
    commit: str | None
    code_path: str
    code_line: int | None = None
    # The end of a quote, and what should stand in its place. For a path, `old` is from the root and
    # `new` takes the place of the whole quote.
    old: str = ""
    new: str | None = None
    # What a value or version belongs to.
    name: str = ""
    is_certain: bool = True
    # Today's value or place is the work of a later commit than `commit`.
    changed_again: bool = False

    def finding(self, line: int, quote: str) -> Finding:
        new = quote.removesuffix(self.old) + self.new if self.new and quote.endswith(self.old) else None
        new = self.new if self.kind == "path" else new
        who = self.commit[:7] if self.commit else "uncommitted work"
        where = f"{self.code_path}:{self.code_line}" if self.code_line else self.code_path
        if self.name and self.new is None:
            message = f"gives a value for `{self.name}`; {who} changed it ({where})"
        elif self.name:
            change = "changed it, and it is now" if self.changed_again else "made it"
            message = f"says `{self.name}` is {quote}; {who} {change} {self.new} ({where})"
        elif self.kind == "path":
            move = "moved it, and it is now at" if self.changed_again else "moved it to"
            message = f"quotes `{quote}`; {who} " + (f"{move} {where}" if self.new else "deleted it")
        else:
            message = f"quotes `{quote}`; {who} " + (f"renamed it `{new}`" if new else "removed it") + f" ({where})"
        replacement = new if self.is_certain else None
        return Finding(line, quote, self.kind, self.commit, replacement, message, self.code_path, self.code_line)


def on_path(history: History, lost: LostPath) -> Verdict:
    verdict = Verdict("path", history.steps[lost.step].commit, lost.path, old=lost.path)
    if not lost.new_path:
        return verdict
    arrived = any(new and lost.new_path in lineage(normal_path(new.path)) for _, new in history.diff(lost.step))
    return replace(verdict, code_path=lost.new_path, new=lost.replacement, changed_again=not arrived)


def on_subject(
    git: Git, history: History, subject: Subject, loss: Loss, today: Today, files: Mapping[str, Blob]
) -> Verdict | None:
    if isinstance(subject, Stated):
        return _on_stated(git, history, subject, loss, current_values(git, subject, today, files))
    if isinstance(subject, Member) and lives_on(git, subject, history, loss, today, files):
        return None
    step, path = history.steps[loss.step], loss.source.path
    kind = subject.kind(loss.source, loss.place)
    successor = step.entries[path].new or history.renamed(loss.step, path)
    if successor and successor.path in files:
        sources = dict(read_sources(git, [successor, files[successor.path]]))
        then, now = sources.get(successor), sources.get(files[successor.path])
        name = then and new_name(subject.text, loss.source, loss.place, then)
        # A later commit may have removed the new name too.
        if name and now and (place := replace(subject, text=name).declaration(now)) is not None:
            return Verdict(kind, step.commit, now.path, now.line_at(place), subject.text, name)
    return Verdict(kind, step.commit, path, loss.source.line_at(loss.place))


def _on_stated(git: Git, history: History, subject: Stated, loss: Loss, values: Mapping[Place, str]) -> Verdict | None:
    """`values` are those that the name has today."""
    kind, path = subject.kind(loss.source, loss.place), loss.source.path
    # A name with several values in one file is a variable. So is a common word with several anywhere.
    had_several = len({value for _, value in subject.values(loss.source)}) > 1
    is_common = is_common_word(subject.name) and not is_settings_file(path)
    if kind == "value" and (had_several or (is_common and len(set(values.values())) > 1)):
        return None
    # A name in a file that the commit left alone is another thing.
    changed = {new.path: new for _, new in history.diff(loss.step) if new}
    values = {place: value for place, value in values.items() if place.path == path or place.path in changed}
    if not (verdict := on_value(subject, kind, history.steps[loss.step].commit, path, values)):
        return None
    after = read_sources(git, [changed[verdict.code_path]] if verdict.code_path in changed else [])
    made = {_like(subject.text, value) for _, source in after for _, value in subject.values(source)}
    return replace(verdict, changed_again=verdict.new not in made)


def on_value(
    subject: Stated, kind: FindingKind, commit: str | None, path: str, values: Mapping[Place, str]
) -> Verdict | None:
    """There is none unless the code shows one new value. `path` is the file that had the old one."""
    # Another file's variable of the same name is the same thing only if the name is a constant's.
    same_file = {place: value for place, value in values.items() if place.path == path}
    values = same_file or (values if subject.name.isupper() else {})
    if len(set(values.values())) != 1 or any(not value or "{" in value for value in values.values()):
        return None
    place, value = next(iter(values.items()))
    # A finding is printed, stored and written into pages, so it never carries a secret.
    if holds_secrets(place.path) or redact(assignment := f'{subject.name} = "{value}"') != assignment:
        return Verdict(kind, commit, *place, subject.text, None, subject.name)
    if kind == "value" and plain_value(value) == plain_value(subject.text):
        return None
    is_certain = subject.is_tied and bool(re.fullmatch(r"[^`|*\n]+", value))
    if kind == "value" and _may_have_new_unit(plain_value(subject.text), plain_value(value)):
        is_certain = False
    return Verdict(kind, commit, *place, subject.text, _like(subject.text, value), subject.name, is_certain)


def _may_have_new_unit(old: str, new: str) -> bool:
    """The page's "30 seconds" must not become "1m seconds", "0.5 seconds" or "30000 seconds"."""
    if not re.fullmatch(r"\d{1,30}", old):
        return False
    if not re.fullmatch(r"-?\d{1,30}(?:\.\d+)?", new) or new.startswith("0."):
        return True
    low, high = sorted([float(old), float(new)])
    return any(low * factor == high for factor in _UNIT_FACTORS)


def _like(stated: str, value: str) -> str:
    """The new value, with its digits grouped as the page grouped the old one's."""
    if not re.fullmatch(r"\d[\d_]{0,30}(?<!_)", value) or "_" in stated:
        return value
    digits = value.replace("_", "")
    return f"{int(digits):,}" if "," in stated else digits
