"""Print the summaries of report/summary.py, in words or as JSON."""

from collections.abc import Collection
from typing import Any

from coterie.cli.output import summary_terminal
from coterie.cli.terminal import Terminal, printable, truncate
from coterie.core.strings import join_parts, pluralise
from coterie.io.plain_json import json_value
from coterie.report import facts
from coterie.report.facts import Facts, describe_scores, percentage
from coterie.report.summary import UNSURE

SHOWN_COMMUNITIES = 12
NAME_WIDTH = 32
READING_LABELS = "Read", "Columns", "Cleaned", "Note", "Direction"


def print_summary(summary: dict[str, Any], written: Collection[str], as_json: bool) -> None:
    """Print whichever parts the summary has, and the names of the files that were written."""
    terminal = summary_terminal(written)
    if as_json:
        return terminal.json(json_value(summary | {"written": list(written)}))
    if "snapshots" in summary:
        _print_timeline(terminal, summary)
    else:
        terminal.facts(all_facts(summary))
    if summary.get("communities"):
        _print_communities(terminal, summary)
    if files := [path for path in written if path != "-"]:
        terminal.line()
        terminal.line(f"Wrote {', '.join(files)}")


def all_facts(summary: dict[str, Any]) -> Facts:
    graph = summary["graph"]
    return [
        *facts.graph_facts(graph),
        ("Degrees", _spread(graph.get("degrees"))),
        ("Weights", _spread(graph.get("weights"))),
        ("First nodes", _names(graph.get("first_nodes", ()))),
        ("Best connected", _names(graph.get("best_connected", ()))),
        ("Attributes", _names(graph["attributes"])),
        *_result_facts(summary),
        *facts.change_facts(summary.get("changes")),
        *_enrichment_facts(summary),
        *_truth_facts(summary),
    ]


def _print_timeline(terminal: Terminal, summary: dict[str, Any]) -> None:
    snapshots = summary["snapshots"]
    times_of: dict[tuple[str, str], list[str]] = {}
    for each in snapshots:
        read = [fact for fact in facts.graph_facts(each["graph"]) if fact[0] in READING_LABELS]
        for fact in dict.fromkeys(read + facts.note_facts(each)):
            times_of.setdefault(fact, []).append(str(each["time"]))
    remarks = [
        (label, text if len(times) == len(snapshots) else f"{facts.list_first(times, 3)}: {text}")
        for (label, text), times in times_of.items()
        if text and (label != "Read" or len(times) == len(snapshots))
    ]
    terminal.facts([("Method", facts.describe_method(summary)), *remarks])
    counts = "Born", "Died", "Split", "Merged"
    rows = [
        [
            truncate(printable(each["time"]), NAME_WIDTH),
            *(f"{each['graph'][name]:,}" for name in ("nodes", "edges")),
            f"{each['k']:,}",
            f"{changes['moved']:,}" if (changes := each["changes"]) else "-",
            *(f"{len(changes[name.lower()]):,}" if changes else "-" for name in counts),
            join_parts(describe_scores(each), describe_scores(each["truth"] or {})),
        ]
        for each in snapshots
    ]
    terminal.line()
    terminal.table(["Time", "Nodes", "Edges", "k", "Moved", *counts, "Scores"], rows)
    events = [
        (label, f"{each['time']}: {text}")
        for each in snapshots
        for label, text in facts.change_facts(each["changes"])
        if label in ("Split", "Merged") and text
    ]
    if events:
        terminal.line()
        terminal.facts(events)


def _result_facts(summary: dict[str, Any]) -> Facts:
    if "method" not in summary:
        return []
    found = facts.method_facts(summary)
    if evidence := summary.get("evidence"):
        found += [("Verdict", facts.VERDICTS[evidence["kind"]]), ("Evidence", summary["verdict"])]
    if "levels" in summary:
        found.append(("Levels", _levels(summary)))
    found.append(("Result", facts.describe_result(summary)))
    if strays := summary.get("strays"):
        text = f"{pluralise(strays, 'node')} of small components, riding along to keep k"
        found.append(("Strays", text))
    if "mean_confidence" in summary:
        unsure = f"{pluralise(summary['uncertain_nodes'], 'node')} below {UNSURE}"
        found.append(("Confidence", f"{summary['mean_confidence']:.2f} on average, {unsure}"))
    return found


def _enrichment_facts(summary: dict[str, Any]) -> Facts:
    if (tested := summary.get("enrichment")) is None:
        return []
    rows = tested["significant"]
    found = pluralise(len({row["community"] for row in rows}), "community", "communities")
    text = (
        f"{tested['attribute']}: {pluralise(len(rows), 'finding')} in {found} at q < 0.05, among "
        f"the {pluralise(tested['population'], 'node')} with a value"
    )
    return [("Enrichment", text), *facts.note_facts(tested)]


def _levels(summary: dict[str, Any]) -> str:
    stability, texts = summary["level_stability"] or {}, []
    best = "recommended" if summary["verdict"] else "highest modularity"
    for level in summary["levels"]:
        remarks = join_parts(
            level == summary["recommended"] and best,
            level in stability and f"stability {stability[level]:.2f}",
        )
        texts.append(f"k = {level}" + (f" ({remarks})" if remarks else ""))
    return ", ".join(texts) or "none"


def _truth_facts(summary: dict[str, Any]) -> Facts:
    if (truth := summary.get("truth")) is None:
        return []
    groups = pluralise(truth["groups"], "overlapping group" if truth["overlapping"] else "group")
    known = f"{groups} on {truth['nodes']:,} of {pluralise(summary['graph']['nodes'], 'node')}"
    scores = describe_scores(truth)
    return [("Truth", f"{scores} against {known}" if scores else known), *facts.note_facts(truth)]


def _print_communities(terminal: Terminal, summary: dict[str, Any]) -> None:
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
            _describe_enrichment(each) + _names(each["best_connected"]),
        ]
        for each in communities
    ]
    terminal.line()
    terminal.table(header, rows)
    if rest := summary["k"] - len(communities):
        terminal.line(f"and {rest:,} more, down to {pluralise(summary['smallest'], 'node')}")
    terminal.line("Inside, outside: the share of possible edges that exist.", "dim")


def _describe_enrichment(community: dict[str, Any]) -> str:
    if not (row := community.get("enriched")):
        return ""
    # A number or a flag says little without the name of its attribute.
    title = (
        "" if isinstance(row["value"], str) and len(row["value"]) > 3 else f"{row['attribute']} "
    )
    return f"{_names([title + str(row['value'])])} ({row['count'] / community['size']:.0%}): "


def _spread(spread: dict[str, float] | None) -> str:
    return "{least:,g} to {greatest:,g}, median {median:,g}".format(**spread) if spread else ""


def _names(names: Any) -> str:
    texts = [truncate(printable(name), NAME_WIDTH) or '""' for name in names]
    return ("; " if any("," in text for text in texts) else ", ").join(texts)
