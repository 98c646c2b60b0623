"""`Learner`"""

import threading
from collections.abc import Hashable
from typing import Any, NoReturn

from . import _core
from ._options import declared, refuse
from ._run import prepared
from ._tensors import single


class Learner:
    """Answers right after each new label.

    The other keywords are those of `online`, but for `order` and `report`.

    Args:
        method: "wta", "treeopt", "shazoo", "halving", "gpa", "gpa-graph", "graphtron",
            "graphtron-2" or "omv".
        labels: Those that are known at the start.
    """

    def __init__(
        self, graph: Any = None, method: str = "wta", labels: Any = None, **options: Any
    ) -> None:
        known, run = prepared(graph, labels, options, "classes")
        refuse(options, "Learner()", *declared("online"))
        self._nodes, self._classes = known.graph._nodes, known.classes.tolist()
        self._codes = {label: code for code, label in enumerate(self._classes)}
        self._revealed = dict(zip(known.nodes.tolist(), known.codes.tolist(), strict=True))
        self._learner = _core.Learner(known.data(), {**options, "method": method}, run)
        # Threads that reveal new classes must not give two of them one code.
        self._lock = threading.Lock()

    def predict(self, node: Hashable) -> Any:
        """The label of `node`, or None while nothing speaks for any."""
        with self._lock:
            code = self._learner.predict(self._nodes.number(node))
            return self._classes[code] if code is not None and code < len(self._classes) else None

    def reveal(self, node: Hashable, label: Hashable) -> None:
        """Learns the label of `node`, which may be of a new class. A label cannot be changed."""
        number, label = self._nodes.number(node), single(label)
        if _core.is_missing(label):
            raise ValueError(f"{label!r} is no label")
        with self._lock:
            code = self._codes.get(label, len(self._classes))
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
