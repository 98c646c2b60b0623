"""AnnData, in the manner of scanpy."""

import anndata
import numpy as np
import pandas
import pytest
from sklearn.neighbors import kneighbors_graph

import graphpredict as gp

TRUTH = ["T"] * 6 + ["B"] * 6


@pytest.fixture(params=["cell-{}", "{}"])
def cells(request):
    points = np.array([[i % 6, 100 * (i // 6) + i % 2] for i in range(12)], np.float32)
    kinds = pandas.Categorical([it if at % 6 == 0 else None for at, it in enumerate(TRUTH)])
    obs = pandas.DataFrame({"kind": kinds}, [request.param.format(at) for at in range(12)])
    near, far = (kneighbors_graph(points, 3, mode=it) for it in ("connectivity", "distance"))
    obsp = {"connectivities": near, "distances": far, "dense": near.toarray()}
    return anndata.AnnData(points, obs, obsm={"X_pca": points}, obsp=obsp)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"obsp": "dense"},
        {"obsp": "distances", "weights_are": "distances"},
        {"use_rep": "X_pca", "k": 3},
        {"use_rep": "X", "k": 3},
    ],
)
def test_a_prediction_is_written_to_obs(cells, options, tmp_path):
    found = gp.predict(cells, "kind", **options)
    assert found.nodes.tolist() == cells.obs_names.tolist()
    added = ["predicted_kind", "predicted_kind_confidence", "predicted_kind_basis"]
    assert list(cells.obs) == ["kind", *added] and cells.obs.kind.isna().sum() == 10
    assert cells.obs[added[0]].dtype == "category" and cells.obs[added[0]].tolist() == TRUTH
    assert cells.obs[added[1]].tolist() == found.confidence.tolist()


def test_other_labels_keys_and_tasks(cells):
    first, last = cells.obs_names[[0, 11]]
    gp.predict(cells, {first: 0.5, last: 2.5}, numeric=True, key_added="age")
    assert cells.obs.age.tolist() == pytest.approx([0.5] * 6 + [2.5] * 6)
    assert set(gp.select(cells, 2)["node"]) < set(cells.obs_names)
    assert gp.knn(cells, 3, use_rep="X_pca").nodes.tolist() == cells.obs_names.tolist()
    assert gp.Learner(cells, labels="kind").predict(last) == "B"
    assert list(cells.obs) == ["kind", "age", "age_basis"]


def test_a_column_of_obs_labels_the_rows_of_a_matrix(cells):
    assert gp.predict(cells.obsp["connectivities"], cells.obs.kind).labels.tolist() == TRUTH
    found = gp.predict(features=cells.obsm["X_pca"], labels=cells.obs.kind, k=3)
    assert found.labels.tolist() == TRUTH
    with pytest.raises(KeyError, match="not in the graph"):
        gp.predict(cells.obsp["connectivities"], pandas.Series(TRUTH, map(str, range(12)))[::-1])


@pytest.mark.parametrize(
    ("labels", "options", "error", "words"),
    [
        ("type", {}, KeyError, "obs has no 'type', but 'kind'"),
        ("kind", {"obsp": "snn"}, KeyError, "use_rep="),
        ("kind", {"use_rep": "X_umap"}, KeyError, "'X_pca'"),
        ("kind", {"obsp": "distances"}, ValueError, "weights_are="),
        ("kind", {"multi_label": True, "key_added": "x"}, TypeError, "key_added="),
    ],
)
def test_refusals(cells, labels, options, error, words):
    with pytest.raises(error, match=words):
        gp.predict(cells, labels, **options)
    assert list(cells.obs) == ["kind"]
