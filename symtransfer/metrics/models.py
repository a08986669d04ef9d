"""The names that each model of rankings gives a meaning to, and what they depend on."""

from functools import lru_cache
from typing import Literal

from symtransfer.language.claim import Claim, MetricName, Vocabulary
from symtransfer.language.context import Context
from symtransfer.language.errors import InputError
from symtransfer.language.reader import read_claim
from symtransfer.language.tree import Call, MetricRef, Name, Node, children, walk
from symtransfer.metrics.definitions import BUILT_IN, Definition
from symtransfer.metrics.permutations import CORRELATIONS, COUNTS

_ORDER_VALUES = frozenset({"errors", *COUNTS, *CORRELATIONS})
# These range over all rankings, so only their other arguments can depend on the one at hand.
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
    return read_claim(text, context, vocabulary(context), expect="condition")


def read_metrics(*names: str, context: Context) -> tuple[Claim, tuple[MetricRef, ...]]:
    """Metrics as a user names them, with a claim that carries the context for evaluating them."""
    metrics = []
    for name in names:
        metric = read_claim(name, context, vocabulary(context), expect="formula").statement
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


def _depends_on_relevances(node: Node) -> bool:
    if isinstance(node, Call):
        return node.function in ("ideal", "ideal_eta")
    return node in (Name("delta"), Name("idcg"))


def _cutoff_rule(definition: Definition) -> Literal["never", "optional", "required"]:
    return "never" if not definition.cut else "optional" if definition.whole else "required"
