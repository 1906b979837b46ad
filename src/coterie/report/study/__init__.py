"""The tables and figures of a study: CSV, PNG, and one Markdown page that holds them all."""

from io import BytesIO
from pathlib import Path

from coterie.core import progress
from coterie.core.errors import InputError
from coterie.io.atomic import PathLike, check_outputs, expand_user
from coterie.report.study import method_means
from coterie.report.study.paper_figures import paper_figures
from coterie.report.study.paper_results import PaperResults
from coterie.report.study.paper_tables import paper_tables
from coterie.report.study.report_folder import PAGE, RECORD, ReportFolder
from coterie.report.study.sections import Section, markdown_text
from coterie.study.aggregates import by_method, status
from coterie.study.papers import brzozowski
from coterie.study.results import Results


def write_report(path: PathLike, folder: PathLike) -> list[Path]:
    """Returns the paths written, the page first."""
    state = status(path)
    if not state.finished:
        raise InputError(f"{path} has no results yet. Run the study first.")
    sections: list[Section] = []
    with Results(path) as results:
        if results.name == brzozowski.NAME:
            sample = PaperResults.of(results)
            sections += [*paper_tables(sample), *paper_figures(sample)]
        sections += method_means.sections(by_method(results), state)
        notes = [*state.notes, *method_means.partial_truths(results)]
    names = [PAGE, *(each.file for each in sections)]
    target = ReportFolder(expand_user(folder), names)
    check_outputs([target.path / name for name in (*names, RECORD)], [path])
    if target.kept:
        notes.append(
            "These files of an earlier report are no part of this one. They may have been edited, "
            f"so they were not removed: {', '.join(target.kept)}."
        )
    parts = [
        f"# {markdown_text(state.name or 'Study')}",
        method_means.introduction(state),
        *(f"**Note.** {markdown_text(note)}" for note in notes),
        *(each.markdown() for each in sections),
    ]
    files = {PAGE: "\n\n".join(parts).encode() + b"\n"}
    for section in progress.track(sections, "Writing the report"):
        section.write(stream := BytesIO())
        files[section.file] = stream.getvalue()
    target.write(files)
    return [target.path / name for name in names]
