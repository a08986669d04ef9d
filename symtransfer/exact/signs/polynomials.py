"""Decides the sign of a polynomial in the variables, with constant coefficients.

Every point of a polyhedron is X(u)/h(u), where X and h are linear in weights u >= 0, one for each
ray of its cone. If h^d P(X/h) has no negative coefficient in u, then P >= 0. For one variable from
a lower bound, this is the shift to start at 0. A polynomial in one variable with rational
coefficients is decided completely, by Sturm's theorem.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise, product
from math import comb, prod
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx, fmpq_poly

from symtransfer.exact import real
from symtransfer.exact.derivative import discount_order
from symtransfer.exact.evaluate import evaluate
from symtransfer.exact.quotient import Quotient, combination, number, quotient, rational
from symtransfer.exact.signs.discount import unfolded
from symtransfer.exact.signs.enclosure import enclose
from symtransfer.exact.signs.goal import Goal, Reason, by
from symtransfer.exact.signs.polyhedron import Polyhedron, dot
from symtransfer.language.errors import InputError
from symtransfer.language.tree import Name, Node, free_names, walk

MAX_COEFFICIENTS = 4_000


def polynomial_sign(goal: Goal, discount: Node | None) -> Reason | None:
    """The goal's formula must be an irreducible polynomial whose atoms are constants."""
    form = quotient(goal.node)
    reason = by("coefficients" if free_names(goal.node) else "constant")
    if any(discount_order(part) is not None for part in walk(goal.node)):
        reason &= Reason(discount=("formula",))
    if _has_no_negative_coefficient(form, goal, discount):
        return reason
    match form.used():
        case (Name(name),) if name in goal.space.names and _has_no_root(form, name, goal.space):
            return by("roots")
    return None


def constant_sign(node: Node, discount: Node | None) -> int | None:
    enclosure = enclose(node, {}, discount)
    if enclosure > 0 or enclosure < 0:
        return 1 if enclosure > 0 else -1
    if not enclosure.is_finite():
        return None
    try:
        return real.sign(evaluate(unfolded(node, discount) if discount else node, {}))
    except (real.Undecided, InputError):
        return None


def _has_no_negative_coefficient(form: Quotient, goal: Goal, discount: Node | None) -> bool:
    rays, lines = goal.space.generators()
    rays += lines + tuple(tuple(-c for c in line) for line in lines)
    coefficients = _in_weights(form, goal.space.names, rays)
    if coefficients is None:
        return False
    supports = []
    for powers, terms in coefficients.items():
        plain = len(terms) == 1 and not any(terms[0][1])
        if plain:
            side: int | None = 1 if terms[0][0] > 0 else -1
        else:
            side = constant_sign(combination((c, form.monomial(m)) for c, m in terms), discount)
        if side is None or side < 0:
            return False
        supports += [{k for k, power in enumerate(powers) if power}] * side
    if not goal.strict:
        return True
    # At each point, every strict form has a ray with positive weight on which it is positive.
    choices = [
        [k for k, ray in enumerate(rays) if dot(f, ray) > 0] for f in goal.space.strict_forms()
    ]
    return prod(map(len, choices)) <= MAX_COEFFICIENTS and all(
        any(support <= set(chosen) for support in supports) for chosen in product(*choices)
    )


def _in_weights(
    form: Quotient, names: tuple[str, ...], rays: Sequence[tuple[int, ...]]
) -> dict[tuple[int, ...], list[tuple[Fraction, Any]]] | None:
    """For each monomial in the weights, its coefficient as terms in the constant atoms."""
    places = {
        k: names.index(a.id)
        for k, a in enumerate(form.atoms)
        if isinstance(a, Name) and a.id in names
    }
    degree = max(sum(int(powers[k]) for k in places) for powers in form.top.monoms())
    if comb(len(rays) + degree - 1, degree) > MAX_COEFFICIENTS:
        return None
    ring = fmpq_mpoly_ctx.get(("u", len(rays) + len(form.atoms)), "lex")
    weights, atoms = ring.gens()[: len(rays)], ring.gens()[len(rays) :]

    def coordinate(place: int) -> Any:
        return sum((ray[place] * u for ray, u in zip(rays, weights, strict=True)), ring.constant(0))

    values = [coordinate(places[k]) if k in places else atom for k, atom in enumerate(atoms)]
    scale, total = coordinate(-1), ring.constant(0)
    for powers, coefficient in form.top.terms():
        term = prod(value**power for value, power in zip(values, powers, strict=True) if power)
        total += coefficient * term * scale ** (degree - sum(int(powers[k]) for k in places))
    grouped: dict[tuple[int, ...], list[tuple[Fraction, Any]]] = {}
    for powers, coefficient in total.terms():
        entry = rational(coefficient), powers[len(rays) :]
        grouped.setdefault(powers[: len(rays)], []).append(entry)
    return grouped


def _has_no_root(form: Quotient, name: str, space: Polyhedron) -> bool:
    """Whether the polynomial is positive on the variable's closed range."""
    numbers = [number(c) or Fraction(0) for c in form.coefficients(Name(name))]
    chain = [fmpq_poly([fmpq(c.numerator, c.denominator) for c in numbers])]
    chain.append(chain[0].derivative())
    while chain[-1].degree() > 0:
        chain.append(-(chain[-2] % chain[-1]))
    low, high = space.range_of({name: Fraction(1)})
    left, right = ([_at(p, end, side) for p in chain] for end, side in ((low, -1), (high, 1)))
    return left[0] > 0 and right[0] > 0 and _changes(left) == _changes(right)


def _at(polynomial: Any, place: Fraction | None, side: int) -> Any:
    """The value at a place, or a number with the sign that it has far out on one side."""
    if place is None:
        return polynomial.leading_coefficient() * side ** max(polynomial.degree(), 0)
    return polynomial(fmpq(place.numerator, place.denominator))


def _changes(values: list[Any]) -> int:
    return sum(a * b < 0 for a, b in pairwise(value for value in values if value != 0))
