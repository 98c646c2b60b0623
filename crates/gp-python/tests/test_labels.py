"""Labels of any kind come back as they went in."""

import enum
import pickle

import networkx
import numpy as np
import pandas
import polars
import pyarrow
import pytest
from scipy import sparse

import graphpredict as gp

PATH = networkx.path_graph(4)


class Side(enum.Enum):
    LEFT = 1
    RIGHT = 2


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("x", "y"),
        (10, 9),
        (-1, 1),
        (True, False),
        (0.5, 2.5),
        ((1, 2), (3,)),
        (1, "1"),
        tuple(Side),
    ],
)
def test_any_hashable(left, right):
    found = gp.predict(PATH, {0: left, 3: right})
    assert found.labels.tolist() == [left, left, right, right]
    assert [type(found[node]) for node in (1, 2)] == [type(left), type(right)]
    assert found.classes[found.probabilities.argmax(axis=1)].tolist() == found.labels.tolist()
    np.testing.assert_array_equal(found.confidence, found.probabilities.max(axis=1))


@pytest.mark.parametrize(
    "labels",
    [
        [7, None, None, 8],
        np.array([7, np.nan, np.nan, 8]),
        np.ma.masked_less([7, -1, -1, 8], 0),
        pandas.Series([8, 7], index=[3, 0]),
        pandas.Series([7, None, None, 8], dtype="Int64"),
        pandas.Series([7, None, None, 8], dtype="category"),
        pandas.DataFrame({"label": [7, 8], "node": [0, 3]}),
        pandas.DataFrame({"community": [7, 8], "Node ID": [0, 3]}),
        pandas.array([7, None, None, 8], "Int64"),
        pandas.Categorical([7, None, None, 8]),
        pyarrow.array([7, None, None, 8]),
        polars.LazyFrame({"y": [7, 8], "name": [0, 3]}),
        polars.Series([7, None, None, 8]),
        polars.DataFrame({"node": [0, 3], "label": [7, 8]}),
        {0: 7, 1: pandas.NA, 2: "", 3: 8},
    ],
)
def test_any_container(labels):
    found = gp.predict(PATH, labels)
    assert found.labels.tolist() == [7, 7, 8, 8]
    assert found.basis.tolist() == ["known", "graph", "graph", "known"]


@pytest.mark.parametrize("container", [list, np.array, pandas.Series, polars.Series])
def test_minus_one_is_ambiguous(container):
    labels = container([0, -1, -1, 1])
    with pytest.raises(ValueError, match="unknown=-1"):
        gp.predict(PATH, labels)
    assert gp.predict(PATH, labels, unknown=-1).labels.tolist() == [0, 0, 1, 1]
    assert gp.predict(PATH, labels, unknown=None).labels.tolist() == [0, -1, -1, 1]


@pytest.mark.parametrize("marker", [-1, np.nan])
def test_a_marker_that_numpy_has_made_text(marker):
    labels = np.array(["a", marker, marker, "b"])
    with pytest.raises(ValueError, match=f"unknown='{marker}'"):
        gp.predict(PATH, labels)
    for unknown in marker, str(marker):
        assert gp.predict(PATH, labels, unknown=unknown).labels.tolist() == [*"aabb"]


def test_column_i_of_the_probabilities_is_class_i():
    graph, labels = networkx.empty_graph(12), np.arange(12)
    for found in gp.predict(graph, labels), gp.predict(graph, labels, multi_label=True):
        assert found.classes.tolist() == found.probabilities.argmax(1).tolist() == [*range(12)]
    assert found["label"].tolist() == [*range(12)]
    assert (
        gp.predict(networkx.path_graph(13), dict(enumerate(labels))).explain(12)["label"][0] == 11
    )


def test_times_stay_times():
    days = pandas.date_range("2020-01-01", periods=4, unit="ns")
    edges = pandas.DataFrame({"source": days[:3], "target": days[1:]})
    found = gp.predict(edges, pandas.Series(days[:2], days[[0, 3]]))
    assert found.to_dict() == dict(zip(days, days[[0, 0, 1, 1]], strict=True))


def test_floating_keys_find_the_nodes_of_a_file(tmp_path):
    gp.Graph(PATH).write(tmp_path / "path.tsv")
    found = gp.predict(tmp_path / "path.tsv", pandas.Series(["a", "b"], [0.0, 3.0]))
    assert found.labels.tolist() == [*"aabb"]


@pytest.mark.parametrize("container", [np.array, list, sparse.csr_array, pandas.DataFrame])
def test_a_matrix_of_several_labels(container):
    matrix = container([[1, 0], [0, 0], [0, 0], [0, 1]])
    assert gp.predict(PATH, matrix, multi_label=True).to_dict() == {0: {0}, 1: {0}, 2: {1}, 3: {1}}
    with pytest.raises(ValueError, match="unknown=-1"):
        gp.predict(PATH, [0, -1, -1, 1], multi_label=True)


