"""What the prover is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from symtransfer.exact.signs.polyhedron import Polyhedron
from symtransfer.language.tree import Node

# The sign of the discount's derivative of each order on r >= 1, and whether it is never zero.
Shape = Callable[[int], tuple[int, bool] | None]

_SHAPE_FACTS = {
    (0, 1): "positive",
    (1, -1): "decreasing",
    (1, 1): "increasing",
    (2, 1): "convex",
    (2, -1): "concave",
}


@dataclass(frozen=True)
class Goal:
    """The formula is positive (`strict`) or not negative, wherever in the space it is defined."""

    node: Node
    space: Polyhedron
    strict: bool = False


@dataclass(frozen=True)
class Reason:
    """The methods that a proof used, and the facts about the discount that it needed."""

    methods: tuple[str, ...] = ()
    discount: tuple[str, ...] = ()

    def __and__(self, other: Reason) -> Reason:
        methods, discount = {*self.methods, *other.methods}, {*self.discount, *other.discount}
        return Reason(tuple(sorted(methods)), tuple(sorted(discount)))

    def to_json(self) -> dict[str, list[str]]:
        return {"methods": list(self.methods), "discount": list(self.discount)}


@dataclass(frozen=True)
class Step:
    """A goal follows from all of these, given that each formula in `defined` is defined."""

    reason: Reason
    goals: tuple[Goal, ...] = ()
    defined: tuple[tuple[Node, Polyhedron], ...] = ()


def by(method: str, *discount: str) -> Reason:
    return Reason((method,), discount)


def shape_fact(order: int, side: int) -> str:
    return _SHAPE_FACTS.get((order, side), "formula")


def every(reasons: Iterable[Reason | None]) -> Reason | None:
    """All the reasons together. It stops at the first that is missing."""
    total = Reason()
    for reason in reasons:
        if reason is None:
            return None
        total &= reason
    return total


def some(reasons: Iterable[Reason | None]) -> Reason | None:
    return next((reason for reason in reasons if reason is not None), None)
