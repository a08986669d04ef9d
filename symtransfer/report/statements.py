"""An audit's claims, grouped into the statements that they are readings of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from symtransfer.kernel.finding import Record
from symtransfer.language.parser import parse
from symtransfer.language.tree import Node

STANDINGS = {
    "fails": "Fails under every reading",
    "fails as read": "Fails as read here",
    "depends": "Fails only under the readings named",
    "open": "Not decided",
    "unrefuted": "Holds in a finite search",
    "proved": "Proved",
}
REGIMES = {"pos = n/2": "With balanced classes", "pos = 1": "With one positive"}


@dataclass(frozen=True)
class Statement:
    label: str
    claims: tuple[Record, ...]

    @property
    def standing(self) -> str | None:
        """A key of `STANDINGS`, or None if its rows only compute."""
        verdicts = {claim["verdict"] for claim in self.claims} - {None}
        if verdicts == {"refuted"}:
            return "fails" if len(self.claims) > 1 else "fails as read"
        if "refuted" in verdicts:
            return "depends"
        if "undecided" in verdicts:
            return "open"
        return "unrefuted" if "unrefuted" in verdicts else "proved" if verdicts else None


def statements(audit: Record, paper: Record) -> list[Statement]:
    """In the order of the claim file."""
    groups: dict[str, list[Record]] = {}
    for claim in audit["claims"]:
        if claim["paper"] == paper["name"]:
            groups.setdefault(claim["label"], []).append(claim)
    return [Statement(label, tuple(claims)) for label, claims in groups.items()]


@dataclass(frozen=True)
class Comparison:
    """The orders of the sharp constants from `source` to `target` and back, in one regime."""

    regime: str
    source: str
    target: str
    forward: Node
    backward: Node


def comparisons(found: Sequence[Statement]) -> Iterator[Comparison]:
    """For each pair of metrics whose sharp constants the audit proves in both directions."""
    derived = [
        claim
        for statement in found
        for claim in statement.claims
        if claim["command"] == "derive" and claim["sharp"]["status"] == "proved"
    ]
    for there, back in combinations(derived, 2):
        pair = there["source"], there["target"]
        if pair != (back["target"], back["source"]) or there["context"] != back["context"]:
            continue
        for regime, words in REGIMES.items():
            orders = [claim["growth"][regime].get("sharp") for claim in (there, back)]
            if not {None, "inf"} & set(orders):
                yield Comparison(words, *pair, *map(parse, orders))


def readings_used(paper: Record, found: Sequence[Statement]) -> list[tuple[str, str]]:
    """A claim's reading may add a qualification after a comma, as in "labels, one positive"."""
    named = {claim["reading"] for statement in found for claim in statement.claims}
    named |= {reading.partition(",")[0] for reading in named}
    return [row for row in paper["readings"].items() if row[0] in named]
