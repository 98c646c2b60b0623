"""The peers' readers and writers of files: for round trips, and to be timed."""

import gzip
from collections.abc import Callable
from pathlib import Path
from typing import Any

import igraph
import networkit
import networkx as nx
import numpy as np
import pandas as pd
import pyarrow
import scipy.io
from networkit import graphio
from scipy import sparse

import inputs
from inputs import Files
from processes import timed

Described = dict[str, Any]

networkit.setNumberOfThreads(1)
pyarrow.set_cpu_count(1)
scipy.io._fast_matrix_market.PARALLELISM = 1

NAMES = ["Lee, Ann", 'say "hi" & <go>', "Zoë", "007", "7", "NA", "alone"]
EDGES = [(0, 1, 2.5), (1, 2, 1e-20), (2, 3, 0.125), (3, 4, 3e20), (0, 5, 1.0), (1, 5, 7.0)]


def sample() -> Described:
    """A small graph with awkward names and an isolated node."""
    return {"names": NAMES, "edges": EDGES}


def write_graphs(folder: str) -> dict[str, Described]:
    """Writes the sample in every way that a peer offers, and says what each file should hold."""
    written: dict[str, Described] = {}

    def path(file: str, names: list[str], weighted: bool = True) -> str:
        edges = [(a, b, weight if weighted else 1.0) for a, b, weight in EDGES]
        written[file] = {"names": names, "edges": edges}
        return f"{folder}/{file}"

    def of_networkx(names: list[str]) -> Any:
        graph = nx.Graph()
        graph.add_nodes_from(names)
        graph.add_weighted_edges_from((names[a], names[b], weight) for a, b, weight in EDGES)
        return graph

    def of_igraph(names: list[str]) -> Any:
        weights = {"weight": [edge[2] for edge in EDGES]}
        pairs = [edge[:2] for edge in EDGES]
        return igraph.Graph(len(names), pairs, vertex_attrs={"name": names}, edge_attrs=weights)

    # Some formats have no way to quote a name, or to list an isolated node.
    quoteless = [name.replace('"', "") for name in NAMES]
    words = list("abcdefg")
    from_0, from_1 = ([str(first + at) for at in range(len(NAMES))] for first in (0, 1))

    nx.write_graphml(of_networkx(NAMES), path("networkx.graphml", NAMES))
    nx.write_gexf(of_networkx(NAMES), path("networkx.gexf", NAMES))
    nx.write_gml(of_networkx(NAMES), path("networkx.gml.gz", NAMES))
    nx.write_pajek(of_networkx(quoteless), path("networkx.net", quoteless))
    nx.write_edgelist(of_networkx(words), path("networkx.edgelist", words[:-1]))
    nx.write_weighted_edgelist(of_networkx(words), path("networkx.txt", words[:-1]))
    nx.write_adjlist(of_networkx(words), path("networkx.adjlist", words, weighted=False))
    nx.to_pandas_adjacency(of_networkx(NAMES)).to_csv(path("pandas-matrix.csv", NAMES))

    of_igraph(NAMES).write_graphml(path("igraph.graphml", NAMES))
    of_igraph(NAMES).write_graphmlz(path("igraph.graphmlz", NAMES))
    of_igraph(NAMES).write_gml(path("igraph.gml", NAMES))
    of_igraph(NAMES).write_pajek(path("igraph.net", NAMES))
    of_igraph(words).write_ncol(path("igraph.ncol", words[:-1]))
    of_igraph(words).write_lgl(path("igraph.lgl", words))
    of_igraph(words).write_edgelist(path("igraph.edges", from_0[:-1], weighted=False))
    of_igraph(words).write_dimacs(path("igraph.dimacs", from_1), 0, 1, "weight")

    matrix = nx.to_scipy_sparse_array(of_networkx(NAMES))
    for layout in ["csr", "csc", "coo", "bsr", "dia"]:
        sparse.save_npz(path(f"scipy-{layout}.npz", from_0), matrix.asformat(layout))
    sparse.save_npz(path("scipy-upper.npz", from_0), sparse.triu(matrix), compressed=False)
    for symmetry in ["general", "symmetric"]:
        scipy.io.mmwrite(path(f"scipy-{symmetry}.mtx", from_1), matrix, symmetry=symmetry)
        dense = path(f"scipy-dense-{symmetry}.mtx", from_1)
        scipy.io.mmwrite(dense, matrix.toarray(), symmetry=symmetry)
    np.save(path("numpy.npy", from_0), matrix.toarray())

    table, listed = nx.to_pandas_edgelist(of_networkx(NAMES)), NAMES[:-1]
    table.to_csv(path("pandas.csv", listed))
    table.to_csv(path("pandas-utf16.tsv", listed), sep="\t", index=False, encoding="utf-16")
    table.to_csv(path("pandas-semicolons.csv.gz", listed), sep=";", decimal=",")
    for compression in ["snappy", "zstd", "gzip"]:
        table.to_parquet(path(f"pandas-{compression}.parquet", listed), compression=compression)
    shuffled = table.iloc[[3, 0, 5, 1, 2, 4]].astype({"source": "category"})
    shuffled.to_parquet(path("pandas-index.parquet", listed), row_group_size=4)
    return written


