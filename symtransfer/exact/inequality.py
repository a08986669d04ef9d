"""Proves inequalities, identities and definedness for formulas over a region.

A success is a proof. A failure says nothing: the condition may be false, undefined somewhere, or
out of reach. Effort is bounded by a count of steps, so the answer is the same on every machine.

The steps are in `exact.signs`. Linear conditions of the region cut out polyhedra. Any other
comparison among them is used only to prove itself, a multiple of it, or something larger.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from flint import ctx

from symtransfer.exact.derivative import discount_order
from symtransfer.exact.quotient import ZERO, TooHard, affine, normal
from symtransfer.exact.signs.discount import folded, unfolded
from symtransfer.exact.signs.domain import is_whole
from symtransfer.exact.signs.enclosure import PRECISION, Point, samples
from symtransfer.exact.signs.goal import Goal, Reason, by, every, some
from symtransfer.exact.signs.pieces import IF_POSITIVE, SIDES, covering, without_not
from symtransfer.exact.signs.polyhedron import Polyhedron
from symtransfer.exact.signs.search import Exhausted, Search, is_tame
from symtransfer.language.tree import (
    Call,
    Compare,
    Logic,
    Name,
    Node,
    Operand,
    as_node,
    children,
    conjuncts,
    map_children,
    walk,
)

# A comparison that is known to hold: the formula is positive if the flag is set, else not negative.
Fact = tuple[Node, bool]


@dataclass(frozen=True)
class Region:
    """The values of some variables at which all the conditions are true.

    `discount` is the formula in `r` that `w` stands for. `w` is defined only where it is positive.
    """

    integers: tuple[str, ...] = ()
    reals: tuple[str, ...] = ()
    conditions: tuple[Node, ...] = ()
    discount: Node | None = None

    def where(self, *conditions: Node) -> Region:
        return replace(self, conditions=(*self.conditions, *conditions))

    def over(self, index: str, low: Operand, high: Operand) -> Region:
        """With a new whole variable that runs from `low` to `high`."""
        limits = Compare("<=", as_node(low), Name(index)), Compare("<=", Name(index), as_node(high))
        return replace(self.where(*limits), integers=(*self.integers, index))


@lru_cache(maxsize=4096)
def prove(condition: Node, region: Region) -> Reason | None:
    """Why the condition is defined and true throughout the region."""
    reason = _throughout(condition, region, _holds)
    return reason if reason and defined(condition, region) else None


@lru_cache(maxsize=4096)
def defined(node: Node, region: Region) -> bool:
    """Whether a formula or condition is shown to have a value throughout the region."""
    return bool(
        _throughout(node, region, lambda x, at, _, s: Reason() if s.defined(x, at) else None)
    )


def prove_by_shape(condition: Node, region: Region, formula: Node) -> Reason | None:
    """Prove a condition on values of a formula in r, treated as abstractly as a discount.

    If `w` is in use already, it can stand for no other formula.
    """
    everything = Logic("and", (condition, *region.conditions))
    if formula != region.discount and any(map(_is_discount, walk(everything))):
        return None
    try:
        abstract = folded(condition, formula)
    except TooHard:
        return None
    reason = None if abstract == condition else prove(abstract, replace(region, discount=formula))
    if not (reason and defined(condition, region)):
        return None
    own = formula == region.discount
    return reason & Reason(discount=("formula",)) if own else Reason(reason.methods)


def whole(node: Node, region: Region) -> bool:
    """Whether a formula is shown to be a whole number throughout the region."""
    found = _throughout(node, region, lambda x, at, _, s: Reason() if is_whole(x, at, s) else None)
    return bool(found) and defined(node, region)


def positive(node: Node, region: Region) -> Reason | None:
    return prove(Compare(">", node, ZERO), region)


def nonnegative(node: Node, region: Region) -> Reason | None:
    return prove(Compare(">=", node, ZERO), region)


def vanishes(node: Node, region: Region) -> Reason | None:
    return prove(Compare("==", node, ZERO), region)


def sign(node: Node, region: Region) -> int | None:
    """1, -1 or 0, if the formula is shown to have that sign throughout the region."""
    if positive(node, region):
        return 1
    return -1 if positive(-node, region) else 0 if vanishes(node, region) else None


def is_empty(region: Region) -> bool:
    """Whether the linear conditions are shown to leave no point."""
    return bool(_throughout(ZERO, region, lambda *_: None))


def candidates(region: Region) -> list[dict[str, Fraction | int]]:
    """A few points that meet the linear conditions, for a search to try. They prove nothing."""
    points: list[Point] = []

    def collect(_: Node, space: Polyhedron, *__: object) -> Reason:
        points.extend(samples(space))
        return Reason()

    _throughout(ZERO, region, collect)
    return [dict(point) for point in points]


def _throughout(
    node: Node,
    region: Region,
    check: Callable[[Node, Polyhedron, list[Fact], Search], Reason | None],
) -> Reason | None:
    names = (*region.integers, *region.reals)
    if len(set(names)) != len(names):
        raise ValueError(f"a region's variables must differ: {names}")
    both: Node = Logic("and", (node, *region.conditions))
    reason = Reason()
    try:
        with ctx.workprec(PRECISION):
            discount = region.discount if any(map(_is_discount, walk(both))) else None
            if discount is not None and not is_tame(discount):
                both, discount = _written_out(both, discount), None
                reason = Reason(discount=("formula",))
            node, *conditions = children(both)
            known, search = Logic("and", tuple(conditions)), Search(discount)
            spaces = search.counted(covering(known, Polyhedron(names, frozenset(region.integers))))
            found = every(check(node, space, _facts(known), search) for space in spaces)
    except (TooHard, Exhausted, RecursionError):
        return None
    return found and found & reason


def _is_discount(node: Node) -> bool:
    return discount_order(node) == 0


def _written_out(node: Node, discount: Node) -> Node:
    """With the formula in place of each `w`, marked as defined only where it is positive."""
    node = map_children(node, lambda child: _written_out(child, discount))
    return Call(IF_POSITIVE, (unfolded(node, discount),)) if _is_discount(node) else node


def _facts(known: Node) -> list[Fact]:
    return [
        (side * (part.left - part.right), strict)
        for part in conjuncts(without_not(known))
        if isinstance(part, Compare) and part.op != "!=" and affine(part.left - part.right) is None
        for side, strict in SIDES[part.op][0]
    ]


def _holds(condition: Node, space: Polyhedron, facts: list[Fact], search: Search) -> Reason | None:
    match without_not(condition):
        case Logic("and", args):
            return every(_holds(arg, space, facts, search) for arg in args)
        case Logic("or", args):
            doubtful = search.counted(covering(Logic("not", (condition,)), space))
            return every(some(_holds(x, part, facts, search) for x in args) for part in doubtful)
        case Compare("!=", left, right):
            return _shown(Goal((left - right) ** 2, space, True), facts, search)
        case Compare(op, left, right):
            goals = (Goal(side * (left - right), space, strict) for side, strict in SIDES[op][0])
            return every(_shown(goal, facts, search) for goal in goals)
    return None


def _shown(goal: Goal, facts: list[Fact], search: Search) -> Reason | None:
    if not facts:
        return search.show(goal)
    together = replace(goal, node=Call("together", (goal.node, *(fact for fact, _ in facts))))
    reasons = []
    for part in search.parts(together):
        node, *known = children(part.node)
        here = replace(part, node=node)
        pairs = zip(known, (strict for _, strict in facts), strict=True)
        reasons.append(some(_from_fact(here, fact, search) for fact in pairs) or search.show(here))
        if reasons[-1] is None:
            return None
    return every(reasons)


def _from_fact(goal: Goal, fact: Fact, search: Search) -> Reason | None:
    known, strict = fact
    found = search.show(Goal(goal.node - known, goal.space, goal.strict and not strict))
    if not found and (strict or not goal.strict):
        try:
            ratio = normal(goal.node / known)
        except TooHard:
            return None
        found = (
            search.show(replace(goal, node=ratio)) if search.defined(ratio, goal.space) else None
        )
    return found and found & by("hypothesis")
