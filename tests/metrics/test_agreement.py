from collections import Counter
from itertools import combinations
from math import log2

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sklearn

import coterie as ct
from coterie import metrics
from coterie.core.result import Provenance

FOR_PARTITIONS = [metrics.ari, metrics.nmi, metrics.ami]
FOR_COVERS = [metrics.onmi, metrics.omega, metrics.f1]
BY_A_METHOD = {"provenance": Provenance("some method", seed=0)}

label_pairs = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 3)), min_size=1, max_size=30)
covers = st.lists(st.frozensets(st.integers(0, 13), min_size=1), min_size=1, max_size=6)


def slow_onmi(a, b):
    n = len(set().union(*a, *b))

    def h(*counts):
        return sum(-count / n * log2(count / n) for count in counts if count)

    def entropy(x):
        return h(len(x), n - len(x))

    def given_cover(x, cover):
        options = [entropy(x)]
        for y in cover:
            agree, differ = h(len(x & y), n - len(x | y)), h(len(x - y), len(y - x))
            if x & y and agree > differ + 1e-12:
                options.append(agree + differ - entropy(y))
        return min(options)

    totals = [sum(map(entropy, side)) for side in (a, b)]
    if not any(totals):
        return {"max": 1, "sum": 1, "lfk": 1}
    left = [[(given_cover(x, two), entropy(x)) for x in one] for one, two in ((a, b), (b, a))]
    information = (sum(totals) - sum(rest for side in left for rest, _ in side)) / 2
    shares = [np.mean([rest / whole if whole else 1 for rest, whole in side]) for side in left]
    return {
        "max": information / max(totals),
        "sum": information / np.mean(totals),
        "lfk": 1 - np.mean(shares),
    }


def slow_omega(a, b):
    pairs = list(combinations(set().union(*a, *b), 2))
    first, second = ([sum(u in x and v in x for x in side) for u, v in pairs] for side in (a, b))
    if first == second:
        return 1
    observed = np.mean(np.equal(first, second))
    expected = sum(n * second.count(times) for times, n in Counter(first).items()) / len(pairs) ** 2
    return (observed - expected) / (1 - expected)


@given(label_pairs)
def test_partition_measures_match_scikit_learn(pairs):
    a, b = np.array(pairs).T
    assert metrics.ari(a, b) == pytest.approx(sklearn.adjusted_rand_score(a, b))
    assert metrics.omega(a, b) == pytest.approx(metrics.ari(a, b))
    assert metrics.ami(a, b) == pytest.approx(sklearn.adjusted_mutual_info_score(a, b), abs=1e-9)
    for average in ("arithmetic", "geometric", "max", "min"):
        expected = sklearn.normalized_mutual_info_score(a, b, average_method=average)
        assert metrics.nmi(a, b, average) == pytest.approx(expected, abs=1e-9)


def test_ami_of_large_communities_matches_scikit_learn():
    rng = np.random.default_rng(0)
    a = rng.geometric(0.5, 5000)
    b = np.where(rng.random(5000) < 0.1, a, rng.geometric(0.3, 5000))
    assert metrics.ami(a, b) == pytest.approx(sklearn.adjusted_mutual_info_score(a, b), abs=1e-10)


def test_variation_of_information_is_in_bits():
    halves, crossed = [[0, 1], [2, 3]], [[0, 2], [1, 3]]
    assert metrics.variation_of_information(halves, halves) == 0
    assert metrics.variation_of_information(halves, [range(4)]) == pytest.approx(1)
    assert metrics.variation_of_information(halves, crossed) == pytest.approx(2)


@given(covers, covers)
def test_cover_measures_match_their_slow_twins(a, b):
    for variant, expected in slow_onmi(a, b).items():
        assert metrics.onmi(a, b, variant) == pytest.approx(expected, abs=1e-9)
        assert 0 <= metrics.onmi(b, a, variant) <= 1
    assert metrics.omega(a, b) == pytest.approx(slow_omega(a, b))
    matches = np.array([[2 * len(x & y) / (len(x) + len(y)) for y in b] for x in a])
    assert metrics.f1(a, b) == pytest.approx((matches.max(0).mean() + matches.max(1).mean()) / 2)


@given(covers)
def test_a_cover_agrees_with_itself(cover):
    assert metrics.onmi(cover, cover) == pytest.approx(1)
    assert metrics.omega(cover, cover) == 1
    assert metrics.f1(cover, cover) == pytest.approx(1)


@given(st.lists(covers | st.just([]), max_size=4))
def test_all_pairs_at_once_equal_each_pair_alone(many):
    results = [ct.Cover.of(range(16), cover) for cover in many]
    matrices = metrics.onmi_matrices([result.membership for result in results])
    for variant, matrix in matrices.items():
        alone = [metrics.onmi(a, b, variant) for a in results for b in results]
        assert matrix.ravel() == pytest.approx(alone)


def test_one_community_of_four_found():
    four = np.arange(20).reshape(4, 5)
    scores = [metrics.onmi(four, four[:1], variant) for variant in ("max", "LFK", "sum")]
    assert scores == pytest.approx([0.25, 0.625, 0.4])


