"""The figure of an experiment: the paper's Figure 1, or each MovieLens run."""

from symtransfer.kernel.finding import Record
from symtransfer.report.document import Figure, Plot, Series


def figure(record: Record) -> Figure:
    if record["experiment"] == "movielens":
        panels = [_runs(record, metric) for metric in ("NDCG@10", "Recall@10")]
        return Figure(panels, "Each seed's run of each loss.")
    space = regrets(record, "Acc", "AUC", "NDCG")
    return Figure([space, regrets(record, "Acc", "NDCG")], "The regrets of every snapshot.")


def regrets(record: Record, x: str, y: str, z: str = "") -> Plot:
    series = [
        Series(name, values[x], values[y], "points", z=values[z] if z else ())
        for name, values in record["snapshots"].items()
    ]
    title = f"Relative regrets at n = {record['options']['n']:,}" if z else f"{y} against {x}"
    return Plot(title, f"{x} regret", f"{y} regret", series, z_label=z and f"{z} regret")


def _runs(record: Record, metric: str) -> Plot:
    """The baseline is left out: it lies so far off that the losses would not be told apart."""
    runs = {name: record["runs"][name] for name in record["printed"]["table"]}
    series = [Series(name, run["AUC"], run[metric], "points") for name, run in runs.items()]
    return Plot(f"{metric} against AUC, for each seed", "AUC", metric, series)
