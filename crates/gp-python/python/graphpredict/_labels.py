"""From users' labels to numbered classes."""

import enum
import os
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _core
from ._arguments import Array, Job, array_of, factorise, ids, is_missing, library_of
from ._frames import SAMPLE_ROWS, Columns, columns_of, named_levels, values_of
from ._graph import Graph
from ._nodes import Nodes, twin
from ._options import given
from ._sources import cells_of

Kind: TypeAlias = Literal["classes", "sets", "numbers"]
Options: TypeAlias = dict[str, Any]


class Unset(enum.Enum):
    """The default of `unknown=`, which differs from None."""

    UNSET = enum.auto()

    def __repr__(self) -> str:
        return "unset"


UNSET = Unset.UNSET

#: In the order of their codes. All but the first mark a label as predicted.
BASES = np.array(["known", "graph", "prior"], object)

#: The texts of labels that may well be meant as unknown. An array of text holds NaN as "nan".
DOUBTFUL = ("-1", "-1.0", "nan")


@dataclass(frozen=True)
class Known:
    """A graph, with every node that the labels mention, and a node and a class for each label."""

    graph: Graph
    nodes: Array
    codes: Array
    classes: Array

    def as_classes(self) -> tuple[Array, int]:
        codes = np.full(self.graph.node_count, -1, np.int32)
        codes[self.nodes] = self.codes
        for place in np.flatnonzero(codes[self.nodes] != self.codes)[:1]:
            node = self.nodes[place]
            first, second = self.classes.item(self.codes[place]), self.classes.item(codes[node])
            raise ValueError(
                f"node {self.graph.nodes.item(node)!r} is labelled both {first!r} and {second!r}; "
                "keep one, or use multi_label=True"
            )
        return codes, len(self.classes)

    def data(self, kind: Kind, with_names: bool = False, title: str = "") -> _core.Data:
        """The same for the compiled half."""
        known: Any
        if kind == "numbers":
            known = self.as_classes(), np.array(self.classes, float)
            if not np.isfinite(known[1]).all():
                raise ValueError("a label is not a finite number")
        else:
            labels = (ids(self.nodes), ids(self.codes)) if kind == "sets" else (self.as_classes(),)
            known = *labels, list(map(str, self.classes.tolist()))
        graph = self.graph
        return _core.Data(
            graph._core, known, graph.nodes, graph._texts() if with_names else None, title
        )

    def checked_order(self, order: Iterable[Hashable]) -> Array:
        numbers = self.graph._nodes.listed("order", order)
        faults = {
            "has no label": self.as_classes()[0][numbers] < 0,
            "is listed twice": np.bincount(numbers)[numbers] > 1,
        }
        for fault, is_at_fault in faults.items():
            for number in numbers[is_at_fault][:1]:
                raise ValueError(f"node {self.graph.nodes.item(number)!r} of the order {fault}")
        nodes: Array = self.graph.nodes[numbers]
        return nodes

    def sorted_classes(self) -> Array:
        """The order in which to show `classes`: that of their text, but 2 before 10."""
        is_numeric = self.classes.dtype.kind in "iuf"
        return np.argsort(self.classes) if is_numeric else np.arange(len(self.classes))


def known_labels(
    data: Any, labels: Any, unknown: Any, job: Job, kind: Kind, reading: Options, options: Options
) -> Known:
    """`reading` has the options for the graph, and `options` those for the labels."""
    is_made = isinstance(data, Graph) and not reading
    graph = data if is_made else Graph(data, **reading, threads=job[1] or None)
    if not isinstance(unknown, Hashable):
        raise TypeError(f"unknown is {unknown!r}, but must be one label")
    if isinstance(labels, str | os.PathLike):
        marker = None if unknown is UNSET else unknown
        shared = {name: reading.get(name) for name in ("header", "encoding")}
        keywords = given({**options, **shared, "unknown": marker}, "labels", "graph")
        return from_file(graph, os.fspath(labels), keywords, job, kind)
    for name in options.keys() - (
        {"node_column", "label_column"} if options and columns_of(labels) else set()
    ):
        raise TypeError(f"{name}= has no meaning for labels in a {type(labels).__name__}")
    keys, values, is_given = entries({} if labels is None else labels, kind, graph._nodes, options)
    if keys is None:
        is_listed = not isinstance(data, Graph) and graph._nodes.is_open
        graph, nodes = in_positions(graph, len(is_given), is_listed, job), np.flatnonzero(is_given)
    else:
        count, (graph, nodes) = graph.node_count, with_keys(graph, keys, is_given)
        is_unnamed = type(getattr(labels, "index", None)).__name__ == "RangeIndex"
        if is_unnamed and labels.ndim == 1 and len(keys) == count < graph.node_count:
            raise ValueError(
                "the Series has an entry for each node, but its index counts rows; make the nodes "
                "its index, as set_index does"
            )
    are_texts = kind == "sets" and all(isinstance(value, str) for value in values)
    if kind == "sets":
        nodes, values = flattened(nodes, values)
    codes, classes = encoded(values, unknown, sort=kind != "numbers")
    if are_texts and "label_column" not in options and len(np.unique(nodes)) == len(nodes):
        try:
            _core.check_label_sets(classes.tolist())
        except ValueError as error:
            advice = "name the column with label_column=", "give it in a set"
            raise ValueError(str(error).replace(*advice)) from None

    has_marker = unknown is not UNSET or not is_given.all() or codes.min(initial=0) < 0
    if kind != "numbers" and not has_marker and not isinstance(labels, Mapping):
        for label in (label for label in classes.tolist() if str(label) in DOUBTFUL):
            raise ValueError(
                f"the labels hold {label!r}, which other libraries read as unknown; pass "
                f"unknown={label!r} if it means that, or unknown=None if it is a class"
            )
    return Known(graph, nodes[codes >= 0], codes[codes >= 0], classes)


