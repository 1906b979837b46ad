from typing import Annotated, Any

import typer

from coterie.cli.long_work import long_work, progress_bars
from coterie.cli.output import check_paths, report_file, summary_terminal, write_all
from coterie.cli.shared_options import AsJson, Seed, option
from coterie.cli.terminal import Terminal
from coterie.core.errors import InputError
from coterie.core.strings import join_parts, pluralise

DOTS_PER_INCH = 200


def map_(
    results: Annotated[
        str | None,
        typer.Argument(metavar="[RESULTS]", help="From coterie study run. Else the shipped map."),
    ] = None,
    output: Annotated[
        str | None,
        option("FOLDER", "Where to write the figures, tables and networks.", "-o", "--output"),
    ] = None,
    report: Annotated[
        str | None, option("FILE", "Write the map alone: a page (.html), or a .png, .pdf or .svg.")
    ] = None,
    variant: Annotated[str, option("NAME", "The overlapping NMI: max, lfk or sum.")] = "max",
    top: Annotated[int, option("N", "How many of the most similar each method lists.")] = 5,
    ties: Annotated[
        str, option("RULE", "Who gets a list's last place in a tie: all, or random.")
    ] = "all",
    threshold: Annotated[float, option("X", "The least oNMI for the thresholded check.")] = 0.5,
    delta: Annotated[
        float | None, option("Z", "An edge's least z. By default, the most that isolates none.")
    ] = None,
    category: Annotated[
        str, option("NAME", "The trait or family that gets a map of its own.")
    ] = "overlapping",
    resamples: Annotated[int, option("N", "The size of the bootstrap, or 0 for none.")] = 200,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Map a study's methods by how alike their results are, or write the shipped map."""
    from coterie.asn import analyse, load_map
    from coterie.asn.settings import MapSettings
    from coterie.report.map import check_folder, draw_map, write_map
    from coterie.report.method_map import map_page

    settings: dict[str, Any] = {
        "variant": variant.lower(),
        "top": top,
        "ties": ties.lower(),
        "threshold": threshold,
        "delta": delta,
        "category": category.lower().replace("-", "_"),
        "resamples": resamples,
        "seed": seed,
    }
    check_paths([], [results], report)
    terminal = summary_terminal([report or ""])
    if results is None:
        if not report or output or as_json or MapSettings.of(**settings) != MapSettings.of():
            raise InputError(
                "Name a study's results. For the shipped map, give only --report map.html."
            )
        write_all(report_file(report, load_map(), map_page, draw_map, DOTS_PER_INCH))
        return terminal.facts([("Wrote", report)])
    if not (output or report):
        raise InputError("Say where the map goes: --output FOLDER, or --report map.html.")
    if output:
        check_folder(output, results)
    with long_work():
        analysis = analyse(results, **settings)
        findings = analysis.findings
    if output:
        with progress_bars():
            write_map(analysis, output)
    if report:
        write_all(report_file(report, analysis.map, map_page, draw_map, DOTS_PER_INCH))
    return (
        terminal.json(findings)
        if as_json
        else _print_map(terminal, findings, join_parts(output, report))
    )


def _print_map(terminal: Terminal, findings: dict[str, Any], written: str) -> None:
    network, sample, test = findings["network"], findings["sample"], findings["path_test"]
    setter = f", set by {network['delta_set_by']}" if network["delta_set_by"] else ""
    failures = findings["failures"].items()
    terminal.facts(
        [
            (
                "Study",
                f"{network['methods']} methods on {sample['synthetic']:,} synthetic and "
                f"{sample['real']:,} real graphs",
            ),
            ("No answer", ", ".join(f"{count:,} {status}" for status, count in failures)),
            (
                "Backbone",
                f"{pluralise(network['edges'], 'edge')} at delta {network['delta']:.2f}{setter}; "
                f"density {network['density']:.2f}, transitivity {network['transitivity']:.2f}",
            ),
            (
                "Groups",
                f"{len(network['groups'])}, which shorten the code from "
                f"{network['one_level_codelength']:.2f} to {network['codelength']:.2f} bits",
            ),
            (
                "Truth",
                test
                and f"The {test['methods']} methods nearest it are {test['mean_path']:.2f} edges "
                f"apart, and all are {network['mean_path']:.2f} (p = {test['p_value']:.3f})",
            ),
            *(("Note", note) for note in findings["notes"]),
            ("Wrote", written),
        ]
    )
    terminal.line()
    terminal.table(
        ["Group", "Methods", "Stability", "The most typical first"],
        (
            [
                str(group["number"]),
                str(len(group["methods"])),
                "-" if group["stability"] is None else f"{group['stability']:.2f}",
                ", ".join(group["methods"]),
            ]
            for group in network["groups"]
        ),
        wrap=True,
    )
