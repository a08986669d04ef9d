"""A formula's value at one large n, by mpmath. It shares no mathematics with the kernel.

Rationals stay exact. Every other value carries an estimate of its error, so a difference that
cancels past the working precision is known to be lost instead of being taken for zero. A long sum
of a smooth, slowly varying term is its two ends plus an integral, with the first Euler-Maclaurin
correction. Any other sum is added up term by term, as far as a fixed budget allows.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import Any

from mpmath import MPContext
from mpmath.calculus.quadrature import GaussLegendre

from symtransfer.exact.deadline import tick
from symtransfer.exact.evaluate import RELATIONS
from symtransfer.language.tree import (
    Call,
    Choice,
    Compare,
    Logic,
    Name,
    Neg,
    Node,
    Num,
    Op,
    Sum,
    free_names,
    walk,
)

MAX_TERMS = 5_200
MAX_EXACT_BITS = 4_000
MAX_LENGTH = 10**25
END_TERMS = 24
PANEL_WIDTH = 4
_UNEVEN = ("floor", "ceil", "abs", "min", "max", "factorial", "binomial", "exp")

mp = MPContext()


class OutOfReach(Exception):
    """The value is undefined here, or it would take too many digits or terms."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """The error is about 2^`error` at most."""

    value: Any
    error: float


Value = int | Fraction | Estimate
Values = Mapping[str, Value]


def estimate(x: Value) -> Estimate:
    if isinstance(x, Estimate):
        return x
    return _rounded(mp.mpf(x) if isinstance(x, int) else mp.mpf(x.numerator) / x.denominator)


def magnitude(x: Any) -> float:
    return mp.mag(x) if x else -math.inf


@dataclass
class Evaluator:
    """At mpmath's current precision. `meanings` are formulas that stand for names or calls."""

    meanings: Mapping[Node, Node]
    discount: Node
    terms_left: int = field(default=MAX_TERMS)

    def value(self, node: Node, values: Values) -> Value:
        match node:
            case Num(number):
                return _exact(number)
            case Name(name) if name in values:
                return values[name]
            case Name() | Call("sharp") if node in self.meanings:
                return self.value(self.meanings[node], values)
            case Name("e" | "pi" | "euler_gamma" as name):
                return _rounded(+getattr(mp, name.removesuffix("_gamma")))
            case Neg(operand):
                return combine("-", 0, self.value(operand, values))
            case Op(op, left, right):
                return combine(op, self.value(left, values), self.value(right, values))
            case Choice(then, test, otherwise):
                return self.value(then if self.truth(test, values) else otherwise, values)
            case Sum():
                return self._sum(node, values)
            case Call("w", (rank,)):
                return self.value(self.discount, {"r": self.value(rank, values)})
            case Call(function, args):
                return _apply(function, [self.value(arg, values) for arg in args])
        raise OutOfReach

    def truth(self, node: Node, values: Values) -> bool:
        match node:
            case Compare(op, left, right):
                return RELATIONS[op](_sign(self.value(left - right, values)), 0)
            case Logic("not", (arg,)):
                return not self.truth(arg, values)
            case Logic(op, args):
                return (all if op == "and" else any)(self.truth(arg, values) for arg in args)
        raise OutOfReach

    def _sum(self, node: Sum, values: Values) -> Value:
        low = -floor(self.value(-node.low, values))
        high = floor(self.value(node.high, values))

        def term(x: Value) -> Value:
            tick()
            self.terms_left -= 1
            if self.terms_left < 0:
                raise OutOfReach
            return self.value(node.term, {**values, node.index: x})

        if 4 * END_TERMS < high - low < MAX_LENGTH and self._is_smooth(node):
            return _long_sum(term, low, high, both_ends=free_names(node.term) != {node.index})
        if high - low > self.terms_left:
            raise OutOfReach
        return _total([term(k) for k in range(low, high + 1)])

    def _is_smooth(self, node: Sum) -> bool:
        parts = [(x, node.index) for x in walk(node.term)]
        if any(isinstance(x, Call) and x.function == "w" for x, _ in parts):
            parts += [(x, "r") for x in walk(self.discount)]
        return not any(_is_uneven(part, index) for part, index in parts)


