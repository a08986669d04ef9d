"""Derivatives of formulas.

Nothing is cancelled, so a formula is differentiable wherever it and its derivative are defined.
The discount stays abstract: the derivative of `w` is a function named `w'`, and so on.
"""

from fractions import Fraction

from symtransfer.language.tree import Call, Name, Neg, Node, Num, Op, Sum, as_node, call, free_names

ZERO, ONE = as_node(0), as_node(1)


class NotSmooth(Exception):
    """The formula has pieces, or takes only whole values of the variable."""


def derivative(node: Node, name: str) -> Node:
    if name not in free_names(node):
        return ZERO
    match node:
        case Name():
            return ONE
        case Neg(operand):
            return -derivative(operand, name)
        case Op(op, left, right):
            return _of_operation(op, left, right, derivative(left, name), derivative(right, name))
        case Call(function, (argument,)):
            return _times(_outer(function, argument), derivative(argument, name))
        case Sum(term, index, low, high) if name not in free_names(low) | free_names(high):
            return Sum(derivative(term, name), index, low, high)
    raise NotSmooth


def discount_order(node: Node) -> int | None:
    """0 for `w(x)`, 1 for `w'(x)` and so on; None for anything else."""
    if isinstance(node, Call) and node.function.rstrip("'") == "w":
        return len(node.function) - 1
    return None


def _of_operation(op: str, u: Node, v: Node, du: Node, dv: Node) -> Node:
    match op:
        case "+":
            return _plus(du, dv)
        case "-":
            return du if dv is ZERO else du - dv
        case "*":
            return _plus(_times(v, du), _times(u, dv))
        case "/":
            return du / v if dv is ZERO else (_times(v, du) - _times(u, dv)) / v**2
    if dv is not ZERO:
        return u**v * _plus(_times(call("log", u), dv), _times(v / u, du))
    lower = Num(v.value - 1) if isinstance(v, Num) and v.value >= 1 else v - 1
    return _times(v * u**lower, du)


def _outer(function: str, x: Node) -> Node:
    match function:
        case "log":
            return 1 / x
        case "log2" | "log10":
            return 1 / (x * call("log", Fraction(function[3:])))
        case "exp":
            return call("exp", x)
        case "sqrt":
            return 1 / (2 * call("sqrt", x))
    if function.rstrip("'") == "w":
        return call(function + "'", x)
    raise NotSmooth


def _plus(left: Node, right: Node) -> Node:
    return left if right is ZERO else right if left is ZERO else left + right


def _times(factor: Node, slope: Node) -> Node:
    return ZERO if slope is ZERO else factor if slope is ONE else factor * slope
