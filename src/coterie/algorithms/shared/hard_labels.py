"""From the strength of each node in each of k groups to exactly k communities."""

import numpy as np

from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.parameter import Parameter


def share_parameter(*grid: float) -> Parameter:
    meaning = "the least part of a node that makes it a member of a further community"
    return Parameter(float, meaning, grid=grid, above=0, at_most=1)


def as_shares(strengths: Floats) -> Floats:
    return strengths / np.maximum(strengths.sum(axis=1, keepdims=True), 1e-300)


def strongest_groups(strengths: Floats) -> Ints:
    """Each node's strongest group. A group that none chooses gets the node that loses least."""
    labels = strengths.argmax(axis=1)
    sizes = np.bincount(labels, minlength=strengths.shape[1])
    peaks = strengths.max(axis=1)
    for group in np.flatnonzero(sizes == 0)[: len(labels) - np.count_nonzero(sizes)]:
        node = np.where(sizes[labels] > 1, peaks - strengths[:, group], np.inf).argmin()
        sizes[labels[node]] -= 1
        labels[node], sizes[group] = group, 1
    return labels


def as_cover(belongs: Mask, labels: Ints) -> list[Ints]:
    """The nodes with each label, and those that belong with them.

    A group that would repeat an earlier one keeps only the nodes with its label.
    """
    groups: dict[bytes, Ints] = {}
    for label in np.unique(labels):
        members = np.flatnonzero(belongs[:, label] | (labels == label))
        if members.tobytes() in groups:
            members = np.flatnonzero(labels == label)
        groups[members.tobytes()] = members
    return list(groups.values())
