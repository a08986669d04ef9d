"""The names that each model of rankings gives a meaning to, and what they depend on."""

from functools import lru_cache
from typing import Literal

from symtransfer.language.claim import Claim, MetricName, Vocabulary
from symtransfer.language.context import Context
from symtransfer.language.errors import InputError
from symtransfer.language.reader import read_claim
from symtransfer.language.tree import Call, MetricRef, Name, Node, Sum, children, walk
from symtransfer.metrics.definitions import BUILT_IN, Definition
from symtransfer.metrics.permutations import CORRELATIONS, COUNTS

_ORDER_VALUES = frozenset({"errors", *COUNTS, *CORRELATIONS})
# These range over all rankings, and `read` allows no cutoff that depends on one. So only their
# other arguments can depend on the ranking at hand.
_OVER_ALL_RANKINGS = {"ideal": 1, "sharp": 2, "psi": 2}


def vocabulary(context: Context) -> Vocabulary:
    if context.model == "distribution":
        raise InputError("the distribution model has no rankings")
    if context.model == "permutations":
        if context.metric:
            raise InputError("the permutations model has no labels for a metric to score")
        return Vocabulary(values=frozenset({"n", *COUNTS, *CORRELATIONS}))
    functions = {"w", "eta", "ideal_eta", "regret", "ideal"}
    return Vocabulary(
        values=frozenset({"n", "pos", "neg", "delta", "idcg", "errors"}),
        functions=frozenset(functions | ({"sharp", "psi"} if context.model == "labels" else set())),
        metrics={
            spelling.lower(): MetricName(definition.name, _cutoff_rule(definition))
            for definition in BUILT_IN.values()
            for spelling in (definition.name, *definition.aliases)
        },
    )


@lru_cache(maxsize=256)
def read(text: str, context: Context) -> Claim:
    """A claim about rankings."""
    return _read(text, context, "condition")


def read_formula(text: str, context: Context) -> Node:
    """A number that may depend on a ranking."""
    return _read(text, context, "formula").statement


def read_metrics(*names: str, context: Context) -> tuple[Claim, tuple[MetricRef, ...]]:
    """Metrics as a user names them, with a claim that carries the context for evaluating them."""
    metrics = []
    for name in names:
        metric = read_formula(name, context)
        if not isinstance(metric, MetricRef):
            raise InputError(f'"{name[:80]}" is not a metric; name one, such as AUC or NDCG@10')
        metrics.append(metric)
    return read("n >= 2", context), tuple(metrics)


def depends_on_order(node: Node) -> bool:
    """Whether two rankings of the same items can give the formula different values."""
    match node:
        case MetricRef() | Call("eta"):
            return True
        case Name(name):
            return name in _ORDER_VALUES
        case Call(function, args) if function in _OVER_ALL_RANKINGS:
            return any(map(depends_on_order, args[_OVER_ALL_RANKINGS[function] :]))
    return any(map(depends_on_order, children(node)))


def depends_on_sizes_alone(node: Node, model: str) -> bool:
    """Whether `n`, `pos` and the ranges' values fix the formula, whatever is ranked."""
    if depends_on_order(node):
        return False
    return model == "labels" or not any(map(_depends_on_relevances, walk(node)))


def _read(text: str, context: Context, expect: Literal["condition", "formula"]) -> Claim:
    """Refuses what would mislead `depends_on_order`, which knows a statistic by its name alone."""
    claim = read_claim(text, context, vocabulary(context), expect=expect)
    limits = (limit for each in claim.ranges for limit in (each.low, each.high))
    formulas = (claim.statement, *claim.hypotheses, *limits, *claim.gains.values())
    parts = [part for formula in formulas for part in walk(formula)]
    indices = [part.index for part in parts if isinstance(part, Sum)]
    for name in (*(each.name for each in claim.ranges), *indices):
        if name in _ORDER_VALUES:
            raise InputError(f"{name} is a statistic of a ranking; give the variable another name")
    for part in parts:
        if isinstance(part, MetricRef) and part.cutoff and depends_on_order(part.cutoff):
            raise InputError(f"the cutoff of {part.name} may not depend on the ranking")
    return claim


def _depends_on_relevances(node: Node) -> bool:
    if isinstance(node, Call):
        return node.function in ("ideal", "ideal_eta")
    return node in (Name("delta"), Name("idcg"))


def _cutoff_rule(definition: Definition) -> Literal["never", "optional", "required"]:
    return "never" if not definition.cut else "optional" if definition.whole else "required"
