"""The summaries of summary.py, in words."""

from typing import Any

from coterie.cli.terminal import Page, printable, shortened
from coterie.core.strings import counted, listed
from coterie.report.phrases import (
    VERDICTS,
    describe_cleaning,
    describe_method,
    describe_size,
    percentage,
)

Facts = list[tuple[str, str]]

SHOWN_COMMUNITIES = 12
SHOWN_CHANGES = 8
NAME_WIDTH = 32
OF_READING = "Read", "Columns", "Cleaned", "Note", "Direction"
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


def show(page: Page, summary: dict[str, Any], written: list[str], as_json: bool) -> None:
    """Print whichever parts the summary has."""
    if as_json:
        return _show_json(page, summary, written)
    parts = _result_facts, _change_facts, _enrichment_facts, _around_facts, _truth_facts
    page.facts([*_graph_facts(summary["graph"]), *(f for part in parts for f in part(summary))])
    if summary.get("communities"):
        page.line()
        _community_table(page, summary)
    _show_written(page, written)


def show_timeline(page: Page, summary: dict[str, Any], written: list[str], as_json: bool) -> None:
    if as_json:
        return _show_json(page, summary, written)
    snapshots = summary["snapshots"]
    times_of: dict[tuple[str, str], list[str]] = {}
    for each in snapshots:
        read = [fact for fact in _graph_facts(each["graph"]) if fact[0] in OF_READING]
        for fact in dict.fromkeys([*read, *(("Note", note) for note in each["notes"])]):
            times_of.setdefault(fact, []).append(str(each["time"]))
    method = describe_method(summary["method"], summary["searched"], summary["seed"])
    facts = [
        (label, text if len(times) == len(snapshots) else f"{_some(times, 3)}: {text}")
        for (label, text), times in times_of.items()
        if text and (label != "Read" or len(times) == len(snapshots))
    ]
    page.facts([("Method", method), *facts])
    page.line()
    counts = "Born", "Died", "Split", "Merged"
    header = ["Time", "Nodes", "Edges", "k", "Moved", *counts, "Scores"]
    rows = [
        [
            shortened(printable(each["time"]), NAME_WIDTH),
            *(
                f"{count:,}"
                for count in (each["graph"]["nodes"], each["graph"]["edges"], each["k"])
            ),
            f"{changes['moved']:,}" if (changes := each["changes"]) else "-",
            *(f"{len(changes[name.lower()]):,}" if changes else "-" for name in counts),
            listed(_scores(each), _scores(each["truth"] or {})),
        ]
        for each in snapshots
    ]
    page.table(header, rows)
    events = [
        (label, f"{each['time']}: {text}")
        for each in snapshots
        for label, text in _change_facts(each)
        if label in ("Split", "Merged") and text
    ]
    if events:
        page.line()
        page.facts(events)
    _show_written(page, written)


def _show_json(page: Page, summary: dict[str, Any], written: list[str]) -> None:
    from coterie.io.plain_json import json_value

    page.json(json_value(summary | {"written": written}))


def _show_written(page: Page, written: list[str]) -> None:
    if files := [path for path in written if path != "-"]:
        page.line()
        page.line(f"Wrote {', '.join(files)}")


def _graph_facts(graph: dict[str, Any]) -> Facts:
    from coterie.metrics.kind_summary import kind_facts

    reading = graph["reading"]
    size = describe_size(graph["nodes"], graph["edges"], graph["weighted"])
    if graph["components"] > 1:
        size += f", {graph['components']:,} components (the largest has "
        size += counted(graph["largest_component"], "node")
        size += f"; {counted(graph['lone_nodes'], 'lone node')})" if graph["lone_nodes"] else ")"
    origin = listed(
        reading["source"],
        reading["format"],
        "source" in reading["columns"] and counted(reading["rows"], "row"),
    )
    # An attribute named weight, in a file with no columns to choose from, goes without saying.
    columns = {} if reading["columns"] == {"weight": "weight"} else reading["columns"]
    return [
        ("Read", origin),
        ("Columns", ", ".join(f"{role} = {name}" for role, name in columns.items())),
        ("Cleaned", describe_cleaning(reading, graph["directed"])),
        *(("Note", note) for note in reading["notes"]),
        ("Graph", size),
        *kind_facts(graph),
        ("Degrees", _spread(graph.get("degrees"))),
        ("Weights", _spread(graph.get("weights"))),
        ("First nodes", _names(graph.get("first_nodes", ()))),
        ("Best connected", _names(graph.get("best_connected", ()))),
        ("Attributes", _names(graph["attributes"])),
        ("Note", graph["two_mode"]),
    ]


def _result_facts(summary: dict[str, Any]) -> Facts:
    if "method" not in summary:
        return []
    method = describe_method(summary["method"], summary["searched"], summary["seed"])
    outcome = listed(
        counted(summary["k"], "community", "communities")
        + " (unlinked pieces set apart)" * summary.get("pieces_apart", False),
        _scores(summary),
        summary.get("in_several") and f"{counted(summary['in_several'], 'node')} in several",
        summary.get("in_none") and f"{counted(summary['in_none'], 'node')} in none",
    )
    facts = [("Method", method), *(("Note", note) for note in summary["notes"])]
    if "levels" in summary:
        if evidence := summary["evidence"]:
            facts += [("Verdict", VERDICTS[evidence["kind"]]), ("Evidence", summary["verdict"])]
        facts.append(("Levels", _levels(summary)))
    facts.append(("Result", outcome))
    if strays := summary.get("strays"):
        facts.append(
            ("Strays", f"{counted(strays, 'node')} of small components, riding along to keep k")
        )
    if "mean_confidence" in summary:
        doubts = f"{counted(summary['uncertain_nodes'], 'node')} below 0.5"
        facts.append(("Confidence", f"{summary['mean_confidence']:.2f} on average, {doubts}"))
    return facts


