"""Every ball holds the true value, and every sign that it is sure of is right."""

import operator
import random
from fractions import Fraction

import numpy as np
import pytest

from symtransfer.search import balls
from tests.oracles.rankings import mp, number

COUNT = 200


def _root(x):
    return mp.sqrt(number(x)) if x >= 0 else None


def _power(x, y):
    return number(x) ** number(y) if x > 0 or (x == 0 and y > 0) else None


OPERATIONS = {
    "add": (balls.add, operator.add),
    "subtract": (balls.subtract, operator.sub),
    "multiply": (balls.multiply, operator.mul),
    "divide": (balls.divide, lambda x, y: x / y if y else None),
    "maximum": (balls.maximum, max),
    "floor": (lambda a, b: balls.floor(balls.multiply(a, b)), lambda x, y: Fraction(x * y // 1)),
    "cube": (lambda a, _: balls.integer_power(a, -3), lambda x, _: x**-3 if x else None),
    "sqrt": (lambda a, b: balls.monotone(np.sqrt, balls.add(a, b)), lambda x, y: _root(x + y)),
    "log": (
        lambda a, _: balls.monotone(np.log, a),
        lambda x, _: mp.log(number(x)) if x > 0 else None,
    ),
    "exp": (lambda a, _: balls.monotone(np.exp, a), lambda x, _: mp.exp(number(x))),
    "power": (balls.power, _power),
}
SAMPLES = {
    "small": lambda rng: Fraction(rng.randint(-6, 6), rng.randint(1, 6)),
    "positive": lambda rng: Fraction(rng.randint(10**8, 10**9), 10**8 + 7),
    "close": lambda rng: rng.choice([-1, 1]) + Fraction(rng.randint(-9, 9), 10**17),
    "extreme": lambda rng: rng.randint(-3, 3) * Fraction(10) ** rng.randint(-330, 300),
}


def enclosed(values, coarse):
    ball = balls.stacked([balls.of(value) for value in values])
    return balls.Ball(ball.mid, ball.rad.max(), ball.size.max(), ball.den) if coarse else ball


@pytest.mark.parametrize("coarse", [False, True])
@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize("name", OPERATIONS)
def test_enclosure(name, sample, coarse):
    rng = random.Random(name + sample)
    xs, ys = ([SAMPLES[sample](rng) for _ in range(COUNT)] for _ in range(2))
    rough, exact = OPERATIONS[name]
    with np.errstate(all="ignore"):
        ball = rough(enclosed(xs, coarse), enclosed(ys, coarse))
        negative, at_most_zero = balls.below(ball, 1, True), balls.below(ball, 1, False)
    rads = np.broadcast_to(ball.rad, COUNT)
    assert sample != "positive" or np.isfinite(rads).all()
    for k in np.flatnonzero(np.isfinite(rads)):
        value = exact(xs[k], ys[k])
        assert value is not None
        assert abs(number(value) - mp.mpf(ball.mid[k])) <= mp.mpf(rads[k])
        assert (value < 0 or not negative[k]) and (value <= 0 or not at_most_zero[k])
    assert not (negative | at_most_zero)[~np.isfinite(rads)].any()


def test_a_denominator_settles_a_tie_that_floats_miss():
    tenth, fifth, sum_ = (enclosed([Fraction(k, 10)], False) for k in (1, 2, 3))
    assert tenth.mid + fifth.mid != sum_.mid
    gap = balls.subtract(balls.add(tenth, fifth), sum_)
    assert (gap.mid, gap.rad) == (0, 0)
