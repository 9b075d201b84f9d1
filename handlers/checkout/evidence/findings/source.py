"""A version of a file in any language, read for the words that its code uses."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, lru_cache

from handlers.checkout.git.repository import Blob, Git

MAX_BYTES = 4_000_000
# So many characters on each side of a word are read for the shape of its line.
LINE_READ = 300
_FILES_PER_READ = 1_000
_FEW_WORDS = 20
# A word is examined at no more than this many of its places in a file.
_MAX_PLACES = 1_000

_NOT_CODE = re.compile(
    r"\.(md|mdx|mdc|markdown|rst|adoc|asciidoc|org|tex|txt|log|patch|diff|lock|sum|map|svg|xlf|po|pot"
    r"|[a-z]+rules|bak|orig|snap|csv|tsv|jsonl|ndjson"
    r"|png|jpe?g|gif|ico|icns|webp|pdf|mp[34]|mov|woff2?|ttf|otf|zip|gz|jar|dll|exe|so|wasm|bin|min\.js|min\.css)$"
    r"|(^|/)(package-lock\.json|pnpm-\w+\.yaml|pkg-info|changelog|changes|news|license|readme|appcast\.xml)$"
    # A copy of an earlier project, kept for reference.
    r"|^[._]?(archived?|attic)/[^/]+/",
    re.IGNORECASE,
)
_CODE_IN_TEXT = re.compile(r"(requirements|constraints|CMakeLists)[^/]*\.txt$|requirements/[^/]+\.txt$")
_TEST = re.compile(
    r"(^|[/_.-])(tests?|specs?|e2e|fixtures?|testdata|mocks?|stories)[/_.-]|[a-z](Tests?|Spec)[/._]|(^|/)Tests?/"
)
_OTHERS = re.compile(r"(^|/)(node_modules|vendor|third[_-]?party|examples?|samples?|locales?|i18n)/", re.IGNORECASE)
# Scripts that build or check the documents repeat what those say, and declare nothing.
_DOCUMENTS = ("docs/", "Docs/", "doc/")

STRING = r"""(?<!\\)"(?:[^"\\\n]++|\\.)*+"|(?<!\\)'(?:[^'\\\n]++|\\.)*+'"""
_SLASHES = r"(?<![:\\])//.*|(?<![\w*.])/\*(?s:.*?)(?:\*/|\Z)"
_HASH = r"(?<!\S)#.*"
_TRIPLE = r'"""(?s:.*?)(?:"""|\Z)' + r"|\'\'\'(?s:.*?)(?:\'\'\'|\Z)"
_C_LIKE = (
    "c h cc cpp hpp m mm cs java kt kts scala groovy gradle swift go rs js jsx mjs cjs ts tsx mts cts dart proto zig "
    "css scss less jsonc json5 json vue svelte astro"
)
# For each family of languages: its file endings, the characters that can start a comment or a string, its comments,
# and its strings, inside which no comment starts.
_FAMILIES = (
    ("py pyi", "#\"'", rf"#.*|(?:(?<=\s\s)|(?<![^\n\t])|(?<=\sr))(?>{_TRIPLE})(?![,).])", rf"{_TRIPLE}|{STRING}"),
    (_C_LIKE, "/\"'`", _SLASHES, rf"{STRING}|`[^`]*+`"),
    ("php tf hcl", "/#\"'", rf"{_SLASHES}|{_HASH}", STRING),
    ("sql lua hs elm", "\"'-", r"--.*", STRING),
    ("clj cljs el lisp scm ini", ';#"', r"(?<!\S)[;#].*", STRING),
    ("xml html htm xsd csproj props targets proj plist resx config xaml", "<", r"<!--(?s:.*?)(?:-->|\Z)", "<"),
    ("", "/#\"'", rf"{_HASH}|(?<!\S)// .*", STRING),
)
_MANIFEST = re.compile(
    r"(?:^|/)(?:package\.json|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|requirements[^/]*\.txt|go\.mod|Cargo\.toml"
    r"|rust-toolchain(?:\.toml)?|Package\.swift|pom\.xml|[^/]*\.gradle(?:\.kts)?|libs\.versions\.toml|composer\.json"
    r"|pubspec\.yaml|mix\.exs|global\.json|[^/]*\.csproj|Directory\.[^/]*\.props|\.[a-z]+-versions?|\.nvmrc|mise\.toml"
    r"|Gemfile|[^/]*Dockerfile[^/]*|[^/]*compose[^/]*\.ya?ml|VERSION"
    r"|_?version\.(?:py|go|rb|ts|js)|__(?:init|about)__\.py)$"
)
# It stands among the words of each file that pins versions, so that no other file is searched for one.
MANIFEST_MARK = b"this file is a manifest"
_WORD_BYTES = bytes(byte if byte > 127 or byte == 95 or chr(byte).isalnum() else 32 for byte in range(256))

_TEST_START = re.compile(
    r"^[ \t]*(?:(?:\w+ ){0,3}(?:def|func|fn|fun|void|Task) |(?:it|test)[ (.]|[A-Z_]+ ?[=:]).*", re.M
)
_DENIAL = re.compile(
    r"\bnot\b|\bnot_to|refute|(?:assert|expect)\w*\W{0,2}(?:!|not|false|nil\b|none\b|null\b)|undefined|does_?not"
    r"|(?:should|must)_?not|not_?contain|raises|throw|is None|== nil",
    re.IGNORECASE,
)
_ABOUT_ABSENCE = re.compile(
    r"removed|gone|no.?longer|legacy|absent|reject|forbid|banned|retired|obsolete|deprecated|unknown|_not?_|\bnot?\b",
    re.IGNORECASE,
)
_LIST_OF_STRINGS = re.compile(r"""\s*(?:for .*|[\w ]+= *[(\[{] *)?["'].*|\s*(?:for|@|\[)\b.*""")


