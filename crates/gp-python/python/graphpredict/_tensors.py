"""The tensors of torch, and the graphs of PyTorch Geometric and OGB. None of them is imported."""

from collections.abc import Mapping
from typing import Any

import numpy as np

Entries = tuple[int, Any, Any]


def is_tensor(kind: type) -> bool:
    return hasattr(kind, "requires_grad")


def untensored(value: Any) -> Any:
    """A tensor as a dense array, or as a number if it has no axis. All else stays as it is."""
    if is_tensor(type(value)):
        value = value.detach().cpu().to_dense()
        # NumPy lacks torch's short floats.
        is_short = value.is_floating_point() and value.element_size() < 4
        value = (value.float() if is_short else value).numpy()
    return value.item() if isinstance(value, np.ndarray) and value.ndim == 0 else value


def rows_of(features: Any) -> Any:
    """The same for a tensor, or for a list with one in each row."""
    return list(map(untensored, features)) if isinstance(features, list) else untensored(features)


def entries_of(data: Any, weight: Any) -> Entries | None:
    """The number of nodes, the two rows of ends and any weights, of a graph that lists them so.

    `weight` is an array, or the name of one.
    """
    if is_tensor(type(data)) and "sparse" in str(data.layout):
        if data.ndim != 2 or data.shape[0] != data.shape[1] or weight is not None:
            raise ValueError("give a square sparse tensor, whose entries are the weights")
        entries = data.detach().cpu().to_sparse_coo().coalesce()
        ends, numbers = untensored(entries.indices()), untensored(entries.values())
        return data.shape[0], ends, numbers
    if hasattr(data, "edge_types"):
        raise TypeError("the graph has several kinds of node; give its to_homogeneous()")

    def get(name: str) -> Any:
        return data.get(name) if isinstance(data, Mapping) else getattr(data, name, None)

    if get("edge_index") is None:
        return None
    ends, count = np.asarray(untensored(get("edge_index"))), untensored(get("num_nodes"))
    if ends.ndim != 2 or len(ends) != 2 or (ends.size and ends.dtype.kind not in "iu"):
        raise ValueError(f"edge_index has shape {ends.shape}; give two rows of whole numbers")
    count = int(ends.max(initial=-1)) + 1 if count is None else count
    if ends.min(initial=0) < 0 or ends.max(initial=-1) >= count:
        raise ValueError(f"edge_index must number the {count:,} nodes from 0")
    if isinstance(weight, str) and get(weight) is None:
        raise ValueError(f"the edges have no attribute {weight!r}")
    if weight is None or isinstance(weight, str):
        weight = get(weight or "edge_weight")
    return count, ends, weight


def with_weights(columns: list[Any], options: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """The columns of edges and their options, with a `weight` that is an array as a column."""
    weights = np.asarray(untensored(options.get("weight")))
    if weights.ndim == 0:
        return columns, options
    if weights.shape not in ((edges := len(columns[0][1]),), (edges, 1)):
        raise ValueError(f"the weights have shape {weights.shape}, for {edges:,} edges")
    return [*columns, ("given weight", weights.ravel())], {**options, "weight": "given weight"}