def test_an_array_keeps_its_type_and_its_positions():
    found = gp.predict(
        np.array([[3, 4], [0, 1]]), np.array([1, 9, 9, 2, 9, 9], np.uint8), unknown=9
    )
    assert found.nodes.tolist() == [0, 1, 2, 3, 4, 5] and found.labels.dtype == np.uint8
    assert found.labels[[1, 4]].tolist() == [1, 2]
    assert found.basis[[2, 5]].tolist() == ["prior", "prior"]


def test_a_label_adds_a_node_to_an_edge_list_and_leaves_the_graph_alone():
    graph = gp.Graph([("a", "b")])
    assert gp.predict(graph, {"a": 1, "z": 2}).to_dict() == {"a": 1, "b": 1, "z": 2}
    assert graph.node_count == 2


def test_nodes_may_be_tuples():
    found = gp.predict(networkx.grid_2d_graph(2, 6), {(0, 0): "west", (1, 5): "east"})
    assert (found[1, 1], found[0, 4]) == ("west", "east")


@pytest.mark.parametrize(
    "labels",
    [
        {0: {"x", "y"}, 3: "z"},
        [["x", "y"], None, [], ["z"]],
        pandas.Series(["x", "y", "z"], index=[0, 0, 3]),
    ],
)
def test_several_labels(labels):
    with pytest.raises((TypeError, ValueError), match="multi_label=True"):
        gp.predict(PATH, labels)
    sets = gp.predict(PATH, labels, multi_label=True).to_dict()
    assert sets == {0: {"x", "y"}, 1: {"x", "y"}, 2: {"z"}, 3: {"z"}}


@pytest.mark.parametrize(
    ("graph", "labels", "error", "words"),
    [
        (PATH, {}, ValueError, "no label"),
        (PATH, {"0": 1}, KeyError, "'0' is not in the graph, whose nodes are like 0"),
        (PATH, {0: 1, 4: 2}, KeyError, "4"),
        (PATH, [1, 2], ValueError, "2 labels for 4 nodes"),
        ([("a", "b")], {"A": 1}, KeyError, "like 'a'"),
        ([("a", "b")], [1, 2], ValueError, "not clear"),
        (networkx.Graph([(1, 0)]), [1, 2], ValueError, "not clear"),
        (networkx.Graph([(2, 1)]), [1, 2], ValueError, "not clear"),
        (networkx.Graph([("1", "0")]), [1, 2], ValueError, "not clear"),
        (networkx.Graph([(1.0, 0.0)]), [1, 2], ValueError, "not clear"),
        ([(1, 2), (2, 3)], pandas.Series([*"aab"]), ValueError, "index counts rows"),
        ([(0, 1)], {0: "a", "1": "b"}, KeyError, "but 1 is"),
        (PATH, list(enumerate("aabb")), ValueError, "dict.labels"),
        (PATH, 5, TypeError, "dict"),
    ],
)
def test_refusals(graph, labels, error, words):
    with pytest.raises(error, match=words):
        gp.predict(graph, labels)


def test_a_prediction_shows_itself_with_names_as_text(tmp_path):
    found = gp.predict(
        [("</script><b>", "b")], {"b": "<i>", "c": "0"}, report=tmp_path / "page.html"
    )
    found = pickle.loads(pickle.dumps(found))
    for page in found._repr_html_(), (tmp_path / "page.html").read_text():
        assert "<svg" in page and "&lt;/script&gt;&lt;b&gt;" in page and "<i>" not in page
    assert repr(found).split()[:6] == [
        "node",
        "label",
        "confidence",
        "basis",
        "</script><b>",
        "<i>",
    ]
    assert list(found.to_pandas(probabilities=True))[-1] == "p_<i>"


def test_a_named_index_does_not_take_the_place_of_a_column_of_nodes():
    edges = [(5, 6), (6, 7), (0, 1), (1, 5)]
    clear = pandas.DataFrame({"node": [5, 7], "team": ["a", "b"]}).rename_axis("row")
    result = gp.predict(edges, clear)
    assert result.nodes[result.basis == "known"].tolist() == [5, 7]
    unclear = pandas.DataFrame({"user": [5, 7], "label": ["a", "b"]}).rename_axis("id")
    with pytest.raises(ValueError, match="node_column="):
        gp.predict(edges, unclear)


def test_labels_find_their_side_as_in_a_command():
    ratings = pandas.DataFrame({"userId": [1, 1, 2], "movieId": [1, 2, 3]})
    genres = pandas.DataFrame({"movieId": [1, 3], "genre": ["war", "noir"]})
    found = gp.predict(ratings, genres, two_sided=True)
    assert (found["right:2"], found["left:2"]) == ("war", "noir")
