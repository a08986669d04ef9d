"""Sums that are decided by the terms near one place, by dominated convergence.

Each rule takes the limit of the term at a fixed distance from that place, in steps or in units of
a width. What justifies summing the limit is the shape of the term:

  - A log-concave term lies below the tangent to its logarithm. So if its limit falls away, the
    terms further out fall at least geometrically, for every large n at once.
  - It may also carry poles: negative powers of linear forms that stay away from zero. A few steps
    from an end they change by a bounded factor. In a window they must be nearly constant, or else
    have a singularity that is integrable.
  - A term that is exactly M(n) g(t) in the window needs neither, since g is monotone near the ends
    of its interval, as every function made of exp and log is.
"""

from contextlib import suppress
from dataclasses import dataclass

from symtransfer.kernel.rates import calculus, expansion, functions, integrals, signs, summation
from symtransfer.kernel.rates.forms import (
    ONE,
    VARIABLE,
    ZERO,
    Atom,
    Form,
    N,
    Stuck,
    fresh_name,
    index,
    linear,
    reciprocal,
    split,
    term,
    total,
    unknown,
)
from symtransfer.kernel.rates.scope import Scope

MAX_WINDOWS = 8


@dataclass(frozen=True)
class Pole:
    line: Form
    slope: int
    exponent: Form


def at_an_end(f: Form, i: Atom, scope: Scope) -> Form:
    """The terms fall away geometrically, or faster, from one end."""
    _, low, high, _ = i.args
    size, side = _size(f, i)
    _poles(functions.log(size), i)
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
    j = Atom("point", fresh_name("j", f), ZERO, None, "closed")
    g, scale = expansion.lead(step(j.form))
    if j in scale.symbols or g.has("n") or signs.sign(g) <= 0:
        raise Stuck("the terms have no limit")
    if (
        signs.sign(
            expansion.limit(functions.log(calculus.substitute(g, j, N)) * reciprocal(N)).value
        )
        >= 0
    ):
        raise Stuck("the limits do not fall geometrically")
    k = index(j.args[0], ZERO, N)
    whole = expansion.limit(summation.summed(calculus.substitute(g, j, k.form), k, scope))
    if whole.infinite:
        raise Stuck("the limits are not summable")
    return (whole.value + unknown("small", f"end {f.key} {i.key}", N)) * scale


def at_both_ends(f: Form, i: Atom, scope: Scope) -> Form:
    """A log-convex or monotone term is largest at an end, which bounds the middle of the sum."""
    _, low, high, _ = i.args
    size, side = _size(f, i)
    if signs.signs(calculus.derivative(size, i)) >= {-1, 1} and _poles(-functions.log(size), i):
        raise Stuck("the term is neither monotone nor log-convex", f)
    pairs = [
        calculus.substitute(size, i, low + k) + calculus.substitute(size, i, high - k)
        for k in range(scope.depth + 1)
    ]
    middle = unknown("share", f"middle {f.key} {i.key} {scope.depth}", N) * (high - low)
    scope.use("largest-term")
    return (total(pairs[:-1]) + middle * pairs[-1]) * side


def in_a_window(f: Form, i: Atom, scope: Scope) -> Form:
    """The terms that matter are at centre + t*width, and the sum tends to an integral over t."""
    windows = scope.adviser.windows(f, i)
    for window in windows[:MAX_WINDOWS] if isinstance(windows, list) else ():
        for rule in (_exactly_scaled, _dominated):
            with suppress(Stuck):
                if not (isinstance(window, list) and len(window) == 2):
                    raise Stuck("a window is a centre and a width")
                centre, width = (integrals.read_hint(text, scope) for text in window)
                if expansion.diverges(width) and not (centre + width).has("index"):
                    area, scale = rule(f, i, centre, width, scope)
                    label = f"window {f.key} {i.key} {(scale * width).key}"
                    return (area + unknown("small", label, N)) * scale * width
    raise Stuck("no window was found", f)


def _interval(i: Atom, centre: Form, width: Form) -> tuple[Form | None, Form | None]:
    ends = []
    for outward, end in ((-1, i.args[1]), (1, i.args[2])):
        found = expansion.limit(functions.divide(end - centre, width))
        if signs.sign(found.value) != outward if found.infinite else found.value.has("n"):
            raise Stuck("the window misses the range")
        ends.append(None if found.infinite else found.value)
    if ends[0] is not None and ends[1] is not None and signs.sign(ends[1] - ends[0]) <= 0:
        raise Stuck("the window is too wide")
    return ends[0], ends[1]


