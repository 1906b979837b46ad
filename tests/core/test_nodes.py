import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from coterie.core.nodes import Nodes

names = st.integers() | st.text("07a", max_size=3) | st.tuples(st.integers(0, 3))


def in_order(values):
    nodes = Nodes.of(values)
    return nodes.array[nodes.order].tolist()


@given(st.lists(names | st.frozensets(names, max_size=2), unique=True), st.randoms())
def test_the_order_and_the_shuffle_depend_on_the_names_alone(values, random):
    moved = random.sample(values, len(values))
    assert in_order(moved) == in_order(values)
    first, second = (
        nodes.array[nodes.shuffled(np.random.default_rng(0))].tolist()
        for nodes in (Nodes.of(values), Nodes.of(moved))
    )
    assert first == second and set(first) == set(values)


@given(st.lists(st.integers(-5, 2**70) | st.integers(0, 200), unique=True))
def test_numbers_sort_as_their_texts_do(numbers):
    assert list(map(str, in_order(numbers))) == in_order(map(str, numbers))


def test_shorter_names_come_first():
    assert in_order(["n10", "n9", "n1"]) == ["n1", "n9", "n10"]


def test_tuples_stay_whole_names():
    nodes = Nodes.of([(0, 1), (1, 1)])
    assert nodes.array.shape == (2,)
    assert nodes.positions == {(0, 1): 0, (1, 1): 1}
    assert Nodes.of(nodes) is nodes