def write_features(folder: str) -> dict[str, tuple[list[str], list[float]]]:
    """Writes four rows of features in many ways, and says what each file should hold."""
    values = np.arange(12).reshape(4, 3) * 1.25 - 3.125
    numbers, names = list("0123"), NAMES[:4]
    written: dict[str, tuple[list[str], list[float]]] = {}

    def path(file: str, rows: list[str]) -> str:
        written[f"features-{file}"] = (rows, values.ravel().tolist())
        return f"{folder}/features-{file}"

    for kind in ["<f2", "<f4", ">f8"]:
        np.save(path(f"{kind[1:]}.npy", numbers), values.astype(kind))
    np.save(path("fortran.npy", numbers), np.asfortranarray(values))
    np.savez_compressed(path("one.npz", numbers), values)
    np.savetxt(path("numpy.txt", numbers), values, header="a b c")
    pd.DataFrame(values).to_csv(path("index.csv", numbers))
    pd.DataFrame(values).to_csv(path("no-index.csv", numbers), index=False)
    pd.DataFrame(values, index=names).to_csv(path("names.csv", names))

    table = pd.DataFrame(values, columns=list("abc"))
    table.to_parquet(path("plain.parquet", numbers))
    table.astype("float16").assign(label=1, id=names).to_parquet(path("half.parquet", names))
    table.set_axis(pd.Index([7, 3, 9, 1], name="k")).to_parquet(path("k.parquet", list("7391")))
    table.set_axis(pd.RangeIndex(2, 6)).to_parquet(path("range.parquet", list("2345")))
    lists = pd.DataFrame({"node": names, "embedding": list(values.astype("float32"))})
    lists.to_parquet(path("lists.parquet", names), row_group_size=3)
    pd.DataFrame({"embedding": list(values)}).to_parquet(path("only-lists.parquet", numbers))
    return written


def described(names: list[str], edges: Any) -> Described:
    place = {name: at for at, name in enumerate(names)}
    return {"names": names, "edges": [(place[a], place[b], float(w)) for a, b, w in edges]}


def read_with_networkx(path: str) -> Described:
    graph = nx.read_gexf(path) if path.endswith("gexf") else nx.read_graphml(path)
    return described(list(graph), graph.edges(data="weight"))


def read_with_igraph(path: str) -> Described:
    graph = igraph.Graph.Read_GraphML(path)
    # igraph leaves an ampersand in an id escaped, however the file writes it.
    names = [name.replace("&#38;", "&") for name in graph.vs["id"]]
    return {"names": names, "edges": [(*edge.tuple, edge["weight"]) for edge in graph.es]}


