import json
from contextlib import suppress
from itertools import count

import pytest

from handlers import api, config
from handlers.checkout.commands.ingest import ingest
from handlers.checkout.git.repository import Git
from handlers.client.client import Client
from handlers.errors import Unavailable
from tests import processes
from tests.processes import ARCHIVE, TRIPWIRE
from tests.standins.server import Reply, StandIn
from tests.support import ANSWER, WIKI, Checkout, page_text


def page(name):
    return f"{WIKI}/{name}.md"


def code(number):
    return f"def price():\n    return {number}\n"


@pytest.fixture
def watched(repo):
    """Two pages and their code, already ingested."""
    repo.commit({page("a"): page_text("a.py"), page("b"): page_text("b.py"), "a.py": code(1), "b.py": "b = 1\n"})
    assert repo.json("ingest")["created"] == 2
    return repo


def clone(repo, name, *options):
    return Checkout(repo.root.parent / name, repo.settings | {"CI": "true"}, repo.root, *options)


def ingest_with(repo, local, before_call):
    """An ingest in this process, so that something can happen between its calls."""

    def send(operation, request):
        before_call(operation.name, request.model_dump(exclude_unset=True))
        return api.run(local.function.wiring, operation, request)

    return ingest(Git(repo.root), config.load(repo.settings), Client(send), None, lambda steps, _: steps)


def test_the_whole_loop_with_git_and_running_functions(app, github, tmp_path):
    tokens = {name: {"WIKI_API_TOKEN": f"for-{name}"} for name in (ARCHIVE, TRIPWIRE)}
    with (
        processes.function(ARCHIVE, app.settings | tokens[ARCHIVE]) as archive,
        processes.function(TRIPWIRE, app.settings | tokens[TRIPWIRE]) as tripwire,
    ):
        repo = Checkout(tmp_path / "repo", tokens[ARCHIVE] | {"WIKI_URL": archive.url})
        ci = tokens[TRIPWIRE] | {"WIKI_URL": tripwire.url, "CI": "true"}
        repo.commit({"a.py": code(1)})
        repo.json("ingest", **ci)

        slug = repo.json("archive", "--question", "Why?", "--answer", ANSWER, "--source", "a.py#price")["slug"]
        repo.commit(github.files)
        assert repo.json("ingest", **ci)["unchanged"] == 1
        assert repo.run("approve", slug, stdin="y\n").returncode == 0
        repo.commit(github.files)
        changed = repo.commit({"a.py": code(2)})
        assert repo.json("ingest", **ci)["page_slugs"] == [slug]

        (pending,) = repo.json("list", "--pending", **ci)["pages"]
        shown = repo.run("show", slug).stdout
        assert f"a.py changed in {changed[:8]}; cited as a.py#price; affects price" in shown
        assert "-    return 1\n+    return 2" in shown
        assert repo.json("verify", slug, "--revision", str(pending["revision"]))["ok"]
        status = repo.json("status")
        assert (status["counts"]["pending"], status["uncommitted"], status["last_commit"]) == (0, 0, changed)


def test_a_first_run_flags_nothing_unless_given_a_start(repo):
    start = repo.commit({page("a"): page_text("a.py"), "a.py": code(1)})
    repo.commit({"a.py": code(2)})

    assert repo.json("ingest")["marked"] == 0
    assert "nothing new" in repo.json("ingest")["skipped"]
    assert repo.json("ingest", "--since", start)["page_slugs"] == ["a"]
    assert repo.json("ingest", "--since", start, WIKI_DB=str(repo.root.parent / "new.db"))["page_slugs"] == ["a"]


def test_a_run_catches_up_and_judges_new_pages_and_citations_from_their_own_commit(watched):
    watched.commit({"a.py": code(2)})
    watched.commit({page("early"): page_text("c.py"), "c.py": "c = 1\n"})
    watched.commit({page("late"): page_text("c.py", "a.py"), "c.py": "c = 2\n"})
    watched.commit({page("b"): page_text("b.py", "c.py", "d.py"), "d.py": "d = 1\n"})

    assert watched.json("ingest")["page_slugs"] == ["a", "early"]