def from_file(graph: Graph, path: str, options: "_core.Keywords", job: Job, kind: Kind) -> Known:
    added, nodes, codes, texts, numbers = _core.read_labels(
        path, graph._texts(), options, kind, job
    )
    if added and not graph._nodes.is_open:
        raise graph._nodes.stranger(added[0])
    classes = array_of(texts)
    if numbers is not None:
        classes = np.zeros(len(texts))
        classes[codes] = np.array(numbers, float)[nodes]
    return Known(graph._extended(array_of(added)), nodes, codes, classes)


def entries(
    labels: Any, kind: Kind, nodes: Nodes, options: Options
) -> tuple[Array | None, Array, Array]:
    """The nodes unless labels go by position, the labels that are not masked, and which those are."""
    library, keys = library_of(labels), None
    if (columns := columns_of(labels)) is not None:
        return entries_of_table(labels, columns, kind, nodes, options)
    if library == "pandas":
        import pandas

        is_given = np.asarray(pandas.notna(labels))
        keys = values_of(labels.index) if isinstance(labels, pandas.Series) else None
        return keys, values_of(labels[is_given]), is_given
    if library == "polars":
        return None, values_of(labels.drop_nulls()), labels.is_not_null().to_numpy()
    if library == "pyarrow":
        labels = labels.to_pylist()
    if library == "scipy" and kind == "sets":
        labels = labels.toarray()
    if isinstance(labels, np.ma.MaskedArray) and labels.ndim == 1:
        return None, labels.compressed(), ~np.ma.getmaskarray(labels)
    if isinstance(labels, Mapping):
        keys, values = array_of(labels.keys()), array_of(labels.values())
    elif isinstance(labels, list | tuple | range):
        values = from_list(labels, kind)
    elif hasattr(labels, "__array__"):
        values = values_of(labels)
    else:
        raise TypeError(f"labels is a {type(labels).__name__}; give a dict, a Series or an array")
    if kind == "sets" and values.ndim == 2 and np.isin(values, (0, 1)).all():
        values = array_of([np.flatnonzero(row).tolist() for row in values])
    if values.ndim != 1:
        raise ValueError(f"the labels have shape {values.shape}; give one entry for each node")
    return keys, values, np.ones(len(values), bool)


def entries_of_table(
    table: Any, columns: Columns, kind: Kind, nodes: Nodes, options: Options
) -> tuple[Array | None, Array, Array]:
    if (
        kind == "sets"
        and not options
        and not any(str(name).lower() in ("node", "id") for name, _ in columns)
    ):
        cells = np.column_stack([values_of(column) for _, column in columns])
        if np.isin(cells, (0, 1)).all():
            sets = array_of([[columns[at][0] for at in np.flatnonzero(row)] for row in cells])
            keys = values_of(table.index) if library_of(table) == "pandas" else None
            return keys, sets, np.ones(len(sets), bool)
    levels = named_levels(table)
    columns = levels + columns
    node, label, basis = label_roles(columns, len(levels), nodes, given(options, "labels"))
    _, values, is_given = entries(columns[label][1], kind, nodes, {})
    if basis is not None:
        is_known = ~np.isin(values_of(columns[basis][1]).astype(str), BASES[1:])
        values, is_given = values[is_known[is_given]], is_given & is_known
    return values_of(columns[node][1]), values, is_given


def label_roles(
    columns: Columns, levels: int, nodes: Nodes, options: "_core.Keywords"
) -> tuple[int, int, int | None]:
    """The places of the node, the label and the basis. The first `levels` come from an index."""
    headings = [(str(name), found_in(nodes, column)) for name, column in columns]
    own = _core.label_columns(headings[levels:], options) if len(columns) - levels > 1 else None
    if own:
        own = own[0] + levels, own[1] + levels, None if own[2] is None else own[2] + levels
    chosen = _core.label_columns(headings, options) or own
    # Both the index and a column may hold nodes.
    has_rival = chosen and own and chosen[0] != own[0] and headings[own[0]][1] > 0
    if chosen is None or (has_rival and headings[chosen[0]][0] != "node"):
        raise ValueError(
            "cannot tell the columns of this table of labels; call two of them node and label, or "
            "give the column of labels alone"
        )
    return chosen