def read_with_scipy(path: str) -> Described:
    matrix = scipy.io.mmread(path)
    edges = zip(matrix.row.tolist(), matrix.col.tolist(), matrix.data.tolist(), strict=True)
    return {"names": [], "edges": list(edges)}


def read_with_pandas(path: str) -> Described:
    if path.endswith("parquet"):
        table = pd.read_parquet(path)
    else:
        separator = "\t" if path.endswith("tsv") else ","
        table = pd.read_csv(path, sep=separator, dtype=str, keep_default_na=False)
    return described(list({*table.source, *table.target}), table.itertuples(index=False))


def write_large(graph: Files, folder: str) -> None:
    """Writes a graph in each format that is timed, with weights of six digits or whole ones."""
    matrix = inputs.matrix(graph)
    matrix.data = np.round(matrix.data / matrix.data.max(), 6)
    upper, nodes, at = sparse.triu(matrix).tocoo(), range(matrix.shape[0]), Path(folder)
    table = pd.DataFrame({"source": upper.row, "target": upper.col, "weight": upper.data})
    names = np.array([f"protein_{node * 7919 % 1_000_003}" for node in nodes])
    named = table.assign(source=names[upper.row], target=names[upper.col])
    rows = list(zip(*(map(str, table[column].tolist()) for column in table), strict=True))
    from_1 = list(zip((upper.row + 1).tolist(), (upper.col + 1).tolist(), rows, strict=True))

    def write(file: str, *parts: str | list[str]) -> None:
        (at / file).write_text("".join("".join(part) for part in parts))

    write("numbers.tsv", [f"{a}\t{b}\n" for a, b, _ in rows])
    named.to_csv(
        at / "names.tsv", sep="\t", columns=["source", "target"], header=False, index=False
    )
    write("weighted.csv", [f"{a},{b},{w}\n" for a, b, w in rows])
    (at / "weighted.csv.gz").write_bytes(gzip.compress((at / "weighted.csv").read_bytes(), 3))
    table.to_parquet(at / "numbers.parquet")
    named.to_parquet(at / "names.parquet")
    sparse.save_npz(at / "matrix.npz", matrix)
    for field in ["pattern", "real"]:
        scipy.io.mmwrite(at / f"{field}.mtx", matrix, field=field, symmetry="symmetric")

    size = f"{len(nodes)} {len(rows)}"
    whole = np.ceil(1000 * matrix.data).astype(int).tolist()
    entries = [f"{b} {w}" for b, w in zip((matrix.indices + 1).tolist(), whole, strict=True)]
    lists = [" ".join(entries[matrix.indptr[a] : matrix.indptr[a + 1]]) + "\n" for a in nodes]
    write("metis.graph", f"{size} 1\n", lists)
    write("dimacs.gr", f"p sp {size}\n", [f"a {a} {b} {1 + a * b % 999}\n" for a, b, _ in from_1])
    write(
        "pajek.net",
        f"*Vertices {len(nodes)}\n",
        [f'{node + 1} "{names[node]}"\n' for node in nodes],
        "*Edges\n",
        [f"{a} {b} {row[2]}\n" for a, b, row in from_1],
    )
    write(
        "graph.gml",
        "graph [\n",
        [f"  node [\n    id {node}\n  ]\n" for node in nodes],
        [f"  edge [\n    source {a}\n    target {b}\n    weight {w}\n  ]\n" for a, b, w in rows],
        "]\n",
    )
    xml_nodes = [f'<node id="{node}"/>\n' for node in nodes]
    write(
        "graph.graphml",
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n',
        '<key id="w" for="edge" attr.name="weight" attr.type="double"/>\n',
        '<graph edgedefault="undirected">\n',
        xml_nodes,
        [f'<edge source="{a}" target="{b}"><data key="w">{w}</data></edge>\n' for a, b, w in rows],
        "</graph></graphml>\n",
    )
    write(
        "graph.gexf",
        '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n',
        '<graph mode="static" defaultedgetype="undirected"><nodes>\n',
        xml_nodes,
        "</nodes><edges>\n",
        [f'<edge id="{a}-{b}" source="{a}" target="{b}" weight="{w}"/>\n' for a, b, w in rows],
        "</edges></graph></gexf>\n",
    )