def test_a_citation_added_early_in_a_catch_up_is_flagged_by_later_commits(watched):
    watched.commit({page("b"): page_text("b.py", "a.py")})
    watched.commit({"a.py": code(2)})

    assert watched.json("ingest")["page_slugs"] == ["a", "b"]


def test_editing_a_page_or_its_citations_clears_nothing(watched):
    watched.commit({"a.py": None, page("a"): page_text("b.py", body="Rewritten.")})
    assert watched.json("ingest")["page_slugs"] == ["a"]

    watched.commit({page("a"): page_text(body="Again.")})
    watched.json("ingest")
    assert watched.json("show", "a")["page"]["priority"] == "high"


def test_a_trailer_clears_the_flag_and_only_later_changes_set_it_again(watched, local):
    watched.commit({"a.py": code(2), "b.py": "b = 2\n"})
    watched.json("ingest")

    watched.commit({"a.py": code(3)}, "Rewrite\n\nWiki-Verified: a, b\nwiki-verified: typo")
    later = watched.commit({"b.py": "b = 3\n"}, "Say Wiki-Verified: b in prose")
    outcome = watched.json("ingest")

    assert (outcome["verified"], outcome["page_slugs"]) == (["a", "b"], ["b"])
    assert outcome["warnings"] == ["Wiki-Verified names no page: typo"]
    assert local.slugs(pending=True) == ["b"]
    assert [note["evidence"][0]["commits"] for note in local.page("b")["changes"]] == [[later]]


def test_a_trailer_on_a_branch_does_not_vouch_for_what_main_did_meanwhile(watched, local):
    watched.git("switch", "--create", "side")
    watched.commit({"b.py": "b = 2\n"}, "Check\n\nWiki-Verified: a\nWiki-Verified: b")
    watched.git("switch", "main")
    watched.commit({"a.py": code(2)})
    watched.json("ingest")
    watched.git("merge", "side", "--message", "Merge")

    watched.json("ingest")

    assert local.slugs(pending=True) == ["a"]


def test_renames_flag_both_names_unless_the_citation_follows(watched, local):
    watched.commit({page("new"): page_text("año/"), page("follows"): page_text("a.py")})
    watched.json("ingest")

    watched.commit({"a.py": None, "año/日 本\n.py": code(1)})
    watched.commit({page("follows"): page_text("año/日 本\n.py")})

    assert watched.json("ingest")["page_slugs"] == ["a", "new"]
    (moved,) = local.page("a")["changes"][0]["evidence"]
    assert (moved["kind"], moved["renamed_to"]) == ("moved", "año/日 本\n.py")


def test_formatting_reverts_own_pages_and_excluded_paths_are_quiet(watched):
    watched.commit({page("all"): page_text("**")})
    watched.json("ingest")

    watched.commit({"a.py": "# Why.\r\n" + code(1), "b.py": "b = 2\n", "harness/x": "x", ".github/scripts/bib_a": "x"})
    watched.commit({"b.py": "b = 1\n", page("a"): page_text("a.py", body="Edited.")})

    outcome = watched.json("ingest", WIKI_EXCLUDE=".github/scripts/bib_,\n harness/")
    assert (outcome["marked"], outcome["updated"]) == (0, 1)


def test_a_renamed_page_keeps_its_flag_and_a_deleted_one_retires(watched, local):
    text = page_text("a.py", body=ANSWER)
    watched.commit({page("a"): text, "a.py": code(2)})
    watched.json("ingest")

    watched.commit({page("a"): None, page("deep/z"): f"{text}One more line.\n", page("b"): None})
    watched.json("ingest")

    assert local.slugs(status="active") == local.slugs(pending=True) == ["deep--z"]


