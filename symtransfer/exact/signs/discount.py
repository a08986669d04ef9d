"""The discount's formula, put in for `w` and its derivatives."""

from functools import lru_cache

from symtransfer.exact.derivative import derivative, discount_order
from symtransfer.language.tree import Call, Node, map_children, substitute


@lru_cache(maxsize=256)
def formula_of(discount: Node, order: int) -> Node:
    """The derivative of that order, in `r`. Raises `NotSmooth` if there is none."""
    return derivative(formula_of(discount, order - 1), "r") if order else discount


def unfolded(node: Node, discount: Node) -> Node:
    node = map_children(node, lambda child: unfolded(child, discount))
    if isinstance(node, Call) and (order := discount_order(node)) is not None:
        return substitute(formula_of(discount, order), {"r": node.args[0]})
    return node
