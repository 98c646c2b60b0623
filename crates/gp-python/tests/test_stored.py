"""What released versions wrote still opens. `GRAPHPREDICT_STORED` has a folder for each."""

import itertools
import os
import pickle
from pathlib import Path

import pytest

import graphpredict as gp

STORED = os.environ.get("GRAPHPREDICT_STORED")
FILES = sorted(Path(STORED).glob("*/*")) if STORED else []
NODES = ["ann", "bo", "=cy", "007", "Dée Lee"]


def check_graph(graph):
    edges = {frozenset((row.source, row.target)): row.weight for row in graph.edges()}
    pairs = map(frozenset, itertools.pairwise(NODES))
    assert edges == dict(zip(pairs, [2, 0.5, 1, 3], strict=True))
    assert set(graph.nodes) - {"lone"} == set(NODES)


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_it_opens_whole(path, tmp_path):
    stored = pickle.loads(path.read_bytes()) if path.suffix == ".pickle" else path
    if path.stem == "graph":
        check_graph(graph := gp.Graph(stored))
        assert ("lone" in graph.nodes.tolist()) == (path.suffix != ".pickle")
    elif path.stem == "predicted":
        graph = path.with_name("graph.tsv") if path.suffix == ".csv" else path
        labels = {"labels": path} if path.suffix == ".csv" else {"label_attribute": "label"}
        found = gp.predict(graph, **labels)
        assert found.nodes[found.basis == "known"].tolist() == ["ann", "Dée Lee"]
        assert (found["ann"], found["Dée Lee"]) == ("red", "blue")
    elif path.stem == "prediction":
        assert stored.to_dict() == dict(zip(NODES, ["red"] * 2 + ["blue"] * 3, strict=True))
        assert stored.to_pandas(probabilities=True).shape == (5, 6)
        assert stored.explain("bo")["node"][0] == "ann" and "<svg" in stored._repr_html_()
        stored.report(tmp_path / "page.html")
    else:
        assert stored.predict([[1.5], [11.5]]).tolist() == [0, 1]
