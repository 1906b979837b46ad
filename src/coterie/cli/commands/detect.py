from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from coterie.cli.options import (
    Confidence,
    Count,
    Enrichment,
    GraphFile,
    MaxSize,
    MethodName,
    MinSize,
    Overlap,
    PreviousFile,
    ReadingOptions,
    Report,
    Seed,
    Within,
)
from coterie.cli.output import OutputOptions, check_paths, report_format
from coterie.cli.working import working
from coterie.core.errors import InputError, MethodError

if TYPE_CHECKING:
    from coterie.core.method import Method

RATED_EDGES = 100_000  # up to here, confidence is quick enough to give every page


def detect(
    context: typer.Context,
    file: GraphFile,
    k: Count = None,
    method: MethodName = "nested",
    seed: Seed = 0,
    min_size: MinSize = None,
    max_size: MaxSize = None,
    overlap: Overlap = False,
    previous: PreviousFile = None,
    within: Within = None,
    enrichment: Enrichment = None,
    features: Annotated[
        str | None,
        typer.Option(
            metavar="NAMES|FILE",
            help="Also use node attributes: their names with commas, all, or a file of them.",
        ),
    ] = None,
    confidence: Confidence = False,
    save: Annotated[
        str | None, typer.Option(metavar="TREE", help="Keep the hierarchy, for coterie cut.")
    ] = None,
    report: Report = None,
    device: Annotated[
        str, typer.Option(metavar="cpu|gpu", help="Where neural and dense stages run.")
    ] = "cpu",
    memory: Annotated[
        str | None,
        typer.Option(metavar="SIZE", help="A budget such as 8GB, past which edges go to disk."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Spread the graph over a Dask cluster.")
    ] = None,
    *,
    output: OutputOptions,
    reading: ReadingOptions,
) -> None:
    """Find the communities in a network."""
    inputs = [file, *reading.files, *filter(None, [features, previous, enrichment])]
    check_paths([*output.paths, save, report], inputs)
    report_format(report or "")

    from coterie.api import cluster_for, resolved, solve, split_overlap
    from coterie.cli.closer import inside, with_enrichment
    from coterie.cli.delivery import check_page, deliver, page_file
    from coterie.core.numerics.device import require_device, require_extra
    from coterie.core.numerics.memory import memory_budget
    from coterie.core.size_limits import check_sizes
    from coterie.io.content import Content
    from coterie.io.tree_file import write_tree

    needs_tree = {
        "--save": save is not None and not within,
        "--min-size": min_size is not None,
        "--max-size": max_size is not None,
        "Newick": any(writer.format == "newick" for writer in output.writers().values()),
    }
    method, overlap = split_overlap(method, overlap)
    check_sizes(min_size, max_size, overlap)
    declared, written = resolved(method, {})
    _check_method(declared, needs_tree, confidence)
    if features is not None and "features" not in declared.parameters:
        raise MethodError(f"{declared.name} takes no features. Use the default method, nested.")
    require_extra(declared.extra, declared.name)
    require_device(device, declared.name, declared.uses_gpu)
    context.with_resource(memory_budget(memory, whole_process=True))
    context.with_resource(cluster_for(method, scheduler, previous))
    graph = reading.read(file)
    if not graph.n_nodes:
        raise InputError(f"{file} holds no nodes. Check the file.")
    truth = reading.read_truth(graph)
    output.check_names(graph)
    check_page(report, graph)
    limits = {"min_size": min_size, "max_size": max_size}
    settings: dict[str, Any] = {"k": k, "seed": seed, "device": device, "previous": previous}
    settings |= {"needs_tree": declared.hierarchical, **limits}

    def find(rated: bool) -> Content:
        rating: dict[str, Any] = {"confidence": True} if rated else {}
        options = rating | ({} if features is None else {"features": features})
        found = solve(graph, method, options=options, **settings)
        return inside(Content.of(found, overlap=overlap, **limits), within, **rating)

    with working():
        content = shown = with_enrichment(find(confidence), enrichment, reading.encoding)
        can_rate = "confidence" in declared.parameters.keys() - written.keys() and not confidence
        if report is not None and can_rate and graph.n_edges <= RATED_EDGES:
            # A run of its own, so that asking for a page changes nothing in the other outputs.
            shown = replace(find(True), enrichment=content.enrichment)
        page = page_file(report, shown)
    if content.nodes != graph.nodes:  # a file of features may add nodes, and --within drops some
        truth = reading.read_truth(content.needed_graph())
    saving = {save: partial(write_tree, content.tree)} if save and content.tree else {}
    deliver(content, truth, output, {**saving, **page})


def _check_method(method: "Method", needs_tree: dict[str, bool], confidence: bool) -> None:
    for wish, wished in needs_tree.items():
        if wished and not method.hierarchical:
            raise MethodError(
                f"{wish} needs a tree, and {method.name} builds none. Use the default method, or "
                "one from `coterie methods --trait hierarchical`."
            )
    if confidence and "confidence" not in method.parameters:
        raise MethodError(f"{method.name} gives no confidence. Use the default method, nested.")
