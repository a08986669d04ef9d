"""A claim as it was read, and the vocabulary that it was read against."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from symtransfer.language.context import Context
from symtransfer.language.tree import Node


@dataclass(frozen=True)
class MetricName:
    """A metric's canonical name, and whether it takes `@`."""

    name: str
    cutoff: Literal["never", "optional", "required"]


@dataclass(frozen=True)
class Vocabulary:
    """The names that a model gives a meaning to. The language itself knows no metric.

    `values` are numbers and `flags` are conditions. `functions` are those of `tree.FUNCTIONS` that
    depend on the model. `metrics` is keyed by lower-case spelling, aliases included. `settable`
    values may be given a definition, as `pos` may in a rate. With `open`, an unknown name that a
    hypothesis mentions is a real parameter.
    """

    values: frozenset[str] = frozenset()
    flags: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    metrics: Mapping[str, MetricName] = field(default_factory=dict)
    settable: frozenset[str] = frozenset()
    open: bool = False


@dataclass(frozen=True)
class Range:
    """For every integer `name` from `low` to `high`."""

    name: str
    low: Node
    high: Node


@dataclass(frozen=True)
class Claim:
    """A statement with every name resolved.

    `written` keeps the names that `let` defines, and `text` is how it is echoed. Everywhere else
    the definitions are already put in. A range's limits use only the ranges before it. `gains`
    holds the user's metrics that have a formula, in `i` and `r`; `discount` is a formula in `r`.
    """

    text: str
    context: Context
    written: Node
    statement: Node
    hypotheses: tuple[Node, ...]
    definitions: Mapping[str, Node]
    ranges: tuple[Range, ...]
    parameters: tuple[str, ...]
    gains: Mapping[str, Node]
    discount: Node
