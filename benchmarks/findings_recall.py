"""How many dead quotes are named at the commit that killed them.

    python -m benchmarks.findings_recall CLONE:FOLDER[:COMMITS] ... [--misses]

A dead quote is a code span with a name or a path that one commit took out of all code, and that the page's authors
dropped then or later. The labels come from counting words in git's diffs, with none of the product's rules. Each
commit is judged with the pages as they stood before it, so the authors' edit is hidden.

Counting words also labels a name that stood only in comments, and a deleted file that the code still names. The last
columns leave those out.
"""

import re
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median

from benchmarks.support import heading, row
from handlers.checkout.evidence.findings.since import find_since
from handlers.checkout.git.repository import Git
from handlers.wiki.pages.layout import Layout

SPAN = re.compile(r"(?<!`)`([\w./-]{4,200})(?:\(\))?`(?!`)")
NAME = re.compile(r"(?=.*(?:[a-z][A-Z]|\w_\w))[A-Za-z_]\w*")
CODE = [".", *(f":!{glob}" for glob in ("*.md", "*.mdx", "*.txt", "*.lock", "*-lock.*", "*.svg", "docs", "archive"))]
COMMENT = re.compile(r"(?:^|\s)(?:#|//+|/\*+) |^\s*\* ")
MAX_COMMITS_JUDGED = 40


def git(clone, *arguments):
    return subprocess.run(["git", "-C", clone, *arguments], capture_output=True).stdout.decode(errors="replace")


def pages_at(clone, commit, folder):
    repository = Git(Path(clone))
    files = [blob for path, blob in repository.files(commit).items() if path.startswith(folder) and path[-3:] == ".md"]
    contents = repository.read(files, 500_000)
    return {blob.path: contents[blob.id].decode(errors="replace") for blob in files}


def found_at(clone, commit, pages):
    return find_since(Git(Path(clone)), Layout("no wiki"), (), f"{commit}^", commit, commit, pages)


def deaths(clone, commits, quotes):
    """Each commit, the newest first, with the quotes that it took out of all code for good."""
    names = set(filter(NAME.fullmatch, quotes))
    names -= set(re.findall(r"\w+", git(clone, "grep", "-hI", "", "HEAD", "--", *CODE)))
    files = git(clone, "ls-tree", "-r", "--name-only", "HEAD").splitlines()
    paths = {quote for quote in quotes if re.search(r"\.[a-z]+$", quote)} - endings(files)
    log = ("log", "--first-parent", "--diff-merges=first-parent", "--no-renames", "--format=%x00%H")
    dead = {}
    for record in git(clone, *log, "-p", "-U0", commits, "--", *CODE).split("\0")[1:]:
        removed = set(re.findall(r"\w+", " ".join(re.findall(r"\n-(?!-- ).*", record))))
        deleted = endings(re.findall(r"\n--- a/(.*)\n\+\+\+ /dev/null", record))
        if lost := (names & removed) | (paths & deleted):
            dead[record[:40]] = lost
            names, paths = names - lost, paths - lost
    return dead


def left_the_code(clone, commit, quote):
    if not NAME.fullmatch(quote):
        return not git(clone, "grep", "-lIwF", "-e", quote, commit, "--", *CODE)
    lines = git(clone, "grep", "-hIwF", "-e", quote, f"{commit}^", "--", *CODE).splitlines()
    return any(quote in COMMENT.split(line)[0] for line in lines)


def endings(files):
    return {"/".join(parts[start:]) for parts in (file.split("/") for file in files) for start in range(len(parts))}


def measure(clone, folder, count="1000"):
    oldest = git(clone, "rev-list", "--first-parent", f"-{count}", "HEAD").split()[-1]
    edits = git(clone, "log", "--first-parent", "-m", "-p", "-U0", f"{oldest}..HEAD", "--", f"{folder or '.'}/*.md")
    dropped = set(SPAN.findall(" ".join(re.findall(r"\n-.*", edits))))
    today, counts, times = pages_at(clone, "HEAD", folder), Counter(), []
    for commit, lost in deaths(clone, f"{oldest}..HEAD", dropped).items():
        pages = pages_at(clone, f"{commit}^", folder)
        labels = {
            (path, quote)
            for path, text in pages.items()
            if path in today
            for quote in lost.intersection(SPAN.findall(text))
            if quote not in today[path]
        }
        if not labels:
            continue
        started = time.perf_counter()
        found = found_at(clone, commit, pages)
        times.append(time.perf_counter() - started)
        for path, quote in sorted(labels):
            is_named = any(quote in finding.quote for finding in found.get(path, []))
            is_dead = left_the_code(clone, commit, quote)
            counts.update(labelled=1, named=is_named, dead=is_dead, dead_named=is_dead and is_named)
            if not is_named and "--misses" in sys.argv:
                print(commit[:9], path, is_dead, re.findall(rf".{{0,100}}`{re.escape(quote)}.{{0,50}}", pages[path])[0])
        if len(times) == MAX_COMMITS_JUDGED:
            break
    figures = (int(counts[key]) for key in ("labelled", "named", "dead", "dead_named"))
    row(Path(clone).name, len(times), median(times or [0]), *figures)


if __name__ == "__main__":
    heading("Repository", "Commits", "Median seconds", "Dead quotes", "Named", "Strictly dead", "Named")
    for argument in sys.argv[1:]:
        if argument != "--misses":
            measure(*argument.split(":"))
