"""A comparison in words and figures, the same in the terminal, a notebook and the page."""

from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from coterie.comparison.compared_methods import ComparedMethods
from coterie.core.strings import join_parts, pluralise
from coterie.report.display_names import abbreviations, node_labels
from coterie.report.facts import Facts

NAMES_SHOWN, NAME_WIDTH = 5, 32
Record = dict[str, Any]


class Column(NamedTuple):
    key: str
    title: str
    form: str
    meaning: str

    def text(self, record: Record) -> str:
        if self.key == "modularity" and record["lazar_modularity"] is not None:
            return f"*{record['lazar_modularity']:{self.form}}"
        if self.key == "seconds" and record["status"] == "timeout":
            return f">{record['seconds']:{self.form}}"
        return "-" if (value := record.get(self.key)) is None else format(value, self.form)


COLUMNS = (
    Column("family", "Family", "d", "Methods of one family gave much the same answer"),
    Column("communities", "k", ",d", "The number of communities"),
    Column("truth_onmi", "Truth", ".2f", "Agreement with the known groups"),
    Column("seed_agreement", "Seeds", ".2f", "Agreement with itself under other seeds"),
    Column("modularity", "Modularity", "z.3f", "Higher is better"),
    Column("conductance", "Conductance", ".2f", "The mean share of weight that leaves a community"),
    Column("coverage", "Covers", ".0%", "The share of the nodes that are in a community"),
    Column("seconds", "Time", ".2f", "CPU seconds, without compilation"),
    Column("consensus_agreement", "Consensus", ".2f", "Agreement with the consensus"),
)


def columns(found: ComparedMethods) -> list[Column]:
    return [each for each in COLUMNS if found.truth is not None or each.key != "truth_onmi"]


def ordered_methods(found: ComparedMethods) -> list[str]:
    return [method for family in found.families for method in family]


def ordered_records(found: ComparedMethods) -> list[Record]:
    """Family by family, then the failures, and last the consensus."""
    records = {record["method"]: record for record in found.records()}
    answered = [records.pop(method) for method in ordered_methods(found)]
    return [*answered, *records.values(), *([asdict(found.consensus_row)] if answered else [])]


def table(found: ComparedMethods) -> list[list[str]]:
    """The header and the rows as text, with the method's name last."""
    shown = columns(found)
    rows = [
        [*(column.text(record) for column in shown), name_and_status(record)]
        for record in ordered_records(found)
    ]
    return [[*(column.title for column in shown), "Method"], *rows]


def name_and_status(record: Record) -> str:
    return record["method"] + ("" if record["status"] == "ok" else f" ({record['status']})")


def headline(found: ComparedMethods) -> str:
    answers, families = len(found.answers), len(found.families)
    if answers < 2:
        return f"{'One method' if answers else 'No method'} gave an answer."
    if answers == 2:
        return f"The two answers {'are much the same' if families == 1 else 'differ'}."
    if families == 1:
        return f"All {answers} answers are much the same."
    if families == answers:
        return f"No two of the {answers} answers are much alike."
    return f"The {answers} answers fall into {families} families."


def warnings(found: ComparedMethods) -> list[str]:
    """What a reader must know before any figure."""
    said, n = [], found.graph.n_nodes
    if failed := [name_and_status(asdict(row)) for row in found.rows if row.status != "ok"]:
        total = pluralise(len(found.rows), "method")
        said.append(f"{len(failed)} of {total} gave no answer: {', '.join(failed)}.")
    if found.truth is not None and (known := len(found.truth.nodes)) < n:
        said.append(f"The truth covers {known:,} of {n:,} nodes, and only those are scored.")
    return [*said, *found.notes]


def main_facts(found: ComparedMethods) -> Facts:
    if not found.answers:
        return []
    sizes, disputed = found.agreed.sizes, found.disputed_positions
    alone, labels = int((sizes == 1).sum()), node_labels(found.graph)
    pairs = found.agreement.to_numpy()[np.triu_indices(len(found.answers), 1)]
    spread = pairs.size and f" Their mean agreement is {pairs.mean():.2f}."
    names = abbreviations([labels[node] for node in disputed[:NAMES_SHOWN]], NAME_WIDTH)
    return [
        ("Answers", headline(found) + (spread or "")),
        (
            "Consensus",
            join_parts(
                pluralise(len(sizes), "community", "communities"),
                alone and f"{alone:,} of them a single node",
            ),
        ),
        (
            "Disputed",
            f"{len(disputed):,} of {pluralise(found.graph.n_nodes, 'node')}"
            + (f": {' · '.join(names)}" if names else "")
            + " · …" * (len(disputed) > NAMES_SHOWN),
        ),
    ]


def caveats(found: ComparedMethods) -> list[str]:
    """Whatever makes one row unlike another."""
    said, answers = [], found.answers
    if any(row.lazar_modularity is not None for row in found.rows):
        said.append("* is Lázár's modularity for overlaps, which has its own scale.")
    if found.k and (free := [name for name, each in answers.items() if each.provenance.k is None]):
        said.append(f"These take no k, and chose their own: {', '.join(free)}.")
    rows = [row for row in found.rows if row.status == "ok" and row.runs < found.seeds]
    if short := [f"{row.method} ({row.runs})" for row in rows]:
        said.append(f"These finished fewer than {found.seeds} runs: {', '.join(short)}.")
    if undivided := ", ".join(found.undivided):
        said.append(f"These divide nothing, so have no say on disputed nodes: {undivided}.")
    notes = dict.fromkeys(note for each in answers.values() for note in each.provenance.notes)
    return said + [note for note in notes if note not in found.notes]


def summary(found: ComparedMethods) -> Facts:
    """All that is said beside the table, where that has no room for the causes of failures."""
    return [
        *main_facts(found),
        *(("Warning", text) for text in warnings(found)),
        *(("Failed", f"{row.method}: {row.cause}") for row in found.rows if row.status != "ok"),
        *(("Note", text) for text in caveats(found)),
    ]
