"""Splits a polyhedron until a formula has one piece on each part.

A piece is a branch of `if`, `min`, `max` or `abs` whose test is linear. A sum is split where its
term changes piece, and where it becomes empty. A test that is not linear is left as it is.
Every rewriting here keeps the formula's value at each point where it is defined.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

from symtransfer.exact.quotient import (
    ONE,
    ZERO,
    Affine,
    affine,
    affine_node,
    combination,
    expanded,
    fresh_name,
    number,
    product,
    quotient,
    raised,
    split_power,
)
from symtransfer.exact.signs.polyhedron import Polyhedron, added, negated, solved
from symtransfer.language.tree import (
    OPPOSITE,
    Call,
    Choice,
    Compare,
    Logic,
    Name,
    Node,
    Num,
    Op,
    Sum,
    free_names,
    map_children,
    substitute,
)

MAX_WRITTEN_OUT = 6
# A function that equals its argument where that is positive, and is undefined elsewhere.
IF_POSITIVE = "if positive"

# Each comparison as alternatives, each a list of (sign, strict): sign * (left - right) >= 0.
SIDES = {
    ">=": [[(1, False)]],
    ">": [[(1, True)]],
    "<=": [[(-1, False)]],
    "<": [[(-1, True)]],
    "==": [[(1, False), (-1, False)]],
    "!=": [[(1, True)], [(-1, True)]],
}


class _Fork(Exception):
    def __init__(self, form: Affine, strict: bool) -> None:
        self.form, self.strict = form, strict


def pieces(node: Node, space: Polyhedron) -> Iterator[tuple[Node, Polyhedron]]:
    """Parts that cover the space, each with the formula as it is there."""
    if space.is_empty():
        return
    try:
        piece = _resolved(node, space)
    except _Fork as fork:
        yield from pieces(node, space.where(fork.form, fork.strict))
        yield from pieces(node, space.where_not(fork.form, fork.strict))
    else:
        yield piece, space


def covering(condition: Node, space: Polyhedron) -> Iterator[Polyhedron]:
    """Parts that cover the points where a condition is true. What is not linear cuts nothing."""
    match without_not(condition):
        case Logic("or", args):
            yield from (part for arg in args for part in covering(arg, space))
        case Logic("and", (first, *rest)):
            for part in covering(first, space):
                yield from covering(Logic("and", tuple(rest)), part)
        case Compare(op, left, right):
            for gap, part in pieces(left - right, space):
                form = _linear_sign(gap, part)
                if form is None:
                    yield part
                    continue
                for sides in SIDES[op]:
                    cut = part
                    for side, strict in sides:
                        cut = cut.where(added({}, form, side), strict)
                    if not cut.is_empty():
                        yield cut
        case _:
            yield space


def without_not(condition: Node, negate: bool = False) -> Node:
    """The condition, or its negation, in `and`, `or` and comparisons. The order is kept."""
    match condition:
        case Logic("not", (arg,)):
            return without_not(arg, not negate)
        case Logic(op, args):
            joined = {"and": "or", "or": "and"}[op] if negate else op
            return Logic(joined, tuple(without_not(arg, negate) for arg in args))
        case Compare(op, left, right):
            return Compare(OPPOSITE[op], left, right) if negate else condition
        case Choice(then, test, otherwise):
            taken = Logic("or", (without_not(test, True), without_not(then, negate)))
            other = Logic("or", (without_not(test), without_not(otherwise, negate)))
            return Logic("and", (taken, other))
    return Logic("not", (condition,)) if negate else condition


def over_index(node: Sum, space: Polyhedron) -> tuple[Node, str, Polyhedron]:
    """A sum's term, under a new name for the index, and a set that holds all its arguments."""
    index = fresh_name({*space.names, *free_names(node)})
    inner = space.extended(index, whole=True)
    for gap in (Name(index) - node.low, node.high - Name(index)):
        if (form := affine(gap)) is not None:
            inner = inner.where(form)
    return substitute(node.term, {node.index: Name(index)}), index, inner


def has_terms(node: Sum, space: Polyhedron) -> bool:
    """Whether the limits are whole and in order, at every point."""
    low, high = affine(node.low), affine(node.high)
    if low is None or high is None or not (space.is_whole(low) and space.is_whole(high)):
        return False
    return space.implies(added(high, low, -1))


def term_at(node: Sum, place: Node) -> Node:
    return substitute(node.term, {node.index: place})


