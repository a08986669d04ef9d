"""How large a formula may be.

Within these limits every recursive walk over a tree is safe and quick, so no other module has
to guard against depth.
"""

import sys
from fractions import Fraction
from math import lgamma, log, log10

from symtransfer.language.errors import InputError
from symtransfer.language.tree import Call, Neg, Node, Num, Op, children

MAX_LENGTH = 250_000
MAX_BRACKETS = 100
MAX_DIGITS = 100_000
MAX_DEPTH = 500
MAX_NODES = 20_000
MAX_DEFINITIONS = 200

TOO_MANY_DIGITS = f"a constant is too large: the limit is {MAX_DIGITS:,} digits"
TOO_MANY_NODES = f"the formula is too large: the limit is {MAX_NODES:,} numbers, names and signs"

_FRAMES_PER_LEVEL = 20


def require_modest(node: Node) -> int:
    """The size of a tree that is within the limits.

    Python's default stack holds about 50 levels of the hungriest walk, so it is extended for a
    deeper tree.
    """
    level, depth, size = [node], 0, 0
    while level:
        depth, size = depth + 1, size + len(level)
        if size > MAX_NODES:
            raise InputError(TOO_MANY_NODES)
        if depth > MAX_DEPTH:
            raise InputError(
                f"the formula is nested too deeply: the limit is {MAX_DEPTH} operations, each on "
                "the result of the last; write a long sum as sum(term, i, lo, hi)"
            )
        level = [child for parent in level for child in children(parent)]
    if depth > 25:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + _FRAMES_PER_LEVEL * depth))
    return size


def require_modest_constants(node: Node) -> Fraction | None:
    """Refuse a part such as `9^9^9` before anything computes it. Returns a rational's value."""
    values = [require_modest_constants(child) for child in children(node)]
    match node, values:
        case Num(value), _:
            return value
        case Neg(), [Fraction() as value]:
            return -value
        case Call("factorial"), [Fraction() as value] if value > 1:
            _require_digits(lgamma(min(int(value), MAX_DIGITS) + 1) / log(10))
        case Op(op), [Fraction() as left, Fraction() as right]:
            result = _fold(op, left, right)
            _require_digits(_magnitude(result or Fraction(1)))
            return result
    return None


def _fold(op: str, left: Fraction, right: Fraction) -> Fraction | None:
    if op == "+":
        return left + right
    if op == "-":
        return left - right
    if op == "*":
        return left * right
    if op == "/":
        return left / right if right else None
    _require_digits(_magnitude(left) * min(int(abs(right)), 10 * MAX_DIGITS))
    return left**right.numerator if right.denominator == 1 and left else None


def _magnitude(value: Fraction) -> float:
    return log10(max(abs(value.numerator), value.denominator))


def _require_digits(magnitude: float) -> None:
    if magnitude >= MAX_DIGITS:
        raise InputError(TOO_MANY_DIGITS)
