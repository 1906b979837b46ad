from typing import Annotated

import typer

from coterie.cli.options import Confidence, Count, MinSize, Overlap, Report, TruthOptions
from coterie.cli.output import OutputOptions, check_paths
from coterie.cli.working import working
from coterie.core.errors import InputError


def cut(
    file: Annotated[str, typer.Argument(metavar="TREE", help="From coterie detect --save.")],
    k: Count = None,
    min_size: MinSize = None,
    overlap: Overlap = False,
    confidence: Confidence = False,
    report: Report = None,
    *,
    output: OutputOptions,
    known: TruthOptions,
) -> None:
    """Cut a saved hierarchy into any number of communities."""
    check_paths([*output.paths, report], [file, *known.files])

    from coterie.cli.delivery import deliver, page_file
    from coterie.io.content import Content
    from coterie.io.tree_file import load_tree

    output.writers()
    tree = load_tree(file)
    if confidence and tree.draws is None:
        raise InputError(f"{file} holds no confidence. Save it again with `detect --confidence`.")
    truth = known.read_truth(tree.graph)
    with working():
        content = Content.of(tree, k, min_size, overlap)
        page = page_file(report, content)
    deliver(content, truth, output, page)
