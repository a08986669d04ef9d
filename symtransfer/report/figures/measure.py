"""The figure of `measure`: each list inside its guarantee, or else each metric over the lists."""

from collections.abc import Sequence
from typing import TypeVar

from symtransfer.kernel.finding import Record
from symtransfer.report.document import Figure, Plot, Series

MAX_POINTS = 400

T = TypeVar("T")


def figure(record: Record) -> Figure:
    count = record["lists"]
    thinned = f" {MAX_POINTS} of the {count:,} lists are drawn, evenly spaced." * (
        count > MAX_POINTS
    )
    if not record["guarantee"]:
        return Figure([_spread(record)], f"Each metric over the lists.{thinned}")
    caption = f"What {record['guarantee']['source']} guarantees, and the actual values.{thinned}"
    return Figure([_guarantees(record), *[_spread(record)] * (count > 1)], caption)


def _guarantees(record: Record) -> Plot:
    """Lists of one size share a band. Otherwise each interval is a pair of points."""
    source, target = record["guarantee"]["source"], record["guarantee"]["target"]
    entries = (entry["guarantee"] for entry in record["per_list"])
    drawn = _thinned(sorted(entries, key=lambda entry: entry["source"]))
    labels = {"target": "actual", "high": "at most", "low": "at least"}
    x = [entry["source"] for entry in drawn]
    series = [Series(label, x, [e[key] for e in drawn], "points") for key, label in labels.items()]
    if region := record["guarantee"]["region"]:
        label = "guaranteed for a ranking without ties"
        series = [Series(label, region["source"], region["low"], "band", region["high"]), series[0]]
    return Plot(f"What each list's {source} guarantees", source, target, series)


def _spread(record: Record) -> Plot:
    count = record["lists"]
    shares = _thinned([place / count for place in range(count)])
    series = []
    for name in record["mean"]:
        values = _thinned(sorted(entry["values"][name] for entry in record["per_list"]))
        series.append(Series(name, [*shares, 1], [*values, values[-1]], "steps"))
    return Plot("The lists in order of each metric", "share of the lists", "value", series, (0, 1))


def _thinned(items: Sequence[T]) -> list[T]:
    if len(items) <= MAX_POINTS:
        return list(items)
    return [items[k * (len(items) - 1) // (MAX_POINTS - 1)] for k in range(MAX_POINTS)]
