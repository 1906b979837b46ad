from typing import TYPE_CHECKING, Annotated, Any

import typer

from coterie.cli.options import AsJson, Seed, option
from coterie.cli.output import check_paths, report_format, summary_page, write_all
from coterie.cli.terminal import Page
from coterie.cli.working import progress_bars, working
from coterie.core.errors import InputError
from coterie.core.strings import counted, listed

if TYPE_CHECKING:
    from coterie.asn import MethodMap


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
    from coterie.report.map import check_folder, write_map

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
    check_paths([report], filter(None, [results]))
    report_format(report or "")  # refuses an unknown format before the work
    page = summary_page([report or ""])
    if results is None:
        if not report or output or as_json or MapSettings.of(**settings) != MapSettings.of():
            raise InputError(
                "Name a study's results. For the shipped map, give only --report map.html."
            )
        _write_report(load_map(), report)
        return page.facts([("Wrote", report)])
    if not (output or report):
        raise InputError("Say where the map goes: --output FOLDER, or --report map.html.")
    if output:
        check_folder(output, results)
    with working():
        analysis = analyse(results, **settings)
        findings = analysis.findings
    if output:
        with progress_bars():
            write_map(analysis, output)
    if report:
        _write_report(analysis.map, report)
    return page.json(findings) if as_json else _show(page, findings, listed(output, report))


def _write_report(found: "MethodMap", path: str) -> None:
    if (format := report_format(path)) == "html":
        from coterie.report.method_map import map_page

        drawn = map_page(found)
    else:
        from coterie.report.figure_files import figure_file
        from coterie.report.map.map_figure import draw_map

        drawn = figure_file(draw_map(found), format, dpi=200)
    write_all({path: lambda stream: stream.writelines([drawn])})


def _show(page: Page, findings: dict[str, Any], written: str) -> None:
    network, sample, test = findings["network"], findings["sample"], findings["path_test"]
    setter = f", set by {network['delta_set_by']}" if network["delta_set_by"] else ""
    failures = findings["failures"].items()
    page.facts(
        [
            (
                "Study",
                f"{network['methods']} methods on {sample['synthetic']:,} synthetic and "
                f"{sample['real']:,} real graphs",
            ),
            ("No answer", ", ".join(f"{count:,} {status}" for status, count in failures)),
            (
                "Backbone",
                f"{counted(network['edges'], 'edge')} at delta {network['delta']:.2f}{setter}; "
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
    page.line()
    page.table(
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
