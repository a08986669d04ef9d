"""The one exception for bad input, and the wording that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Input that cannot be used. The message names the cause, the place and the mend."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """`"; did you mean NDCG?"` for a near miss, and an empty string otherwise."""
    names = {name.lower(): name for name in sorted(known, reverse=True)}
    anagrams = [name for name in sorted(names) if sorted(name) == sorted(word.lower())]
    close = anagrams or get_close_matches(word.lower()[:80], names, n=1)
    return f"; did you mean {names[close[0]]}?" if close else ""
