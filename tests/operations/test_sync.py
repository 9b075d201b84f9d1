import pytest

from tests.hostile import ALIAS_BOMB
from tests.support import WIKI, page_text


def counts(reply):
    return [reply[name] for name in ("created", "updated", "unchanged", "removed")]


def test_a_sync_counts_what_it_did_and_can_be_repeated(app):
    assert counts(app.sync({"a": page_text(), "dir/b": page_text(), "c": page_text(slug="named")})) == [3, 0, 0, 0]
    changes = {"pages": {"a": page_text(), "dir/b": page_text("b.py")}, "removed": ["c", "unknown"]}

    assert counts(app.sync(**changes)) == [0, 1, 1, 1]
    assert counts(app.sync(**changes)) == [0, 0, 2, 0]
    assert (app.slugs(status="active"), app.slugs(status="retired")) == (["a", "dir--b"], ["named"])


CLEAN = "---\ntitle: Ação\nsources:\n  - a.py\n  - b.py\n---\n\nText.\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        "\n\n" + CLEAN.replace("---", "---  "),
        "---\nTitle: Ação\nCode-Paths: a.py\nrelatedFiles: [b.py, null, '']\n---",
        "---\ntitle: Ação\nsources: a.py, b.py\n---\n",
        "---\ntitle: Ação\nsources: |\n  a.py\n  b.py\n...\n",
        "---\ntitle: Ação\nsources: [a.py]\nsources: [b.py]\n---\n",
        "---\nsources: [{Type: File, Path: a.py}, {resource: b.py}, {type: web, url: 'https://x'}]\n---\n# Ação\r\n",
        "---\ntitle: Ação\nmine: &paths [a.py, b.py]\ncode_refs: *paths\n---\n",
        "---\ntitle: Ação\nwatches: [a.py, b.py]\n---\n",
        "---\ntitle: Ação\napplyTo: 'a.py,b.py'\n---\n",
        "---\ntitle: Ação\ndescription: Rules: all\nglobs: a.py, !c.py, b.py\n---\n",
        "---\ntitle: Ação\nmeta:\n  code_paths: [a.py, b.py]\n---\n",
        "---\ntitle: Ação\nsources:\n  - a.py: the parser\n  - {title: A book}\n  - file: b.py\n---\n",
        "---\ntitle: Ação\nsources:\n  - a.py, b.py\n---\n",
        "---\ntitle: Ação\nsources:\n  - a.py and b.py\n---\n",
        "---\nsources: a.py b.py\n---\n```sh\n# A comment\n```\n# Ação",
        '+++\r\ntitle = "Ação"\r\ndate = 2026-01-01\r\n[params]\r\nsources = ["a.py", "b.py"]\r\n+++\r\n',
        f"---\ntitle: Ação\n{ALIAS_BOMB}sources: [a.py, *a60, b.py]\n---\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(local, text):
    local.but(WIKI_SOURCE_KEYS="other, Watches").sync({"a": text})

    page = local.page("a")
    assert page["title"] == "Ação"
    assert [source["ref"] for source in page["sources"] if source["type"] == "code"] == ["a.py", "b.py"]


