from typing import Annotated

import typer

from coterie.cli.options import (
    Confidence,
    Count,
    Enrichment,
    MaxSize,
    MinSize,
    Overlap,
    Report,
    TruthOptions,
    Within,
)
from coterie.cli.output import OutputOptions, check_paths, report_format
from coterie.cli.working import working
from coterie.core.errors import InputError


def cut(
    file: Annotated[str, typer.Argument(metavar="TREE", help="From coterie detect --save.")],
    k: Count = None,
    min_size: MinSize = None,
    max_size: MaxSize = None,
    overlap: Overlap = False,
    within: Within = None,
    enrichment: Enrichment = None,
    confidence: Confidence = False,
    report: Report = None,
    *,
    output: OutputOptions,
    known: TruthOptions,
) -> None:
    """Cut a saved hierarchy into any number of communities."""
    check_paths([*output.paths, report], [file, *known.files, *filter(None, [enrichment])])
    report_format(report or "")

    from coterie.cli.closer import inside, with_enrichment
    from coterie.cli.delivery import deliver, page_file
    from coterie.io.content import Content
    from coterie.io.tree_file import load_tree

    output.writers()
    tree = load_tree(file)
    if confidence and tree.samples is None:
        raise InputError(f"{file} holds no confidence. Save it again with `detect --confidence`.")
    with working():
        content = Content.of(tree, k, min_size, overlap, max_size)
        content = inside(content, within, **({"confidence": True} if confidence else {}))
        content = with_enrichment(content, enrichment, known.encoding)
        page = page_file(report, content)
    deliver(content, known.read_truth(content.needed_graph()), output, page)
