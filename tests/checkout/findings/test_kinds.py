"""Each kind of finding, and each thing that only looks like one."""

import pytest

from tests.checkout.findings.support import PURGE, findings_after

KEPT = "def keep():\n    pass\n"
CARTS = "class Cart:\n    def total(self):\n        return 1\n\nclass Order:\n    def total(self):\n        return 2\n"
PARSER = 'parser.add_argument("--verbose")\nparser.add_argument("--dry-run", action="store_true")\n'
TYPER = "import typer\n\ndef run(\n    dry_run: bool = False,\n    name: str = '',\n):\n    pass\n"
ROUTES = '@app.get("/users/{user_id}")\ndef one(user_id):\n    return load(user_id)\n'

# The file, a piece of it and what takes its place, the page, and the finding's quote, kind and replacement.
EDITS = {
    "a value with a comment": ("a.py", "MAX_MB = 10  # each\n", "10", "25", "`MAX_MB` is 10.", ("10", "value", "25")),
    "a value that is set": ("a.py", "LIMIT = 5\n", "5", "8", "`LIMIT` is set to 5.", ("5", "value", "8")),
    "seconds": ("a.go", "const MaxIdle = 30 * time.Second\n", "30", "90", "`MaxIdle` is 30s.", ("30", "value", "90")),
    "a value in a later cell": (
        "a.py",
        "LIMIT = 5\n",
        "5",
        "8",
        "|a|b|c|\n|-|-|-|\n| `LIMIT` | Tries. Never zero. | 5 |",
        ("5", "value", "8"),
    ),
    "a number near the name": ("a.py", "LIMIT = 5\n", "5", "8", "All 5 workers read `LIMIT`.", ("5", "value", None)),
    "a number after a verb": ("a.py", "LIMIT = 5\n", "5", "8", "`LIMIT` caps tries at 5.", ("5", "value", "8")),
    "a value in a condition": ("a.py", "LIMIT = 5\n", "5", "8", "When `LIMIT` (5) is hit, stop.", ("5", "value", "8")),
    "a shell's default": ("a.sh", "run ${PORT:-8080}\n", "8080", "9090", "`PORT` is 8080.", ("8080", "value", "9090")),
    "a frozen string": (
        "a.rb",
        'ROLE = "guest".freeze\n',
        "guest",
        "user",
        "`ROLE` is `guest`.",
        ("guest", "value", "user"),
    ),
    "a Ruby reader": (
        "a.rb",
        "attr_reader :id, :full_name\n",
        ", :full_name",
        "",
        "`full_name`",
        ("full_name", "name", None),
    ),
    "a Go tag": (
        "a.go",
        'Addr string `yaml:"bind_to,omitempty"`\n',
        "bind_to",
        "a",
        "Set `bind_to`.",
        ("bind_to", "name", None),
    ),
    "a Java key": (
        "A.java",
        '@Value("${cache.ttl}")\n',
        '@Value("${cache.ttl}")',
        "",
        "`cache.ttl`",
        ("cache.ttl", "name", None),
    ),
    "a variable that is unpacked": (
        "a.js",
        "const { API_TOKEN } = process.env\n",
        "API_TOKEN",
        "",
        "Set your `API_TOKEN` first.",
        ("API_TOKEN", "name", None),
    ),
    "a script of a package": (
        "package.json",
        '{\n  "scripts": {\n    "typecheck": "tsc",\n    "a": "b"\n  }\n}\n',
        '    "typecheck": "tsc",\n',
        "",
        "Run `npm run typecheck`.",
        ("typecheck", "setting", None),
    ),
    "an option under its attribute": (
        "a.rs",
        "use clap;\nstruct A {\n    #[arg(short, long)]\n    output_dir: String,\n}\n",
        "    output_dir: String,\n",
        "",
        "Pass `--output-dir`.",
        ("--output-dir", "flag", None),
    ),
    "a renamed sample": (
        ".env.example",
        "SMTP_HOST=a\nB=1\n",
        "SMTP",
        "MAIL",
        "`SMTP_HOST`",
        ("SMTP_HOST", "setting", "MAIL_HOST"),
    ),
    "a new unit": ("a.py", "BUDGET = 128\n", "128", "0.05", "`BUDGET` is 128.", ("128", "value", None)),
    "a version under the project's name": (
        "Cargo.toml",
        'name = "shop"\nversion = "1.2.0"\n',
        "1.2",
        "1.3",
        "It is at version 1.2.0.",
        ("1.2.0", "version", "1.3.0"),
    ),
    "the language that it is written in": (
        "go.mod",
        "go 1.21\n",
        "21",
        "23",
        "It is written in Go 1.21.",
        ("1.21", "version", "1.23"),
    ),
    "a member that its class also calls on others": (
        "a.py",
        "class Cart:\n    def total(self):\n        pass\n    def tax(self, line):\n        return line.total\n",
        "    def total(self):\n        pass\n",
        "",
        "See `Cart.total`.",
        ("Cart.total", "name", None),
    ),
    "an enum on one line": (
        "A.java",
        "enum S { OPEN, HALF_PAID }\n",
        ", HALF_PAID",
        "",
        "`HALF_PAID`",
        ("HALF_PAID", "name", None),
    ),
    "JSON on one line": (
        "a.json",
        '{"ui": {"darkMode": 1}}',
        '"darkMode": 1',
        "",
        "`ui.darkMode`",
        ("ui.darkMode", "setting", None),
    ),
    "a call without backticks": ("a.py", PURGE, PURGE, "", "It calls purge_old() daily.", ("purge_old", "name", None)),
    "a flag without backticks": ("cli.py", PARSER, PARSER, "", "Pass --dry-run first.", ("--dry-run", "flag", None)),
    "a flag through npx": ("cli.py", PARSER, PARSER, "", "Run `npx shop --dry-run`.", ("--dry-run", "flag", None)),
    "a route without backticks": (
        "api.py",
        ROUTES,
        ROUTES,
        "",
        "Send GET /users/:id now.",
        ("/users/:id", "route", None),
    ),
    "a prerelease": (
        "go.mod",
        "require a/lib v1.2.0-rc.1\n",
        "2.0-rc.1",
        "3.0",
        "It has lib v1.2.0-rc.1.",
        ("1.2.0-rc.1", "version", "1.3.0"),
    ),
    "a function": ("a.py", PURGE + KEPT, PURGE, "", "Call `purge_old()`.", ("purge_old", "name", None)),
    "a plain word": (
        "a.py",
        "def total():\n    pass\n",
        "total():\n    pass",
        "b(x):\n    return x",
        "Use `total`.",
        ("total", "name", None),
    ),
    "a rename": ("a.py", PURGE, "purge_old", "expire", "Call `purge_old(3)`.", ("purge_old", "name", "expire")),
    "a member that another class also has": (
        "a.py",
        CARTS,
        "total(self):\n        return 1",
        "size(self):\n        return 0",
        "See `Cart.total`.",
        ("Cart.total", "name", None),
    ),
    "a renamed member": (
        "a.py",
        CARTS,
        "total(self):\n        return 1",
        "sum(self):\n        return 1",
        "See `Cart.total`.",
        ("Cart.total", "name", "Cart.sum"),
    ),
    "a renamed owner": ("a.py", CARTS, "Cart", "Basket", "See `Cart.total`.", ("Cart", "name", "Basket")),
    "a module's function": (
        "jobs.py",
        PURGE + KEPT,
        PURGE,
        "",
        "See `jobs.purge_old`.",
        ("jobs.purge_old", "name", None),
    ),
    "Swift": (
        "A.swift",
        "struct A {\n    func loadAll() {}\n}\n",
        "    func loadAll() {}\n",
        "",
        "`loadAll()` reads.",
        ("loadAll", "name", None),
    ),
    "C#": (
        "A.cs",
        "class A\n{\n    public async Task<int> LoadAll(int x)\n    {\n    }\n}\n",
        "LoadAll(int x)",
        "B()",
        "`A.LoadAll` reads.",
        ("A.LoadAll", "name", None),
    ),
    "Go": (
        "a.go",
        "func (s *Store) LoadAll() {\n}\n",
        "LoadAll()",
        "B(x int)",
        "`Store.LoadAll` reads.",
        ("Store.LoadAll", "name", None),
    ),
    "Ruby": (
        "a.rb",
        "class A\n  def load_all\n  end\nend\n",
        "  def load_all\n  end\n",
        "",
        "`A#load_all` reads.",
        ("A#load_all", "name", None),
    ),
    "a name left in a comment": (
        "a.py",
        PURGE + KEPT,
        PURGE,
        "# purge_old is gone\n",
        "Call `purge_old`.",
        ("purge_old", "name", None),
    ),
    "a variable left in a comment": (
        "a.js",
        "connect(process.env.DB_URL)\n",
        "process.env.DB_URL)",
        ") // not DB_URL",
        "Set `DB_URL`.",
        ("DB_URL", "setting", None),
    ),
    "a name left in a docstring": (
        "a.py",
        PURGE + KEPT,
        PURGE,
        '"""See\npurge_old."""\n',
        "Call `purge_old`.",
        ("purge_old", "name", None),
    ),
    "a name left in a block comment": (
        "a.ts",
        "function loadAll() {}\n",
        "function loadAll() {}",
        "/*\nloadAll\n*/",
        "Call `loadAll`.",
        ("loadAll", "name", None),
    ),
    "a Spanish page": (
        "a.py",
        PURGE + KEPT,
        PURGE,
        "",
        "La función `purge_old` elimina filas.",
        ("purge_old", "name", None),
    ),
    "a Chinese page": ("a.py", PURGE + KEPT, PURGE, "", "调用`purge_old`删除旧数据。", ("purge_old", "name", None)),
    "a sentence about removing": (
        "a.py",
        PURGE + KEPT,
        PURGE,
        "",
        "Rows are removed by `purge_old`.",
        ("purge_old", "name", None),
    ),
    "a sentence with 'used to'": (
        "a.py",
        PURGE + KEPT,
        PURGE,
        "",
        "`purge_old` is used to tidy.",
        ("purge_old", "name", None),
    ),
    "a flag": ("cli.py", PARSER, PARSER.splitlines()[1], "", "Run `tool sync --dry-run`.", ("--dry-run", "flag", None)),
    "a renamed flag": ("cli.py", PARSER, "--dry-run", "--dry", "Pass `--dry-run`.", ("--dry-run", "flag", "--dry")),
    "a derived flag": (
        "cli.py",
        TYPER,
        "    dry_run: bool = False,\n",
        "",
        "Pass `--dry-run`.",
        ("--dry-run", "flag", None),
    ),
    "a Go flag": (
        "main.go",
        'var f = flag.Bool("force", false, "")\nvar b = 1\n',
        'flag.Bool("force", false, "")',
        "1",
        "Pass `--force`.",
        ("--force", "flag", None),
    ),
    "a variable of the environment": (
        "a.py",
        'url = os.environ["DB_URL"]\n',
        "DB_URL",
        "DATABASE_URL",
        "Set `DB_URL`.",
        ("DB_URL", "setting", "DATABASE_URL"),
    ),
    "a variable without backticks": (
        "a.js",
        "connect(process.env.DB_URL)\n",
        "process.env.DB_URL",
        "",
        "Set DB_URL first.",
        ("DB_URL", "setting", None),
    ),
    "a nested key": (
        "app.yaml",
        "server:\n  port: 1\ndb:\n  port: 2\n",
        "  port: 1",
        "  host: a",
        "Set `server.port`.",
        ("server.port", "setting", None),
    ),
    "a key in a section": (
        "app.toml",
        "[cache]\nttl = 1\n[db]\nttl = 2\n",
        "ttl = 1\n",
        "",
        "Set `cache.ttl`.",
        ("cache.ttl", "setting", None),
    ),
    "a route": ("api.py", ROUTES + KEPT, ROUTES, "", "Call `GET /users/:id`.", ("/users/:id", "route", None)),
    "a renamed route": (
        "api.js",
        "app.post('/api/v1/orders', create)\nlisten()\n",
        "v1",
        "v2",
        "`POST /api/v1/orders` adds.",
        ("/api/v1/orders", "route", "/api/v2/orders"),
    ),
    "a route's method": ("api.py", ROUTES, ".get", ".post", "Call `GET /users/{id}`.", ("/users/{id}", "route", None)),
    "a value": ("a.py", "RETRY_LIMIT = 5\n", "5", "8", "`RETRY_LIMIT` is 5.", ("5", "value", "8")),
    "a value before its name": (
        "a.go",
        "const MaxTries = 5\n",
        "5",
        "8",
        "It tries 5 times (`MaxTries`).",
        ("5", "value", "8"),
    ),
    "a value after which": ("a.py", "LIMIT = 5\n", "5", "8", "It has `LIMIT`, which is 5.", ("5", "value", "8")),
    "Java's version": ("pom.xml", "<java.version>1.8</java.version>\n", "1.8", "21", "Java 8", ("8", "version", "21")),
    "a script without run": (
        "package.json",
        '{\n  "scripts": {\n    "test:e2e": "x",\n    "a": "b"\n  }\n}\n',
        '    "test:e2e": "x",\n',
        "",
        "Run `pnpm test:e2e`.",
        ("test:e2e", "setting", None),
    ),
    "a value in a span": (
        "a.rs",
        "const LIMIT: u32 = 5;\n",
        "5",
        "8",
        "It has `LIMIT = 5`.",
        ("5", "value", "8"),
    ),
    "a value in a table": (
        "a.py",
        "MAX_ROWS = 10_000\n",
        "10_",
        "20_",
        "|a|b|\n|-|-|\n| `MAX_ROWS` | 10,000 |",
        ("10,000", "value", "20,000"),
    ),
    "a value in Chinese": ("a.py", "RETRY_LIMIT = 5\n", "5", "8", "`RETRY_LIMIT`为5次。", ("5", "value", "8")),
    "a value in Spanish": ("a.py", "RETRY_LIMIT = 5\n", "5", "8", "`RETRY_LIMIT` vale 5.", ("5", "value", "8")),
    "a string": (
        "a.ts",
        "export const REGION = 'eu-west';\n",
        "eu",
        "us",
        "`REGION` is `eu-west`.",
        ("eu-west", "value", "us-west"),
    ),
    "a default": (
        "a.py",
        'n = int(os.getenv("POOL_SIZE", "4"))\n',
        "4",
        "6",
        "`POOL_SIZE` defaults to 4.",
        ("4", "value", "6"),
    ),
    "a language's version": (
        "pyproject.toml",
        'requires-python = ">=3.9"\n',
        "3.9",
        "3.12",
        "It needs Python 3.9.",
        ("3.9", "version", "3.12"),
    ),
    "a library's version": (
        "package.json",
        '{\n"react": "^18.2.0"\n}\n',
        "18.2",
        "19.1",
        "It uses React 18.",
        ("18", "version", "19"),
    ),
    "a pinned version": (
        "requirements.txt",
        "flask==2.3.1\n",
        "2.3.1",
        "3.0.0",
        "We pin `flask==2.3.1`.",
        ("2.3.1", "version", "3.0.0"),
    ),
    "the project's version": (
        "Cargo.toml",
        'version = "1.2.0"\n',
        "1.2",
        "1.3",
        "The current version is `1.2.0`.",
        ("1.2.0", "version", "1.3.0"),
    ),
}


