import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import coterie as ct

LABELLINGS = st.dictionaries(st.integers(0, 11), st.integers(0, 4), min_size=1)


def partition(*groups):
    labels = [number for number, group in enumerate(groups) for _ in group]
    return ct.Partition.of("".join(groups), labels)


def test_numbers_follow_communities_and_are_never_used_again():
    timeline = ct.Timeline.of(
        {
            2001: partition("abcde", "fgh", "ij"),
            2002: partition("abc", "de", "fgwxyz"),  # a split, a growth and an end
            2003: partition("abcde", "fgwxyz", "ij"),  # a merger and a return
        }
    )
    named = [{n: "".join(nodes) for n, nodes in each.items()} for each in timeline.communities]
    assert named == [
        {0: "abcde", 1: "fgh", 2: "ij"},
        {0: "abc", 1: "fgwxyz", 3: "de"},
        {0: "abcde", 1: "fgwxyz", 4: "ij"},
    ]
    rows = timeline.to_frame().query("node == 'd'")
    assert rows.to_numpy().tolist() == [[2001, "d", 0], [2002, "d", 3], [2003, "d", 0]]
    first, second, third = timeline.changes
    assert (first, second.split, third.merged) == (None, {0: (0, 3)}, {0: (0, 3)})


@given(st.lists(LABELLINGS, min_size=2, max_size=4))
def test_changes_agree_with_counting_by_hand(labellings):
    timeline = ct.Timeline.of([ct.Partition.of(each, list(each.values())) for each in labellings])
    used = set(timeline.identities[0])
    for earlier, result in zip(timeline.partitions, timeline.partitions[1:], strict=False):
        before, now = (
            dict(zip(each.nodes, each.labels, strict=True)) for each in (earlier, result)
        )
        common, changes = before.keys() & now.keys(), result.changes
        assert changes.moved == sum(before[node] != now[node] for node in common)
        assert changes.stayed == len(common) - changes.moved
        assert (changes.arrived, changes.left) == (
            len(now) - len(common),
            len(before) - len(common),
        )
        assert set(changes.born) == {*now.values()} - {*before.values()}
        assert set(changes.died) == {*before.values()} - {*now.values()}
        assert used.isdisjoint(changes.born)
        used |= set(changes.born)
        assert result == ct.Partition.of(result.nodes, result.labels)
        assert np.array_equal(result.numbers[result.ranks], result.labels)
        assert (np.diff(result.sizes) <= 0).all()
