"""Random pairs of metrics, and their transfer constants and curves by trying every ranking."""

from dataclasses import dataclass
from functools import cache

from tests.oracles.rankings import View, compare, log_discount, mp, number, rankings

DISCOUNTS = {
    "1/log2(1+r)": log_discount,
    "1/r": lambda r: mp.mpf(1) / r,
    "1/sqrt(r)": lambda r: 1 / mp.sqrt(r),
    "0.7^r": lambda r: mp.mpf("0.7") ** r,
    "1/(1 + r^2/30)": lambda r: 1 / (1 + mp.mpf(r) ** 2 / 30),  # concave at the top
    "1/(1 + (r - 3)^2)": lambda r: 1 / (1 + mp.mpf(r - 3) ** 2),  # not monotone
    "log(1 + r)": lambda r: mp.log(1 + r),  # rising
}
BUILT_IN = ("AUC", "NDCG", "DCG", "AP", "RR", "Acc", "NDCG@", "AP@", "RR@", "P@", "R@")


def random_gain(random):
    a, b, k = random.randint(1, 5), random.randint(-3, 3), random.randint(1, 5)
    return random.choice(
        [
            (f"1/(r + {a})", lambda i, r, pos, neg: mp.mpf(1) / (r + a)),
            (f"{a} - r^2/n", lambda i, r, pos, neg: a - mp.mpf(r * r) / (pos + neg)),
            (f"r + ({b})*i", lambda i, r, pos, neg: mp.mpf(r + b * i)),
            (f"-abs(r - {k})", lambda i, r, pos, neg: -mp.mpf(abs(r - k))),
            (f"(i + ({b}))*(n - r)", lambda i, r, pos, neg: mp.mpf((i + b) * (pos + neg - r))),
            (f"(r - {a})^2*(i - {k})", lambda i, r, pos, neg: mp.mpf((r - a) ** 2 * (i - k))),
            (f"0.5^(r - i)/{a}", lambda i, r, pos, neg: mp.mpf(2) ** (i - r) / a),
            (f"log(i + {a})/sqrt(r)", lambda i, r, pos, neg: mp.log(i + a) / mp.sqrt(r)),
            (f"floor(r/{a})/3", lambda i, r, pos, neg: mp.mpf(r // a) / 3),
            ("harmonic(r)/i", lambda i, r, pos, neg: mp.harmonic(r) / i),
            (f"1/3 if r <= {k} else 0.1", lambda i, r, *_: 1 / mp.mpf(3 if r <= k else 10)),
            (f"1/i if r - i < {k} else 0", lambda i, r, pos, neg: mp.mpf(r - i < k) / i),
        ]
    )


@dataclass(frozen=True)
class Metrics:
    """A source and a target as the package is given them, and as the oracle is."""

    source: str
    target: str
    discount: str = "1/log2(1+r)"
    gains: tuple = ()

    @property
    def options(self):
        return {"discount": self.discount, "metric": {name: text for name, text, _ in self.gains}}

    def view(self, ranking):
        gains = {name: function for name, _, function in self.gains}
        return View("labels", ranking, DISCOUNTS[self.discount], gains)

    def regrets(self, ranking):
        view, names = self.view(ranking), (self.source.split("@"), self.target.split("@"))
        return tuple(view.regret(name, *map(int, cutoff)) for name, *cutoff in names)


def random_metrics(random):
    names, gains = [], []
    for own in "XY":
        name = own if random.random() < 0.45 else random.choice(BUILT_IN)
        names.append(name + str(random.randint(1, 5)) * name.endswith("@"))
        gains += [(own, *random_gain(random))] * (name == own)
    return Metrics(*names, random.choice(list(DISCOUNTS)), tuple(gains))


@cache
def regret_pairs(metrics, pos, neg):
    return [metrics.regrets(ranking) for ranking in rankings("labels", pos + neg, pos)]


def sharp(metrics, pos, neg):
    pairs = regret_pairs(metrics, pos, neg)
    if any(compare(a, 0) == 0 < compare(b, 0) for a, b in pairs):
        return mp.inf
    return max((b / a for a, b in pairs if compare(a, 0) and compare(b, 0)), default=mp.mpf(0))


def stepwise(metrics, pos, neg):
    """Over every swap of a positive with the negative below it. None if one of them helps."""
    found = mp.mpf(0)
    for ranking in rankings("labels", pos + neg, pos):
        for r in (r for r in range(pos + neg - 1) if ranking[r] > ranking[r + 1]):
            swapped = (*ranking[:r], 0, 1, *ranking[r + 2 :])
            before, after = metrics.regrets(ranking), metrics.regrets(swapped)
            a, b = (y - x for x, y in zip(before, after, strict=True))
            if compare(a, 0) < 0 or compare(b, 0) < 0:
                return None
            if compare(b, 0):
                found = max(found, b / a if compare(a, 0) else mp.inf)
    return found


def extreme(metrics, pos, neg, level, side):
    """The worst case for side 1, and the best for -1. None if no ranking qualifies."""
    pairs = regret_pairs(metrics, pos, neg)
    allowed = [side * b for a, b in pairs if side * compare(a, number(level)) <= 0]
    return side * max(allowed) if allowed else None


def is_close(value, expected):
    if expected is None or value is None:
        return value is expected
    if expected == mp.inf:
        return value in ("inf", float("inf"))
    return abs(float(value) - expected) <= 1e-11 * abs(expected) + 1e-14
