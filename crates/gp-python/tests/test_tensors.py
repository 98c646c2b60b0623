"""Arrays as PyTorch Geometric and OGB have them. torch is large, so a stand-in takes its place.

Where torch is installed, the same tests run on it too.
"""

import numpy as np
import pytest
import stand_in

import graphpredict as gp

ENDS, WEIGHTS = np.array([[0, 1, 3, 4], [1, 2, 4, 5]]), np.array([2, 0.5, 1, 4])
EDGES = list(zip(*ENDS.tolist(), WEIGHTS.tolist(), strict=True))
LABELS = [7, 7, 7, 8, 8, 8]


def edges_of(graph, **options):
    return [tuple(row) for row in gp.Graph(graph, **options).edges()]


@pytest.fixture(params=["stand_in", "torch"])
def torch(request):
    return pytest.importorskip(request.param)


def test_weights_beside_the_ends():
    for ends in ENDS, ENDS.T, ENDS.T.tolist():
        assert edges_of(ends, weight=WEIGHTS) == edges_of(ends, weight=WEIGHTS[:, None]) == EDGES
    assert edges_of(ENDS[:, :3], weight=[2, 0.5, 1]) == EDGES[:3]
    with pytest.raises(ValueError, match="for 4 edges"):
        gp.Graph(ENDS, weight=WEIGHTS[1:])
    with pytest.raises(ValueError, match="row or column"):
        gp.Graph(ENDS[:, :2], weight=WEIGHTS[:2])
    with pytest.raises(TypeError, match="weight="):
        gp.Graph(EDGES, weight=WEIGHTS)


def test_ogb():
    graph = {"edge_index": ENDS, "edge_feat": WEIGHTS[:, None], "node_feat": None, "num_nodes": 7}
    found = gp.predict(graph, np.array([[7], [np.nan], [np.nan], [8], *[[np.nan]] * 3]))
    assert found.labels[:6].tolist() == LABELS and found.basis[6] == "prior"
    assert edges_of(graph) == edges_of(ENDS) and edges_of(graph, weight="edge_feat") == EDGES
    for ends in ENDS - 1, ENDS + 2, ENDS + 2**32:
        with pytest.raises(ValueError, match="the 7 nodes from 0"):
            gp.Graph({**graph, "edge_index": ends})


def test_an_array_without_an_axis_is_its_value():
    labels = {0: np.array(7), 1: np.array(7), 5: np.array(8)}
    assert gp.predict(ENDS, labels).labels.tolist() == LABELS


@pytest.mark.filterwarnings("ignore:Sparse")
def test_tensors_as_graphs(torch):
    ends, weights = torch.tensor(ENDS), torch.tensor(WEIGHTS, requires_grad=True)
    matrix = torch.sparse_coo_tensor(ends, weights, (6, 6))
    for numbers in weights, weights.bfloat16(), list(weights):
        assert edges_of(ends, weight=numbers) == EDGES
    for graph in (
        matrix,
        matrix.to_sparse_csr(),
        matrix.to_dense(),
        zip(*ends, weights, strict=True),
    ):
        assert edges_of(graph) == EDGES
    assert edges_of(list(ends.T)) == edges_of(ENDS)


def test_tensors_as_labels_nodes_and_features(torch):
    ends, y, some = torch.tensor(ENDS), torch.tensor(LABELS), torch.tensor([0, 1, 5])
    masked = torch.tensor([7, -1, -1, 8, -1, -1])
    by_node = {i: y[i] for i in some}, {i: y[:, None][i] for i in some}
    for labels in *by_node, masked, masked[:, None], list(masked):
        found = gp.predict(ends, labels, unknown=-1)
        assert found.labels.tolist() == LABELS and found[some[2]] == 8
    rows = torch.tensor([[0.0], [1], [2], [50], [51], [52]], requires_grad=True)
    for features in rows, rows.bfloat16(), rows.to_sparse_coo(), list(rows):
        found = gp.predict(features=features, labels=masked, unknown=-1, k=2)
        assert found.labels.tolist() == LABELS
    assert set(gp.select(ends, 9, candidates=some)["node"]) == {0, 1, 5}
    learner = gp.Learner(ends)
    for node in some:
        learner.reveal(node, y[node])
    assert [learner.predict(node) for node in range(6)] == LABELS


def test_pytorch_geometric(torch):
    kinds = torch if torch is stand_in else pytest.importorskip("torch_geometric.data")
    ends, weights = torch.tensor(ENDS), torch.tensor(WEIGHTS)
    data = kinds.Data(torch.tensor(np.ones((7, 1))), ends, edge_attr=weights[:, None])
    assert gp.Graph(data).node_count == 7 and edges_of(data) == edges_of(ENDS)
    assert edges_of(data, weight="edge_attr") == EDGES
    assert edges_of(kinds.Data(edge_index=ends, edge_weight=weights, num_nodes=6)) == EDGES
    assert len(gp.explore(data, [*LABELS, 8], 0)) == 2
    with pytest.raises(TypeError, match="to_homogeneous"):
        gp.Graph(kinds.HeteroData())