@pytest.mark.parametrize("case", EDITS)
def test_what_the_code_lost_is_found(repo, case):
    path, code, old, new, text, expected = EDITS[case]
    found = findings_after(repo, {path: code}, {path: code.replace(old, new)}, text)
    assert [(finding.quote, finding.kind, finding.replacement) for finding in found] == [expected]


@pytest.mark.parametrize(
    ("text", "after", "expected"),
    [
        ("See `src/jobs.py`.", {}, ("src/jobs.py", None)),
        ("See `src/jobs.py:12`.", {"src/work.py": PURGE}, ("src/jobs.py", "src/work.py")),
        ("See src/jobs.py for more.", {"src/work.py": PURGE}, ("src/jobs.py", "src/work.py")),
        ("See `src/jobs.py`.", {"tests/fixtures/jobs.py": PURGE}, ("src/jobs.py", None)),
        ("See `jobs.py`.", {"src/work.py": PURGE}, ("jobs.py", "work.py")),
        ("See [it](../src/jobs.py#L1).", {"lib/jobs.py": PURGE}, ("../src/jobs.py", "../lib/jobs.py")),
        ("See [it].\n\n[it]: ../src/jobs.py", {"lib/jobs.py": PURGE}, ("../src/jobs.py", "../lib/jobs.py")),
        ("See `src.jobs`.", {"src/work.py": PURGE}, ("src.jobs", "src.work")),
        ("See `src/*.py`.", {"lib/jobs.py": PURGE}, ("src/", "lib/")),
        ("See `src/`.", {"lib/jobs.py": PURGE}, ("src/", "lib/")),
    ],
)
def test_a_path_that_went_is_found(repo, text, after, expected):
    found = findings_after(repo, {"src/jobs.py": PURGE}, {"src/jobs.py": None, **after}, text)
    assert [(finding.quote, finding.replacement, finding.kind) for finding in found] == [(*expected, "path")]


