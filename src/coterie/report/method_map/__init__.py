"""The map of methods as a page: choose a method, and see its neighbours, traits and cost."""

from dataclasses import asdict
from typing import Any

from coterie.asn.lookup import alternatives, load_map
from coterie.asn.method_map import MethodMap
from coterie.core.strings import pluralise
from coterie.io.atomic import PathLike
from coterie.report.base_page import render, write_page
from coterie.report.display_names import short_method_names

SCRIPTS = ("methods", "chart", "details", "controls")
CLOSEST = 8  # methods that are listed whether or not they are neighbours
NAME_WIDTH = 28


def method_map(path: PathLike, study: PathLike | MethodMap | None = None) -> None:
    """Write the map of methods as an interactive page that works offline.

    Args:
        path: The HTML file to write.
        study: In place of the shipped map: a study's results file, the folder that `coterie map`
            wrote, or a `MethodMap`.

    Examples:
        >>> import coterie as ct
        >>> ct.plot.method_map("map.html")
    """
    if isinstance(study, MethodMap):
        write_page(path, lambda: map_page(study))
    else:
        write_page(path, lambda: map_page(load_map(study)), source=study)


def map_page(found: MethodMap) -> bytes:
    sample = found.sample
    return render(
        "method_map",
        SCRIPTS,
        {
            "nodes": _nodes(found),
            "edges": list(map(asdict, found.edges)),
            "groups": list(map(asdict, found.groups)),
        },
        title="The map of methods",
        top=found.top,
        warnings=found.warnings,
        lead=(
            f"{pluralise(len(found.nodes), 'method')}, linked where their answers are most often "
            f"alike (z of {found.delta:.2f} or more), on {sample.synthetic:,} synthetic and "
            f"{sample.real:,} real graphs of {sample.least_nodes:,} to {sample.most_nodes:,} nodes."
        ),
    )


def _nodes(found: MethodMap) -> list[dict[str, Any]]:
    """Each with the lists that `alternatives` gives, cut to the closest and the neighbours."""
    linked = {frozenset((edge.source, edge.target)) for edge in found.edges}

    def listed(method: str, faster: bool) -> list[tuple[str, float]]:
        ranked = alternatives(method, count=len(found.nodes), faster=faster, study=found)
        return [
            (each.method, each.agreement)
            for rank, each in enumerate(ranked)
            if rank < CLOSEST or {method, each.method} in linked
        ]

    labels = short_method_names(found.methods, NAME_WIDTH)
    return [
        asdict(node)
        | {"label": label, "timedOut": node.method in found.timed_out}
        | {"closest": listed(node.method, False), "faster": listed(node.method, True)}
        for node, label in zip(found.nodes, labels, strict=True)
    ]
