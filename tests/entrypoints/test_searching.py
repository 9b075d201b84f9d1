import json

from click.testing import CliRunner

from handlers.entrypoints.cli.searching import search
from tests.support import WIKI, page_text


def test_the_command_prints_each_hit_with_its_passage_as_text(local, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    local.sync({"a": page_text(title="Caches", body="Caches expire\x1b[2J.\n\nSoon."), "b": page_text(body="A cache.")})

    def run(*arguments):
        return CliRunner().invoke(search, arguments, env=local.settings, catch_exceptions=False).stdout

    assert run("caches", "--limit", "1") == (
        f"Caches\na  active  revision 1  {WIKI}/a.md:5\n    Caches expire\ufffd[2J.\n    Soon.\n\n"
        "Pages 1 to 1 of 2. --offset 1 shows the next.\n"
    )
    assert [hit["slug"] for hit in json.loads(run("caches", "--offset", "1", "--json"))["pages"]] == ["b"]
    assert run("zeppelin") == "No pages.\n"
