"""Risks and regrets of a finite distribution, from their definitions, in floats.

It shares no code with the package. An optimal risk comes from a general-purpose minimiser.
"""

import re
from fractions import Fraction
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.optimize import minimize, minimize_scalar

# By the text that the package is given.
LOSSES = {
    "exponential": lambda t: np.exp(-t),
    "3*exp(-2*t)": lambda t: 3 * np.exp(-2 * t),
    "logistic": lambda t: np.logaddexp(0, -t),
    "log2(1 + exp(-t))": lambda t: np.logaddexp(0, -t) / np.log(2),
    "hinge": lambda t: np.maximum(0, 1 - t),
    "max(0, 2 - t)/3": lambda t: np.maximum(0, 2 - t) / 3,
    "absolute": lambda t: np.abs(1 - t),
    "least_square": lambda t: (1 - t) ** 2,
    "t^2/2 - 3*t": lambda t: t**2 / 2 - 3 * t,
    "least_square_hinge": lambda t: np.maximum(0, 1 - t) ** 2,
    "max(0, 1 - t)^3": lambda t: np.maximum(0, 1 - t) ** 3,
    "1 - t if t < 0 else exp(-t)": lambda t: np.where(t < 0, 1 - t, np.exp(-np.abs(t))),
    "exp(-t) + max(0, 1 - t)": lambda t: np.exp(-t) + np.maximum(0, 1 - t),
    "max(exp(-t), 1/2)": lambda t: np.maximum(np.exp(-t), 1 / 2),
    "max(0, -t)": lambda t: np.maximum(0, -t),
}
STEPS = {
    "1/(1 + exp(t))": lambda t: (1 - np.tanh(t / 2)) / 2,
    "min(1, max(0, 1 - t))": lambda t: np.clip(1 - t, 0, 1),
}
FAR = 30


def zero_one(t):
    return (t < 0) + (t == 0) / 2


def least(function):
    """The least value of a convex function of one number, and where it is."""
    coarse = minimize_scalar(function, bounds=(-FAR, FAR), method="bounded").x
    options = {"xatol": 1e-13}
    step = minimize_scalar(
        lambda d: function(coarse + d), bounds=(-1e-3, 1e-3), method="bounded", options=options
    )
    return step.fun, coarse + step.x


class Situation:
    """A loss, a distribution and a scorer."""

    def __init__(self, loss, mass, eta, scores):
        self.is_step, self.phi = loss in STEPS, {**LOSSES, **STEPS}[loss]
        self.mass, self.eta, self.scores = (
            np.array([float(Fraction(x)) for x in values]) for values in (mass, eta, scores)
        )
        self.prior = float(self.mass @ self.eta)

    def pairs(self, phi, f):
        weights = 2 * np.outer(self.mass * self.eta, self.mass * (1 - self.eta))
        return float((weights * phi(f[:, None] - f[None, :])).sum())

    def points(self, phi, f):
        return float(self.mass @ (self.eta * phi(f) + (1 - self.eta) * phi(-f)))

    def duel(self, a, b):
        def cost(t):
            return a * self.phi(t) + b * self.phi(-t)

        return min(cost(1e3), cost(-1e3)) if self.is_step else least(cost)[0]

    @cached_property
    def shifted(self):
        return self.scores - least(lambda t: self.points(self.phi, self.scores - t))[1]

    @cached_property
    def least_pairwise(self):
        order = self.eta.argsort().argsort().astype(float)
        if self.is_step:
            return self.pairs(self.phi, 1e3 * order)
        f = minimize(lambda f: self.pairs(self.phi, f), order / 10, method="BFGS", tol=1e-12).x
        n = len(f)
        groups = [np.isin(range(n), g) for k in range(1, n) for g in combinations(range(n), k)]
        for _ in range(40):  # At a kink, only a whole group of scores may be able to move.
            before = self.pairs(self.phi, f)
            for group in groups:
                value, step = least(lambda t, f=f, g=group: self.pairs(self.phi, f + t * g))
                f = f + step * group * (value < self.pairs(self.phi, f))
            if before - self.pairs(self.phi, f) < 1e-13:
                break
        return self.pairs(self.phi, f)

    def risk(self, name):
        f = self.shifted if name.startswith("shifted") else self.scores
        phi = self.phi if name.endswith("wise") else zero_one
        return self.pairs(phi, f) if name in ("rank", "pairwise") else self.points(phi, f)

    def ideal(self, name):
        if name == "pairwise":
            return self.least_pairwise
        if name == "rank":
            return self.pairs(zero_one, self.eta)
        if name.endswith("error"):
            return self.points(zero_one, self.eta - 1 / 2)
        return sum(m * self.duel(x, 1 - x) for m, x in zip(self.mass, self.eta, strict=True))

    def value(self, text):
        """A quantity by its name in the claim language."""
        if text == "prior":
            return self.prior
        if text == "EH":
            points = list(zip(self.mass, self.eta, strict=True))
            duels = ((m * k, x * (1 - y), y * (1 - x)) for m, x in points for k, y in points)
            return sum(weight * self.duel(a, b) for weight, a, b in duels)
        kind, name = re.fullmatch(r"(\w+)\((\w+)\)", text).groups()
        if kind == "regret":
            return max(self.risk(name) - self.ideal(name), 0.0)
        return getattr(self, kind)(name)


def random_case(random, realizable=False, most=4):
    """Masses, probabilities and scores as text, with ties, near-ties and certain labels."""
    size = random.randint(2, most)
    weights = [random.randint(1, 6) for _ in range(size)]
    spread = random.choice([2, 5, 20, 200])
    eta = [Fraction(1, 2) + Fraction(random.randint(-10, 10), 10 * spread) for _ in range(size)]
    if realizable:
        eta = [0, 1, *(random.randint(0, 1) for _ in range(size - 2))]
    scale = random.choice([1, 3, 1000])
    scores = [Fraction(random.randint(-4, 4), scale) for _ in range(size)]
    mass = [Fraction(weight, sum(weights)) for weight in weights]
    return {
        key: list(map(str, values))
        for key, values in (("mass", mass), ("eta", eta), ("scores", scores))
    }
