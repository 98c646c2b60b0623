"""The peers' node classifiers, each with its default settings."""

import functools
import math
import sys
from collections.abc import Callable, Sequence
from typing import Any
from unittest import mock

import graphlearning
import networkx
import numpy as np
from networkx.algorithms import node_classification
from scipy import sparse
from scipy.sparse import csgraph
from sknetwork import classification

import inputs
from inputs import Files, Labels
from processes import isolated, timed

SKNETWORK = ["DiffusionClassifier", "PageRankClassifier", "Propagation"]
NETWORKX = ["harmonic_function", "local_and_global_consistency"]
GRAPHLEARNING = ["laplace", "poisson"]
CAP_SECONDS = 3

# A system without a solution has none for other labels either, so it is tried once a graph.
diverged: set[tuple[str, Files]] = set()

matrix = functools.lru_cache(maxsize=1)(inputs.matrix)


@functools.lru_cache(maxsize=1)
def networkx_graph(graph: Files) -> Any:
    return networkx.from_scipy_sparse_array(matrix(graph))


def harmonic_function(labelled: Any) -> Any:
    """NetworkX's own, but for how SciPy zeroes the rows of the known nodes.

    That assignment builds a dense block of known nodes by all nodes, which takes most of a minute
    on the larger graphs. Emptying the rows gives the same labels; this peer's time is not reported.
    """

    def empty_rows(table: Any, rows: Labels, value: float) -> None:
        assert value == 0
        for row in rows:
            table.rows[row], table.data[row] = [], []

    with mock.patch.object(sparse.lil_array, "__setitem__", empty_rows):
        return node_classification.harmonic_function(labelled)


def prepared(name: str, graph: Files, known: Labels) -> Callable[[], Any]:
    """The classifier's whole job, on input that is already in its own form."""
    adjacency = matrix(graph)
    nodes = np.flatnonzero(known >= 0)
    if name in SKNETWORK:
        return lambda: getattr(classification, name)().fit_predict(adjacency, known)
    if name in GRAPHLEARNING:
        return lambda: getattr(graphlearning.ssl, name)(adjacency).fit_predict(nodes, known[nodes])
    labelled = networkx_graph(graph)
    for _, attributes in labelled.nodes(data=True):
        attributes.clear()
    networkx.set_node_attributes(labelled, {int(v): int(known[v]) for v in nodes}, "label")
    if name == "harmonic_function":
        return lambda: harmonic_function(labelled)
    return lambda: node_classification.local_and_global_consistency(labelled)


def time_cap(name: str, graph: Files) -> float:
    """Only the classifiers that can crash or never converge have one."""
    # Propagation's kernel checks no index and has no step limit. Poisson's system has no solution
    # on a disconnected graph, where it takes 100,000 steps to return noise.
    diverges = name == "poisson" and csgraph.connected_components(matrix(graph))[0] > 1
    return CAP_SECONDS if name == "Propagation" or diverges else math.inf


def score(
    graph: Files,
    known: str,
    truth: str,
    names: Sequence[str] = (*SKNETWORK, *NETWORKX, *GRAPHLEARNING),
    runs: int = 1,
) -> dict[str, dict[str, float]]:
    """Each classifier's accuracy on the hidden nodes, and its time. No label counts as wrong."""
    given, right = inputs.labels(known), inputs.labels(truth)
    hidden = (right >= 0) & (given < 0)
    results = {}
    for name in names:
        work = functools.partial(timed, prepared(name, tuple(graph), given), runs)
        seconds = time_cap(name, tuple(graph))
        outcome = None
        if (name, tuple(graph)) not in diverged:
            outcome = work() if math.isinf(seconds) else isolated(work, runs * seconds)
            if outcome is None:
                print(f"{name} gave no answer in {seconds} s a run", file=sys.stderr)
        if outcome is None and name == "poisson":
            diverged.add((name, tuple(graph)))
        predicted, seconds = outcome or (given, seconds)
        accuracy = np.mean(np.asarray(predicted)[hidden] == right[hidden])
        results[name] = {"accuracy": float(accuracy), "seconds": seconds}
    return results