def _resolved(node: Node, space: Polyhedron) -> Node:
    match node:
        case Num() | Name():
            return node
        case Choice(then, test, otherwise):
            taken = _decided(test, space)
            return node if taken is None else _resolved(then if taken else otherwise, space)
        case Call("min" | "max" as function, args):
            options = [_resolved(arg, space) for arg in args]
            return reduce(lambda a, b: _extreme(function, a, b, space), options)
        case Call(function, (argument,)) if function == IF_POSITIVE:
            return _resolved(argument, space)
        case Call("abs", (argument,)):
            argument = _resolved(argument, space)
            return _extreme("max", argument, -argument, space)
        case Call("floor" | "ceil" as function, (argument,)):
            argument = _resolved(argument, space)
            return argument if space.is_whole(affine(argument)) else Call(function, (argument,))
        case Call("harmonic", (high,)):
            return _resolved(Sum(1 / Name("m"), "m", ONE, high), space)
        case Call("binomial", (top, Num(count))) if count in range(MAX_WRITTEN_OUT + 1):
            return _resolved(product((top - k) / (k + 1) for k in range(int(count))), space)
        case Sum(term, index, low, high):
            return _sum(Sum(term, index, _resolved(low, space), _resolved(high, space)), space)
        case Op("^", base, exponent) if not isinstance(exponent, Num):
            base, exponent = _resolved(base, space), _resolved(exponent, space)
            if number(base) == 0:
                return _resolved(Choice(ZERO, Compare(">", exponent, ZERO), ONE), space)
            form = affine(base)
            positive = form is not None and space.implies(form, strict=True)
            return split_power(expanded(base), exponent) if positive else base**exponent
    return map_children(node, lambda child: _resolved(child, space))


def _extreme(function: str, a: Node, b: Node, space: Polyhedron) -> Node:
    form = _linear_sign(a - b, space)
    if form is None:
        return Call(function, (a, b))
    greater, lesser = (b, a) if space.implies(negated(form)) else (a, b)
    if greater is a and not space.implies(form):
        raise _Fork(form, False)
    return greater if function == "max" else lesser


def _decided(test: Node, space: Polyhedron) -> bool | None:
    match without_not(test):
        case Logic("and" | "or" as op, args):
            for arg in args:
                if (outcome := _decided(arg, space)) is not (op == "and"):
                    return outcome
            return op == "and"
        case Compare(op, left, right):
            form = _linear_sign(_resolved(left - right, space), space)
            if form is not None:
                return any(
                    all(_holds(added({}, form, side), strict, space) for side, strict in sides)
                    for sides in SIDES[op]
                )
    return None


def _holds(form: Affine, strict: bool, space: Polyhedron) -> bool:
    if space.implies(form, strict):
        return True
    if space.where(form, strict).is_empty():
        return False
    raise _Fork(form, strict)


def _linear_sign(node: Node, space: Polyhedron) -> Affine | None:
    """A linear form with the sign of the formula, as `2*pos - n` has that of `pos/n - 1/2`."""
    if (form := affine(node)) is not None:
        return form
    ratio = quotient(node)
    top, bottom = affine(ratio.node(ratio.top)), affine(ratio.node(ratio.bottom))
    if top is None or bottom is None:
        return None
    return (
        top if space.implies(bottom) else negated(top) if space.implies(negated(bottom)) else None
    )


def _sum(node: Sum, space: Polyhedron) -> Node:
    low, high = affine(node.low), affine(node.high)
    if low is None or high is None or not (space.is_whole(low) and space.is_whole(high)):
        return node
    if not _holds(added(high, low, -1), False, space):
        return ZERO
    last = number(node.high - node.low)
    if last is not None and last < MAX_WRITTEN_OUT:
        terms = (term_at(node, node.low + k) for k in range(int(last) + 1))
        return _resolved(combination((Fraction(1), term) for term in terms), space)
    term, index, inner = over_index(node, space)
    try:
        return _pulled_out(Sum(_resolved(term, inner), index, node.low, node.high))
    except _Fork as fork:
        if index not in fork.form:
            raise
        form = inner.form(inner.row(fork.form, fork.strict)[0])
    if abs(form[index]) != 1 or not inner.is_whole(form):
        return node
    edge = affine_node(solved(form, index)) - int(form[index] > 0)
    before = Sum(term, index, node.low, Call("min", (node.high, edge)))
    after = Sum(term, index, Call("max", (node.low, edge + 1)), node.high)
    return _resolved(before + after, space)


def _pulled_out(node: Sum) -> Node:
    """Move factors without the index out of a sum. It has a term, so they are defined."""
    scale, factors = quotient(node.term).factors()
    outside = product(raised(f, k) for f, k in factors if node.index not in free_names(f))
    inside = product(raised(f, k) for f, k in factors if node.index in free_names(f))
    return scale * outside * _closed(Sum(inside, node.index, node.low, node.high))


def _closed(node: Sum) -> Node:
    """The value of a constant or geometric sum that has a term."""
    ratio = number(term_at(node, Name(node.index) + 1) / node.term)
    if ratio is None:
        return node
    first, last = term_at(node, node.low), term_at(node, node.high)
    return (
        (node.high - node.low + 1) * first if ratio == 1 else (ratio * last - first) / (ratio - 1)
    )
