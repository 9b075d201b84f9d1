"""Whether findings that were made earlier still hold."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from handlers.checkout.evidence.findings.mentions import citations, mentions
from handlers.checkout.evidence.findings.pages import outdated_quotes
from handlers.checkout.evidence.findings.paths import PathIndex, QuotedPath
from handlers.checkout.evidence.findings.search import Place, Today, current_values, search_code
from handlers.checkout.evidence.findings.source import is_code
from handlers.checkout.evidence.findings.subjects.subject import Subject
from handlers.checkout.evidence.findings.subjects.values import Stated
from handlers.checkout.evidence.findings.verdicts import Verdict, on_value
from handlers.checkout.git.repository import Git
from handlers.wiki.pages.assessment import Finding


def still_true(
    git: Git, findings: Mapping[str, Sequence[Finding]], texts: Mapping[str, str], head: str, since: str | None = None
) -> dict[str, list[Finding]]:
    """Those of each page's findings that hold at `head` for its text, with their lines and values brought up to date.

    If they all held at the commit `since`, only the files that changed after it are read.
    """
    readings = {path: _readings(found, texts[path]) for path, found in findings.items() if found and path in texts}
    if not any(readings.values()):
        return {}
    files = git.files(head)
    changed = {new.path for _, new in git.diff(since, head) if new} if since else set(files)
    changed.update(finding.code_path or "" for found in findings.values() for finding in found)
    subjects = {subject for found in readings.values() for subject in found if isinstance(subject, Subject)}
    today = search_code(git, subjects, [files[path] for path in sorted(changed) if path in files and is_code(path)])
    paths, values = PathIndex(files), partial(current_values, git, today=today, files=files)
    held = {path: _recheck(path, texts[path], found, today, paths, values) for path, found in readings.items()}
    return {path: found for path, found in held.items() if found}


def _readings(findings: Sequence[Finding], text: str) -> dict[Subject | QuotedPath, Finding]:
    """The subjects in the text that each finding can be about."""
    by_quote: dict[str, list[Finding]] = {}
    for finding in findings:
        by_quote.setdefault(finding.quote, []).append(finding)
    return {
        subject: finding
        for subject, start, end, _ in (*citations(text), *mentions(text))
        for finding in by_quote.get(text[start:end], [])
        if isinstance(subject, QuotedPath) == (finding.kind == "path")
        if isinstance(subject, Stated) == (finding.kind in {"value", "version"})
        if not isinstance(subject, Stated) or f"`{subject.name}`" in finding.message
    }


def _recheck(
    page: str,
    text: str,
    readings: dict[Subject | QuotedPath, Finding],
    today: Today,
    paths: PathIndex,
    values: Callable[[Stated], dict[Place, str]],
) -> list[Finding]:
    earlier: dict[Verdict, Finding] = {}

    def judge(subject: Subject | QuotedPath) -> Verdict | None:
        finding = readings.get(subject)
        if not finding or (
            paths.has(subject, page) if isinstance(subject, QuotedPath) else subject not in today.missing
        ):
            return None
        if isinstance(subject, Stated):
            now = on_value(subject, finding.kind, finding.commit, finding.code_path or "", values(subject))
            return now and replace(now, changed_again=f" made it {now.new} (" not in finding.message)
        verdict = Verdict(
            finding.kind, finding.commit, finding.code_path or "", old=finding.quote, new=finding.replacement
        )
        earlier[verdict] = finding
        return verdict

    held = (
        replace(earlier[verdict], line=line) if verdict in earlier else verdict.finding(line, quote)
        for line, _, quote, verdict, *_ in outdated_quotes(text, judge)
        if verdict not in earlier or quote == verdict.old
    )
    return list(dict.fromkeys(held))
