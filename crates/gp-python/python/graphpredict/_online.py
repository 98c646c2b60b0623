"""The online learners."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NoReturn

import numpy as np

from . import _core
from ._arguments import Array, Path, committee, ids, is_missing, job, method_names
from ._labels import UNSET, Known, known_labels
from ._table import Table, from_rows

# Every tree's learner stays in memory.
MOST_TREES = 1000


class Learner:
    """Answers right after each new label.

    The arguments that are not listed here are those of `predict`.

    Args:
        method: "wta", "treeopt", "shazoo", "halving", "gpa", "gpa-graph", "graphtron",
            "graphtron-2" or "omv".
        labels: Those that are known at the start.
    """

    def __init__(
        self,
        graph: Any,
        method: str = "wta",
        labels: Any = None,
        *,
        unknown: Hashable = UNSET,
        trees: int = 1,
        tree: str | None = None,
        unit_tree: bool = False,
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        run, forest = job(seed, threads), committee(trees, tree, unit_tree, MOST_TREES)
        known = known_labels(graph, labels, unknown, run)
        self._nodes, self._classes = known.graph._nodes, known.classes.tolist()
        self._codes = {label: code for code, label in enumerate(self._classes)}
        self._revealed = dict(zip(known.nodes.tolist(), known.codes.tolist(), strict=True))
        self._learner = _core.Learner(known.graph._core, known.as_classes(), method, forest, run)

    def predict(self, node: Hashable) -> Any:
        """The label of `node`, or None while nothing speaks for any."""
        code = self._learner.predict(self._nodes.number(node))
        return self._classes[code] if code is not None and code < len(self._classes) else None

    def reveal(self, node: Hashable, label: Hashable) -> None:
        """Learns the label of `node`, which may be of a new class. A label cannot be changed."""
        number, code = self._nodes.number(node), self._codes.get(label, len(self._classes))
        if is_missing(label):
            raise ValueError(f"{label!r} is no label")
        if (first := self._revealed.get(number, code)) != code:
            raise ValueError(f"node {node!r} already has the label {self._classes[first]!r}")
        self._learner.reveal(number, code)
        self._revealed[number] = self._codes[label] = code
        if code == len(self._classes):
            self._classes.append(label)

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a Learner cannot be pickled or copied; make another with the same arguments, and "
            "reveal the same labels in the same order"
        )


def online(
    graph: Any,
    labels: Any,
    method: str | Sequence[str] = "wta",
    *,
    order: str | Iterable[Hashable] = "random",
    unknown: Hashable = UNSET,
    trees: int = 1,
    tree: str | None = None,
    unit_tree: bool = False,
    report: Path | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Table:
    """Predicts a node, reveals its label, and repeats; counts the mistakes beside their bound.

    The arguments that are not listed here are those of `predict`.

    Args:
        method: One or several of the methods of `Learner`.
        order: "random", "adversary", or the nodes in the order to ask them.

    Returns:
        A row for each method, with `predictions`, `mistakes`, `bound` (NaN if there is none) and
        its `guarantee`: "proven", "empirical" or "none".
    """
    run, names = job(seed, threads), method_names(method)
    known = known_labels(graph, labels, unknown, run)
    asked = order if isinstance(order, str) else checked_order(known, order)
    methods = names, committee(trees, tree, unit_tree, MOST_TREES)
    rows = _core.play(
        known.graph._core, known.as_classes(), methods, asked, known.report(report), run
    )
    return from_rows(
        ["method", "predictions", "mistakes", "bound", "guarantee"],
        [(name, *row) for name, row in zip(names, rows, strict=True)],
    )


def checked_order(known: Known, order: Iterable[Hashable]) -> Array:
    numbers = known.graph._nodes.listed("order", order)
    faults = {
        "has no label": known.as_classes()[0][numbers] < 0,
        "is listed twice": np.bincount(numbers)[numbers] > 1,
    }
    for fault, is_at_fault in faults.items():
        for number in numbers[is_at_fault][:1]:
            raise ValueError(f"node {known.graph.nodes.item(number)!r} of the order {fault}")
    return ids(numbers)
