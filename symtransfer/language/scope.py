"""Giving each name in a formula its meaning."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from symtransfer.language.claim import Vocabulary
from symtransfer.language.errors import suggestion
from symtransfer.language.parser import parse
from symtransfer.language.places import Misread, excerpt
from symtransfer.language.spellings import MODEL_FUNCTIONS, ORDERS
from symtransfer.language.tokens import tokenize
from symtransfer.language.tree import (
    CONSTANTS,
    FUNCTIONS,
    Call,
    MetricRef,
    Name,
    Node,
    Sum,
    children,
    map_children,
)

# How many of a function's first arguments name a metric, or in the distribution model a risk.
METRIC_ARGUMENTS = {"regret": 1, "ideal": 1, "risk": 1, "sharp": 2, "psi": 2}


class _Unresolved(Exception):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(cause)
        self.name, self.cause = name, cause


@dataclass(frozen=True)
class Scope:
    """A vocabulary, with the user's own `variables` and `metrics`. `place` ends a refusal."""

    vocabulary: Vocabulary
    place: str
    variables: frozenset[str] = frozenset()
    metrics: frozenset[str] = frozenset()

    def read(self, text: str) -> Node:
        """The tree of `text`, in which each metric is a MetricRef with its canonical name."""
        node = parse(text)
        try:
            self._require_no_clash(text)
            return self._resolved(node)
        except _Unresolved as fault:
            tokens = tokenize(text)
            token = next((t for t in tokens if t.value == fault.name), tokens[0])
            raise Misread(fault.cause, token.start, token.end).within(text) from None

    def unknown_names(self, node: Node) -> Iterator[str]:
        if isinstance(node, Name) and not self._meaning(node.id):
            yield node.id
        elif isinstance(node, Sum):
            yield from (name for name in self.unknown_names(node.term) if name != node.index)
            yield from self.unknown_names(node.low)
            yield from self.unknown_names(node.high)
        elif not self._names_a_risk(node):
            for child in children(node):
                yield from self.unknown_names(child)

    def with_variables(self, *names: str) -> Scope:
        return replace(self, variables=self.variables.union(names))

    def _names_a_risk(self, node: Node) -> bool:
        named = isinstance(node, Call) and node.function in METRIC_ARGUMENTS
        return named and not self.vocabulary.metrics

    def _require_no_clash(self, text: str) -> None:
        """`W` may be defined although `W(1)` is the discount, but not both in one formula."""
        names = {name for name in self.variables | self.metrics if name.lower() in MODEL_FUNCTIONS}
        for token in tokenize(text) if names else ():
            if token.kind == "FUNCTION" and (name := text[token.start : token.end]) in names:
                cause = f"this is ambiguous: write {name}*(...) or {token.value}(...)"
                raise Misread(cause, token.start, token.end).within(text)

    def _resolved(self, node: Node) -> Node:
        match node:
            case Name(name):
                if meaning := self._meaning(name):
                    return meaning
                raise _Unresolved(name, self._unknown(name))
            case MetricRef(name, Node() as cutoff):
                return MetricRef(self._truncated(name), self._resolved(cutoff))
            case Sum(term, index, low, high):
                if index in CONSTANTS:
                    raise _Unresolved(index, f"{index} is a constant, so it cannot index a sum")
                term = self.with_variables(index)._resolved(term)
                return Sum(term, index, self._resolved(low), self._resolved(high))
            case Call(name, args) if name in MODEL_FUNCTIONS:
                if name not in self.vocabulary.functions:
                    raise _Unresolved(name, f"{name}(...) has no meaning {self.place}")
                if self._names_a_risk(node):
                    return node
                for arg in args[: METRIC_ARGUMENTS.get(name, 0)]:
                    if isinstance(arg, Name) and not self._meaning(arg.id):
                        raise _Unresolved(arg.id, self._unknown_metric(arg.id))
        return map_children(node, self._resolved)

    def _values(self) -> frozenset[str]:
        return self.variables | self.vocabulary.values | self.vocabulary.flags | CONSTANTS

    def _meaning(self, name: str) -> Node | None:
        if name in self._values():
            return Name(name)
        if name in self.metrics:
            return MetricRef(name)
        metric = self.vocabulary.metrics.get(name.lower())
        return MetricRef(metric.name) if metric and metric.cutoff != "required" else None

    def _truncated(self, name: str) -> str:
        metric = self.vocabulary.metrics.get(name.lower())
        if name in self.metrics or (metric and metric.cutoff == "never"):
            raise _Unresolved(name, f"{name} takes no cutoff")
        if not metric:
            raise _Unresolved(name, self._unknown_metric(name))
        return metric.name

    def _metric_names(self) -> set[str]:
        spellings = self.vocabulary.metrics.items()
        return {m.name if key == m.name.lower() else key for key, m in spellings} | self.metrics

    def _unknown_metric(self, name: str) -> str:
        if name.lower() in self.vocabulary.metrics:
            return f"{name} needs a cutoff, as in {name}@10"
        if not self.vocabulary.metrics:
            return f"no metric has a meaning {self.place}"
        mend = suggestion(name, self._metric_names()) or "; define it with --metric NAME=GAIN"
        return f'unknown metric "{excerpt(name)}"{mend}'

    def _unknown(self, name: str) -> str:
        stem, _, label = name.partition("_")
        if name.lower() in self.vocabulary.functions and name != "W":
            return f"{name} is a function: write {name.lower()}(...)"
        if name.lower() in self.vocabulary.metrics and name not in ("p", "r"):
            return self._unknown_metric(name)
        if name in ORDERS or name == "theta":
            return "an order is the whole right side of a rate: f = O(g), o, Theta, Omega or omega"
        if label and stem.lower() in self.vocabulary.functions and stem != "W":
            return f'unknown name "{excerpt(name)}"; did you mean {stem.lower()}({excerpt(label)})?'
        functions = (FUNCTIONS.keys() - MODEL_FUNCTIONS) | self.vocabulary.functions | {"sum"}
        mend = suggestion(name, self._values() | self._metric_names() | functions)
        return f'unknown name "{excerpt(name)}" {self.place}' + (
            mend or f"; define it with --let {excerpt(name, 20)}=..."
        )
