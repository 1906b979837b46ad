import warnings
from typing import Annotated

import typer

from coterie.cli.long_work import long_work
from coterie.cli.shared_options import AsJson, GraphFile, ReadingOptions, option
from coterie.cli.terminal import Terminal, printable
from coterie.core.strings import pluralise


def around(
    file: GraphFile,
    seeds: Annotated[
        list[str], typer.Argument(metavar="NODE...", help="The names of the nodes to start from.")
    ],
    max_size: Annotated[int | None, option("N", "Give at most this many nodes.", min=1)] = None,
    as_json: AsJson = False,
    *,
    reading: ReadingOptions,
) -> None:
    """List the community around some nodes, closest first."""
    from coterie import api, metrics
    from coterie.cli.printing import all_facts, print_summary
    from coterie.core.errors import CoterieWarning
    from coterie.report.summary import graph_summary

    graph = reading.read(file)
    truth = reading.read_truth(graph)
    with long_work(), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", CoterieWarning)
        members = api.around(graph, seeds, max_size=max_size)
    found = {"size": len(members), "conductance": metrics.conductance(graph, [members])}
    notes = [str(each.message) for each in caught if each.category is CoterieWarning]
    if truth is not None:
        overlaps = (
            len({*members} & {*each}) / len({*members, *each}) for each in truth.communities
        )
        found["jaccard"] = max(overlaps)
    summary = graph_summary(graph) | {"around": found | {"notes": notes, "members": members}}
    if as_json:
        return print_summary(summary, [], as_json)
    size = f"{pluralise(len(members), 'node')}, conductance {found['conductance']:.3f}"
    match = "" if truth is None else f"Jaccard index {found['jaccard']:.3f} with the nearest group"
    facts = [("Best group" if notes else "Community", size), *(("Note", note) for note in notes)]
    # The names alone go to standard output, so that they can be piped.
    Terminal(stderr=True).facts([*all_facts(summary), *facts, ("Truth", match)])
    typer.echo("\n".join(map(printable, members)))
