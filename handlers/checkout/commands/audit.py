"""Listing what a repository's Markdown says that is wrong today. It needs no store."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from handlers.checkout.evidence.findings.plans import is_plan_or_report
from handlers.checkout.evidence.findings.source import belongs_to_others
from handlers.checkout.evidence.findings.today import find_today, history_warning
from handlers.checkout.git.repository import Git
from handlers.errors import Invalid
from handlers.wiki import limits
from handlers.wiki.pages.layout import DEFAULT_FOLDER, ENDINGS, Layout


@dataclass
class Audit:
    pages_checked: int = 0
    # Each has a `Finding`'s fields, and its page's `path`.
    findings: list[dict[str, Any]] = field(default_factory=list)
    # The pages that read as plans or reports, and so can have no findings.
    left_out: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def audit(git: Git, layout: Layout, exclude: tuple[str, ...], paths: Sequence[Path]) -> Audit:
    """Checks the working tree. With no `paths` it reads the wiki, or all tracked Markdown if there is none."""
    git.head()
    report = Audit(warnings=list(filter(None, [history_warning(git)])))
    names = _named_pages(git, paths) if paths else _default_pages(git, layout, report.warnings)
    pages = read_pages(git, names, report.warnings)
    report.pages_checked = len(pages)
    report.left_out = [path for path, text in pages.items() if is_plan_or_report(path, text, layout)]
    found = find_today(git, layout, exclude, pages, git.working_tree()) if len(pages) > len(report.left_out) else {}
    report.findings = [{"path": path, **vars(finding)} for path, findings in found.items() for finding in findings]
    return report


def read_pages(git: Git, paths: Sequence[str], warnings: list[str]) -> dict[str, str]:
    """The text of each file that is checked out. Why another could not be read goes in `warnings`."""
    pages = {}
    for path in paths:
        file = git.root / path
        try:
            if file.is_symlink() or not file.is_file():
                continue
            if file.stat().st_size > limits.PAGE_BYTES:
                warnings.append(f"{path}: not read, since a page may have at most {limits.PAGE_BYTES:,} bytes")
            else:
                pages[path] = file.read_bytes().decode()
        except UnicodeDecodeError:
            warnings.append(f"{path}: not read, since it is not UTF-8 text; save it as UTF-8")
        except OSError as error:
            warnings.append(f"{path}: not read ({error.strerror})")
    return pages


def _default_pages(git: Git, layout: Layout, warnings: list[str]) -> list[str]:
    tracked = _listed(git, "--cached")
    if wiki := [path for path in tracked if layout.holds(path)]:
        return wiki
    if layout.wiki_dir != DEFAULT_FOLDER:
        warnings.append(f"no page is under {layout.wiki_dir}, so all tracked Markdown is read; is WIKI_DIR right?")
    return [path for path in tracked if path.lower().endswith(ENDINGS) and not belongs_to_others(path)]


def _named_pages(git: Git, paths: Sequence[Path]) -> list[str]:
    pages = []
    for path in paths:
        if not path.exists():
            raise Invalid(f"{path} does not exist")
        if not path.resolve().is_relative_to(git.root.resolve()):
            raise Invalid(f"{path} is outside this repository; run the command in the repository that holds it")
        name = path.resolve().relative_to(git.root.resolve()).as_posix()
        files = [name] if path.is_file() else _listed(git, "--cached", "--others", "--exclude-standard", "--", name)
        if not (markdown := [file for file in files if file.lower().endswith(ENDINGS)]):
            raise Invalid(f"{path} has no Markdown ({', '.join(ENDINGS)})")
        pages += markdown
    return sorted(set(pages))


def _listed(git: Git, *options: str) -> list[str]:
    return os.fsdecode(git.run("ls-files", "-z", "--deduplicate", *options)).split("\0")[:-1]
