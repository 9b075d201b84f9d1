"""Pages and their evidence, in words."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from handlers.entrypoints.cli.output import say, warn
from handlers.entrypoints.cli.session import checkout
from handlers.wiki.pages.assessment import Passage
from handlers.wiki.pages.note import Evidence

if TYPE_CHECKING:
    from handlers.functions.archive import ArchiveReply
    from handlers.operations.pages import Detail, Summary
    from handlers.operations.publish import Publication


def state(page: "Summary") -> str:
    word = "pending" if page["verification_pending"] and page["status"] == "active" else page["status"]
    is_high = page["priority"] == "high" and word != "retired"
    verdict = page["verdict"] if word == "pending" else None
    return ", ".join([word, *(["high"] if is_high else []), *([f"judged {verdict}"] if verdict else [])])


def evidence_line(item: Evidence, code: Callable[[str], str] = str) -> str:
    """`code` is how to write a path or a name."""
    line = f"{code(item.path)} {item.kind}"
    if item.renamed_to:
        line += f"{' to' if item.kind == 'moved' else ' and moved to'} {code(item.renamed_to)}"
    if item.commits:
        line += f" in {', '.join(commit[:8] for commit in item.commits)}"
    if item.ref != item.path:
        line += f"; cited as {code(item.ref)}"
    for label, names in (("affects", item.symbols), ("the page mentions", item.names)):
        if names:
            line += f"; {label} {', '.join(map(code, names[:8]))}"
    return line


def passage_place(path: str, passage: Passage) -> str:
    return f"{path}:{passage.start}" + (f"-{passage.end}" if passage.end > passage.start else "")


def passage_cause(passage: Passage, code: Callable[[str], str] = str) -> str:
    shared = f", which shares {', '.join(map(code, passage.shared[:3]))}" if passage.shared else ""
    return f"may be affected by {code(f'{passage.code_path}:{passage.code_line}')}{shared}"


def print_heading(page: "Detail", *, err: bool = False) -> None:
    say(page["title"], bold=True, err=err)
    say("  ".join([page["slug"], state(page), f"revision {page['revision']}", page["path"]]).rstrip(), err=err)
    if page["commit_due"]:
        why = f" ({page['commit_error']})" if page["commit_error"] else ""
        say(f"Not yet on GitHub{why}. See `bibwiki retry` and `bibwiki export`.", err=err)


def print_publication(reply: "Publication | ArchiveReply") -> None:
    if reply["filesystem"] == "committed":
        say(f"Committed to GitHub{' as ' + reply['commit_sha'][:12] if reply['commit_sha'] else ''}.")
    elif reply["filesystem"] == "failed":
        warn(f"stored, but not committed: {reply['filesystem_error']}. `bibwiki retry` tries again.")
    else:
        say("Not committed to GitHub; `bibwiki export` writes it into the working tree.")


def print_changes(page: "Detail", *, err: bool = False, full: bool = False) -> None:
    """Prints why the page is flagged, if it is. `full` adds every note and the whole diff."""
    from handlers.entrypoints.cli.flag_report import flag_report

    for line, colour in flag_report(page, checkout(), full=full):
        say(line, colour, err=err)
