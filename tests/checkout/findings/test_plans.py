"""Plans and reports are not held to today's code."""

from handlers.checkout.evidence.findings.today import find_today
from handlers.checkout.git.repository import Git
from handlers.wiki.pages.layout import Layout
from tests.checkout.findings.support import PURGE, since

DESIGN = "# Tidying\n\n## Problem\n\n## Goals\n\n## Risks\n\n## Rollout\n\nCall `purge_old`."


def with_findings(repo, pages):
    base = repo.commit({"a.py": PURGE, **pages})
    repo.commit({"a.py": ""})
    return list(since(repo, base))


def test_a_proposal_and_finished_work_with_unreadable_front_matter_get_no_findings(repo):
    pages = {
        "docs/a.md": "# A\n\n**Status:** Proposed\n\n`purge_old`",
        "docs/done/b.md": "---\nby: @a\n---\n`purge_old`",
    }
    base = repo.commit({"a.py": PURGE, **pages})
    repo.commit({"a.py": ""})
    assert since(repo, base) == {}


def test_a_folder_of_plans_is_told_from_a_feature_called_plans(repo):
    pages = {"docs/plans/pricing.md": "# Pricing\n\n`purge_old`", "docs/plans/tidy.md": "## Phase 1\n\n`purge_old`"}
    base = repo.commit({"a.py": PURGE, **pages})
    repo.commit({"a.py": ""})
    assert list(since(repo, base)) == ["docs/plans/pricing.md"]


def test_the_headings_of_a_piece_of_work_mark_a_plan_in_any_folder(repo):
    pages = {
        "docs/tidying.md": DESIGN,
        "docs/guide.md": "# Guide\n\n## Scope\n\nCall `purge_old`.\n\n```\n# Goals\n# Risks\n```",
        "docs/design/queue.md": "# Queue\n\nCall `purge_old`.",
        "docs/design/purge.md": "# Purge\n\n## Goals\n\n## Non-goals\n\nCall `purge_old`.",
        "docs/routing_analysis.md": "See `b.py:1`, `b.py:20` and `b.py:31`. Call `purge_old`.",
        "docs/v2/queue.md": "Call `purge_old`.",
        "docs/fixtures/sample.md": "Call `purge_old`.",
        "docs/button_plan.md": "*   [ ] One.\n*   [ ] Two.\n*   [ ] Call `purge_old`.",
        "docs/ai-plans/long.md": "Call `purge_old`.\n\n" + "More text. " * 200,
    }

    assert with_findings(repo, pages) == ["docs/design/queue.md", "docs/guide.md"]


def test_a_feature_that_is_named_like_a_piece_of_work_is_no_plan(repo):
    titles = {
        "report": "# Reports",
        "task-status": "# Task status",
        "system-design": "# Design\n\n## Goals",
        "deploy": "# Deploying\n\n## Target hosts\n\n## Rollout\n\n## Verification",
        "tickets/api": "# The API",
        "zip-64": "# Large files",
        "api/v1": "# The API",
    }
    pages = {f"docs/{name}.md": f"{title}\n\nCall `purge_old`." for name, title in titles.items()}

    assert with_findings(repo, pages) == sorted(pages)


def test_front_matter_can_say_that_such_a_page_is_kept_true(repo):
    pages = {
        "docs/cites.md": f"---\nsources: [b.py]\n---\n{DESIGN}",
        "docs/rfcs/says.md": f"---\ntext_citations: true\n---\n{DESIGN}",
        "docs/titled.md": f"---\ntitle: Tidying\n---\n{DESIGN}",
    }

    assert with_findings(repo, pages) == ["docs/cites.md", "docs/rfcs/says.md"]


def test_the_name_of_the_wikis_own_folder_does_not_count(repo):
    pages = {"docs/v2/a.md": "Call `purge_old`."}
    repo.commit({"a.py": PURGE, **pages})
    head = repo.commit({"a.py": ""})

    assert list(find_today(Git(repo.root), Layout("docs/v2"), (), pages, head)) == list(pages)
