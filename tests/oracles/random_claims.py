"""Random claims about rankings, each as text and as a Python function of an oracle's `View`."""

from dataclasses import dataclass
from fractions import Fraction

from tests.oracles.rankings import TIE, compare, log_discount, mp, number

RELATIONS = {"<=": (-1, 0), "<": (-1,), ">=": (0, 1), ">": (1,), "==": (0,), "!=": (-1, 1)}
DISCOUNTS = {
    "1/log2(1+r)": log_discount,
    "1/r": lambda r: mp.mpf(1) / r,
    "1 + abs(r - 3)/sqrt(2)": lambda r: 1 + abs(r - 3) / mp.sqrt(2),
}
GAINS = {
    "RBP": ("0.2*0.8^(r-1)", lambda i, r, pos, neg: number(Fraction(4, 5)) ** r / 4),
    "Zig": ("(-1)^r/r + pos", lambda i, r, pos, neg: mp.mpf(-1) ** r / r + pos),
    "Hop": ("sqrt(i)*floor(r/2)/n", lambda i, r, pos, neg: mp.sqrt(i) * (r // 2) / (pos + neg)),
}


class NoValue(Exception):
    """The formula is undefined on this ranking."""


@dataclass(frozen=True)
class Formula:
    """`at(view, k)` is its value, or its truth. A comparison keeps its `sides` and `op`."""

    text: str
    at: object
    sides: tuple = ()
    op: str = ""


def gains_for(model):
    return {name: pair for name, pair in GAINS.items() if model != "graded" or name != "Hop"}


def formula(rng, model, depth, ranged=False):
    if depth == 0 or rng.random() < 0.15:
        return _statistic(rng) if model == "permutations" else _score(rng, model, ranged)
    a, b = (formula(rng, model, depth - 1, ranged) for _ in range(2))
    c = _constant(rng, model)
    test = condition(rng, model, 0, ranged)
    shapes = [
        ("{a} + {b}", lambda v, k: a.at(v, k) + b.at(v, k)),
        ("{a} - {b}", lambda v, k: a.at(v, k) - b.at(v, k)),
        ("{c}*{a}", lambda v, k: c.at(v, k) * a.at(v, k)),
        ("{a}/{c} + {c}", lambda v, k: a.at(v, k) / c.at(v, k) + c.at(v, k)),
        ("{a}*{b}", lambda v, k: a.at(v, k) * b.at(v, k)),
        ("{a}/(1 + {b}^2)", lambda v, k: a.at(v, k) / (1 + b.at(v, k) ** 2)),
        ("{a}/{b}", lambda v, k: a.at(v, k) / _nonzero(b.at(v, k))),
        ("sqrt(abs({a}))", lambda v, k: mp.sqrt(abs(_tidy(a.at(v, k))))),
        ("abs({a})^(1/3)", lambda v, k: mp.cbrt(abs(_tidy(a.at(v, k))))),
        ("log(2 + {a}^2)", lambda v, k: mp.log(2 + a.at(v, k) ** 2)),
        ("exp(-min({a}^2, 9))", lambda v, k: mp.exp(-min(a.at(v, k) ** 2, 9))),
        ("max({a}, {b})", lambda v, k: max(a.at(v, k), b.at(v, k))),
        ("min({a}, {c}, {b})", lambda v, k: min(a.at(v, k), c.at(v, k), b.at(v, k))),
        ("floor(3*{a})", lambda v, k: mp.floor(3 * a.at(v, k) + TIE)),
        ("ceil({a})", lambda v, k: mp.ceil(a.at(v, k) - TIE)),
        ("{a} if {t} else {b}", lambda v, k: a.at(v, k) if test.at(v, k) else b.at(v, k)),
    ]
    text, at = rng.choice(shapes + shapes[:4] * 2)
    return Formula(f"({text.format(a=a.text, b=b.text, c=c.text, t=test.text)})", at)


def comparison(left, op, right):
    def at(view, k):
        return compare(left.at(view, k), right.at(view, k)) in RELATIONS[op]

    return Formula(f"{left.text} {op} {right.text}", at, (left, right), op)


def condition(rng, model, depth, ranged=False):
    if depth == 0 or rng.random() < 0.6:
        left = formula(rng, model, depth, ranged)
        right = _constant(rng, model) if rng.random() < 0.3 else formula(rng, model, depth, ranged)
        return comparison(left, rng.choice([*RELATIONS, "<=", "<=", ">="]), right)
    a, b = (condition(rng, model, depth - 1, ranged) for _ in range(2))
    return rng.choice(
        [
            Formula(f"({a.text}) and ({b.text})", lambda v, k: a.at(v, k) and b.at(v, k)),
            Formula(f"({a.text}) or ({b.text})", lambda v, k: a.at(v, k) or b.at(v, k)),
            Formula(f"not ({a.text})", lambda v, k: not a.at(v, k)),
        ]
    )


def literal(value):
    return Formula(f"({value.numerator}/{value.denominator})", lambda v, k: number(value))


def _statistic(rng):
    name = rng.choice(["inversions", "footrule", "squared", "cayley", "tau", "rho"])
    return Formula(name, lambda v, k: getattr(v, name))


def _score(rng, model, ranged):
    others = [
        Formula("errors", lambda v, k: v.errors),
        Formula("eta(2)", lambda v, k: v.eta(2)),
        Formula("delta", lambda v, k: v.delta),
        Formula(
            "sum(eta(j)*w(j+1), j, 1, n)",
            lambda v, k: sum(v.eta(j) * v.w(j + 1) for j in range(1, v.n + 1)),
        ),
        Formula(
            "sum(eta(j)*eta(j-1), j, 2, n)",
            lambda v, k: sum(v.eta(j) * v.eta(j - 1) for j in range(2, v.n + 1)),
        ),
    ]
    if rng.random() < 0.15:
        return rng.choice(others)
    whole = ["AUC", "NDCG", "AP", "RR", "DCG", "Acc", "AccBest", *gains_for(model)]
    name, cut = rng.choice(whole), None
    if rng.random() < 0.4:
        name = rng.choice(["NDCG", "AP", "AP_trec", "RR", "DCG", "Acc", "P", "R"])
        cut = "k" if ranged else rng.randint(1, 2 if name == "Acc" else 4)
    text = f"{name}@{cut}" if cut else name
    way = rng.choice(["metric", "metric", "regret", "regret", "regret", "ideal"])
    return Formula(
        text if way == "metric" else f"{way}({text})",
        lambda v, k: getattr(v, way)(name, k if cut == "k" else cut),
    )


def _constant(rng, model):
    """Always positive."""
    constants = [
        literal(Fraction(rng.randint(1, 6), rng.randint(1, 4))),
        literal(Fraction(1)),
        Formula("n", lambda v, k: mp.mpf(v.n)),
        Formula("log(n)", lambda v, k: mp.log(v.n)),
    ]
    if model != "permutations":
        constants += [
            Formula("(pos*neg/n)", lambda v, k: mp.mpf(v.pos * v.neg) / v.n),
            Formula("idcg", lambda v, k: v.idcg),
        ]
    return rng.choice(constants)


def _tidy(value):
    return value if compare(value, 0) else mp.zero


def _nonzero(value):
    if not compare(value, 0):
        raise NoValue
    return value