def test_files_as_people_save_them_go_in_or_are_named(repo, local):
    text = page_text("a.py", title="Café")
    saved = {"crlf.md": text.replace("\n", "\r\n"), "bom.MD": "\ufeff" + text, "x.mdx": text, "bare.md": "Text."}
    bad = {"ansi.md": text.encode("cp1252"), "utf16.md": text.encode("utf-16"), "huge.md": "é" * 5_000_000}
    bad["colon.md"] = page_text("a.py", title="Note: this")
    repo.commit({f"{WIKI}/{name}": content for name, content in (saved | bad).items()})

    done = repo.run("ingest", "--strict")

    assert done.returncode == repo.run("ingest", "--strict").returncode == 1
    for name, cause in [("ansi", "UTF-8"), ("utf16", "UTF-8"), ("huge", "500,000 bytes"), ("colon", "line 2")]:
        assert any(page(name) in line and cause in line for line in done.stderr.splitlines())
    repo.commit({"a.py": "", page("colon"): text})
    outcome = repo.json("ingest")
    assert outcome["page_slugs"] == ["bom", "colon", "crlf", "x"]
    assert (len(outcome["problems"]), len(local.slugs())) == (3, 5)


def test_a_second_file_that_asks_for_a_slug_gets_its_own_and_can_be_decided_on(watched, local):
    watched.commit({page("z"): page_text("z.py", slug="a", body=ANSWER)})
    assert watched.json("ingest")["problems"] == []
    (own,) = set(local.slugs()) - {"a", "b"}

    watched.json("retire", own, "--revision=1")

    assert (watched.json("export")["written"], local.page("a")["status"]) == ([page("z")], "active")


def test_a_new_setting_syncs_every_page_again_and_the_folder_is_remembered(repo, local):
    repo.commit({"docs/a.md": "---\nwatches: a.py\n---\n"})
    assert "WIKI_DIR" in repo.run("ingest").stderr
    assert repo.json("ingest", WIKI_DIR="docs")["uncited"] == 1
    repo.commit({"a.py": ""})

    assert repo.json("ingest", WIKI_SOURCE_KEYS="watches")["page_slugs"] == ["a"]
    assert repo.json("archive", "--question=Why?", "--answer=So.", "--skip-triage")["path"].startswith("docs/")
    wrong = repo.run("ingest", WIKI_DIR="doc")
    assert (wrong.returncode, "WIKI_DIR" in wrong.stderr, local.slugs(status="active")) == (1, True, ["a"])


def test_a_wiki_that_moves_fails_until_it_is_followed_and_misses_nothing(watched, local):
    watched.git("mv", WIKI, "wiki")
    watched.commit({"a.py": code(2)})

    assert (watched.run("ingest").returncode, local.slugs(status="retired")) == (1, [])
    assert watched.json("ingest", WIKI_DIR="wiki")["page_slugs"] == ["a"]


def test_a_page_renamed_and_then_rewritten_is_still_the_same_page(watched, local):
    watched.commit({"a.py": code(2)})
    watched.git("mv", page("a"), page("z"))
    watched.commit()
    watched.commit({page("z"): page_text("a.py", body=ANSWER)})

    watched.json("ingest")

    assert local.slugs(pending=True) == ["z"]


def test_a_squashed_trailer_is_ignored_with_a_warning(watched):
    watched.git("switch", "--create", "side")
    watched.commit({"a.py": code(2)}, "Check\n\nWiki-Verified: a")
    watched.git("switch", "main")
    watched.git("merge", "--squash", "side")
    watched.git("commit", "--no-edit")
    watched.git("config", "i18n.logOutputEncoding", "UTF-16")

    assert "is ignored" in watched.run("check", "--base", "HEAD~").stderr
    outcome = watched.json("ingest")
    assert (outcome["page_slugs"], "is ignored" in outcome["warnings"][0]) == (["a"], True)