def _is_uneven(node: Node, index: str) -> bool:
    match node:
        case Op("^", _, exponent):
            return index in free_names(exponent)
        case Call(function) if function not in _UNEVEN:
            return False
    return isinstance(node, Call | Choice | Sum) and index in free_names(node)


def combine(op: str, a: Value, b: Value) -> Value:
    if op == "^":
        return _power(a, b)
    if not isinstance(a, Estimate) and not isinstance(b, Estimate):
        if op == "/" and not b:
            raise OutOfReach
        exact = a + b if op == "+" else a - b if op == "-" else a * b if op == "*" else None
        return _exact(Fraction(a) / b if exact is None else exact)
    x, y = estimate(a), estimate(b)
    if op in "+-":
        return _rounded(x.value + y.value if op == "+" else x.value - y.value, x.error, y.error)
    size, other = magnitude(x.value), magnitude(y.value)
    if op == "*":
        return _rounded(x.value * y.value, x.error + max(other, y.error), y.error + size)
    _require_digits(y)
    return _rounded(x.value / y.value, x.error - other, y.error + size - 2 * other)


def floor(x: Value) -> int:
    """A value within its error of an integer is taken to be that integer."""
    if not isinstance(x, Estimate):
        return math.floor(x)
    if x.error > -30:
        raise OutOfReach
    nearest = int(mp.nint(x.value))
    return nearest if _sign(combine("-", x, nearest)) == 0 else int(mp.floor(x.value))


def is_whole(x: Value) -> bool:
    return _sign(combine("-", x, floor(x))) == 0


def _sign(x: Value) -> int:
    if isinstance(x, Estimate):
        return 0 if magnitude(x.value) <= x.error + 2 else int(mp.sign(x.value))
    return (x > 0) - (x < 0)


def _exact(x: int | Fraction) -> Value:
    if max(x.numerator.bit_length(), x.denominator.bit_length()) > MAX_EXACT_BITS:
        return estimate(x)
    return x.numerator if x.denominator == 1 else x


def _rounded(value: Any, *errors: float) -> Estimate:
    size = magnitude(value)
    if abs(size) > 1e15 and value:
        raise OutOfReach
    return Estimate(value, max(size - mp.prec, *errors, -math.inf) + 1)


def _require_digits(x: Estimate) -> None:
    if not x.value or x.error > magnitude(x.value) - 12:
        raise OutOfReach


def _power(base: Value, exponent: Value) -> Value:
    if isinstance(exponent, int) and not isinstance(base, Estimate) and (base or exponent >= 0):
        bits = max(abs(base.numerator), base.denominator).bit_length() - 1
        if bits * abs(exponent) <= MAX_EXACT_BITS:
            return _exact(Fraction(base) ** (exponent if bits or not base else exponent % 2))
    if base == 0 and _sign(exponent) > 0:
        return 0
    if _sign(base) < 0 and is_whole(exponent):
        size = _power(combine("-", 0, base), exponent)
        return combine("-", 0, size) if floor(exponent) % 2 else size
    return _apply("exp", [combine("*", exponent, _apply("log", [base]))])


def _apply(function: str, args: list[Value]) -> Value:
    x = args[0]
    match function:
        case "floor":
            return floor(x)
        case "ceil":
            return -floor(combine("-", 0, x))
        case "abs":
            return combine("-", 0, x) if _sign(x) < 0 else x
        case "min" | "max":
            for other in args[1:]:
                x = other if (_sign(combine("-", other, x)) > 0) == (function == "max") else x
            return x
        case "sqrt":
            return _power(x, Fraction(1, 2))
        case "log2" | "log10":
            return combine("/", _apply("log", [x]), _apply("log", [int(function[3:])]))
        case "harmonic" if is_whole(x) and 0 <= floor(x) <= 1_000:
            return _total([Fraction(1, k) for k in range(1, floor(x) + 1)])
        case "binomial":
            return _binomial(x, floor(args[1]))
        case "factorial" if is_whole(x) and 0 <= floor(x) <= 2_000:
            return _exact(math.factorial(floor(x)))
        case "factorial":
            return _apply("exp", [_apply("loggamma", [combine("+", x, 1)])])
    return _transcendental(function, estimate(x))


