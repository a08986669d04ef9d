"""The kernel's expansion against direct evaluation: a table of ratios, and a veto.

A remainder O(m) has no explicit constant, so no finite table can disprove it. The veto is for the
patterns that a wrong expansion makes and a right one does not: an exact formula that misses, an
error that keeps outgrowing its O(m), or one that does not fall against its o(m). It is withheld
where a formula may still change its behaviour further out: if it branches, if it has an extreme
constant, or if its terms do not yet fall in size. The claimed order is never looked at.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from math import log10
from typing import Any

from symtransfer.kernel.finding import Record
from symtransfer.kernel.rates.problem import Problem
from symtransfer.language.parser import parse
from symtransfer.language.tree import Call, Choice, Name, Node, Num, Order, Sum, walk
from symtransfer.rates import numerics
from symtransfer.rates.numerics import Estimate, Evaluator, OutOfReach, Values, magnitude, mp

EXPONENTS = (1, 2, 3, 4, 6, 12, 24, 48, 100)
DIGITS = 6
LARGEST_TAME_CONSTANT = 100
_BRANCHES = ("floor", "ceil", "abs", "min", "max")


@dataclass(frozen=True)
class Sample:
    """`miss` is the error of the expansion in units of its remainder, less rounding error."""

    size: str
    n: int
    ratio: Any
    refined: Any
    miss: Any
    settled: bool


def cross_check(problem: Problem, record: Record) -> Record | None:
    """`status` is "agrees", "contradicts", or "out of reach". None if there is no expansion."""
    working = record["working"]
    expansion = working["sides"][0]["expansion"] if working else None
    if not expansion or not (expansion["terms"] or expansion["remainder"]):
        return None
    statement = problem.claim.statement
    left = statement.left if isinstance(statement, Order) else statement
    meanings = problem.meanings | {
        node: parse(x["formula"]) for node, x in zip(problem.sharp, record["sharp"], strict=True)
    }
    given = {**(record["certificate"]["witness"] or {}), **working["let"]}
    values: dict[str, numerics.Value] = {name: Fraction(x) for name, x in given.items()}
    for constant in record["constants"]:
        if constant["between"]:
            low, high = map(mp.mpf, constant["between"])
            error = max(magnitude(high - low), magnitude(high) - 50)
            values[constant["name"]] = Estimate((low + high) / 2, error)
    samples = list(_samples(problem, left, meanings, values, working, expansion))
    parts = [x for node in (left, *_used(left, meanings, problem)) for x in walk(node)]
    return {
        "against": (expansion["terms"] or [expansion["remainder"]])[0],
        "let": given,
        "status": _status(samples, expansion, may_veto=all(map(_is_tame, parts))),
        "rows": [
            {
                "n": x.size,
                "log10_n": round(log10(x.n), 3),
                "ratio": _decimal(x.ratio),
                "refined": _decimal(x.refined) if len(expansion["terms"]) > 1 else None,
            }
            for x in samples
        ],
    }


def _used(left: Node, meanings: Mapping[Node, Node], problem: Problem) -> list[Node]:
    sharp = [meanings[node] for node in problem.sharp if node in walk(left)]
    return [*sharp, problem.claim.discount, *([problem.pos] if problem.pos else [])]


def _is_tame(node: Node) -> bool:
    if isinstance(node, Num):
        return max(abs(node.value.numerator), node.value.denominator) <= LARGEST_TAME_CONSTANT
    return not isinstance(node, Choice) and not (
        isinstance(node, Call) and node.function in _BRANCHES
    )


def _samples(
    problem: Problem,
    left: Node,
    meanings: Mapping[Node, Node],
    values: Values,
    working: Record,
    expansion: Record,
) -> Iterator[Sample]:
    terms = [parse(text) for text in expansion["terms"]]
    remainder = expansion["remainder"] and parse(expansion["remainder"])
    conditions = [*problem.conditions, *map(parse, working["where"])]
    has_sum = any(
        isinstance(x, Sum) or x == Name("idcg")
        for node in (left, *(meanings[key] for key in problem.sharp))
        for x in walk(node)
    )
    setting = tuple(meanings.items()), problem.claim.discount
    bounded, reached = bool(remainder) and not expansion["little"], False
    for exponent in EXPONENTS:
        try:
            with mp.workprec((96 if has_sum else 256) + 14 * exponent):
                if (found := _size(exponent, problem, conditions, values, working)) is None:
                    continue
                at = tuple({**values, "n": found[1]}.items())
                f, *sizes = (_value(node, *setting, at, mp.prec) for node in (left, *terms))
                unit = _value(remainder, *setting, at, mp.prec) if remainder else sizes[-1]
                sample = _sample(*found, f, sizes, unit, bounded)
        except OutOfReach:
            if reached:
                return
        else:
            reached = True
            yield sample


@lru_cache(maxsize=2048)
def _value(
    node: Node,
    meanings: tuple[tuple[Node, Node], ...],
    discount: Node,
    values: tuple[tuple[str, numerics.Value], ...],
    _precision: int,
) -> Estimate:
    return numerics.estimate(Evaluator(dict(meanings), discount).value(node, dict(values)))


def _size(
    exponent: int, problem: Problem, conditions: list[Node], values: Values, working: Record
) -> tuple[str, int] | None:
    """An n of the case, near this power of ten."""
    power, twos = 10**exponent, round(exponent / log10(2))
    written = f"10^{exponent}" if exponent > 1 else "10"
    candidates = [(f"{written} + {k}" if k else written, power + k) for k in range(61)]
    candidates += [(f"{c}*{written}", c * power) for c in range(2, 10)] + [(f"2^{twos}", 2**twos)]
    evaluator = Evaluator(problem.meanings, problem.claim.discount)
    for size, n in candidates:
        at = {**values, "n": n}
        if (
            n % working["modulus"] == working["residue"]
            and (problem.pos is None or numerics.is_whole(evaluator.value(problem.pos, at)))
            and all(evaluator.truth(condition, at) for condition in conditions)
        ):
            return size, n
    return None


def _sample(
    size: str, n: int, f: Estimate, terms: list[Estimate], unit: Estimate, bounded: bool
) -> Sample:
    first = terms[0] if terms else unit
    if not unit.value or max(f.error, first.error) > magnitude(first.value) - 17:
        raise OutOfReach
    whole = mp.fsum(x.value for x in terms)
    noise = mp.ldexp(16, int(max(-(10**16), *(x.error for x in (f, *terms)))))
    sizes = [abs(x.value) for x in (*terms, *[unit] * bounded)]
    return Sample(
        size,
        n,
        ratio=f.value / first.value,
        refined=f.value / whole if whole else mp.zero,
        miss=max(abs(f.value - whole) - noise, 0) / abs(unit.value),
        settled=all(later <= earlier / 4 for earlier, later in pairwise(sizes)),
    )


def _status(samples: list[Sample], expansion: Record, may_veto: bool) -> str:
    misses = [x.miss for x in samples[-3:]]
    if may_veto and len(misses) == 3 and samples[-1].n >= 1_000:
        if expansion["remainder"] is None:
            wrong = min(misses) > 1e-6
        elif expansion["little"]:
            wrong = misses[2] > 0.02 and misses[2] > 0.97 * max(misses[:2])
        else:
            wrong = misses[2] > 1_000 and all(b > 1.5 * a for a, b in pairwise(misses))
        if wrong and (samples[-1].settled or expansion["remainder"] is None):
            return "contradicts"
    if samples and not expansion["terms"]:
        return "agrees" if misses[-1] <= 100 else "out of reach"
    return "agrees" if samples and abs(samples[-1].refined - 1) < 0.1 else "out of reach"


def _decimal(x: Any) -> float | str:
    if magnitude(x) > 1_000:
        return "inf" if x > 0 else "-inf"
    return float(mp.nstr(x, DIGITS)) if magnitude(x) > -1_000 else 0.0
