"""`explore`"""

import math
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from . import _core
from ._arguments import array_of, job
from ._nodes import without_point
from ._options import declared, refuse
from ._run import outcome, task
from ._table import Table
from ._tensors import single, untensored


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
    options["method"] = method
    if not callable(graph) or hasattr(graph, "edge_index"):
        return outcome("explore", graph, labels, {**options, "start": start}).table()
    seed, _ = job(options.pop("seed", 0), options.pop("threads", None))
    numeric, unknown = options.get("numeric"), options.pop("unknown", None)
    refuse(options, "a function", *declared("explore"))
    # Nodes and classes are numbered as they turn up.
    nodes, numbers = [start := single(start)], {start: 0}
    classes: dict[Hashable, int] = {}

    def neighbors(number: int) -> list[tuple[int, float]]:
        found, row = graph(nodes[number]), []
        weights = found if isinstance(found, Mapping) else dict.fromkeys(untensored(found), 1)
        for node, weight in weights.items():
            if numbers.setdefault(node := single(node), len(nodes)) == len(nodes):
                nodes.append(node)
            # NetworkX maps a neighbour to its edge's attributes.
            weight = weight.get("weight", 1) if isinstance(weight, Mapping) else weight
            row.append((numbers[node], float(weight)))
        return row

    def label_of(number: int) -> float:
        label = single(labels(nodes[number]) if callable(labels) else labels[nodes[number]])
        is_marked = unknown is not None and str(without_point(label)) == str(without_point(unknown))
        if _core.is_missing(label) or is_marked or (numeric and not math.isfinite(label)):
            raise ValueError(f"node {nodes[number]!r} has the label {label!r}, which is none")
        return float(label if numeric else classes.setdefault(label, len(classes)))

    *ends, predicted, label = _core.crawl(neighbors, label_of, options, seed)
    if not numeric:
        predicted, label = (array_of(classes)[it.astype(int)] for it in (predicted, label))
    origins, visited = array_of(nodes)[ends]
    columns = {"node": visited, "predicted": predicted, "label": label, "from": origins}
    return Table(step=np.arange(1, len(label) + 1), **columns)
