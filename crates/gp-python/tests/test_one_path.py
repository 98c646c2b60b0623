"""One random data set means the same in every form of table, and as every Python object."""

import gzip
import shutil
from dataclasses import dataclass

import anndata
import igraph
import networkx
import numpy as np
import pandas
import polars
import pyarrow
import pytest
import stand_in
from scipy import sparse

import graphpredict as gp

pytestmark = pytest.mark.filterwarnings("ignore::graphpredict.GraphPredictWarning")

SIZE = 14
AWKWARD = ["007", "7", "Dée", "Lee, Ann", 'say "hi"', "a;b", "1e5", "1234567890123456789", "O'Neil"]
NAMES = {
    "counts": lambda random: list(range(SIZE)),
    "long ids": lambda random: (10**18 + 1 + random.permutation(SIZE)).tolist(),
    "awkward": lambda random: random.permutation([*AWKWARD, *"vwxyz"]).tolist(),
}


@dataclass
class Data:
    kind: str
    names: list
    pairs: np.ndarray
    edges: pandas.DataFrame
    labels: pandas.DataFrame
    features: pandas.DataFrame

    @property
    def matrix(self):
        return sparse.csr_array((self.edges.weight, self.pairs.T), shape=(SIZE, SIZE))

    @property
    def rows(self):
        return self.features.iloc[:, 1:].to_numpy()

    @property
    def known(self):
        return {node: label for node, label in self.labels.to_numpy(object) if label is not None}


@pytest.fixture(params=[(kind, seed) for kind in NAMES for seed in range(3)], ids=str)
def data(request):
    kind, seed = request.param
    random = np.random.default_rng(seed)
    names = NAMES[kind](random)
    chords = {(a, b) for a, b in random.integers(SIZE, size=(30, 2)).tolist() if a + 1 < b}
    pairs = random.permutation([*((i, i + 1) for i in range(SIZE - 1)), *sorted(chords)])
    source, target = ([names[it] for it in end] for end in pairs.T)
    weight = random.integers(1, 40, len(pairs)) / 8
    classes = [["007", "rouge, foncé", '"7"'], [10, 9, 2], [True, False, False]][seed]
    labels = pandas.Series(random.permutation([*classes * 3, *[None] * (SIZE - 9)]), dtype=object)
    rows = {name: random.integers(-4000, 4000, SIZE) / 64 for name in ("width", "height", "depth")}
    return Data(
        kind,
        names,
        pairs,
        pandas.DataFrame({"source": source, "target": target, "weight": weight}),
        pandas.DataFrame({"node": names, "label": labels}),
        pandas.DataFrame({"node": names, **rows}),
    )


def edges_of(graph, name=str):
    return {frozenset(map(name, row[:2])): row[2] for row in graph.edges()}


def check(data, graph, labels, features, name=str):
    """Compares with the data itself, by the text of each `name`, and gives the prediction."""
    rows = data.edges.itertuples(index=False)
    assert edges_of(gp.Graph(graph), name) == {frozenset(map(str, it[:2])): it[2] for it in rows}
    found = gp.predict(graph, labels)
    assert sorted(map(name, found.nodes.tolist())) == sorted(map(str, data.names))
    known = {name(node): str(found[node]) for node in found.nodes[found.basis == "known"].tolist()}
    assert known == {str(node): str(label) for node, label in data.known.items()}
    expected = edges_of(gp.knn(data.rows, 3), lambda row: str(data.names[row]))
    assert edges_of(gp.knn(features, 3), name) == pytest.approx(expected)
    return found


def typed(table):
    """With labels that are whole numbers kept so beside their gaps."""
    return table.convert_dtypes(convert_floating=False) if "label" in table else table


def in_parts(table, path):
    shutil.rmtree(path, ignore_errors=True)
    path.mkdir()
    for part, start in enumerate(range(0, len(table), 5)):
        table[start : start + 5].to_parquet(path / f"part-{part}.parquet", index=False)
    (path / "_SUCCESS").touch()


def indexed(table):
    return table.set_index(table.columns[0])