def test_saving_with_other_line_ends_is_no_change(local):
    local.sync({"a": CLEAN})

    assert counts(local.sync({"a": "\ufeff" + CLEAN.replace("\n", "\r\n")})) == [0, 0, 1, 0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("---\nslug: a\ntitle: Note: this\n---\n", "line 3"),
        ("---\nsources:\n  - [id]/a.py\n---\n", "quote"),
        ("---\nsources:\n\t- a.py\n---\n", "spaces"),
        ("---\nsources: [a.py]\n", "closing"),
        ("---\nsources:[a.py]\n---\n", "key: value"),
        ("+++\nsources = [a.py]\n+++\n", "TOML"),
        (f"+++\nx = {'[' * 9_000}\n+++\n", "nest"),
        (f"+++\n{'a.' * 20_000}a = 1\n+++\n", "20,000 characters"),
        ("---\nstatus: [draft]\n---\n", "single value"),
        ("-\0-\0-\0", "UTF-8"),
        ("caf\udce9", "UTF-8"),
        ("x" * 500_001, "500,000 bytes"),
        (page_text(*map(str, range(1001))), "1,000 citations"),
        (page_text("x" * 1001), "1,000 bytes"),
        (page_text("{a,b}" * 30), "alternatives"),
        (page_text("{1..999999999}"), "alternatives"),
        (f"---\nx: {'[' * 200_000}\n---\n", "nest"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_bad_file_is_a_problem_and_its_last_good_version_stays_watched(local, text, cause):
    local.sync({"a": page_text("a.py")})

    reply = local.sync({"a": text, "b": page_text()})

    assert [problem["path"] for problem in reply["problems"]] == [f"{WIKI}/a.md"]
    assert cause in reply["problems"][0]["cause"]
    assert (reply["created"], local.flag("a.py")["page_slugs"]) == (1, ["a"])


@pytest.mark.parametrize("path", ["README.md", f"{WIKI}/a.txt", f"{WIKI}/../wiki/a.md", f"/{WIKI}/a.md"])
def test_a_file_outside_the_wiki_is_a_problem(local, path):
    assert "WIKI_DIR" in local.call("wiki_sync", files=[{"path": path, "content": ""}])["problems"][0]["cause"]


@pytest.mark.parametrize(
    ("word", "status"),
    [("DRAFT", "draft"), ("Superseded", "retired"), ("historical", "retired"), ("no", "active"), ("", "active")],
)
def test_statuses_match_in_any_case(local, word, status):
    local.sync({"a": page_text(Status=word)})

    assert local.page("a")["status"] == status


def test_a_page_whose_slug_is_taken_gets_one_of_its_own_and_keeps_it(app):
    app.sync({"m": page_text(slug="s", body="First.")})

    own = app.sync({"a": page_text(slug="s")})["own_slugs"][f"{WIKI}/a.md"]

    assert counts(app.sync({"a": page_text(slug="s"), "m": page_text(slug="s", body="First.")})) == [0, 0, 2, 0]
    assert "First." in app.page("s")["content"]
    app.sync({"a": page_text(slug="s"), "m": page_text(slug="t")})
    assert app.slugs(status="active") == [own, "t"]


@pytest.mark.parametrize(("name", "slug"), [("é/" * 150 + "a", ""), ("a", "__a__"), ("a", "é" * 101)])
def test_a_page_whose_slug_would_be_unusable_gets_a_stable_one(local, name, slug):
    pages = {name + ending: page_text("a.py", slug=slug) for ending in "12"}

    assert (counts(local.sync(pages)), counts(local.sync(pages))) == ([2, 0, 0, 0], [0, 0, 2, 0])
    assert local.flag("a.py")["marked"] == 2


def test_an_old_checkout_cannot_undo_a_decision_but_an_edit_can(app, github):
    reply = app.archive()
    slug, as_drafted = reply["slug"], github.files[reply["path"]]
    app.decide(slug, "approve")

    assert counts(app.sync({slug: as_drafted})) == [0, 0, 1, 0]
    assert app.page(slug)["status"] == "active"
    app.sync({slug: as_drafted.replace("status: draft", "status: deprecated")})
    assert app.page(slug)["status"] == "retired"
    app.sync({slug: as_drafted.replace("status: draft\n", "")})
    assert app.page(slug)["status"] == "active"


def test_an_edit_clears_no_flag_and_activates_a_noted_draft_as_pending(app):
    app.sync({"a": page_text("a.py"), "d": page_text("a.py", status="draft")})
    app.flag("a.py")

    app.sync({"a": page_text("b.py", body="Rewritten."), "d": page_text("a.py", status="active")})

    assert app.slugs(pending=True) == ["a", "d"]


def test_a_removal_touches_only_a_page_that_a_sync_has_seen(local):
    slug = local.archive()["slug"]

    assert local.sync(removed=[slug])["removed"] == 0
    assert local.page(slug)["status"] == "draft"


@pytest.mark.parametrize(
    ("steps", "slug"),
    [
        ([{"removed": ["old"]}, {"pages": {"old": page_text("a.py")}}], "old"),
        ([{"removed": ["old"], "pages": {"new": page_text("a.py", slug="old")}}], "old"),
        ([{"removed": ["old"], "pages": {"new": page_text("a.py")}}], "new"),
        ([{"pages": {"old": page_text("a.py", slug="new")}}], "new"),
    ],
)
def test_a_page_that_returns_or_is_renamed_keeps_its_flag_and_history(app, steps, slug):
    app.sync({"old": page_text("a.py")})
    app.flag("a.py", commit="c1")

    for step in steps:
        app.sync(**step)

    assert app.slugs(status="active") == app.slugs(pending=True) == [slug]
    assert app.page(slug)["changes"][0]["commit"] == "c1"
    assert "lint" in [entry["operation"] for entry in app.log(slug=slug)]


def test_the_largest_request_is_written_in_several_batches(app):
    body = " ".join(f"w{n}" for n in range(60_000))

    assert app.sync({f"p{n}": page_text(body=body) for n in range(19)})["created"] == 19
    assert body in app.page("p18")["content"]


@pytest.mark.parametrize("by", ["path", "slug"])
def test_a_page_renamed_back_keeps_the_flag_that_it_got_meanwhile(local, by):
    def rename(old, new):
        local.sync({new: page_text("a.py")}, [old]) if by == "path" else local.sync({"x": page_text("a.py", slug=new)})

    rename("none", "a")
    rename("a", "b")
    local.flag("a.py")
    rename("b", "a")

    assert local.slugs(status="active") == local.slugs(pending=True) == ["a"]


def test_a_successor_does_not_inherit_a_status_that_only_the_old_file_gave(local):
    local.sync({"old": page_text("a.py", status="deprecated")})

    local.call("wiki_sync", files=[{"path": f"./{WIKI}/v2.md", "content": "", "renamed_from": f"{WIKI}/old.md"}])

    assert local.slugs(status="active") == ["v2"]


def test_a_rename_is_followed_when_its_paths_start_with_a_dot(local):
    local.sync({"old": page_text("a.py")})
    local.flag("a.py")

    file = {"path": f"./{WIKI}/new.md", "content": page_text("b.py"), "renamed_from": f"./{WIKI}/old.md"}
    local.call("wiki_sync", files=[file])

    assert local.slugs(status="active") == local.slugs(pending=True) == ["new"]


def test_a_sync_of_an_earlier_decisions_commit_does_not_undo_one_that_is_still_due(local, github):
    reply = local.archive()
    local.decide(reply["slug"], "approve")
    local.but(GH_PAT="").decide(reply["slug"], "retire")

    local.sync({reply["slug"]: github.files[reply["path"]]})

    assert (local.page(reply["slug"])["status"], local.call("wiki_retry")["committed"]) == ("retired", 1)


def test_an_exported_page_is_recognised_after_a_tool_rewrote_its_front_matter(local):
    offline = local.but(GH_PAT="")
    slug = offline.archive()["slug"]
    text = local.page(slug)["content"]
    offline.decide(slug, "approve")
    local.flag("src/tenant.py")

    local.sync({slug: text.replace("created:", "date:")})

    assert (local.slugs(pending=True), local.log()[0]["action"]) == ([slug], "sync")


def test_a_decision_that_is_still_due_follows_its_file_to_a_new_name(local, github):
    text = page_text(status="draft")
    local.sync({"old": text})
    local.but(GH_PAT="").decide("old", "approve")
    github.files[f"{WIKI}/new.md"] = text

    local.call("wiki_sync", files=[{"path": f"{WIKI}/new.md", "content": text, "renamed_from": f"{WIKI}/old.md"}])

    assert local.call("wiki_retry")["remaining"] == 0
    assert github.files == {f"{WIKI}/new.md": page_text(status="active")}


@pytest.mark.parametrize("told", [True, False], ids=["by renamed_from", "by its text"])
@pytest.mark.parametrize("known", [True, False], ids=["to a name in use", "to a new name"])
def test_a_flag_follows_its_text_when_the_old_name_is_used_again_at_once(app, told, known):
    stale = page_text("a.py", body="Stale.")
    app.sync({"auth": stale} | ({"legacy": page_text("c.py")} if known else {}))
    app.flag("a.py", commit="c1")
    moved = {"content": f"{stale}More.", "renamed_from": f"{WIKI}/auth.md"} if told else {"content": stale}
    files = [{"path": f"{WIKI}/legacy.md", **moved}, {"path": f"{WIKI}/auth.md", "content": page_text("b.py")}]

    for _ in range(2):
        app.call("wiki_sync", files=files)

    page = app.page("legacy")
    assert (page["verification_pending"], [note["commit"] for note in page["changes"]]) == (True, ["c1"])


def test_a_copy_of_a_flagged_page_starts_clean(local):
    local.sync({"a": page_text("a.py")})
    local.flag("a.py")

    local.sync({"a": page_text("a.py"), "b": page_text("a.py")})

    assert local.slugs(pending=True) == ["a"]


def test_an_archived_file_that_is_moved_and_edited_before_any_sync_is_still_its_page(local):
    slug = local.but(GH_PAT="").archive()["slug"]

    assert local.sync({"faq/tenants": local.page(slug)["content"] + "One more line.\n"})["problems"] == []

    page = local.page(slug)
    assert (page["path"], page["commit_due"]) == (f"{WIKI}/faq/tenants.md", False)
    assert page["content"].endswith("One more line.\n")


def test_syncing_a_rename_again_does_not_bring_a_verified_flag_back(local):
    local.sync({"a": page_text("a.py")})
    local.flag("a.py")
    moved = {"path": f"{WIKI}/legacy.md", "content": page_text("a.py"), "renamed_from": f"{WIKI}/a.md"}
    local.call("wiki_sync", files=[moved, {"path": f"{WIKI}/a.md", "content": "New."}])
    local.decide("legacy", "verify")

    local.call("wiki_sync", files=[moved, {"path": f"{WIKI}/a.md", "content": "Newer."}])

    assert local.slugs(pending=True) == ["a"]


@pytest.mark.parametrize("name", ["p00", "p20", "p39"])
def test_a_page_that_takes_another_slug_in_a_large_sync_leaves_its_old_one(app, name):
    app.sync({name: page_text(slug="old")})

    assert counts(app.sync({f"p{number:02}": page_text() for number in range(40)})) == [40, 0, 0, 1]
    assert app.slugs(status="retired") == ["old"]
