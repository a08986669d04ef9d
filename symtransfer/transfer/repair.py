"""Proposes what to claim instead of a false or loose bound between two regrets."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from symtransfer.exact.display import to_json_number
from symtransfer.exact.real import Undecided, Undefined, sign
from symtransfer.kernel.finding import Record
from symtransfer.language.context import Context
from symtransfer.language.errors import InputError
from symtransfer.language.printer import show
from symtransfer.language.tree import Call, Compare, Logic, MetricRef, Node, call
from symtransfer.metrics.cases import Case
from symtransfer.metrics.linear import ZERO, excess
from symtransfer.metrics.setting import Setting
from symtransfer.transfer.closed_forms import sharp_formula
from symtransfer.transfer.stepwise import stepwise_formula

# A constant's slack often grows with the list, so it is also compared at a realistic size.
CLASS_SIZE_AT_SCALE = 500


@dataclass(frozen=True)
class Proposal:
    """A claim to check. `kind` is `sharp`, `stepwise`, or `infinite` if no constant will do."""

    kind: str
    claim: str
    context: Context
    constant: Node | None = None
    claimed: Node | None = None


def proposals(case: Case) -> Iterator[Proposal]:
    """Best first. `case` is one where the bound fails, or where it is loose."""
    bound = _linear_bound(case)
    if bound is None:
        return
    pair, claimed = bound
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
        repaired = show(Compare("<=", target, constant * source))
        yield Proposal(kind, repaired, context, constant, claimed)


def describe(proposal: Proposal, case: Case) -> Record:
    """The new constant, its value at the faulty case, and how the claimed one compares at scale."""
    constant, claim = proposal.constant, case.setting.claim
    fields: Record = {"kind": proposal.kind, "constant": None, "value": None, "at_scale": None}
    if constant is None or proposal.claimed is None:
        return fields
    fields |= {"constant": show(constant), "value": to_json_number(case.value(constant))}
    pos, neg = (size or CLASS_SIZE_AT_SCALE for size in (claim.context.pos, claim.context.neg))
    if proposal.kind == "sharp" and not claim.ranges and pos + neg > case.setting.n:
        large = Setting(claim, pos + neg, pos)
        with suppress(InputError, Undecided):
            if not large.excluded():
                claimed, sharp = (
                    to_json_number(large.value(c)) for c in (proposal.claimed, constant)
                )
                fields["at_scale"] = {"pos": pos, "neg": neg, "claimed": claimed, "sharp": sharp}
    return fields


def _linear_bound(case: Case) -> tuple[tuple[MetricRef, MetricRef], Node] | None:
    """A, B and C, if the claim says that regret(B) is at most C times regret(A)."""
    bound = case.setting.claim.statement
    form = excess(bound) if isinstance(bound, Compare) and bound.op in ("<=", ">=") else None
    if form is None or len(form.terms) != 2:
        return None
    try:
        if sign(case.value(form.constant)):
            return None
        match {sign(case.value(c)): variable for variable, c in form.terms.items()}:
            case {-1: Call(_, (MetricRef() as source,)), 1: Call(_, (MetricRef() as target,))}:
                a, b = (form.terms[call("regret", metric)] for metric in (source, target))
                return (source, target), -a / b
    except (Undefined, Undecided):
        pass
    return None