@pytest.mark.parametrize(
    "test",
    [
        "def test_a():\n    assert not hasattr(jobs, 'purge_old')\n",
        "def test_a():\n    for name in [\n        'purge_old',\n    ]:\n        assert name not in source\n",
        "def test_a():\n    with pytest.raises(ImportError):\n        from jobs import purge_old\n",
        "it('works', () => {\n  expect(jobs.purge_old).toBeUndefined()\n})\n",
    ],
)
def test_a_name_left_in_a_test_of_its_absence_or_in_a_document_is_gone(repo, test):
    after = {"jobs.py": KEPT, "tests/test_jobs.py": test, "NOTES.md": "`purge_old`"}
    assert findings_after(repo, {"jobs.py": PURGE}, after, "Call `purge_old`.")


def test_words_about_the_past_absence_or_an_example_are_no_finding(repo):
    texts = [
        "`purge_old` was removed in March.",
        "We used to call `purge_old`.",
        "Previously, `purge_old` ran at night.",
        "`purge_old` no longer exists.",
        "There is no `purge_old` function.",
        "Use `keep` instead of `purge_old`.",
        "The old `purge_old` helper ran at night.",
        "For example, a job could be called `purge_old`.",
        "Name it with a verb, e.g. `purge_old`.",
        "~~Call `purge_old`.~~",
        "```python\npurge_old(3)\n```",
        "<!-- `purge_old` -->",
        "These were removed:\n\n- `purge_old`",
        "Antes se usaba `purge_old`.",
        "`purge_old` ya no existe.",
        "Se eliminó `purge_old` en marzo.",
        "Por ejemplo, `purge_old`.",
        "`purge_old` 已被移除。",
        "以前使用 `purge_old`。",
        "例如 `purge_old`。",
        "You could name yours `purge_old`.",
        "Celery's `purge_old` does the same.",
        "Until March, `purge_old` was on.",
        "Fixed the loop in `purge_old`.",
        "`purge_old`, which is no longer used, tidied.",
        "| Old name | New name |\n|-|-|\n| `purge_old` | none |",
        "## Tidy the queue (DONE)\n\n`purge_old` runs at night.",
        "## Legacy options\n\n`purge_old` runs at night.",
        "## History\n\n`purge_old` runs at night.",
        "## Today\n\nCall `purge_old`.",
    ]
    text = "\n\n".join(texts)
    found = findings_after(repo, {"jobs.py": PURGE}, {"jobs.py": KEPT}, text)
    assert [finding.line for finding in found] == [text.count("\n") + 1]


