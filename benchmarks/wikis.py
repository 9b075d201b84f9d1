"""Seeded wikis of any size. Their words follow Zipf's law, as real ones do."""

import random
from itertools import accumulate, product

from tests.support import WIKI, page_text

_SYLLABLES = [consonant + vowel for consonant, vowel in product("bdfgklmnprstvz", "aeiou")]
WORDS = ["".join(random.Random(n).choices(_SYLLABLES, k=2 + n % 3)) + "k" for n in range(30_000)]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def words(rng, count):
    return " ".join(rng.choices(WORDS, cum_weights=_ZIPF, k=count))


def code_path(number):
    return f"src/pkg{number // 400}/mod{number // 20}/file{number}.py"


def code(version):
    return "".join(f"def step{n}(value):\n    return value + {version if n == 3 else n}\n\n\n" for n in range(40))


def commit_paths(seed, pages, files=5):
    return [code_path(number) for number in random.Random(seed).sample(range(pages), files)]


def files(pages, seed=0):
    """Each page has 300 words and cites three of as many code files as there are pages; one in 20, a folder too.

    The first of those files is named in its text, and the rest in its front matter.
    """
    rng = random.Random(pages + seed)
    for number in range(pages):
        refs = [code_path(rng.randrange(pages)) for _ in range(3)]
        refs += [refs[0].rpartition("/")[0] + "/"] if number % 20 == 0 else []
        body = "\n\n".join(f"{words(rng, 58)} `{words(rng, 2).replace(' ', '_')}`." for _ in range(5))
        text = page_text(*refs[1:], title=words(rng, 6), body=f"{body} See `{refs[0]}`.")
        yield {"path": f"{WIKI}/page{number}.md", "content": text}


def load(call, pages):
    # In order of their paths, as `ingest` sends them.
    waiting = sorted(files(pages), key=lambda file: file["path"])
    for start in range(0, pages, 500):
        assert not call("wiki_sync", files=waiting[start : start + 500])["problems"]
