"""Accepted rows, true shares and novelty."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import graphpredict as gp

BLOCKS = nx.planted_partition_graph(4, 250, 0.08, 0.003, seed=1)
TRUTH = np.arange(1000) // 250
DRAWN = np.random.default_rng(1).permutation(1000)[:200].tolist()


def test_accepted_rows_are_right_and_come_last() -> None:
    known = {node: TRUTH[node] for node in DRAWN}
    assert gp.predict(BLOCKS, known).accepted is None
    found = pickle.loads(pickle.dumps(gp.predict(BLOCKS, known, accept=0.9, novelty=True)))
    assert found.accepted.dtype == bool
    assert found.accepted.sum() > 600
    assert (found.labels == TRUTH[found.nodes.astype(int)])[found.accepted].mean() >= 0.9
    assert list(found.to_pandas(probabilities=True))[-3:] == ["p_3", "accepted", "novelty"]


def test_a_class_without_labels_is_novel() -> None:
    with pytest.warns(gp.GraphPredictWarning, match="No label vouches"):
        found = gp.predict(BLOCKS, {it: TRUTH[it] for it in DRAWN if it >= 250}, novelty=True)
    assert found.novelty is not None
    assert ((found.novelty > 0.5) == (found.nodes < 250)).mean() > 0.9


def test_shares_are_a_dict_a_series_or_text() -> None:
    known = {node: int(node < 250) for node in (0, 1, 2, 3, 300, 550, 800, 801)}
    forms = [{1: 0.25}, pd.Series([0.75, 0.25]), "0=0.75,1=0.25"]
    first, *others = (gp.predict(BLOCKS, known, shares=it).probabilities for it in forms)
    assert all(np.allclose(first, other) for other in others)
    assert first[:, 1].mean() == pytest.approx(0.25, abs=0.06)
    with pytest.raises(ValueError, match="shares"):
        gp.predict(BLOCKS, known, shares={7: 0.5})
