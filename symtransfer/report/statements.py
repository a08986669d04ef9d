"""An audit's claims, grouped into the statements that they are readings of."""

from dataclasses import dataclass

from symtransfer.kernel.finding import Record

STANDINGS = {
    "fails": "Fails under every reading",
    "depends": "Fails under some readings",
    "open": "Not decided",
    "unrefuted": "Holds in a finite search",
    "proved": "Proved",
}


@dataclass(frozen=True)
class Statement:
    label: str
    claims: tuple[Record, ...]

    @property
    def standing(self) -> str | None:
        """A key of `STANDINGS`, or None if its rows only compute."""
        verdicts = {claim["verdict"] for claim in self.claims} - {None}
        if "refuted" in verdicts:
            return "fails" if len(verdicts) == 1 else "depends"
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
