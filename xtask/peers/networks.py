"""The peers that use features: graph neural networks, boosted trees and logistic regression.

Reading and encoding are not timed. The networks are PyTorch Geometric's layers, trained on the whole
graph at once with sparse products. Like LightGBM they stop early on a fifth of the labels.
"""

import functools
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import pandas
import torch
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.preprocessing import normalize
from torch.nn import functional
from torch_geometric.nn import CorrectAndSmooth, GCNConv, SAGEConv

import inputs
from inputs import Files, Labels

WIDTH, EPOCHS, PATIENCE = 64, 200, 20


@dataclass
class Case:
    adjacency: Any
    features: Any
    known: Labels
    classes: int

    def split(self) -> tuple[Labels, Labels]:
        """The labelled nodes to train on, and every fifth of each class to stop by."""
        nodes = np.random.default_rng(0).permutation(np.flatnonzero(self.known >= 0))
        nodes = nodes[np.argsort(self.known[nodes], kind="stable")]
        stops = np.arange(len(nodes)) % 5 == 4
        return nodes[~stops], nodes[stops]


def encoded(column: Any) -> Any:
    """Numbers are standardised, categories one-hot, and sentences TF-IDF."""
    if pandas.api.types.is_numeric_dtype(column):
        return ((column - column.mean()) / (column.std() or 1)).fillna(0).to_numpy()[:, None]
    if column.str.count(" ").mean() > 2:
        return TfidfVectorizer(min_df=2).fit_transform(column.fillna(""))
    return pandas.get_dummies(column).to_numpy(float)


@functools.lru_cache(maxsize=1)
def feature_rows(path: str, names: str) -> Any:
    """A row for each node."""
    nodes = json.loads(Path(names).read_text())
    if path.endswith(".npz"):
        return normalize(sparse.load_npz(path)[[int(node) for node in nodes]])
    is_text = not path.endswith(".parquet")
    table = pandas.read_csv(path, dtype={"node": str}) if is_text else pandas.read_parquet(path)
    table = table.set_index("node").reindex(nodes)
    parts = [encoded(table[name]) for name in table]
    stacked = sparse.hstack(parts, "csr") if any(map(sparse.issparse, parts)) else np.hstack(parts)
    return stacked.astype(np.float32)


def tensor(matrix: Any) -> Any:
    if not sparse.issparse(matrix):
        return torch.from_numpy(matrix.astype(np.float32))
    matrix = matrix.tocsr().astype(np.float32)
    return torch.sparse_csr_tensor(matrix.indptr, matrix.indices, matrix.data, matrix.shape)


def neighbor_mean(case: Case) -> Any:
    return normalize(case.adjacency, "l1")


class Product(torch.autograd.Function):  # type: ignore[misc]
    """A fixed matrix times a dense one. Torch would transpose the first again at every step."""

    @staticmethod
    def forward(context: Any, dense: Any, matrix: Any, transposed: Any) -> Any:
        context.transposed = transposed
        return matrix @ dense

    @staticmethod
    def backward(context: Any, gradient: Any) -> Any:
        return context.transposed @ gradient, None, None


def times(matrix: Any) -> Callable[[Any], Any]:
    both = tensor(matrix), tensor(matrix.T)
    return lambda dense: Product.apply(dense, *both)


def trained(
    case: Case, layers: Sequence[Any], first: Callable[[], Any], second: Callable[[Any], Any]
) -> Any:
    """The probabilities at the epoch with the least loss on the labels set aside."""
    (train, stop), labels = case.split(), torch.from_numpy(case.known)
    weights = [weight for layer in layers for weight in layer.parameters()]
    optimiser = torch.optim.Adam(weights, lr=0.01, weight_decay=5e-4, fused=True)
    best = (np.inf, 0, None)
    for epoch in range(EPOCHS):
        hidden = first().relu()
        with torch.no_grad():
            scores = second(hidden)
            loss = float(functional.cross_entropy(scores[stop], labels[stop]))
        if loss < best[0]:
            best = (loss, epoch, scores)
        elif epoch >= best[1] + PATIENCE:
            break
        optimiser.zero_grad()
        scores = second(functional.dropout(hidden, 0.5))
        functional.cross_entropy(scores[train], labels[train]).backward()
        optimiser.step()
    return torch.softmax(best[2], 1).numpy()


