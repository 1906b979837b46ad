"""Every method of the catalogue keeps the promises that all of them make."""

import networkx as nx
import pytest

import coterie as ct
from coterie.testing import check_method, check_new_process
from tests.graphs import as_sets


@pytest.mark.parametrize("method", ct.methods(), ids=lambda method: method.name)
def test_method_conforms(method):
    if not method.installed:
        pytest.skip(f"the extra {method.extra} is not installed")
    check_method(method, new_process=False)


def test_a_new_process_gives_the_same_answers():
    check_new_process(method for method in ct.methods() if method.installed)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "name", ["ganet_plus", "hlc", "kerlin", "lais2", "leadeig", "lpa_semisync", "mcode"]
)
def test_a_method_excused_from_the_ring_finds_cliques_that_are_joined_by_paths(name, seed):
    # An edge between two cliques, or the symmetry of a ring, is what misleads each of these.
    graph, cliques = nx.caveman_graph(4, 8), [set(range(8 * at, 8 * at + 8)) for at in range(4)]
    for at in range(3):
        nx.add_path(graph, [8 * at + 7, f"a{at}", f"b{at}", 8 * at + 8])
    found = ct.detect(graph, name, seed=seed).communities
    # The paths may go anywhere, and so may the two nodes at which each meets a clique.
    inner = set().union(*cliques) - {7, 8, 15, 16, 23, 24}
    kept = filter(None, (inner.intersection(group) for group in found))
    assert sorted(map(sorted, kept)) == [sorted(clique & inner) for clique in cliques]
    assert as_sets(ct.detect(nx.caveman_graph(4, 8), name, seed=seed)) == as_sets(cliques)
