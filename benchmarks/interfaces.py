"""Each feature through each interface, on both stores, small and large.

python -m benchmarks.interfaces [STORE:PAGES ...]
"""

import os
import random
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path
from urllib.parse import quote

import requests

from benchmarks import wikis
from benchmarks.support import caller, heading, median_ms, row, seconds, stores
from tests import processes
from tests.processes import ARCHIVE, BIBWIKI, TRIPWIRE
from tests.standins.anthropic import Anthropic
from tests.standins.github import GitHub
from tests.support import Checkout, submission

RUNS = 5


def question(seed):
    return wikis.words(random.Random(seed), 8)


def command_line(repo, pages):
    # Otherwise git packs these large commits in the background, while the first commands are timed.
    repo.git("config", "gc.autoDetach", "false")
    repo.commit({file["path"]: file["content"] for file in wikis.files(pages)})
    repo.commit({wikis.code_path(number): wikis.code(0) for number in range(pages)})
    yield "`ingest`, first", seconds(repo.json, "ingest", "--strict") * 1000
    yield "`ingest`, nothing new", median_ms(lambda _: repo.json("ingest"), RUNS)
    pushes = []
    for run in range(RUNS):
        repo.commit(dict.fromkeys(wikis.commit_paths(f"push{run}", pages), wikis.code(run + 1)))
        pushes.append(seconds(repo.json, "ingest", "--strict") * 1000)
    yield "`ingest`, five files", sorted(pushes)[RUNS // 2]
    yield "`check`, five files", median_ms(lambda _: repo.json("check", "--base", "HEAD~"), RUNS)
    slug = repo.json("list", "--pending", "--limit", "1")["pages"][0]["slug"]
    yield "`list --pending`", median_ms(lambda _: repo.run("list", "--pending"), RUNS)
    yield "`show`, with the diff", median_ms(lambda _: repo.run("show", slug), RUNS)
    yield "`brief`", median_ms(lambda _: repo.json("brief", slug), RUNS)
    yield "`judge --dry-run`, the queue", seconds(repo.json, "judge", "--dry-run") * 1000
    yield "`audit`", seconds(repo.json, "audit") * 1000
    yield "`search`", median_ms(lambda run: repo.run("search", question(run)), RUNS)


def operations(call, name, pages):
    def flag(run):
        call(TRIPWIRE, file_paths=wikis.commit_paths(f"{name}{run}", pages), commit=f"{name}{run}")

    def archive(run):
        assert call(ARCHIVE, **submission(question(f"{name}{run}")))["filesystem"] == "committed"

    def verify(run):
        call("wiki_review", slug=pending[run]["slug"], revision=pending[run]["revision"], decision="verify")

    def propose(run):
        page = call("wiki_get_page", slug=pending[RUNS + run]["slug"])["page"]
        edits = [{"old": "See `", "new": "Also see `"}]
        arguments = {"slug": page["slug"], "revision": page["revision"], "verdict": "wrong", "reason": "Short."}
        return seconds(call, "wiki_propose", edits=edits, **arguments) * 1000

    def decide(decision, later, run):
        page = pending[RUNS + run]
        call("wiki_review", slug=page["slug"], revision=page["revision"] + later, decision=decision)

    yield "flag five files", median_ms(flag, RUNS)
    yield "archive", median_ms(archive, RUNS)
    yield "search", median_ms(lambda run: call("wiki_search", query=question(f"search{name}{run}")), RUNS)
    yield "get a page", median_ms(lambda run: call("wiki_get_page", slug=f"page{run}"), RUNS)
    yield "list pending", median_ms(lambda _: call("wiki_list_pages", pending=True), RUNS)
    pending = [page for page in call("wiki_list_pages", pending=True)["pages"] if page["slug"].startswith("page")]
    yield "verify", median_ms(verify, RUNS)
    yield "propose", sorted(map(propose, range(RUNS)))[RUNS // 2]
    yield "accept", median_ms(partial(decide, "accept", 0), RUNS)
    yield "undo", median_ms(partial(decide, "undo", 1), RUNS)


def mcp_caller(url):
    session = requests.Session()
    session.headers.update({"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": "2025-11-25"})

    def call(tool, **arguments):
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        return session.post(f"{url}/mcp", json=message, timeout=60).json()["result"]["structuredContent"]

    return call


def review_page(repo, query):
    port, slug = processes.free_port(), repo.json("list", "--pending", "--limit", "1")["pages"][0]["slug"]
    command = [BIBWIKI, "review", "--no-browser", "--port", str(port)]
    with processes.listening(command, port, cwd=repo.root, env=os.environ | repo.settings):
        for name, route in {"queue": "", "a page": f"page/{slug}", "search": f"?q={quote(query)}"}.items():
            url = f"http://127.0.0.1:{port}/{route}"
            yield name, median_ms(lambda _, url=url: requests.get(url, timeout=60).raise_for_status(), RUNS)


def measure(settings, pages):
    with tempfile.TemporaryDirectory() as folder, GitHub() as github, Anthropic() as claude:
        settings |= github.settings | claude.settings
        repo = Checkout(Path(folder) / "repo", settings)
        github.files = {file["path"]: file["content"] for file in wikis.files(pages)}
        yield from (("Command", *result) for result in command_line(repo, pages))
        with processes.function(ARCHIVE, settings) as function:
            yield from (("HTTP", *result) for result in operations(caller(function.url), "http", pages))
            yield from (("MCP", *result) for result in operations(mcp_caller(function.url), "mcp", pages))
        yield from (("Review page", *result) for result in review_page(repo, question(0)))


def main(cases):
    table = defaultdict(list)
    for case in cases:
        kind, pages = case.split(":")
        # An emulator of its own, since it slows down as it fills.
        with stores() as new_store:
            for interface, feature, ms in measure(new_store(kind), int(pages)):
                table[interface, feature].append(f"{ms:,.0f}")
    heading("Interface", "Milliseconds", *cases)
    for name, cells in table.items():
        row(*name, *cells)


if __name__ == "__main__":
    main(sys.argv[1:] or ["sqlite:100", "sqlite:10000", "firestore:100", "firestore:10000"])
