"""`derive`: the constants that carry one metric's regret to another's."""

from symtransfer.api.options import (
    Conditions,
    Formula,
    Lets,
    Metrics,
    as_text,
    make_context,
    make_effort,
)
from symtransfer.api.result import Result
from symtransfer.exact.deadline import OutOfTime, time_limit
from symtransfer.exact.real import Undecided
from symtransfer.kernel.core import issue
from symtransfer.kernel.finding import Record
from symtransfer.kernel.rankings.shapes import read_pair
from symtransfer.language.context import Context
from symtransfer.search.effort import Effort
from symtransfer.transfer.derivation import Derivation


class DeriveResult(Result):
    """`stepwise` and `sharp`, each with its `formula`, `status` and `value`; and `orders`."""

    __slots__ = ()
    formulas = frozenset(
        {"formula", "ratio", "stepwise", "sharp", "delta_max", "delta_min", "sum_w"}
    )


def derive(
    source: Formula,
    target: Formula,
    *,
    pos: int | None = None,
    neg: int | None = None,
    let: Lets = None,
    where: Conditions = None,
    metric: Metrics = None,
    discount: Formula = None,
    timeout: float | None = None,
) -> DeriveResult:
    """Find the constants C with `regret(target) <= C*regret(source)` on every ranking.

    The formulas hold for all sizes. With `pos` and `neg`, each constant also has a value, and the
    sharp one a ranking that attains it. A metric is a name, such as `"NDCG@10"`, or a `Metric`.
    """
    context = make_context(
        pos=pos,
        neg=neg,
        let=let,
        where=where,
        metric=metric,
        discount=discount,
        operands=(source, target),
    )
    subject = f"{as_text(source, 'the source')} -> {as_text(target, 'the target')}"
    return DeriveResult(derive_record(subject, context, make_effort(timeout=timeout)))


def derive_record(subject: str, context: Context, effort: Effort) -> Record:
    """`subject` is text such as `AUC -> NDCG`."""
    found, stopped = Derivation(read_pair(subject, context)), None
    try:
        with time_limit(effort.timeout):
            found.work()
    except OutOfTime:
        stopped = "the time limit was reached"
    except Undecided as limit:
        stopped = str(limit)
    reported = {"agreement": found.agreement, "notes": found.notes, "stopped": stopped}
    return issue("derive", found.pair.text, context, found.certificate, reported, otherwise=None)