def test_such_words_about_something_else_leave_the_finding(repo):
    texts = [
        "`purge_old` deletes rows that were added a month ago.",
        "`purge_old` removes sessions that are no longer valid.",
        "`purge_old` drops obsolete rows.",
        "Old invoices are purged by `purge_old`.",
        "Deleted rows are archived by `purge_old`.",
        "Remove stale rows with `purge_old`.",
        "Before it starts, the worker calls `purge_old`.",
        "If the file does not exist, `purge_old` returns.",
        "Rows that have not yet been billed are skipped by `purge_old`.",
        "There is no lock, so `purge_old` can run twice.",
        "`purge_old` borra los registros obsoletos.",
        "`purge_old` 删除不再使用的记录。",
        "Without `purge_old` the table grows.",
        "`purge_old` deletes shipped orders.",
        "`purge_old` keeps the previous version of each file.",
        "`purge_old` lists the files that will be deleted.",
        "如果表不存在，`purge_old` 会报错。",
        "# 2.1.1 Cleanup\n`purge_old` runs.",
        "# Rejected payments\n`purge_old` runs.",
        "# Changelog generator\n`purge_old` runs.",
        "# Legacy importer\n`purge_old` runs.",
        "# Historical prices\n`purge_old` runs.",
        "# Migrating data\n`purge_old` runs.",
    ]
    found = findings_after(repo, {"jobs.py": PURGE}, {"jobs.py": KEPT}, "\n\n".join(texts))
    assert len(found) == len(texts)


