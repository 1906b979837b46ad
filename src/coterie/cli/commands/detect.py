from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from coterie.cli.long_work import long_work
from coterie.cli.output import Files, OutputOptions, check_paths, report_format
from coterie.cli.result_output import ResultOptions, write_and_print
from coterie.cli.shared_options import CutOptions, GraphFile, MethodOptions, ReadingOptions, option
from coterie.core.errors import InputError, MethodError

if TYPE_CHECKING:
    from coterie.core.method import Method

RATED_EDGES = 100_000  # up to here, confidence is quick enough to give every page


def detect(
    context: typer.Context,
    file: GraphFile,
    cutting: CutOptions,
    run: MethodOptions,
    result: ResultOptions,
    features: Annotated[
        str | None,
        option(
            "NAMES|FILE",
            "Also use node attributes: their names with commas, all, or a file of them.",
        ),
    ] = None,
    save: Annotated[str | None, option("TREE", "Keep the hierarchy, for coterie cut.")] = None,
    memory: Annotated[
        str | None, option("SIZE", "A budget such as 8GB, past which edges go to disk.")
    ] = None,
    scheduler: Annotated[
        str | None, option("ADDRESS", "Spread the graph over a Dask cluster.")
    ] = None,
    *,
    output: OutputOptions,
    reading: ReadingOptions,
) -> None:
    """Find the communities in a network."""
    inputs = [file, *reading.files, features, run.previous, result.enrichment]
    check_paths([*output.paths, save], inputs, result.report)

    from coterie.api import cluster_for, resolve_method, solve, split_overlap
    from coterie.core.numerics.device import require_device, require_extra
    from coterie.core.numerics.memory import memory_budget
    from coterie.core.size_limits import check_sizes
    from coterie.io.content import Content
    from coterie.io.tree_file import write_tree

    needs_tree = {
        "--save": save is not None and not result.within,
        "--min-size": cutting.min_size is not None,
        "--max-size": cutting.max_size is not None,
        "Newick": any(writer.format == "newick" for writer in output.writers().values()),
    }
    method, overlap = split_overlap(run.method, cutting.overlap)
    run, cutting = replace(run, method=method), replace(cutting, overlap=overlap)
    check_sizes(cutting.min_size, cutting.max_size, cutting.overlap)
    declared, written = resolve_method(run.method, {})
    _check_method(declared, needs_tree, result.confidence)
    if features is not None and "features" not in declared.parameters:
        raise MethodError(f"{declared.name} takes no features. Use the default method, nested.")
    require_extra(declared.extra, declared.name)
    require_device(run.device, declared.name, declared.uses_gpu)
    context.with_resource(memory_budget(memory, whole_process=True))
    context.with_resource(cluster_for(run.method, scheduler, run.previous))
    graph = reading.read(file)
    if not graph.n_nodes:
        raise InputError(f"{file} holds no nodes. Check the file.")
    truth = reading.read_truth(graph)
    output.check_names(graph)
    if result.report is not None and report_format(result.report) == "html":
        from coterie.report.result import check_graph

        check_graph(graph)
    limits = {"min_size": cutting.min_size, "max_size": cutting.max_size}
    settings: dict[str, Any] = {"seed": run.seed, "device": run.device, "previous": run.previous}
    settings |= {"k": cutting.k, "needs_tree": declared.hierarchical, **limits}

    def find(rated: bool) -> Content:
        rating: dict[str, Any] = {"confidence": True} if rated else {}
        options = rating | ({} if features is None else {"features": features})
        found = solve(graph, run.method, options=options, **settings)
        return result.look_inside(Content.of(found, overlap=cutting.overlap, **limits), **rating)

    with long_work():
        content = shown = result.add_enrichment(find(result.confidence), reading.encoding)
        can_rate = "confidence" in declared.parameters.keys() - written.keys()
        if result.report and can_rate and not result.confidence and graph.n_edges <= RATED_EDGES:
            # The report shows confidence from a run of its own, which changes no other output.
            # It still names the method as the user gave it.
            rated = find(True)
            assert rated.result is not None and content.result is not None
            as_asked = replace(rated.result, provenance=content.result.provenance)
            shown = replace(rated, result=as_asked, enrichment=content.enrichment)
        report = result.draw_report(shown)
    if content.nodes != graph.nodes:  # a file of features may add nodes, and --within drops some
        truth = reading.read_truth(content.needed_graph())
    saving: Files = {save: partial(write_tree, content.tree)} if save and content.tree else {}
    write_and_print(content, truth, output, saving | report)


def _check_method(method: "Method", needs_tree: dict[str, bool], confidence: bool) -> None:
    for wish, wished in needs_tree.items():
        if wished and not method.hierarchical:
            raise MethodError(
                f"{wish} needs a tree, and {method.name} builds none. Use the default method, or "
                "one from `coterie methods --trait hierarchical`."
            )
    if confidence and "confidence" not in method.parameters:
        raise MethodError(f"{method.name} gives no confidence. Use the default method, nested.")