def normalised(adjacency: Any) -> Any:
    roots = sparse.diags(np.maximum(adjacency.getnnz(1), 1) ** -0.5)
    return roots @ adjacency @ roots


def gcn(case: Case) -> Any:
    (nodes, columns), rows = case.features.shape, times(case.features)
    smooth = times(normalised(case.adjacency + sparse.eye(nodes)))
    one, two = GCNConv(columns, WIDTH), GCNConv(WIDTH, case.classes)
    return trained(
        case,
        [one, two],
        lambda: smooth(rows(one.lin.weight.T)) + one.bias,
        lambda hidden: smooth(two.lin(hidden)) + two.bias,
    )


def graphsage(case: Case) -> Any:
    """A layer's means commute with its weights, so they are taken of the narrow side."""
    rows, mean = times(case.features), times(neighbor_mean(case))
    one, two = SAGEConv(case.features.shape[1], WIDTH), SAGEConv(WIDTH, case.classes)
    return trained(
        case,
        [one, two],
        lambda: mean(rows(one.lin_l.weight.T)) + one.lin_l.bias + rows(one.lin_r.weight.T),
        lambda hidden: mean(hidden @ two.lin_l.weight.T) + two.lin_l.bias + two.lin_r(hidden),
    )


def logistic(case: Case) -> Any:
    nodes = np.flatnonzero(case.known >= 0)
    # Rows of length 1 want a weaker penalty than standardised columns.
    model = LogisticRegression(C=10 if sparse.issparse(case.features) else 1, max_iter=200)
    return model.fit(case.features[nodes], case.known[nodes]).predict_proba(case.features)


def correct_and_smooth(case: Case) -> Any:
    nodes = torch.from_numpy(np.flatnonzero(case.known >= 0))
    given = torch.from_numpy(case.known)[nodes], nodes, tensor(normalised(case.adjacency))
    # With weights given, the library takes the matrix as already normalised.
    weights = given[2].values()
    model = CorrectAndSmooth(50, 0.8, 50, 0.8)
    scores = model.correct(tensor(logistic(case)), *given, weights)
    return normalize(model.smooth(scores, *given, weights).numpy(), "l1")


def boosted(case: Case) -> Any:
    own = case.features
    if sparse.issparse(own):
        # The means of sparse rows are nearly dense, and trees are slow on thousands of columns.
        own = TruncatedSVD(WIDTH, n_iter=2, random_state=0).fit_transform(own)
    rows = np.hstack([own, neighbor_mean(case) @ own])
    train, stop = case.split()
    settings = {
        "objective": "multiclass",
        "num_class": case.classes,
        "min_data_in_leaf": min(20, max(2, len(train) // 20)),
        "num_threads": 1,
        "verbose": -1,
    }
    data = lightgbm.Dataset(rows[train], case.known[train], params=settings)
    check = data.create_valid(rows[stop], case.known[stop])
    stopping = lightgbm.early_stopping(10, verbose=False)
    return lightgbm.train(settings, data, 200, [check], callbacks=[stopping]).predict(rows)


PEERS = {
    "GCN": gcn,
    "GraphSAGE": graphsage,
    "Correct and Smooth": correct_and_smooth,
    "LightGBM": boosted,
    "logistic": logistic,
}


def score(
    graph: Files, features: Files, known: str, truth: str, names: Sequence[str]
) -> dict[str, dict[str, Any]]:
    """Each peer's accuracy, AUC and average precision on the hidden nodes, and its seconds of processor time."""
    torch.set_num_threads(1)
    given, right = inputs.labels(known), inputs.labels(truth)
    case = Case(inputs.matrix(graph).sign(), feature_rows(*features), given, int(right.max()) + 1)
    tested, results = (right >= 0) & (given < 0), {}
    for name in names:
        torch.manual_seed(0)
        start = time.process_time()
        chances = PEERS[name](case)[tested]
        results[name] = {
            "seconds": time.process_time() - start,
            "accuracy": float(np.mean(chances.argmax(1) == right[tested])),
            "auc": float(roc_auc_score(right[tested] == 1, chances[:, 1])),
            "average_precisions": [
                float(average_precision_score(right[tested] == it, chances[:, it])) for it in (0, 1)
            ],
        }
    return results
