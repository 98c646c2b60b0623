"""Checks and conversions that many functions share."""

import itertools
import operator
import os
from collections.abc import Collection
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

Array: TypeAlias = npt.NDArray[Any]
Path: TypeAlias = str | os.PathLike[str]
Job: TypeAlias = tuple[int, int]

MOST_THREADS = 1024
LIBRARIES = frozenset(("scipy", "networkx", "igraph", "pandas", "polars", "pyarrow"))


def whole(name: str, value: int, least: int, most: int = 2**63 - 1) -> int:
    """`value`, which must be a whole number in the given range."""
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} is {value!r}, but must be a whole number")
    if value < least:
        raise ValueError(f"{name} is {value}, but must be at least {least}")
    if value > most:
        raise ValueError(f"{name} is {value}, but must be at most {most}")
    return operator.index(value)


def job(seed: int, threads: int | None) -> Job:
    count = 0 if threads is None else whole("threads", threads, 1, MOST_THREADS)
    return whole("seed", seed, 0, 2**64 - 1), count


def library_of(value: object) -> str:
    """The package that defines the value's class or a base of it, if it is one that we take.

    Asking so imports none of them.
    """
    for kind in type(value).__mro__:
        if (module := kind.__module__.partition(".")[0]) in LIBRARIES:
            return module
    return ""


def array_of(values: Collection[Any]) -> Array:
    """One entry a value, each as it was: whole numbers as such, and all else as objects."""
    if isinstance(values, np.ndarray) and values.ndim == 1:
        return values
    kinds = set(map(type, values))
    if all(kind is int or issubclass(kind, np.integer) for kind in kinds):
        try:
            return np.fromiter(values, np.int64, len(values))
        except OverflowError:
            pass
    return np.fromiter(values, object, len(values))


def is_missing(value: object) -> bool:
    """Whether a value is None, the empty text, or a NaN of any library."""
    try:
        is_nan = bool(operator.ne(value, value))
        return value is None or is_nan or (isinstance(value, str) and not value)
    except TypeError:
        # pandas.NA refuses to be true or false.
        return True


def factorise(values: Array) -> tuple[Array, Array]:
    """A number for each value, and the distinct values in the order of their first appearance."""
    firsts: dict[Any, int] = {}
    found = map(firsts.setdefault, values.tolist(), itertools.count())
    places, numbers = np.fromiter(found, np.int64, len(values)), np.empty(len(values), np.int64)
    numbers[list(firsts.values())] = np.arange(len(firsts))
    return numbers[places], array_of(firsts)


def ids(numbers: Array) -> Array:
    """Node or class numbers as the compiled half takes them."""
    if numbers.dtype == np.int32:
        numbers = numbers.view(np.uint32)
    return np.ascontiguousarray(numbers, np.uint32)
