"""The index that spares `check` from reading every page."""

import shutil

import pytest

from tests.support import WIKI, page_text


@pytest.mark.parametrize(
    ("ref", "changed"),
    [("src/a.py", "src/a.py"), ("src", "src/a.py"), ("src", "src/new/b.py"), ("src/**/*.go", "src/new/b.go")],
)
def test_a_page_that_is_already_indexed_is_flagged(repo, ref, changed):
    repo.commit({f"{WIKI}/cites.md": page_text(ref), f"{WIKI}/other.md": page_text("src/z.py")})
    repo.commit({"src/a.py": "a = 1", "src/z.py": "z = 1"})
    repo.json("check", "--base", "HEAD")
    repo.commit({changed: "a = 2"})

    assert [page["slug"] for page in repo.json("check", "--base", "HEAD~")["pages"]] == ["cites"]


def test_a_cited_page_that_comes_or_goes_changes_what_is_missing(repo):
    repo.commit({f"{WIKI}/cites.md": page_text(f"{WIKI}/plan.md")})

    def missing_after(plan):
        repo.commit({f"{WIKI}/plan.md": plan})
        return [defect["ref"] for defect in repo.json("check", "--base", "HEAD")["missing"]]

    assert len(repo.json("check", "--base", "HEAD")["missing"]) == 1
    assert missing_after(page_text()) == []
    assert missing_after(None) == [f"{WIKI}/plan.md"]


def test_a_name_comes_to_mean_a_file_when_its_namesake_among_the_pages_goes(repo):
    notes = f"{WIKI}/old/notes.md"
    repo.commit({f"{WIKI}/cites.md": page_text(body="See `old/notes.md`."), notes: page_text(), "a/old/notes.md": "1"})
    repo.json("check", "--base", "HEAD")
    repo.commit({notes: None})
    repo.json("check", "--base", "HEAD")
    repo.commit({"a/old/notes.md": "2"})

    assert [page["slug"] for page in repo.json("check", "--base", "HEAD~")["pages"]] == ["cites"]


def test_a_large_wiki_gives_the_same_report_on_its_first_run_and_from_the_index(repo):
    pages = {f"{WIKI}/{n}.md": page_text(f"src/{n % 7}.py#a", f"src/{n % 5}.py#b") for n in range(200)}
    repo.commit(pages | {f"{WIKI}/broken.md": "---\nopen"} | {f"src/{n}.py": "c = 1" for n in range(6)})
    repo.json("check", "--base", "HEAD")
    repo.commit({"src/3.py": "c = 2"})

    indexed = repo.json("check", "--base", "HEAD~")
    shutil.rmtree(repo.root / ".git/bibwiki")

    assert indexed == repo.json("check", "--base", "HEAD~")
    assert (len(indexed["pages"]), len(indexed["problems"])) == (63, 1)


def test_an_edit_or_a_deletion_changes_which_symbols_are_missing(repo):
    repo.commit({f"{WIKI}/cites.md": page_text("src/a.py#total")})

    def causes_after(code):
        repo.commit({"src/a.py": code})
        return [defect["cause"] for defect in repo.json("check", "--base", "HEAD")["missing"]]

    assert causes_after("total = 1") == []
    assert causes_after("other = 1") == ["no such symbol"]
    assert causes_after("total = 1") == []
    assert causes_after(None) == ["no such file"]


def test_a_folder_that_the_text_names_flags_an_indexed_page_only_by_going(repo):
    repo.commit({f"{WIKI}/cites.md": page_text(body="See `src/jobs/`."), "src/jobs/a.py": "a = 1", "src/b.py": ""})
    repo.json("check", "--base", "HEAD")

    def flagged_after(code):
        repo.commit({"src/jobs/a.py": code})
        return [page["slug"] for page in repo.json("check", "--base", "HEAD~")["pages"]]

    assert flagged_after("a = 2") == []
    assert flagged_after(None) == ["cites"]
