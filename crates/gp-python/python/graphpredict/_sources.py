"""From other libraries' graphs to ours."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._arguments import Array, Job, array_of, factorise, ids, library_of
from ._frames import Columns, columns_of, factorised, is_numeric, named_levels, values_of
from ._nodes import Nodes, in_order, number_ends
from ._options import given

Made: TypeAlias = tuple[_core.Graph, Nodes]


@dataclass(frozen=True)
class Reading:
    """The keywords of `Graph`."""

    source: str | None
    target: str | None
    weight: str | None
    unweighted: bool
    weights_are: str | None
    repeats: str
    header: bool | None
    encoding: str | None
    two_sided: bool
    name_attribute: str | None
    label_attribute: str | None

    def keywords(self) -> "_core.Keywords":
        return given(vars(self), "graph", "labels")

    def allow(self, what: str, *names: str) -> None:
        """Refuses the keywords that would have no effect on `what`."""
        for name, value in vars(self).items():
            if value and name not in ("unweighted", "weights_are", "repeats", *names):
                raise TypeError(f"{name}= has no meaning for {what}")

    def checked(self, numbers: Any, name: str = "") -> Any:
        """The column that is to be the weight, unless it looks like times or a flag."""
        if not self.unweighted and is_numeric(numbers):
            numbers = as_floats(numbers)
            _core.check_weights(name, numbers, self.keywords())
        return numbers

    def weights(self, numbers: Any, ends: Array | None = None) -> Array | None:
        if self.unweighted or (numbers is None and self.weights_are != "distances"):
            return None
        if numbers is None:
            raise ValueError("the edges have no numbers to take as distances")
        weights = as_floats(numbers)
        if self.weights_are != "distances":
            return weights
        if ends is not None:
            weights = np.where(ends[::2] == ends[1::2], 1.0, weights)
        if not (np.isfinite(weights) & (weights > 0)).all():
            raise ValueError("every distance between two nodes must be positive and finite")
        return 1 / weights


def as_floats(numbers: Any) -> Array:
    try:
        return np.require(np.asarray(numbers), float, ["C", "A"])
    except (TypeError, ValueError) as error:
        raise ValueError(f"a weight is not a number: {error}") from None


def convert(data: Any, reading: Reading, job: Job) -> Made:
    library = library_of(data)
    if library == "scipy":
        return from_matrix(data, reading, job)
    if library == "networkx":
        if not hasattr(data, "adjacency"):
            raise TypeError(f"give the NetworkX graph itself, not its {type(data).__name__}")
        return from_networkx(data, reading, job)
    if library == "igraph":
        return from_igraph(data, reading, job)
    if (columns := columns_of(data)) is not None:
        is_pandas = library == "pandas"
        return from_pandas(data, reading, job) if is_pandas else from_table(columns, reading, job)
    if isinstance(data, list | tuple | set | frozenset | Iterator):
        return from_rows(list(data), reading, job)
    if hasattr(data, "__array__"):
        return from_array(np.asarray(data), reading, job)
    raise TypeError(
        f"a {type(data).__name__} is not a graph; give a sparse matrix, a NetworkX or igraph "
        "graph, a table or an array of edges, or a path"
    )


def from_file(path: Any, reading: Reading, job: Job) -> tuple[Made, dict[Any, Any]]:
    """The graph, and the labels in its attribute."""
    core, names, labels, _ = _core.read(os.fspath(path), False, reading.keywords(), job)
    return (core, Nodes(names, True, True)), {names[node]: label for node, label in labels}


def from_ends(ends: Array, nodes: Nodes, numbers: Any, reading: Reading, job: Job) -> Made:
    weights = reading.weights(numbers, ends)
    return _core.from_edges(len(nodes), ids(ends), weights, reading.keywords(), job), nodes


def from_matrix(matrix: Any, reading: Reading, job: Job) -> Made:
    reading.allow("a matrix")
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"the matrix has shape {matrix.shape}, and is not square; for two-sided data B, give "
            "scipy.sparse.bmat([[None, B], [B.T, None]]), and for features use knn"
        )
    if matrix.dtype.kind == "c":
        raise ValueError("the matrix is complex; weights are real similarities")
    rows, nodes = matrix.tocsr(), Nodes.numbered(matrix.shape[0])
    if not rows.has_canonical_format or (reading.unweighted and not rows.data.all()):
        rows = rows.copy()
        rows.sum_duplicates()
        rows.eliminate_zeros()
    if reading.weights_are == "distances":
        entries = rows.tocoo()
        return from_ends(interleaved(entries.row, entries.col), nodes, entries.data, reading, job)
    offsets, weights = rows.indptr.astype(np.int64), reading.weights(rows.data)
    return _core.from_matrix(offsets, ids(rows.indices), weights, reading.keywords(), job), nodes


def from_networkx(graph: Any, reading: Reading, job: Job) -> Made:
    reading.allow("a NetworkX graph", "weight")
    keys, name = list(graph), reading.weight or "weight"
    nodes = Nodes.numbered(len(keys)) if keys == [*range(len(keys))] else Nodes(array_of(keys))
    if reading.weight or reading.weights_are == "distances":
        lacking = (edge for edge in graph.edges(data=name) if edge[2] is None)
        for source, target, _ in lacking:
            raise ValueError(f"the edge from {source!r} to {target!r} has no attribute {name!r}")
    if not graph.is_multigraph():
        # The quick way takes neither the rows of a view, nor 1.0 for the node 1.
        with contextlib.suppress(TypeError):
            ends, numbers = _core.from_adjacency(
                list(map(graph._adj.__getitem__, graph)),
                None if nodes.are_numbered else nodes.index,
                None if reading.unweighted else name,
                graph.is_directed(),
            )
            return from_ends(ends, nodes, numbers, reading, job)
    edges = list(graph.edges(data=name, default=1))
    ends = nodes.numbers(array_of([end for edge in edges for end in edge[:2]]))
    return from_ends(ends, nodes, [edge[2] for edge in edges], reading, job)


def from_igraph(graph: Any, reading: Reading, job: Job) -> Made:
    reading.allow("an igraph graph", "weight")
    is_named = "name" in graph.vs.attributes()
    nodes = Nodes(array_of(graph.vs["name"]) if is_named else np.arange(graph.vcount()))
    if is_named and len(nodes.index) < len(nodes):
        raise ValueError("two vertices have one name; make the names distinct, or delete them")
    if reading.weight and reading.weight not in graph.es.attributes():
        raise ValueError(f"the edges have no attribute {reading.weight!r}")
    name = reading.weight or "weight"
    numbers = graph.es[name] if name in graph.es.attributes() else None
    ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.uint32, 2 * graph.ecount())
    return from_ends(ends, nodes, numbers, reading, job)


def from_pandas(frame: Any, reading: Reading, job: Job) -> Made:
    index, columns = frame.index, list(frame.items())
    could_be_matrix = len(index) == len(columns) > (3 if is_numeric(index) else 0)
    if could_be_matrix and index.is_unique and set(index) == set(frame.columns):
        reading.allow("a matrix")
        core, _ = from_dense(frame.loc[:, index].to_numpy(), reading, job)
        return core, Nodes(array_of(index.tolist()))
    levels = named_levels(frame)
    if len(columns) < 2:
        return from_table(levels + columns, reading, job)
    return from_table(columns, reading, job, levels)


def from_table(table: Columns, reading: Reading, job: Job, index: Columns | None = None) -> Made:
    """The columns of an `index` have a role only by their names."""
    reading.allow("a table", "source", "target", "weight")
    kinds = [is_numeric(column) for _, column in table] + [False] * len(index or [])
    names, columns = ([it[part] for it in table + (index or [])] for part in (0, 1))
    # The compiled half knows a column that pandas calls 0 by its place from 1.
    places: dict[str, Any] = {
        role: str(names.index(name) + 1) if name in names else repr([name])
        for role in ("source", "target", "weight")
        if not isinstance(name := getattr(reading, role), str | None)
    }
    reading, texts = replace(reading, **places), [it if isinstance(it, str) else "" for it in names]
    headings = list(zip(texts, kinds, strict=True))
    (source, target), are_two_kinds, weight = _core.edge_columns(headings, reading.keywords())
    ends, nodes = number_columns(columns[source], columns[target])
    if reading.source is None and are_two_kinds:
        for shared in np.intersect1d(ends[::2], ends[1::2])[:1]:
            raise ValueError(
                f"{nodes.values.item(shared)!r} is in both {names[source]} and {names[target]}; "
                "give one column's names a prefix, or pass source= and target= to Graph if it is "
                "one node"
            )
    numbers = None if weight is None else reading.checked(values_of(columns[weight]), texts[weight])
    return from_ends(ends, nodes, numbers, reading, job)


def number_columns(*columns: Any) -> tuple[Array, Nodes]:
    """`number_ends` for the two columns of a table."""
    if all(values_of(column[:1]).dtype.kind in "iuf" for column in columns):
        return number_ends(interleaved(*map(values_of, columns)))
    (sources, first), (targets, second) = map(factorised, columns)
    numbers, values = factorise(np.concatenate([first, second], dtype=object))
    return in_order(interleaved(numbers[sources], numbers[len(first) :][targets]), values)


def interleaved(sources: Array, targets: Array) -> Array:
    # NumPy would join int64 and uint64 as floats.
    are_mixed = {sources.dtype.kind, targets.dtype.kind} == {"i", "u"}
    return np.stack([sources, targets], axis=1, dtype=object if are_mixed else None).ravel()


def cells_of(rows: list[Any]) -> tuple[list[Any], int]:
    """The cells one row after the other, and the width of the rows, or 0 if they have none."""
    if not all(issubclass(kind, list | tuple | np.ndarray) for kind in set(map(type, rows))):
        return [], 0
    widths = set(map(len, rows)) or {2}
    return list(chain.from_iterable(rows)), widths.pop() if len(widths) == 1 else 0


def from_rows(rows: list[Any], reading: Reading, job: Job) -> Made:
    reading.allow("a list of edges")
    (cells, width), numbers = cells_of(rows), None
    if width not in (2, 3):
        raise ValueError(
            "give every edge as (source, target), or as (source, target, weight); a matrix must "
            "be an array"
        )
    if width == 3:
        numbers = reading.checked(array_of(cells[2::3]))
        del cells[2::3]
    ends, nodes = number_ends(array_of(cells))
    return from_ends(ends, nodes, numbers, reading, job)


def from_array(array: Array, reading: Reading, job: Job) -> Made:
    reading.allow("an array")
    rows, columns = array.shape if array.ndim == 2 else (0, 0)
    if rows == columns > 3:
        return from_dense(array, reading, job)
    could_be_matrix = rows == columns > 0 and array.dtype.kind in "biuf"
    if could_be_matrix and (np.array_equal(array, array.T) or not array.diagonal().any()):
        raise ValueError(
            "this array could be edges or an adjacency matrix; give a list of edges, or a "
            "scipy.sparse matrix"
        )
    if array.shape == (2, 3) and array.dtype.kind in "iu":
        raise ValueError(
            "this array could have an edge in each row or column; give a list of edges"
        )
    if rows == 2 and columns > 3:
        array = array.T
    elif columns not in (2, 3):
        raise ValueError(
            f"the array has shape {array.shape}; give a row of 2 or 3 columns for each edge, or a "
            "square matrix, and for features use knn"
        )
    ends, nodes = number_ends(array[:, :2].ravel())
    if nodes.values.dtype == object and array.dtype.kind == "f":
        raise ValueError("the first two columns are not whole numbers; for features use knn")
    numbers = reading.checked(array[:, 2]) if array.shape[1] == 3 else None
    return from_ends(ends, nodes, numbers, reading, job)


def from_dense(matrix: Array, reading: Reading, job: Job) -> Made:
    sources, targets = np.nonzero(matrix)
    nodes = Nodes.numbered(len(matrix))
    return from_ends(interleaved(sources, targets), nodes, matrix[sources, targets], reading, job)
