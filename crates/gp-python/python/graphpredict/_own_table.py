"""The user's own table of labels, with our columns beside it."""

from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arguments import Array, array_of
from ._frames import frame_of, values_of
from ._labels import Known
from ._table import Table


class OwnTable(NamedTuple):
    columns: dict[str, Array]
    #: The number of each row's node.
    nodes: Array

    def beside(self, ours: Table) -> Table:
        """`ours` has a row for each node, in their order."""
        table = Table(ours.facts, **self.columns)
        for name in list(ours.columns)[1:]:
            table.columns[_core.free_name(name, list(table.columns))] = ours[name][self.nodes]
        table.notes = ours.notes
        return table


def own_table(data: _core.Data, labels: Any, known: Known) -> OwnTable:
    """Of a table in memory, the cells are the objects that were given."""
    (read, key, nodes), frame = data.own_columns(), frame_of(labels)
    given, columns = frame[0] if frame else [], dict[str, Array]()
    for at, (name, cells) in enumerate(read):
        # A lone column of labels has been given one of nodes.
        is_given = (place := at + len(given) - len(read)) >= 0
        values = values_of(given[place][1]) if is_given else array_of(cells.to_pylist())
        if len(added := nodes[len(values) :]):
            gap = np.nan if values.dtype.kind == "f" else None
            rest = known.graph.nodes[added].tolist() if at == key else [gap] * len(added)
            values = array_of([*values.tolist(), *rest])
        columns[_core.free_name(name, list(columns)) if name in columns else name] = values
    return OwnTable(columns, nodes)
