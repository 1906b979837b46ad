"""The summaries of summary.py in words, which the terminal, the pages and the notebook share."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from coterie.core.cover import Cover
from coterie.core.graph import Graph
from coterie.core.hierarchy import Hierarchy
from coterie.core.partition import Partition
from coterie.core.strings import join_parts, pluralise
from coterie.metrics.kind_summary import kind_facts
from coterie.report.summary import graph_summary

Facts = list[tuple[str, str]]  # each a label and its text

SHOWN_CHANGES = 8
VERDICTS = {
    "real": "The structure is real.",
    "gradual": "There is structure, but its boundaries are gradual.",
    "noise": "No community structure.",
}
SCORES = {
    "modularity": "modularity",
    "lazar_modularity": "overlapping modularity",
    "ari": "ARI",
    "nmi": "NMI",
    "ami": "AMI",
    "onmi": "overlapping NMI",
    "omega": "Omega",
    "f1": "F1",
}


class VerdictText(NamedTuple):
    kind: str  # "real", "gradual", "noise" or "untested"
    headline: str
    reason: str


def describe_verdict(tree: Hierarchy | None) -> VerdictText:
    if tree is None or tree.verdict is None:
        reason = "Most methods find communities even in a random graph. The default method checks."
        return VerdictText("untested", "Not tested against noise.", reason)
    return VerdictText(tree.verdict.kind, VERDICTS[tree.verdict.kind], tree.verdict.reason)


def verdict_facts(tree: Hierarchy | None) -> Facts:
    """The numbers behind the verdict."""
    if tree is None or tree.verdict is None:
        return []
    verdict, stability = tree.verdict, tree.stability or {}
    test = join_parts(
        verdict.test,
        verdict.statistic is not None and f"statistic {verdict.statistic:z,.2f}",
        verdict.doubt is not None and f"chance of a wrong verdict {_roughly(verdict.doubt)}",
    )
    levels = join_parts(*(f"k = {k:,}: {value:.2f}" for k, value in stability.items()))
    return [("Test", test), ("Stability", levels)]


def _roughly(chance: float) -> str:
    return "under 1%" if chance < 0.01 else f"about {chance:.0%}"


def graph_facts(graph: dict[str, Any]) -> Facts:
    reading, edge = graph["reading"], "weighted edge" if graph["weighted"] else "edge"
    size = f"{pluralise(graph['nodes'], 'node')}, {pluralise(graph['edges'], edge)}"
    if graph["components"] > 1:
        size += f", {graph['components']:,} components (the largest has "
        size += pluralise(graph["largest_component"], "node")
        size += f"; {pluralise(graph['lone_nodes'], 'lone node')})" if graph["lone_nodes"] else ")"
    rows = "source" in reading["columns"] and pluralise(reading["rows"], "row")
    # An attribute named weight, in a file with no columns to choose from, goes without saying.
    columns = {} if reading["columns"] == {"weight": "weight"} else reading["columns"]
    return [
        ("Read", join_parts(reading["source"], reading["format"], rows)),
        ("Columns", ", ".join(f"{role} = {name}" for role, name in columns.items())),
        ("Cleaned", _describe_cleaning(reading, graph["directed"])),
        *note_facts(reading),
        ("Graph", size),
        *kind_facts(graph),
        ("Note", graph["two_mode"]),
    ]


def shareable_graph_facts(graph: Graph, result: Partition | Cover | None = None) -> Facts:
    """For a page or a notebook. These get sent to others, so the file's folders are left out."""
    summary = graph_summary(graph, result)["graph"]
    summary["reading"]["source"] = file_name(graph)
    return graph_facts(summary)


def file_name(graph: Graph) -> str:
    return PurePath(graph.reading.source).name


def _describe_cleaning(reading: Mapping[str, Any], directed: bool) -> str:
    both_ways, mirrored = (0, 0) if directed else (reading["both_ways"], reading["mirrored"])
    repeats = reading["repeats"] - both_ways
    return join_parts(
        reading["loops"] and f"{pluralise(reading['loops'], 'loop')} dropped",
        reading["zero_weights"] and f"{pluralise(reading['zero_weights'], 'zero weight')} dropped",
        repeats and f"{pluralise(repeats, 'repeated row')} added up",
        both_ways and f"{pluralise(both_ways, 'pair')} listed both ways and added up",
        mirrored and f"{pluralise(mirrored, 'edge')} listed both ways and counted once",
    )


def describe_method(provenance: Mapping[str, Any]) -> str:
    searched, seed = provenance["searched"], provenance["seed"]
    return join_parts(
        provenance["method"],
        searched and f"{' and '.join(searched)} chosen automatically",
        seed is not None and f"seed {seed}",
    )


def method_facts(provenance: Mapping[str, Any]) -> Facts:
    return [("Method", describe_method(provenance)), *note_facts(provenance)]


def note_facts(summary: Mapping[str, Any]) -> Facts:
    return [("Note", note) for note in summary["notes"]]


def describe_result(summary: dict[str, Any]) -> str:
    return join_parts(
        pluralise(summary["k"], "community", "communities")
        + " (unlinked pieces set apart)" * summary.get("pieces_apart", False),
        describe_scores(summary),
        summary.get("in_several") and f"{pluralise(summary['in_several'], 'node')} in several",
        summary.get("in_none") and f"{pluralise(summary['in_none'], 'node')} in none",
    )


def describe_scores(summary: dict[str, Any]) -> str:
    return ", ".join(f"{SCORES[name]} {summary[name]:z.3f}" for name in SCORES if name in summary)


def change_facts(changes: Mapping[str, Any] | None) -> Facts:
    if not changes:
        return []
    nodes = join_parts(
        f"{pluralise(changes['moved'], 'node')} moved",
        f"{changes['stayed']:,} kept their number",
        changes["arrived"] and f"{changes['arrived']:,} arrived",
        changes["left"] and f"{changes['left']:,} left",
    )
    splits = [f"{whole} into {list_first(parts)}" for whole, parts in changes["split"].items()]
    merges = [f"{list_first(parts)} into {whole}" for whole, parts in changes["merged"].items()]
    return [
        ("Changes", nodes),
        ("Born", list_first(changes["born"])),
        ("Died", list_first(changes["died"])),
        ("Split", list_first(splits, separator="; ")),
        ("Merged", list_first(merges, separator="; ")),
    ]


def list_first(items: Sequence[Any], most: int = SHOWN_CHANGES, separator: str = ", ") -> str:
    more = f" and {len(items) - most:,} more" * (len(items) > most)
    return separator.join(map(str, items[:most])) + more


def percentage(share: float) -> str:
    """With two significant digits."""
    exponent = int(f"{share:.1e}".partition("e")[2])
    return f"{share:.{max(-1 - exponent, 0)}%}"
