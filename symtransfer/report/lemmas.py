"""The statement of each textbook lemma that a result may name in `relies_on`."""

from collections.abc import Iterable, Mapping

from symtransfer.report.derivations.prose import say
from symtransfer.report.document import Block, Environment, Text

LEMMAS: Mapping[str, tuple[str, Text]] = {}


def lemmas(names: Iterable[str]) -> list[Block]:
    """Each of the named lemmas once, in a fixed order."""
    wanted = set(names)
    return [
        Environment("Lemma", [say("{}", statement)], title)
        for name, (title, statement) in LEMMAS.items()
        if name in wanted
    ]
