import pytest
from hypothesis import given
from hypothesis import strategies as st

from handlers.checkout.evidence.passages import HIGH_SCORE, MAX_PASSAGES, Ranker
from handlers.checkout.git.hunks import FileDiff, Hunk, Line, read_hunks
from handlers.checkout.git.repository import Git
from handlers.wiki.pages import pagefile
from handlers.wiki.pages.layout import Layout
from handlers.wiki.pages.note import Evidence

JOBS = "def retry(job):\n    retry_limit = 5\n" + "    pass\n" * 12 + "def invoice(order):\n    tax_rate = 20\n"
BILLING = """---
sources: [src/jobs.py]
---
# Billing

Customers pay by card.

- A failed job is tried again, up to the retry limit of 5.
- An invoice adds the tax rate.

Refunds take a week.
"""
CITED = [Evidence("src/jobs.py", "src/jobs.py")]


def page(text):
    return pagefile.parse("docs/page.md", text, Layout("docs"))


@pytest.fixture
def ranker(repo):
    def build(after, before=None):
        old = repo.commit(before or {"src/jobs.py": JOBS})
        return Ranker(read_hunks(Git(repo.root), old, repo.commit(after)))

    return build


def test_the_passage_about_the_changed_line_comes_first_with_its_hunk(ranker):
    best = ranker({"src/jobs.py": JOBS.replace("20", "21")}).assess(page(BILLING), CITED).passages[0]
    assert (best.start, best.end, best.code_path, best.code_line) == (9, 9, "src/jobs.py", 13)
    assert best.shared[0] == "tax rate"


def test_a_page_about_the_change_is_high_and_one_about_other_things_is_not(ranker):
    ranked = ranker({"src/jobs.py": JOBS.replace("5", "8")})
    about = ranked.assess(page(BILLING), CITED)
    other = ranked.assess(page(BILLING.replace("A failed job is tried again, up to the retry limit of 5", "Hi")), CITED)
    assert 1 > about.score > HIGH_SCORE > other.score > 0
    assert other.passages == ()


def test_a_removed_name_counts_for_more_than_an_added_one(ranker):
    text = "Orders use `new_queue`.\n\nNothing here.\n\nOrders use `old_ledger`.\n"
    ranked = ranker({"src/jobs.py": "new_queue()\n"}, {"src/jobs.py": "old_ledger()\n"})
    first, second = ranked.assess(page(text), CITED).passages
    assert [(first.start, first.shared), (second.start, second.shared)] == [(5, ("old_ledger",)), (1, ("new_queue",))]
    assert first.score > second.score


def test_a_list_that_lacks_a_new_member_is_found_by_the_other_members(ranker):
    before = "CHOICES = [\n    'bank_transfer',\n    'gift_card',\n]\n"
    ranked = ranker({"src/jobs.py": before.replace("]", "    'voucher',\n]")}, {"src/jobs.py": before})
    text = "Refunds take a week.\n\nCustomers pay by bank transfer or gift card.\n"
    assert [passage.start for passage in ranked.assess(page(text), CITED).passages] == [3]


def test_a_passage_is_found_by_the_definition_around_the_change(ranker):
    before = "class A:\n    def close_month(self):\n" + "        pass\n" * 9 + "        x = 1\n"
    ranked = ranker({"src/jobs.py": before.replace("1", "2")}, {"src/jobs.py": before})
    (passage,) = ranked.assess(page("Hello.\n\n`close_month` locks the books.\n"), CITED).passages
    assert (passage.start, passage.shared) == (3, ("close_month",))


@pytest.mark.parametrize("citation", ["[@jobs]", "in `src/jobs.py`", "[here](../src/jobs.py)"])
def test_a_passage_that_cites_the_file_is_listed_without_sharing_a_word(ranker, citation):
    text = f"---\nsources: [{{id: jobs, path: src/jobs.py}}]\n---\nHello.\n\nWe charge a fifth {citation}.\n"
    (passage,) = ranker({"src/jobs.py": JOBS.replace("20", "21")}).assess(page(text), CITED).passages
    assert (passage.start, passage.code_path, passage.code_line) == (6, "src/jobs.py", 13)


@pytest.mark.parametrize(
    ("text", "before", "shared"),
    [
        ("Hola.\n\nLa configuración de las notificaciones.\n", "configuration.notifications = 1\n", "configuración"),
        ("你好。\n\n任务失败后的重试次数是五次。\n", "n = 1  # 重试次数\n", "重试"),
        ("你好。\n\n任务由retryLimit控制。\n", "retry_limit = 1\n", "retryLimit"),
        ("\ufeffHello.\r\n\r\nPass `--dry-run` to look.\r\n", "DRY_RUN = 1\r\n", "--dry-run"),
    ],
)
def test_pages_in_other_languages_and_spellings_are_matched(ranker, text, before, shared):
    ranked = ranker({"src/jobs.py": before.replace("1", "2")}, {"src/jobs.py": before})
    (passage,) = ranked.assess(page(text), CITED).passages
    assert passage.start == 3
    assert shared in passage.shared[0]


def test_only_the_best_few_rows_of_a_table_are_listed(ranker):
    text = "| Job | Use |\n|---|---|\n" + "| job | retry |\n" * 9 + "| job | retry limit |\n"
    passages = ranker({"src/jobs.py": JOBS.replace("5", "8")}).assess(page(text), CITED).passages
    assert (len(passages), passages[0].start, passages[0].end) == (MAX_PASSAGES, 12, 12)


