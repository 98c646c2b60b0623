"""The tensors of torch, and the graphs of PyTorch Geometric and OGB. None of them is imported."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

Entries = tuple[int, Any, Any]


def is_tensor(kind: type) -> bool:
    return hasattr(kind, "requires_grad")


def untensored(value: Any) -> Any:
    """A tensor, or each in a list, as a dense array or a number. All else stays as it is."""
    if isinstance(value, list | tuple) and value and is_tensor(type(value[0])):
        return (list if isinstance(value, list) else tuple)(map(untensored, value))
    if is_tensor(type(value)):
        value = value.detach().cpu().to_dense()
        # NumPy lacks torch's short floats.
        is_short = value.is_floating_point() and value.element_size() < 4
        value = (value.float() if is_short else value).numpy()
    return value.item() if isinstance(value, np.ndarray) and value.ndim == 0 else value


def single(value: Any) -> Any:
    """The same, but one number also if it has an axis, as a row of OGB's labels does."""
    value = untensored(value)
    return value.item() if isinstance(value, np.ndarray) and value.size == 1 else value


def is_sparse(value: Any) -> bool:
    return is_tensor(type(value)) and "sparse" in str(value.layout)


def compressed(tensor: Any) -> tuple[Any, Any, Any]:
    """The offsets, columns and values of a sparse matrix's rows."""
    entries = tensor.detach().cpu().to_sparse_coo().coalesce()
    rows, columns = untensored(entries.indices())
    offsets = np.searchsorted(rows, np.arange(tensor.shape[0] + 1))
    return offsets, columns, untensored(entries.values())


def attribute_of(data: Any, name: str) -> Any:
    return data.get(name) if isinstance(data, Mapping) else getattr(data, name, None)


def entries_of(data: Any, weight: Any) -> Entries | None:
    """The number of nodes, the two rows of ends and any weights, of a graph that lists them so.

    `weight` is an array, or the name of one.
    """
    if hasattr(data, "edge_types"):
        raise TypeError("the graph has several kinds of node; give its to_homogeneous()")
    get = functools.partial(attribute_of, data)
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


def with_arrays(columns: list[Any], options: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """The columns of edges and their options, of which each that is an array becomes a column."""
    for option, name in ("weight", "weights"), ("edge_type", "kinds"):
        values = np.asarray(untensored(options.get(option)))
        if values.ndim > 0:
            if values.shape not in ((edges := len(columns[0][1]),), (edges, 1)):
                raise ValueError(f"the {name} have shape {values.shape}, for {edges:,} edges")
            columns = [*columns, (f"given {option}", values.ravel())]
            options = {**options, option: f"given {option}"}
    return columns, options
