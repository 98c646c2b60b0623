"""Each feature through our Python package, and its peer or baseline."""

import functools
import os
from collections.abc import Callable, Sequence
from typing import Any

import graphlearning
import igraph
import networkit
import networkx
import numpy as np
import pandas
import pyarrow.csv
from scipy import sparse
from scipy.sparse import csgraph, linalg
from sklearn.neighbors import kneighbors_graph
from sknetwork.classification import DiffusionClassifier
from sknetwork.ranking import PageRank
from sknetwork.visualization import visualize_graph

import classifiers
import graphs
import inputs
import laplacians
from package import package
from processes import timed

COLUMNS = 64
PATIENCE = 1.0
TREES = 17
DRAWN_NODES = 4000
random_tree = functools.cache(graphs.random_tree)


def save_rows(path: str, rows: int) -> None:
    """Clusters around a sheet of twelve dimensions."""
    random = np.random.default_rng(1)
    places = random.normal(size=(rows, 12)) + 2 * random.normal(size=(50, 12))[np.arange(rows) % 50]
    np.save(path, np.tanh(places @ random.normal(size=(12, COLUMNS)) / 8).astype(np.float32))


def read_with_pandas(path: str, nodes: int) -> Any:
    source, target = pandas.read_csv(path, sep="\t").to_numpy().T
    half = sparse.csr_matrix((np.ones(len(source)), (source, target)), shape=(nodes, nodes))
    return half.maximum(half.T)


def one_round(matrix: Any, known: Any) -> Any:
    nodes, library = np.flatnonzero(known >= 0), graphlearning.active_learning
    model = graphlearning.ssl.laplace(matrix)
    return library.active_learner(model, library.unc_sampling, nodes, known[nodes]).select_queries(
        20
    )


def solve_each(matrix: Any, sides: Any) -> Any:
    """Conjugate gradients for each column, to our tolerance."""
    jacobi = sparse.diags(1 / matrix.diagonal())
    return [linalg.cg(matrix, side, rtol=laplacians.TOLERANCE, M=jacobi)[0] for side in sides.T]


def one_hot(known: Any) -> Any:
    return (known[:, None] == np.arange(known.max() + 1)).astype(float)


def tikhonov(matrix: Any, known: Any) -> Any:
    system = csgraph.laplacian(matrix) + sparse.diags((known >= 0).astype(float))
    return np.argmax(solve_each(system.tocsr(), one_hot(known)), axis=0)


def interpolate(matrix: Any, known: Any) -> Any:
    rows = csgraph.laplacian(matrix).tocsr()[known < 0]
    return solve_each(rows[:, known < 0], -(rows @ known.clip(0))[:, None])


def write_with_arrow(matrix: Any, path: str) -> None:
    edges = sparse.triu(matrix)
    table = pyarrow.table({"source": edges.row, "target": edges.col})
    pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(delimiter="\t"))


def draw(matrix: Any, known: Any) -> Any:
    """A picture of as many nodes as ours has."""
    labels = DiffusionClassifier().fit_predict(matrix, known)
    drawn = csgraph.breadth_first_order(matrix, 0, return_predecessors=False)[:DRAWN_NODES]
    part = matrix[drawn][:, drawn]
    edges = sparse.triu(part)
    layout = igraph.Graph(len(drawn), np.column_stack((edges.row, edges.col))).layout("fr")
    return visualize_graph(part, np.array(layout.coords), labels=labels[drawn])


