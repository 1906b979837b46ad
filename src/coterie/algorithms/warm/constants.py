"""The constants of the warm start that were chosen by measurement."""

PRIOR_NATS = 2.0  # the nats by which another community must beat a node's earlier one
REDRAWN = 0.5  # from this many changes for each edge, the earlier edges are evidence of their own
MEMORY = 0.7  # their weight, beside 1 for the present ones
POOLED_PRIOR_NATS = 3.5  # the nats by which the present edges alone can overrule both
ROUNDS = 4  # the most rounds of merges, moves and splits
CHANGED_LIFT = 2.0  # the factor by which a lift must differ from that in the earlier graph

# Merges. The first two are lifts in the graph of just the two communities.
INDISTINCT = 0.9  # from here they merge, whatever they were before
CLOSE = 0.6  # from here they merge if their lift has risen
MERGE_NATS = 3.0  # the least evidence that their lift is that inside communities
MANY_EDGES = 25  # between the two, which can do without that evidence
ERROR = 1.5  # if their own lift is within this, over the root of their edges, of 1

# Splits
SMALL = 0.2  # the share of the nodes that are in small communities
LEAST_SIZE = 1 / 8  # of a new community, over the size of a small one
SPLIT_NATS = 8.0  # the least evidence that a lift has fallen
FALLING = 0.95  # without that evidence, a known lift must be below this share of the earlier one,
DISTINCT = 2.0  # and below this many times that between communities,
SHARP = 1.5  # unless the split gains this many nats for each node that leaves
SURELY_TESTED = 0.1  # a community with this share of its weight changed is always tested

# Starting afresh
LEAST_KNOWN = 0.25  # the share of the nodes that must have an earlier community
UNDIVIDED = 0.9  # a component with this share of its volume in one community is undivided
LEAST_EVIDENCE = 6.0  # nats

# A given k
FORCED_STEPS = 16  # the most merges, or rounds of splits, before the tree makes up the difference
