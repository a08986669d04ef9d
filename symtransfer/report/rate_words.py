"""How the terminal and documents both read the record of a rate."""

from symtransfer.kernel.finding import Record
from symtransfer.language.parser import parse
from symtransfer.language.printer import show
from symtransfer.language.tree import Compare, Name, Neg, Node, Op, Order, as_node
from symtransfer.report.wording import decimal

MAX_CASES = 12
_LIMITS = {
    "zero": "tends to 0",
    "infinite": "tends to infinity in size",
    "bounded": "stays between two positive constants in size",
}


def ratio_words(case: Record) -> str | None:
    return _LIMITS.get(case["ratio_limit"])


def place_words(case: Record) -> str:
    """Such as "odd n, p = 1/2". Empty for a claim's only case."""
    parts = [f"{name} = {value}" for name, value in case["let"].items()] + case["where"]
    if case["modulus"] == 2:
        parts.insert(0, "odd n" if case["residue"] else "even n")
    elif case["modulus"] > 2:
        parts.insert(0, f"n = {case['residue']} mod {case['modulus']}")
    return ", ".join(parts)


def left_side(record: Record) -> Node:
    claim = parse(record["claim"])
    return claim.left if isinstance(claim, Order) else claim


def true_order(left: Node, found: Record) -> Node | None:
    """`f ~ leading term`, or `f = Theta(order)` if only that is known. None if f is zero."""
    if found["order"] in (None, "0"):
        return None
    kind, text = ("~", found["leading"]) if found["leading"] else ("Theta", found["order"])
    return Order(kind, left, parse(text))


def partial_sum(expansion: Record) -> Node | None:
    """The terms of an expansion, without its remainder."""
    result: Node | None = None
    for term in map(parse, expansion["terms"]):
        size = _without_minus(term)
        result = term if result is None else result + term if size is None else result - size
    return result


def expansion_text(expansion: Record) -> str:
    terms, remainder = partial_sum(expansion), expansion["remainder"]
    parts = [show(terms or as_node(0))] if terms or not remainder else []
    if remainder:
        parts.append(f"{'o' if expansion['little'] else 'O'}({remainder})")
    return " + ".join(parts)


def _without_minus(node: Node) -> Node | None:
    match node:
        case Neg(operand):
            return operand
        case Op("*" | "/" as op, left, right) if size := _without_minus(left):
            return Op(op, size, right)
    return None


def constant_value(constant: Record) -> str:
    """As many digits as its enclosure gives."""
    if not constant["between"]:
        return ""
    low, high = constant["between"]
    for digits in range(10, 1, -1):
        if f"{low:.{digits}g}" == f"{high:.{digits}g}":
            return f"about {low:.{digits}g}"
    return f"from {low:.3g} to {high:.3g}"


def constant_meaning(constant: Record) -> tuple[str | Node, ...]:
    """What a constant with no formula stands for, as words and formulas."""
    first, *rest = map(parse, constant["arguments"] or ["0"])
    variable = Name(constant["variable"] or "z")
    match constant["kind"]:
        case "limit":
            return "the sum of ", first, " over all ", Compare(">=", variable, rest[0])
        case "offset":
            return (
                "the constant term of the sum of ",
                first,
                " over ",
                Compare(">=", variable, rest[0]),
            )
        case "integral":
            return "the integral of ", first, " over ", variable, " from ", rest[0], " to ", rest[1]
        case "atan":
            return "the arctangent of ", first
        case "logfact":
            return "the logarithm of the Gamma function at ", first + 1
        case "powersum":
            return "the harmonic number of order ", first, " at ", rest[0]
    return ("a bounded quantity",)


def numerics_words(numerics: Record) -> str:
    if numerics["status"] == "contradicts":
        return "These values contradict the expansion, so no verdict is given."
    if numerics["status"] == "agrees":
        return "These values agree with the expansion. They are a check, and no part of the proof."
    reach = f"n = {numerics['rows'][-1]['n']}" if numerics["rows"] else "any large n"
    verb = "has not set in by" if numerics["rows"] else "could not be evaluated at"
    return f"The rate {verb} {reach}, so direct evaluation neither confirms nor vetoes it."


def numerics_table(numerics: Record, terms: int) -> tuple[list[str], list[list[str]]]:
    """Its header and rows. The first column is text in the claim language."""
    keys = ["ratio", "refined"][: 1 + (numerics["rows"][0]["refined"] is not None)]
    header = ["n", "to the leading term" if terms else "to the bound", f"to {terms} terms"]
    rows = [[row["n"], *(decimal(row[key]) for key in keys)] for row in numerics["rows"]]
    return header[: 1 + len(keys)], rows


def distinct_cases(record: Record) -> list[Record]:
    """The cases, if they are few and differ in their growth or in whether the claim holds."""
    kinds = {(case["leading"], case["order"], case["holds"]) for case in record["cases"]}
    alike = record["leading"] and len({holds for _, _, holds in kinds}) == 1
    return (
        record["cases"]
        if len(kinds) > 1 and len(record["cases"]) <= MAX_CASES and not alike
        else []
    )


def decisive_case(record: Record) -> Record | None:
    """The case whose ratio explains the verdict, if one does."""
    if record["counterexample"]:
        return record["counterexample"]
    limits = {case["ratio_limit"] for case in record["cases"]}
    if len(limits) != 1 or None in limits:
        return None
    ratios = {case["ratio"] for case in record["cases"]}
    return {**record["cases"][0], "ratio": ratios.pop() if len(ratios) == 1 else None}


def term_count(record: Record) -> int:
    return len(record["working"]["sides"][0]["expansion"]["terms"]) if record["working"] else 1
