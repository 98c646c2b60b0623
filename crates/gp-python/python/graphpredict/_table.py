"""The tables that functions return."""

import html
from collections import namedtuple
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ._arguments import Array

ROWS_SHOWN = 10


class Table:
    """Named columns of equal length, as the command line would write them.

    `table["node"]` is a column as a NumPy array, and iterating gives the rows as named tuples.

    Attributes:
        columns: The arrays by name.
        notes: The lines of the command line's summary.
        facts: Figures from that summary.
    """

    notes: Sequence[str] = ()

    def __init__(self, facts: dict[str, Any] | None = None, /, **columns: Any) -> None:
        self.columns: dict[str, Array] = {name: np.asarray(it) for name, it in columns.items()}
        self.facts = facts or {}

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __getitem__(self, column: str) -> Array:
        if column not in self.columns:
            raise KeyError(f"there is no column {column!r}; use one of {', '.join(self.columns)}")
        return self.columns[column]

    def __iter__(self) -> Iterator[Any]:
        # `from` is a keyword, so that field is called `from_`.
        names = ["from_" if name == "from" else name for name in self.columns]
        row: Any = namedtuple("Row", names, rename=True)  # type: ignore[misc]
        return map(row, *(column.tolist() for column in self.columns.values()))

    def to_pandas(self) -> Any:
        """The same columns as a pandas DataFrame."""
        import pandas

        return pandas.DataFrame(self.columns)

    def __repr__(self) -> str:
        rows = self._shown()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([*lines, *self._notes()])

    def _repr_html_(self) -> str:
        def line(tag: str, cells: list[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(it)}</{tag}>" for it in cells) + "</tr>"

        head, *body = self._shown()
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self._notes())
        return f"<table>{line('th', head)}{''.join(line('td', row) for row in body)}</table>{notes}"

    def _shown(self) -> list[list[str]]:
        columns = (column[:ROWS_SHOWN].tolist() for column in self.columns.values())
        return [list(self.columns), *(list(map(text, row)) for row in zip(*columns, strict=True))]

    def _notes(self) -> list[str]:
        more = [f"... and {len(self) - ROWS_SHOWN:,} more rows"] * (len(self) > ROWS_SHOWN)
        return more + [f"{name}: {text(value)}" for name, value in self.facts.items()]


def text(value: object) -> str:
    shown = f"{value:.4g}" if isinstance(value, float) else str(value)
    return shown if shown.isprintable() else repr(shown)