def found_in(nodes: Nodes, column: Any) -> int:
    """How many of the first values of a column are nodes."""
    try:
        return int((nodes.find(values_of(column[:SAMPLE_ROWS])) >= 0).sum())
    except (TypeError, ValueError):
        return 0


def from_list(labels: Any, kind: Kind) -> Array:
    """An entry for each node, or a row if it is a matrix of 0 and 1."""
    cells, width = cells_of(labels)
    if kind == "sets" and width > 1 and set(cells) <= {0, 1}:
        return np.array(labels)
    are_tuples = width == 2 and len(labels) > 2 and isinstance(labels[0], tuple)
    if kind != "sets" and are_tuples and len(set(cells[::2])) == len(labels):
        raise ValueError("the labels look like pairs of a node and a label; give dict(labels)")
    return array_of(labels)


def in_positions(graph: Graph, count: int, is_listed: bool, job: Job) -> Graph:
    """The graph in which entry `i` of `count` labels belongs to node number `i`."""
    nodes = graph._nodes
    if nodes.are_numbered and count == len(nodes):
        return graph
    integers = nodes.as_integers()
    is_in_order = integers is not None and np.array_equal(integers, np.arange(len(nodes)))
    if nodes.is_open and integers is not None and integers.max(initial=-1) < count:
        return (
            graph if is_in_order and count == len(nodes) else graph._numbered(integers, count, job)
        )
    if count != len(nodes):
        raise ValueError(
            f"there are {count:,} labels for {len(nodes):,} nodes; give one for each node, or a "
            "dict from node to label"
        )
    is_shuffled = (
        integers is not None and (integers[1:] < integers[:-1]).any() and np.ptp(integers) < count
    )
    if is_listed or is_shuffled:
        raise ValueError(
            "it is not clear which label belongs to which node; give a dict from node to label"
        )
    return graph


def with_keys(graph: Graph, keys: Array, is_given: Array) -> tuple[Graph, Array]:
    """The graph with the nodes that `keys` add, and the numbers of those that are given a label."""
    nodes = graph._nodes
    numbers = nodes.find(keys)
    is_new = numbers < 0
    if is_new.any():
        if not nodes.is_open or is_new[is_given].all():
            raise nodes.stranger(keys.item(int(is_new.argmax())))
        places, added = factorise(nodes.as_keys(keys[is_new]))
        for key in added.tolist():
            if is_missing(key):
                raise ValueError("a label lacks its node")
            if twin(key) in nodes.index:
                raise KeyError(f"node {key!r} is not in the graph, but {twin(key)!r} is")
        numbers[is_new] = len(nodes) + places
        graph = graph._extended(added)
    return graph, numbers[is_given]


def flattened(nodes: Array, values: Array) -> tuple[Array, Array]:
    """One node and one label for each member of each node's collection."""
    collections = (list, set, frozenset, tuple, np.ndarray)
    sets = [value if isinstance(value, collections) else [value] for value in values.tolist()]
    labels = array_of([label for own in sets for label in own])
    return np.repeat(nodes, np.array(list(map(len, sets)), int)), labels


def is_unknown(label: object, unknown: object) -> bool:
    """As in files, `unknown` also matches by its text, so that -1 matches "-1"."""
    if is_missing(label) or unknown is UNSET or unknown is None:
        return is_missing(label)
    return str(label) == str(unknown) or (not is_missing(unknown) and label == unknown)


def encoded(values: Array, unknown: Any, sort: bool) -> tuple[Array, Array]:
    """Each value's class or -1, and the classes in the order of their text, as in files."""
    codes = np.full(len(values), -1, np.int32)
    if values.dtype.kind in "biuf":
        is_known = ~np.isnan(values)
        if isinstance(unknown, Real):
            is_known &= values != unknown
        distinct = np.unique(values[is_known])
        numbers = distinct.searchsorted(values[is_known])
    else:
        try:
            is_known, (numbers, distinct) = np.ones(len(values), bool), factorise(values)
        except TypeError as error:
            raise TypeError(f"{error}; for several labels a node, use multi_label=True") from None
    kept = np.flatnonzero([not is_unknown(label, unknown) for label in distinct.tolist()])
    classes = distinct[kept]
    if sort:
        texts = list(map(str, classes.tolist()))
        order = np.array(sorted(range(len(texts)), key=texts.__getitem__), int)
        kept, classes = kept[order], classes[order]
    places = np.full(len(distinct), -1, np.int32)
    places[kept] = np.arange(len(kept))
    codes[is_known] = places[numbers]
    is_object = values.dtype == object
    return codes, array_of(classes.tolist()) if is_object else classes.astype(values.dtype)
