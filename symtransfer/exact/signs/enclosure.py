"""Arb enclosures of a formula over a box, and sample points that show a goal to be hopeless.

A ball is nan where the formula may be undefined or is out of reach, and nan passes no comparison.
"""

import operator
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import product

from flint import arb

from symtransfer.exact.derivative import discount_order
from symtransfer.exact.signs.discount import formula_of
from symtransfer.exact.signs.polyhedron import Polyhedron, dot
from symtransfer.language.tree import Call, Name, Neg, Node, Num, Op, Sum, free_names

PRECISION = 160
MAX_SUMMED = 5_000
# How far a sample lies along each unbounded direction, in turn.
_STRIDES = (
    (0,),
    (1,),
    (0, 1),
    (1, 0),
    (2, 0, 0),
    (0, 0, 3),
    (0, 7, 1),
    (6, 1, 0, 2),
    (0, 2, 0, 40),
)
_STRIDES += ((40, 0), (0, 40), (13,))

NAN = arb("nan")
OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}

Point = tuple[tuple[str, Fraction], ...]


def enclose(node: Node, box: Mapping[str, arb], discount: Node | None) -> arb:
    match node:
        case Num(value):
            return ball(value)
        case Name(name):
            return box[name] if name in box else _constant(name)
        case Neg(operand):
            return -enclose(operand, box, discount)
        case Op(op, left, right):
            a, b = enclose(left, box, discount), enclose(right, box, discount)
            return _power(a, b) if op == "^" else OPERATIONS[op](a, b)
        case Call(function, args):
            values = [enclose(arg, box, discount) for arg in args]
            if (order := discount_order(node)) is None or discount is None:
                return _applied(function, values)
            return enclose(formula_of(discount, order), {"r": values[0]}, None)
        case Sum(term, index, low, high):
            first, last = (_whole(enclose(limit, box, discount)) for limit in (low, high))
            depth = 1 + repr(term).count("Sum(")
            if first is None or last is None or max(last - first, 0) ** depth > MAX_SUMMED:
                return NAN
            places = range(first, last + 1)
            return sum((enclose(term, {**box, index: arb(k)}, discount) for k in places), arb(0))
    return NAN


def ball(value: Fraction) -> arb:
    return arb(value.numerator) / value.denominator


def sampled(node: Node, points: tuple[Point, ...], discount: Node | None) -> list[arb]:
    """The formula's value at each point."""
    match node:
        case Num(value):
            return [ball(value)] * len(points)
        case Neg(operand):
            return [-x for x in sampled(operand, points, discount)]
        case Op(op, left, right):
            pairs = sampled(left, points, discount), sampled(right, points, discount)
            return list(map(OPERATIONS.get(op, _power), *pairs))
    names = free_names(node)
    return [_at(node, tuple(x for x in point if x[0] in names), discount) for point in points]


@lru_cache(maxsize=4096)
def samples(space: Polyhedron) -> tuple[Point, ...]:
    """A few points of the set, near its corners and far out. There may be none."""
    rays, lines = space.generators()
    corners = [[Fraction(c, ray[-1]) for c in ray[:-1]] for ray in rays if ray[-1]]
    if not corners:
        return ()
    centre = [sum(column) / len(corners) for column in zip(*corners, strict=True)]
    starts = [*corners[:4], centre]
    starts += [[(7 * a + b) / 8 for a, b in zip(c, centre, strict=True)] for c in corners[:4]]
    ways = [ray for ray in rays if not ray[-1]] + [*lines]
    ways += [tuple(-c for c in line) for line in lines]
    found: dict[Point, None] = {}
    for k, (strides, start) in enumerate(product(_STRIDES, starts)):
        if k >= len(starts) and k % len(starts) != k // len(starts) % len(starts):
            continue
        steps = [strides[m % len(strides)] for m in range(len(ways))]
        point = [x + dot(tuple(steps), tuple(w[m] for w in ways)) for m, x in enumerate(start)]
        named = zip(space.names, point, strict=True)
        values = tuple((x, Fraction(round(v)) if x in space.whole else v) for x, v in named)
        if _contains(space, [v for _, v in values]):
            found[values] = None
    return tuple(found)


def _contains(space: Polyhedron, point: list[Fraction]) -> bool:
    for vector, strict in space.rows:
        value = vector[-1] + sum(c * x for c, x in zip(vector, point, strict=False) if c)
        if value < 0 or (strict and value == 0):
            return False
    return True


@lru_cache(maxsize=32768)
def _at(atom: Node, point: Point, discount: Node | None) -> arb:
    return enclose(atom, {name: ball(value) for name, value in point}, discount)


def _constant(name: str) -> arb:
    makers = {"e": arb.const_e, "pi": arb.pi, "euler_gamma": arb.const_euler}
    return makers[name]() if name in makers else NAN


def _whole(value: arb) -> int | None:
    small = value.is_exact() and value.is_integer() and abs(value) < 2**64
    return int(value.unique_fmpz()) if small else None


def _power(base: arb, exponent: arb) -> arb:
    whole = _whole(exponent)
    if whole is not None and 0 <= whole <= 16:  # Arb's own power is nan on a ball around zero.
        return reduce(operator.mul, [base] * whole, arb(1))
    return base**exponent if base > 0 or (base < 0 and whole is not None) else NAN


def _applied(function: str, values: list[arb]) -> arb:
    if not all(value.is_finite() for value in values):
        return NAN
    match function:
        case "log" | "exp" | "sqrt" | "floor" | "ceil" | "zeta":
            return getattr(values[0], function)()
        case "log2" | "log10":
            return values[0].log() / arb(int(function[3:])).log()
        case "min" | "max":
            return reduce(getattr(arb, function), values)
        case "abs":
            return abs(values[0])
    return NAN
