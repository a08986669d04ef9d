"""The textbook definitions of the metrics, as plain loops that share no code with the package.

    for ranking in rankings("graded", n=4, pos=1):
        view = View("graded", ranking)
        assert compare(view.regret("NDCG"), view.regret("P", 2)) in (-1, 0, 1)

Values have 80 digits, and two that agree to 60 places count as equal.
"""

from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from math import prod

import mpmath

mp = mpmath.mp.clone()
mp.dps = 80
TIE = mp.mpf(10) ** -60
GRID = tuple(Fraction(tenths, 10) for tenths in (0, 1, 4, 6, 9, 10))


def number(value):
    return (
        mp.mpf(value.numerator) / value.denominator
        if isinstance(value, Fraction)
        else mp.mpf(value)
    )


def compare(left, right):
    gap = number(left) - number(right)
    return 0 if abs(gap) < TIE else 1 if gap > 0 else -1


@cache
def log_discount(rank):
    return 1 / mp.log(1 + rank, 2)


def rankings(model, n, pos=None, grid=GRID):
    """Every ranking of n items, with `pos` of them above 1/2."""
    if model == "permutations":
        return list(permutations(range(1, n + 1)))
    if model == "labels":
        return [tuple(int(r in ranks) for r in range(n)) for ranks in combinations(range(n), pos)]
    return [etas for etas in product(grid, repeat=n) if sum(2 * eta > 1 for eta in etas) == pos]


class View:
    """One ranking. `gains` maps a user's metric to a function of (i, r, pos, neg)."""

    def __init__(self, model, ranking, discount=log_discount, gains=None):
        self.model, self.ranking, self.w = model, tuple(ranking), discount
        self.gains = gains or {}
        self.n = len(ranking)
        self.pos = sum(2 * eta > 1 for eta in ranking)
        self.neg = self.n - self.pos
        self.items = tuple(sorted(ranking, reverse=True))

    def metric(self, name, k=None):
        return _metric(self.model, self.ranking, name, k, self.w, self.gains.get(name))

    def ideal(self, name, k=None):
        if name.startswith("Acc"):
            return number(Fraction(sum(max(eta, 1 - eta) for eta in self.items), self.n))
        return _best(self.model, self.items, name, k, self.w, self.gains.get(name))

    def regret(self, name, k=None):
        return self.ideal(name, k) - self.metric(name, k)

    def eta(self, rank):
        return number(self.ranking[rank - 1])

    @property
    def idcg(self):
        return _dcg(self.items, self.w)

    @property
    def delta(self):
        return number(min(abs(eta - Fraction(1, 2)) for eta in self.ranking))

    @property
    def errors(self):
        wrong = sum((2 * eta > 1) != (r < self.pos) for r, eta in enumerate(self.ranking))
        return mp.mpf(wrong) / self.n

    @property
    def inversions(self):
        return mp.mpf(sum(a > b for a, b in combinations(self.ranking, 2)))

    @property
    def footrule(self):
        return mp.mpf(sum(abs(item - r) for r, item in enumerate(self.ranking, 1)))

    @property
    def squared(self):
        return mp.mpf(sum((item - r) ** 2 for r, item in enumerate(self.ranking, 1)))

    @property
    def cayley(self):
        """The swaps that selection sort makes."""
        order, swaps = list(self.ranking), 0
        for place in range(self.n):
            other = order.index(place + 1)
            order[place], order[other] = order[other], order[place]
            swaps += other != place
        return mp.mpf(swaps)

    @property
    def tau(self):
        signs = [1 if a < b else -1 for a, b in combinations(self.ranking, 2)]
        return mp.mpf(sum(signs)) / len(signs)

    @property
    def rho(self):
        """Pearson's correlation of the items with their ranks."""
        mean = mp.mpf(self.n + 1) / 2
        together = sum((item - mean) * (r - mean) for r, item in enumerate(self.ranking, 1))
        return together / sum((item - mean) ** 2 for item in self.ranking)


@cache
def _best(model, items, name, k, w, gain):
    if model == "labels":
        orders = rankings(model, len(items), sum(items))
    else:
        orders = set(permutations(items))
    return max(_metric(model, order, name, k, w, gain) for order in orders)


@cache
def _metric(model, ranking, name, k, w, gain):
    if model != "bernoulli" or name.startswith("Acc"):
        return number(_value(ranking, name, k, w, gain))
    return sum(
        number(prod(eta if label else 1 - eta for eta, label in zip(ranking, draw, strict=True)))
        * _metric("labels", draw, name, k, w, gain)
        for draw in product((0, 1), repeat=len(ranking))
        if 0 < sum(draw) < len(draw)
    )


def _value(etas, name, k, w, gain):
    n, mass, pos = len(etas), Fraction(sum(etas)), sum(2 * eta > 1 for eta in etas)
    top = etas[:k]
    if gain:
        ranks = [r for r in range(1, n + 1) if etas[r - 1]]
        return sum(number(etas[r - 1]) * gain(i, r, pos, n - pos) for i, r in enumerate(ranks, 1))
    match name:
        case "AUC":
            lost = sum(max(below - above, 0) for above, below in combinations(etas, 2))
            return 1 - Fraction(lost) / (pos * (n - pos))
        case "DCG":
            return _dcg(top, w)
        case "NDCG":
            return _dcg(top, w) / _dcg(sorted(etas, reverse=True)[:k], w)
        case "AP" | "AP_trec":
            total = sum(eta * Fraction(sum(top[:r])) / r for r, eta in enumerate(top, 1))
            return total / (min(k, mass) if k and name == "AP" else mass)
        case "RR":
            misses = [1 - eta for eta in top]
            return sum(Fraction(eta * prod(misses[:r])) / (r + 1) for r, eta in enumerate(top))
        case "P" | "R":
            return Fraction(sum(top)) / (k if name == "P" else mass)
        case "Acc":
            cut = pos if k is None else k
            return Fraction(sum(etas[:cut]) + sum(1 - eta for eta in etas[cut:])) / n
        case "AccBest":
            return max(_value(etas, "Acc", cut, w, None) for cut in range(n + 1))
    raise KeyError(name)


def _dcg(etas, w):
    return sum(number(eta) * w(r) for r, eta in enumerate(etas, 1))
