"""The graph that every function works on."""

import os
from typing import Any

import numpy as np

from . import _core
from ._anndata import graph_of, is_anndata
from ._arguments import Array, Job, Path, array_of, is_path, job
from ._captions import Captions, captions_of, check_captions, node_attribute
from ._nodes import Nodes
from ._options import refuse, taken, with_options
from ._sources import Reader
from ._table import Table


class Graph:
    """An undirected graph with named nodes. Make one to convert your data only once.

    Attributes:
        labels: Each node's value of `label_attribute`.
    """

    _captions: Captions = None

    @with_options("graph", label_attribute=None, caption=None, threads=None)
    def __init__(self, data: Any, **options: Any) -> None:
        """Converts `data`.

        Args:
            data: A sparse matrix or a square array; a NetworkX, igraph, PyTorch Geometric or OGB
                graph; an AnnData; a table, an array or a list with a row of two nodes, and perhaps
                a weight, for each edge; or the path of a file.
            weight: Also an array with a weight for each edge.
            label_attribute: The node attribute of a file to read into `labels`.
            caption: The node attribute by which pictures call the nodes.
            threads: How many threads convert it; all cores by default.
        """
        self._read(data, options, caption := options.pop("caption", None))
        check_captions(caption, self._captions)

    def _read(self, data: Any, options: dict[str, Any], caption: Any) -> "Graph":
        reader = Reader(taken(options, "graph"), job(0, options.pop("threads", None)))
        if (attribute := options.pop("label_attribute", None)) is not None:
            reader.options["label_attribute"] = attribute
        self.labels: dict[Any, Any] = {}
        self._core: _core.Graph
        self._nodes: Nodes
        captions = None if caption is None else node_attribute(data, caption)
        if is_anndata(data):
            self._core, self._nodes = graph_of(data, options, reader)
        elif isinstance(data, Graph):
            reader.allow("a Graph")
            *ends, weights = data._core.edges()
            self._core, self._nodes = reader.ends(ends, data._nodes, weights)
            self.labels, self._captions = dict(data.labels), data._captions
        elif is_path(data):
            reading = {**reader.options, "caption": caption}
            self._core, names, labels, captions = _core.read_graph(data, reading, reader.job)
            self._nodes = Nodes(names, is_open=True, are_text=True)
            self.labels = {names[node]: label for node, label in labels}
        else:
            self._core, self._nodes = reader.convert(data)
        refuse(options, "Graph()")
        self._captions = captions_of(self.nodes, captions) or self._captions
        return self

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
        """Writes the graph as .tsv, .csv, .xlsx, .parquet, .mtx, .graphml or .gexf."""
        names = None if self._nodes.are_numbered else self._texts()
        _core.write_graph(self._core, names, os.fspath(path), job(0, threads))

    def __repr__(self) -> str:
        return f"<Graph of {self.node_count:,} nodes and {self.edge_count:,} edges>"

    def __getstate__(self) -> tuple[Any, ...]:
        return self._core.matrix(), self._nodes, self.labels, self._captions

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        (offsets, targets, weights), self._nodes, self.labels = state[:3]
        # A pickle of release 0.1.0 has no captions.
        self._captions = state[3] if len(state) > 3 else None
        self._core = _core.from_matrix(offsets, targets, weights, {}, job(0, None))

    def _texts(self) -> list[str]:
        return list(map(str, self.nodes.tolist()))

    def _extended(self, added: Any) -> "Graph":
        if len(added) == 0:
            return self
        nodes = self._nodes.extended(array_of(added).tolist())
        return Graph._of(self._core.with_isolated_nodes(len(added)), nodes)

    def _with(self, keys: Array) -> tuple["Graph", Array]:
        """The graph with the nodes that `keys` add, and the number of each key."""
        numbers = self._nodes.find(keys)
        added = dict.fromkeys(map(self._nodes.key, keys[numbers < 0].tolist()))
        if any(map(_core.is_missing, keys[numbers < 0])):
            raise ValueError("a label lacks its node")
        graph = self._extended(added)
        return graph, graph._nodes.find(keys) if added else numbers

    def _in_positions(self, count: int, is_listed: bool, job: Job) -> "Graph":
        """The graph in which entry `i` of `count` labels belongs to node number `i`."""
        if self._nodes.are_numbered and count == self.node_count:
            return self
        numbers = self._nodes.as_integers()
        if self._nodes.is_open and numbers is not None and numbers.max(initial=-1) < count:
            if count == self.node_count and (np.diff(numbers) == 1).all():
                return self
            *ends, weights = self._core.edges()
            reader, ends = Reader({}, job), [numbers[it] for it in ends]
            return Graph._of(*reader.ends(ends, Nodes.numbered(count), weights))
        if count != self.node_count:
            raise ValueError(
                f"there are {count:,} labels for {self.node_count:,} nodes; give one for each "
                "node, or a dict from node to label"
            )
        is_shuffled = numbers is not None and (numbers[1:] < numbers[:-1]).any()
        if is_listed or (is_shuffled and np.ptp(numbers) < count):  # type: ignore[arg-type]
            raise ValueError(
                "it is not clear which label belongs to which node; give a dict from node to label"
            )
        return self