def symmetric(table: Any) -> Any:
    """The symmetric CSR matrix of a table's columns: two ends, and perhaps a weight."""
    a, b, *rest = (table[column] for column in table)
    if not pd.api.types.is_integer_dtype(a):
        codes = pd.concat([a, b]).factorize()[0]
        a, b = codes[: len(a)], codes[len(a) :]
    weights = rest[0] if rest else np.ones(len(a))
    once = sparse.csr_array((weights, (a, b)), shape=(max(a.max(), b.max()) + 1,) * 2)
    return once.maximum(once.T)


def readers(path: str) -> dict[str, Callable[[], Any]]:
    """The peers that read a file. Only Matrix Market says that its matrix is symmetric."""

    def with_pandas(**options: Any) -> dict[str, Callable[[], Any]]:
        def read(engine: str) -> Any:
            return symmetric(pd.read_csv(path, header=None, engine=engine, **options))

        return {"pandas": lambda: read("c"), "pandas with pyarrow": lambda: read("pyarrow")}

    def with_networkit(reader: Any) -> dict[str, Callable[[], Any]]:
        return {"NetworKit": lambda: reader.read(path)}

    def with_igraph(read: Any, **options: Any) -> dict[str, Callable[[], Any]]:
        return {"igraph": lambda: read(path, **options)}

    def npz() -> Any:
        matrix = sparse.load_npz(path)
        return matrix.maximum(matrix.T)

    match Path(path).name:
        case "numbers.tsv":
            theirs = with_networkit(graphio.EdgeListReader("\t", 0))
            return theirs | with_igraph(igraph.Graph.Read_Edgelist) | with_pandas(sep="\t")
        case "names.tsv":
            theirs = with_networkit(graphio.EdgeListReader("\t", 0, continuous=False))
            return theirs | with_igraph(igraph.Graph.Read_Ncol) | with_pandas(sep="\t")
        case "weighted.csv":
            return with_networkit(graphio.EdgeListReader(",", 0)) | with_pandas()
        case "weighted.csv.gz":
            return with_pandas()
        case "pattern.mtx" | "real.mtx":
            return {"SciPy": lambda: scipy.io.mmread(path).tocsr()}
        case "metis.graph":
            return with_networkit(graphio.METISGraphReader())
        case "dimacs.gr":
            arcs = {"sep": " ", "header": None, "skiprows": 1, "usecols": [1, 2, 3]}
            return {"pandas": lambda: symmetric(pd.read_csv(path, **arcs))}
        case "pajek.net":
            return with_igraph(igraph.Graph.Read_Pajek)
        case "graph.gml":
            return with_igraph(igraph.Graph.Read_GML)
        case "graph.graphml":
            return with_igraph(igraph.Graph.Read_GraphML)
        case "graph.gexf":
            # Only NetworKit reads GEXF, through Python's minidom, so a faster reader stands in.
            graphml = str(Path(path).with_suffix(".graphml"))
            return {"igraph on the GraphML": lambda: igraph.Graph.Read_GraphML(graphml)}
        case "matrix.npz":
            return {"SciPy": npz}
        case _:
            return {"pandas": lambda: symmetric(pd.read_parquet(path, use_threads=False))}


def time_readers(path: str, edges: int, runs: int) -> dict[str, float]:
    """Each peer's least time from the file to a graph or a symmetric matrix."""
    seconds = {}
    for name, read in readers(path).items():
        graph, seconds[name] = timed(read, runs)
        if sparse.issparse(graph):
            assert graph.nnz == 2 * edges
        else:
            assert (graph.ecount() if "igraph" in name else graph.numberOfEdges()) == edges
    return seconds
