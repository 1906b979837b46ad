from coterie.cli.long_work import long_work
from coterie.cli.shared_options import AsJson, GraphFile, ReadingOptions


def info(file: GraphFile, as_json: AsJson = False, *, reading: ReadingOptions) -> None:
    """Show how a file is read, and what is in it."""
    from coterie.cli.printing import print_summary
    from coterie.report.summary import graph_details, graph_summary, truth_summary

    graph = reading.read(file)
    truth = reading.read_truth(graph)
    with long_work():
        summary = graph_summary(graph)
    summary["graph"] |= graph_details(graph)
    if truth is not None:
        summary["truth"] = truth_summary(truth, None)
    print_summary(summary, [], as_json)
