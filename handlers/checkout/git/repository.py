"""The git commands that bibwiki runs."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import IO

from handlers.checkout.git import records
from handlers.checkout.git.records import Blob as Blob
from handlers.checkout.git.records import Commit as Commit
from handlers.checkout.git.records import Entry as Entry
from handlers.errors import Failure

_RAW = ("-r", "-z", "--raw", "--no-abbrev", "--find-renames", "--ignore-submodules=none")
_OBJECT_ID = re.compile("[0-9a-f]{40,64}")
_NETWORK_S = 600


class GitError(Failure):
    code = "git"


class Git:
    def __init__(self, folder: Path = Path()) -> None:
        self.root = folder
        top = self.ask("rev-parse", "--show-toplevel")
        if top is None:
            raise GitError("this needs a git checkout that git trusts; run it inside your repository")
        self.root = Path(top)

    def run(self, *arguments: str, stdin: bytes = b"", index: Path | None = None) -> bytes:
        environment = os.environ | {"GIT_LITERAL_PATHSPECS": "1", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
        if index:
            environment["GIT_INDEX_FILE"] = str(index)
        try:
            done = subprocess.run(
                ["git", *arguments],
                cwd=self.root,
                input=stdin,
                capture_output=True,
                env=environment,
                timeout=_NETWORK_S,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Failure(
                f"git {_subcommand(arguments)} could not be run ({type(error).__name__}); is git installed?"
            ) from None
        if done.returncode:
            raise failure_of(_subcommand(arguments), done.stderr)
        return done.stdout

    def ask(self, *arguments: str) -> str | None:
        """What a command prints, or None if it says no."""
        try:
            return _text(self.run(*arguments)).rstrip("\n")
        except GitError:
            return None

    def commit(self, revision: str) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def head(self) -> str:
        if commit := self.commit("HEAD"):
            return commit
        raise GitError("this repository has no commit yet; commit your pages first")

    def is_ancestor(self, earlier: str, later: str) -> bool:
        return self.ask("merge-base", "--is-ancestor", "--end-of-options", earlier, later) is not None

    def working_tree(self) -> str:
        """The tracked files as they now stand, as a tree. The real index is left alone."""
        with tempfile.TemporaryDirectory() as folder:
            index = Path(folder) / "index"
            real = self.root / _text(self.run("rev-parse", "--git-path", "index")).rstrip("\n")
            if not real.exists():
                raise GitError("nothing is checked out here; check a branch out, or name a commit with --head")
            shutil.copy2(real, index)
            self.run("add", "--update", index=index)
            return _text(self.run("write-tree", index=index)).strip()

    def files(self, tree: str) -> dict[str, Blob]:
        """By path. Callers that name the tree by its id share one listing, so none may change it."""
        return _remembered_files(self, tree) if _OBJECT_ID.fullmatch(tree) else _files(self, tree)

    def read(self, blobs: Iterable[Blob], max_bytes: int) -> dict[str, bytes]:
        """Contents by id. A larger blob is cut one byte past the limit, so that its reader can tell."""
        ids = list({blob.id: None for blob in blobs})
        contents: dict[str, bytes] = {}
        if not ids:
            return contents
        self.fetch_missing(ids)
        with tempfile.TemporaryFile() as asked:
            asked.write("\n".join([*ids, ""]).encode())
            asked.seek(0)
            command = ["git", "cat-file", "--batch", "--buffer"]
            with subprocess.Popen(command, cwd=self.root, stdin=asked, stdout=subprocess.PIPE) as process:
                assert process.stdout
                for blob_id in ids:
                    contents[blob_id] = _next_blob(process.stdout, max_bytes + 1)
        return contents

    def fetch_missing(self, ids: Collection[str]) -> None:
        """Left to itself, a partial clone goes to the network once for each blob that it lacks."""
        if len(ids) < 2 or not self._promisor:
            return
        listing = ("rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing", "--stdin")
        present = _text(self.run(*listing, stdin="\n".join(ids).encode())).split()
        if missing := set(ids).difference(present):
            options = ("--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none")
            fetch = ("-c", "fetch.negotiationAlgorithm=noop", "fetch", *options, "--stdin", "--", self._promisor)
            self.run(*fetch, stdin="\n".join(missing).encode())

    @cached_property
    def _promisor(self) -> str | None:
        """The remote that a partial clone gets its missing objects from."""
        found = self.ask("config", "--get-regexp", r"^remote\..*\.promisor$", "true")
        return found and found.split()[0].removeprefix("remote.").removesuffix(".promisor")

    def diff(self, old: str, new: str, paths: Iterable[str] = ()) -> list[Entry]:
        return records.read_entries(_text(self.run("diff-tree", *_RAW, old, new, "--", *paths)))

    def log(self, *revisions: str) -> list[Commit]:
        """The oldest first. A merge's entries are against its first parent."""
        style = (f"--format={records.LOG_FORMAT}", "--encoding=UTF-8")
        options = ("--topo-order", "--reverse", "--diff-merges=first-parent", "--no-show-signature", "--no-relative")
        return records.read_commits(_text(self.run("log", *style, *options, "--root", *_RAW, *revisions, "--")))


def _files(git: Git, tree: str) -> dict[str, Blob]:
    return records.read_files(_text(git.run("ls-tree", "-r", "-z", tree)))


_remembered_files = lru_cache(maxsize=2)(_files)


def failure_of(subcommand: str, stderr: bytes) -> GitError:
    """Git's message may quote a password. Most of its refusals have no message, and do not load the redaction."""
    if message := _text(stderr).strip():
        from handlers.wiki.text.redaction import redact

        message = redact(message)
    return GitError(f"git {subcommand} failed: {message}")


def _subcommand(arguments: Iterable[str]) -> str:
    return next((word for word in arguments if not word.startswith("-") and "=" not in word), "")


def _next_blob(stream: IO[bytes], keep_bytes: int) -> bytes:
    header = stream.readline().split()
    if len(header) != 3:
        raise GitError("a file's content is missing from this clone; fetch it whole")
    size = int(header[2])
    content = stream.read(min(size, keep_bytes))
    left = size + 1 - len(content)
    while left and (skipped := stream.read(min(left, 1 << 20))):
        left -= len(skipped)
    return content


def _text(output: bytes) -> str:
    return output.decode(errors="surrogateescape")
