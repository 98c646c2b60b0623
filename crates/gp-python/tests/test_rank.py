"""`rank`, and `evaluate` for a rare class."""

from pathlib import Path

import networkx
import numpy as np
import pandas
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

import graphpredict as gp

CAVES = networkx.relaxed_caveman_graph(12, 20, 0.2, seed=1)
SEEDS = list(range(10))


def test_seeds_come_in_any_container(tmp_path: Path) -> None:
    (path := tmp_path / "seeds.txt").write_text("\n".join(map(str, SEEDS)))
    found = gp.rank(CAVES, SEEDS, top=10)
    assert set(found["node"].tolist()) == set(range(10, 20))
    assert found.facts["expected_recall"] > found.facts["recall_by_degree"]
    table = pandas.DataFrame({"note": "known", "node": SEEDS})
    for seeds in (set(SEEDS), np.array(SEEDS), table["node"], table, dict.fromkeys(SEEDS, 2), path):
        assert list(gp.rank(CAVES, seeds, top=10)) == list(found)


def test_weights_count_and_strangers_are_named() -> None:
    weights = {**dict.fromkeys(SEEDS, 0.1), **dict.fromkeys(range(20, 30), 3.5)}
    for seeds in (weights, pandas.Series(weights)):
        assert set(gp.rank(CAVES, seeds, top=5)["node"].tolist()) <= set(range(30, 40))
    with pytest.warns(gp.GraphPredictWarning, match='not in the graph: "999"'):
        gp.rank(CAVES, [*SEEDS, 999])
    with pytest.raises(TypeError, match="mask"):
        gp.rank(CAVES, np.arange(240) < 10)


def test_sets_keep_their_names() -> None:
    sets = {7: SEEDS, 8: list(range(20, 30))}
    table = pandas.DataFrame([(k, v) for k in sets for v in sets[k]], columns=["set", "node"])
    for given in (sets, table):
        found = gp.rank(CAVES, sets=given, top=3)
        assert found["set"].tolist() == [7, 7, 7, 8, 8, 8]
        assert (found["node"] // 20).tolist() == [0, 0, 0, 1, 1, 1]


def test_labels_give_seeds_and_negatives() -> None:
    labels = {node: int(node < 20) for node in range(0, 240, 2)}
    found = gp.rank(CAVES, labels=labels, positive=1)
    assert len(found) == 120 and found["node"][:8].max() < 20
    why = gp.rank(CAVES, labels=labels, positive=1, explain=1)
    assert list(why.columns) == ["node", "share", "distance"]
    with pytest.raises(ValueError, match="rank"):
        gp.predict(CAVES, dict.fromkeys(SEEDS, "ill"))


def test_the_figures_of_a_rare_class_are_those_of_scikit_learn() -> None:
    nodes = np.arange(240)
    truth = ((nodes < 40) ^ (nodes % 7 == 0)).astype(int)
    labels = pandas.DataFrame({"node": nodes, "label": truth, "day": nodes % 2})
    splits = pandas.DataFrame({"node": nodes, "first": np.where(nodes % 2, "test", "train")})
    known = np.where(nodes % 2, -1, truth)
    scores = gp.predict(CAVES, known, "harmonic", unknown=-1).probabilities[1::2, 1]
    for how in ({"splits": splits}, {"split_by": "day"}):
        found = gp.evaluate(CAVES, labels, "harmonic", positive=1, **how)
        assert found["auroc"][0] == pytest.approx(roc_auc_score(truth[1::2], scores), abs=0.02)
        expected = average_precision_score(truth[1::2], scores)
        assert found["average_precision"][0] == pytest.approx(expected, abs=0.02)
