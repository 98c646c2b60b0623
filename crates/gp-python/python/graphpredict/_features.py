"""`knn`"""

import os
from typing import Any

import numpy as np

from . import _core
from ._anndata import embedding_of
from ._arguments import Array, array_of, job, library_of
from ._frames import frame_of, handed
from ._graph import Graph
from ._nodes import Nodes
from ._options import declared, noted, refuse, with_options
from ._tensors import rows_of

MOST_DENSE_CELLS = 2**30


@with_options("features", header=None, encoding=None, seed=0, threads=None)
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
    features, nodes = embedding_of(features, options)
    frame, options = frame_of(features), usual | options
    if frame or isinstance(features, str | os.PathLike):
        refuse(options, "knn()", *declared("features"), *(() if frame else ("header", "encoding")))
        given = handed("the features", frame) if frame else features
        core, names, notes = _core.read_features(given, options, run)
        nodes = Nodes(array_of(names), are_text=not frame)
    else:
        refuse(options, "an array", *declared("features").keys() - {"id_column", "ignore"})
        core, _, notes = _core.knn(rows := as_rows(features), options, run)
        nodes = nodes or Nodes.numbered(len(rows))
    noted(notes)
    return Graph._of(core, nodes)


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
    rows = np.asarray(rows_of(features))
    if rows.ndim != 2 or rows.dtype.kind == "c":
        raise ValueError(f"features has shape {rows.shape}; give a row of real numbers a node")
    return np.ascontiguousarray(rows, np.float32 if rows.dtype == np.float32 else np.float64)
