"""Finding the sentence around a place in a page."""

import re

_SENTENCE_END = re.compile(r"[.!?;](?=\s)|[。！？；]|\n\s*(?:\n|[-*+|#]|\d+\. )")


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    """Where the sentence that holds a stretch of text starts and ends. A table's row counts as one sentence."""
    line = text.rfind("\n", max(start - 400, 0), start) + 1
    if text.startswith("|", line) and start - line < 400:
        return line, end + len(text[end : end + 400].partition("\n")[0])
    earlier = [match.end() for match in _SENTENCE_END.finditer(text, max(start - 400, 0), start)]
    later = _SENTENCE_END.search(text, end, end + 400)
    return earlier[-1] if earlier else max(start - 400, 0), later.start() if later else min(end + 400, len(text))
