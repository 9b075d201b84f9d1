"""Naming a page by its path."""

import pytest

from tests.support import WIKI, page_text


@pytest.fixture
def shop(repo):
    pages = {f"{WIKI}/jobs/retry.md": page_text("a.py"), f"{WIKI}/b.md": page_text("a.py", slug="billing")}
    repo.commit({**pages, f"{WIKI}/c.md": page_text("a.py", slug="b"), "a.py": "x = 1\n"})
    repo.json("ingest")
    repo.commit({"a.py": "x = 2\n"})
    repo.json("ingest")
    return repo


@pytest.mark.parametrize(("path", "slug"), [("jobs/retry.md", "jobs--retry"), ("b.md", "billing"), ("c.md", "b")])
def test_a_path_stands_for_its_pages_slug(shop, path, slug):
    page = shop.json("show", f"./{WIKI}/{path}:3")["page"]
    assert page["slug"] == slug
    assert shop.json("brief", page["path"]) == shop.json("brief", slug)
    assert shop.json("log", page["path"]) == shop.json("log", slug)

    shop.json("verify", "--revision", str(page["revision"]), page["path"])
    assert {page["slug"] for page in shop.json("list", "--pending")["pages"]} == {"jobs--retry", "billing", "b"} - {
        slug
    }


def test_a_path_with_no_page_is_named(shop):
    done = shop.run("show", "docs/none.md")
    assert (done.returncode, "no page at docs/none.md" in done.stderr) == (1, True)


def test_a_bare_name_means_only_the_file_in_the_current_folder(shop):
    shop.root /= f"{WIKI}/jobs"
    assert shop.json("show", "retry.md")["page"]["slug"] == "jobs--retry"
    assert shop.json("show", f"{WIKI}/c.md")["page"]["slug"] == "b"
    assert f"no page at {WIKI}/jobs/c.md" in shop.run("show", "c.md").stderr


def test_a_list_gives_the_verdict_on_a_flag(shop, local):
    local.call("wiki_propose", slug="b", revision=local.page("b")["revision"], verdict="right", reason="It holds.")
    lines = shop.run("list", "--pending").stdout.splitlines()
    assert [line.split()[0] for line in lines if "judged right" in line] == ["b"]
