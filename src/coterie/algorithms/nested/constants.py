"""The constants of the default method that were chosen by measurement.

Numerical guards, limits on work and the shapes of formulas stay beside their code.
`python -m benchmarks.constants FOLDER` shows what each is worth.
"""

# Weights
WEIGHT_SPREAD = 2.5  # a strong edge is tempered towards this many times the mean edge
DENSE = 0.4  # weights on a larger share of all pairs are taken as a similarity matrix

# Runs
TOP_RESOLUTION = 2.0  # the highest resolution, over the one that a first pass implies
WORK = 2**20  # divided by the edge ends, this is the number of passes and of runs an octave
PASSES = (4, 16)  # the fewest and the most
RUNS_PER_OCTAVE = (4, 32)  # the fewest and the most
CLEAR = 0.9  # if the first two passes agree this well, 2 passes and 1 run an octave are enough
SWEEPS = 4  # of the Gibbs sampler, at the end of each run
COOLING = 3.0  # over those sweeps, the inverse temperature rises from 1 to this
POOLING = 50.0  # a community's density is drawn to the common one by this many edge ends

# The tree
MODULARITY_VOTE = 0.1  # a run's vote is (its gain per node + this x its modularity) squared
COSINE = 0.9  # where clusters agree less than this, small ones merge before large ones
EDGE_VOTE = 0.02  # the weight of the edges themselves, which break ties between the runs

# Levels
WINDOW = 2  # the octaves of resolution over which runs must agree
DOUBT_PENALTY = 0.85  # how strongly a small k is preferred where runs disagree
SHARP = 0.9  # the stability of a level whose boundaries are sharp
STABLE = 0.7  # the least stability of a level of the smallest groups
SAME_LEVEL = 0.85  # two cuts with a higher adjusted Rand index are one level
SMALL_GROUP_NATS = 5.0  # the description length that the map equation may add with each merge

# The verdict
UNANIMOUS = 0.98  # the stability that needs no other test
REWIRING_Z = 1.8  # standard deviations of modularity above rewired graphs
EXCESS_TRIANGLES = 1.05  # triangles over those that the communities explain
CHANCE_AGREEMENT = 2.8  # over the cube root of n: noise with triangles has less coarse agreement
CLUMPS = 0.86  # the stability that the small clumps of such noise stay below
CHEAP_CUT = 0.5  # the modularity from which unstable boundaries are gradual rather than faint

# Confidence
SAMPLES = (32, 128)  # for each level: the fewest, on a large graph, and the most
CHAIN = 8  # the sweeps of the Gibbs sampler behind each
STUCK = 0.1  # a chain is stuck if its gain falls short of the level's by this share
