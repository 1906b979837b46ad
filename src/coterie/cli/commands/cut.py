from dataclasses import asdict
from typing import Annotated

import typer

from coterie.cli.long_work import long_work
from coterie.cli.output import OutputOptions, check_paths
from coterie.cli.result_output import ResultOptions, write_and_print
from coterie.cli.shared_options import CutOptions, TruthOptions
from coterie.core.errors import InputError


def cut(
    file: Annotated[str, typer.Argument(metavar="TREE", help="From coterie detect --save.")],
    cutting: CutOptions,
    result: ResultOptions,
    output: OutputOptions,
    known: TruthOptions,
) -> None:
    """Cut a saved hierarchy into any number of communities."""
    check_paths(output.paths, [file, known.truth, result.enrichment], result.report)

    from coterie.io.content import Content
    from coterie.io.tree_file import load_tree

    output.writers()
    tree = load_tree(file)
    if result.confidence and tree.samples is None:
        raise InputError(f"{file} holds no confidence. Save it again with `detect --confidence`.")
    with long_work():
        content = Content.of(tree, **asdict(cutting))
        content = result.look_inside(content, **({"confidence": True} if result.confidence else {}))
        content = result.add_enrichment(content, known.encoding)
        report = result.draw_report(content)
    write_and_print(content, known.read_truth(content.needed_graph()), output, report)