FILES = {
    "tsv": lambda table, path: table.to_csv(path, sep="\t", index=False),
    "csv": lambda table, path: table.to_csv(path, index=False),
    "counted.csv": lambda table, path: table.to_csv(path),
    "semicolons.csv": lambda table, path: table.to_csv(path, sep=";", decimal=",", index=False),
    "csv.gz": lambda table, path: path.write_bytes(gzip.compress(table.to_csv().encode())),
    "xlsx": lambda table, path: table.to_excel(path, index=False, engine="openpyxl"),
    "indexed.parquet": lambda table, path: indexed(table).to_parquet(path),
    "shuffled.parquet": lambda table, path: table.set_axis(table.index**2).to_parquet(path),
    "polars.parquet": lambda table, path: polars.from_pandas(table).write_parquet(path),
    "parts.parquet": in_parts,
    **{
        f"{codec}.parquet": lambda table, path, it=codec: table.to_parquet(path, compression=it)
        for codec in (None, "snappy", "gzip", "zstd", "lz4", "brotli")
    },
}
TABLES = {
    "pandas": lambda table: table,
    "indexed": indexed,
    "shuffled": lambda table: table.set_axis(table.index**2),
    "objects": lambda table: table.astype(object),
    "categories": lambda table: table.astype({table.columns[0]: "category"}),
    "arrow in pandas": lambda table: table.convert_dtypes(dtype_backend="pyarrow"),
    "polars": polars.from_pandas,
    "lazy": lambda table: polars.from_pandas(table).lazy(),
    "arrow": pyarrow.table,
    "chunks": lambda table: pyarrow.Table.from_batches(pyarrow.table(table).to_batches(4)),
}


def tables_of(data):
    return data.edges, typed(data.labels), data.features


def reference(data):
    """Lists of edges number their nodes alike, so that even the confidences must agree."""
    return gp.predict(list(data.edges.itertuples(index=False)), data.known)


@pytest.mark.parametrize("form", FILES)
def test_files(data, form, tmp_path):
    paths = [tmp_path / f"{name}.{form}" for name in ("edges", "labels", "features")]
    for table, path in zip(tables_of(data), paths, strict=True):
        FILES[form](table, path)
    if form == "xlsx" and data.kind == "long ids":
        # A workbook's numbers are floats.
        with pytest.raises(ValueError, match="round"):
            gp.Graph(paths[0])
        return
    found, expected = check(data, *paths), reference(data)
    assert found.nodes.tolist() == list(map(str, expected.nodes))
    np.testing.assert_array_equal(found.confidence, expected.confidence)


@pytest.mark.parametrize("form", TABLES)
def test_tables(data, form):
    found, expected = check(data, *map(TABLES[form], tables_of(data))), reference(data)
    assert list(found.to_dict().items()) == list(expected.to_dict().items())
    assert repr(found.classes.tolist()) == repr(expected.classes.tolist())
    np.testing.assert_array_equal(found.confidence, expected.confidence)


def test_graphs_that_name_their_nodes(data):
    rows = list(data.edges.itertuples(index=False))
    network = networkx.Graph()
    network.add_weighted_edges_from(rows)
    series, features = indexed(data.labels).label, indexed(data.features).rename_axis(None)
    graphs = [rows, set(rows), network, networkx.MultiDiGraph(network), gp.Graph(rows).edges()]
    graphs += [networkx.to_pandas_adjacency(network), igraph.Graph.TupleList(rows, weights=True)]
    for graph in [*graphs, data.edges.to_numpy(object)]:
        for labels in data.known, series, series.dropna(), series.astype("category"):
            assert set(check(data, graph, labels, features).nodes.tolist()) == set(data.names)


