"""`predict`"""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, Literal, TypedDict, overload

from . import _core
from ._arguments import Path, committee, job
from ._labels import BASES, UNSET, known_labels
from ._results import MultiLabelPrediction, Prediction
from ._table import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Options(TypedDict, total=False):
    """The keywords that leave the type of the result as it is."""

    unknown: Hashable
    trees: int | None
    tree: str | None
    unit_tree: bool
    seed: int
    threads: int | None


@overload
def predict(
    graph: Any,
    labels: Any,
    method: str = ...,
    *,
    report: Path | None = ...,
    **options: "Unpack[Options]",
) -> Prediction: ...
@overload
def predict(
    graph: Any,
    labels: Any,
    method: str = ...,
    *,
    multi_label: Literal[True],
    threshold: float | None = ...,
    **options: "Unpack[Options]",
) -> MultiLabelPrediction: ...
@overload
def predict(
    graph: Any,
    labels: Any,
    method: str = ...,
    *,
    numeric: Literal[True],
    **options: "Unpack[Options]",
) -> Table: ...
@overload
def predict(
    graph: Any,
    labels: Any,
    method: str = ...,
    *,
    multi_label: bool = ...,
    threshold: float | None = ...,
    numeric: bool = ...,
    report: Path | None = ...,
    **options: "Unpack[Options]",
) -> Prediction | Table: ...
def predict(
    graph: Any,
    labels: Any,
    method: str = "auto",
    *,
    unknown: Hashable = UNSET,
    multi_label: bool = False,
    threshold: float | None = None,
    numeric: bool = False,
    trees: int | None = None,
    tree: str | None = None,
    unit_tree: bool = False,
    report: Path | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Prediction | Table:
    """Labels every node, with a confidence.

    Args:
        graph: A `Graph`, or anything that `Graph` takes.
        labels: A dict or a pandas Series from node to label; a table of those two columns; an array
            or a list with an entry for each node; or the path of a label file. A label is anything
            hashable. None, NaN and "" are unknown.
        method: "auto", "wta", "shazoo", "treeopt", "gpa", "omv", "harmonic", "spreading",
            "tikhonov", "poisson", "mincut" or "pred".
        unknown: Another label that means unknown. An array that holds -1 needs `unknown=-1`, or
            `unknown=None` if -1 is a class.
        multi_label: Whether a node may have a set of labels. Each class is predicted on its own.
        threshold: With `multi_label`, the probability from which a node gets more classes than its
            likeliest; 0.5 by default.
        numeric: Whether the labels are real numbers, to be interpolated by "harmonic".
        trees: How many trees vote, in a tree method.
        tree: Their kind; see `tree`.
        unit_tree: Whether a tree loses its weights once it is drawn.
        report: Where to write an HTML report.
        seed: The seed of all random choices.
        threads: How many to use; all cores by default. It never changes a result.

    Returns:
        A `Prediction`; with `multi_label` a `MultiLabelPrediction`; and with `numeric` a `Table` of
        `node`, `label` and `basis`.
    """
    if multi_label + numeric + (report is not None) > 1:
        raise ValueError("give only one of multi_label, numeric and report")
    if threshold is not None and not (multi_label and 0 <= threshold <= 1):
        raise ValueError("threshold needs multi_label=True, and must lie between 0 and 1")
    run, forest = job(seed, threads), committee(trees, tree, unit_tree)
    if numeric:
        if method not in ("auto", "harmonic"):
            raise ValueError('numeric=True needs method="harmonic"')
        known = known_labels(graph, labels, unknown, run, "numbers")
        values, bases = _core.predict_numbers(known.graph._core, known.as_numbers(), run)
        return Table(node=known.graph.nodes, label=values, basis=BASES[bases])
    if multi_label:
        known = known_labels(graph, labels, unknown, run, "sets")
        sets = _core.predict_sets(
            known.graph._core, known.as_sets(), method, forest, threshold, run
        )
        return MultiLabelPrediction(known, sets)
    known = known_labels(graph, labels, unknown, run)
    found = _core.predict(known.graph._core, known.as_classes(), method, forest, run)
    prediction = Prediction(known, method, run, found)
    if report is not None:
        prediction.report(report)
    return prediction
