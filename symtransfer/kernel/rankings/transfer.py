"""Checks what `derive` reports about a pair of metrics.

For each of the two constants the certificate may hold a closed `form`, and a way to its `value` at
the context's size: the place where it is reached, or the closed form if that is proved there. It
may also hold `examples` of the sharp constant at other sizes, and expansions for the `orders`.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from symtransfer.exact.display import to_json_number
from symtransfer.exact.evaluate import whole
from symtransfer.exact.inequality import prove
from symtransfer.exact.quotient import TooHard, normal
from symtransfer.exact.real import Number, ball, sign
from symtransfer.kernel.finding import Finding, Record, Rejected, entry, require
from symtransfer.kernel.rankings.closed_forms import (
    INFINITE,
    ClosedForm,
    Piece,
    check_closed_form,
    text_of,
)
from symtransfer.kernel.rankings.constants import described, sharp_at, stepwise_at
from symtransfer.kernel.rankings.discount_steps import step_facts, step_formulas, uses_discount
from symtransfer.kernel.rankings.encoding import MAX_ITEMS, decode_case
from symtransfer.kernel.rankings.shapes import (
    Pair,
    cell_cost,
    pair_of,
    read_pair,
    size_region,
    written_out,
)
from symtransfer.language.context import Context
from symtransfer.language.errors import InputError
from symtransfer.language.parser import parse
from symtransfer.language.printer import show
from symtransfer.language.tree import MetricRef, Node
from symtransfer.metrics.cases import Case
from symtransfer.metrics.setting import Setting

MAX_EXAMPLES, MAX_EXAMPLE_ITEMS = 12, 2_000

# Each regime's definition of pos, and its large sizes.
REGIMES = {
    "pos = n/2": ("n/2", parse("pos == neg and pos >= 10^6")),
    "pos = 1": ("1", parse("pos == 1 and neg >= 10^6")),
}


def check_transfer(text: str, context: Context, certificate: Record) -> Finding:
    pair = read_pair(text, context)
    setting = valued_setting(pair)
    forms: dict[str, ClosedForm | None] = {}
    facts: Record = {"source": show(pair.source), "target": show(pair.target)}
    for name in ("stepwise", "sharp"):
        saved, stepwise = entry(certificate, name, dict), name == "stepwise"
        listed = saved.get("form")
        form = None if listed is None else check_closed_form(pair.general(), stepwise, listed)
        forms[name] = form
        facts[name] = {
            "formula": form and text_of(form.formula),
            "status": form and ("proved" if form.proved else "conjectured"),
            "pieces": [piece.facts for piece in form.pieces] if form else [],
            **value_facts(pair, setting, stepwise, form, saved.get("value")),
        }
    if pair.are_sums():
        costs = (show(_cost(pair, metric)) for metric in pair.metrics)
        facts["cell_costs"] = dict(zip(("source", "target"), costs, strict=True))
    if uses_discount(pair):
        facts["stepwise"] |= step_facts(pair, setting)
    facts["sharp"]["examples"] = _examples(pair, entry(certificate, "examples", list))
    facts["orders"], lemmas = _orders(pair, forms, entry(certificate, "orders", dict))
    lemmas += [x for form in forms.values() if form for p in form.pieces for x in p.relies_on]
    return Finding(None, tuple(dict.fromkeys(lemmas)), facts)


def checked_sharp(
    source: MetricRef, target: MetricRef, context: Context, certificate: object
) -> tuple[Node, bool]:
    """The sharp constant, and whether it is proved. Where it is infinite, it is `INFINITE`."""
    form = check_closed_form(pair_of(source, target, context).general(), False, certificate)
    return form.formula, form.proved


def valued_setting(pair: Pair) -> Setting | None:
    context = pair.claim.context
    if context.pos and context.neg and context.pos + context.neg > MAX_ITEMS:
        raise InputError(f"a constant's value is worked out for at most {MAX_ITEMS:,} items")
    return pair.setting()


def value_facts(
    pair: Pair, setting: Setting | None, stepwise: bool, form: ClosedForm | None, saved: Any
) -> Record:
    place_key = "cell" if stepwise else "witness"
    if saved is None:
        return {"value": None, place_key: None}
    if setting is None:
        raise Rejected("a value needs one size")
    piece = form and form.piece_at(setting)
    place: Any
    if entry(saved, "by", str) == "formula":
        if not (piece and piece.proved):
            raise Rejected("the closed form is not proved at this size")
        value = None if piece.formula == INFINITE else setting.value(piece.formula)
        place = _place_in(piece, setting, value)
    else:
        place = _saved_place(pair, setting, stepwise, saved.get(place_key))
        value = (stepwise_at if stepwise else sharp_at)(pair, setting, place)
        require(not piece or _agrees(piece, setting, value), "the closed form is wrong here")
    shown = place and (list(place) if stepwise else described(pair, place))
    return {"value": "inf" if value is None else to_json_number(value), place_key: shown}


def order_formulas(pair: Pair, forms: Mapping[str, ClosedForm | None]) -> dict[str, Node]:
    """The quantities that have an order: those in closed form, if the sizes are free."""
    claim = pair.general().claim
    if claim.ranges or claim.hypotheses or claim.context.pos or claim.context.neg:
        return {}
    formulas = dict(step_formulas(pair)[1]) if uses_discount(pair) else {}
    formulas |= {name: form.formula for name, form in forms.items() if form}
    return {name: formula for name, formula in formulas.items() if formula}


def regime_context(pair: Pair, regime: str) -> Context:
    return Context(let=(("pos", REGIMES[regime][0]),), discount=show(pair.claim.discount))


def _orders(
    pair: Pair, forms: Mapping[str, ClosedForm | None], saved: Record
) -> tuple[Record, list[str]]:
    orders: Record = {regime: {} for regime in REGIMES}
    lemmas: list[str] = []
    for regime, leading in orders.items():
        for name, formula in order_formulas(pair, forms).items():
            leading[name] = None
            if name in entry(saved, regime, dict):
                from symtransfer.kernel.rates.verdict import check_rate

                expansion = entry(saved[regime], name, dict)
                found = check_rate(show(formula), regime_context(pair, regime), expansion)
                leading[name] = found.facts.get("leading")
                lemmas += found.relies_on
            elif (form := forms.get(name)) and _infinite_in(pair, form, regime):
                leading[name] = "inf"
    return orders, lemmas


def _infinite_in(pair: Pair, form: ClosedForm, regime: str) -> bool:
    region = size_region(pair.general().claim, [REGIMES[regime][1]])
    return any(
        all(prove(written_out(condition), region) for condition in piece.conditions)
        for piece in form.pieces
        if piece.formula == INFINITE
    )


def _examples(pair: Pair, saved: list[Any]) -> list[Record]:
    require(len(saved) <= MAX_EXAMPLES, "there are too many examples")
    found = []
    for each in saved:
        case = decode_case(pair.claim, each)
        setting = case.setting
        require(setting.n <= MAX_EXAMPLE_ITEMS and not setting.excluded(), "a bad example")
        value = sharp_at(pair, setting, case)
        sizes = {"pos": setting.pos, "neg": setting.neg, "let": setting.let}
        shown = "inf" if value is None else to_json_number(value)
        found.append({**sizes, "value": shown, "witness": described(pair, case)})
    return found


def _saved_place(pair: Pair, setting: Setting, stepwise: bool, saved: object) -> Any:
    if stepwise:
        is_cell = type(saved) is list and [type(x) for x in saved] == [int, int]
        require(is_cell, "a cell is a row and a column")
        return saved and tuple(saved)  # type: ignore[arg-type]
    return setting.case(decode_case(pair.claim, {"ranking": saved, "let": setting.let}).ranking)


def _place_in(piece: Piece, setting: Setting, value: Number | None) -> Case | list[int] | None:
    """The piece's extreme cell or ranking, at this size."""

    def count(text: str) -> int:
        return whole(setting.value(parse(text)), "a length")

    extremes = piece.facts["extremes"]
    for each in extremes:
        if (
            value is None
            or len(extremes) == 1
            or not sign(setting.value(parse(each["ratio"])) - value)
        ):
            if "cell" in each:
                return [count(text) for text in each["cell"]]
            return setting.case(x for x, text in each["runs"] for _ in range(count(text)))
    return None


def _agrees(piece: Piece, setting: Setting, value: Number | None) -> bool:
    if value is None or piece.formula == INFINITE:
        return value is None and piece.formula == INFINITE
    return ball(setting.value(piece.formula)).overlaps(ball(value))


def _cost(pair: Pair, metric: MetricRef) -> Node:
    cost = cell_cost(pair.form(metric))
    with suppress(TooHard):
        return normal(cost)
    return cost
