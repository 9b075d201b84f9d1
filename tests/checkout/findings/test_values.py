"""The default of a flag, and the value of a name that needs its owner."""

import pytest

from tests.checkout.findings.support import PAGE, findings_after

ARGPARSE = (
    'parser.add_argument(\n    "--max-rows",\n    choices=[20, 80],\n    default=80,\n    help="default: 7",\n)\n'
)
FLAGS = {
    "argparse": ("cli.py", ARGPARSE),
    "click": ("cli.py", '@click.option("--max-rows", "-m", "rows", default=80)\n'),
    "typer": ("cli.py", "import typer\n\ndef run(\n    max_rows: int = typer.Option(80, help='Rows'),\n):\n    pass\n"),
    "commander": ("cli.js", "program.option('-m, --max-rows <n>', 'The most rows', '80')\n"),
    "cobra": ("cli.go", 'cmd.Flags().IntVarP(&rows, "max-rows", "m", 80, "the most rows")\n'),
    "clap": ("cli.rs", "use clap;\nstruct A {\n    #[arg(long, default_value_t = 80)]\n    max_rows: u16,\n}\n"),
}
OWNED = {
    "a.toml": "[server]\nport = 80\n[db]\nport = 54\n",
    "a.yaml": "server:\n  port: 80\ndb:\n  port: 54\n",
    "a.properties": "server.port=80\ndb.port=54\n",
    "a.py": "class server:\n    port = 80\nclass db:\n    port = 54\n",
}


def replacements(repo, path, code, text):
    """After the last 80 in the code becomes 90."""
    found = findings_after(repo, {path: code}, {path: "90".join(code.rsplit("80", 1))}, text)
    return [(finding.quote, finding.replacement) for finding in found]


@pytest.mark.parametrize("library", FLAGS)
def test_a_flags_new_default_is_found(repo, library):
    assert replacements(repo, *FLAGS[library], "`--max-rows` defaults to 80.") == [("80", "90")]


@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        ("`--max-rows N`: the most rows (default: `80`).", True),
        ("|a|b|c|\n|-|-|-|\n| `--max-rows` | 80 | The most rows |", True),
        ("`--max-rows` 默认为80。", True),
        ("Try `--max-rows 80`.", False),
        ("Try `--max-rows=80`.", False),
        ("With `--max-rows`, 80 rows may fit.", False),
        ("|a|b|\n|-|-|\n| `--max-rows` | 20 or 80 |", False),
        ("`--max-rows` limits rows, and `--width` defaults to 80.", False),
        ("`--max-rows` defaults to 7.", False),
    ],
)
def test_only_a_stated_default_counts(repo, text, is_found):
    assert replacements(repo, "cli.py", ARGPARSE, text) == [("80", "90")] * is_found


def test_a_flag_with_a_default_for_each_command_has_no_finding(repo):
    code = ARGPARSE.replace("=80", "=20") + ARGPARSE
    assert replacements(repo, "cli.py", code, "`--max-rows` defaults to 80.") == []


@pytest.mark.parametrize("path", OWNED)
def test_an_owner_tells_two_values_apart(repo, path):
    assert replacements(repo, path, OWNED[path], "`server.port` is 80. `db.port` is 54.") == [("80", "90")]


def test_a_stored_finding_on_a_default_follows_its_line_and_is_fixed(repo):
    def findings():
        repo.json("ingest")
        return [(one["line"], one["replacement"]) for one in repo.json("show", "page")["page"]["findings"]]

    repo.settings["WIKI_DIR"] = "docs"
    repo.commit({"cli.py": ARGPARSE, PAGE: "`--max-rows` defaults to 80.\n"})
    assert findings() == []
    repo.commit({"cli.py": ARGPARSE.replace("=80", "=90")})
    assert findings() == [(1, "90")]
    repo.commit({PAGE: "New.\n\n`--max-rows` defaults to 80.\n"})
    assert findings() == [(3, "90")]
    repo.run("fix")
    assert (repo.root / PAGE).read_text() == "New.\n\n`--max-rows` defaults to 90.\n"
