"""Proposes what to claim instead of a false or loose bound between two regrets."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from symtransfer.exact.real import Undecided, Undefined, sign
from symtransfer.language.context import Context
from symtransfer.language.printer import show
from symtransfer.language.tree import Call, Compare, Logic, MetricRef, Node, call
from symtransfer.metrics.cases import Case
from symtransfer.metrics.linear import ZERO, excess
from symtransfer.transfer.closed_forms import sharp_formula
from symtransfer.transfer.stepwise import stepwise_formula


@dataclass(frozen=True)
class Proposal:
    """A claim to check. `kind` is `sharp`, `stepwise`, or `infinite` if no constant will do."""

    kind: str
    claim: str
    context: Context
    constant: Node | None = None


def proposals(case: Case) -> Iterator[Proposal]:
    """Best first. `case` is one where the bound fails, or where it is loose."""
    pair = _source_and_target(case)
    if pair is None:
        return
    context = case.setting.claim.context
    source, target = (call("regret", metric) for metric in pair)
    if case.outcome() is False:
        free = Logic("and", (Compare("==", source, ZERO), Compare(">", target, ZERO)))
        yield Proposal("infinite", show(free), replace(context, exists=True))
    general = replace(context, model="labels", pos=None, neg=None)
    if context.model == "labels":
        kind, constant = "sharp", sharp_formula(*pair, general).formula
    else:
        kind, constant = "stepwise", stepwise_formula(*pair, general)
    if constant is not None:
        yield Proposal(kind, show(Compare("<=", target, constant * source)), context, constant)


def _source_and_target(case: Case) -> tuple[MetricRef, MetricRef] | None:
    """A and B, if the claim says that regret(B) is at most a multiple of regret(A)."""
    bound = case.setting.claim.statement
    form = excess(bound) if isinstance(bound, Compare) and bound.op in ("<=", ">=") else None
    if form is None or len(form.terms) != 2:
        return None
    try:
        if sign(case.value(form.constant)):
            return None
        match {sign(case.value(c)): variable for variable, c in form.terms.items()}:
            case {-1: Call(_, (MetricRef() as source,)), 1: Call(_, (MetricRef() as target,))}:
                return source, target
    except (Undefined, Undecided):
        pass
    return None
