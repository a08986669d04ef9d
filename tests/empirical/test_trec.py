import numpy as np
import pytest
import pytrec_eval

from symtransfer import InputError, measure

RUN = "1 Q0 a 1 3.5 mine\n1 Q0 b 2 2.5 mine\n1 Q0 c 3 -inf mine\n"
QRELS = "1 0 a 0\n1 0 b 1\n1 0 z 1\n2 0 a 1\n"


@pytest.fixture
def measured(tmp_path):
    def run(run=RUN, qrels=QRELS, **options):
        (tmp_path / "run").write_text(run)
        (tmp_path / "qrels").write_text(qrels)
        return measure(tmp_path / "run", qrels=tmp_path / "qrels", **options)

    return run


def test_trec_eval_agrees_with_unjudged_and_unretrieved_documents(measured):
    random = np.random.default_rng(0)
    run, qrels = {}, {}
    for topic in map(str, range(30)):
        run[topic] = {f"d{k}": float(s) for s, k in enumerate(random.permutation(40)[:25])}
        qrels[topic] = {f"d{k}": int(random.integers(4)) for k in random.permutation(40)[:15]}
    names = {
        "AP": "map",
        "NDCG": "ndcg",
        "RR": "recip_rank",
        "P@10": "P_10",
        "R@10": "recall_10",
        "NDCG@10": "ndcg_cut_10",
        "AP_trec@10": "map_cut_10",
        "P@pos": "Rprec",
    }
    binary = {t: {d: int(grade >= 2) for d, grade in qrels[t].items()} for t in qrels}
    expected = pytrec_eval.RelevanceEvaluator(binary, set(names.values())).evaluate(run)
    result = measured(
        "".join(f"{t} Q0 {d} 0 {s} x\n" for t in run for d, s in run[t].items()),
        "".join(f"{t} 0 {d} {grade}\n" for t in qrels for d, grade in qrels[t].items()),
        metrics=list(names),
        relevant_from=2,
    )
    assert result.lists == 30 and result.input.unjudged and result.input.unretrieved
    for entry in result.per_list:
        theirs = {name: expected[entry.list][key] for name, key in names.items()}
        assert dict(entry["values"]) == pytest.approx(theirs)


@pytest.mark.parametrize(
    ("unretrieved", "values"),
    [(None, [1 / 4, 1 / 4]), ("last", [1 / 2, 1 / 4]), ("ignore", [1 / 2, 1 / 2])],
)
def test_each_treatment_of_unretrieved_documents(measured, unretrieved, values):
    result = measured(metrics="AP,AUC", unretrieved=unretrieved)
    assert list(result.mean.values()) == values
    assert [result.input[key] for key in ("unjudged", "unretrieved", "topics_not_run")] == [1, 1, 1]


def test_a_topic_with_nothing_relevant_retrieved_scores_zero(measured):
    result = measured(qrels="1 0 a 0\n1 0 z 1\n", metrics="AP,RR,AUC,AccBest")
    assert list(result.mean.values()) == [0, 0, 0, 3 / 4]


@pytest.mark.parametrize(
    ("run", "qrels"),
    [
        (RUN.replace(" ", "\t", 5), QRELS.replace("\n", "\r\n\r\n")),
        ("BM25 baseline\n\n" + RUN, QRELS + QRELS),
        (
            RUN.replace(".", ","),
            "query-id\tcorpus-id\tscore\n" + QRELS.replace(" 0 ", " ").replace(" ", "\t"),
        ),
        ("qid,Q0,docno,rank,score,tag\n" + RUN.replace(" ", ","), QRELS),
    ],
)
def test_other_forms_read_the_same(measured, run, qrels):
    assert measured(run, qrels).per_list == measured().per_list


@pytest.mark.parametrize(
    ("run", "qrels", "message"),
    [
        (QRELS, RUN, "expected a TREC run"),
        (RUN, RUN, "expected TREC qrels"),
        (RUN + "1 Q0 a 4 0 mine\n", QRELS, "line 4: .*already ranked .* line 1"),
        (RUN.replace("b 2", "b"), QRELS, "line 2: expected 6 cells"),
        (RUN.replace("3.5", "x"), QRELS, "line 1: "),
        (RUN, QRELS.replace("a 0", "a x"), "line 1: "),
        (RUN, QRELS + "1 0 a 1\n", "line 5: .*judged otherwise .* line 1"),
        (RUN, QRELS + "1 0 y 2\n", "line 5: .*--relevant-from"),
        (RUN, "7 0 a 1\n", "no topic in common"),
        (RUN, QRELS.upper(), "no document in common"),
        (RUN + "02 Q0 a 1 1 mine\n", QRELS, 'writes the topic "2" as "02"'),
    ],
)
def test_faults_are_named(measured, run, qrels, message):
    with pytest.raises(InputError, match=message):
        measured(run, qrels)
