"""Other libraries' tables. The compiled half gives their columns the roles they have in a file."""

from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np

from ._arguments import Array, factorise, library_of
from ._table import Table

#: Each column's name, and the column as its library holds it.
Columns: TypeAlias = list[tuple[Any, Any]]

#: As in a file, so many rows tell what a column holds.
SAMPLE_ROWS = 1000


def columns_of(data: Any) -> Columns | None:
    """None if it is no table."""
    library = library_of(data)
    if isinstance(data, Table):
        return list(data.columns.items())
    if library == "polars" and hasattr(data, "lazy"):
        return list(data.lazy().collect().to_dict().items())
    if library == "pyarrow" and hasattr(data, "column_names"):
        return list(zip(data.column_names, data.columns, strict=True))
    if not hasattr(data, "columns"):
        return None
    if library != "pandas":
        raise TypeError(f"a table of {type(data).__module__} is not known; convert it to pandas")
    return list(data.items())


def values_of(column: Any) -> Array:
    """Its values, with times as objects, since NumPy's `tolist` turns some into integers."""
    values = np.asarray(column)
    return np.fromiter(column, object, len(values)) if values.dtype.kind in "mM" else values


def is_numeric(column: Any) -> bool:
    kinds = set(map(type, values_of(column[:100]).tolist()))
    return bool(kinds & {int, float, Decimal}) and str not in kinds


def factorised(column: Any) -> tuple[Array, Array]:
    """As `factorise` but in any order, by the column's library, which makes no object a row."""
    library = library_of(column)
    if library == "pandas":
        numbers, distinct = column.factorize(use_na_sentinel=False)
        return numbers, values_of(distinct)
    if library == "polars" and not column.is_empty():
        distinct = column.unique()
        numbers = column.replace_strict(distinct, np.arange(len(distinct)))
        return numbers.to_numpy(), values_of(distinct)
    return factorise(values_of(column))


def named_levels(data: Any) -> Columns:
    """The columns that `groupby` and `set_index` have moved into a pandas index."""
    if library_of(data) != "pandas":
        return []
    names = [name for name in data.index.names if name is not None and name not in data.columns]
    return [(name, data.index.get_level_values(name)) for name in names]