def test_a_fork_or_another_repository_cannot_write_to_a_shared_wiki(watched, local):
    fork = clone(watched, "fork")
    watched.commit({page("c"): page_text()})
    watched.json("ingest")
    behind = clone(fork, "behind")
    behind.git("fetch", str(watched.root))

    with processes.function(TRIPWIRE, local.settings) as function:
        assert "later commit" in behind.json("ingest", WIKI_URL=function.url, CI="")["skipped"]
        behind.git("remote", "set-url", "origin", "ssh://127.0.0.1:9/someone/shop.git")
        assert "belongs to acme/shop" in behind.run("ingest", "--since=HEAD", WIKI_URL=function.url, GH_REPO="").stderr
    assert local.slugs(status="retired") == []


def test_the_branch_is_found_when_origin_has_no_default_and_an_origin_that_is_down_is_an_outage(watched):
    watched.commit({"a.py": code(2)})
    ci = clone(watched, "ci")
    ci.git("tag", "main")
    watched.git("switch", "--detach")
    assert ci.json("ingest")["page_slugs"] == ["a"]

    ci.git("remote", "set-url", "origin", f"http://127.0.0.1:{processes.free_port()}/acme/shop.git")
    assert [ci.run("ingest", *options).returncode for options in ([], ["--strict"])] == [0, 1]


def test_a_shallow_clone_fetches_what_it_needs(watched):
    watched.commit({page("c"): page_text("c.py"), "c.py": "c = 1\n", "a.py": code(2)})
    for _ in range(55):
        watched.git("commit", "--allow-empty", "--message", "Nothing")

    assert clone(watched, "ci", "--depth=1").json("ingest")["page_slugs"] == ["a"]


@pytest.mark.parametrize("old_tip_is_gone", [False, True])
def test_a_force_push_flags_the_difference(watched, local, old_tip_is_gone):
    start = watched.git("rev-parse", "HEAD")
    watched.commit({"a.py": code(2), page("dropped"): page_text()})
    watched.json("ingest")
    local.decide("a", "verify")
    watched.git("reset", "--hard", start)
    watched.commit({"b.py": "b = 2\n"})
    watched.git("reflog", "expire", "--expire=now", "--all")
    if old_tip_is_gone:
        watched.git("gc", "--quiet", "--prune=now")

    outcome = clone(watched, "ci", "--depth=1").json("ingest")
    assert (outcome["page_slugs"], outcome["removed"]) == (["a", "b"], 1)


def test_a_late_run_ingests_the_tip_and_another_branch_writes_nothing(watched, local):
    watched.commit({page("a"): page_text("a.py", body="Older.")})
    late = clone(watched, "late")
    watched.commit({page("a"): page_text("a.py", body="Newer.")})

    assert late.json("ingest")["commit"] == watched.git("rev-parse", "HEAD")
    offline = clone(watched, "offline")
    offline.git("remote", "remove", "origin")
    offline.git("reset", "--hard", "HEAD~")
    assert "later commit" in offline.json("ingest")["skipped"]
    watched.git("switch", "--create", "feature")
    watched.commit({"a.py": code(2)})
    assert "bibwiki check" in watched.json("ingest")["skipped"]
    assert (local.slugs(pending=True), "Newer." in local.page("a")["content"]) == ([], True)


@pytest.mark.parametrize("overtaken_at", range(1, 5))
def test_a_run_that_is_overtaken_never_rolls_the_wiki_back(watched, local, overtaken_at):
    watched.commit({page("a"): page_text("a.py", body="Older.")}, "Check\n\nWiki-Verified: a")
    slow, calls = clone(watched, "slow"), []

    def overtake(operation, _):
        if len(calls) == overtaken_at:
            watched.commit({page("a"): page_text("a.py", body="Newer."), "a.py": code(2)})
            watched.json("ingest")
        calls.append(operation)

    assert ingest_with(slow, local, overtake).skipped
    assert (local.slugs(pending=True), "Newer." in local.page("a")["content"]) == (["a"], True)
    assert local.call("wiki_status")["last_commit"] == watched.git("rev-parse", "HEAD")


