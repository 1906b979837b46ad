"""The summaries of summary.py, in words."""

from typing import Any

from coterie.cli.terminal import Page, printable, shortened
from coterie.core.words import (
    VERDICTS,
    counted,
    describe_cleaning,
    describe_method,
    describe_size,
    listed,
    percentage,
)

Facts = list[tuple[str, str]]

SHOWN_COMMUNITIES = 12
NAME_WIDTH = 32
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
        from coterie.io.plain_json import json_value

        page.json(json_value(summary | {"written": written}))
        return
    page.facts([*_graph_facts(summary["graph"]), *_result_facts(summary), *_truth_facts(summary)])
    if summary.get("communities"):
        page.line()
        _community_table(page, summary)
    if files := [path for path in written if path != "-"]:
        page.line()
        page.line(f"Wrote {', '.join(files)}")


def _graph_facts(graph: dict[str, Any]) -> Facts:
    from coterie.io.description import kind_facts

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
    rows = [
        [
            str(number),
            f"{each['size']:,}",
            *([f"{each['stability']:.2f}"] if rated else []),
            percentage(each["internal_density"]) if each["size"] > 1 else "-",
            percentage(each["external_density"]),
            _names(each["best_connected"]),
        ]
        for number, each in enumerate(communities)
    ]
    page.table(header, rows)
    if rest := summary["k"] - len(communities):
        page.line(f"and {rest:,} more, down to {counted(summary['smallest'], 'node')}")
    page.line("Inside, outside: the share of possible edges that exist.", "dim")


def _scores(part: dict[str, Any]) -> str:
    return ", ".join(f"{SCORES[name]} {part[name]:z.3f}" for name in SCORES if name in part)


def _spread(spread: dict[str, float] | None) -> str:
    return "{least:,g} to {greatest:,g}, median {median:,g}".format(**spread) if spread else ""


def _names(names: Any) -> str:
    texts = [shortened(printable(name), NAME_WIDTH) or '""' for name in names]
    return ("; " if any("," in text for text in texts) else ", ").join(texts)
