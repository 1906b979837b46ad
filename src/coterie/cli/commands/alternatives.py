from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from coterie.cli.options import option
from coterie.cli.terminal import Page
from coterie.cli.working import working

if TYPE_CHECKING:
    from coterie.asn import Alternative, MethodMap


def alternatives(
    method: Annotated[str, typer.Argument(metavar="METHOD", help="Such as spinglass.")],
    count: Annotated[
        int, typer.Option("-n", "--count", metavar="N", min=1, help="How many to list.")
    ] = 5,
    faster: Annotated[bool, option(None, "Only those that take less time.", "--faster")] = False,
    overlapping: Annotated[
        bool, option(None, "Only those whose communities may overlap.", "--overlapping")
    ] = False,
    study: Annotated[
        str | None,
        option("PATH", "A study's results or a folder from coterie map, not the shipped map."),
    ] = None,
    as_json: Annotated[bool, option(None, "Print JSON.", "--json")] = False,
) -> None:
    """List the methods that give the most similar results."""
    from coterie import asn

    with working(announce_compiling=False):
        found = asn.load_map(study)
    listed = asn.alternatives(
        method, count=count, faster=faster, overlapping=overlapping, study=found
    )
    page = Page()
    if as_json:
        page.json([asdict(each) for each in listed])
    elif listed:
        _show(page, listed, found, method)
    else:
        kind = "faster " * faster + "overlapping " * overlapping
        page.line(f"No {kind}method of the map gives results like those of {method}.")
    Page(stderr=as_json).facts(("Note", warning) for warning in found.warnings)


def _show(page: Page, listed: "list[Alternative]", found: "MethodMap", method: str) -> None:
    width = max(len("Method"), *(len(each.method) for each in listed))
    page.table(
        ["Method".ljust(width), "Agreement", "Time", f"Top {found.top}", "Traits"],
        (
            [
                each.method.ljust(width),
                f"{each.agreement:.2f}",
                ">" * each.timed_out + _times(each.relative_time),
                f"{each.weight:,}",
                ", ".join([*each.traits, *["size limit"] * each.limited]),
            ]
            for each in listed
        ),
    )
    sample = found.sample
    page.line()
    page.line(
        f"Agreement is the mean overlapping NMI with {method}, and time is relative to it. "
        f"Top {found.top} counts the graphs on which each was among the other's closest. From "
        f"{sample.synthetic:,} synthetic and {sample.real:,} real graphs of "
        f"{sample.least_nodes:,} to {sample.most_nodes:,} nodes."
    )


def _times(ratio: float | None) -> str:
    return "-" if ratio is None else f"{ratio:,.0f}x" if ratio >= 10 else f"{ratio:.2g}x"