def _exactly_scaled(f: Form, i: Atom, centre: Form, width: Form, scope: Scope) -> tuple[Form, Form]:
    ends = _interval(i, centre, width)
    for inward, own, end in zip((1, -1), i.args[1:3], ends, strict=True):
        if end is not None and not _stays_positive((own - centre - end * width) * inward):
            raise Stuck("a term lies on the edge of the window")
    t = Atom("index", fresh_name("t", f), *ends, "open")
    scaled = calculus.substitute(f, i, centre + t.form * width)
    if not scaled:
        raise Stuck("the term is zero")
    scale = term(p for p in scaled.ordered[0][0] if VARIABLE in p[0].symbols)
    g = functions.divide(scaled, scale) if t not in scale.symbols else scaled
    if g.has("n", "frac", "unknown"):
        raise Stuck("the term does not scale exactly")
    point = Atom("point", *t.args)
    area = integrals.integral(calculus.substitute(g, t, point.form), point, scope)
    scope.use("riemann-sum")
    return area, scale


def _dominated(f: Form, i: Atom, centre: Form, width: Form, scope: Scope) -> tuple[Form, Form]:
    size, side = _size(f, i)
    ends = _interval(i, centre, width)
    singular = {1: ZERO, -1: ZERO}
    for pole in _poles(functions.log(size), i):
        height = calculus.substitute(pole.line, i, centre)
        if not expansion.limit(functions.divide(height, width)).infinite:
            singular[pole.slope] += pole.exponent
        elif None in ends and not expansion.diverges(
            functions.divide(height, width * functions.log(height))
        ):
            raise Stuck("a pole is too close to the window")
    if any(signs.sign(exponent + 1) <= 0 for exponent in singular.values()):
        raise Stuck("a pole is not integrable")
    t = Atom("point", fresh_name("t", f), *ends, "open")
    g, scale = expansion.lead(calculus.substitute(size, i, centre + t.form * width))
    if t in scale.symbols or g.has("n") or signs.sign(g) <= 0:
        raise Stuck("the terms have no limit in the window")
    area = integrals.integral(g, t, scope)
    scope.use("laplace-method")
    return area * side, scale


def _size(f: Form, i: Atom) -> tuple[Form, int]:
    """The absolute value of the term, as one product, and its sign."""
    if not expansion.diverges(i.args[2] - i.args[1]):
        raise Stuck("the range is not long", f)
    single = functions.factored(f)
    side = signs.sign(single)
    return single * side, side


def _stays_positive(form: Form) -> bool:
    return signs.signs(expansion.limit(form).value) == signs.POSITIVE


def _poles(logarithm: Form, i: Atom) -> list[Pole]:
    """Shows that the logarithm is concave in i, apart from the poles that it returns."""
    poles, rest = [], ZERO
    factorials: list[tuple[Form, Form]] = []
    for inside, c in split(logarithm, i).items():
        atom = inside.atom
        line = linear(atom.args[0], i) if atom and atom.kind in ("log", "logfact") else None
        if atom and line and atom.kind == "logfact":
            factorials.append((atom.args[0], c * line[0] * line[0]))
        elif atom and line and _is_pole(atom.args[0], line[0], c, i):
            poles.append(Pole(atom.args[0], signs.sign(line[0]), c))
        elif not (atom and _is_log_of_harmonic(atom, i) and signs.nonnegative(c)):
            rest += inside * c
    bend = calculus.derivative(calculus.derivative(rest, i), i)
    if not (
        _factorials_are_concave(factorials)
        and (signs.nonnegative(-bend) or all(signs.nonnegative(-x) for x in bend.summands()))
    ):
        raise Stuck("the term is not known to be log-concave", logarithm)
    return poles


def _is_pole(line: Form, slope: Form, exponent: Form, i: Atom) -> bool:
    if slope.rational is None or exponent.has("n") or signs.signs(exponent) != signs.NEGATIVE:
        return False
    return all(_stays_positive(calculus.substitute(line, i, end)) for end in i.args[1:3])


def _is_log_of_harmonic(atom: Atom, i: Atom) -> bool:
    inner = atom.args[0].atom if atom.kind == "log" else None
    if inner is None or inner.kind != "powersum":
        return False
    return inner.args[0] == ONE and linear(inner.args[1], i) is not None


def _factorials_are_concave(terms: list[tuple[Form, Form]]) -> bool:
    """The second derivative of log z! is positive and falls as z rises.

    So a term with a positive weight is outweighed by a negative one with a smaller argument.
    """
    spare = {z: -weight for z, weight in terms if signs.nonnegative(-weight)}
    for z, weight in terms:
        if z in spare:
            continue
        covers = (y for y in spare if signs.nonnegative(z - y))
        match = next((y for y in covers if signs.nonnegative(spare[y] - weight)), None)
        if match is None:
            return False
        spare[match] -= weight
    return True
