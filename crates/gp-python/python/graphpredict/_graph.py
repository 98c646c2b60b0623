"""The graph that every function works on."""

import os
from typing import Any

import numpy as np

from . import _core, _sources
from ._arguments import Array, Job, Path, ids, job
from ._nodes import Nodes
from ._table import Table


class Graph:
    """An undirected graph with named nodes. Make one to convert your data only once.

    Args:
        data: A SciPy sparse matrix or a square array; a NetworkX or igraph graph; a pandas,
            Polars or Arrow table, an array or a list with a row of two nodes, and perhaps a weight,
            for each edge; or the path of a file in any format that the command line reads.
        source: The column of one end, if its name does not show it.
        target: The column of the other end.
        weight: The column or the edge attribute of the weights.
        unweighted: Whether to ignore the weights.
        weights_are: "similarities" (larger is closer), or "distances".
        repeats: What a pair that is listed more than once weighs: "max", "sum" or "mean".
        header: Whether a file's first row is a header, if its text does not show it.
        encoding: That of a file which is not UTF-8 and has no byte-order mark.
        two_sided: Whether a file's sources and targets are different nodes even when named alike.
        name_attribute: The node attribute of a file that names its nodes.
        label_attribute: The node attribute of a file to read into `labels`.
        threads: How many threads convert it; all cores by default.

    Attributes:
        labels: Each node's value of `label_attribute`.
    """

    def __init__(
        self,
        data: Any,
        *,
        source: Any = None,
        target: Any = None,
        weight: Any = None,
        unweighted: bool = False,
        weights_are: str | None = None,
        repeats: str = "max",
        header: bool | None = None,
        encoding: str | None = None,
        two_sided: bool = False,
        name_attribute: str | None = None,
        label_attribute: str | None = None,
        threads: int | None = None,
    ) -> None:
        reading = _sources.Reading(
            *(source, target, weight, unweighted, weights_are, repeats),
            *(header, encoding, two_sided, name_attribute, label_attribute),
        )
        self.labels: dict[Any, Any] = {}
        if isinstance(data, str | os.PathLike):
            made, self.labels = _sources.from_file(data, reading, job(0, threads))
        elif isinstance(data, Graph):
            made, self.labels = data._read_again(reading, job(0, threads)), dict(data.labels)
        else:
            made = _sources.convert(data, reading, job(0, threads))
        self._core, self._nodes = made

    @classmethod
    def _of(cls, core: _core.Graph, nodes: Nodes) -> "Graph":
        graph = cls.__new__(cls)
        graph._core, graph._nodes, graph.labels = core, nodes, {}
        return graph

    @property
    def nodes(self) -> Array:
        """The nodes, in the order of every result's rows."""
        view = self._nodes.values.view()
        view.flags.writeable = False
        return view

    @property
    def node_count(self) -> int:
        """The number of nodes."""
        return len(self._nodes)

    @property
    def edge_count(self) -> int:
        """The number of edges, after merging repeats and dropping loops."""
        return self._core.edge_count

    def edges(self) -> Table:
        """Each edge once, in the columns `source`, `target` and `weight`."""
        sources, targets, weights = self._core.edges()
        return Table(source=self.nodes[sources], target=self.nodes[targets], weight=weights)

    def to_scipy(self) -> Any:
        """The symmetric adjacency matrix, with its rows in the order of `nodes`."""
        from scipy import sparse

        offsets, targets, weights = self._core.matrix()
        entries = np.ones(len(targets)) if weights is None else weights
        return sparse.csr_array((entries, targets, offsets), shape=(self.node_count,) * 2)

    def write(self, path: Path, *, threads: int | None = None) -> None:
        """Writes the graph as .tsv, .csv, .mtx, .graphml, .gexf or .parquet, whole or not at all."""
        names = None if self._nodes.are_numbered else self._texts()
        _core.write_graph(self._core, names, os.fspath(path), job(0, threads))

    def __repr__(self) -> str:
        return f"<Graph of {self.node_count:,} nodes and {self.edge_count:,} edges>"

    def __getstate__(self) -> tuple[Any, ...]:
        return self._core.matrix(), self._nodes, self.labels

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        (offsets, targets, weights), self._nodes, self.labels = state
        self._core = _core.from_matrix(offsets, targets, weights, {}, job(0, None))

    def _read_again(self, reading: _sources.Reading, job: Job) -> _sources.Made:
        reading.allow("a Graph")
        sources, targets, weights = self._core.edges()
        ends = _sources.interleaved(sources, targets)
        return _sources.from_ends(ends, self._nodes, weights, reading, job)

    def _texts(self) -> list[str]:
        return list(map(str, self.nodes.tolist()))

    def _extended(self, added: Array) -> "Graph":
        if len(added) == 0:
            return self
        return Graph._of(self._core.with_isolated_nodes(len(added)), self._nodes.extended(added))

    def _numbered(self, numbers: Array, count: int, job: Job) -> "Graph":
        """The same edges on the nodes `range(count)`, given the number of each present node."""
        sources, targets, weights = self._core.edges()
        ends = ids(numbers[_sources.interleaved(sources, targets)])
        return Graph._of(_core.from_edges(count, ends, weights, {}, job), Nodes.numbered(count))
