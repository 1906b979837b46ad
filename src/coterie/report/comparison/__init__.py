"""The page of a comparison, and its display in a notebook."""

from coterie.comparison.findings import Findings
from coterie.core.strings import counted
from coterie.io.atomic import PathLike, check_outputs
from coterie.report import statement
from coterie.report.comparison import sentences
from coterie.report.comparison.comparison_data import page_data
from coterie.report.phrases import describe_method
from coterie.report.shell import check_page_path, fragment, render, write_page

SCRIPTS = ("table", "agreement", "network", "consensus", "disputes", "panels", "controls")
MOST_ROWS = 20  # in a notebook


def page(found: Findings, path: PathLike, *, title: str | None = None) -> None:
    check_page_path(path)
    check_outputs([path])
    write_page(comparison_page(found, title), path)


def comparison_page(found: Findings, title: str | None = None) -> bytes:
    data, (answers, *others) = page_data(found), sentences.findings(found)
    methods = describe_method(counted(len(found.rows), "method"), (), found.seed)
    truth = [] if found.truth is None else [("Truth", counted(found.truth.k, "group"))]
    return render(
        "comparison/page.html",
        data,
        scripts=["result/search.js", *(f"comparison/{name}.js" for name in SCRIPTS)],
        styles=["comparison/page.css"],
        title=title or statement.file_name(found.graph) or "Methods compared",
        finding=answers[1],
        warnings=sentences.warnings(found),
        facts=[
            *statement.graph_facts(found.graph),
            *truth,
            ("Ran", f"{methods}, up to {found.time_limit:g} s each"),
            *others,
        ],
        columns=sentences.columns(found),
        records=sentences.ordered_records(found),
        caveats=sentences.caveats(found),
        has_network=data["network"] is not None,
    )


def display(found: Findings) -> str:
    columns, records = sentences.columns(found), sentences.ordered_records(found)
    rows = [
        {"Method": sentences.name_and_status(record)}
        | {column.title: column.text(record) for column in columns}
        for record in records[:MOST_ROWS]
    ]
    return fragment(
        "notebook/display.html",
        kind="Comparison",
        facts=sentences.summary(found),
        rows=rows,
        total=len(records),
    )
