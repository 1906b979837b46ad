"""What all results share: their provenance, and the methods that export them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from os import PathLike
from typing import TYPE_CHECKING, Any

from coterie.core.errors import InputError
from coterie.core.version import __version__

if TYPE_CHECKING:
    import pandas as pd

    from coterie.core.changes import Changes, Previous
    from coterie.core.graph import Graph
    from coterie.core.hierarchy import Hierarchy
    from coterie.core.nodes import Nodes

CONTINUED = "It built on an earlier result, which it needs to give this one again."


@dataclass(frozen=True)
class Provenance:
    """How a result was made. `detect(graph, method, k=k, seed=seed)` makes it again."""

    method: str = "given"  # as a user would write it, with the parameters given or chosen
    parameters: Mapping[str, Any] = field(default_factory=dict)
    seed: int | None = None
    k: int | None = None  # the number of communities that the user asked for
    searched: tuple[str, ...] = ()  # the parameters that were chosen from their grids
    notes: tuple[str, ...] = ()  # caveats for the reader, such as weights that went unused
    version: str = __version__


class Result:
    """The base of Partition, Cover and Hierarchy."""

    provenance: Provenance
    graph: "Graph | None"

    @property
    def method(self) -> str:
        """The method as a user would write it, with the parameters given or chosen."""
        return self.provenance.method

    @property
    def parameters(self) -> dict[str, Any]:
        """The value of each of the method's parameters."""
        return dict(self.provenance.parameters)

    @property
    def seed(self) -> int | None:
        """The seed of the run; None if no method made this result."""
        return self.provenance.seed

    @property
    def notes(self) -> tuple[str, ...]:
        """Caveats on the method, such as unused weights, and then on how the graph was read.

        The first are stored in `provenance.notes`, and the others in `graph.reading`.
        """
        return *self.provenance.notes, *(() if self.graph is None else self.graph.reading.caveats)

    @property
    def version(self) -> str:
        """The version of Coterie that made the result."""
        return self.provenance.version

    @property
    def citation(self) -> str:
        """A sentence for a methods section on how the result was made, and its references."""
        from coterie.citation import citation

        return citation(self)

    def within(self, community: int, **options: Any) -> "Hierarchy":
        """Look inside one community, as a graph of its own with its own verdict.

        Args:
            community: Its number, as in `labels`. For a hierarchy, that in `cut()`.
            **options: Those of `coterie.hierarchy`. By default, the default method runs with
                this result's seed.

        Returns:
            A Hierarchy of the community's members.

        Examples:
            >>> import coterie as ct
            >>> club = ct.detect("karate", k=2)
            >>> len(club.within(0).nodes) == club.sizes.tolist()[0]
            True
        """
        from coterie.api import within

        return within(self, community, **options)

    def enrichment(self, attribute: Any) -> "pd.DataFrame":
        """Test which values each community has more of than chance explains.

        Args:
            attribute: The name of a node attribute; a mapping or Series from node to value; a
                mapping from the name of a set to its nodes; or a file of gene sets (.gmt).

        Returns:
            A row for each value that occurs in each community, with the columns community, value,
            count, expected, p_value (hypergeometric) and q_value (Benjamini and Hochberg's, over
            all pairs of a community and a value). Each community's strongest row comes first.

        Examples:
            >>> import coterie as ct
            >>> found = ct.Partition.of(range(20), [0] * 10 + [1] * 10)
            >>> table = found.enrichment({node: "ab"[node > 10] for node in range(20)})
            >>> table.query("q_value < 0.05")[["community", "value", "count"]].values.tolist()
            [[0, 'a', 10], [1, 'b', 9]]
        """
        from coterie.metrics.enrichment import enrichment

        return enrichment(self, attribute)

    def write(self, path: str | PathLike[str], **options: Any) -> None:
        """Write a table, graph file or tree for another tool, as `coterie.write` does.

        Args:
            path: The file. Its extension names the format.
            **options: Those of `coterie.write`, such as `k` for a hierarchy.

        Examples:
            >>> import coterie as ct
            >>> ct.detect("karate").write("communities.csv")
        """
        from coterie.io.writers import write

        write(self, path, **options)

    def plot(self, **options: Any) -> Any:
        """Draw a hierarchy's dendrogram, or other results' network, as `coterie.plot` does.

        Args:
            **options: Those of `coterie.plot.dendrogram` or `coterie.plot.network`.

        Returns:
            The matplotlib axes.

        Examples:
            >>> import coterie as ct
            >>> ax = ct.hierarchy("karate").plot(k=2)
        """
        from coterie.report.figures import default_figure

        return default_figure(self, **options)

    def write_page(self, path: str | PathLike[str], **options: Any) -> None:
        """Write an interactive page that works offline, as `coterie.plot.page` does.

        Args:
            path: The HTML file.
            **options: Those of `coterie.plot.page`.

        Examples:
            >>> import coterie as ct
            >>> ct.hierarchy("karate").write_page("karate.html")
        """
        from coterie.report.result import page

        page(self, path, **options)

    def _repr_html_(self) -> str:
        from coterie.report.notebook import result_display

        return result_display(self)

    def to_sets(self) -> list[set[Any]]:
        """The communities as networkx's own functions take and return them.

        Returns:
            A set of node names for each community; of a hierarchy, those of `cut()`.

        Examples:
            >>> import coterie as ct
            >>> ct.Partition.of(range(3), [0, 1, 1]).to_sets()
            [{1, 2}, {0}]
        """
        from coterie.io.exports import to_sets

        return to_sets(self)

    def to_networkx(self) -> Any:
        """A new networkx graph, with communities and levels as node attributes.

        Returns:
            A Graph; a DiGraph if the edges have a direction; a multigraph if they have layers.

        Examples:
            >>> import coterie as ct
            >>> club = ct.detect("karate", k=2).to_networkx()
            >>> {community for _, community in club.nodes(data="community")}
            {0, 1}
        """
        from coterie.io.exports import to_networkx

        return to_networkx(self)

    def to_igraph(self) -> Any:
        """The result as an object of igraph. Vertex i is `nodes[i]`.

        Returns:
            A VertexClustering, VertexCover or VertexDendrogram.

        Examples:
            >>> import coterie as ct
            >>> len(ct.detect("karate", k=2).to_igraph())
            2
        """
        from coterie.io.exports import to_igraph

        return to_igraph(self)


