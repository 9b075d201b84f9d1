"""The cases of `benchmarks.growth` that need a repository. Each prepares its input, and returns the work to time."""

import shutil
from functools import cache, partial
from pathlib import Path

from benchmarks import wikis
from handlers import config
from handlers.checkout.commands.check import check
from handlers.checkout.commands.ingest import ingest
from handlers.checkout.evidence.brief import brief
from handlers.checkout.git.repository import Git
from handlers.client.client import Client
from tests.support import Checkout

PAGES = 500


def five_files(number, pages):
    return wikis.commit_paths(number, pages)


def same_files(_, pages):
    return wikis.commit_paths(0, pages)


@cache
def history(folder, pages, files, commits=0, changed=five_files):
    """Returns a repository and its commits. After the first, each edits five files and one in ten a page too."""
    repo = Checkout(folder / f"{pages}-{files}-{commits}-{changed.__name__}", {})
    texts = {file["path"]: file["content"] for file in wikis.files(pages)}
    made = [repo.commit(texts | {wikis.code_path(number): wikis.code(0) for number in range(files)})]
    for number in range(1, commits + 1):
        edits = dict.fromkeys(changed(number, pages), wikis.code(number))
        edits |= {path: f"{texts[path]}\nMore.\n" for path in [[*texts][number % pages]] if number % 10 == 0}
        made.append(repo.commit(edits))
    return repo, made


def folder_of(app):
    return Path(app.settings["WIKI_DB"]).parent


def ingest_at(app, repo, commit):
    """Moves the branch to the commit, and returns the work of ingesting it."""
    repo.git("update-ref", "HEAD", commit)
    client = Client.in_process(app.function.wiring)
    return partial(ingest, Git(repo.root), config.load(app.settings), client, None, lambda steps, _: steps)


def check_between(app, repo, base, head):
    """Returns the work of a check that follows a first one at the base."""
    shutil.rmtree(repo.root / ".git/bibwiki", ignore_errors=True)
    check(Git(repo.root), app.function.wiring.layout, (), base, base)
    return partial(check, Git(repo.root), app.function.wiring.layout, (), base, head)


def first_ingest(app, size):
    repo, (commit,) = history(folder_of(app), size, size)
    return ingest_at(app, repo, commit)


def commits_ingested(app, size):
    repo, (first, *_, last) = history(folder_of(app), PAGES, PAGES, size)
    ingest_at(app, repo, first)()
    return ingest_at(app, repo, last)


def commits_checked(app, size):
    repo, (first, *_, last) = history(folder_of(app), PAGES, PAGES, size)
    return check_between(app, repo, first, last)


def ingest_after_backlog(app, size):
    repo, (*unreviewed, last) = history(folder_of(app), PAGES, PAGES, size + 1, same_files)
    for commit in unreviewed:
        ingest_at(app, repo, commit)()
    return ingest_at(app, repo, last)


def brief_after_backlog(app, size):
    work = ingest_after_backlog(app, size)
    git, client, slug = work.args[0], work.args[2], work().noted[0]
    return lambda: brief(git, app.function.wiring.layout, (), client.get_page(slug))


def ingest_among_files(app, size):
    repo, (first, last) = history(folder_of(app), PAGES, size, 1)
    ingest_at(app, repo, first)()
    return ingest_at(app, repo, last)


def check_among_files(app, size):
    repo, (first, last) = history(folder_of(app), PAGES, size, 1)
    return check_between(app, repo, first, last)


CASES = {
    "Pages and files in a first `ingest`": (first_ingest, 300),
    "Commits in an `ingest`": (commits_ingested, 20),
    "Commits in a `check`": (commits_checked, 20),
    "Unreviewed commits before an `ingest`": (ingest_after_backlog, 4),
    "Unreviewed commits before a `brief`": (brief_after_backlog, 4),
    "Files in the repository, for an `ingest` of five": (ingest_among_files, 3_000),
    "Files in the repository, for a `check` of five": (check_among_files, 3_000),
}