def test_omega_does_not_walk_the_pairs_of_a_giant_community():
    n = 60_000
    couples = np.arange(n).reshape(-1, 2)
    everyone = ct.Partition.of(range(n), np.zeros(n))
    assert metrics.omega([range(n), *couples.tolist()], everyone) == 0


@pytest.mark.parametrize("measure", FOR_PARTITIONS + FOR_COVERS)
class TestWhichNodesAreScored:
    found = ct.Partition.of("abcdefgh", [0, 0, 0, 0, 1, 1, 1, 1], **BY_A_METHOD)

    def test_a_partial_truth_is_scored_on_its_own_nodes(self, measure):
        labels = {"f": "y", "a": "x", "b": "x", "e": "y", "stranger": "x"}
        truths = [
            labels | {"c": None, "d": float("nan")},
            pd.Series(labels | {"c": None}),
            ct.Partition.of(labels, list(labels.values())),
            [{"a", "b", "stranger"}, {"e", "f"}],
            ["x", "x", None, None, "y", "y", None, None],
        ]
        for truth in truths:
            assert measure(self.found, truth) == measure(truth, self.found) == pytest.approx(1)
            assert sorted(metrics.shared_nodes(self.found, truth)) == ["a", "b", "e", "f"]

    def test_nodes_that_a_method_left_out_count_against_it(self, measure):
        truth = ct.Partition.of("abcdefgh", [0, 0, 0, 0, 1, 1, 1, 1])
        timid = ct.Cover.of("abcdefgh", [[0, 1], [4, 5]], **BY_A_METHOD)
        score = measure(timid, truth)
        assert score < 0.7
        assert measure(timid.communities, truth) == pytest.approx(score)
        assert measure(timid, truth.communities) == pytest.approx(score)
        assert measure(timid, self.found) == pytest.approx(score)
        assert measure(timid, truth, nodes="abef") == pytest.approx(1)

    def test_the_order_of_nodes_does_not_matter(self, measure):
        backwards = ct.Partition.of("hgfedcba", [0, 0, 0, 1, 1, 1, 1, 1])
        expected = measure(self.found.communities, backwards.communities)
        assert measure(self.found, backwards) == pytest.approx(expected)

    def test_finding_nothing_scores_nothing(self, measure):
        nothing = ct.Cover.of("abcdefgh", [], **BY_A_METHOD)
        assert measure(nothing, self.found) == pytest.approx(measure([], self.found))
        if measure is not metrics.nmi:  # which rewards singletons
            assert measure(nothing, self.found) == pytest.approx(0, abs=1e-9)

    @pytest.mark.parametrize(
        ("other", "message"),
        [
            ([[0, 1], [2]], "no node in common"),
            ([0, 1], "8 nodes, but 2 labels"),
            (None, "none of those"),
            ([["a"], "b"], "none of those"),
        ],
    )
    def test_bad_input_is_explained(self, measure, other, message):
        with pytest.raises(ct.CoterieError, match=message):
            measure(self.found, other)


def test_a_tree_is_scored_by_its_recommended_cut():
    graph = ct.read(nx.path_graph(4))
    tree = ct.Hierarchy(graph, np.array([[0, 1], [2, 3], [4, 5]]), np.arange(3.0))
    assert metrics.ari(tree, [[0, 1], [2, 3]]) == 1


def test_mistakes_name_their_cure():
    with pytest.raises(ct.CoterieError, match="Use onmi"):
        metrics.ari([[0, 1], [1, 2]], [[0, 1, 2]])
    with pytest.raises(ct.CoterieError, match="3 nodes, but 2 labels"):
        metrics.ari([0, 0, 1], [0, 1])
    with pytest.raises(ct.CoterieError, match="Did you mean max"):
        metrics.onmi([[0]], [[0]], "maxx")
    with pytest.raises(ct.CoterieError, match="Did you mean geometric"):
        metrics.nmi([[0]], [[0]], "geometrical")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("measure", [metrics.ari, metrics.ami, metrics.f1, metrics.onmi])
def test_nodes_that_lists_omit_are_not_left_unscored_in_silence(measure):
    found, lists = ct.Partition.of(range(8), [0, 1] * 4, **BY_A_METHOD), [[0, 2], [1, 3]]
    with pytest.warns(ct.CoterieWarning, match="Only 4 of 8 nodes") as caught:
        assert measure(found, lists) == pytest.approx(1)
    assert caught[0].filename == __file__
    assert measure(found, lists, nodes=metrics.shared_nodes(found, lists)) == pytest.approx(1)
    assert measure(found, lists, nodes=range(8)) < 0.7 < measure(found, found.communities)


def test_the_truth_may_be_a_file_or_a_data_frame(tmp_path):
    found = ct.Partition.of(range(6), [0, 0, 0, 1, 1, 1], **BY_A_METHOD)
    frame = pd.DataFrame({"node": [0, 1, 4, 5], "group": list("xxyy")})
    frame.to_csv(tmp_path / "truth.csv", index=False)
    for truth in (frame, tmp_path / "truth.csv"):
        assert metrics.onmi(found, truth) == 1
        assert metrics.shared_nodes(found, truth) == [0, 1, 4, 5]
