"""A user's own metric."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Metric:
    """A metric to pass as `metric=`, or straight to `derive` and `curve`.

    `gain` is a formula in `i`, `r`, `pos`, `neg` and `n`, as text or sympy: the metric is its sum
    over the positives, the i-th being at rank r. Or it is a function that takes the ranked labels,
    top first, and returns an exact number. A function can only be enumerated, and a result that
    used one cannot be rechecked from a file.
    """

    name: str
    gain: Any

    def __str__(self) -> str:
        return self.name
