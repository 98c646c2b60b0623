"""What pictures call the nodes."""

from typing import Any, TypeAlias

from . import _core
from ._anndata import is_anndata
from ._arguments import Array, library_of

#: By the text of each node, which stays the same when labels renumber the nodes.
Captions: TypeAlias = dict[str, str] | None


def node_attribute(graph: Any, name: Any) -> Any:
    """Each node's value, if NetworkX, igraph or an AnnData's `obs` has the attribute."""
    if is_anndata(graph):
        return graph.obs.get(name)
    if library_of(graph) == "igraph":
        return graph.vs[name] if name in graph.vs.attributes() else None
    found = graph.nodes.values() if library_of(graph) == "networkx" else ()
    return [it.get(name) for it in found] if any(name in it for it in found) else None


def captions_of(nodes: Array, values: Any) -> Captions:
    if values is None:
        return None
    pairs = zip(nodes.tolist(), values, strict=False)
    return {str(node): "" if _core.is_missing(it) else str(it) for node, it in pairs}


def check_captions(name: Any, found: Captions) -> None:
    if name is not None and found is None:
        raise ValueError(f"caption: no column of the labels or attribute of the nodes is {name!r}")
