import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix

import coterie as ct
from coterie.integrations import annotate

anndata = pytest.importorskip("anndata")


@pytest.fixture
def adata():
    """Twelve tight groups of five cells."""
    cells = anndata.AnnData(obs=pd.DataFrame(index=[f"cell{number}" for number in range(60)]))
    weights = nx.to_numpy_array(nx.ring_of_cliques(12, 5), range(60), dtype=np.float32)
    cells.obsp["connectivities"] = csr_matrix(weights)
    return cells


def test_cuts_are_categories_in_numerical_order_and_survive_a_file(adata, tmp_path):
    tree = annotate(adata, k=11)
    adata.write_h5ad(tmp_path / "cells.h5ad")
    again = anndata.read_h5ad(tmp_path / "cells.h5ad")
    assert again.obs["coterie"].cat.categories.tolist() == [str(number) for number in range(11)]
    assert again.obs["coterie"].astype(int).tolist() == tree.cut(11).labels.tolist()
    assert ct.metrics.ari(again.obs["coterie_level_12"].tolist(), list(np.arange(60) // 5)) == 1
    assert again.uns["coterie"]["params"] == {"method": "nested", "k": 11, "random_state": 0}


def test_a_second_call_leaves_nothing_stale(adata):
    adata.obs["coterie_notes"] = "mine"
    annotate(adata, confidence=True)
    assert adata.obs["coterie_confidence"].between(0, 1).all()
    adata.uns["coterie_colors"] = ["red"]
    annotate(adata, "louvain")
    assert (list(adata.obs), list(adata.uns)) == (["coterie_notes", "coterie"], ["coterie"])


def test_the_order_of_cells_does_not_matter(adata):
    shuffled = adata[np.random.default_rng(0).permutation(60)].copy()
    annotate(adata, k=5)
    annotate(shuffled, k=5)
    assert shuffled.obs["coterie"].to_dict() == adata.obs["coterie"].to_dict()


def test_the_graph_is_found_by_scanpys_keys(adata):
    adata.obsp["protein_graph"] = adata.obsp.pop("connectivities")
    adata.uns["protein"] = {"connectivities_key": "protein_graph"}
    assert annotate(adata, neighbors_key="protein").graph.n_edges == 132
    assert annotate(adata, obsp="protein_graph").nodes[0] == "cell0"
    with pytest.raises(ct.CoterieError, match=r"Run scanpy\.pp\.neighbors"):
        annotate(adata)


def test_restrict_to_divides_some_clusters_and_leaves_the_others(adata, tmp_path):
    adata.obs["part"] = ["b"] * 15 + ["a"] * 40 + [None] * 5
    tree = annotate(adata, restrict_to=("part", ["b"]), confidence=True)
    adata.obs["part"] = adata.obs["part"].astype("category")
    adata.write_h5ad(tmp_path / "cells.h5ad")
    column = adata.obs["coterie_R"]
    assert column[:55].tolist() == [f"b,{cell // 5}" for cell in range(15)] + ["a"] * 40
    assert column[55:].isna().all() and adata.obs["coterie_R_confidence"].count() == 15
    assert len(tree.nodes) == 15 and adata.uns["coterie_R"]["verdict"] == "real"
    with pytest.raises(ct.CoterieError, match="No cell has the part 'c'"):
        annotate(adata, restrict_to=("part", ["c"]))


def test_clusters_keep_the_numbers_of_a_previous_result(adata):
    annotate(adata, previous={f"cell{cell}": 100 - cell // 5 for cell in range(1, 60)})
    assert adata.obs["coterie"].astype(int).tolist() == [100 - cell // 5 for cell in range(60)]
