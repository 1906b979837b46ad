"""Whether points are more than one unimodal cloud: the density must dip between their groups."""

from functools import cached_property

import numpy as np
from scipy.sparse import coo_array, csr_array, triu
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.special import ndtri_exp

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.eigen import one_blas_thread

MANY_DIMENSIONS = 20  # From this many dimensions on, runs disagree on how to cut up a single cloud.
FEW_DIMENSIONS = 7  # In more dimensions, other groups fill any tube between two groups.
# Between arbitrary pieces (tiles) of one cloud, the median valley is shallower than this.
TYPICAL_Z = 3.0
THINNER = 1.35  # points in a valley lie this much further apart than on its two sides
# The fewest points that give a group a density, and the most that a comparison uses.
FEWEST, SAMPLE = 4, 3000
SAMPLED_PAIRS, TUBE_SAMPLE = 100, 20_000
WINDOWS = (1 / 8, 1 / 4)  # half widths, as shares of the distance between two groups
PLACES = np.arange(-4, 21) / 16
EDGES_AT_ONCE = 2**16


class Valleys:
    """The dips in density between the communities of a neighbour graph. Labels run from 0."""

    def __init__(self, points: Floats, adjacency: csr_array, rng: np.random.Generator) -> None:
        self.points, self.order = points, rng.permutation(len(points))
        self.edges = triu(adjacency, format="coo")
        ends, lengths = np.r_[self.edges.row, self.edges.col], np.empty(self.edges.nnz)
        for start in range(0, self.edges.nnz, EDGES_AT_ONCE):
            some = slice(start, start + EDGES_AT_ONCE)
            steps = points[self.edges.row[some]] - points[self.edges.col[some]]
            lengths[some] = np.sqrt((steps**2).sum(axis=1))
        # A point's mean edge length grows as the density around it falls.
        radii = np.bincount(ends, np.r_[lengths, lengths]) / np.bincount(ends).clip(1)
        self.radii = radii[self.edges.row] + radii[self.edges.col] + 1e-100
        # More points have more places in which a dip can occur by chance.
        self.needed = round(min(1.35 + 0.3 * float(np.log(len(points))), 3.8), 1)
        self._known: dict[tuple[int, ...], float] = {}

    def evidence(self, labels: Ints) -> float:
        """The depth of the deepest valley that no path between the communities avoids."""
        pairs = self._between(labels, np.ones(self.edges.nnz))[0]
        depths = self._depths(labels, pairs.row, pairs.col, self.dimensions < FEW_DIMENSIONS)
        tree = minimum_spanning_tree(coo_array((1 + depths, (pairs.row, pairs.col)), pairs.shape))
        if tree.nnz < labels.max():
            return np.inf
        return float(tree.data.max(initial=1) - 1)

    def are_tiles(self, labels: Ints) -> bool:
        """Whether most neighbouring communities have no valley between them."""
        return self.depth_quantile(labels, 0.5) < TYPICAL_Z

    def depth_quantile(self, labels: Ints, share: float) -> float:
        """A quantile of the valleys' depths, over a sample of neighbouring communities."""
        pairs = self._between(labels, np.ones(self.edges.nnz))[0]
        some = slice(None, None, pairs.nnz // SAMPLED_PAIRS + 1)
        depths = self._depths(labels, pairs.row[some], pairs.col[some])
        return float(np.quantile(depths, share)) if pairs.nnz else np.inf

    def are_apart(self, labels: Ints) -> bool:
        """Whether every two neighbouring communities have a valley between them."""
        pairs = self._between(labels, np.ones(self.edges.nnz))[0]
        return bool((self._depths(labels, pairs.row, pairs.col) > TYPICAL_Z).all())

    def thinning(self, labels: Ints) -> float:
        """The least spacing of points along a border, over their spacing on its sparser side."""
        counts, n_inside = self._between(labels, np.ones(self.edges.nnz))
        totals, total_inside = self._between(labels, self.radii)
        inside = total_inside / n_inside.clip(1) + 1e-100
        sparser = np.maximum(inside[counts.row], inside[counts.col])
        return float((totals.data / counts.data / sparser).min(initial=np.inf))

    @cached_property
    def dimensions(self) -> float:
        """The participation ratio: about how many directions the points spread in."""
        sample = self.points[self.order[:SAMPLE]]
        with one_blas_thread():
            variances = np.linalg.svdvals(sample - sample.mean(axis=0)) ** 2
        return float(variances.sum() ** 2 / (variances**2).sum().clip(1e-300))

    def skew(self, labels: Ints) -> float:
        """Kelly's skewness in standard errors, along the line between two communities."""
        along = np.concatenate(_project_halves(*self._groups(labels)))
        low, middle, high = np.quantile(along, (0.1, 0.5, 0.9))
        kelly = (high + low - 2 * middle) / max(high - low, 1e-300)
        return float(abs(kelly) * np.sqrt(min(len(along), SAMPLE)) / 1.2)

    def _between(self, labels: Ints, values: Floats) -> tuple[coo_array, Floats]:
        """A value of the edges, summed between each two communities and inside each."""
        ends, k = (labels[self.edges.row], labels[self.edges.col]), labels.max() + 1
        crosses = ends[0] != ends[1]
        pairs = np.minimum(*ends)[crosses], np.maximum(*ends)[crosses]
        between = csr_array((values[crosses], pairs), shape=(k, k)).tocoo()
        return between, np.bincount(ends[0], values * ~crosses, k).astype(float)

    def _members(self, labels: Ints) -> list[Ints]:
        grouped = self.order[np.argsort(labels[self.order], kind="stable")]
        return np.split(grouped, np.cumsum(np.bincount(labels))[:-1])

    def _groups(self, labels: Ints) -> list[Floats]:
        return [self.points[members] for members in self._members(labels)]

    def _depths(self, labels: Ints, ones: Ints, others: Ints, strict: bool = False) -> Floats:
        """With `strict`, a deep valley must also show among the points of other communities."""
        members, depths = self._members(labels), np.zeros(len(ones))
        for at, pair in enumerate(zip(ones, others, strict=True)):
            one, other = sorted((members[each] for each in pair), key=len)
            key = hash(one.tobytes()), hash(other.tobytes()), strict
            if len(one) >= FEWEST and key not in self._known:
                stride = max(min(len(other) // SAMPLE, len(one) // 100), 1)
                sides = self.points[one[::stride]], self.points[other[::stride]]
                depth = _depth(*sides)
                if strict and depth > self.needed:
                    everyone = self.points[self.order[:: max(stride, len(labels) // TUBE_SAMPLE)]]
                    in_tube = _depth_in_tube(*sides, everyone)
                    depth = min(depth, max(in_tube, _gap(*_project_halves(*sides))))
                self._known[key] = depth
            depths[at] = self._known.get(key, 0.0)
        return depths


def _project_halves(ones: Floats, others: Floats) -> tuple[Floats, Floats]:
    """Each half of both groups, on the line between the means of the other half.

    In many dimensions, a line that was fitted to the same points would show a valley in anything.
    """
    sides: tuple[list[Floats], list[Floats]] = [], []
    for half in (0, 1):
        start, end = ones[half::2].mean(axis=0), others[half::2].mean(axis=0)
        line = (end - start) / max(np.sqrt(((end - start) ** 2).sum()), 1e-300)
        for side, group in zip(sides, (ones, others), strict=True):
            side.append(((group[1 - half :: 2] - (start + end) / 2) * line).sum(axis=1))
    return np.concatenate(sides[0]), np.concatenate(sides[1])


def _depth(ones: Floats, others: Floats) -> float:
    left, right = _project_halves(ones, others)
    low, high = np.median(left), np.median(right)
    return (
        max(_dip((np.r_[left, right] - low) / (high - low)), _gap(left, right))
        if high > low
        else 0.0
    )


def _depth_in_tube(ones: Floats, others: Floats, everyone: Floats) -> float:
    """The depth of the valley among all points near the line between two groups.

    Two tiles that meet at a corner have a waist, but a convex part of one cloud has none.
    """
    start = ones.mean(axis=0)
    line = others.mean(axis=0) - start

    def project_points(points: Floats) -> tuple[Floats, Floats]:
        along = ((points - start) * line).sum(axis=1) / (line**2).sum()
        return along, ((points - start - along[:, None] * line) ** 2).sum(axis=1).round(12)

    along, aside = project_points(everyone)
    return _dip(along[aside <= np.quantile(project_points(np.vstack([ones, others]))[1], 0.9)])


def _dip(along: Floats) -> float:
    """How far the count in a sliding window falls below the lower of the peaks on its two sides.

    The two groups lie at 0 and at 1.
    """
    along, depths = np.sort(along), []
    for width in WINDOWS:
        counts = np.searchsorted(along, PLACES + width) - np.searchsorted(along, PLACES - width)
        peaks = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
        depths.append(((peaks - counts) / np.sqrt(peaks + counts + 1)).max())
    return float(max(depths))


def _gap(left: Floats, right: Floats) -> float:
    """For small groups: m even points leave a gap g with the chance m (1 - g) ** (m - 1)."""
    gap = (right.min() - left.max()) / (np.median(right) - np.median(left))
    m = min(len(left), len(right))
    return (
        float(-ndtri_exp(min(np.log(m) + (m - 1) * np.log1p(-min(gap, 0.999)), -1)))
        if gap > 0.5
        else 0.0
    )