def _change_facts(summary: dict[str, Any]) -> Facts:
    if not (changes := summary.get("changes")):
        return []
    nodes = listed(
        f"{counted(changes['moved'], 'node')} moved",
        f"{changes['stayed']:,} kept their number",
        changes["arrived"] and f"{changes['arrived']:,} arrived",
        changes["left"] and f"{changes['left']:,} left",
    )
    splits = [f"{whole} into {_some(parts)}" for whole, parts in changes["split"].items()]
    merges = [f"{_some(parts)} into {whole}" for whole, parts in changes["merged"].items()]
    return [
        ("Changes", nodes),
        ("Born", _some(changes["born"])),
        ("Died", _some(changes["died"])),
        ("Split", _some(splits, separator="; ")),
        ("Merged", _some(merges, separator="; ")),
    ]


def _some(items: Any, most: int = SHOWN_CHANGES, separator: str = ", ") -> str:
    more = f" and {len(items) - most:,} more" * (len(items) > most)
    return separator.join(map(str, items[:most])) + more


def _enrichment_facts(summary: dict[str, Any]) -> Facts:
    if (tested := summary.get("enrichment")) is None:
        return []
    rows = tested["significant"]
    found = counted(len({row["community"] for row in rows}), "community", "communities")
    text = (
        f"{tested['attribute']}: {counted(len(rows), 'finding')} in {found} at q < 0.05, among the "
        f"{counted(tested['population'], 'node')} with a value"
    )
    return [("Enrichment", text), *(("Note", note) for note in tested["notes"])]


def _around_facts(summary: dict[str, Any]) -> Facts:
    if (found := summary.get("around")) is None:
        return []
    match = (
        f"Jaccard index {found['jaccard']:.3f} with the nearest group" if "jaccard" in found else ""
    )
    size = f"{counted(found['size'], 'node')}, conductance {found['conductance']:.3f}"
    return [
        ("Best group" if found["notes"] else "Community", size),
        *(("Note", note) for note in found["notes"]),
        ("Truth", match),
    ]


def _levels(summary: dict[str, Any]) -> str:
    stability, texts = summary["level_stability"] or {}, []
    best = "recommended" if summary["verdict"] else "highest modularity"
    for level in summary["levels"]:
        remarks = listed(
            level == summary["recommended"] and best,
            level in stability and f"stability {stability[level]:.2f}",
        )
        texts.append(f"k = {level}" + (f" ({remarks})" if remarks else ""))
    return ", ".join(texts) or "none"


def _truth_facts(summary: dict[str, Any]) -> Facts:
    if (truth := summary.get("truth")) is None:
        return []
    groups = counted(truth["groups"], "overlapping group" if truth["overlapping"] else "group")
    known = f"{groups} on {truth['nodes']:,} of {counted(summary['graph']['nodes'], 'node')}"
    scores = _scores(truth)
    notes = [("Note", note) for note in truth["notes"]]
    return [("Truth", f"{scores} against {known}" if scores else known), *notes]


def _community_table(page: Page, summary: dict[str, Any]) -> None:
    communities = summary["communities"]
    rated = "stability" in communities[0]
    header = ["#", "Nodes", *["Stability"] * rated, "Inside", "Outside", "Best-connected members"]
    is_named = "enriched" in communities[0]
    header[-1] = "Most enriched: best-connected members" if is_named else header[-1]
    rows = [
        [
            str(each["community"]),
            f"{each['size']:,}",
            *([f"{each['stability']:.2f}"] if rated else []),
            percentage(each["internal_density"]) if each["size"] > 1 else "-",
            percentage(each["external_density"]),
            _enriched(each) + _names(each["best_connected"]),
        ]
        for each in communities
    ]
    page.table(header, rows)
    if rest := summary["k"] - len(communities):
        page.line(f"and {rest:,} more, down to {counted(summary['smallest'], 'node')}")
    page.line("Inside, outside: the share of possible edges that exist.", "dim")


def _enriched(community: dict[str, Any]) -> str:
    if not (row := community.get("enriched")):
        return ""
    # A number or a flag says little without the name of its attribute.
    title = (
        "" if isinstance(row["value"], str) and len(row["value"]) > 3 else f"{row['attribute']} "
    )
    return f"{_names([title + str(row['value'])])} ({row['count'] / community['size']:.0%}): "


def _scores(part: dict[str, Any]) -> str:
    return ", ".join(f"{SCORES[name]} {part[name]:z.3f}" for name in SCORES if name in part)


def _spread(spread: dict[str, float] | None) -> str:
    return "{least:,g} to {greatest:,g}, median {median:,g}".format(**spread) if spread else ""


def _names(names: Any) -> str:
    texts = [shortened(printable(name), NAME_WIDTH) or '""' for name in names]
    return ("; " if any("," in text for text in texts) else ", ").join(texts)
