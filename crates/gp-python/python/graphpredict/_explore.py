"""`explore`"""

import math
from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np

from . import _core
from ._arguments import array_of, job
from ._labels import UNSET, is_unknown
from ._options import given
from ._run import outcome, task
from ._table import Table


@task("explore")
def explore(
    graph: Any = None,
    labels: Any = None,
    start: Hashable = None,
    method: str = "cga",
    **options: Any,
) -> Table:
    """Walks a graph that is not known in advance, predicting each label on the way.

    See also `predict`.

    Args:
        graph: A function from a node to its neighbours, or to a dict of their weights. It is called
            once for each visited node, and a step leads to the first unvisited neighbour. Or else
            any graph, which is then walked as if it were unknown.
        labels: With a function, a function or a dict from a node to its label, which is asked after
            the node's prediction. Or else the true labels.

    Returns:
        The columns `step`, `node`, `predicted`, `label` and `from`. On a stored graph,
        `facts["merging_degree"]` is the limit on the mistakes of "cga".
    """
    if not callable(graph):
        return outcome(
            "explore", graph, labels, {**options, "start": start, "method": method}
        ).table()
    seed, _ = job(options.pop("seed", 0), options.pop("threads", None))
    numeric, unknown = bool(options.get("numeric")), options.pop("unknown", UNSET)
    crawl, keywords = Crawl(graph, labels, start, numeric, unknown), {**options, "method": method}
    origins, visited, *values = _core.crawl(
        crawl.neighbors, crawl.label, given(keywords, "explore"), seed
    )
    nodes, classes = array_of(crawl.nodes), array_of(crawl.classes)
    predicted, label = (it if numeric else classes[it.astype(int)] for it in values)
    columns = {
        "node": nodes[visited],
        "predicted": predicted,
        "label": label,
        "from": nodes[origins],
    }
    return Table(step=np.arange(1, len(label) + 1), **columns)


class Crawl:
    """A user's functions, with nodes and classes numbered as they turn up."""

    def __init__(
        self,
        graph: Callable[[Any], Any],
        labels: Any,
        start: Hashable,
        numeric: bool,
        unknown: Hashable,
    ):
        self.graph, self.numeric, self.unknown = graph, numeric, unknown
        self.labels = labels if callable(labels) else labels.__getitem__
        self.nodes, self.numbers = [start], {start: 0}
        self.classes: dict[Hashable, int] = {}

    def neighbors(self, number: int) -> list[tuple[int, float]]:
        found = self.graph(self.nodes[number])
        row = []
        for node, weight in (
            found.items() if isinstance(found, Mapping) else dict.fromkeys(found, 1).items()
        ):
            if self.numbers.setdefault(node, len(self.nodes)) == len(self.nodes):
                self.nodes.append(node)
            # NetworkX maps a neighbour to its edge's attributes.
            weight = weight.get("weight", 1) if isinstance(weight, Mapping) else weight
            row.append((self.numbers[node], float(weight)))
        return row

    def label(self, number: int) -> float:
        label = self.labels(self.nodes[number])
        if is_unknown(label, self.unknown) or (self.numeric and not math.isfinite(label)):
            raise ValueError(f"node {self.nodes[number]!r} has the label {label!r}, which is none")
        return float(label if self.numeric else self.classes.setdefault(label, len(self.classes)))
