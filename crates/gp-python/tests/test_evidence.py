"""Features beside a graph, directions, signs and kinds of link, against a truth that is planted."""

import pickle
from types import SimpleNamespace

import igraph
import networkx
import numpy as np
import pandas
import polars
import pytest
from scipy import sparse

import graphpredict as gp

pytestmark = pytest.mark.filterwarnings("ignore::graphpredict.GraphPredictWarning")

NODES, RANDOM = 400, np.random.default_rng(0)
TRUTH = np.arange(NODES) % 2
KNOWN = dict(enumerate(TRUTH[:100].tolist()))
# Links that tell nothing, each pair once.
SOURCES, TARGETS = np.arange(4 * NODES) % NODES, RANDOM.integers(1, NODES, 4 * NODES)
EDGES = np.unique(np.sort(np.c_[SOURCES, (SOURCES + TARGETS) % NODES]), axis=0)
ALIKE = TRUTH[EDGES[:, 0]] == TRUTH[EDGES[:, 1]]
ROWS = RANDOM.normal(size=(NODES, 3)) + 3 * TRUTH[:, None] * [1, 0, 0]


def accuracy(found):
    return np.mean([found[node] == TRUTH[node] for node in range(100, NODES)])


def matrix(edges, weights=None):
    weights = np.ones(len(edges)) if weights is None else weights
    return sparse.csr_array((weights, edges.T), (NODES, NODES))


def test_features_of_every_kind_give_one_answer(tmp_path):
    table = pandas.DataFrame(ROWS, columns=[*"abc"]).rename_axis("node").reset_index()
    table.to_csv(tmp_path / "rows.csv", index=False)
    expected = gp.predict(EDGES, KNOWN, features=ROWS)
    assert accuracy(expected) > 0.85
    assert accuracy(gp.predict(EDGES, KNOWN)) < 0.62
    for graph in EDGES, matrix(EDGES), gp.Graph(EDGES):
        for features in ROWS, table, polars.from_pandas(table), tmp_path / "rows.csv":
            found = gp.predict(graph, KNOWN, features=features)
            assert np.allclose(found.confidence, expected.confidence, atol=1e-4)
    assert accuracy(gp.predict(EDGES, KNOWN, features=table[::-1], k=5)) > 0.85
    with pytest.raises(TypeError, match="only the default method"):
        gp.predict(EDGES, KNOWN, "wta", features=ROWS)
    with pytest.raises(ValueError, match="399 rows of features for 400 nodes"):
        gp.predict(matrix(EDGES), KNOWN, features=ROWS[1:])


def test_categories_gaps_and_further_rows_survive_a_pickle():
    towns = [None if node % 31 == 0 else f"town{node % 6}" for node in range(NODES + 2)]
    table = pandas.DataFrame({"id": range(NODES + 2), "town": pandas.Categorical(towns)})
    found = gp.predict(networkx.Graph(EDGES.tolist()), KNOWN, features=table)
    assert accuracy(found) > 0.95 and (found[NODES], found[NODES + 1]) == (0, 1)
    assert list(pickle.loads(pickle.dumps(found)).explain(399)) == list(found.explain(399))


