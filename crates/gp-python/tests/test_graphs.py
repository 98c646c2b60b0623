"""Every form of a graph means the same."""

import pickle
from decimal import Decimal

import igraph
import networkx
import numpy as np
import pandas
import polars
import pyarrow
import pytest
from scipy import sparse

import graphpredict as gp

EDGES = [(0, 1, 2.0), (0, 2, 1.0), (1, 2, 0.5), (2, 3, 4.0), (3, 4, 1.0)]
DENSE = np.zeros((5, 5))
for a, b, weight in EDGES:
    DENSE[a, b] = DENSE[b, a] = weight
TABLE = pandas.DataFrame(EDGES, columns=["source", "target", "weight"])


def edges_of(graph, **options):
    return [tuple(row) for row in gp.Graph(graph, **options).edges()]


@pytest.mark.parametrize(
    "graph",
    [
        EDGES,
        np.array(EDGES),
        DENSE,
        pandas.DataFrame(DENSE),
        sparse.csr_matrix(DENSE),
        sparse.csc_array(DENSE + np.eye(5)),
        sparse.lil_array(np.triu(DENSE), dtype=np.float32),
        networkx.from_numpy_array(DENSE),
        networkx.from_numpy_array(DENSE, create_using=networkx.DiGraph),
        networkx.from_numpy_array(DENSE, create_using=networkx.MultiGraph),
        networkx.from_numpy_array(DENSE).subgraph(range(5)),
        igraph.Graph.Weighted_Adjacency(DENSE, mode="undirected"),
        pandas.DataFrame(EDGES),
        pandas.DataFrame(EDGES, columns=["Source", "Target", "Weight"]).iloc[:, ::-1],
        polars.DataFrame(EDGES, ["from", "to", "score"], orient="row"),
        polars.LazyFrame(TABLE.to_dict("list")),
        pyarrow.table(TABLE.iloc[:, ::-1].assign(year=2020)),
        TABLE.set_index("source"),
        TABLE.set_index(["source", "target"]),
        TABLE.rename_axis("edge"),
        TABLE.astype({"source": "uint64", "target": "category"}),
        TABLE.astype(object),
        TABLE.iloc[:, :2].assign(amount=TABLE.weight.map(Decimal)),
        pandas.DataFrame(DENSE).iloc[:, ::-1],
        np.array(EDGES)[::-1].tolist(),
        set(EDGES),
        gp.Graph(EDGES),
        gp.Graph(EDGES).edges(),
    ],
)
def test_forms(graph):
    assert edges_of(graph) == EDGES
    assert edges_of(graph, unweighted=True) == [(a, b, 1) for a, b, _ in EDGES]
    assert edges_of(graph, weights_are="distances") == [(a, b, 1 / w) for a, b, w in EDGES]


def test_a_generator_of_edges():
    assert edges_of(edge for edge in EDGES) == EDGES


@pytest.mark.parametrize(
    "convert",
    [
        lambda table: table,
        lambda table: table.astype("category"),
        lambda table: polars.DataFrame(table.to_dict("list")),
        lambda table: polars.DataFrame(table.to_dict("list")).cast(polars.Categorical),
        pyarrow.table,
    ],
)
def test_text_columns_order_their_nodes_as_a_file_does(convert, tmp_path):
    names = np.array(["z", "10", "b", "9", "007", "a", "é", "0"])
    ends = np.random.default_rng(0).choice(names, (12, 2))
    table = pandas.DataFrame(ends, columns=["source", "target"])
    table.to_csv(tmp_path / "edges.csv", index=False)
    assert edges_of(convert(table)) == edges_of(tmp_path / "edges.csv")
    with pytest.raises(ValueError, match="row 3 lacks"):
        gp.Graph(convert(table.astype(object).where(table.index.to_series() != 3, None, axis=0)))


def test_a_small_matrix_with_names():
    matrix = pandas.DataFrame(DENSE[:3, :3], [*"abc"], [*"abc"])
    assert edges_of(matrix) == [("a", "b", 2), ("a", "c", 1), ("b", "c", 0.5)]


def test_columns_that_pandas_has_numbered():
    table = pandas.DataFrame([(9, a, b, 7, weight) for a, b, weight in EDGES[:4]])
    assert edges_of(table, source=1, target=2, weight=4) == EDGES[:4]


def test_a_float_may_stand_for_a_node_of_networkx():
    assert edges_of(networkx.Graph([(0, 1), (2, 1.0)])) == [(0, 1, 1), (1, 2, 1)]


