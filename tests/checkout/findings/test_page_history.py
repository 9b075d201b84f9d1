"""A page's own history tells whether it spoke of what the code lost."""

from handlers.checkout.evidence.findings.today import find_today
from handlers.checkout.git.repository import Git
from tests.checkout.findings.support import LAYOUT, PAGE, PURGE, since

READS_URL = 'url = os.environ["DB_URL"]\n'


def audited(repo, pages):
    git = Git(repo.root)
    return list(find_today(git, LAYOUT, (), pages, git.head()))


def test_a_quote_written_long_after_the_code_lost_it_means_something_else(repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    text = "`purge_old` is in `a.py`."
    pages = {PAGE: text, "docs/edited.md": "Nothing."}
    repo.commit({"a.py": PURGE, **pages})
    repo.commit({"a.py": ""})
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-03-01T00:00:00Z")
    pages |= {"docs/edited.md": text, "docs/new.md": text}
    assert list(find_today(Git(repo.root), LAYOUT, (), pages, repo.commit(pages))) == [PAGE]


def test_a_page_that_came_with_the_rewrite_never_described_the_old_code(repo):
    text = "Jobs call `purge_old` at night."
    repo.commit({"a.py": PURGE, "docs/old.md": text})
    pages = {PAGE: text, "docs/design.md": "The second version will have a `purge_old` of its own."}

    head = repo.commit({"a.py": "", "docs/old.md": None, **pages})

    assert list(find_today(Git(repo.root), LAYOUT, (), pages, head)) == [PAGE]


def test_a_quote_that_the_authors_kept_through_a_year_of_edits_means_something_else(repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    pages = dict.fromkeys([PAGE, "docs/kept.md"], "`purge_old` is in `a.py`.")
    repo.commit({"a.py": PURGE, **pages})
    repo.commit({"a.py": ""})
    for year in (2021, 2022, 2023):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{year}-06-01T00:00:00Z")
        pages["docs/kept.md"] += "\n\nMore."
        head = repo.commit(pages)
    assert list(find_today(Git(repo.root), LAYOUT, (), pages, head)) == [PAGE]


def test_a_sentence_that_was_reworded_after_the_loss_tells_of_it(repo):
    pages = dict.fromkeys([PAGE, "docs/reworded.md"], "Jobs call `purge_old` at nihgt, with\n`LIMIT` rows in a batch.")
    base = repo.commit({"a.py": PURGE, **pages})
    pages[PAGE] = "A new first paragraph.\n\nJobs call\n`purge_old` at night, with `MAX_ROWS` rows in a batch."
    pages["docs/reworded.md"] = "Nobody should miss `purge_old`, as the database tidies itself."
    repo.commit({"a.py": "", **pages})

    assert audited(repo, pages) == list(since(repo, base)) == [PAGE]


def test_a_sentence_that_only_grew_keeps_its_finding(repo):
    base = repo.commit({"a.py": PURGE, PAGE: "`purge_old` runs every night."})
    repo.commit({"a.py": "", PAGE: "`purge_old` runs every night at two, in each region.\n\n" + "a" * 100_000})

    assert list(since(repo, base)) == [PAGE]


def test_a_value_is_wrong_however_its_sentence_was_reworded(repo):
    base = repo.commit({"a.py": "LIMIT = 5\n", PAGE: "`LIMIT` is 5."})
    repo.commit({"a.py": "LIMIT = 8\n", PAGE: "A job gives up in the end, since `LIMIT` is 5."})

    assert [one.replacement for one in since(repo, base)[PAGE]] == ["8"]


def test_a_quote_that_the_same_commit_wrote_tells_of_the_loss_unless_it_is_a_link(repo):
    base = repo.commit({"a.py": PURGE, PAGE: "Jobs."})
    repo.commit({"a.py": None, PAGE: "Jobs.\n\nGoodbye, `purge_old`. See [the code](../a.py)."})

    assert [one.quote for one in since(repo, base)[PAGE]] == ["../a.py"]


def test_a_page_written_just_after_the_loss_is_held_only_to_what_was_plainly_the_projects(repo):
    repo.commit({"a.py": PURGE + READS_URL})
    repo.commit({"a.py": ""})
    pages = {PAGE: "Call `purge_old`.", "docs/other.md": "Set `DB_URL`."}
    repo.commit(pages)

    assert audited(repo, pages) == [PAGE]


def test_a_setting_that_a_page_named_long_before_the_code_did_is_another_programs(repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    repo.commit({"b.py": ""})
    pages = {"docs/early.md": "Set `DB_URL`."}
    repo.commit(pages)
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-03-01T00:00:00Z")
    pages[PAGE] = "Export `DB_URL` first."
    repo.commit({"a.py": READS_URL, **pages})
    repo.commit({"a.py": ""})

    assert audited(repo, pages) == [PAGE]


def test_a_page_that_moved_after_the_loss_keeps_its_finding(repo):
    text = "Set `DB_URL` before the first run."
    repo.commit({"a.py": READS_URL, "notes/setup.md": text})
    repo.commit({"a.py": ""})
    repo.commit({"notes/setup.md": None, PAGE: text})

    assert audited(repo, {PAGE: text}) == [PAGE]


def test_a_name_that_was_lost_long_ago_is_found_only_in_a_page_that_names_its_file(repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    pages = {PAGE: "`purge_old` is in `jobs.py`.", "docs/other.md": "Call `purge_old`."}
    base = repo.commit({"src/jobs.py": PURGE, **pages})
    repo.commit({"src/jobs.py": ""})
    assert audited(repo, pages) == sorted(pages)

    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-03-01T00:00:00Z")
    repo.commit({"b.py": ""})
    assert (audited(repo, pages), list(since(repo, base))) == ([PAGE], sorted(pages))
