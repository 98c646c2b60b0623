"""Other libraries' tables, as columns that the compiled half reads just as it does a file's."""

import re
from typing import Any, TypeAlias

import numpy as np

from ._arguments import Array, array_of, library_of
from ._table import Table

#: Each column's name and the column as its library holds it, and how many of the first are an index.
Frame: TypeAlias = tuple[list[tuple[Any, Any]], int]


def frame_of(data: Any) -> Frame | None:
    """None if it is no table."""
    library = library_of(data)
    if isinstance(data, Table):
        return list(data.columns.items()), 0
    if library == "polars" and hasattr(data, "lazy"):
        return list(data.lazy().collect().to_dict().items()), 0
    if library == "pyarrow" and hasattr(data, "column_names"):
        return list(zip(data.column_names, data.columns, strict=True)), 0
    if not hasattr(data, "columns"):
        return None
    if library != "pandas":
        raise TypeError(f"a table of {type(data).__module__} is not known; convert it to pandas")
    levels = map(data.index.get_level_values, range(data.index.nlevels))
    index = [(it.name, it) for it in levels if not counts_rows(it) and it.name not in data.columns]
    return [*index, *data.items()], len(index)


def counts_rows(index: Any) -> bool:
    return index.name is None and np.array_equal(index, np.arange(len(index)))


def values_of(column: Any) -> Array:
    """Its values, as objects where NumPy would change times, or whole numbers beside a gap."""
    library = library_of(column)
    if library in ("polars", "pyarrow"):
        return array_of(column.to_list() if library == "polars" else column.to_pylist())
    values = np.asarray(column)
    if library == "pandas" and values.dtype.kind == "f" != column.dtype.kind:
        values = np.asarray(column.astype(object))
    return array_of(list(column)) if values.dtype.kind in "mM" else array_of(values)


def cells_of(column: Any) -> Any:
    """A column as Arrow if its library holds it so, and else as NumPy's."""
    if library_of(column) in ("polars", "pyarrow"):
        # Polars exports these in forms of its own.
        is_foreign = re.search("Object|Int128|Null", str(getattr(column, "dtype", "")))
        return values_of(column) if is_foreign else column
    if getattr(column.dtype, "storage", "") == "pyarrow":
        return column.__arrow_array__()
    if column.dtype.name == "category":
        return column.codes, cells_of(column.categories.array)
    # A time with a zone becomes UTC.
    return np.asarray(column, column.dtype.base) if column.dtype.kind in "mM" else values_of(column)


def handed(title: str, frame: Frame) -> tuple[str, list[tuple[str, Any, Any]], int]:
    """A table for the compiled half, with what its messages are to call it."""
    columns = [(name, getattr(column, "array", column)) for name, column in frame[0]]
    cells = [("" if name is None else str(name), cells_of(it), it) for name, it in columns]
    return title, cells, frame[1]