@pytest.mark.parametrize(
    ("graph", "words", "remedy"),
    [
        ([(0, 1, 1_700_000_123)], "a time", {"weights_are": "similarities"}),
        (np.array([[0, 1, 1_700_000_123_456]]), "a time", {"unweighted": True}),
        (pandas.DataFrame([(0, 1, 1_700_000_123)]), "a time", {"weight": 2}),
        (
            pandas.DataFrame({"userId": [0, 1], "movieId": [1, 0]}),
            "in both",
            {"source": "userId", "target": "movieId"},
        ),
    ],
)
def test_what_is_in_doubt_in_a_file_is_so_in_memory(graph, words, remedy):
    with pytest.raises(ValueError, match=words):
        gp.Graph(graph)
    assert gp.Graph(graph, **remedy).edge_count == 1


def test_a_graph_survives_pickling_and_writing(tmp_path):
    graph = gp.Graph([("a", "b", 2), ("b", "=c", 3), ("d", "d", 1)])
    graph.write(tmp_path / "graph.graphml")
    for copy in pickle.loads(pickle.dumps(graph)), gp.Graph(tmp_path / "graph.graphml"):
        assert copy.nodes.tolist() == ["a", "b", "=c", "d"]
        assert (copy.to_scipy() != graph.to_scipy()).nnz == 0


def test_labels_in_a_file(tmp_path):
    networkx.write_graphml(networkx.karate_club_graph(), tmp_path / "club.graphml")
    graph = gp.Graph(tmp_path / "club.graphml", label_attribute="club")
    assert (len(graph.labels), graph.labels["0"]) == (34, "Mr. Hi")


def test_a_distance_is_never_taken_for_a_similarity():
    table = pandas.DataFrame(EDGES, columns=["source", "target", "distance"])
    assert edges_of(table) == edges_of(EDGES, unweighted=True)
    assert edges_of(table, weights_are="distances") == edges_of(EDGES, weights_are="distances")


def test_huge_ids_and_two_rows_of_ends():
    assert gp.Graph(np.array([[9_000_000_000_000, 1]])).nodes.tolist() == [1, 9_000_000_000_000]
    assert gp.Graph(np.array([[0, 1, 2, 3], [1, 2, 3, 4]])).edge_count == 4


def test_repeated_entries_add_up_as_in_scipy_and_the_matrix_stays():
    matrix = sparse.csr_array(([1.0, 2.0], [1, 1], [0, 2, 2]), shape=(2, 2))
    assert edges_of(matrix) == [(0, 1, 3.0)]
    assert matrix.nnz == 2


@pytest.mark.parametrize(
    ("graph", "options", "error", "words"),
    [
        ([(0, 1, -1)], {}, ValueError, "-1"),
        ([(0, 1, float("nan"))], {}, ValueError, "NaN"),
        ([(0, 1, "heavy")], {}, ValueError, "heavy"),
        ([(0, 1), (1, 2, 3)], {}, ValueError, "every edge"),
        ([("a", None)], {}, ValueError, "row 0"),
        (sparse.eye(2, 3), {}, ValueError, "square"),
        (np.ones((3, 3)), {}, ValueError, "adjacency"),
        (np.linspace(0, 1, 20).reshape(10, 2), {}, ValueError, "knn"),
        (pandas.DataFrame(EDGES, columns=["a", "b", "c"]), {"weight": "d"}, ValueError, '"d"'),
        (networkx.path_graph(3), {"weight": "strength"}, ValueError, "strength"),
        (networkx.Graph([(0, 1, {"weight": "x"})]), {}, ValueError, "not a number"),
        (EDGES, {"encoding": "latin1"}, TypeError, "encoding"),
        (EDGES, {"repeats": "min"}, ValueError, "max, sum, mean"),
        ("no such file.tsv", {}, FileNotFoundError, "no such file"),
        (np.triu(np.ones((3, 3)), 1), {}, ValueError, "adjacency"),
        (np.array([[0, 1, 2], [1, 2, 3]]), {}, ValueError, "row or column"),
        (np.array([[2**60 + 1, 2**60 + 2, 0.5]]), {}, ValueError, "lost digits"),
        (np.array([[2**24 + 1, 0]], np.float32), {}, ValueError, "lost digits"),
        (pandas.DataFrame({"u": [0, 1], "v": ["1", "x"]}), {}, ValueError, "both 1 and '1'"),
        (networkx.path_graph(3).edges, {}, TypeError, "graph itself"),
        (7, {}, TypeError, "not a graph"),
    ],
)
def test_refusals(graph, options, error, words):
    with pytest.raises(error, match=words):
        gp.Graph(graph, **options)


def test_a_compression_that_cannot_be_read_is_named(tmp_path):
    TABLE.to_parquet(tmp_path / "edges.parquet", compression="lz4")
    with pytest.raises(ValueError, match="compressed with lz4"):
        gp.Graph(tmp_path / "edges.parquet")
