"""Looks for a chain of steps that proves a goal, within a fixed budget.

A formula is split into pieces, put over one denominator, and factored. Each factor's sign is then
sought by the steps of `bounds` and `calculus`. Values at sample points say which sign to try and
drop goals that are false. They prove nothing: only a step whose goals were all shown does.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import permutations
from typing import TypeVar

from flint import arb

from symtransfer.exact.deadline import tick
from symtransfer.exact.derivative import NotSmooth, derivative, discount_order
from symtransfer.exact.quotient import TooHard, affine, expanded, number, quotient, replaced
from symtransfer.exact.signs import bounds, calculus
from symtransfer.exact.signs.discount import formula_of, unfolded
from symtransfer.exact.signs.domain import is_defined
from symtransfer.exact.signs.enclosure import ball, enclose, sampled
from symtransfer.exact.signs.goal import Goal, Reason, Shape, Step, by, every, some
from symtransfer.exact.signs.pieces import has_terms, pieces, term_at
from symtransfer.exact.signs.polyhedron import Polyhedron
from symtransfer.exact.signs.polynomials import polynomial_sign
from symtransfer.language.tree import Name, Node, Sum, children, free_names, walk

BUDGET = 2_000
NODES_A_STEP = 40
MAX_MIXED_ATOMS = 3
MAX_DEPTH = 14
MAX_BOXES = 300
MAX_SHIFT = 8
MAX_ORDER = 3

T = TypeVar("T")

RANKS = Polyhedron(("r",)).where({"r": Fraction(1), "": Fraction(-1)})

Method = Callable[[Goal, Shape], Iterator[Step]]

# These remove an atom or an argument, so they end quickly.
_DIRECT: tuple[Method, ...] = (
    calculus.by_shape,
    bounds.by_signs,
    bounds.by_branches,
    calculus.by_mean_value,
    bounds.by_bounds,
    bounds.by_raising,
)


class Exhausted(Exception):
    """The budget is spent."""


class Search:
    """One proof attempt. `discount` must be one that `is_tame`."""

    def __init__(self, discount: Node | None) -> None:
        self.discount = discount
        self._left = BUDGET
        self._depth = 0
        self._known: dict[Goal, Reason | None] = {}

    def show(self, goal: Goal) -> Reason | None:
        try:
            return every(self._product(part) or self._singly(part) for part in self.parts(goal))
        except TooHard:
            return None

    def defined(self, node: Node, space: Polyhedron) -> bool:
        return is_defined(node, space, self)

    def parts(self, goal: Goal) -> Iterator[Goal]:
        """The goal on parts where it has one piece, and no variable is fixed by the others."""
        for node, space in self.counted(pieces(goal.node, goal.space)):
            part = Goal(node, space, goal.strict)
            if equation := space.equation():
                yield from self.parts(calculus.pinned(part, *equation))
            else:
                yield part

    def counted(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            self._spend()
            yield item

    def has_derivative(self, order: int) -> bool:
        return self.discount is not None and order <= MAX_ORDER and is_smooth(self.discount, order)

    def _spend(self, node: Node | None = None) -> None:
        """A step costs more on a longer formula."""
        tick()
        self._left -= 1 + (sum(1 for _ in walk(node)) // NODES_A_STEP if node else 0)
        if self._left < 0:
            raise Exhausted

    def shape(self, order: int) -> tuple[int, bool] | None:
        return discount_sign(self.discount, order) if self.discount else None

    def _product(self, goal: Goal) -> Reason | None:
        scale, factors = quotient(_aligned(goal.node, goal.space)).factors()
        if not scale:
            return None if goal.strict else by("identity")
        if self._hopeless(goal):
            return None
        # A denominator is not zero where the formula is defined, and a square has no other sign.
        wanted = [(f, k) for f, k in factors if k % 2 or (goal.strict and k > 0)]
        trials = [(self._sides(f, goal.space), f, k) for f, k in wanted]
        for sides, factor, _ in trials:
            if not sides:
                return self._where_sign_changes(goal, factor)
        side, reason = (1 if scale > 0 else -1), Reason()
        odd = sum(k % 2 for _, k in wanted)
        for sides, factor, k in sorted(trials, key=lambda trial: len(trial[0])):
            odd -= k % 2
            for trial in (side,) if k % 2 and not odd else sides:
                if shown := self._factor(Goal(trial * factor, goal.space, goal.strict and k > 0)):
                    side, reason = side * trial ** abs(k), reason & shown
                    break
            else:
                return None
        return reason if side > 0 else None

    def _singly(self, goal: Goal) -> Reason | None:
        step = calculus.by_few_values(goal)
        return self._take(step) if step else None

    def _where_sign_changes(self, goal: Goal, factor: Node) -> Reason | None:
        form = affine(factor)
        return None if form is None else self._take(calculus.halves(goal, form))

    def _factor(self, goal: Goal) -> Reason | None:
        if (form := affine(goal.node)) is not None:
            return by("linear") if goal.space.implies(form, goal.strict) else None
        goal = Goal(expanded(goal.node), goal.space.projected(free_names(goal.node)), goal.strict)
        if goal.space.is_empty():
            return Reason()
        if goal not in self._known and self._depth < MAX_DEPTH:
            self._known[goal] = None  # A goal is not proved from itself.
            self._depth += 1
            try:
                self._known[goal] = self._irreducible(goal)
            finally:
                self._depth -= 1
        return self._known.get(goal)

    def _irreducible(self, goal: Goal) -> Reason | None:
        def by_any(*methods: Method) -> Reason | None:
            return some(self._take(step) for method in methods for step in method(goal, self.shape))

        if expanded(goal.node) != goal.node or not quotient(goal.node).bottom.is_one():
            return None  # Every step takes the formula to be a polynomial in its atoms as written.
        if straight := calculus.straightened(goal):
            return self.show(straight)
        atoms = [atom for atom in quotient(goal.node).used() if not isinstance(atom, Name)]
        if not any(map(free_names, atoms)):
            found = by_any(calculus.by_shape) or polynomial_sign(goal, self.discount)
            if found or not goal.space.names:
                return found or by_any(bounds.by_signs)
        calls = [part for part in walk(goal.node) if discount_order(part) is not None]
        found = by_any(*_DIRECT) or self._by_bisection(goal, bool(calls))
        return found or by_any(*self._slow_methods(goal, calls))

    def _slow_methods(self, goal: Goal, calls: list[Node]) -> tuple[Method, ...]:
        """Values of w are compared by moving their arguments, unless its formula is simpler."""
        moves, cutting = (calculus.by_order, calculus.by_monotonicity), calculus.by_cutting
        if not calls or self.discount is None:
            return *moves, cutting
        node = unfolded(goal.node, self.discount)
        try:
            used = quotient(node).used()
        except TooHard:
            return *moves, cutting
        atoms = sum(not isinstance(x, Name) and bool(free_names(x)) for x in used)

        def by_formula(*_: object) -> Iterator[Step]:
            if atoms <= MAX_MIXED_ATOMS:
                yield Step(Reason(discount=("formula",)), (replace(goal, node=node),))

        if atoms < 2 or atoms < len(set(map(children, calls))):
            return by_formula, *moves, cutting
        if any(map(discount_order, calls)):
            return cutting, *moves, by_formula
        return *moves, by_formula, cutting

    def _by_bisection(self, goal: Goal, abstract: bool) -> Reason | None:
        """Positive on each of some intervals that cover a bounded range of one variable."""
        if len(goal.space.names) != 1:
            return None
        (name,) = goal.space.names
        low, high = goal.space.range_of({name: Fraction(1)})
        if low is None or high is None:
            return None
        try:
            slope = derivative(goal.node, name)
        except NotSmooth:
            return None
        pending = [(low, high)]
        for _ in range(MAX_BOXES):
            a, b = pending.pop()
            box, middle = ball(a).union(ball(b)), (a + b) / 2
            centre = enclose(goal.node, {name: ball(middle)}, self.discount)
            if not centre > 0:
                return None
            rise = enclose(slope, {name: box}, self.discount) * ball((b - a) / 2) * arb(0, 1)
            direct = enclose(goal.node, {name: box}, self.discount)
            if not (direct > 0 or (direct.is_finite() and centre + rise > 0)):
                pending += (a, middle), (middle, b)
            if not pending:
                return Reason(("intervals",), ("formula",) * abstract)
        return None

    def _take(self, step: Step) -> Reason | None:
        if any(map(self._hopeless, step.goals)):
            return None
        if not all(self.defined(node, space) for node, space in step.defined):
            return None
        reason = every(map(self.show, step.goals))
        return reason and reason & step.reason

    def _hopeless(self, goal: Goal) -> bool:
        self._spend(goal.node)
        values = sampled(goal.node, goal.space, self.discount)
        return any(value < 0 or (goal.strict and value <= 0) for value in values)

    def _sides(self, factor: Node, space: Polyhedron) -> tuple[int, ...]:
        values = sampled(factor, space, self.discount)
        return tuple(side for side in (1, -1) if not any(side * value < 0 for value in values))


@lru_cache(maxsize=256)
def is_tame(discount: Node) -> bool:
    """Whether the discount is differentiable and positive at every real r >= 1."""
    return discount_sign(discount, 0) == (1, True) and is_smooth(discount, 1)


@lru_cache(maxsize=256)
def is_smooth(discount: Node, order: int) -> bool:
    try:
        return all(Search(None).defined(formula_of(discount, k), RANKS) for k in range(order + 1))
    except (NotSmooth, TooHard, Exhausted):
        return False


@lru_cache(maxsize=256)
def discount_sign(discount: Node, order: int) -> tuple[int, bool] | None:
    if order > MAX_ORDER or not is_smooth(discount, order):
        return None
    usual = (-1) ** order
    for side, strict in ((usual, True), (usual, False), (-usual, True), (-usual, False)):
        try:
            if Search(None).show(Goal(side * formula_of(discount, order), RANKS, strict)):
                return side, strict
        except Exhausted:
            continue
    return None


def _aligned(node: Node, space: Polyhedron) -> Node:
    """Write a sum as a shorter one in the formula, plus its last few terms."""
    sums = [atom for atom in quotient(node).atoms if isinstance(atom, Sum)]
    for short, long in permutations(sums, 2):
        if (short.term, short.index, short.low) != (long.term, long.index, long.low):
            continue
        extra = number(long.high - short.high)
        if extra is not None and 0 < extra <= MAX_SHIFT and has_terms(short, space):
            longer: Node = short
            for k in range(1, int(extra) + 1):
                longer = longer + term_at(long, short.high + k)
            form = quotient(node)
            ratio = form.node(form.top) / form.node(form.bottom)
            return _aligned(replaced(ratio, {long: longer}), space)
    return node
