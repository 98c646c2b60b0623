"""Users' nodes, and the number of each."""

import contextlib
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np

from ._arguments import Array, array_of, cached
from ._tensors import single, untensored


@dataclass(frozen=True)
class Nodes:
    """The nodes of a graph, in the order of their numbers."""

    values: Array
    #: Whether the graph lists only edges, so that a label can bring a node that is in none.
    is_open: bool = False
    #: Whether they come from a file. Keys are then compared as text, so 7 finds "7".
    are_text: bool = False

    @classmethod
    def numbered(cls, count: int) -> "Nodes":
        nodes = cls(np.arange(count))
        # This spares `are_numbered` its pass over them.
        vars(nodes)["are_numbered"] = True
        return nodes

    def __len__(self) -> int:
        return len(self.values)

    @cached
    def are_numbered(self) -> bool:
        """Whether node `i` is the integer `i`."""
        return self.values.dtype.kind in "iu" and np.array_equal(self.values, np.arange(len(self)))

    @cached
    def are_few_texts(self) -> bool:
        """Such names cost a task little, and let it warn of two that look alike."""
        return len(self) < 100_000 and all(type(it) is str and it for it in self.values.tolist())

    @cached
    def index(self) -> dict[Hashable, int]:
        return dict(zip(self.values.tolist(), range(len(self)), strict=True))

    def key(self, value: Any) -> Hashable:
        """The node that `value` means."""
        return str(without_point(value)) if self.are_text else without_point(value)

    def find(self, keys: Array) -> Array:
        """The number of each key, or -1."""
        if keys.dtype.kind in "iu" and self.are_numbered:
            return np.where((keys >= 0) & (keys < len(self)), keys.astype(np.int64), -1)
        is_plain = not self.are_text and keys.dtype.kind != "f"
        listed = keys.tolist() if is_plain else map(self.key, keys.tolist())
        return np.fromiter(map(self.index.get, listed, repeat(-1)), np.int64, len(keys))

    def number(self, key: Hashable) -> int:
        if self.are_numbered and isinstance(key, int | np.integer) and 0 <= key < len(self):
            return int(key)
        number = self.index.get(self.key(single(key)))
        if number is None:
            raise self.stranger(key)
        return number

    def listed(self, argument: str, keys: Iterable[Hashable]) -> Array:
        """The numbers of the nodes that an argument lists."""
        if isinstance(keys, str):
            raise TypeError(f"{argument} is a text; give a list of nodes")
        values = array_of(list(untensored(keys)))
        # True and False would find the nodes 1 and 0.
        if len(values) > 0 and all(isinstance(key, bool | np.bool_) for key in values):
            raise TypeError(f"{argument} is a mask; give the nodes, as in graph.nodes[mask]")
        found = self.find(values)
        if (found < 0).any():
            raise self.stranger(values.item(int(found.argmin())))
        return found

    def stranger(self, key: object) -> KeyError:
        like = f", whose nodes are like {self.values.item(0)!r}" if len(self) else ""
        return KeyError(f"node {key!r} is not in the graph{like}")

    def extended(self, added: list[Any]) -> "Nodes":
        if not self.is_open:
            raise self.stranger(added[0])
        texts = dict(zip(map(str, nodes := self.values.tolist()), nodes, strict=True))
        for key in (key for key in added if isinstance(key, int | str) and str(key) in texts):
            raise KeyError(f"node {key!r} is not in the graph, but {texts[str(key)]!r} is")
        return Nodes(array_of(nodes + added), self.is_open, self.are_text)

    def as_integers(self) -> Array | None:
        """The nodes as whole numbers from 0, if they all are those or their usual texts."""
        with contextlib.suppress(TypeError, ValueError, OverflowError):
            numbers = self.values.astype(np.int64)
            if (numbers == self.values).all() or (numbers.astype(str) == self.values).all():
                return numbers if numbers.min(initial=0) >= 0 else None
        return None


def without_point(node: Any) -> Any:
    """An integer, if a column of weights or a missing value has made a whole number floating."""
    if not isinstance(node, float) or not node.is_integer():
        return node
    if abs(node) >= 2**53:
        raise ValueError(f"node {node} may have lost digits; keep the nodes as integers or text")
    return int(node)
