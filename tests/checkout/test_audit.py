"""`bibwiki audit`."""

import pytest

from tests.support import WIKI, Checkout, page_text

CODE = "RETRY_LIMIT = 5\n\ndef purge_old():\n    pass\n"


@pytest.fixture
def jobs(repo):
    repo.commit(
        {"src/jobs.py": CODE, "README.md": "Call `purge_old`.", "docs/billing.md": "# A\n\n`RETRY_LIMIT` is 5."}
    )
    repo.commit({"src/jobs.py": "RETRY_LIMIT = 8\n"})
    return repo


def paths(repo, *arguments):
    return [finding["path"] for finding in repo.json("audit", *arguments)["findings"]]


def test_audit_prints_a_line_for_each_finding_and_writes_nothing(jobs):
    commit = jobs.git("rev-parse", "HEAD")[:7]

    done = jobs.run("audit", "docs")

    assert done.stdout.startswith(f"docs/billing.md:3  says `RETRY_LIMIT` is 5; {commit} made it 8 (src/jobs.py:1)\n")
    assert (done.returncode, jobs.run("audit", "--strict").returncode) == (0, 1)
    assert jobs.git("status", "--porcelain", "--ignored") == ""


def test_audit_reads_the_wiki_or_else_all_markdown(jobs):
    assert paths(jobs) == ["README.md", "docs/billing.md"]
    jobs.commit({f"{WIKI}/a.md": "Nothing."})
    assert (paths(jobs), jobs.run("audit", "--strict").returncode) == ([], 0)


def test_audit_names_a_deleted_file_in_the_citations_but_not_elsewhere_in_the_front_matter(jobs):
    jobs.commit({"a.md": "---\ncopied: src/jobs.py\n---\n", "b.md": page_text("src/jobs.py"), "src/jobs.py": None})
    assert paths(jobs, "a.md", "b.md") == ["b.md"]


def test_audit_reads_work_that_git_does_not_know_yet(jobs):
    jobs.write({"docs/new.md": "`RETRY_LIMIT` is 5.", "src/new.py": "def purge_old():\n    pass\n"})
    assert paths(jobs, ".") == ["docs/billing.md", "docs/new.md"]


def test_audit_says_which_pages_it_left_out(jobs):
    jobs.commit({"docs/rfcs/a.md": "Call `purge_old`."})
    assert jobs.json("audit")["left_out"] == ["docs/rfcs/a.md"]
    assert "Left out as a plan or a report: 1 page," in jobs.run("audit").stdout


def test_audit_says_when_the_wiki_has_no_page_and_strict_fails_on_none_at_all(repo):
    repo.commit({"bibwiki.toml": 'pages = ["doc"]\n'})
    done = repo.run("audit", "--strict")
    assert (done.returncode, "no page is under doc" in done.stderr) == (1, True)


def test_audit_says_when_the_clone_is_shallow(jobs, tmp_path):
    done = Checkout(tmp_path / "shallow", jobs.settings, jobs.root, "--depth=1").run("audit")
    assert (done.returncode, done.stdout, "--unshallow" in done.stderr) == (0, "No finding in 2 pages.\n", True)


def test_audit_works_in_a_partial_clone(jobs, tmp_path):
    jobs.git("config", "uploadpack.allowFilter", "true")
    assert paths(Checkout(tmp_path / "partial", jobs.settings, jobs.root, "--filter=blob:none")) == paths(jobs)


@pytest.mark.parametrize(("path", "cause"), [("nowhere", "not exist"), ("src", "no Markdown"), ("..", "outside")])
def test_a_path_that_cannot_be_audited_is_refused(jobs, path, cause):
    done = jobs.run("audit", path)
    assert (done.returncode, cause in done.stderr) == (1, True)


def test_a_page_that_is_not_utf8_is_named(jobs):
    jobs.commit({"docs/old.md": "é".encode("latin-1")})
    assert "docs/old.md: not read" in jobs.run("audit").stderr
