"""What `predict` returns."""

import functools
from collections.abc import Hashable
from typing import Any

import numpy as np

from . import _core
from ._arguments import Array, Job, Path, whole
from ._labels import BASES, Known
from ._table import Table


class Prediction:
    """A label for every node. `prediction[node]` is that of one node.

    Attributes:
        nodes: The nodes. Every other array has a row for each, in this order.
        labels: Each node's most likely class. A known label never changes.
        confidence: An estimate of the probability that each label is right.
        probabilities: The probability of each of `classes` at each node.
        classes: The classes: numbers ascending, and others in the order of their text.
        expected_accuracy: The accuracy on held-out labels, or None if there were too few.
        accuracy_interval: Its 95% interval, or None.
    """

    def __init__(self, known: Known, method: str, job: Job, found: "_core.Predicted") -> None:
        self._known, self._method, self._job = known, method, job
        self._codes, self.confidence, self._bases, self._probabilities, tested = found
        self.nodes: Array = known.graph.nodes
        self.classes: Array = known.classes[known.sorted_classes()]
        self.labels: Array = known.classes[self._codes]
        self.expected_accuracy = tested[0] if tested else None
        self.accuracy_interval = tested[1] if tested else None

    @functools.cached_property
    def probabilities(self) -> Array:
        """The probability of each of `classes` at each node."""
        rows, order = self._probabilities.reshape(len(self), -1), self._known.sorted_classes()
        return rows if (np.diff(order) == 1).all() else rows.take(order, axis=1)

    @functools.cached_property
    def basis(self) -> Array:
        """Whether each label is "known", comes from the "graph", or is a "prior" guess."""
        basis: Array = BASES[self._bases]
        return basis

    def __len__(self) -> int:
        return len(self.nodes)

    def __getitem__(self, node: Hashable) -> Any:
        return self.labels.item(self._known.graph._nodes.number(node))

    # Without this, Python would iterate by asking for the nodes 0, 1, 2 and so on.
    __iter__ = None

    def to_dict(self) -> dict[Any, Any]:
        """Each node's label."""
        return dict(zip(self.nodes.tolist(), self.labels.tolist(), strict=True))

    def to_pandas(self, *, probabilities: bool = False) -> Any:
        """The columns `node`, `label`, `confidence` and `basis`, and if asked `p_CLASS` for each."""
        columns = self._table().columns
        if probabilities:
            names = (f"p_{label}" for label in self.classes.tolist())
            columns.update(zip(names, self.probabilities.T, strict=True))
        return Table(**columns).to_pandas()

    def explain(self, node: Hashable, top: int | None = 20) -> Table:
        """The known nodes that count most for the label of `node`.

        Returns:
            The first `top` of them, or with None all, in the columns `node`, `label`, `share` (of
            all that spread to the node) and `distance` (in edges).
        """
        if self._method != "auto":
            raise ValueError("only the default method explains its answers")
        graph, most = self._known.graph, None if top is None else whole("top", top, 0)
        found = _core.explain(
            graph._core, self._known.as_classes(), graph._nodes.number(node), self._job
        )
        nodes, codes, shares, distances = (column[:most] for column in found)
        labels = self._known.classes[codes]
        return Table(node=self.nodes[nodes], label=labels, share=shares, distance=distances)

    def report(self, path: Path) -> None:
        """Writes a self-contained HTML page with the coloured graph and a search by name."""
        accuracy = self.expected_accuracy
        lines = [] if accuracy is None else [f"Expected accuracy: {accuracy:.0%}."]
        graph, report = self._known.graph._core, self._known.report(path, *lines)
        _core.prediction_report(graph, self._answers(), report, self._job)

    def __repr__(self) -> str:
        return repr(self._table())

    def _repr_html_(self) -> str:
        graph, words = self._known.graph._core, self._known.words()
        picture = _core.prediction_picture(graph, self._answers(), words, self._job)
        return f"<div>{picture}{self._table()._repr_html_()}</div>"

    def _answers(self) -> tuple[Array, Array, Array]:
        return self._codes, self.confidence, self._bases

    def _table(self) -> Table:
        accuracy = self.expected_accuracy
        return Table(
            {} if accuracy is None else {"expected_accuracy": accuracy},
            node=self.nodes,
            label=self.labels,
            confidence=self.confidence,
            basis=self.basis,
        )


class MultiLabelPrediction(Table):
    """A row of `node`, `label`, `confidence` and `basis` for each label that a node is given.

    Attributes:
        nodes: Every node, once.
        classes: The classes, as in `Prediction`.
        probabilities: For each of `nodes`, the probability of each of `classes` on its own.
    """

    def __init__(self, known: Known, found: "_core.PredictedSets") -> None:
        nodes, codes, bases, probabilities, threshold = found
        self.nodes: Array = known.graph.nodes
        rows, order = probabilities.reshape(len(self.nodes), -1), known.sorted_classes()
        self.classes: Array = known.classes[order]
        self.probabilities: Array = rows.take(order, axis=1)
        super().__init__(
            {"threshold": threshold},
            node=self.nodes[nodes],
            label=known.classes[codes],
            confidence=rows[nodes, codes],
            basis=BASES[bases[nodes]],
        )

    def to_dict(self) -> dict[Any, set[Any]]:
        """Each node's labels."""
        labels: dict[Any, set[Any]] = {}
        for row in self:
            labels.setdefault(row.node, set()).add(row.label)
        return labels
