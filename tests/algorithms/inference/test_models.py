from itertools import pairwise, permutations, product

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import diags_array
from scipy.special import digamma, xlogy

import coterie as ct
from coterie.algorithms.inference import _blocks, bigclam, bnmf, bp, crossass, em, mmsb, olc, vbmod
from coterie.algorithms.shared.edges import reverse_edges
from coterie.algorithms.shared.hard_labels import as_shares
from coterie.core.numerics.seeds import generator
from tests.graphs import as_sets, karate

CLUB = ct.read(karate()).adjacency
WEIGHTED_CLUB = ct.read(nx.karate_club_graph()).adjacency


def random_shares(rows=34, k=3):
    return as_shares(generator(0).random((rows, k)))


def never_falls(values):
    return all(later > earlier - 1e-8 for earlier, later in pairwise(values))


def block_likelihood(matrix, masses, labels):
    members = np.eye(labels.max() + 1)[labels]
    between, totals = members.T @ matrix @ members, masses @ members
    return xlogy(between, between / np.outer(totals, totals)).sum()


@pytest.mark.parametrize("masses", [np.ones(34), WEIGHTED_CLUB.sum(axis=1)], ids=["sbm", "dcsbm"])
def test_a_block_fit_ends_where_no_move_is_likelier(masses):
    matrix, labels = WEIGHTED_CLUB.toarray(), np.arange(34) % 3
    found = _blocks._fit(WEIGHTED_CLUB, masses, labels, 3)
    assert found == pytest.approx(block_likelihood(matrix, masses, labels))
    for node, block in product(range(34), range(3)):
        moved = np.where(np.arange(34) == node, block, labels)
        assert block_likelihood(matrix, masses, moved) < found + 1e-8


def test_karate_splits_by_faction_with_degree_correction_and_by_degree_without():
    # Karrer and Newman 2011, figure 1
    clubs = np.array([club == "Officer" for _, club in nx.karate_club_graph().nodes(data="club")])
    labels = ct.detect(karate(), "dcsbm", k=2).labels
    assert ((labels != labels[0]) != clubs).sum() <= 2
    assert {0, 1, 2, 32, 33} in as_sets(ct.detect(karate(), "sbm", k=2, starts=10))


@pytest.mark.parametrize("name", ["sbm", "dcsbm", "em"])
def test_groups_need_not_link_within(name):
    graph = nx.planted_partition_graph(2, 20, 0, 0.5, seed=0)
    assert as_sets(ct.detect(graph, name, k=2)) == as_sets(graph.graph["partition"])


def test_a_round_of_em_follows_the_formulas():
    matrix, shares = WEIGHTED_CLUB.toarray(), random_shares()
    tastes = matrix @ shares / (matrix.sum(axis=1) @ shares)
    joint = shares.mean(axis=0) * np.exp(matrix @ np.log(tastes))
    likelihood = em._round(CLUB.indptr, CLUB.indices, WEIGHTED_CLUB.data, shares)
    assert likelihood == pytest.approx(np.log(joint.sum(axis=1)).sum())
    assert shares == pytest.approx(as_shares(joint))


def test_the_free_energy_of_vbmod_never_rises():
    energies = vbmod._free_energies(CLUB, random_shares(k=4))
    assert len(energies) > 3
    assert never_falls(energies[::-1])


def test_vbmod_empties_the_groups_that_it_does_not_need():
    graph = nx.planted_partition_graph(3, 25, 0.5, 0.02, seed=0)
    found = ct.detect(graph, "vbmod", max_communities=8)
    assert as_sets(found) == as_sets(graph.graph["partition"])


def test_olc_shares_out_every_edge_and_raises_the_likelihood(monkeypatch):
    likelihoods = []
    for rounds in range(1, 8):
        monkeypatch.setattr(olc, "MAX_ROUNDS", rounds)
        ends = olc._fit_colours(WEIGHTED_CLUB, random_shares())
        assert ends.sum(axis=1) == pytest.approx(WEIGHTED_CLUB.sum(axis=1))
        likelihoods.append(olc._likelihood(WEIGHTED_CLUB, ends))
    assert likelihoods == sorted(set(likelihoods))


@pytest.mark.parametrize(
    "method", ["olc(k=2)", "bigclam(k=2)", "mmsb(k=2, share=0.2)", "bnmf(share=0.2)"]
)
def test_a_node_in_two_cliques_is_in_both_communities(method):
    cliques = [range(9), range(8, 17)]
    graph = nx.compose(*map(nx.complete_graph, cliques))
    assert as_sets(ct.detect(graph, method)) == as_sets(cliques)


def test_a_sweep_of_bigclam_gains_what_it_reports():
    def likelihood(affiliations):
        products, pairs = affiliations @ affiliations.T, np.triu(np.ones((34, 34), bool), 1)
        on_edges = np.log(1 - (1 - 1 / 34) * np.exp(-products)) - np.log(1 - 1 / 34)
        return np.where(CLUB.toarray(), on_edges, -products)[pairs].sum()

    affiliations, steps = random_shares(), np.ones(34)
    for _ in range(5):
        before, totals = likelihood(affiliations), affiliations.sum(axis=0)
        gain = bigclam._sweep(CLUB.indptr, CLUB.indices, affiliations, totals, steps)
        assert 0 < gain == pytest.approx(likelihood(affiliations) - before)


