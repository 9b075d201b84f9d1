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
    "commander": ("cli.js", "program.option('-m, --max-rows <n>', 'rows', '80')\n"),
    "cobra": ("cli.go", 'cmd.Flags().IntVarP(&rows, "max-rows", "m", 80, "rows")\n'),
    "yargs": ("cli.js", "yargs.option('max-rows', { type: 'number', default: 80 })\n"),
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
        ("|Flag|Least|Default|\n|-|-|-|\n| `--max-rows` | 80 | 80 |", True),
        ("|Flag|Use|\n|-|-|\n| `-m, --max-rows` | The most rows. Default: 80 |", True),
        ("|Flag|Since|\n|-|-|\n| `--max-rows` | 80 |", False),
        ("Pager's `--max-rows` defaults to 80.", False),
        ("It runs `pager --max-rows`, which defaults to 80.", False),
        ("Pass `--max-rows` if the screen is not at its default 80.", False),
        ("`--max-rows` limits rows, each of `WIDTH` cells (default 80).", False),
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


def test_a_default_that_cannot_be_read_may_be_the_stated_one(repo):
    repo.commit({"admin.py": ARGPARSE.replace("=80", "=ROWS")})
    assert replacements(repo, "cli.py", ARGPARSE, "`--max-rows` defaults to 80.") == []


def test_the_help_is_never_taken_for_the_default(repo):
    code = 'flag.String("dir", "data", "directory")\n'
    found = findings_after(repo, {"a.go": code}, {"a.go": code.replace("data", "/")}, "`--dir` defaults to `data`.")
    assert [finding.replacement for finding in found] == ["/"]


@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        ("`main.pool.size` is 80.", True),
        ("`config.main.pool.size` is 80.", True),
        ("|Key|Use|Default|\n|-|-|-|\n| `main.pool.size` | The pool | 80 |", True),
        ("|Key|Least|Default|\n|-|-|-|\n| `main.pool.size` | 80 | none |", False),
        ("`spare.pool.size` is 80.", False),
        ("`spare.size` is 80.", False),
    ],
)
def test_a_value_belongs_to_all_its_owners(repo, text, is_found):
    code = "spare:\n  on: yes\nmain:\n  pool:\n    size: 80\n"
    assert replacements(repo, "a.yaml", code, text) == [("80", "90")] * is_found


@pytest.mark.parametrize("name", ["shop.mail.jobs.Worker.limit", "worker.limit", "settings.limit"])
def test_an_owner_may_be_a_package_or_an_instance(repo, name):
    code = "class Worker:\n    limit = 80\n"
    assert replacements(repo, "src/shop/mail/jobs.py", code, f"`{name}` is 80.") == [("80", "90")]


@pytest.mark.parametrize("new", ["2m", "120000", "2", "0.5"])
def test_a_value_that_may_have_a_new_unit_is_not_replaced(repo, new):
    before, after = {"a.yaml": "idle_limit: 120\n"}, {"a.yaml": f"idle_limit: {new}\n"}
    (finding,) = findings_after(repo, before, after, "`idle_limit` is 120 seconds.")
    assert (finding.replacement, f"made it {new} " in finding.message) == (None, True)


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
