"""Steps that remove an atom from a polynomial, by what is known of its size.

If the atom is B + s or B - s with s >= 0, the polynomial is one in s, and it is enough that none of
its coefficients is negative.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import comb

from symtransfer.exact.derivative import discount_order
from symtransfer.exact.quotient import (
    ONE,
    ZERO,
    E,
    affine,
    combination,
    number,
    power_parts,
    quotient,
    replaced,
)
from symtransfer.exact.signs.goal import Goal, Reason, Shape, Step, by, shape_fact
from symtransfer.exact.signs.pieces import has_terms, over_index, term_at
from symtransfer.exact.signs.polyhedron import Polyhedron
from symtransfer.language.tree import Call, Choice, Node, Num, Op, Sum, call, free_names


@dataclass(frozen=True)
class Bound:
    """side * (atom - value) is positive (`strict`) or not negative, if the goals hold."""

    side: int
    value: Node
    strict: bool = False
    goals: tuple[Goal, ...] = ()
    reason: Reason = by("bounds")  # noqa: RUF009


def by_signs(goal: Goal, shape: Shape) -> Iterator[Step]:
    for atom in _atoms(goal):
        for bound in _signs(atom, goal.space, shape):
            yield from _expansions(goal, atom, bound)


def by_bounds(goal: Goal, _: Shape) -> Iterator[Step]:
    for atom in _atoms(goal):
        for bound in _bounds(atom, goal.space):
            yield from _expansions(goal, atom, bound)


def by_branches(goal: Goal, _: Shape) -> Iterator[Step]:
    """Where a test is not linear, the goal may hold on every branch."""
    for atom in quotient(goal.node).used():
        match atom:
            case Choice(then, _, otherwise):
                options: tuple[Node, ...] = then, otherwise
            case Call("min" | "max", args):
                options = args
            case _:
                continue
        nodes = (replaced(goal.node, {atom: option}) for option in options)
        yield Step(by("cases"), tuple(Goal(node, goal.space, goal.strict) for node in nodes))


def by_raising(goal: Goal, _: Shape) -> Iterator[Step]:
    """For u >= 0, u^q >= v^q gives u >= v. Apply that to the two parts of a*x^(1/q) + b."""
    form = quotient(goal.node)
    for atom in form.used():
        match atom, form.coefficients(atom):
            case Op("^", x, Num(share)), [b, a]:
                q, space = share.denominator, goal.space
                for side in (1, -1):
                    gap = side * ((side * a) ** q * x - (-side * b) ** q)
                    larger = Goal(a if side > 0 else b, space)
                    yield Step(by("powers"), (larger, Goal(gap, space, goal.strict)))


def _atoms(goal: Goal) -> list[Node]:
    return [
        atom for atom in quotient(goal.node).used() if free_names(atom) or isinstance(atom, Sum)
    ]


def _expansions(goal: Goal, atom: Node, bound: Bound) -> Iterator[Step]:
    parts = quotient(goal.node).coefficients(atom)
    shifted = [
        combination(
            (Fraction(comb(m, k) * bound.side**k), part * bound.value ** (m - k) if m > k else part)
            for m, part in enumerate(parts)
            if m == k or (m > k and bound.value != ZERO)
        )
        for k in range(len(parts))
    ]
    defined = () if isinstance(bound.value, Num) else ((bound.value, goal.space),)
    for positive in range(len(parts) if goal.strict and bound.strict else 1):
        goals = (Goal(c, goal.space, goal.strict and k == positive) for k, c in enumerate(shifted))
        yield Step(bound.reason, (*bound.goals, *goals), defined)


def _signs(atom: Node, space: Polyhedron, shape: Shape) -> Iterator[Bound]:
    def given(side: int, node: Node, where: Polyhedron = space) -> Iterator[Bound]:
        """The atom has the sign of the formula."""
        for strict in (True, False):
            yield Bound(side, ZERO, strict, (Goal(side * node, where, strict),), by("signs"))

    if parts := power_parts(atom):
        yield from given(1, parts[0])
        return
    match atom:
        case Call(_, (x,)) if (order := discount_order(atom)) is not None:
            if known := shape(order):
                reason = by("signs", shape_fact(order, known[0]))
                yield Bound(known[0], ZERO, known[1], (Goal(x - 1, space),), reason)
        case Call("log", (x,)):
            yield from (*given(1, x - 1), *given(-1, x - 1))
        case Call("factorial"):
            yield Bound(1, ONE)
        case Sum():
            term, _, inner = over_index(atom, space)
            for bound in (*given(1, term, inner), *given(-1, term, inner)):
                if not bound.strict or has_terms(atom, space):
                    yield bound


def _bounds(atom: Node, space: Polyhedron) -> Iterator[Bound]:
    if parts := power_parts(atom):
        yield from _power_bounds(*parts, space)
        return
    match atom:
        case Call("log", (x,)):
            yield from _at_ends(lambda end: call("log", end), x, 1, space)
            yield from (Bound(-1, x - 1), Bound(1, 1 - 1 / x))
        case Call("floor", (x,)):
            yield from (Bound(-1, x), Bound(1, x - 1, strict=True))
            yield from (Bound(1, Num(Fraction(k)), goals=(Goal(x - k, space),)) for k in (1, 0))
        case Call("ceil", (x,)):
            yield from (Bound(1, x), Bound(-1, x + 1, strict=True))
        case Call("min" | "max" as function, args):
            yield from (Bound(1 if function == "max" else -1, arg) for arg in args)
        case Sum() if has_terms(atom, space):
            yield from _sum_bounds(atom, space)


def _power_bounds(base: Node, exponent: Node, space: Polyhedron) -> Iterator[Bound]:
    if not free_names(exponent):
        if (share := number(exponent)) is not None and 0 < share < 1:
            yield from _at_ends(lambda end: end**exponent, base, 1, space)
            yield Bound(-1, 1 + exponent * (base - 1))
    elif base == E or (isinstance(base, Num) and base.value > 0):
        slope = -1 if isinstance(base, Num) and base.value < 1 else 1
        yield from _at_ends(lambda end: base**end, exponent, slope, space)
        yield Bound(1, 1 + exponent * call("log", base))
    for side in (1, -1):
        yield Bound(side, ONE, goals=(Goal(base, space), Goal(side * (base - 1) * exponent, space)))


def _at_ends(
    function: Callable[[Node], Node], argument: Node, slope: int, space: Polyhedron
) -> Iterator[Bound]:
    """A strictly monotone function of a linear argument lies between its values at the ends."""
    if (form := affine(argument)) is None:
        return
    for side, end in zip((1, -1), space.range_of(form), strict=True):
        if end is not None:
            gap = affine(side * (argument - end))
            strict = gap is not None and space.implies(gap, strict=True)
            yield Bound(side * slope, function(Num(end)), strict)


def _sum_bounds(atom: Sum, space: Polyhedron) -> Iterator[Bound]:
    """One term, if the rest have one sign; or the count times a term that is least or greatest."""
    term, _, inner = over_index(atom, space)
    for end in (term_at(atom, atom.low), term_at(atom, atom.high)):
        for side in (1, -1):
            yield Bound(side, end, goals=(Goal(side * term, inner),))
            count = atom.high - atom.low + 1
            yield Bound(side, count * end, goals=(Goal(side * (term - end), inner),))
