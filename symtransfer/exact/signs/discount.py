"""The formula that `w` stands for: put in for it, or recognised and taken out."""

from functools import lru_cache

from symtransfer.exact.derivative import derivative, discount_order
from symtransfer.exact.quotient import ZERO, affine, expanded, quotient, replaced
from symtransfer.language.tree import (
    Call,
    Compare,
    Logic,
    Name,
    Node,
    call,
    children,
    free_names,
    map_children,
    substitute,
)


@lru_cache(maxsize=256)
def formula_of(discount: Node, order: int) -> Node:
    """The derivative of that order, in `r`. Raises `NotSmooth` if there is none."""
    return derivative(formula_of(discount, order - 1), "r") if order else discount


def unfolded(node: Node, discount: Node) -> Node:
    node = map_children(node, lambda child: unfolded(child, discount))
    if isinstance(node, Call) and (order := discount_order(node)) is not None:
        return substitute(formula_of(discount, order), {"r": node.args[0]})
    return node


def folded(node: Node, formula: Node) -> Node:
    """The node with `w` for a formula in r, such as 1/sqrt(r). It is equal where both are defined.

    Let the formula be (b + a A)/(d + c A) for one logarithm or root A of a linear form in r. Each
    value of A in the node is then replaced by (b - d w)/(c w - a), at the same r.
    """
    if isinstance(node, Compare | Logic):
        return map_children(node, lambda child: folded(child, formula))
    form, model = quotient(node), quotient(formula)
    curved = [x for x in model.atoms if free_names(x) and not isinstance(x, Name)]
    if len(curved) != 1 or not children(curved[0]):
        return node
    (atom,) = curved
    top, bottom = (quotient(model.node(side)) for side in (model.top, model.bottom))
    (b, a, *higher), (d, c, *lower) = (
        [*side.coefficients(atom), ZERO] if atom in side.used() else [side.node(side.top), ZERO]
        for side in (top, bottom)
    )
    inner, weight = affine(children(atom)[0]), call("w", Name("r"))
    if inner is None or "r" not in inner or {*higher, *lower} - {ZERO}:
        return node
    if not (top.bottom.is_one() and bottom.bottom.is_one()):
        return node
    values = {}
    for each in form.atoms:
        if free_names(each) and children(each):
            rank = {"r": expanded((children(each)[0] - inner[""]) / inner["r"])}
            if expanded(substitute(atom, rank)) == each:
                values[each] = substitute((b - d * weight) / (c * weight - a), rank)
    return replaced(form.node(form.top) / form.node(form.bottom), values) if values else node


def applied_to(atom: Node, argument: Node) -> Node:
    """The same function or root, of another argument."""
    return (
        call(atom.function, argument) if isinstance(atom, Call) else argument ** children(atom)[1]
    )