def test_graphs_that_number_their_nodes(data, tmp_path):
    matrix, labels = data.matrix, data.labels.label.tolist()
    np.save(tmp_path / "dense.npy", matrix.toarray())
    np.save(tmp_path / "rows.npy", data.rows)
    np.savez(tmp_path / "rows.npz", data.rows)
    sparse.save_npz(tmp_path / "sparse.npz", matrix.tocoo())
    sparse.save_npz(tmp_path / "sparse rows.npz", sparse.csc_array(data.rows))
    np.save(tmp_path / "labels.npy", ["" if it is None else str(it) for it in labels])
    ends, weights, rows = map(stand_in.tensor, (data.pairs.T, data.edges.weight, data.rows))
    ogb = {"edge_index": data.pairs.T, "num_nodes": SIZE, "edge_weight": data.edges.weight}
    for graph, known, features in [
        (matrix, labels, data.rows),
        (matrix.toarray(), np.array(labels), sparse.csr_array(data.rows)),
        (ogb, np.array(labels)[:, None], data.rows.tolist()),
        (gp.Graph(data.pairs.T, weight=data.edges.weight), polars.Series(labels), data.rows),
        (stand_in.Data(rows, ends, edge_weight=weights), tuple(labels), rows),
        (stand_in.tensor(matrix.toarray()).to_sparse_csr(), labels, rows.to_sparse_coo()),
        (tmp_path / "sparse.npz", tmp_path / "labels.npy", tmp_path / "sparse rows.npz"),
        (tmp_path / "dense.npy", pyarrow.array(labels), tmp_path / "rows.npy"),
        (tmp_path / "sparse.npz", dict(enumerate(labels)), tmp_path / "rows.npz"),
    ]:
        check(data, graph, known, features, lambda row: str(data.names[int(row)]))


def test_edges_without_weights_in_an_array(data, tmp_path):
    np.save(tmp_path / "rows.npy", data.pairs)
    np.save(tmp_path / "columns.npy", data.pairs.T)
    np.savez(tmp_path / "named.npz", edge_index=data.pairs.T, x=data.rows)
    expected = {frozenset(map(str, pair)): 1 for pair in data.pairs}
    for graph in *tmp_path.iterdir(), data.pairs, data.pairs.T, stand_in.tensor(data.pairs.T):
        assert edges_of(gp.Graph(graph)) == expected


def test_sheets_of_one_workbook(data, tmp_path):
    with pandas.ExcelWriter(tmp_path / "book.xlsx", engine="openpyxl") as book:
        for name, table in zip(["Edges", "Nodes", "Sizes"], tables_of(data), strict=True):
            ids = {"source", "target", "node"} & set(table)
            table.astype(dict.fromkeys(ids, str)).to_excel(book, sheet_name=name, index=False)
    check(data, *(f"{tmp_path}/book.xlsx#{name}" for name in ("Edges", "Nodes", "Sizes")))


def test_anndata(data):
    obs = indexed(data.labels.astype({"node": str}))
    cells = anndata.AnnData(obs=obs, obsp={"connectivities": data.matrix}, obsm={"X": data.rows})
    check(data, cells, "label", data.features)


def test_an_array_of_one_type(data):
    if data.kind == "counts":
        check(data, data.edges.to_numpy(float), data.known, data.features)
    elif data.kind == "long ids":
        with pytest.raises(ValueError, match="round"):
            gp.Graph(data.edges.to_numpy(float))
    else:
        check(data, data.edges.to_numpy(str), data.known, data.features)


@pytest.mark.parametrize("name", [lambda it: it + 10**15, float, "n{}".format])
def test_names_that_recur_over_many_batches(name, tmp_path):
    ends = np.random.default_rng(0).integers(9000, size=(40_000, 2)).tolist()
    table = pandas.DataFrame([map(name, it) for it in ends], columns=["source", "target"])
    table.to_csv(tmp_path / "edges.csv", index=False, float_format="%d")
    table.astype("category").to_parquet(tmp_path / "edges.parquet", row_group_size=15_000)
    expected = gp.Graph(tmp_path / "edges.csv")
    for form in table, table.astype("category"), tmp_path / "edges.parquet":
        graph = gp.Graph(form)
        assert list(map(str, graph.nodes)) == expected.nodes.tolist()
        assert (graph.to_scipy() != expected.to_scipy()).nnz == 0
    table.iloc[30_000, 1] = None
    with pytest.raises(ValueError, match='row 30001, column "target"'):
        gp.Graph(table.astype("category"))