@lru_cache(maxsize=65_536)
def is_code(path: str) -> bool:
    """Tells whether a file can keep a name alive. Documents, lock files and media cannot."""
    return not _NOT_CODE.search(path) or bool(_CODE_IN_TEXT.search(path))


@lru_cache(maxsize=4096)
def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def is_manifest(path: str) -> bool:
    return bool(_MANIFEST.search(path)) and not is_test(path)


def is_sample_of_settings(path: str) -> bool:
    """A file such as `.env.example` may list what a library reads, and values that are not the defaults."""
    return path.rpartition("/")[2].startswith(".env")


def belongs_to_others(path: str) -> bool:
    return bool(_OTHERS.search(path))


def own_code(exclude: tuple[str, ...]) -> Callable[[str], bool]:
    """Gives the test for a file whose declarations are the project's."""
    return cache(
        lambda path: is_code(path) and not (belongs_to_others(path) or path.startswith((*exclude, *_DOCUMENTS)))
    )


def words_in(text: bytes | str) -> set[bytes]:
    data = text.encode(errors="replace") if isinstance(text, str) else text
    return set(data.translate(_WORD_BYTES).split())


def words_among(text: bytes, wanted: set[bytes]) -> set[bytes]:
    """The wanted words that the text has. Of a few, it also gives those inside longer words, which is quicker."""
    if len(wanted) <= _FEW_WORDS:
        return {word for word in wanted if word in text}
    return wanted.intersection(text.translate(_WORD_BYTES).split())


def occurrences(text: str, word: str, joiners: str = "_") -> Iterator[int]:
    """Where the word stands whole. A regular expression for each of thousands of words would take longer to compile."""
    start, left = text.find(word), _MAX_PLACES
    while start >= 0 and left and word:
        end = start + len(word)
        before, after = text[start - 1] if start else " ", text[end : end + 1] or " "
        if not (before.isalnum() or after.isalnum() or before in joiners or after in joiners):
            left -= 1
            yield start
        start = text.find(word, end)


class Source:
    def __init__(self, path: str, content: bytes) -> None:
        if content.startswith((b"\xff\xfe", b"\xfe\xff")):
            content = content.decode("utf-16", errors="replace").encode()
        self.path = path
        self._content = b"" if b"\0" in content[:8000] else content.replace(b"\xef\xbb\xbf", b"")

    @cached_property
    def words(self) -> set[bytes]:
        """Those of the whole file and its path, comments included. This is a quick first filter."""
        words = words_in(self._content)
        words |= words_in(self.path)
        words.update([MANIFEST_MARK] if is_manifest(self.path) else [])
        return words

    def words_among(self, wanted: set[bytes]) -> set[bytes]:
        named = words_in(self.path) | ({MANIFEST_MARK} if is_manifest(self.path) else set())
        return words_among(self._content, wanted) | (named & wanted)

    @property
    def text(self) -> str:
        return self._content.decode(errors="replace").replace("\r\n", "\n").removesuffix("\r")

    @cached_property
    def code(self) -> str:
        """The text without its comments and docstrings. Each line keeps its number."""
        return _lexer(self.path.rpartition(".")[2].lower()).sub(_without_comment, self.text)

    def around(self, place: int) -> tuple[str, str]:
        """The line before and from a place in the code, cut short if it is very long."""
        before, rest = self.code[max(place - LINE_READ, 0) : place], self.code[place : place + LINE_READ]
        return before.rpartition("\n")[2], rest.partition("\n")[0]

    def line_at(self, place: int) -> int:
        return self.code.count("\n", 0, place) + 1

    def denies(self, place: int) -> bool:
        """Tells whether this place is in a test that something is absent."""
        if not is_test(self.path):
            return False
        before, after = self.around(place)
        is_quoted = any(before.count(mark) % 2 for mark in "\"'`")
        if "raises(" in self.code[max(place - len(before) - 60, 0) : place] and "import" in before:
            return True
        if _DENIAL.search(before + after) and (is_quoted or not re.match(r"\w+\(", after)):
            return True
        starts = list(_TEST_START.finditer(self.code, max(place - 5_000, 0), place + len(after)))
        if not starts or not is_quoted:
            return False
        following = _TEST_START.search(self.code, place + len(after), place + 5_000)
        test = self.code[starts[-1].start() : following.start() if following else place + 5_000]
        is_listed = _LIST_OF_STRINGS.fullmatch(before + after)
        return bool(_ABOUT_ABSENCE.search(starts[-1][0]) or (is_listed and _DENIAL.search(test)))


class Fragment(Source):
    """Lines without the rest of their file, in which nothing shows where a comment or a string ends."""

    @cached_property
    def code(self) -> str:
        return self.text


def read_sources(git: Git, blobs: Iterable[Blob]) -> Iterator[tuple[Blob, Source]]:
    """Reads a batch at a time, so that memory does not grow with the repository."""
    files = [blob for blob in blobs if blob.is_file]
    for start in range(0, len(files), _FILES_PER_READ):
        batch = files[start : start + _FILES_PER_READ]
        contents = git.read(batch, MAX_BYTES)
        yield from ((blob, Source(blob.path, contents[blob.id])) for blob in batch)


@lru_cache(maxsize=256)
def _lexer(ending: str) -> re.Pattern[str]:
    _, marks, comment, string = next((family for family in _FAMILIES if ending in family[0].split()), _FAMILIES[-1])
    return re.compile(rf"((?:[^{marks}]++|(?!{comment})(?:{string}|[{marks}]))*+)({comment}|)")


def _without_comment(match: re.Match[str]) -> str:
    return match[1] + "\n" * match[2].count("\n")
