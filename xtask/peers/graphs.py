"""The peers' file readers and spanning trees."""

import math

import networkit
from scipy import sparse
from scipy.sparse import csgraph

import inputs
from inputs import Files
from processes import timed

networkit.setNumberOfThreads(1)


def read_edge_list(path: str, edges: int, runs: int) -> float:
    """NetworKit's time to read a tab-separated file, whose header it takes for a comment."""
    reader = networkit.graphio.EdgeListReader("\t", 0, commentPrefix="s")
    graph, seconds = timed(lambda: reader.read(path), runs)
    assert graph.numberOfEdges() - graph.numberOfSelfLoops() == edges
    return seconds


def random_tree(graph: Files, runs: int) -> float:
    """NetworKit's time for one more tree in ApproxSpanningEdge, which leaves out its set-up."""
    converted = inputs.networkit_graph(graph)
    size = math.log(2 * converted.numberOfEdges() * converted.numberOfNodes())

    def seconds_for(trees: int) -> float:
        # It draws ceil(size / (2 eps^2)) trees.
        eps = math.sqrt(size / (2 * (trees - 0.5)))
        estimator = networkit.centrality.ApproxSpanningEdge
        return min(timed(estimator(converted, eps).run)[1] for _ in range(runs))

    few, many = 2, 26
    return (seconds_for(many) - seconds_for(few)) / (many - few)


def minimum_tree(graph: Files, runs: int) -> tuple[float, float]:
    """SciPy's time for the tree of least resistance, given each edge once, and that resistance."""
    resistances = sparse.triu(inputs.matrix(graph), format="csr")
    resistances.data = 1 / resistances.data
    tree, seconds = timed(lambda: csgraph.minimum_spanning_tree(resistances), runs)
    return seconds, float(tree.sum())
