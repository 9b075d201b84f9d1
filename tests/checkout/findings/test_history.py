"""Findings over several commits, and what becomes of them afterwards."""

from handlers.checkout.evidence.findings import search
from handlers.checkout.evidence.findings.moves import moved_symbols
from handlers.checkout.evidence.findings.recheck import still_true
from handlers.checkout.evidence.findings.today import find_today
from handlers.checkout.git import history
from handlers.checkout.git.repository import Git
from tests.checkout.findings.support import LAYOUT, PAGE, PURGE, findings_after, since


def test_each_finding_in_a_range_names_its_own_commit(repo):
    base = repo.commit({"a.py": PURGE, "b.py": "LIMIT = 5\n", PAGE: "`purge_old`\n\n`LIMIT` is 5."})
    first = repo.commit({"a.py": ""})
    second = repo.commit({"b.py": "LIMIT = 6\n"})
    repo.commit({"b.py": "LIMIT = 7\n"})
    assert [(one.commit, one.replacement) for one in since(repo, base)[PAGE]] == [(first, None), (second, "7")]
    assert [one.quote for one in since(repo, first)[PAGE]] == ["5"]


def test_a_commit_is_not_said_to_have_made_what_a_later_one_did(repo):
    text = "`LIMIT` is 5.\n\nSee `src/a.py`."
    base = repo.commit({"src/a.py": PURGE, "b.py": "LIMIT = 5\n", PAGE: text})
    first = repo.commit({"b.py": "LIMIT = 8\n", "src/a.py": None, "src/c.py": PURGE})
    stored = since(repo, base)
    head = repo.commit({"b.py": "LIMIT = 9\n", "src/c.py": None, "src/d.py": PURGE})
    value, path = since(repo, base)[PAGE]
    assert value.message == f"says `LIMIT` is 5; {first[:7]} changed it, and it is now 9 (b.py:1)"
    assert path.message == f"quotes `src/a.py`; {first[:7]} moved it, and it is now at src/d.py"
    assert still_true(Git(repo.root), stored, {PAGE: text}, head, first)[PAGE][0] == value


def test_uncommitted_work_has_no_commit_and_pages_from_the_store_are_read(repo):
    base = repo.commit({"a.py": PURGE})
    repo.write({"a.py": ""})
    (finding,) = since(repo, base, Git(repo.root).working_tree(), {PAGE: "`purge_old`"})[PAGE]
    assert (finding.commit, finding.message) == (None, "quotes `purge_old`; uncommitted work removed it (a.py:1)")


def test_a_name_that_came_and_went_within_a_range_is_found_in_a_new_page(repo):
    base = repo.commit({"a.py": ""})
    repo.commit({"a.py": PURGE, PAGE: "`purge_old`"})
    removal = repo.commit({"a.py": ""})
    assert [one.commit for one in since(repo, base)[PAGE]] == [removal]


def test_a_name_that_came_back_is_no_finding(repo):
    base = repo.commit({"a.py": PURGE, PAGE: "`purge_old`"})
    repo.commit({"a.py": ""})
    repo.commit({"a.py": PURGE})
    assert since(repo, base) == {}


def test_a_force_push_that_drops_a_name_is_found(repo):
    root = repo.commit({"a.py": "", PAGE: "`purge_old`"})
    dropped = repo.commit({"a.py": PURGE})
    repo.git("reset", "--hard", root)
    tip = repo.commit({"b.py": ""})
    assert [one.commit for one in since(repo, dropped)[PAGE]] == [tip]


def test_a_long_history_read_in_strides_still_names_the_commit(repo, monkeypatch):
    monkeypatch.setattr(history, "_MAX_VERSIONS", 1)
    commits = [repo.commit({"a.py": f"# {number}\n" + (PURGE if number < 3 else "")}) for number in range(20)]
    (finding,) = find_today(Git(repo.root), LAYOUT, (), {PAGE: "`purge_old`"}, commits[-1])[PAGE]
    assert finding.commit == commits[3]


def test_a_changelog_and_a_retired_page_get_no_findings(repo):
    pages = {"docs/CHANGELOG.md": "`purge_old`", "docs/a.md": "---\nstatus: retired\n---\n`purge_old`"}
    base = repo.commit({"a.py": PURGE, **pages})
    repo.commit({"a.py": ""})
    assert since(repo, base) == {}


def test_stored_findings_follow_the_page_and_the_code(repo):
    text = "`purge_old` is in `a.py`.\n\n`LIMIT` is 5."
    found = findings_after(repo, {"a.py": PURGE, "b.py": "LIMIT = 5\n"}, {"a.py": None, "b.py": "LIMIT = 8\n"}, text)
    git = Git(repo.root)
    start = git.head()

    def held(text):
        kept = still_true(git, {PAGE: found}, {PAGE: text}, git.head(), start).get(PAGE, [])
        return [(one.line, one.quote, one.replacement) for one in kept]

    assert held(f"# Title\n\n{text}") == [(3, "purge_old", None), (3, "a.py", None), (5, "5", "8")]
    assert held("`purge_old` was removed.\n\n`LIMIT` is 8, in 5 places.") == []
    repo.commit({"c.py": PURGE, "b.py": "LIMIT = 9\n"})
    assert held(text) == [(1, "a.py", None), (3, "5", "9")]
    repo.commit({"a.py": "", "b.py": "LIMIT = 5\n"})
    assert held(text) == []


def test_a_symbol_is_followed_only_to_one_new_home(repo):
    swift, twice = "func load() {\n}\n", "def twice():\n    pass\n"
    base = repo.commit({"a.py": PURGE + twice + "x = 1\n", "A.swift": swift + "let a = 1\n"})
    moved = {"a.py": "from b import purge_old\nx = 1\n", "b.py": PURGE + twice, "c.py": twice}
    head = repo.commit({**moved, "A.swift": "let a = 1\n", "B.swift": swift})
    git, cited = Git(repo.root), [("a.py", "purge_old"), ("a.py", "twice"), ("a.py", "x"), ("A.swift", "load")]
    assert moved_symbols(git, git.diff(base, head), cited) == {cited[0]: "b.py", cited[3]: "B.swift"}


def test_code_that_became_a_submodule_only_moved(repo):
    base = repo.commit({"lib/a.py": PURGE, PAGE: "`purge_old` is in `a.py`."})
    repo.git("rm", "-r", "lib")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{base},modules/lib")
    repo.git("commit", "--message", "Use a submodule")
    assert since(repo, base) == {}


def test_a_search_that_two_cores_share_misses_only_what_both_halves_lack(repo, monkeypatch):
    monkeypatch.setattr(search, "_WORTH_SHARING", 0)
    before = {"a.py": PURGE + "def first_one(): pass\ndef second_one(): pass\nLIMIT = 5\n"}
    after = {"a.py": "def first_one(): pass\n", "b.py": "def second_one(): pass\nLIMIT = 8\n"}
    found = findings_after(repo, before, after, "`purge_old`, `first_one`, `second_one`.\n\n`LIMIT` is 5.")
    assert [(one.quote, one.replacement) for one in found] == [("purge_old", None), ("5", "8")]
