import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import coterie as ct
from coterie.core.numerics.csr import transitions
from coterie.similarities import SIMILARITIES
from coterie.similarities.partners import strongest_partners
from tests.graphs import small_graphs

LOCAL = [name for name, each in SIMILARITIES.items() if each.sparse]


@pytest.mark.parametrize("name", LOCAL)
@given(graph=small_graphs(max_nodes=10))
def test_with_every_partner_the_sparse_form_is_the_exact_one(name, graph):
    graph, measure = ct.read(graph), SIMILARITIES[name]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("coterie.similarities.partners.FADED", 0.0)
        pairs = measure.pairs(graph.adjacency)
    found, exact = pairs.similarities.toarray().astype(float), measure(graph)
    if measure.is_distance:
        found, exact = (
            pairs.base_distances + pairs.base_distances[:, None] - found,
            exact**2 / pairs.unit**2,
        )
    else:
        found, exact = found * pairs.unit, (exact + exact.T) / 2
    apart = ~np.eye(graph.n_nodes, dtype=bool)
    assert np.allclose(found[apart], exact[apart], rtol=1e-4, atol=1e-5)


def test_the_partners_are_the_strongest(monkeypatch):
    monkeypatch.setattr("coterie.similarities.partners.MOST_PARTNERS", 30)
    steps = transitions(ct.read(nx.gnm_random_graph(300, 1500, seed=0)).adjacency)
    found = strongest_partners(steps, np.ones(2))
    exact = (steps + steps @ steps).toarray()
    assert np.allclose(found.diagonal, exact.diagonal())
    np.fill_diagonal(exact, 0)
    assert np.allclose(found.values, np.take_along_axis(exact, found.columns, axis=1))
    strongest = np.sort(exact)[:, -30:]
    assert np.allclose(np.sort(found.values)[:, 1:], strongest[:, 1:], rtol=0.02)