def test_files_that_the_page_does_not_cite_leave_its_result_alone(repo):
    old = repo.commit({"src/jobs.py": JOBS})
    new = repo.commit({"src/jobs.py": JOBS.replace("5", "8"), "src/other.py": "refunds = card\n" * 50})
    alone, among = (Ranker(read_hunks(Git(repo.root), old, new, paths)) for paths in (["src/jobs.py"], None))
    assert alone.assess(page(BILLING), CITED) == among.assess(page(BILLING), CITED)


def test_a_huge_generated_file_does_not_bury_a_small_change(ranker):
    lock = "".join(f"package{number} = {number * 7919}\n" for number in range(1_000, 21_000))
    ranked = ranker({"src/jobs.py": JOBS.replace("5", "8"), "src/lock": lock})
    assessment = ranked.assess(page(BILLING), [*CITED, Evidence("src/lock", "src/jobs.py", "added")])
    assert assessment.passages[0].start == 8
    assert assessment.score > ranked.assess(page(BILLING), CITED).score / 2


def test_a_change_that_the_page_describes_outranks_one_that_it_barely_touches(ranker):
    other = "".join(f"widget{number}.paint_{number}(colour{number})\n" for number in range(60))
    small = ranker({"src/jobs.py": JOBS.replace("5", "8")}).assess(page(BILLING), CITED)
    large = ranker({"src/jobs.py": JOBS + other + "log(retry_limit)\n"}).assess(page(BILLING), CITED)
    assert small.score > 2 * large.score


def test_words_that_any_code_has_tie_no_passage_to_a_change(ranker):
    ranked = ranker({"src/jobs.py": "return None\n"}, {"src/jobs.py": "import value\n"})
    assert ranked.assess(page("Customers return goods of little value.\n"), CITED).passages == ()


def test_a_page_that_names_a_deleted_file_is_high_and_that_passage_leads(ranker):
    before = {"src/jobs.py": JOBS, "src/old.py": "x = 1\n"}
    ranked = ranker({"src/jobs.py": JOBS.replace("5", "8"), "src/old.py": None}, before)
    text = "---\nsources: [src/jobs.py, src/old.py]\n---\nSee `src/jobs.py`.\n\nSee `src/old.py`.\n"
    assessment = ranked.assess(page(text), [*CITED, Evidence("src/old.py", "src/old.py", "deleted")])
    assert assessment.score > HIGH_SCORE
    assert [passage.start for passage in assessment.passages] == [6, 4]


def test_a_renamed_file_is_found_by_its_old_name(ranker):
    ranked = ranker({"src/jobs.py": None, "src/tasks.py": JOBS.replace("5", "8")})
    evidence = [Evidence("src/jobs.py", "src/jobs.py", renamed_to="src/tasks.py")]
    assert ranked.assess(page(BILLING), evidence).passages[0].code_path == "src/tasks.py"


def test_a_flag_with_no_lines_to_compare_still_has_a_score(ranker):
    ranked = ranker({"src/jobs.py": b"\0"})
    for text, evidence in [(BILLING, CITED), (BILLING, []), ("", CITED), (BILLING, [Evidence("other", "other")])]:
        assessment = ranked.assess(page(text), evidence)
        assert 0 < assessment.score < HIGH_SCORE
        assert (assessment.passages, ranked.hunks_for(page(text), evidence)) == ((), [])


def test_a_passage_is_paired_with_the_code_rather_than_its_test(ranker):
    paths = ["a_test.py", "src/jobs.py"]
    ranked = ranker(dict.fromkeys(paths, JOBS.replace("5", "8")), dict.fromkeys(paths, JOBS))
    assert ranked.assess(page(BILLING), [Evidence(path, "**") for path in paths]).passages[0].code_path == "src/jobs.py"


def test_hunks_follow_the_page_unless_it_cites_a_symbol(ranker):
    ranked = ranker({"src/jobs.py": JOBS.replace("5", "8").replace("20", "21")})
    about_tax = page("An invoice adds the tax rate.\n")
    assert [hunk.new_start for hunk in ranked.hunks_for(about_tax, CITED)] == [13, 1]
    about_limit = page("The retry limit is 5.\n")
    symbol = [Evidence("src/jobs.py", "src/jobs.py#invoice")]
    assert [hunk.new_start for hunk in ranked.hunks_for(about_limit, symbol)] == [13, 1]


TEXT = st.lists(
    st.sampled_from([*"\n\n |-`#[]()@_.重试éA5", "retry", "Limit", "```", "the"]) | st.text(max_size=2)
).map(lambda parts: "".join(parts).replace("\0", ""))


@given(text=TEXT, removed=TEXT, added=TEXT)
def test_any_text_gives_a_score_and_passages_inside_the_page(text, removed, added):
    hunk = Hunk("src/jobs.py", 1, 1, "", (Line("removed", 1, None, removed), Line("added", None, 1, added)))
    ranked = Ranker([FileDiff("src/jobs.py", added=1, removed=1, hunks=(hunk,))])
    parsed = page(f"# Title\n{text}")
    assessment = ranked.assess(parsed, CITED)
    assert 0 <= assessment.score <= 1
    assert all(1 < one.start <= one.end <= len(parsed.text.splitlines()) for one in assessment.passages)
    assert ranked.hunks_for(parsed, CITED) == [hunk]
