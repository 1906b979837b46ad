"""The page of a comparison, and its display in a notebook."""

from coterie.comparison.compared_methods import ComparedMethods
from coterie.core.strings import pluralise
from coterie.report import facts, notebook
from coterie.report.base_page import render
from coterie.report.comparison import comparison_text
from coterie.report.comparison.comparison_data import page_data

SCRIPTS = ("table", "agreement", "network", "consensus", "disputes", "controls")
MOST_ROWS = 20  # in a notebook


def comparison_page(found: ComparedMethods, title: str | None = None) -> bytes:
    data, ((_, headline), *others) = page_data(found), comparison_text.main_facts(found)
    methods = f"{pluralise(len(found.rows), 'method')}, seed {found.seed}"
    return render(
        "comparison",
        SCRIPTS,
        data,
        title=title or facts.file_name(found.graph) or "Methods compared",
        headline=headline,
        warnings=comparison_text.warnings(found),
        facts=[
            *facts.shareable_graph_facts(found.graph),
            ("Truth", found.truth is not None and pluralise(found.truth.k, "group")),
            ("Ran", f"{methods}, up to {found.time_limit:g} s each"),
            *others,
        ],
        columns=comparison_text.columns(found),
        records=comparison_text.ordered_records(found),
        caveats=comparison_text.caveats(found),
        has_network=data["network"] is not None,
    )


def comparison_display(found: ComparedMethods) -> str:
    header, *rows = comparison_text.table(found)
    shown = [{"Method": row[-1]} | dict(zip(header, row, strict=True)) for row in rows[:MOST_ROWS]]
    return notebook.display("Comparison", comparison_text.summary(found), shown, len(rows))
