"""Our Python package beside the peers, from the input that a user holds. Conversion is timed."""

from typing import Any

import numpy as np
from networkx import get_node_attributes
from networkx.algorithms import node_classification
from sklearn.semi_supervised import LabelSpreading

import classifiers
import inputs
from inputs import Files
from processes import timed

RUNS = 3


def package() -> Any:
    """It is installed after this process has started."""
    import graphpredict

    return graphpredict


def from_scipy(graph: Files, known: str) -> list[float]:
    """Our seconds, and those of `DiffusionClassifier`."""
    matrix, given = classifiers.matrix(tuple(graph)), inputs.labels(known)
    predict, peer = (
        package().predict,
        classifiers.prepared("DiffusionClassifier", tuple(graph), given),
    )
    ours = timed(lambda: predict(matrix, given, unknown=-1, threads=1), RUNS)
    return [ours[1], timed(peer, RUNS)[1]]


def from_networkx(graph: Files, known: str) -> list[float]:
    """Our seconds, and those of the faster of NetworkX's classifiers. Labels are attributes."""
    labelled, predict = classifiers.networkx_graph(tuple(graph)), package().predict
    consistency = classifiers.prepared(
        "local_and_global_consistency", tuple(graph), inputs.labels(known)
    )
    ours = timed(lambda: predict(labelled, get_node_attributes(labelled, "label"), threads=1), RUNS)
    peers = consistency, lambda: node_classification.harmonic_function(labelled)
    return [ours[1], min(timed(peer, RUNS)[1] for peer in peers)]


def estimators(features: str, known: str, truth: str) -> list[dict[str, float]]:
    """`GraphClassifier`, and `LabelSpreading` on a neighbour graph."""
    given, right = inputs.labels(known), inputs.labels(truth)
    rows = np.fromfile(features).reshape(len(given), -1)

    def score(model: Any) -> dict[str, float]:
        fitted, seconds = timed(lambda: model.fit(rows, given), RUNS)
        return {"accuracy": np.mean((fitted.transduction_ == right)[given < 0]), "seconds": seconds}

    return [score(package().GraphClassifier(n_jobs=1)), score(LabelSpreading(kernel="knn"))]
