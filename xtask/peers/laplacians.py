"""The peers' resistances, Laplacian solvers, classic predictors and maximum flows."""

import functools
import math
from collections.abc import Callable
from typing import Any

import graphlearning
import igraph
import networkit
import networkx
import numpy as np
import pyamg
from networkx.algorithms import node_classification
from scipy import sparse
from scipy.sparse import csgraph, linalg

import inputs
from inputs import Files, Labels
from processes import isolated, timed

networkit.setNumberOfThreads(1)

RUNS = 3
TOLERANCE = 1e-8


def race(
    entrants: dict[str, Callable[[], Any]], is_right: Callable[[Any], bool], cap: float
) -> tuple[str, float]:
    """The fastest entrant with a right answer, and its time.

    Each gets `RUNS` runs, and is stopped once they are sure to average over `cap` seconds, or to
    lose clearly. If none finishes, the time is the cap.
    """

    def trial(work: Callable[[], Any]) -> float:
        answer, seconds = timed(work, RUNS)
        return seconds if is_right(answer) else math.inf

    winner, best = "none within the cap", cap
    for name, work in entrants.items():
        seconds = isolated(functools.partial(trial, work), RUNS * min(cap, 1.5 * best) + 0.5)
        if seconds is not None and seconds < best:
            winner, best = name, seconds
    return winner, best


def spanning_edges(
    graph: Files, epsilon: float, edges: list[list[int]], seed: int, runs: int
) -> tuple[Any, float]:
    """NetworKit's estimates for some edges, and its time for all."""
    converted = inputs.networkit_graph(graph)
    seconds = math.inf
    for _ in range(runs):
        networkit.setSeed(seed, False)
        estimator = networkit.centrality.ApproxSpanningEdge(converted, epsilon)
        seconds = min(seconds, timed(estimator.run)[1])
    scores = estimator.scores()
    return [scores[converted.edgeId(a, b)] for a, b in edges], seconds


def solve(graph: Files, currents: str, cap: float) -> tuple[str, float]:
    """The fastest solver of a Laplacian system. Forming the Laplacian is not timed."""
    adjacency, b = inputs.matrix(graph), np.fromfile(currents)
    matrix = sparse.csr_matrix(csgraph.laplacian(adjacency))
    free = np.ones(len(b), bool)
    free[np.unique(csgraph.connected_components(adjacency)[1], return_index=True)[1]] = False
    grounded_rows = matrix[free][:, free]
    grounded = grounded_rows.tocsc()

    def scaled() -> Any:
        inverse = 1 / np.maximum(matrix.diagonal(), 1e-300)
        jacobi = linalg.LinearOperator(matrix.shape, lambda r: inverse * r, dtype=float)
        return linalg.cg(matrix, b, rtol=TOLERANCE, M=jacobi)[0]

    def factored() -> Any:
        x = np.zeros(len(b))
        symmetric = {"SymmetricMode": True}
        x[free] = linalg.splu(grounded, "MMD_AT_PLUS_A", 0.0, options=symmetric).solve(b[free])
        return x

    def multigrid(build: Any) -> Callable[[], Any]:
        # On the singular matrix, PyAMG's conjugate gradients can break down.
        def work() -> Any:
            x = np.zeros(len(b))
            x[free] = build(grounded_rows).solve(b[free], tol=TOLERANCE, accel="cg")
            return x

        return work

    entrants = {
        "SciPy CG, Jacobi": scaled,
        "PyAMG Ruge-Stuben": multigrid(pyamg.ruge_stuben_solver),
        "PyAMG aggregation": multigrid(pyamg.smoothed_aggregation_solver),
        "SciPy CG": lambda: linalg.cg(matrix, b, rtol=TOLERANCE)[0],
        "SciPy LU": factored,
    }
    limit = 2 * TOLERANCE * np.linalg.norm(b)
    return race(entrants, lambda x: bool(np.linalg.norm((matrix @ x - b)[free]) <= limit), cap)


def learn(name: str, graph: Files, known: str) -> tuple[float, float]:
    """GraphLearning's time with its defaults, and the relative residual of its worst class."""
    adjacency, given = inputs.matrix(graph), inputs.labels(known)
    nodes = np.flatnonzero(given >= 0)
    model = getattr(graphlearning.ssl, name)(adjacency)
    scores, seconds = timed(lambda: model.fit(nodes, given[nodes]), RUNS)

    matrix = sparse.csr_matrix(csgraph.laplacian(adjacency))
    sides = np.zeros_like(scores)
    sides[nodes, given[nodes]] = 1
    if name == "poisson":
        sides[nodes] -= sides[nodes].mean(axis=0)
        residuals = sides - matrix @ scores
    else:
        sides, residuals = (matrix @ sides)[given < 0], (matrix @ scores)[given < 0]
    return seconds, float(np.max(np.linalg.norm(residuals, axis=0) / np.linalg.norm(sides, axis=0)))


def poisson_labels(graph: Files, known: str) -> Any:
    """GraphLearning's labels at a tolerance that settles them."""
    given = inputs.labels(known)
    nodes = np.flatnonzero(given >= 0)
    model = graphlearning.ssl.poisson(inputs.matrix(graph), tol=TOLERANCE)
    return model.fit_predict(nodes, given[nodes]).tolist()


def spread(graph: Files, known: str, steps: int, runs: int) -> tuple[Any, float]:
    """NetworkX's labels after so many steps, and its time."""
    labelled, given = networkx.from_scipy_sparse_array(inputs.matrix(graph)), inputs.labels(known)
    classes = {int(node): int(given[node]) for node in np.flatnonzero(given >= 0)}
    networkx.set_node_attributes(labelled, classes, "label")
    method = node_classification.local_and_global_consistency
    return timed(lambda: method(labelled, max_iter=steps), runs)


def flows(matrix: Any, given: Labels) -> dict[str, Callable[[], Any]]:
    """The ways to the greatest flow between classes 0 and 1, once each is merged into a node."""
    edges = matrix.tocoo()
    source, sink = len(given), len(given) + 1
    merged = np.where(given < 0, np.arange(source), source + given)
    rows, columns = merged[edges.row], merged[edges.col]
    apart = rows != columns
    entries = (edges.data[apart].astype(np.int32), (rows[apart], columns[apart]))
    network = sparse.csr_matrix(entries, shape=(sink + 1, sink + 1))
    upper = sparse.triu(network).tocoo()
    converted = igraph.Graph(sink + 1, np.column_stack((upper.row, upper.col)))
    capacities = upper.data.astype(float).tolist()
    return {
        "SciPy": lambda: csgraph.maximum_flow(network, source, sink).flow_value,
        "igraph": lambda: converted.maxflow_value(source, sink, capacities),
    }


def maximum_flow(graph: Files, known: str, value: float, cap: float) -> tuple[str, float]:
    """The faster of the `flows` to find `value`."""

    def is_right(found: float) -> bool:
        assert found == value, f"the peer's flow is {found}, and our cut {value}"
        return True

    return race(flows(inputs.matrix(graph), inputs.labels(known)), is_right, cap)
