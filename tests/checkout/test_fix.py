"""`bibwiki fix`."""

import pytest

from tests.checkout.conftest import CODE
from tests.support import WIKI, page_text


def test_fix_rewrites_only_the_citations_and_its_trailers_clear_the_flags(repo, local):
    text = (
        "\ufeff---\r\ntitle: src/a.py\r\nsources:\r\n  - 'src/a.py#tax'  # é\r\n  - {type: file, path: src/a.py}\r\n"
        "  - lib/**\r\n  - src/a.pyi\r\n---\r\nSee src/a.py.\r\n"
    )
    files = {"src/a.py": CODE, "src/a.pyi": "", "lib/x/one.py": "one = 1\n"}
    repo.commit(files | {f"{WIKI}/a.md": text})
    repo.json("ingest")
    repo.git("mv", "src/a.py", "src/b.py")
    repo.commit()
    repo.git("mv", "src/b.py", "src/c d.py")
    repo.git("mv", "lib", "pkg")
    repo.commit()
    assert repo.json("ingest")["page_slugs"] == ["a"]

    assert repo.run("fix").stdout.endswith("\nWiki-Verified: a\n")

    expected = text.replace("'src/a.py", "'src/c d.py").replace("path: src/a.py", 'path: "src/c d.py"')
    assert (repo.root / WIKI / "a.md").read_bytes().decode() == expected.replace("lib/", "pkg/").replace(
        "See src/a", "See src/c d"
    )
    repo.commit(message="Follow the move\n\nWiki-Verified: a")
    repo.json("ingest")
    assert (local.slugs(pending=True), repo.json("fix")["rewritten"]) == ([], [])


@pytest.mark.parametrize("other_change", ["with the move", "already flagged", "not yet ingested"])
def test_fix_gives_no_trailer_when_more_than_a_move_happened(shop, other_change):
    shop.json("ingest")
    shop.write({"src/shop.py": CODE.replace("2", "3")})
    if other_change != "with the move":
        shop.commit()
    if other_change == "already flagged":
        shop.json("ingest")
    shop.git("mv", "src/shop.py", "src/store.py")

    fixes = shop.json("fix")

    assert len(fixes["rewritten"]) == 4
    assert {"file", "tax"} <= set(fixes["to_review"])
    assert not {"Wiki-Verified: file", "Wiki-Verified: tax"} & set(fixes["trailers"])


def test_fix_names_the_citations_that_it_cannot_follow(shop):
    (shop.root / "src/shop.py").rename(shop.root / "src/unstaged.py")

    done = shop.run("fix")

    assert (done.stdout, done.stderr.count("stage the move")) == ("", 4)


def test_fix_makes_the_certain_replacements_and_keeps_every_other_byte(repo):
    text = "\ufeff`RATE` is 2, in short: `tax()`.\r\n\r\n`tax` was added. See `greet`.\r\n"
    repo.commit({"src/shop.py": CODE, f"{WIKI}/a.md": text})
    repo.commit({"src/shop.py": "RATE = 3\n\n\ndef levy(amount):\n    return amount * RATE\n"})

    fixes = repo.json("fix")

    assert (repo.root / WIKI / "a.md").read_bytes().decode() == text.replace("2", "3").replace("tax(", "levy(")
    assert (fixes["trailers"], fixes["to_review"], repo.json("fix")["rewritten"]) == ([], ["a"], [])


def test_fix_points_a_link_at_a_file_that_only_moved_and_gives_a_trailer(repo):
    repo.commit({"src/shop.py": CODE, f"{WIKI}/a.md": "See [it](../../shop.py#L1)."})
    repo.git("mv", "src/shop.py", "src/my shop.py")

    assert repo.json("fix")["trailers"] == ["Wiki-Verified: a"]
    assert (repo.root / WIKI / "a.md").read_text() == "See [it](../../my%20shop.py#L1)."


def test_fix_follows_a_symbol_through_other_files_and_a_rename(repo):
    greet = "def greet():\n    return 'hi'\n"
    text = page_text("src/shop.py#greet", "src/shop.py#tax", body="See `src/shop.py::greet` in `src/shop.py`.")
    repo.commit({"src/shop.py": CODE, f"{WIKI}/a.md": text})
    repo.commit({"src/shop.py": CODE.replace(greet, ""), "src/one.py": greet + "one = 1\n"})
    repo.commit({"src/shop.py": CODE.replace(greet, "").replace("tax", "levy")})
    repo.commit({"src/one.py": "one = 1\n", "src/two.py": greet})

    repo.json("fix")

    expected = text.replace("shop.py#greet", "two.py#greet").replace("shop.py::", "two.py::").replace("#tax", "#levy")
    assert (repo.root / WIKI / "a.md").read_text() == expected


def test_fix_follows_a_citation_that_starts_at_the_pages_folder(repo):
    text = page_text("../../shop.py#tax")
    repo.commit({"src/shop.py": CODE, f"{WIKI}/a.md": text})
    repo.git("mv", "src/shop.py", "src/store.py")

    fixes = repo.json("fix")

    assert (repo.root / WIKI / "a.md").read_text() == text.replace("shop.py", "store.py")
    assert fixes["problems"] == []


def test_a_links_label_that_repeats_the_path_moves_with_it(repo):
    page = f"{WIKI}/a.md"
    up = "../" * page.count("/")
    text = f"See [src/a.py]({up}src/a.py), [{up}src/a.py]({up}src/a.py) and [it]({up}src/a.py).\n"
    repo.commit({page: text, "src/a.py": "x = 1\n"})
    repo.commit({"src/a.py": None, "lib/b.py": "x = 1\n"})
    repo.run("fix")
    assert (repo.root / page).read_text() == text.replace("src/a.py", "lib/b.py")