def _transcendental(function: str, x: Estimate) -> Estimate:
    size = magnitude(x.value)
    if function == "exp":
        if x.error > -12 or size > 45:
            raise OutOfReach
        value = mp.exp(x.value)
        return _rounded(value, magnitude(value) + x.error)
    if function == "zeta" and x.value != 1 and size < 12 and mp.prec < 450:
        return _rounded(mp.zeta(x.value), x.error + 8 - 2 * min(magnitude(x.value - 1), 0))
    if function == "harmonic" and x.value >= 0:
        return _rounded(mp.harmonic(x.value), x.error - max(size, 0) + 2)
    _require_digits(x)
    if x.value < 0 or function not in ("log", "loggamma"):
        raise OutOfReach
    if function == "log":
        return _rounded(mp.log(x.value), x.error - size + 1)
    return _rounded(mp.loggamma(x.value), x.error + math.log2(abs(size) + 2) + max(-size, 0))


def _binomial(top: Value, k: int) -> Value:
    if k < 0 or (isinstance(top, int) and 0 <= top < k):
        return 0
    if isinstance(top, int) and top >= 0 and min(k, top - k) <= 2_000:
        return _exact(math.comb(top, k))
    x = estimate(top)
    if k.bit_length() > 45 or magnitude(x.value) > 400:
        raise OutOfReach
    value = mp.binomial(x.value, k)
    return _rounded(value, magnitude(value) + x.error + 64)


def _total(terms: list[Value]) -> Value:
    if all(isinstance(x, int) for x in terms):
        return _exact(sum(x for x in terms if isinstance(x, int)))
    parts = [estimate(x) for x in terms]
    error = max(x.error for x in parts) + math.log2(len(parts))
    return _rounded(mp.fsum(x.value for x in parts), error)


def _long_sum(term: Callable[[Value], Value], low: int, high: int, both_ends: bool) -> Value:
    """The integral runs over the logarithm of the distance from the nearer end."""
    parts: list[Value] = []
    for end, inward in ((low, 1), (high, -1)):
        near = [estimate(term(end + inward * k)) for k in range(END_TERMS + 2)]
        a, b, c, d = (x.value for x in near[-4:])
        parts += [*near[:-2], Estimate((c - b) / 24, magnitude((d - 3 * c + 3 * b - a) / 200))]
    first = END_TERMS - Fraction(1, 2)
    if both_ends:
        middle = Fraction(high - low, 2)
        parts += [_integral(term, low, 1, first, middle), _integral(term, high, -1, first, middle)]
    else:
        parts.append(_integral(term, low, 1, first, high - low - first))
    values = [estimate(x) for x in parts]
    return _rounded(mp.fsum(x.value for x in values), max(x.error for x in values))


def _integral(
    term: Callable[[Value], Value], end: int, inward: int, near: Fraction, far: Fraction
) -> Estimate:
    """Gauss-Legendre panels of twelve points.

    Six points on the outer panels measure the error: twelve give nearly twice as many digits.
    """
    start, stop = (mp.log(estimate(x).value) for x in (near, far))
    count = int((stop - start) / PANEL_WIDTH) + 1
    half = (stop - start) / (2 * count)

    def panel(k: int, degree: int) -> Estimate:
        values: list[Value] = []
        for x, weight in _nodes(degree):
            distance = mp.exp(start + half * (2 * k + 1 + x))
            height = term(_rounded(end + inward * distance))
            values.append(combine("*", height, _rounded(distance * weight * half)))
        return estimate(_total(values))

    fine = [panel(k, 3) for k in range(count)]
    sizes = {k: magnitude(fine[k].value) for k in (0, count - 1) if fine[k].value}
    gaps = [1.5 * magnitude(fine[k].value - panel(k, 2).value) - 0.5 * x for k, x in sizes.items()]
    return _rounded(mp.fsum(x.value for x in fine), *gaps, *(x.error for x in fine))


@cache
def _nodes(degree: int) -> list[tuple[Any, Any]]:
    return GaussLegendre(mp).calc_nodes(degree, 80)