@pytest.mark.parametrize("fails_at", range(1, 6))
def test_the_run_after_a_failed_one_ends_where_a_clean_one_would(watched, local, fails_at):
    start, calls = watched.git("rev-parse", "HEAD"), []
    watched.commit({page("early"): page_text("c.py"), page("b"): page_text("b.py", body="Fleeting."), "c.py": "c = 1"})
    watched.commit({"a.py": code(2), "c.py": "c = 2", page("born"): page_text("d.py"), "d.py": ""})

    def fail(operation, _):
        if len(calls) == fails_at:
            raise Unavailable("down")
        calls.append(operation)

    with pytest.raises(Unavailable):
        ingest_with(watched, local, fail)
    assert local.call("wiki_status")["last_commit"] == start
    watched.commit({page("b"): page_text("b.py")})
    watched.json("ingest")

    assert sorted(local.slugs(pending=True)) == ["a", "early"]
    assert "Fleeting." not in local.page("b")["content"]


class Platform(StandIn):
    def answer(self, request):
        return Reply(200, "<html>Someone else's site</html>")


@pytest.mark.parametrize(
    ("fault", "exit_code"),
    [
        (Reply(0), 0),
        (Reply(503, {"ok": False, "error": {"code": "unavailable", "message": "Firestore is down"}}), 0),
        (Reply(429, "Rate exceeded."), 0),
        (Reply(503, {"ok": False, "error": {"code": "misconfigured", "message": "no database"}}), 1),
        (Reply(401, {"ok": False, "error": {"code": "unauthorized", "message": "send the token"}}), 1),
        (Reply(403, "<html>Forbidden</html>"), 1),
        (Reply(404, "<html>"), 1),
        (None, 1),
    ],
)
def test_only_an_outage_lets_the_pipeline_pass(watched, fault, exit_code):
    with Platform() as platform:
        platform.chaos = lambda: fault
        done = watched.run("ingest", "--json", "--url", platform.url)

        assert (done.returncode, json.loads(done.stdout)["ok"]) == (exit_code, False)
        assert done.stderr.startswith("error" if exit_code else "warning")
        assert watched.run("ingest", "--strict", "--url", platform.url).returncode == 1


def test_the_default_store_serves_a_laptop_but_not_ci(watched):
    assert "WIKI_URL" in watched.run("ingest", CI="true", WIKI_DB="").stderr

    assert watched.json("ingest", WIKI_DB="")["created"] == 2
    assert watched.git("status", "--porcelain") == ""
    watched.root /= WIKI
    assert len(watched.json("list", WIKI_DB="")["pages"]) == 2


def test_more_paths_than_a_call_takes_are_split(watched):
    blob = watched.git("rev-parse", "HEAD:a.py")
    entries = "".join(f"100644 {blob}\tBulk/{n}\n" for n in range(20_001))
    watched.write({"a.py": code(2)})
    watched.git("update-index", "--index-info", stdin=entries)
    watched.git("commit", "--quiet", "--include", "a.py", "--message", "Bulk")

    assert watched.json("ingest")["page_slugs"] == ["a"]


def archived(repo):
    slug = repo.json("archive", "--question=Why?", f"--answer={ANSWER}", "--source=a.py", "--skip-triage")["slug"]
    repo.json("approve", slug, "--revision=1")
    return slug


def test_an_archived_page_is_watched_from_before_its_file_and_through_a_rename(watched, local):
    slug = archived(watched)
    watched.commit({"a.py": code(2)})
    watched.json("export")
    watched.commit()
    watched.commit({page(slug): None, page("tax"): local.page(slug)["content"] + "One more line.\n"})

    assert watched.json("ingest")["problems"] == []
    assert (local.page(slug)["verification_pending"], local.page(slug)["path"]) == (True, page("tax"))


