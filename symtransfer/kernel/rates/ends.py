"""Sums that are decided by the terms a fixed number of steps from an end of the range.

The limit of the term is taken at each fixed distance, and dominated convergence (Tannery's theorem)
lets the limits be summed. A log-concave term lies below the tangent to its logarithm, so if its
limit falls away, the terms further out fall at least geometrically, for every large n at once. A
pole changes by at most a power of the number of steps, which does not alter that.
"""

from contextlib import suppress

from symtransfer.kernel.rates import calculus, expansion, functions, shapes, signs, summation
from symtransfer.kernel.rates.forms import (
    ZERO,
    Atom,
    Form,
    N,
    Stuck,
    fresh_name,
    index,
    reciprocal,
    total,
    unknown,
)
from symtransfer.kernel.rates.scope import Scope


def at_an_end(f: Form, i: Atom, scope: Scope) -> Form:
    """The terms fall away geometrically, or faster, from one end."""
    _, low, high, _ = i.args
    size, side = shapes.size(f, i)
    shapes.poles(functions.log(size), i)
    for end, inward in ((low, 1), (high, -1)):
        with suppress(Stuck):
            found = _from_end(size, i, end, inward, scope)
            scope.use("dominant-end")
            return found * side
    raise Stuck("the terms do not fall away from an end", f)


def _from_end(f: Form, i: Atom, end: Form, inward: int, scope: Scope) -> Form:
    def step(count: Form | int) -> Form:
        return calculus.substitute(f, i, end + inward * count)

    last = scope.depth
    if expansion.vanishes(functions.divide(step(last + 1), step(last))):
        rest = (1 + unknown("small", f"end {f.key} {i.key} {last}", N)) * step(last)
        return total(map(step, range(last))) + rest
    g, j, scale = _limit_of_terms(f, i, end, inward)
    decay = expansion.limit(functions.log(calculus.substitute(g, j, N)) * reciprocal(N))
    if signs.sign(decay.value) >= 0:
        raise Stuck("the limits do not fall geometrically")
    return _summed_limits(g, j, f"end {f.key} {i.key}", scope) * scale


def dominated(f: Form, i: Atom, scope: Scope) -> Form:
    """No term is more than twice its limit, and the limits are summable."""
    size, side = shapes.size(f, i)
    g, j, scale = _limit_of_terms(size, i, i.args[1], 1)
    if not signs.nonnegative(2 * calculus.substitute(g, j, i.form - i.args[1]) * scale - size):
        raise Stuck("the terms are not dominated by their limits", f)
    found = _summed_limits(g, j, f"end {f.key} {i.key}", scope) * scale * side
    scope.use("dominant-end")
    return found


def _limit_of_terms(f: Form, i: Atom, end: Form, inward: int) -> tuple[Form, Atom, Form]:
    """g, j and a scale, such that the term j steps from the end is (g + o(1))*scale."""
    j = Atom("point", fresh_name("j", f), ZERO, None, "closed")
    g, scale = expansion.lead(calculus.substitute(f, i, end + j.form * inward))
    if j in scale.symbols or g.has("n") or signs.sign(g) <= 0:
        raise Stuck("the terms have no limit")
    return g, j, scale


def _summed_limits(g: Form, j: Atom, label: str, scope: Scope) -> Form:
    k = index(j.args[0], ZERO, N)
    whole = expansion.limit(summation.summed(calculus.substitute(g, j, k.form), k, scope))
    if whole.infinite:
        raise Stuck("the limits are not summable")
    return whole.value + unknown("small", label, N)


def squeezed(f: Form, i: Atom, scope: Scope) -> Form:
    """A monotone term whose two ends are asymptotic to each other."""
    _, low, high, _ = i.args
    first, last = (calculus.substitute(f, i, end) for end in (low, high))
    if not expansion.vanishes(functions.divide(first, last) - 1) or not shapes.is_monotone(f, i):
        raise Stuck("the term is not nearly constant", f)
    scope.use("largest-term")
    return (last + (first - last) * unknown("share", f"mean {f.key} {i.key}", N)) * (high - low + 1)


def at_both_ends(f: Form, i: Atom, scope: Scope) -> Form:
    """A log-convex or monotone term is largest at an end, which bounds the middle of the sum."""
    _, low, high, _ = i.args
    size, side = shapes.size(f, i)
    if not shapes.is_monotone(size, i) and shapes.poles(-functions.log(size), i):
        raise Stuck("the term is neither monotone nor log-convex", f)
    pairs = [
        calculus.substitute(size, i, low + k) + calculus.substitute(size, i, high - k)
        for k in range(scope.depth + 1)
    ]
    middle = unknown("share", f"middle {f.key} {i.key} {scope.depth}", N) * (high - low)
    scope.use("largest-term")
    return (total(pairs[:-1]) + middle * pairs[-1]) * side
