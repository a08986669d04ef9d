"""The exact value of a formula, and the truth of a condition, read straight off the tree."""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction

from symtransfer.exact import real
from symtransfer.exact.deadline import tick
from symtransfer.exact.real import Number, TooLarge, Undefined, sign
from symtransfer.language.errors import InputError
from symtransfer.language.tree import Call, Choice, Compare, Logic, Name, Neg, Node, Num, Op, Sum

MAX_TERMS = 5_000_000

Values = Mapping[str, Number | int]
# A model supplies what arithmetic cannot: metrics, `w`, `eta`, and names that have no value yet.
Model = Callable[[Node, Values], Number]

RELATIONS: Mapping[str, Callable[[int, int], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "==": operator.eq,
    "!=": operator.ne,
}

_CONSTANTS = {"e": real.E, "pi": real.PI, "euler_gamma": real.EULER_GAMMA}
_OPERATIONS: Mapping[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": real.divide,
    "^": real.power,
}
# Under this key, which no name can be, `values` carries the length of the enclosing sums.
_REPEATS = " repeats"


def evaluate(node: Node, values: Values, model: Model | None = None) -> Number:
    """Raises `Undefined` where the formula has no value, and `Undecided` at an unknown tie."""
    match node:
        case Num(value):
            return value
        case Name(name) if name in values:
            known = values[name]
            return Fraction(known) if isinstance(known, int) else known
        case Name(name) if name in _CONSTANTS:
            return _CONSTANTS[name]
        case Op(op, left, right):
            operands = evaluate(left, values, model), evaluate(right, values, model)
            return _within_limit(_OPERATIONS[op](*operands))
        case Neg(operand):
            return -evaluate(operand, values, model)
        case Call(function, args) if function in _FUNCTIONS:
            return _FUNCTIONS[function](*(evaluate(arg, values, model) for arg in args))
        case Choice(then, test, otherwise):
            return evaluate(then if truth(test, values, model) else otherwise, values, model)
        case Sum():
            return _sum(node, values, model)
    if model is None:
        what = node.id if isinstance(node, Name) else getattr(node, "function", "a metric")
        raise InputError(f"{what} has no value here")
    return model(node, values)


def truth(node: Node, values: Values, model: Model | None = None) -> bool:
    match node:
        case Compare(op, left, right):
            gap = evaluate(left, values, model) - evaluate(right, values, model)
            return RELATIONS[op](sign(gap), 0)
        case Logic("not", (arg,)):
            return not truth(arg, values, model)
        case Logic(op, args):
            return (all if op == "and" else any)(truth(arg, values, model) for arg in args)
        case Choice(then, test, otherwise):
            return truth(then if truth(test, values, model) else otherwise, values, model)
    raise InputError("a condition is needed here, such as a comparison")


def whole(value: Number, what: str, least: int | None = None) -> int:
    """The value as an integer. `what` names it in the error."""
    result = real.as_integer(value)
    if result is None:
        raise Undefined(f"{what} is not a whole number")
    if least is not None and result < least:
        raise Undefined(f"{what} is less than {least}")
    return result


def integers(low: Number, high: Number) -> range:
    """The integers between two numbers, ends included."""
    return range(-real.floor(-low), real.floor(high) + 1)


def _sum(node: Sum, values: Values, model: Model | None) -> Number:
    tick()
    indices = integers(evaluate(node.low, values, model), evaluate(node.high, values, model))
    repeats = max(indices.stop - indices.start, 0) * real.floor(values.get(_REPEATS, 1))
    if repeats > MAX_TERMS:
        raise InputError(f"a sum is too large: the limit is {MAX_TERMS:,} terms, nested ones too")

    def term(k: int) -> Number:
        return evaluate(node.term, {**values, node.index: k, _REPEATS: repeats}, model)

    return real.series(term, indices.start, indices.stop - 1)


def _within_limit(value: Number) -> Number:
    if isinstance(value, Fraction) and value:
        size = value.numerator.bit_length() - value.denominator.bit_length()
        if abs(size) > real.MAX_BITS:
            raise TooLarge
    return value


def _log_to(base: int) -> Callable[[Number], Number]:
    unit = real.divide(1, real.log(base))

    def logarithm(value: Number) -> Number:
        if isinstance(value, Fraction) and value.denominator == 1 and value > 0:
            count = round(math.log(value.numerator, base))
            if base**count == value:
                return Fraction(count)
        return real.log(value) * unit

    return logarithm


def _factorial(value: Number) -> Number:
    count = whole(value, "the argument of factorial", 0)
    if count > 25_205:
        raise TooLarge("a factorial")
    return Fraction(math.factorial(count))


def _binomial(top: Number, bottom: Number) -> Number:
    """The falling product over the factorial, so the top may be any number."""
    count = whole(bottom, "the second argument of binomial")
    size = real.as_integer(top)
    if count < 0 or (size is not None and 0 <= size < count):
        return Fraction(0)
    if size is not None and size >= 0:
        count = min(count, size - count)
        if count and count * (size.bit_length() - count.bit_length() + 2) > 2 * real.MAX_BITS:
            raise TooLarge("a binomial")
        return _within_limit(Fraction(math.comb(size, count)))
    if count > 25_205:
        raise TooLarge("a binomial")
    result: Number = Fraction(1)
    for k in range(count):
        result = _within_limit(result * (top - k) / (k + 1))
    return result


def _harmonic(value: Number) -> Number:
    count = whole(value, "the argument of harmonic", 0)
    return _sum(Sum(1 / Name("k"), "k", Num(Fraction(1)), Num(Fraction(count))), {}, None)


_FUNCTIONS: Mapping[str, Callable[..., Number]] = {
    "log": real.log,
    "log2": _log_to(2),
    "log10": _log_to(10),
    "exp": real.exp,
    "sqrt": lambda x: real.power(x, Fraction(1, 2)),
    "floor": lambda x: Fraction(real.floor(x)),
    "ceil": lambda x: Fraction(-real.floor(-x)),
    "abs": lambda x: x * sign(x),
    "min": lambda *xs: real.minimum(xs),
    "max": lambda *xs: real.maximum(xs),
    "factorial": _factorial,
    "binomial": _binomial,
    "harmonic": _harmonic,
    "zeta": real.zeta,
}