def race(feature: str, case: Sequence[Any], runs: int) -> tuple[float, str, float]:
    """Our seconds, the peer's name, and its seconds."""
    graph, path, rows = tuple(case[0]), case[3], np.load(case[4])
    matrix, known, truth = classifiers.matrix(graph), inputs.labels(case[1]), inputs.labels(case[2])
    gp, sets = package(), {int(node): {int(known[node])} for node in np.flatnonzero(known >= 0)}

    halves, numbers = np.where(known < 0, -1, known % 2), np.where(known < 0, np.nan, known)
    copy, page = (os.path.splitext(path)[0] + ending for ending in (".copy.tsv", ".html"))

    def seconds(work: Callable[[], Any]) -> float:
        return timed(work, runs, PATIENCE)[1]

    def classifier(name: str, labels: Any = known) -> float:
        return seconds(classifiers.prepared(name, graph, labels))

    def predict(method: str) -> Any:
        return gp.predict(matrix, known, method, unknown=-1, threads=1)

    def walk() -> float:
        converted = classifiers.networkx_graph(graph)
        return seconds(lambda: list(networkx.dfs_edges(converted, 0)))

    def spanning_edges() -> float:
        estimator = networkit.centrality.ApproxSpanningEdge(inputs.networkit_graph(graph), 0.3)
        return timed(estimator.run)[1]

    def on_trees() -> float:
        tree = csgraph.breadth_first_tree(matrix, 0)
        tree = sparse.csr_matrix(tree + tree.T)
        labelling = seconds(lambda: DiffusionClassifier().fit_predict(tree, known))
        return TREES * (random_tree(graph, runs) + labelling)

    def maximum_flow() -> float:
        return min(map(seconds, laplacians.flows(matrix, halves).values()))

    diffusion = "DiffusionClassifier"
    entries: dict[str, tuple[Callable[[], Any], str, Callable[[], float]]] = {
        "read": (
            lambda: gp.Graph(path, threads=1),
            "pandas, to CSR",
            lambda: seconds(lambda: read_with_pandas(path, len(known))),
        ),
        "auto": (lambda: predict("auto"), diffusion, lambda: classifier(diffusion)),
        "wta": (
            lambda: predict("wta"),
            "17 trees of NetworKit",
            lambda: TREES * random_tree(graph, runs),
        ),
        **{
            method: (functools.partial(predict, method), "17 trees, each diffused", on_trees)
            for method in ("shazoo", "treeopt", "gpa", "pred")
        },
        "omv": (
            lambda: predict("omv"),
            "SciPy's product",
            lambda: seconds(lambda: (matrix @ one_hot(known)).argmax(axis=1)),
        ),
        "mincut": (
            lambda: gp.predict(matrix, halves, "mincut", unknown=-1, threads=1),
            "SciPy or igraph",
            maximum_flow,
        ),
        "tikhonov": (
            lambda: predict("tikhonov"),
            "SciPy's CG",
            lambda: seconds(lambda: tikhonov(matrix, known)),
        ),
        "numeric": (
            lambda: gp.predict(matrix, numbers, numeric=True, threads=1),
            "SciPy's CG",
            lambda: seconds(lambda: interpolate(matrix, known)),
        ),
        "report": (
            lambda: gp.predict(matrix, known, unknown=-1, report=page, threads=1),
            "scikit-network, igraph",
            lambda: seconds(lambda: draw(matrix, known)),
        ),
        "convert": (
            lambda: gp.Graph(matrix, threads=1).write(copy, threads=1),
            "PyArrow",
            lambda: seconds(lambda: write_with_arrow(matrix, copy)),
        ),
        "harmonic": (lambda: predict("harmonic"), "GraphLearning", lambda: classifier("laplace")),
        "poisson": (lambda: predict("poisson"), "GraphLearning", lambda: classifier("poisson")),
        "spreading": (
            lambda: predict("spreading"),
            "NetworkX",
            lambda: classifier("local_and_global_consistency"),
        ),
        "multi-label": (
            lambda: gp.predict(matrix, sets, multi_label=True, threads=1),
            f"10 of {diffusion}",
            lambda: 10 * classifier(diffusion, np.where(known < 0, -1, known == 0)),
        ),
        "explain": (
            lambda: predict("auto").explain(0),
            f"{diffusion}, PageRank",
            lambda: classifier(diffusion) + seconds(lambda: PageRank().fit(matrix, {0: 1})),
        ),
        "evaluate": (
            lambda: gp.evaluate(matrix, truth, threads=1),
            f"5 of {diffusion}",
            lambda: 5 * classifier(diffusion),
        ),
        "select": (
            lambda: gp.select(matrix, 20, known, unknown=-1, threads=1),
            "GraphLearning",
            lambda: seconds(lambda: one_round(matrix, known)),
        ),
        "audit": (
            lambda: gp.audit(matrix, known, unknown=-1, threads=1),
            f"5 of {diffusion}",
            lambda: 5 * classifier(diffusion),
        ),
        "online": (
            lambda: gp.online(matrix, truth, threads=1),
            "NetworkX's depth-first walk",
            walk,
        ),
        "explore": (
            lambda: gp.explore(matrix, truth, 0, threads=1),
            "NetworkX's depth-first walk",
            walk,
        ),
        "resistance": (
            lambda: gp.resistance(matrix, epsilon=0.3, threads=1),
            "NetworKit",
            spanning_edges,
        ),
        "random tree": (
            lambda: gp.tree(matrix, threads=1),
            "NetworKit",
            lambda: random_tree(graph, runs),
        ),
        "minimum tree": (
            lambda: gp.tree(matrix, "min-resistance", threads=1),
            "SciPy",
            lambda: seconds(lambda: csgraph.minimum_spanning_tree(matrix)),
        ),
        "knn": (
            lambda: gp.knn(rows, threads=1),
            "scikit-learn",
            lambda: seconds(lambda: kneighbors_graph(rows, 10, mode="distance")),
        ),
    }
    ours, peer, theirs = entries[feature]
    return timed(ours, runs)[1], peer, theirs()
