"""What earlier commits say about which pages are edited along with which code."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handlers.checkout.evidence.passages import read_habits
from handlers.checkout.git.repository import Git
from tests.support import WIKI, page_text

KEPT_UP, LEFT_ALONE = f"{WIKI}/z-café.md", f"{WIKI}/a.md"


@pytest.fixture
def shop(repo):
    """Two pages that end up the same. One was edited with each change to the code, and the other with none."""

    def version(number):
        return {"jobs.py": f"sleep({number})\n", KEPT_UP: page_text("jobs.py", body=f"Jobs sleep.{'!' * number}")}

    repo.commit(version(3) | {LEFT_ALONE: page_text("jobs.py", body="Jobs sleep.")})
    for number in (2, 1, 0):
        repo.commit(version(number))
    return repo


def together(root, page, commit="HEAD"):
    return read_habits(Git(root), commit).edited_together(page, ["jobs.py"])


def test_a_page_that_was_edited_with_the_code_ranks_first_in_check_and_in_the_store(shop, local):
    shop.json("ingest")
    shop.commit({"jobs.py": "sleep(9)\n"})
    first, second = shop.json("check", "--base", "HEAD~")["pages"]
    assert (first["path"], second["path"]) == (KEPT_UP, LEFT_ALONE)
    assert first["score"] > 4 * second["score"]
    shop.json("ingest")
    assert [local.page(one["slug"])["score"] for one in (first, second)] == [first["score"], second["score"]]


def test_later_commits_and_empty_ones_do_not_count(shop):
    before = together(shop.root, KEPT_UP)
    shop.git("commit", "--allow-empty", "-m", "Nothing")
    shop.commit({"jobs.py": "sleep(9)\n"})
    assert together(shop.root, KEPT_UP, "HEAD~") == before > together(shop.root, KEPT_UP) > 1


def test_changes_from_before_a_page_was_written_do_not_count_against_it(shop):
    shop.commit({f"{WIKI}/new.md": page_text("jobs.py"), f"{WIKI}/other.md": page_text("other.py")})
    habits = read_habits(Git(shop.root), "HEAD")
    assert habits.edited_together(f"{WIKI}/new.md", ["jobs.py"]) == habits.edited_together(f"{WIKI}/other.md", [])


@pytest.mark.parametrize("option", ["--depth=1", "--filter=tree:0"])
def test_a_clone_without_the_history_shows_no_habit_and_fetches_nothing(shop, tmp_path, option):
    shop.git("config", "uploadpack.allowFilter", "true")
    clone = tmp_path / "clone"
    shop.git("clone", option, shop.root.as_uri(), str(clone))
    packs = set(clone.glob(".git/objects/pack/*"))
    assert together(clone, KEPT_UP) == together(clone, LEFT_ALONE) == 1
    assert set(clone.glob(".git/objects/pack/*")) == packs


@given(st.lists(st.sampled_from(["\0", "\x01", "\n", "A", "M", "a.md", "jobs.py"]) | st.text(max_size=2)).map("".join))
def test_any_log_gives_a_habit_within_bounds(log):
    class Printing:
        def ask(self, *_):
            return log

    assert 0.2 < read_habits(Printing(), "HEAD").edited_together("a.md", ["jobs.py"]) < 6
