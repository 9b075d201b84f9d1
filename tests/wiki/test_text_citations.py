"""What a page cites when only its text is at hand, as through curl."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handlers.errors import Invalid
from handlers.wiki import limits
from handlers.wiki.pages import pagefile
from handlers.wiki.pages.layout import Layout
from tests.support import WIKI, page_text

LAYOUT = Layout("docs", repository="acme/shop")


def read(text, path="docs/page.md"):
    return pagefile.parse(path, text, LAYOUT)


@pytest.mark.parametrize(
    "text",
    [
        *["`src/a.py`", "`src/a.py:12-40`", "`./src/a.py`", "`src\\a.py`", "`src/a.py#L3`", "`src/a.py lines 1-5`"],
        *["`../src/a.py`", "`/home/me/shop/src/a.py`", "Run `python src/a.py --fast`.", "```sh\n./src/a.py\n```"],
        *[
            "It is in src/a.py.",
            "See **src/a.py**, then",
            "(src/a.py:3)",
            "见src/a.py文件",
            "| x |\n|-|\n| `src/a.py` |",
        ],
        *["[a](../src/a.py#L1)", "[a](/src/%61.py)", "[a](src/a.py)", "[a][1]\n\n[1]: ../src/a.py"],
        *["[a](https://github.com/acme/shop/blob/main/src/a.py#L2)", "https://github.com/acme/shop/blob/v1/src/a.py."],
        *["<cite>\n- [a.py](file://src/a.py#L1-L9)\n</cite>", "Sources: [src/a.py:1-9]()", "A claim.^[src/a.py:1-9]"],
        *['<SwmSnippet path="/src/a.py" line="1">', '<a href="../src/a.py">a</a>', "<div>\n`src/a.py`\n</div>"],
        *["See _src/a.py_.", "See __src/a.py.__", "`--config=src/a.py`", "[`src/a.py`](#a)", "[`src/a.py`](a.md)"],
        *["`@/src/a.py`", "import A from '@site/src/a.py'", "[a](mdc:src/a.py)"],
        *["`$REPO_ROOT/src/a.py`", "`$(RepoRoot)src\\a.py`", "`<repo>/src/a.py`"],
        *['```py title="src/a.py"\nx\n```', "~~~py file=../src/a.py\n~~~", "- x\n  ```1:9:src/a.py\n  x\n  ```"],
        "https://gitlab.com/acme/shop/-/blob/main/src/a.py",
        "https://raw.githubusercontent.com/acme/shop/refs/heads/main/src/a.py",
    ],
)
def test_each_way_of_naming_a_file_cites_it_with_its_line(text):
    (source,) = read(f"---\r\ntitle: T\r\n---\r\n\r\n{text}\n").sources

    line = 5 + next(n for n, line in enumerate(text.split("\n")) if "a.py" in line or "[a]" in line)
    assert ("src/a.py" in source.refs, source.in_text, source.lines[0]) == (True, True, line)


@pytest.mark.parametrize(
    "text",
    [
        *["`os.path`", "`cart.total()`", "Node.js and/or e.g. v1.2", "`application/json`", "`src/`", "`src/*.py`"],
        *["`~/.config/a.json`", "`$HOME/a.json`", "`/etc/app/a.conf`", "`<name>/a.py`", "![a](../img/a.png)"],
        *["[next](other.md)", "[up](../../out/a.py)", "[a](#a.py)", "[mail](mailto:a@b.py)", "https://a.org/src/a.py"],
        *["`$REPORTS/a/b.py`", "`@app.route`", '```js title="a.js"\n```'],
        "[`src/a.py`](https://github.com/other/shop/blob/main/src/a.py)",
    ],
)
def test_what_is_not_spelled_like_a_file_of_this_repository_is_no_citation(text):
    assert read(text).sources == ()


def test_a_leading_at_sign_is_read_as_an_import_and_as_part_of_the_name():
    assert read("@src/a.py").refs == ["src/a.py", "@src/a.py"]


def test_a_path_may_start_at_the_pages_package():
    assert pagefile.parse("api/docs/a.md", "`src/a.py`", Layout("api/docs")).refs == ["src/a.py", "api/src/a.py"]


def test_a_file_that_is_still_held_does_not_stand_in_for_other_text_or_other_sources():
    held = pagefile.keep(read("# One\n\n`src/a.py`"), LAYOUT)

    assert pagefile.parse(held.path, held.text, LAYOUT, sources=held.sources) is held
    assert pagefile.parse(held.path, "# Two", LAYOUT, sources=held.sources).title == "Two"
    assert pagefile.parse(held.path, held.text, LAYOUT, sources=()).refs == []


def test_the_text_adds_its_lines_to_a_listed_symbol_and_does_not_widen_it():
    text = "---\nsources:\n- {id: tax, path: a.py#tax}\n- b.py\n---\nIn `a.py`.\n\nIt rounds [@other; @tax].\n"

    assert [(source.ref, source.lines) for source in read(text).sources] == [("a.py#tax", (6, 8)), ("b.py", ())]


@pytest.mark.parametrize(
    ("name", "front", "body", "is_record"),
    [
        ("CHANGELOG", "", "", True),
        ("release_notes", "", "", True),
        ("plans/2026-05-11-carts", "", "", True),
        ("archive/carts", "", "", True),
        ("log", "", "## 2026-05-11\n", True),
        ("carts", "status: Done", "", True),
        ("plans/carts", "", "- [x] Cap it\n", True),
        ("plans/carts", "", "- [x] Cap it\n- [ ] Test it\n", False),
        ("log", "", "How we log.\n", False),
        ("audit-log", "", "", False),
        ("CHANGELOG", "text_citations: true", "", False),
    ],
)
def test_a_record_of_the_past_keeps_only_its_front_matters_citations(name, front, body, is_record):
    file = read(f"---\n{front}\nsources: [b.py]\n---\n{body}\n`src/a.py`", f"docs/{name}.md")

    assert (file.is_record, file.refs) == (is_record, ["b.py"] if is_record else ["b.py", "src/a.py"])


def test_text_citations_can_be_turned_off():
    assert read("---\ntext-citations: false\n---\n`src/a.py`").refs == []


def test_text_citations_past_the_limit_are_cut_and_the_page_is_kept(local):
    local.sync({"a": " ".join(f"`src/f{n}.py`" for n in range(5_000))})

    assert len(local.page("a")["sources"]) == limits.TEXT_CITATIONS
    assert local.flag("src/f0.py")["page_slugs"] == ["a"]


def test_an_answer_is_flagged_for_a_file_that_only_its_text_names(app):
    slug = app.archive(answer="It is in `src/cap.py`.", sources=[], skip_triage=True)["slug"]
    app.decide(slug, "approve")

    assert app.flag("src/cap.py")["page_slugs"] == [slug]


def test_an_entry_of_any_type_that_names_a_file_is_watched(local):
    entries = f"[{{type: test, path: t/a.py}}, {{type: doc, ref: {WIKI}/b.md}}, {{type: ticket, ref: SHOP-1}}]"
    local.sync({"a": page_text(sources=entries)})

    assert local.flag(f"{WIKI}/b.md", "SHOP-1")["page_slugs"] == []
    assert local.flag("t/a.py")["page_slugs"] == ["a"]


def test_a_rules_bare_glob_applies_at_any_depth(local):
    local.sync({"a": "---\nglobs: *.ts,*.{c,h}\n---\n"})

    assert local.flag("deep/in/a.h")["page_slugs"] == ["a"]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("---\ndraft: true\n---\n", "draft"),
        ("+++\ndraft = true # soon\n[extra]\nstatus = 'x'\n+++\n", "draft"),
        ("---\ndraft: false\nstatus: Superseded by ADR-12\n---\n", "retired"),
        ("---\nsuperseded_by: b\n---\n", "retired"),
        ("# Use carts\n\n## Status\n\nSuperseded by [12](12.md)\n", "retired"),
    ],
)
def test_other_ways_to_give_a_status_are_read_and_can_be_decided_on(text, status):
    assert read(text).status == status
    for decided in ("active", "draft", "retired"):
        assert read(pagefile.with_status(text, decided)).status == decided
    assert "true" not in pagefile.with_status(text, "active")


def test_the_wiki_may_be_several_folders_files_and_globs():
    layout = Layout.read("README.md, ./docs/\n**/{AGENTS,CLAUDE}.md,packages/*/docs")
    held = ["README.md", "docs/a/b.mdc", "AGENTS.md", "x/CLAUDE.md", "packages/p/docs/a.md"]

    assert list(filter(layout.holds, [*held, "x/README.md", "docs/a.py", "packages/p/a.md"])) == held
    assert (layout.path_of("a"), layout.slug_at(held[1]), layout.slug_at(held[3])) == ("docs/a.md", "a--b", "x--CLAUDE")
    assert Layout.read(layout.wiki_dir) == layout


PIECES = [*"`[]()<>/\\.#:*{}\"'=!^@ \n\r|é%", "../", "a.py", "src", "file://", "https://a/b/c/blob/d/", "path=", "```"]
PIECES += [
    "+++\n",
    "---\n",
    "sources",
    "draft",
    " = ",
    ": ",
    "true",
    ", ",
    " and ",
    "{a,b}",
    "- ",
    "_",
    "mdc:",
    "$REPO",
]


@settings(max_examples=settings().max_examples * 10)
@given(st.sampled_from(["", "+++\n", "---\nsources: "]), st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_text_is_read_and_only_front_matter_can_be_refused(opening, pieces):
    text = opening + "".join(pieces)
    try:
        file = read(text)
    except Invalid:
        assert text.lstrip().startswith(("+++", "---"))
        return
    assert all(1 <= line <= len(text.splitlines()) for source in file.sources for line in source.lines)
