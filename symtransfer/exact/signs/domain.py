"""Shows that a formula or a condition is defined at every point of a polyhedron.

It mirrors `exact.evaluate`: only the branch taken, and only as much of `and` or `or` as is read,
has to be defined.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from symtransfer.exact.derivative import discount_order
from symtransfer.exact.quotient import affine, number
from symtransfer.exact.signs.goal import Goal
from symtransfer.exact.signs.pieces import IF_POSITIVE, covering, over_index, pieces
from symtransfer.exact.signs.polyhedron import Polyhedron
from symtransfer.language.tree import (
    CONSTANTS,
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
    call,
    children,
)

if TYPE_CHECKING:
    from symtransfer.exact.signs.search import Search

_EVERYWHERE = frozenset({"exp", "floor", "ceil", "abs", "min", "max"})


def is_defined(node: Node, space: Polyhedron, search: Search) -> bool:
    def where(test: Node, part: Node) -> bool:
        return all(is_defined(part, cut, search) for cut in search.counted(covering(test, space)))

    match node:
        case Num():
            return True
        case Name(name):
            return name in space.names or name in CONSTANTS
        case Choice(then, test, otherwise):
            return (
                is_defined(test, space, search)
                and where(test, then)
                and where(Logic("not", (test,)), otherwise)
            )
        case Logic("and" | "or" as op, (first, second, *rest)):
            going_on = first if op == "and" else Logic("not", (first,))
            return is_defined(first, space, search) and where(going_on, Logic(op, (second, *rest)))
        case Sum(_, _, low, high):
            limits = call("limits", low, high)
            return all(is_defined(end, space, search) for end in limits.args) and all(
                _term_is_defined(Sum(node.term, node.index, *children(ends)), part, search)
                for ends, part in search.counted(pieces(limits, space))
            )
        case Op() | Neg() | Call() | Compare() | Logic():
            inside = all(is_defined(child, space, search) for child in children(node))
            return inside and _in_domain(node, space, search)
    return False


def is_whole(node: Node, space: Polyhedron, search: Search) -> bool:
    """Whether the formula, where it is defined, is a whole number."""
    match node:
        case Call("floor" | "ceil" | "factorial"):
            return True
        case Neg() | Op("+" | "-" | "*") | Call("min" | "max" | "abs"):
            if all(is_whole(child, space, search) for child in children(node)):
                return True
    return all(part.space.is_whole(affine(part.node)) for part in search.parts(Goal(node, space)))


def _term_is_defined(node: Sum, space: Polyhedron, search: Search) -> bool:
    term, _, inner = over_index(node, space)
    return inner.is_empty() or is_defined(term, inner, search)


def _in_domain(node: Node, space: Polyhedron, search: Search) -> bool:
    """The operation itself, given that its operands are defined."""

    def shown(x: Node, strict: bool = False) -> bool:
        return search.show(Goal(x, space, strict)) is not None

    def nonzero(x: Node) -> bool:
        return shown(x, True) or shown(-x, True) or shown(x**2, True)

    match node:
        case Op("/", _, divisor):
            return nonzero(divisor)
        case Op("^", base, exponent):
            value = number(exponent)
            if value is not None and value.denominator == 1:
                return value >= 0 or nonzero(base)
            if shown(base, True) or (shown(base) and shown(exponent)):
                return True
            return is_whole(exponent, space, search) and (shown(exponent) or nonzero(base))
        case Call(function, (x,)) if function in ("log", "log2", "log10", IF_POSITIVE):
            return shown(x, True)
        case Call("sqrt", (x,)):
            return shown(x)
        case Call("factorial" | "harmonic", (x,)):
            return is_whole(x, space, search) and shown(x)
        case Call("binomial", (_, x)):
            return is_whole(x, space, search)
        case Call("zeta", (x,)):
            return shown(x - 1, True)
        case Call(_, (x,)) if (order := discount_order(node)) is not None:
            return search.has_derivative(order) and shown(x - 1)
        case Call(function):
            return function in _EVERYWHERE
    return True