def test_ingesting_an_exported_approval_does_not_undo_a_later_retirement(watched, local):
    slug = archived(watched)
    watched.json("export")
    watched.commit()
    watched.json("retire", slug, "--revision=2")

    watched.json("ingest")

    assert (local.page(slug)["status"], watched.json("export")["written"]) == ("retired", [page(slug)])


def test_a_copy_that_claims_a_slug_does_not_hide_its_holder(watched):
    watched.commit({page("copy"): page_text("a.py", slug="a"), "a.py": code(2)}, "Copy")

    assert watched.json("ingest")["page_slugs"] == ["a"]


def test_a_page_brought_back_early_in_a_push_is_flagged_by_the_rest(watched):
    watched.commit({page("a"): page_text("a.py", status="deprecated")})
    watched.json("ingest")
    watched.commit({page("a"): page_text("a.py", status="active")})
    watched.commit({"a.py": code(2)})

    assert watched.json("ingest")["page_slugs"] == ["a"]


def test_a_page_that_is_renamed_and_broken_at_once_stays_watched(watched, local):
    text = page_text("a.py", body=ANSWER)
    watched.commit({page("a"): text})
    for files in (
        {},
        {page("a"): None, page("z"): text.replace("sources:", "sources")},
        {"a.py": code(2)},
        {page("z"): text},
    ):
        watched.commit(files)
        watched.json("ingest")

    assert (local.slugs(pending=True), local.slugs(status="retired")) == (["z"], ["a"])


def test_names_that_no_store_can_hold_never_block_a_run(watched):
    deep = "/".join(["d" * 200] * 6)
    watched.commit({page("caf\udce9"): page_text(body=ANSWER), page("\udce8"): "", page("d"): page_text("d" * 200)})
    assert len(watched.json("ingest")["problems"]) == 2

    watched.commit({page("caf\udce9"): None, page("\udce8"): None, page("café"): page_text(body=ANSWER), deep: ""})

    outcome = watched.json("ingest")
    assert (outcome["created"], outcome["page_slugs"]) == (1, ["d"])


BROKEN = page_text("c.py", title="a: b")


@pytest.mark.parametrize("name", ["a", "new"])
@pytest.mark.parametrize(("message", "flagged"), [("Change", True), ("Change\n\nWiki-Verified: {}", False)])
def test_a_page_repaired_early_in_a_push_is_flagged_by_the_rest(watched, name, message, flagged):
    watched.commit({page(name): BROKEN, "c.py": code(1)})
    assert watched.json("ingest")["problems"]
    watched.commit({page(name): page_text("c.py")})
    watched.commit({"c.py": code(2)}, message.format(name))

    assert watched.json("ingest")["page_slugs"] == [name] * flagged


def test_a_repaired_page_is_also_flagged_for_what_its_last_good_version_cited(watched):
    watched.commit({page("a"): BROKEN})
    watched.json("ingest")
    watched.commit({page("a"): page_text("b.py"), "a.py": code(2)})

    assert watched.json("ingest")["page_slugs"] == ["a"]


def test_a_repaired_page_gets_one_note_for_one_change(watched, local):
    watched.commit({page("a"): BROKEN})
    watched.json("ingest")
    watched.commit({page("a"): page_text("a.py"), "a.py": code(2)})

    watched.json("ingest")

    assert local.page("a")["changes_total"] == 1


def reuse_a_name(repo):
    repo.commit({page("a"): None, page("legacy"): page_text("a.py")})
    repo.commit({page("a"): page_text("b.py", body=ANSWER)}, "Rewrite\n\nWiki-Verified: a")


