import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.neighbors import kneighbors_graph

import coterie as ct

VALUES = np.random.default_rng(0).normal(size=(70, 3)).round(4)
FRAME = pd.DataFrame(VALUES, [f"c{at}" for at in range(70)], ["x", "y", "z"])


def has_the_links(graph, count=15):
    nearest = kneighbors_graph(VALUES, count)
    return (graph.adjacency != nearest.maximum(nearest.T)).nnz == 0


@pytest.mark.parametrize("points", [VALUES, VALUES.tolist(), csr_array(VALUES), 1e200 * VALUES])
def test_arrays_give_the_neighbour_graph_of_scikit_learn(points):
    graph = ct.read(points, format="points")
    assert graph.nodes == tuple(range(70)) and has_the_links(graph)
    assert has_the_links(ct.read(points, format="points", neighbours=4), 4)


@pytest.mark.parametrize(
    "text",
    [
        FRAME.to_csv(),
        FRAME.to_csv(index_label="cell", sep="\t"),
        FRAME.to_csv(index_label=False, sep=" "),
        FRAME.to_csv(header=False),
        FRAME.to_csv().replace("-", "\u2212"),
        FRAME.to_csv(sep=";", decimal=","),
        FRAME.set_axis([2001, 2002, 2003], axis=1).to_csv(),
        FRAME.assign(name=FRAME.index).to_csv(index=False),
    ],
    ids=range(8),
)
def test_names_are_found_in_any_layout(read, text):
    graph = read(text, format="points")
    assert graph.nodes == tuple(FRAME.index) and has_the_links(graph)


def test_files_without_names_number_their_points(read, tmp_path):
    np.save(tmp_path / "points.npy", VALUES)
    assert has_the_links(ct.read(tmp_path / "points.npy", format="points"))
    for header in (True, False):
        assert has_the_links(
            read(pd.DataFrame(VALUES).to_csv(index=False, header=header), format="points")
        )


def test_answers_and_text_are_attributes_and_not_coordinates(read):
    frame = FRAME.assign(label=np.arange(70) % 2 * 100, batch="b")
    for graph in (ct.read(frame, format="points"), read(frame.to_csv(), format="points")):
        assert has_the_links(graph) and list(graph.attributes) == ["label", "batch"]
        assert "'label', 'batch'" in graph.reading.notes[-1]


@pytest.mark.parametrize(
    ("text", "options", "complaint"),
    [
        ("id,x,y\na,1,2\nb,,3\nc,2,2", {}, "Line 3, under x, has no value"),
        ("id,x,y\na,1,2\nb,tall,3\nc,2,2", {}, "'tall', which is not a number"),
        ("id,x,y\na,1,2\nb,inf,3\nc,2,2", {}, "'b' has a missing or infinite"),
        ("id,x,y\na,1,(2)\nb,2,(3)", {}, "'(2)', which is not a number"),
        ("id,x,y\na,1,2\nb,2,3\nTotal,3,5", {}, "Line 4 is a total"),
        ("a,b\nc,d", {}, "No column holds numbers"),
        ("id,x,y\na,1,2\nb,0,0", {"metric": "cosine"}, "'b' has no cosine"),
        ("id,x,y\na,1,2\nb,0,0", {"metric": "cosin"}, "Did you mean cosine"),
        ("id,x,y\na,1,2\nb,0,0", {"neighbours": 0}, "at least 1"),
        ("id,x,y\na,1,2\nb,0,0", {"weight": "x"}, "does not apply to points"),
    ],
)
def test_bad_points_are_refused(refusal, text, options, complaint):
    assert complaint in refusal(text, format="points", **options)


def test_the_option_is_advised_where_it_is_missing(refusal):
    assert "format='points'" in refusal("a,b\nb,c", neighbours=3)
    with pytest.raises(ct.CoterieError, match="format='points'"):
        ct.read(VALUES)


def test_h5ad_gives_its_graph_or_else_its_points(tmp_path, refusal):
    anndata, path = pytest.importorskip("anndata"), tmp_path / "cells.h5ad"
    data = anndata.AnnData(csr_array(VALUES), FRAME[["x"]])
    data.write_h5ad(path)
    graph = ct.read(path)
    assert has_the_links(graph) and graph.nodes == tuple(FRAME.index) and "x" in graph.attributes
    data.X, data.obsm["X_pca"] = data.X[::-1], VALUES
    data.obsp["connectivities"] = csr_array(np.eye(70, k=1))
    data.write_h5ad(path)
    assert ct.read(path).n_edges == 69 and has_the_links(ct.read(path, format="points"))
    assert not has_the_links(ct.read(path, layer="X"))
    assert "no whole .h5ad" in refusal(path.read_bytes()[:999], "cut.h5ad")
