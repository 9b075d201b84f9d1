"""The names of things in code that a page mentions."""

import re
from itertools import filterfalse

MAX_MENTIONS_CHARS = 30_000

_NAME = re.compile(r"\b[A-Za-z_]\w{3,99}\b", re.ASCII)
_COMPOUND = re.compile(r"[^\W_]_++[^\W_]|[a-z][A-Z]", re.ASCII)
_INLINE_CODE = re.compile(r"`([^`\n]++)`")
_OTHERS_TO_SPACES = re.sub(rb"\W", b" ", bytes(range(256)))
# So common in code that sharing one with a diff says nothing.
_COMMON = frozenset(
    re.findall(
        r"\w+",
        """False None True assert async await bool break class const continue data default dict elif else
        error except export false finally from function global import lambda list name none nonlocal null
        pass path raise return self string text this true type value while with yield""",
    )
)


def mentioned(body: str) -> str:
    """The names in a page's body, sorted and joined by spaces: a bounded value that is cheap to store.

    A plain word counts only between backticks. A compound name is code wherever it stands.
    """
    quoted = names_in(" ".join(_INLINE_CODE.findall(body)))
    # Splitting first is several times faster than searching all of the prose.
    words = body.encode(errors="replace").translate(_OTHERS_TO_SPACES).split()
    unusual = {*filterfalse(bytes.isalpha, words), *filterfalse(bytes.islower, words)}
    compounds = filter(is_compound, names_in(b" ".join(unusual).decode()))
    joined = " ".join(sorted({*quoted, *compounds}))
    return joined if len(joined) <= MAX_MENTIONS_CHARS else joined[: MAX_MENTIONS_CHARS + 1].rpartition(" ")[0]


def names_in(text: str) -> list[str]:
    """Every occurrence. A page and a diff must cut their text alike, so both use this."""
    return [name for name in _NAME.findall(text) if name not in _COMMON]


def is_compound(name: str) -> bool:
    """Whether it joins words, as `retry_limit` and `retryLimit` do."""
    return _COMPOUND.search(name) is not None