def test_a_round_of_mmsb_is_that_of_a_loop_over_pairs():
    counts, chances = 1 + 5 * random_shares(), 0.1 + 0.4 * np.eye(3)
    roles = np.exp(digamma(counts) - digamma(counts.sum(axis=1, keepdims=True)))
    matrix = CLUB.toarray().astype(int)
    expected, tallies = np.full((34, 3), mmsb.CONCENTRATION), np.zeros((2, 3, 3))
    for one, other in permutations(range(34), 2):
        joint = np.outer(roles[one], roles[other]) * (
            chances if matrix[one, other] else 1 - chances
        )
        expected[one] += joint.sum(axis=1) / joint.sum()
        tallies[matrix[one, other]] += joint / joint.sum()
    counts, chances = mmsb._round(CLUB, mmsb._edges_and_diagonal(CLUB), counts, chances)
    assert counts == pytest.approx(expected)
    assert chances == pytest.approx(tallies[1] / tallies.sum(axis=0))


def test_bnmf_factorises_like_a_dense_twin_that_drops_no_column():
    counts = CLUB + diags_array(CLUB.sum(axis=1))
    left, right = generator(0).random((2, 34, 17))
    found = bnmf._factors(counts, left, right)
    matrix, precisions = counts.toarray(), np.ones(17)
    for _ in range(bnmf.ROUNDS):
        ratios = matrix / (left @ right.T + 1e-300)
        right = right * (ratios.T @ left) / (left.sum(axis=0) + precisions * right)
        ratios = matrix / (left @ right.T + 1e-300)
        left = left * (ratios @ right) / (right.sum(axis=0) + precisions * left)
        precisions = 38 / ((left**2 + right**2).sum(axis=0) / 2 + 2)
    assert found[0].shape[1] < 17
    assert found[0] @ found[1].T == pytest.approx(left @ right.T, abs=1e-6)


def test_the_messages_of_bp_settle_on_its_equations():
    beta, reverse, degrees = 1.0, reverse_edges(CLUB), np.diff(CLUB.indptr)
    marginals = random_shares(k=2)
    inbox, volumes = marginals[CLUB.indices], degrees @ marginals
    for seed in range(300):
        bp._sweep(
            CLUB.indptr, reverse, generator(seed).permutation(34), beta, inbox, marginals, volumes
        )
    factors = 1 + np.expm1(beta) * inbox
    fields = np.exp(-beta * np.outer(degrees, degrees @ marginals) / CLUB.nnz)
    products = fields * np.multiply.reduceat(factors, CLUB.indptr[:-1])
    assert marginals.max() > 0.9
    assert marginals == pytest.approx(as_shares(products))
    assert inbox[reverse] == pytest.approx(as_shares(products.repeat(degrees, axis=0) / factors))


def test_bp_finds_the_published_retrieval_modularity_of_karate():
    communities = ct.detect(karate(), "bp", k=2).communities
    assert nx.community.modularity(karate(), communities) == pytest.approx(0.371, abs=1e-3)


@pytest.mark.parametrize(
    ("graph", "count"),
    [
        (karate(), 2),
        (nx.gnm_random_graph(300, 1500, seed=0), 1),
        (nx.ring_of_cliques(60, 6), 60),
        (nx.path_graph(30), 1),
    ],
    ids=["karate", "noise", "cliques", "path"],
)
def test_bethe_counts_communities(graph, count):
    assert len(ct.detect(graph, "bethe")) == count


def test_crossass_counts_bits_by_the_definition():
    adjacency = ct.read(nx.complete_bipartite_graph(3, 5)).adjacency
    # Pure blocks cost only their counts: 4 + 4 + 4 + 5 bits, with 1 for k and 3 for the sizes.
    assert crossass._total_bits(adjacency, np.repeat([0, 1], [3, 5])) == 21
    entropy = -(30 * np.log2(30 / 64) + 34 * np.log2(34 / 64))
    assert crossass._total_bits(adjacency, np.zeros(8, int)) == pytest.approx(7 + entropy)


def test_crossass_recovers_cliques_of_different_sizes():
    graph = nx.disjoint_union_all(map(nx.complete_graph, (6, 9, 14)))
    assert as_sets(ct.detect(graph, "crossass")) == as_sets(nx.connected_components(graph))


def test_crossass_finds_a_code_as_short_as_that_of_the_planted_groups():
    for seed in range(3):
        graph, truth = ct.generators.sbm(n=120, k=6, p_in=0.6, p_out=0.03, seed=seed)
        found, planted = (
            crossass._total_bits(graph.adjacency, np.array(each.labels, np.int64))
            for each in (ct.detect(graph, "crossass"), truth)
        )
        assert found <= planted + 1e-6
