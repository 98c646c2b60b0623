"""AnnData, in the manner of scanpy: its graph or embedding in, and columns of `obs` out."""

from typing import Any

from ._arguments import array_of
from ._nodes import Nodes
from ._table import Table

#: The keywords that choose what to read of it.
OPTIONS = ("obsp", "use_rep")


def is_anndata(data: Any) -> bool:
    return hasattr(type(data), "obs_names") and hasattr(type(data), "obsp")


def nodes_of(cells: Any) -> Nodes:
    if not cells.obs_names.is_unique:
        raise ValueError("two cells have one name; call obs_names_make_unique() first")
    return Nodes(array_of(cells.obs_names.tolist()))


def entry(cells: Any, part: str, key: Any, advice: str = "") -> Any:
    if key not in (entries := getattr(cells, part)):
        found = ", ".join(map(repr, entries)) or "nothing"
        raise KeyError(f"{part} has no {key!r}, but {found}{advice}")
    return entries[key]


def graph_of(cells: Any, options: dict[str, Any], reader: Any) -> tuple[Any, Nodes]:
    """Takes `obsp` out of the `options`."""
    key = options.pop("obsp", "connectivities")
    advice = "; run scanpy.pp.neighbors, or pass obsp= or an embedding as use_rep="
    matrix, nodes = entry(cells, "obsp", key, advice), nodes_of(cells)
    if key.endswith("distances") and not reader.options.keys() & {"weights_are", "unweighted"}:
        raise ValueError(f'{key!r} does not sound like similarities; pass weights_are="distances"')
    is_dense = not hasattr(matrix, "tocsr")
    return (reader.dense(matrix, nodes) if is_dense else reader.convert(matrix))[0], nodes


def embedding_of(cells: Any, options: dict[str, Any]) -> tuple[Any, Nodes | None]:
    """The rows and the nodes of an AnnData, or any other features as they are. Takes `use_rep` out."""
    if not is_anndata(cells):
        return cells, None
    if (key := options.pop("use_rep", None)) is None:
        raise TypeError('name the embedding, as in use_rep="X_pca", or pass use_rep="X"')
    rows = cells.X if key == "X" else entry(cells, "obsm", key)
    return rows.to_numpy() if hasattr(rows, "to_numpy") else rows, nodes_of(cells)


def unpacked(
    graph: Any, features: Any, labels: Any, options: dict[str, Any], reading: dict[str, Any]
) -> tuple[Any, Any, Any]:
    """The graph, features and labels of a task. Moves our keywords from `options` to `reading`."""
    reading |= {name: options.pop(name) for name in OPTIONS if name in options}
    if not is_anndata(cells := graph if is_anndata(graph) else features):
        return graph, features, labels
    # A text names a column, so a file of labels is a Path.
    labels = entry(cells, "obs", labels) if isinstance(labels, str) else labels
    if "use_rep" not in reading:
        return graph, features, labels
    return graph if "obsp" in reading or graph is not cells else None, cells, labels


def names_rows(series: Any, graph: Any, nodes: Nodes) -> bool:
    """Whether the index of a Series can only name the rows of a matrix, as `obs_names` do."""
    is_matrix = nodes.are_numbered and not nodes.is_open and not hasattr(graph, "degree")
    if not is_matrix or len(series) != len(nodes) or series.index.inferred_type != "string":
        return False
    # Shuffled numbers in text might be the nodes themselves.
    names, numbers = series.index.tolist(), list(map(str, range(len(nodes))))
    return names == numbers or set(names) != set(numbers)


def key_of(cells: Any, labels: Any, options: dict[str, Any]) -> str | None:
    """The column of `obs` that a prediction is to write, if any. Takes `key_added` out."""
    key = options.pop("key_added", None)
    if is_anndata(cells) and not options.get("multi_label") and options.get("explain") is None:
        return key or (f"predicted_{labels}" if isinstance(labels, str) else "predicted")
    if key is not None:
        raise TypeError("key_added= needs an AnnData, and one label for each cell")
    return None


def annotate(cells: Any, key: str, table: Table) -> None:
    """Writes the label to `obs[key]`, and its confidence and basis beside it."""
    import pandas

    for name in [name for name in ("label", "confidence", "basis") if name in table.columns]:
        is_number = name == "confidence" or (name == "label" and "confidence" not in table.columns)
        column = table[name] if is_number else pandas.Categorical(table[name])
        cells.obs[key if name == "label" else f"{key}_{name}"] = column
    for added in [it for it in ("accepted", "novelty") if it in table.columns]:
        cells.obs[f"{key}_{added}"] = table[added]
