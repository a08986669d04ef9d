"""Steps that move a point: along a variable, between two arguments, or into part of a range."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from symtransfer.exact.derivative import NotSmooth, derivative, discount_order
from symtransfer.exact.quotient import (
    ONE,
    ZERO,
    Affine,
    affine,
    affine_node,
    combination,
    fresh_name,
    power_parts,
    quotient,
    replaced,
)
from symtransfer.exact.signs.discount import applied_to
from symtransfer.exact.signs.goal import Goal, Reason, Shape, Step, by
from symtransfer.exact.signs.polyhedron import added, cut_out, solved
from symtransfer.language.tree import (
    Call,
    Choice,
    Compare,
    Name,
    Node,
    Num,
    Op,
    Sum,
    call,
    children,
    free_names,
    substitute,
    walk,
)

# A long range is cut here, where a logarithm has grown past 2.
HEAD = 8


def by_shape(goal: Goal, shape: Shape) -> Iterator[Step]:
    """A combination of values c_l w(x_l), for any positive decreasing w, or any that is convex too.

    With X the greatest argument, the combination is w(X) sum(c) less the integral of w'(y) times
    sum(c_l for x_l <= y). Integrating by parts again gives -w'(X) K(X) and the integral of
    w''(y) K(y), where K(y) = sum(c_l max(0, y - x_l)). Either kernel is decided at the arguments.
    """
    weights, slope = _discount_weights(goal.node), None
    if not weights or not (slope := shape(1)) or slope[0] > 0 or shape(0) != (1, True):
        return
    space = goal.space
    total = _total(list(weights.values()))
    basis = (*(Goal(x - 1, space) for x in weights), Goal(total, space))

    def kernel_at(y: Node, ramp: bool) -> Node:
        terms = ((x, c * (y - x) if ramp else c) for x, c in weights.items())
        return _total([Choice(term, Compare("<=", x, y), ZERO) for x, term in terms])

    steps, ramps = ([kernel_at(y, ramp) for y in weights] for ramp in (False, True))
    facts = ("decreasing",) if quotient(total).top.is_zero() else ("decreasing", "positive")
    for kernel in (steps, ramps):
        if kernel is ramps and not ((curvature := shape(2)) and curvature[0] > 0):
            return
        reason = by("shape", *facts) & Reason(discount=("convex",) * (kernel is ramps))
        goals = (*basis, *(Goal(value, space) for value in kernel))
        if not goal.strict:
            yield Step(reason, goals)
            continue
        yield Step(reason & by("shape", "positive"), (*goals, Goal(total, space, True)))
        if slope[1] and (kernel is steps or shape(2) == (1, True)):
            yield from (Step(reason, (*goals, Goal(ramp, space, True))) for ramp in ramps)


def by_mean_value(goal: Goal, _: Shape) -> Iterator[Step]:
    """With w, log or a root at just two arguments, slide one of them to the other."""
    calls = [atom for atom in quotient(goal.node).used() if _slides(atom)]
    places = list(dict.fromkeys(children(atom)[0] for atom in calls))
    forms = [form for place in places if (form := affine(place)) is not None]
    if len(places) != 2 or len(forms) != 2:
        return
    name = fresh_name(goal.space.names)
    for moved, fixed in ((0, 1), (1, 0)):
        gap = added(forms[moved], forms[fixed], -1)
        side = 1 if goal.space.implies(gap) else -1
        if not goal.space.implies(added({}, gap, side)):
            return
        moving = [atom for atom in calls if children(atom)[0] == places[moved]]
        path = replaced(goal.node, {atom: applied_to(atom, Name(name)) for atom in moving})
        between = goal.space.extended(name, whole=False)
        between = between.where(added({}, added({name: Fraction(1)}, forms[fixed], -1), side))
        between = between.where(added({}, added(forms[moved], {name: Fraction(1)}, -1), side))
        start, slope = substitute(path, {name: places[fixed]}), side * derivative(path, name)
        defined = ((path, between), (slope, between))
        reason = by("mean value")
        if not any(map(_slides, quotient(start).used())):
            value = start + side * affine_node(gap) * slope
            yield Step(reason, (Goal(value, between, goal.strict),), defined)
            return
        yield Step(reason, (Goal(start, goal.space, goal.strict), Goal(slope, between)), defined)


def by_order(goal: Goal, _: Shape) -> Iterator[Step]:
    """Split on which of two arguments is the greater. Of t and t + 1, only t is compared."""
    least: dict[tuple[tuple[str, Fraction], ...], Affine] = {}
    for form in sorted(_arguments(goal.node), key=lambda form: form[""]):
        if direction := tuple(sorted(item for item in form.items() if item[0])):
            least.setdefault(direction, form)
    for a, b in combinations(least.values(), 2):
        gaps = added(a, b, -1), added(b, a, -1)
        if not any(map(goal.space.implies, gaps)):
            yield Step(by("cases"), tuple(replace(goal, space=goal.space.where(g)) for g in gaps))
            return


def by_monotonicity(goal: Goal, _: Shape) -> Iterator[Step]:
    """The formula rises as one variable leaves the boundary, and the goal holds there.

    It may first be divided by an atom's coefficient, which leaves that atom alone in its term.
    """
    form = quotient(goal.node)
    atoms = [atom for atom in form.used() if not isinstance(atom, Name)]
    scales = [ONE, *(c for a in atoms if free_names(c := form.coefficients(a)[-1]))]
    in_limits = {
        name for atom in atoms if isinstance(atom, Sum) for name in free_names(atom.high - atom.low)
    }
    if in_limits:
        scales.reverse()
    for scale in dict.fromkeys(scales):
        for name in sorted(goal.space.names, key=lambda x: x not in in_limits):
            if scale != ONE and name not in free_names(scale):
                continue
            for divisor in (ONE,) if scale == ONE else (scale, -scale):
                scaled = replace(goal, node=goal.node / divisor)
                for step in (*_moves(scaled, name, 1), *_moves(scaled, name, -1)):
                    yield replace(step, goals=(Goal(divisor, goal.space, True), *step.goals))


def by_cutting(goal: Goal, _: Shape) -> Iterator[Step]:
    """In one variable: cut a range at 0 or at `HEAD`, or take a few whole values singly."""
    if len(goal.space.names) != 1:
        return
    (name,) = goal.space.names
    low, high = goal.space.range_of({name: Fraction(1)})
    places = [0, HEAD, -HEAD]
    if low is not None and high is not None and high - low <= HEAD:
        places = [int(low) + 1] if name in goal.space.whole else []
        high += 1
    for place in places:
        if (low is None or low < place) and (high is None or place < high):
            yield halves(goal, {name: Fraction(1), "": Fraction(-place)})
            return


def by_few_values(goal: Goal) -> Step | None:
    """Take the values of a whole variable singly, if it has two or three."""
    for name in sorted(goal.space.whole & free_names(goal.node)):
        low, high = goal.space.range_of({name: Fraction(1)})
        if low is not None and high is not None and 0 < high - low <= 2:
            return halves(goal, {name: Fraction(1), "": -low - 1})
    return None


def halves(goal: Goal, form: Affine) -> Step:
    parts = goal.space.where(form), goal.space.where_not(form)
    return Step(by("cases"), tuple(replace(goal, space=part) for part in parts))


def straightened(goal: Goal) -> Goal | None:
    """The same goal in variables that make an argument such as i + j - 1 one of them."""
    directions = [{x: c for x, c in form.items() if x} for form in _arguments(goal.node)]
    for direction in directions:
        for name in reversed(goal.space.names):
            if len(direction) < 2 or name not in direction:
                continue
            value = {**solved(direction, name), name: Fraction(1)}
            alone = all(name not in other or other == direction for other in directions)
            if alone and (name not in goal.space.whole or goal.space.is_whole(value)):
                node = substitute(goal.node, {name: affine_node(value)})
                return Goal(node, goal.space.substituted(name, value), goal.strict)
    return None


def _moves(goal: Goal, name: str, side: int) -> Iterator[Step]:
    """Every point is reached from a wall by moving one variable up (`side` 1) or down (-1)."""
    space = goal.space
    walls = [form for form, _ in space.forms() if side * form.get(name, 0) > 0]
    if not walls:
        return
    try:
        slope = side * derivative(goal.node, name)
    except NotSmooth:
        if all(abs(wall[name]) == 1 and space.is_whole(wall) for wall in walls):
            yield _induction(goal, name, side, walls)
        return
    real = space.whole - {name}
    closed = cut_out(space.names, real, ((f, s and f not in walls) for f, s in space.forms()))
    inside = cut_out(space.names, real, ((f, s or name in f) for f, s in space.forms()))
    # A power is continuous at a wall if its exponent is fixed or its base keeps away from 0.
    powers = (parts for part in walk(goal.node) if (parts := power_parts(part)))
    bases = [Goal(base, closed, True) for base, exponent in powers if name in free_names(exponent)]
    defined = ((goal.node, closed), (slope, inside))
    starts = _on_walls(replace(goal, space=closed), name, walls)
    yield Step(by("derivative"), (*bases, *starts, Goal(slope, inside)), defined)
    if goal.strict:
        starts = [replace(start, strict=False) for start in starts] + _on_walls(goal, name, walls)
        yield Step(by("derivative"), (*bases, *starts, Goal(slope, inside, True)), defined)


def _induction(goal: Goal, name: str, side: int, walls: list[Affine]) -> Step:
    after = {name: Fraction(1), "": Fraction(side)}
    forms = (*goal.space.forms(), *goal.space.substituted(name, after).forms())
    both = cut_out(goal.space.names, goal.space.whole, forms)
    rise = substitute(goal.node, {name: affine_node(after)}) - goal.node
    goals = (*_on_walls(goal, name, walls), Goal(rise, both))
    return Step(by("induction"), goals, ((goal.node, goal.space),))


def _on_walls(goal: Goal, name: str, walls: list[Affine]) -> list[Goal]:
    return [pinned(goal, name, solved(wall, name)) for wall in walls]


def pinned(goal: Goal, name: str, value: Affine) -> Goal:
    node = substitute(goal.node, {name: affine_node(value)})
    return Goal(node, goal.space.substituted(name, value), goal.strict)


def _discount_weights(node: Node) -> dict[Node, Node]:
    """The coefficient of w at each argument, or nothing if the polynomial is not linear in them."""
    form = quotient(node)
    atoms = [a for a in form.used() if isinstance(a, Call) and discount_order(a) is not None]
    zeros: dict[Node, Node] = dict.fromkeys(atoms, ZERO)
    weights = {}
    for atom in atoms:
        _, weight, *higher = form.coefficients(atom)
        linear = not higher and not set(quotient(weight).used()) & set(atoms)
        if not linear or discount_order(atom) or affine(atom.args[0]) is None:
            return {}
        weights[atom.args[0]] = weight
    rest = replaced(node, zeros)
    if atoms and not quotient(rest).top.is_zero():
        if not any(map(free_names, atoms)):
            return {}
        weights[ONE] = weights.get(ONE, ZERO) + rest / call("w", 1)
    return weights


def _arguments(node: Node) -> list[Affine]:
    """The linear arguments of a polynomial's atoms."""
    places: list[Node] = []
    for atom in quotient(node).used():
        places += power_parts(atom) or ()
        if isinstance(atom, Call | Sum):
            places += atom.args if isinstance(atom, Call) else (atom.low, atom.high)
    return [form for place in dict.fromkeys(places) if (form := affine(place)) is not None]


def _slides(atom: Node) -> bool:
    """Whether it is a value of w, or a logarithm or root that is not constant."""
    match atom:
        case Call("log") | Op("^", _, Num()):
            return bool(free_names(atom))
    return discount_order(atom) is not None


def _total(terms: list[Node]) -> Node:
    return combination((Fraction(1), term) for term in terms)