def test_wide_sparse_rows_are_never_made_dense():
    words = np.c_[RANDOM.integers(0, 20, (NODES, 3)) * 2 + TRUTH[:, None], 99 + np.arange(NODES)]
    rows = sparse.csr_array((np.ones(words.size), (np.arange(words.size) // 4, words.ravel())))
    rows.resize(NODES, 10**9)
    for graph in EDGES, None:
        found = gp.predict(graph, KNOWN, features=rows)
        assert accuracy(found) > 0.9
    assert len(pickle.loads(pickle.dumps(found)).explain(399)) > 0
    rows.resize(NODES, 20_000)
    fitted = gp.GraphClassifier().fit(rows[:300], np.where(np.arange(300) < 100, TRUTH[:300], -1))
    assert np.mean(fitted.predict(rows[300:]) == TRUTH[300:]) > 0.85


def test_a_graph_of_pytorch_geometrics_brings_its_features_labels_and_mask():
    mask, both_ways = np.arange(NODES) < 100, np.r_[EDGES, EDGES[:, ::-1]].T
    wrong = np.where(mask, TRUTH, 1 - TRUTH)
    data = SimpleNamespace(edge_index=both_ways, x=ROWS, y=wrong, train_mask=mask)
    expected = gp.predict(EDGES, KNOWN, features=ROWS).labels.tolist()
    assert gp.predict(data).labels.tolist() == expected
    assert gp.predict(both_ways, wrong, features=ROWS, mask=range(100)).labels.tolist() == expected


def test_directions_come_from_any_graph():
    # Even nodes send, and odd ones receive.
    is_turned = np.where(ALIKE, RANDOM.random(len(EDGES)) < 0.5, TRUTH[EDGES[:, 0]] == 1)
    arcs = np.where(is_turned[:, None], EDGES[:, ::-1], EDGES)
    mixed = np.r_[arcs, arcs[:1, ::-1]]
    graphs = [networkx.DiGraph(arcs.tolist()), igraph.Graph(arcs.tolist(), directed=True)]
    graphs += [mixed, matrix(mixed), pickle.loads(pickle.dumps(gp.Graph(arcs, directed=True)))]
    for graph in graphs:
        assert accuracy(gp.predict(graph, KNOWN)) > 0.85
        assert accuracy(gp.predict(graph, KNOWN, undirected=True)) < 0.62


def test_signs_and_kinds_come_from_any_graph():
    signs = np.where(ALIKE, 1.0, -1.0)
    for graph in np.c_[EDGES, signs], matrix(EDGES, signs):
        assert accuracy(gp.predict(graph, KNOWN, signed=True)) > 0.95
        with pytest.raises(ValueError, match="signed=True"):
            gp.predict(graph, KNOWN)
    with pytest.raises(ValueError, match="only the default method"):
        gp.tree(gp.Graph(matrix(EDGES, signs), signed=True))

    table = pandas.DataFrame(
        {"source": EDGES[:, 0], "target": EDGES[:, 1], "how": ALIKE.astype(str)}
    )
    for graph, options in [
        (table, {"edge_type": "how"}),
        (networkx.from_pandas_edgelist(table, edge_attr="how"), {"edge_type": "how"}),
        (EDGES, {"edge_type": ALIKE * 1}),
        (EDGES[ALIKE], {"links": {"rivals": EDGES[~ALIKE]}}),
    ]:
        found = gp.predict(graph, KNOWN, **options)
        assert accuracy(found) > 0.95 and any("of 2 kinds" in line for line in found.notes)


def test_links_that_fit_no_node_or_have_no_sign_are_refused():
    with pytest.raises(ValueError, match="share no node"):
        gp.predict([("a", "b")], {"a": 0, "b": 1}, links={"other": matrix(EDGES)})
    with pytest.raises(ValueError, match="no weight is negative"):
        gp.predict(EDGES, KNOWN, signed=True)
    both = {"like": EDGES[ALIKE], "unlike": np.c_[EDGES[~ALIKE], -np.ones((~ALIKE).sum())]}
    assert accuracy(gp.predict(labels=KNOWN, links=both, signed=True)) > 0.95


def test_dates_are_numbers_and_large_ids_come_back_whole(tmp_path):
    days = pandas.Timestamp("2020-01-01") + pandas.to_timedelta(100 * ROWS[:, 0], "D")
    assert accuracy(gp.predict(EDGES, KNOWN, features=pandas.DataFrame({"day": days}))) > 0.85
    own = pandas.DataFrame({"node": [0, 1], "label": [0, 1], "account": [2**60 + 1, 2**60 + 2]})
    gp.predict(EDGES, own, keep_columns=True, output=tmp_path / "out.parquet")
    assert pandas.read_parquet(tmp_path / "out.parquet").account[:2].tolist() == [*own.account]
