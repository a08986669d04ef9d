"""The region that a pair of regrets can reach, under the two linear bounds."""

from symtransfer.kernel.finding import Record
from symtransfer.language.errors import InputError
from symtransfer.report.document import Figure, Plot, Series
from symtransfer.report.wording import decimal

HEADROOM = 1.1


def figure(record: Record) -> Figure:
    if record["verdict"]:
        raise InputError(f"there is no curve to plot: {record['reason']}")
    source, target, outline = record["source"], record["target"], record["outline"]
    right, top = source["largest"] or 1.0, HEADROOM * (target["largest"] or 1.0)
    x, best, worst = _columns(outline, "best_low", "worst_high")
    series = [Series("reachable region", x, list(map(min, best, worst)), "band", worst)]
    for side, outer, inner in (("worst", "high", "low"), ("best", "low", "high")):
        x, limit, reached = _columns(outline, f"{side}_{outer}", f"{side}_{inner}")
        series.append(Series(f"{side} case" + " (bound)" * (limit != reached), x, limit))
        if limit != reached:
            series.append(Series(f"{side} case (reached)", x, reached, "dashed"))
    for name in ("sharp", "stepwise"):
        constant = record[name]
        if constant not in (None, "inf") and (name == "sharp" or constant != record["sharp"]):
            end = min(right, top / constant) if constant else right
            label = f"{name} bound, C = {decimal(constant, 4)}"
            series.append(Series(label, [0, end], [0, constant * end], "dashed"))
    if witnesses := [record[side]["witness"] for side in ("worst", "best") if record[side]]:
        places = ([witness[role] for witness in witnesses] for role in ("source", "target"))
        series.append(
            Series(
                f"rankings for ε = {decimal(record['epsilon'])}",
                next(places),
                next(places),
                "points",
            )
        )
    size = f"pos = {record['pos']:,}, neg = {record['neg']:,}"
    names = [f"regret({side['metric']})" for side in (source, target)]
    title = f"{source['metric']} to {target['metric']}, {size}"
    caption = f"Every ranking with {size} lies between the worst and the best case."
    return Figure([Plot(title, names[0], names[1], series, (0, right), (0, top))], caption)


def _columns(outline: Record, *names: str) -> list[list[float]]:
    rows = zip(*(outline[name] for name in ("epsilon", *names)), strict=True)
    return [list(column) for column in zip(*(row for row in rows if None not in row), strict=True)]
