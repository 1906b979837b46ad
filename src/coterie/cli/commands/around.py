import warnings
from typing import Annotated

import typer

from coterie.cli.options import AsJson, GraphFile, ReadingOptions
from coterie.cli.terminal import Page, printable
from coterie.cli.working import working


def around(
    file: GraphFile,
    seeds: Annotated[
        list[str], typer.Argument(metavar="NODE...", help="The names of the nodes to start from.")
    ],
    max_size: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Give at most this many nodes.")
    ] = None,
    as_json: AsJson = False,
    *,
    reading: ReadingOptions,
) -> None:
    """List the community around some nodes, closest first."""
    from coterie import api, metrics
    from coterie.cli.summary import graph_summary
    from coterie.cli.wording import show
    from coterie.core.errors import CoterieWarning

    graph = reading.read(file)
    truth = reading.read_truth(graph)
    with working(), warnings.catch_warnings(record=True) as caught:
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
    # The names alone go to standard output, so that they can be piped.
    show(Page(stderr=not as_json), summary, [], as_json)
    if not as_json:
        typer.echo("\n".join(map(printable, members)))