class Communities(Result):
    """The base of Partition and Cover: numbered communities, largest first."""

    nodes: "Nodes"
    graph: "Graph | None"
    previous: "Previous | None"
    # Each subclass stores these or computes them from what it stores.
    k: Any
    sizes: Any
    members: Any
    numbers: Any
    membership: Any
    memberships: Any

    @property
    def communities(self) -> list[list[Any]]:
        """Lists of node names, largest first."""
        return [self.nodes.array[members].tolist() for members in self.members]

    @cached_property
    def changes(self) -> "Changes | None":
        """What was born, died, split, merged and moved since the `previous` result, if any."""
        if self.previous is None:
            return None
        return self.previous.changes(self.membership, self.numbers)

    @property
    def next_number(self) -> int:
        """The number that the next new community gets: above all that were ever used."""
        unused = int(self.numbers.max(initial=-1)) + 1
        return unused if self.previous is None else max(unused, self.previous.next_number)

    def rank_of(self, number: int) -> int:
        """Find a community by its number, which after `previous=` need not be its place.

        Args:
            number: One of `numbers`.

        Returns:
            Its place in `communities` and `sizes`.

        Examples:
            >>> import coterie as ct
            >>> ct.Partition.of("abc", [0, 1, 1]).rank_of(1)
            1
        """
        numbers = self.numbers.tolist()
        if isinstance(number, bool) or not isinstance(number, Integral) or number not in numbers:
            some = ", ".join(map(str, sorted(numbers)[:12])) + ", ..." * (len(numbers) > 12)
            raise InputError(f"There is no community {number!r}. The numbers are {some or 'none'}.")
        return numbers.index(number)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each membership. A node in no community has one row, with none.

        Returns:
            A data frame with the columns node and community, and others such as confidence or
            strength if the result has them.

        Examples:
            >>> import coterie as ct
            >>> ct.Partition.of("abc", [0, 1, 1]).to_frame().values.tolist()
            [['a', 1], ['b', 0], ['c', 0]]
        """
        import pandas as pd

        rows, columns = self.memberships()
        frame = pd.DataFrame({"node": self.nodes.array[rows], **columns})
        if self.graph is not None and self.graph.modes is not None:
            for title, column in self.graph.modes.columns.items():
                frame[title] = column.take(rows).tolist()
        # pandas makes floats of whole numbers that have gaps.
        nullable = [t for t in ("community", "previous") if hasattr(columns.get(t), "mask")]
        return frame.astype(dict.fromkeys(nullable, "Int64"))

    def __len__(self) -> int:
        return self.k

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.communities == other.communities

    def __hash__(self) -> int:
        return hash(self.sizes.tobytes())

    def __repr__(self) -> str:
        kind, n = type(self).__name__, len(self.nodes)
        return f"<{kind}: {self.k:,} communities of {n:,} nodes, {self.method}>"
