"""The options that limit or spread a search and leave the claim's meaning alone."""

from concurrent.futures import Executor
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from symtransfer.language.errors import InputError

METHODS = ("auto", "enumerate")
MAX_JOBS = 512
DEFAULT_GRID = tuple(Fraction(tenths, 10) for tenths in (0, 1, 4, 6, 9, 10))


@dataclass(frozen=True)
class Effort:
    max_n: int | None = None
    method: str = "auto"
    grid: tuple[Fraction, ...] = DEFAULT_GRID
    jobs: int | None = None
    executor: Executor | None = None
    scheduler: str | None = None
    resume: Path | None = None
    timeout: float | None = None

    def __post_init__(self) -> None:
        for name, value, least in (("max-n", self.max_n, 2), ("jobs", self.jobs, 1)):
            if value is not None and (type(value) is not int or value < least):
                raise InputError(f"{name} must be a whole number, at least {least}")
        if (self.jobs or 1) > MAX_JOBS:
            raise InputError(f"jobs must be at most {MAX_JOBS}; use a scheduler for more")
        if self.executor is not None and not isinstance(self.executor, Executor):
            raise InputError("executor must be a concurrent.futures.Executor")
        if self.scheduler is not None and not (isinstance(self.scheduler, str) and self.scheduler):
            raise InputError("scheduler must be an address, such as tcp://127.0.0.1:8786")
        if self.method not in METHODS:
            raise InputError(f'unknown method "{self.method}"; use auto or enumerate')
        if self.timeout is not None and not (
            type(self.timeout) in (int, float) and self.timeout > 0
        ):
            raise InputError("timeout must be a positive number of seconds")
        if sum(x is not None for x in (self.jobs, self.executor, self.scheduler)) > 1:
            raise InputError("give only one of jobs, executor and scheduler")
        half = Fraction(1, 2)
        if not all(0 <= eta <= 1 and eta != half for eta in self.grid):
            raise InputError("a grid's relevances must lie in [0, 1], and none may be 1/2")
        if not (self.grid and min(self.grid) < half < max(self.grid)):
            raise InputError("a grid needs a relevance on each side of 1/2")
