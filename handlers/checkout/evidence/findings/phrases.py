"""Writing a long list of phrases as one pattern."""

import re


def any_of(phrases: str) -> str:
    """Joins patterns that are separated by semicolons or line breaks."""
    return "(?:" + "|".join(filter(None, map(str.strip, re.split("[;\n]", phrases)))) + ")"
