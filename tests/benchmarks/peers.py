"""Other ways to check the benchmark's claims. Each returns (rankings scored, violations).

They work in floats with a tolerance, as such scripts do, so none of them settles a tie.
"""

import subprocess
from functools import cache
from itertools import chain, combinations, islice, permutations
from math import comb, log2
from pathlib import Path

import numpy as np

TOLERANCE = 1e-12
CHUNK = 2**13


def discounts(n):
    return 1 / np.log2(np.arange(2, n + 2))


def stepwise_constant(pos, neg):
    return (1 - 1 / log2(3)) * pos * neg / discounts(pos).sum()


@cache
def _words(bits, ones):
    words = np.arange(2**bits, dtype=np.uint64)
    return words[np.bitwise_count(words) == ones]


def _bit_matrices(pos, neg):
    """Chunks of rankings, one a row. Only words with `pos` ones are ever made."""
    n = pos + neg
    for ones in range(max(0, pos - n // 2), min(pos, n - n // 2) + 1):
        highs, lows = _words(n - n // 2, ones) << np.uint64(n // 2), _words(n // 2, pos - ones)
        step = max(CHUNK // len(lows), 1)
        for start in range(0, len(highs), step):
            words = (highs[start : start + step, None] | lows).astype("<u8").reshape(-1, 1)
            yield np.unpackbits(words.view(np.uint8), axis=1, count=n, bitorder="little")


def bit_matrix_linear(pos, neg, factor):
    """regret(NDCG) <= factor*regret(AUC), as one product of the matrix with a vector."""
    w, ranks = discounts(pos + neg), np.arange(pos + neg)
    weights = -w / w[:pos].sum() - factor * ranks / (pos * neg)
    at_ideal, count, broken = weights[:pos].sum(), 0, 0
    for labels in _bit_matrices(pos, neg):
        count += len(labels)
        broken += np.count_nonzero(labels.astype(float) @ weights > at_ideal + TOLERANCE)
    return count, broken


def bit_matrix_nonlinear(pos, neg, factor):
    """AP <= factor*NDCG^2 + regret(NDCG)."""
    w, reciprocals = discounts(pos + neg), 1 / np.arange(1, pos + neg + 1)
    count = broken = 0
    for labels in _bit_matrices(pos, neg):
        ndcg = labels.astype(float) @ (w / w[:pos].sum())
        ap = (labels.cumsum(axis=1, dtype=np.uint8) * labels).astype(float) @ (reciprocals / pos)
        count += len(labels)
        broken += np.count_nonzero(ap > factor * ndcg**2 + 1 - ndcg + TOLERANCE)
    return count, broken


def itertools_permutations(most, factor):
    """footrule <= factor*inversions, for each n from 2 to `most`."""
    count = broken = 0
    for n in range(2, most + 1):
        items = chain.from_iterable(permutations(range(n)))
        while len(flat := np.fromiter(islice(items, n * CHUNK), np.int8)):
            orders = flat.reshape(-1, n).T.copy()
            footrule = abs(orders - np.arange(n, dtype=np.int8)[:, None]).sum(axis=0)
            inversions = sum((orders[k] > orders[k + 1 :]).sum(axis=0) for k in range(n - 1))
            count += orders.shape[1]
            broken += np.count_nonzero(footrule > factor * inversions)
    return count, broken


def _label_lists(pos, neg):
    for ranks in combinations(range(pos + neg), pos):
        yield [int(rank in ranks) for rank in range(pos + neg)]


def scikit_learn(pos, neg, factor):
    """The linear claim."""
    from sklearn.metrics import ndcg_score, roc_auc_score

    scores = list(range(pos + neg, 0, -1))
    broken = sum(
        1 - ndcg_score([labels], [scores])
        > factor * (1 - roc_auc_score(labels, scores)) + TOLERANCE
        for labels in _label_lists(pos, neg)
    )
    return comb(pos + neg, pos), broken


def trec_eval(pos, neg, factor):
    """The nonlinear claim, since trec_eval has no AUC. Each ranking is a query."""
    import pytrec_eval

    scores = {f"d{rank}": float(-rank) for rank in range(pos + neg)}
    lists = enumerate(_label_lists(pos, neg))
    qrels = {f"q{k}": dict(zip(scores, labels, strict=True)) for k, labels in lists}
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, {"map", "ndcg"})
    rows = evaluator.evaluate(dict.fromkeys(qrels, scores)).values()
    broken = sum(x["map"] > factor * x["ndcg"] ** 2 + 1 - x["ndcg"] + TOLERANCE for x in rows)
    return len(rows), broken


def compile_c_loop(compiler, folder):
    """The linear claim."""
    program, source = Path(folder) / "loop", Path(__file__).with_name("loop.c")
    subprocess.run([compiler, "-O3", "-march=native", source, "-o", program, "-lm"], check=True)

    def c_loop(pos, neg, factor):
        command = [program, str(pos + neg), str(pos), repr(float(factor))]
        return tuple(map(int, subprocess.check_output(command).split()))

    return c_loop


def z3_holds(pos, neg, factor, seconds):
    """The linear claim, with each rank's weight rounded to nine places. None if z3 gives up."""
    import z3

    w, ranks = discounts(pos + neg), np.arange(pos + neg)
    weights = [round(1e9 * x) for x in -w / w[:pos].sum() - factor * ranks / (pos * neg)]
    labels = z3.Bools(" ".join(f"y{rank}" for rank in ranks))
    solver = z3.Solver()
    solver.set(timeout=int(1000 * seconds))
    solver.add(z3.PbEq([(label, 1) for label in labels], pos))
    total = z3.Sum([z3.If(label, x, 0) for label, x in zip(labels, weights, strict=True)])
    solver.add(total > sum(weights[:pos]) + pos)  # Rounding moves each weight by at most 1/2.
    return {"unsat": True, "sat": False}.get(str(solver.check()))
