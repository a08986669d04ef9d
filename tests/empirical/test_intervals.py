from itertools import product

import numpy as np
import pytest

from symtransfer import measure
from tests.oracles.scored_lists import METRICS, tied_orders

PAIRS = [
    ("AUC", "NDCG"),
    ("NDCG", "AUC"),
    ("AP", "RR"),
    ("RR", "AP"),
    ("Acc", "NDCG@3"),
    ("AccBest", "AUC"),
]
N = 6
RANKINGS = [y for y in product((0, 1), repeat=N) if 0 < sum(y) < N]


def reachable(source, target, pos):
    pairs = [(METRICS[source](y), METRICS[target](y)) for y in RANKINGS if sum(y) == pos]
    return np.array(pairs, float).T


@pytest.mark.parametrize(("source", "target"), PAIRS)
def test_without_ties_the_interval_and_the_sharp_bound_are_those_of_all_rankings(source, target):
    result = measure(RANKINGS, [-np.arange(N)] * len(RANKINGS), source=source, target=target)
    assert result.guarantee.exact == len(RANKINGS)
    for entry in result.per_list:
        found, (xs, ys) = entry.guarantee, reachable(source, target, entry.pos)
        assert found.low == pytest.approx(ys[xs >= found.source - 1e-12].min(), abs=1e-12)
        assert found.high == pytest.approx(ys[xs <= found.source + 1e-12].max(), abs=1e-12)
        lossy, floor = xs < 1 - 1e-12, -np.inf
        if (ys[~lossy] > 1 - 1e-12).all():
            floor = 1 - ((1 - ys[lossy]) / (1 - xs[lossy])).max() * (1 - found.source)
        assert found.sharp == (pytest.approx(floor) if floor > ys.min() + 1e-9 else None)
        assert found.stepwise is None or found.stepwise <= found.sharp + 1e-12


@pytest.mark.parametrize(("source", "target"), PAIRS)
def test_with_ties_the_interval_holds_the_mean_and_is_close_to_the_hull(source, target):
    scores = np.random.default_rng(0).integers(3, size=(len(RANKINGS), N))
    result = measure(RANKINGS, scores, source=source, target=target)
    for entry, labels, row in zip(result.per_list, RANKINGS, scores, strict=True):
        found, (xs, ys) = entry.guarantee, reachable(source, target, entry.pos)
        assert entry.tied == (len(tied_orders(labels, row)) > 1) == (not found.exact)
        assert found.low - 1e-12 <= found.target <= found.high + 1e-12
        if entry.tied:
            # The least mean target of any mixture of two rankings that does as well on the source.
            share = np.linspace(0, 1, 501)[:, None, None]
            mixed_xs, mixed_ys = (share * v[:, None] + (1 - share) * v for v in (xs, ys))
            least = mixed_ys[mixed_xs >= found.source - 1e-12].min()
            assert least - 0.03 <= found.low <= least + 1e-9


def test_a_mean_over_ties_can_lie_outside_the_interval_of_single_rankings():
    """1 0 0 and 0 0 1 pull RR to 11/18, where the one ranking with AUC 1/2 has RR 1/2."""
    tied = measure([1, 0, 0], [0, 0, 0], source="AUC", target="RR").per_list[0].guarantee
    single = measure([0, 1, 0], [3, 2, 1], source="AUC", target="RR").per_list[0].guarantee
    assert tied.source == single.source == 0.5
    assert single.high == pytest.approx(0.5) and tied.target == pytest.approx(11 / 18)
    assert tied.high >= tied.target


def test_a_run_is_guaranteed_with_its_unretrieved_documents_last(tmp_path):
    (tmp_path / "run").write_text("1 Q0 a 1 2 x\n1 Q0 b 2 1 x\n")
    (tmp_path / "qrels").write_text("1 0 a 1\n1 0 z 1\n")
    result = measure(tmp_path / "run", qrels=tmp_path / "qrels", source="AUC", target="AP")
    assert result.mean["AP"] == 0.5
    assert result.guarantee.mean.target == pytest.approx(5 / 6)
    assert "ranked last" in result.notes[-1]


@pytest.mark.parametrize(
    ("source", "target"), [("AUC", "NDCG"), ("AP", "NDCG@10"), ("Acc@3", "RR")]
)
def test_long_lists_of_one_size_lie_within_their_intervals_and_the_region(source, target):
    labels = np.tile(np.arange(120) < 9, (40, 1))
    scores = labels * np.linspace(-2, 5, 40)[:, None] + np.random.default_rng(1).normal(
        size=labels.shape
    )
    scores[::4] = scores[::4].round()
    result = measure(labels, scores, source=source, target=target)
    region = result.guarantee.region
    for entry in result.per_list:
        found = entry.guarantee
        assert found.low - 1e-12 <= found.target <= found.high + 1e-12
        below = np.array(region.source) <= found.source
        assert entry.tied or np.array(region.low)[below].max(initial=0) <= found.target + 1e-12
    assert np.mean([x.guarantee.high - x.guarantee.low for x in result.per_list]) < 0.9
