"""What `detect` and `cut` do with the communities that they have found."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any

from coterie.cli.long_work import long_work
from coterie.cli.output import Files, OutputOptions, report_file, write_all
from coterie.cli.shared_options import Report, option
from coterie.core import progress

if TYPE_CHECKING:
    from coterie.core.cover import Cover
    from coterie.core.partition import Partition
    from coterie.io.content import Content


@dataclass(frozen=True)
class ResultOptions:
    within: Annotated[
        list[int] | None,
        option("NUMBER", "Look inside this community, as a graph of its own. May be repeated."),
    ] = None
    enrichment: Annotated[
        str | None,
        option(
            "NAME|FILE", "Test the communities for an attribute's values, or for gene sets (.gmt)."
        ),
    ] = None
    confidence: Annotated[
        bool,
        option(None, "Rate each node's place and each community, from 0 to 1.", "--confidence"),
    ] = False
    report: Report = None

    def look_inside(self, content: "Content", **options: Any) -> "Content":
        """The inside of the first community of `within`, then of the next inside that."""
        from coterie.io.content import Content

        for number in self.within or ():
            assert content.result is not None
            content = Content.of(content.result.within(number, **options))
        return content

    def add_enrichment(self, content: "Content", encoding: str) -> "Content":
        if self.enrichment is None:
            return content
        from coterie.metrics.enrichment import enrichment

        table = enrichment(content.result, self.enrichment, encoding=encoding)
        return replace(content, enrichment={self.enrichment: table})

    def draw_report(self, content: "Content") -> Files:
        if self.report is None:
            return {}
        from coterie.report.result import result_figure, result_page

        return report_file(self.report, content, result_page, result_figure)


def write_and_print(
    content: "Content", truth: "Partition | Cover | None", output: OutputOptions, others: Files
) -> None:
    """Write the files of `output` and the `others`, and print the summary."""
    from coterie.cli.printing import SHOWN_COMMUNITIES, print_summary
    from coterie.report.summary import result_summary

    with long_work(), progress.step("Describing the communities"):
        summary = result_summary(content, truth, None if output.as_json else SHOWN_COMMUNITIES)
    files = output.files(content) | others
    write_all(files)
    print_summary(summary, files, output.as_json)
