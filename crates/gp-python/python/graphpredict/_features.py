"""`knn`"""

import os
from typing import Any

import numpy as np

from . import _core
from ._arguments import Array, array_of, job, library_of
from ._frames import SAMPLE_ROWS, columns_of, values_of
from ._graph import Graph
from ._nodes import Nodes
from ._options import given, noted, with_options

MOST_DENSE_CELLS = 2**30


@with_options("features", extra=("header", "encoding", "seed", "threads"))
def knn(features: Any, k: int | None = None, *, join: str = "union", **options: Any) -> Graph:
    """Joins each row of features to its nearest others.

    Args:
        features: An array with a row for each node; a pandas or Polars table, whose rows are
            named as in a file, such as by a column `node` or `id` or by the index; or the path of a
            CSV, npy or Parquet file.
        k: The same as `neighbors`.
        join: "mutual" is the same as `mutual=True`.
        header, encoding: Those of a file, as in `Graph`.
        seed: The seed of the approximate search.
        threads: How many to use; all cores by default. It never changes a result.
    """
    run = job(options.pop("seed", 0), options.pop("threads", None))
    if join not in ("union", "mutual"):
        raise ValueError(f"join is {join!r}; use union or mutual")
    # A radius overrides k.
    usual = {"neighbors": k if options.get("radius") is None else None, "mutual": join == "mutual"}
    if isinstance(features, str | os.PathLike):
        keywords = given(usual | options, "features", "graph")
        core, names, _, notes = _core.read(os.fspath(features), True, keywords, run)
        nodes = Nodes(names, are_text=True)
    else:
        rows, nodes = named_rows(features, keywords := given(usual | options, "features"))
        core, _, notes = _core.knn(rows, keywords, run)
    noted(notes)
    return Graph._of(core, nodes)


def named_rows(features: Any, options: "_core.Keywords") -> tuple[Array, Nodes]:
    table = columns_of(features)
    if table is None:
        for name in options.keys() & {"id_column", "ignore"}:
            raise TypeError(f"{name}= has no meaning for an array")
        rows = as_rows(features)
        return rows, Nodes.numbered(len(rows))

    has_index = library_of(features) == "pandas" and not counts_rows(features.index)
    if has_index:
        table.insert(0, (features.index.name or "", features.index))
    columns = [unpacked(values_of(column)) for _, column in table]
    headings = [
        (str(name), place >= has_index and values.dtype.kind in "biuf")
        for place, ((name, _), values) in enumerate(zip(table, columns, strict=True))
    ]
    node, used = _core.feature_columns(headings, list(map(first_integers, columns)), options)
    # There is no summary that could list the columns left out.
    ignored = (at for at, (name, _) in enumerate(headings) if name in options.get("ignore", ()))
    for place in sorted({*range(has_index, len(table))} - {node, *used, *ignored})[:1]:
        raise ValueError(
            f"column {table[place][0]!r} does not look like a feature; rename it, or pass ignore="
        )
    rows = as_rows(np.column_stack([columns[place] for place in used]))
    if node is None and not has_index:
        return rows, Nodes.numbered(len(rows))
    node = node or 0
    nodes = Nodes(array_of(columns[node].tolist()))
    if len(nodes.index) < len(nodes):
        raise ValueError(
            f"two rows have one name in {table[node][0] or 'the index'}; make them distinct"
        )
    return rows, nodes


def counts_rows(index: Any) -> bool:
    return index.name is None and np.array_equal(index, np.arange(len(index)))


def unpacked(values: Array) -> Array:
    """A column of lists as a row for each, as in Parquet."""
    are_lists = values.dtype == object and all(
        isinstance(it, list | np.ndarray) for it in values[:1]
    )
    if are_lists and len(set(map(np.shape, values))) > 1:
        raise ValueError("the lists in a column of features differ in length")
    return np.stack(values.tolist()) if are_lists and len(values) else values


def first_integers(values: Array) -> Array | None:
    first = values[:SAMPLE_ROWS]
    are_counts = first.ndim == 1 and first.dtype.kind in "iu" and first.min(initial=0) >= 0
    return first.astype(np.uint64) if are_counts else None


def as_rows(features: Any) -> Array:
    """The features as the compiled half takes them."""
    if library_of(features) == "scipy":
        if features.shape[0] * features.shape[1] > MOST_DENSE_CELLS:
            raise ValueError(
                f"sparse features are made dense, and {features.shape} is more than the limit of "
                f"{MOST_DENSE_CELLS:,} cells; reduce the columns first, as TruncatedSVD does"
            )
        features = features.toarray()
    if np.ma.is_masked(features):
        raise ValueError("some features are masked; fill them in, or drop their rows")
    rows = np.asarray(features)
    if rows.ndim != 2 or rows.dtype.kind == "c":
        raise ValueError(f"features has shape {rows.shape}; give a row of real numbers a node")
    return np.ascontiguousarray(rows, np.float32 if rows.dtype == np.float32 else np.float64)