NO_FINDING = {
    "a script among the documents": ({"docs/check.py": PARSER}, {"docs/check.py": None}, "Pass `--dry-run`."),
    "a keyword": ({"a.ts": "let a = {\n} as const satisfies B;\n"}, {"a.ts": ""}, "Use `satisfies`."),
    "a placeholder": ({".env": "APP_ID=your-id\n"}, {".env": "APP_ID=abc\n"}, "`APP_ID`: `your-id`"),
    "an overriding method": ({"A.swift": "override func setUpAll() {}\n"}, {"A.swift": ""}, "Drop in `setUpAll`."),
    "a name on another site": ({"a.py": PURGE}, {"a.py": KEPT}, "See [`purge_old`](https://example.com/a)."),
    "a trailing zero": ({"a.py": "RATE = 0.50\n"}, {"a.py": "RATE = 0.5\n"}, "`RATE` is 0.50."),
    "a release that the page is about": ({"go.mod": "go 1.21\n"}, {"go.mod": "go 1.23\n"}, "It fails on Go 1.21. " * 7),
    "a template's macro": ({"a.py": PURGE}, {"a.py": KEPT}, "{{ purge_old() }}"),
    "a flag that moved to a field's tag": (
        {"cli.py": PARSER},
        {"cli.py": KEPT, "a.go": 'Dry bool `name:"dry-run"`'},
        "Pass `--dry-run`.",
    ),
    "a vendored library": ({"vendor/acme/lib/a.go": "x"}, {"vendor/acme/lib/a.go": None}, "It uses `acme/lib`."),
    "a dependency": ({"package.json": '{\n"standard": "^1.0.0"\n}'}, {"package.json": "{}"}, "Try `standard`."),
    "a local variable": ({"a.py": "def a():\n    row_count = 1\n"}, {"a.py": KEPT}, "It prints `row_count`."),
    "a common file's name": ({"test/index.ts": "a()"}, {"test/index.ts": None}, "Compile your `index.ts`."),
    "a common word in a string": ({"a.py": 'ok = state == "approved"\n'}, {"a.py": KEPT}, "Wait for `approved`."),
    "code between two long strings": (
        {"a.py": PURGE},
        {"a.py": f'run(\n    """a""",\n)\n{PURGE}    """b"""\n'},
        "Call `purge_old`.",
    ),
    "a module that became a package": ({"a/jobs.py": PURGE}, {"a/jobs.py": None, "a/jobs/b.py": KEPT}, "See `a.jobs`."),
    "a switch that the reader turns on": (
        {"a.py": "use_tls = True\n"},
        {"a.py": "use_tls = False\n"},
        "`use_tls=true`",
    ),
    "a duration in another unit": (
        {"a.go": "const MaxIdle = 30 * time.Second\n"},
        {"a.go": "const MaxIdle = 2 * time.Minute\n"},
        "`MaxIdle` is 30s.",
    ),
    "another product's version": ({"VERSION": "1.2.0"}, {"VERSION": "1.3.0"}, "It has Acme SDK version 1.2.0."),
    "another file's value": ({"a.py": "ROLE = 'a'\n", "b.py": "ROLE = 'b'\n"}, {"a.py": ""}, "It has `ROLE=a`."),
    "a name in a string's prose": (
        {"a.json": '{"note": "Add `get_it` or \'get_it\'"}'},
        {"a.json": "{}"},
        "Call `get_it`.",
    ),
    "a page's stamp": ({"VERSION": "1.2.0"}, {"VERSION": "1.3.0"}, "**Version**: 1.2.0"),
    "a version that is asked for": ({"VERSION": "1.2.0"}, {"VERSION": "1.3.0"}, "Minimum version: 1.2.0"),
    "a key that is now derived": (
        {"a.rs": 'key("file-type");\n'},
        {"a.rs": "enum Key {\n    FileType,\n}\n"},
        "Use `file-type`.",
    ),
    "a word in a prompt": (
        {"a.ts": "let p = `\nUse kebab-case (lower)\n`"},
        {"a.ts": ""},
        "Name files in `kebab-case`.",
    ),
    "a sample in a prompt": (
        {"a.ts": 'let p = `\nThe name of a folder must be like "team_chat".\n`'},
        {"a.ts": ""},
        "Call it `team_chat`.",
    ),
    "a call in Ruby": ({"a.rb": "allow(a).to receive_chain(:b)\n"}, {"a.rb": ""}, "Try `receive_chain`."),
    "minified code": ({"a.js": "a=1;" * 100 + "let got=1;"}, {"a.js": ""}, "Try `got`."),
    "a word that a command compares": (
        {"a.py": 'import argv\nok = mode == "serena"\n'},
        {"a.py": ""},
        "Pass `--serena`.",
    ),
    "a flag spelled as its option": (
        {"a.ts": "cli.option('--dryRun')\n"},
        {"a.ts": "let options = {\n  dryRun: 1,\n}\n"},
        "Pass `--dryRun`.",
    ),
    "a route in a help text": (
        {"a.py": 'HELP = """\nshop cloud POST /tasks\n"""'},
        {"a.py": ""},
        "Call `POST /tasks`.",
    ),
    "a value among several": ({"a.py": "ENGINE = 'bing'\n"}, {"a.py": "ENGINE = 'exa'\n"}, "Bing: `ENGINE=bing`"),
    "a version that was tested": ({"go.mod": "go 1.21\n"}, {"go.mod": "go 1.23\n"}, "Verified against Go 1.21."),
    "a file that the reader makes": ({"app.yml": "a: 1"}, {"app.yml": None}, "Create an `app.yml`."),
    "a file that may exist": ({"a/b.py": PURGE}, {"a/b.py": None}, "Check if `a/b.py` exists."),
    "a variable that gets its prefix at run time": (
        {"a.go": 'dir := os.Getenv("TASK_TEMP_DIR")\n'},
        {"a.go": 'dir := env.Get("TEMP_DIR")\n'},
        "Set `TASK_TEMP_DIR`.",
    ),
    "a route of the site": ({"skills/a.py": PURGE}, {"skills/a.py": None}, "See [skills](/skills)."),
    "a value in a sample": ({".env.example": "LOG_SIZE=5\n"}, {".env.example": "LOG_SIZE=8\n"}, "`LOG_SIZE` is 5."),
    "an alias on a line of its own": (
        {"a.rs": 'use clap;\n#[arg(long = "dry-run")]\n'},
        {"a.rs": 'use clap;\n#[arg(\n    alias = "dry-run",\n)]\n'},
        "Pass `--dry-run`.",
    ),
    "a name after word of its loss": ({"a.py": PURGE}, {"a.py": KEPT}, "`purge_old` is gone. Grep for `purge_old`."),
    "a step's number": ({"a.py": "LIMIT = 5\n"}, {"a.py": "LIMIT = 8\n"}, "See step 5 for `LIMIT`."),
    "a range": ({"a.py": "LIMIT = 5\n"}, {"a.py": "LIMIT = 8\n"}, "`LIMIT` must be between 1 and 5."),
    "a choice": ({"a.py": "DEBUG = True\n"}, {"a.py": "DEBUG = False\n"}, "`DEBUG` can be `True` or `false`."),
    "a fact about a release": ({"go.mod": "go 1.21\n"}, {"go.mod": "go 1.23\n"}, "Go 1.21 lacks iterators."),
    "any file in a command": ({"setup.py": PURGE}, {"setup.py": None}, "Explain a file: `cat setup.py | llm`."),
    "a name that moved": ({"a.py": PURGE}, {"a.py": KEPT, "b.py": PURGE}, "Call `purge_old`."),
    "a member whose class moved": ({"a.py": CARTS}, {"a.py": KEPT, "b.py": CARTS}, "See `Cart.total`."),
    "a member that moved to a base class": (
        {"a.py": CARTS},
        {"a.py": "class Cart(Base):\n    pass\n", "b.py": "class Base:\n    def total(self):\n        return 1\n"},
        "See `Cart.total`.",
    ),
    "a name that never was there": ({"a.py": PURGE}, {"a.py": KEPT}, "Call `purge_all`."),
    "a library's name": ({"a.py": "from lib import get_it\nget_it()\n"}, {"a.py": KEPT}, "Call `get_it`."),
    "a library's dotted name": ({"a.py": "import lib\nx = lib.Session()\n"}, {"a.py": KEPT}, "See `lib.Session`."),
    "a library's name that is also ours": ({"a.py": PURGE}, {"a.py": KEPT}, "Celery has `celery.purge_old`."),
    "another program's flag": ({"cli.py": PARSER}, {"cli.py": KEPT}, "Run `git clean --dry-run`."),
    "a flag passed to another program": ({"a.py": 'run(["rsync", "--delete"])\n'}, {"a.py": KEPT}, "Pass `--delete`."),
    "a flag that is now derived": ({"cli.py": PARSER}, {"cli.py": TYPER}, "Pass `--dry-run`."),
    "a route whose parameter was renamed": (
        {"a.py": ROUTES},
        {"a.py": ROUTES.replace("user_id", "key")},
        "`/users/{user_id}`",
    ),
    "a route that moved under a prefix": (
        {"a.py": ROUTES},
        {"a.py": 'router = Router(prefix="/users")\n@router.get("/{user_id}")\n' + KEPT},
        "Call `GET /users/{user_id}`.",
    ),
    "a value spelled otherwise": (
        {"a.py": "MAX_ROWS = 10000\n"},
        {"a.py": "MAX_ROWS = 10_000\n"},
        "`MAX_ROWS` is 10000.",
    ),
    "a number that is not the value": ({"a.py": "LIMIT = 5\n"}, {"a.py": "LIMIT = 8\n"}, "`LIMIT` bounds 3 queues."),
    "a value that the reader may choose": (
        {"a.py": "LIMIT = 5\n"},
        {"a.py": "LIMIT = 8\n"},
        "Set `LIMIT` to 5 on a laptop.",
    ),
    "a sentence with both values": ({"a.py": "LIMIT = 5\n"}, {"a.py": "LIMIT = 8\n"}, "`LIMIT` went from 5 to 8."),
    "the version that brought something": (
        {"Cargo.toml": 'version = "1.2.0"\n'},
        {"Cargo.toml": 'version = "1.3.0"\n'},
        "It is there since version 1.2.0.",
    ),
    "a version that still fits": (
        {"requirements.txt": "flask==2.3.1\n"},
        {"requirements.txt": "flask==2.3.2\n"},
        "Flask 2.3",
    ),
    "a file that git now ignores": (
        {"local.json": "{}"},
        {"local.json": None, ".gitignore": "*.json"},
        "Edit `local.json`.",
    ),
    "a file's name after a move": ({"a/jobs.py": PURGE}, {"a/jobs.py": None, "b/jobs.py": PURGE}, "See `jobs.py`."),
    "a link to another project": ({"a/b.py": PURGE}, {"a/b.py": None}, "[It](https://example.com/a/b.py)"),
    "a variable that is now derived": (
        {"a.py": 'size = os.environ["POOL_SIZE"]\n'},
        {"a.py": "class Settings(BaseSettings):\n    pool_size: int = 4\n"},
        "Set `POOL_SIZE`.",
    ),
    "a variable that the code now puts in capitals": (
        {"a.py": 'size = os.environ["POOL_SIZE"]\n'},
        {"a.py": 'for key in ["pool_size"]:\n    load(os.environ[key.upper()])\n'},
        "Set `POOL_SIZE`.",
    ),
    "a key that is now matched without its dash": (
        {"a.py": 'KINDS = {\n    "cell-value": 1,\n}\n'},
        {"a.py": 'KINDS = ["cellvalue"]\n'},
        "Use `cell-value`.",
    ),
    "flags that became keys": (
        {"a.ts": "yargs\n  .option('dry-run', {})\n  .option('jobs', {})\n"},
        {"a.ts": "yargs.options({\n  'dry-run': { type },\n  jobs: { type },\n})\n"},
        "Pass `--dry-run` and `--jobs`.",
    ),
    "a flag that is said to be another's": ({"cli.py": PARSER}, {"cli.py": KEPT}, "Pass Ansible's `--dry-run`."),
    "a package manager's own command": (
        {"package.json": '{\n  "scripts": {\n    "audit": "x"\n  }\n}\n'},
        {"package.json": "{}"},
        "Run `pnpm audit`.",
    ),
    "what another release requires": ({"go.mod": "go 1.21\n"}, {"go.mod": "go 1.23\n"}, "Gin 2 requires Go 1.21."),
    "a column of examples": (
        {"a.py": "LIMIT = 5\n"},
        {"a.py": "LIMIT = 8\n"},
        "| Name | Example (on a laptop) |\n|-|-|\n| `LIMIT` | 5 |",
    ),
}


