"""Reasons why a page can be right although the code lost what it quotes."""

from collections.abc import Collection, Mapping

from handlers.checkout.evidence.findings.search import Loss, search_code
from handlers.checkout.evidence.findings.subjects.names import Name, SettingsField, is_settings_file, words_of
from handlers.checkout.evidence.findings.subjects.subject import Ownership, Subject
from handlers.checkout.git.history import History
from handlers.checkout.git.repository import Blob, Git, GitError
from handlers.wiki.citations.paths import lineage


def still_derived(git: Git, losses: Mapping[Subject, Loss], code: Collection[Blob]) -> set[Subject]:
    """The lost keys that a library may still derive, as it derives `file-type` from `FileType`."""
    respelled = {
        subject: _other_spellings(subject.text, is_settings_file(source.path))
        for subject, (_, source, _, ownership) in losses.items()
        if isinstance(subject, Name) and ownership < Ownership.PLAIN
    }
    missing = search_code(git, {name for names in respelled.values() for name in names}, code).missing
    return {subject for subject, names in respelled.items() if not names <= missing}


def _other_spellings(name: str, is_in_settings: bool) -> set[Name]:
    words = words_of(name)
    # A variable of the environment may have the program's name put in front of it.
    rest = words[1:] if name.isupper() and len(words) > 2 else []
    spellings = {"_".join(rest).upper()} if rest else set()
    for form in [words, rest] if is_in_settings or not name.isupper() else []:
        titled = "".join(map(str.title, form))
        spellings |= (
            {*(mark.join(form) for mark in ("_", "-", "")), titled, titled[0].lower() + titled[1:]}
            if len(form) > 1
            else set()
        )
    fields = {"_".join(form) for form in (words, rest) if form and name.isupper()}
    return {*map(Name, spellings - {name}), *map(SettingsField, fields)}


def names_file(page: str, text: str, path: str) -> bool:
    """Tells whether the page names the file or its folder, has a glob above it, or lies in that folder."""
    folder, _, name = path.rpartition("/")
    names = [name, *([folder] if "/" in folder else []), *(f"{above}/*" for above in lineage(folder) if above)]
    return any(one in text for one in names) or page.rpartition("/")[0] == folder != ""


def went_to_submodule(history: History, step: int, path: str) -> bool:
    """Tells whether the step deleted the file or folder as it added a submodule, inside which git cannot look."""
    entry = history.steps[step].entries.get(path)
    if entry and entry.new:
        return False
    return any(new and new.mode == "160000" and not old for old, new in history.diff(step))


def ignored(git: Git, paths: Collection[str]) -> set[str]:
    """Those of the files and folders that git ignores."""
    if not paths:
        return set()
    listed = "".join(f"./{path}\0./{path}/\0" for path in paths).encode(errors="surrogateescape")
    try:
        output = git.run("--no-literal-pathspecs", "check-ignore", "--no-index", "-z", "--stdin", stdin=listed)
    except GitError:
        # It fails when it ignores none of them.
        return set()
    return {name.removeprefix("./").rstrip("/") for name in output.decode(errors="surrogateescape").split("\0")}
