"""The usual ways to rank nodes from seeds."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.stats import binom
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sknetwork.ranking import PageRank

import inputs
from inputs import Files

Sets = Sequence[Sequence[int]]


def marked(nodes: int, sets: Sets) -> Any:
    """A column of zeros and ones for each set."""
    marks = np.zeros((nodes, len(sets)))
    for column, members in enumerate(sets):
        marks[members, column] = 1
    return marks


def logistic(matrix: Any, seeds: Any) -> Any:
    """Regression on the rows of the adjacency matrix, like GenePlexus."""
    return np.column_stack(
        [LogisticRegression().fit(matrix, it).decision_function(matrix) for it in seeds.T]
    )


def precisions(graph: Files, seeds: Sets, hidden: Sets) -> dict[str, float]:
    """Each peer's mean average precision for the hidden members, among all nodes but the seeds."""
    matrix = inputs.matrix(graph).sign()
    given, wanted = (marked(matrix.shape[0], sets) for sets in (seeds, hidden))
    degrees = np.maximum(np.diff(matrix.indptr), 1)[:, None]

    def pagerank(restart: float, steps: int) -> Any:
        mass = given
        for _ in range(steps):
            mass = restart * given + (1 - restart) * (matrix @ (mass / degrees))
        return mass

    walked = pagerank(0.15, 50)
    scores = {
        "PageRank": walked,
        "Restart 0.7": pagerank(0.7, 15),
        "PageRank / degree": walked / degrees,
        "Enrichment": -binom.logsf(matrix @ given - 1, degrees, given.mean(axis=0)).clip(-1e300),
        "Logistic": logistic(matrix, given),
    }

    def mean(found: Any) -> float:
        columns = zip(wanted.T, found.T, given.T == 0, strict=True)
        return float(np.mean([average_precision_score(y[at], it[at]) for y, it, at in columns]))

    return {name: mean(found) for name, found in scores.items()}


def seconds(graph: Files, seeds: Sets, name: str) -> float:
    """The processor time that Logistic or scikit-network's PageRank takes for all sets."""
    matrix = inputs.matrix(graph)
    given = marked(matrix.shape[0], seeds)
    start = time.process_time()
    if name == "Logistic":
        logistic(matrix, given)
    else:
        for weights in given.T:
            PageRank().fit_predict(matrix, weights=weights)
    return time.process_time() - start
