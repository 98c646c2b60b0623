"""From users' seeds, sets and splits to the tables that the compiled half reads as it does files."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._arguments import Array, array_of, is_path, library_of
from ._frames import Frame, frame_of, handed, values_of
from ._tensors import untensored


def listing(option: str, value: Any) -> Any:
    """A path, or the table that `value` stands for."""
    if is_path(value):
        return os.fspath(value)
    return handed(f"the {option}", frame_of(value) or columns_of(option, untensored(value)))


def columns_of(option: str, value: Any) -> Frame:
    if option == "sets":
        if not isinstance(value, Mapping) or any(isinstance(it, str) for it in value.values()):
            raise TypeError(
                "give sets as a dict from a name to its nodes, or a table of node and set"
            )
        rows = [(node, name) for name, nodes in value.items() for node in nodes_of(option, nodes)]
        return [
            (name, array_of([row[at] for row in rows])) for at, name in enumerate(("node", "set"))
        ], 0
    second = "weight" if option == "seeds" else "split"
    if isinstance(value, Mapping):
        return [("node", array_of(value.keys())), (second, array_of(value.values()))], 0
    # A Series of fractions holds weights. One of texts or whole numbers holds nodes.
    if library_of(value) == "pandas" and hasattr(value, "iloc"):
        has_fractions = value.dtype.kind == "f" and bool((value.dropna() % 1).any())
        has_names = value.dtype.kind in "iuf" and value.index.dtype.kind not in "iu"
        if option == "splits" or has_fractions or has_names or value.name == "weight":
            return [("node", values_of(value.index)), (second, values_of(value))], 0
    if option == "splits":
        raise TypeError("give splits as a table, or a dict from a node to train, val or test")
    return [("node", nodes_of(option, value))], 0


def nodes_of(option: str, nodes: Any) -> Array:
    if not isinstance(nodes := untensored(nodes), Iterable):
        raise TypeError(f"{option} has {nodes!r} in place of a list of nodes")
    is_column = hasattr(nodes, "__array__") and np.asarray(nodes).ndim == 1
    values = values_of(nodes) if is_column else array_of(list(nodes))
    # True and False would find the nodes 1 and 0.
    if len(values) > 0 and all(isinstance(it, bool | np.bool_) for it in values):
        raise TypeError(f"{option} is a mask; give the nodes, as in graph.nodes[mask]")
    return values


def set_names(texts: Array, sets: Any) -> Array:
    """The user's own name of each set, such as a number, in place of its text."""
    frame = None if is_path(sets) else frame_of(sets)
    columns = [values_of(it).tolist() for _, it in frame[0]] if frame else [sets]
    for column in columns if not is_path(sets) else []:
        own = {str(name): name for name in column}
        if all(text in own for text in texts):
            return array_of([own[text] for text in texts])
    return texts
