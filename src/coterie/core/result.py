"""What every result carries: where it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from coterie.core.version import __version__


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
    """Shorthand for the provenance of a Partition, Cover or Hierarchy."""

    provenance: Provenance

    @property
    def method(self) -> str:
        return self.provenance.method

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(self.provenance.parameters)

    @property
    def seed(self) -> int | None:
        return self.provenance.seed

    @property
    def notes(self) -> tuple[str, ...]:
        return self.provenance.notes

    @property
    def version(self) -> str:
        return self.provenance.version

    def write(self, path: str | PathLike[str], **options: Any) -> None:
        """Write a table, graph file or tree for another tool, as `coterie.write` does."""
        from coterie.io.writers import write

        write(self, path, **options)

    def plot(self, **options: Any) -> Any:
        """Draw a hierarchy's dendrogram, or other results' network, as `coterie.plot` does."""
        from coterie.report.figures import default_figure

        return default_figure(self, **options)

    def write_page(self, path: str | PathLike[str], **options: Any) -> None:
        """Write an interactive page that works offline, as `coterie.plot.page` does."""
        from coterie.report.result import page

        page(self, path, **options)

    def _repr_html_(self) -> str:
        from coterie.report.notebook import result_display

        return result_display(self)

    def to_sets(self) -> list[set[Any]]:
        """The communities as networkx's own functions take and return them."""
        from coterie.io.exports import to_sets

        return to_sets(self)

    def to_networkx(self) -> Any:
        """A new networkx graph, with communities and levels as node attributes."""
        from coterie.io.exports import to_networkx

        return to_networkx(self)

    def to_igraph(self) -> Any:
        """igraph's VertexClustering, VertexCover or VertexDendrogram."""
        from coterie.io.exports import to_igraph

        return to_igraph(self)