@pytest.mark.parametrize("fails_at", [*range(1, 7), None])
@pytest.mark.parametrize("flagged_earlier", [True, False])
def test_a_flag_follows_a_renamed_page_whose_name_is_used_again(watched, local, flagged_earlier, fails_at):
    watched.commit({"a.py": code(2)})
    if flagged_earlier:
        watched.json("ingest")
    reuse_a_name(watched)
    calls = count()

    def fail(*_):
        if next(calls) == fails_at:
            raise Unavailable("down")

    with suppress(Unavailable):
        ingest_with(watched, local, fail)
    watched.json("ingest")

    assert (local.slugs(pending=True), local.page("legacy")["changes_total"]) == (["legacy"], 1)


@pytest.mark.parametrize("flagged_earlier", [True, False])
@pytest.mark.parametrize("old_a_goes_to", ["legacy", "b"])
def test_a_flag_follows_a_page_that_is_renamed_over_another(watched, local, flagged_earlier, old_a_goes_to):
    watched.commit({"b.py": "b = 2\n"})
    if flagged_earlier:
        watched.json("ingest")
    for old, new in [("a", "spare"), ("b", "a"), ("spare", old_a_goes_to)]:
        watched.git("mv", page(old), page(new))
        watched.commit()

    watched.json("ingest")

    assert (local.page("a")["verification_pending"], local.page("a")["changes_total"]) == (True, 1)


def test_an_archived_page_whose_file_comes_and_goes_within_a_push_is_retired(watched, local):
    slug = archived(watched)
    watched.json("export")
    watched.commit({page("scratch"): page_text()})
    watched.commit({page(slug): None, page("scratch"): None})

    assert watched.json("ingest")["removed"] == 1
    assert (local.slugs(), local.slugs(status="retired")) == (["a", "b", slug], [slug])
    assert watched.json("export")["written"] == []


@pytest.mark.parametrize("ingested", [True, False])
def test_a_passing_copy_of_an_archived_file_retires_and_creates_nothing(watched, local, ingested):
    slug = archived(watched)
    watched.json("export")
    watched.commit()
    if ingested:
        watched.json("ingest")
    text = local.page(slug)["content"]
    watched.commit({page(slug): None, page("faq"): text})
    watched.commit({page(slug): text, page("other"): text.replace(slug, "other")})
    watched.commit({page("faq"): None, page("other"): None})

    assert watched.json("ingest")["removed"] == 0
    assert local.slugs() == local.slugs(status="active") == ["a", "b", slug]


def test_a_merge_that_repeats_an_old_deletion_leaves_the_retired_page_alone(watched, local):
    slug = archived(watched)
    watched.json("export")
    watched.commit()
    watched.json("ingest")
    watched.git("branch", "topic")
    watched.commit({page(slug): None})
    watched.json("ingest")
    watched.git("switch", "topic")
    watched.commit({"a.py": code(2)})
    watched.git("merge", "main")
    watched.git("switch", "main")
    watched.git("merge", "--no-ff", "topic")

    assert watched.json("ingest")["page_slugs"] == ["a"]
    assert (local.page(slug)["status"], local.page(slug)["commit_due"]) == ("retired", False)


def test_citations_that_match_no_file_are_listed_and_fail_nothing(watched):
    watched.commit({page("a"): page_text("a.py", "typo.py"), page("c"): page_text("gone.py", status="retired")})

    done = watched.run("ingest", "--strict")

    assert done.returncode == 0
    assert f"Nothing matches 1 citation:\n  {page('a')}: typo.py" in done.stdout


def test_a_reviewer_is_told_of_a_citation_that_a_move_left_behind(watched):
    watched.commit({page("a"): page_text("a.py#price", "*.py")})
    watched.commit({"a.py": None, "c.py": code(1)})
    watched.json("ingest")
    assert "no longer there: a.py#price." in watched.run("show", "a").stdout

    watched.json("fix")
    watched.commit()
    watched.json("ingest")

    assert "no longer there" not in watched.run("show", "a").stdout
