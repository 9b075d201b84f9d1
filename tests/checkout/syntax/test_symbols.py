"""Which symbols an edit affects."""

from itertools import permutations

import pytest

from handlers.checkout.syntax import compare
from handlers.wiki.citations.matching import Diff
from tests.checkout.syntax.cases import Case, cases
from tests.checkout.syntax.ties import TIED
from tests.checkout.syntax.unconnected import UNCONNECTED


def python_change(before, after):
    return compare("a.py", before.encode(), after.encode())


def edits(table):
    return [
        pytest.param(f"a.{suffix}", source.encode(), set(symbols.split()), id=f"{suffix}: {name}")
        for suffix, sources in table.items()
        for name, (source, symbols) in sources.items()
    ]


@pytest.mark.parametrize(("path", "source", "symbols"), edits(TIED))
def test_an_edit_affects_what_is_tied_to_it(path, source, symbols):
    assert symbols <= set(compare(path, source, source.replace(b"1", b"2")).affected)


@pytest.mark.parametrize(("path", "source", "symbols"), edits(UNCONNECTED))
def test_an_edit_leaves_unconnected_symbols_intact(path, source, symbols):
    assert symbols <= set(compare(path, source, source.replace(b"1", b"2")).intact)


@pytest.mark.parametrize(
    "case", [case for case in cases() if case.action == "edit"], ids=lambda case: f"{case.suffix} {case.row}"
)
def test_a_page_is_flagged_as_the_table_says(case: Case) -> None:
    path = f"a{case.suffix}"
    change = compare(path, *(side.replace("ID", "7").encode() for side in (case.before, case.after)))

    evidence = Diff([change], "").evidence([f"{path}#{case.symbol}" if case.symbol else path], "")

    assert bool(evidence) == (case.expected == "flag")


@pytest.mark.parametrize(
    ("before", "after", "symbol"),
    [
        ("def a(): len(x)", "def len(x): ...\ndef a(): len(x)", "a"),
        ("X = 0\ndef a(): X", "X = 0\nX = 1\ndef a(): X", "a"),
        ("X = 0\nY = X\nX = 1", "X = 0\nX = 1\nY = X", "Y"),
        ("def a(): 0\ndef a(): 1", "def a(): 1\ndef a(): 0", "a"),
        ("class A:\n x: int\n y: int", "class A:\n y: int\n x: int", "A"),
        (
            "class A(B):\n def m(self): self.n()",
            "class A(B):\n def m(self): self.n()\n def n(self): ...",
            "A.m",
        ),
        ("class A:\n x = 0\n def m(self): ...", "class A:\n x = 0\ndef m(self): ...", "A.m"),
        ("from a import *\nfrom b import *\ndef f(): x", "from b import *\nfrom a import *\ndef f(): x", "f"),
    ],
)
def test_shadowing_and_order_affect_a_symbol_whose_text_is_the_same(before: str, after: str, symbol: str) -> None:
    assert symbol in python_change(before, after).affected


@pytest.mark.parametrize(
    ("suffix", "before", "after", "symbol"),
    [
        ("py", "class E(Enum):\n B = auto()", "class E(Enum):\n A = auto()\n B = auto()", "E.B"),
        ("py", "X = 0\ndef s():\n X.add(1)\ns()\ndef a(): X", "X = 0\ndef s():\n X.add(1)\ndef a(): X", "a"),
        ("js", "function a() {}\nexport default a", "function a() {}\nexport {a}", "a"),
        ("js", "let a, b\nmodule.exports = {x: a, y: b}", "let a, b\nmodule.exports = {x: b, y: a}", "a"),
        ("rs", "impl S<A> { fn m() {} }\nimpl S<B> {}", "impl S<A> {}\nimpl S<B> { fn m() {} }", "S.m"),
    ],
)
def test_a_change_around_a_symbol_affects_it(suffix: str, before: str, after: str, symbol: str) -> None:
    assert symbol in compare(f"a.{suffix}", before.encode(), after.encode()).affected


@pytest.mark.parametrize(
    ("suffix", "before", "after", "rest"),
    [
        ("py", "import x", "import x\nimport y\ndef b(): y.f()", "def a(v: x.T): ..."),
        ("py", "from m import x", "from m import y, x\nclass B(y):\n n = 0", "def a(): x()"),
        ("ts", "", "import {y} from 'm'\nexport function b() { y() }", "function a() {}"),
        ("go", 'import "x"', 'import (\n"x"\n"y"\n)\nfunc b() { y.B() }', "func a() { x.A() }\n"),
        ("go", "", 'import "m/go-y"\nfunc b() { y.B() }', "func a() {}\n"),
        ("rs", "use m::X;", "use m::{X, Y};\nfn b(y: Y) {}", "fn a(x: X) {}"),
        ("java", "class S {", "import m.Y;\nclass S { void b(Y y) {}", "void a() {} }"),
    ],
)
def test_an_unrelated_addition_leaves_a_symbol_intact(suffix: str, before: str, after: str, rest: str) -> None:
    change = compare(f"a.{suffix}", f"{before}\n{rest}".encode(), f"{after}\n{rest}".encode())

    assert {"a", "S.a"} & set(change.intact)


def test_functions_that_swap_places_are_intact() -> None:
    assert python_change("def a(): 0\ndef b(): 1", "def b(): 1\ndef a(): 0").intact == ("a", "b")


@pytest.mark.parametrize(("path", "source", "symbols"), edits(TIED) + edits(UNCONNECTED))
def test_asking_about_one_symbol_gives_the_same_answer_as_asking_about_all(path, source, symbols):
    edited = source.replace(b"1", b"2")
    whole = compare(path, source, edited)

    for symbol in symbols:
        one = compare(path, source, edited, symbols=[symbol])
        assert (symbol in one.affected, symbol in one.intact) == (symbol in whole.affected, symbol in whole.intact)


def test_without_symbols_only_layout_is_proven():
    edit, layout = (
        compare("a.py", b"def a(): 0\nb = 1", new, symbols=()) for new in (b"def a(): 0", b"def a():0\nb=1")
    )

    assert (edit.kind, edit.intact, layout.kind) == ("changed", (), "cosmetic")


def test_a_function_in_a_file_of_over_a_megabyte_can_be_intact():
    source = f"def a(): ...\ndef b(): return 1, '{'x' * 1_500_000}'"

    assert python_change(source, source.replace("1", "2")).intact == ("a",)


def test_a_new_symbol_is_on_neither_list() -> None:
    change = python_change("def a(): 0", "def a(): 0\ndef b(): 1")

    assert (change.affected, change.intact) == ((), ("a",))


def test_a_long_chain_of_uses_is_followed_to_its_end() -> None:
    chain = "".join(f"def f{n + 1}(): f{n}()\n" for n in range(3_000))

    assert "f3000" in python_change(f"f0 = 0\n{chain}", f"f0 = 1\n{chain}").affected


@pytest.mark.parametrize(
    ("moved", "statement"),
    [("from x import f", "from y import *"), ("from x import f", "ok = load_dotenv()"), ("def f(): ...", "patch('f')")],
)
def test_a_name_that_moves_past_a_statement_affects_its_users(moved, statement):
    before, after = ("\n".join([*lines, "def a(): f()", "def b(): ..."]) for lines in permutations([moved, statement]))

    change = compare("a.py", before.encode(), after.encode())

    assert "a" in change.affected
