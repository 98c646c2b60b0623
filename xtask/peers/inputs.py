"""What xtask hands over, in each library's own form. Conversions are never timed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
from scipy import sparse

Files = Sequence[str]
Labels = npt.NDArray[np.int64]


def matrix(graph: Files) -> Any:
    """The symmetric adjacency matrix."""
    offsets = np.fromfile(graph[0], np.int64).astype(np.int32)
    targets = np.fromfile(graph[1], np.int32)
    weights = np.fromfile(graph[2], np.float64) if graph[2] else np.ones(len(targets))
    return sparse.csr_matrix((weights, targets, offsets), shape=(len(offsets) - 1,) * 2)


def labels(path: str) -> Labels:
    """A class for each node, and -1 where it is unknown."""
    return np.fromfile(path, np.int32).astype(np.int64)


def networkit_graph(graph: Files) -> Any:
    """The graph without its weights."""
    # The environment of the neural networks has no NetworKit.
    import networkit

    upper = sparse.triu(matrix(graph)).tocoo()
    result = networkit.Graph(upper.shape[0])
    result.addEdges((upper.row.astype(np.uint64), upper.col.astype(np.uint64)))
    result.indexEdges()
    return result
