"""Which order relations hold between two forms, from the limit of their ratio.

Every relation compares absolute values over all large n. Each answer is True, False, or None if
neither was shown. A relation fails as soon as it fails along a subsequence. Such subsequences come
from Fejer's theorem: if g tends to infinity and g' to 0, the fractional parts of g(n) come back
arbitrarily close to every number of [0, 1].
"""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from symtransfer.kernel.rates import calculus, expansion, functions, signs
from symtransfer.kernel.rates.forms import VARIABLE, Form, Stuck, as_form

KINDS = ("O", "o", "Omega", "omega", "Theta", "~")
_CONVERSE = {"O": "Omega", "o": "omega", "Omega": "O", "omega": "o", "Theta": "Theta", "~": "~"}

Answers = dict[str, bool | None]


@dataclass(frozen=True)
class Comparison:
    """`by_density` is set if a subsequence was used."""

    answers: Answers
    by_density: bool = False


def compare(f: Form, g: Form, dense: bool) -> Comparison:
    """Two forms that are both zero satisfy every relation."""
    if signs.is_zero(f) and signs.is_zero(g):
        return Comparison(dict.fromkeys(KINDS, True))
    if _never_zero(g):
        return _by_ratio(functions.divide(f, g), dense)
    if _never_zero(f):
        found = _by_ratio(functions.divide(g, f), dense)
        return Comparison({k: found.answers[_CONVERSE[k]] for k in KINDS}, found.by_density)
    if signs.is_zero(f - g):
        return Comparison({k: None if k in ("o", "omega") else True for k in KINDS})
    signs.sign(g or f)
    return Comparison(dict.fromkeys(KINDS, True if signs.sign(f) == 0 == signs.sign(g) else None))


def _never_zero(form: Form) -> bool:
    return 0 not in signs.signs(form)


def _by_ratio(ratio: Form, dense: bool) -> Comparison:
    found = expansion.limit(ratio)
    value = found.value if found.infinite else signs.without_small(found.value)
    strict = _never_zero(value)
    samples = _limit_points(value) if dense else []
    points = [value, *samples]
    some_nonzero = any(map(_never_zero, points))
    if found.infinite:
        below = _answer(False, some_nonzero)
        answers = {"O": below, "o": below, "~": below}
        answers |= dict.fromkeys(("Omega", "omega"), _answer(strict, False))
    else:
        answers = {
            "O": True,
            "o": _answer(signs.is_zero(value), some_nonzero),
            "~": _answer(signs.is_zero(value - 1), any(_never_zero(x - 1) for x in points)),
            "Omega": _answer(strict, any(map(signs.is_zero, points))),
            "omega": False,
        }
    both = answers["O"], answers["Omega"]
    answers["Theta"] = _answer(all(both), False in both)
    return Comparison(answers, bool(samples))


def _answer(true: bool, false: bool) -> bool | None:
    return True if true else False if false else None


def _limit_points(value: Form) -> list[Form]:
    """Values that the leading coefficient approaches, if one fractional part is all that moves."""
    with suppress(Stuck):
        c = signs.without_small(expansion.lead(value)[0])
        moving = [s for s in c.symbols if s.kind in ("frac", "unknown")]
        if len(moving) == 1 and moving[0].kind == "frac":
            (g,) = moving[0].args
            if not g.has("frac", "unknown") and _fills_the_interval(g):
                at = (as_form(Fraction(k, 4)) for k in range(5))
                return [calculus.substitute(c, moving[0], x) for x in at]
    return []


def _fills_the_interval(g: Form) -> bool:
    unbounded = expansion.diverges(g) or expansion.diverges(-g)
    return unbounded and expansion.vanishes(calculus.derivative(g, VARIABLE))