@pytest.mark.parametrize("case", NO_FINDING)
def test_what_is_not_proven_is_no_finding(repo, case):
    assert findings_after(repo, *NO_FINDING[case]) == []


DOUBTFUL = {
    "a parameter": ("src/jobs.py", "def run(\n    max_rows: int,\n):\n    pass\n", "max_rows"),
    "a key inside a function": ("src/jobs.ts", "function run() {\n  go({\n    maxRows: n,\n  })\n}\n", "maxRows"),
    "one common word": ("src/site.yml", "watch:\n", "watch"),
    "a sample of settings": ("src/.env.example", "RETRY_WAIT=1\n", "RETRY_WAIT"),
    "a tool's folder": (".github/ci.yml", "node-version-file: a\n", "node-version-file"),
}


@pytest.mark.parametrize("case", DOUBTFUL)
@pytest.mark.parametrize("names_the_file", [True, False])
def test_a_name_that_could_be_anyones_is_found_only_in_a_page_that_names_its_file(repo, case, names_the_file):
    path, code, name = DOUBTFUL[case]
    text = f"See `{name}`" + (f" in `{path}`." if names_the_file else ".")
    found = findings_after(repo, {path: code}, {path: ""}, text)
    assert [finding.quote for finding in found] == [name] * names_the_file


def test_line_endings_and_a_byte_order_mark_change_nothing(repo):
    before, after = {"a.py": "\ufeffLIMIT = 5\r\n"}, {"a.py": "\ufeffLIMIT = 8\r\n"}
    (finding,) = findings_after(repo, before, after, "\ufeff---\r\ntitle: A\r\n---\r\nText.\r\n`LIMIT` is 5.\r\n")
    assert (finding.line, finding.message) == (5, f"says `LIMIT` is 5; {finding.commit[:7]} made it 8 (a.py:1)")


def test_each_value_in_a_sentence_belongs_to_its_own_name(repo):
    before, after = "LOW = 5\nHIGH = 5\nTOP = 8\n", "LOW = 8\nHIGH = 5\nTOP = 8\n"
    text = "When a job fails, `LOW` is 5\nand `HIGH` is 5 and `TOP` is 8.\n\n`HIGH` is 5, and `LOW` is lower."
    found = findings_after(repo, {"a.py": before}, {"a.py": after}, text)
    assert [(finding.line, finding.replacement) for finding in found] == [(1, "8")]
