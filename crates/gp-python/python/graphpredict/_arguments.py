"""Checks and conversions that many functions share."""

import contextlib
import functools
import operator
import os
from collections.abc import Callable, Collection
from itertools import chain
from typing import Any, TypeAlias, TypeGuard, TypeVar

import numpy as np
import numpy.ma  # NumPy imports it at first use, and a fork at that time would hang on it.
import numpy.typing as npt

from ._tensors import compressed, is_sparse, is_tensor, single, untensored

Array: TypeAlias = npt.NDArray[Any]
Path: TypeAlias = str | os.PathLike[str]
Job: TypeAlias = tuple[int, int]
Value = TypeVar("Value")

MOST_THREADS = 1024
LIBRARIES = frozenset(("scipy", "networkx", "igraph", "pandas", "polars", "pyarrow"))


class cached(functools.cached_property[Value]):
    """Without the lock of Python before 3.12, which a fork can inherit from another thread."""

    def __init__(self, func: Callable[[Any], Value]) -> None:
        super().__init__(func)
        self.lock = contextlib.nullcontext()


def job(seed: int, threads: int | None) -> Job:
    if not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"seed is {seed}, but must be at least 0 and below 2**64")
    if threads is not None and not 1 <= operator.index(threads) <= MOST_THREADS:
        raise ValueError(f"threads is {threads}, but must be from 1 to {MOST_THREADS}")
    return int(seed), int(threads or 0)


def is_path(value: object) -> TypeGuard[Path]:
    return isinstance(value, str | os.PathLike)


def library_of(value: object) -> str:
    """The package that defines the value's class or a base of it, if it is one that we take.

    Asking so imports none of them.
    """
    for kind in type(value).__mro__:
        if (module := kind.__module__.partition(".")[0]) in LIBRARIES:
            return module
    return ""


def array_of(values: Collection[Any]) -> Array:
    """One entry a value, each as it was: numbers of one kind as such, and all else as objects."""
    if isinstance(values, np.ndarray) and (values.dtype != object or values.ndim != 1):
        return values
    kinds = set(map(type, values))
    if any(is_tensor(kind) or kind is np.ndarray for kind in kinds):
        kinds = set(map(type, values := list(map(single, values))))
    if len(kinds) == 1 and issubclass(next(iter(kinds)), np.number | np.bool_ | bool | float):
        return np.array(list(values))
    if all(kind is int or issubclass(kind, np.integer) for kind in kinds):
        with contextlib.suppress(OverflowError):
            return np.fromiter(values, np.int64, len(values))
    return values if isinstance(values, np.ndarray) else np.fromiter(values, object, len(values))


def columns_of(rows: list[Any], width: int) -> list[Array]:
    """None at all, unless every row has so many cells."""
    kinds = set(map(type, rows := untensored(rows)))
    are_rows = all(issubclass(kind, list | tuple | np.ndarray) for kind in kinds)
    if not are_rows or set(map(len, rows)) - {width}:
        return []
    cells = list(chain.from_iterable(rows))
    return [array_of(cells[at::width]) for at in range(width)]


def sparse_rows(matrix: Any) -> tuple[Array, Array, Array] | None:
    """The offsets, ascending columns and values of a matrix's rows, if it is sparse."""
    if library_of(matrix) != "scipy" and not is_sparse(matrix):
        return None
    if len(matrix.shape) != 2 or matrix.shape[1] >= 2**32 or "complex" in str(matrix.dtype):
        raise ValueError(f"the matrix has shape {matrix.shape}; give a row of real numbers a node")
    if is_sparse(matrix):
        offsets, columns, values = compressed(matrix)
    else:
        if not (rows := matrix.tocsr()).has_canonical_format:
            (rows := rows.copy()).sum_duplicates()
        offsets, columns, values = rows.indptr, rows.indices, rows.data
    return offsets.astype(np.int64), ids(columns), np.require(values, float, ["C", "A", "E"])


def ids(numbers: Array) -> Array:
    """Node or class numbers as the compiled half takes them."""
    if numbers.dtype == np.int32:
        numbers = numbers.view(np.uint32)
    return np.ascontiguousarray(numbers, np.uint32)
