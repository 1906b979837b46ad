"""Many methods on one graph: how they differ, and what they agree on."""

from coterie.comparison.consensus_tree import consensus

__all__ = ["consensus"]
