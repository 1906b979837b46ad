from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from coterie.cli.long_work import long_work
from coterie.cli.shared_options import option
from coterie.cli.terminal import Terminal

if TYPE_CHECKING:
    from coterie.asn import Alternative, MethodMap


def alternatives(
    method: Annotated[str, typer.Argument(metavar="METHOD", help="Such as spinglass.")],
    count: Annotated[int, option("N", "How many to list.", "-n", "--count", min=1)] = 5,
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

    with long_work(announce_compiling=False):
        found = asn.load_map(study)
    listed = asn.alternatives(
        method, count=count, faster=faster, overlapping=overlapping, study=found
    )
    terminal = Terminal()
    if as_json:
        terminal.json([asdict(each) for each in listed])
    elif listed:
        _print_alternatives(terminal, listed, found, method)
    else:
        kind = "faster " * faster + "overlapping " * overlapping
        terminal.line(f"No {kind}method of the map gives results like those of {method}.")
    Terminal(stderr=as_json).facts(("Note", warning) for warning in found.warnings)


def _print_alternatives(
    terminal: Terminal, listed: "list[Alternative]", found: "MethodMap", method: str
) -> None:
    width = max(len("Method"), *(len(each.method) for each in listed))
    terminal.table(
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
    terminal.line()
    terminal.line(
        f"Agreement is the mean overlapping NMI with {method}, and time is relative to it. "
        f"Top {found.top} counts the graphs on which each was among the other's closest. From "
        f"{sample.synthetic:,} synthetic and {sample.real:,} real graphs of "
        f"{sample.least_nodes:,} to {sample.most_nodes:,} nodes."
    )


def _times(ratio: float | None) -> str:
    return "-" if ratio is None else f"{ratio:,.0f}x" if ratio >= 10 else f"{ratio:.2g}x"
