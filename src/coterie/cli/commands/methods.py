from typing import Annotated, Any

import typer

from coterie.cli.shared_options import option
from coterie.cli.terminal import Terminal
from coterie.core.errors import MethodError, nearest

Record = dict[str, Any]

PIPELINES = (
    "A pipeline is a similarity or an embedding, and then a linkage: ppmi+average, "
    "spectral(katz)+ward, node2vec(dim=6)+genie(gini=0.1)."
)


def methods(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[NAME]",
            help="A method or component to describe, or words of a title or author to look for.",
        ),
    ] = None,
    trait: Annotated[
        list[str] | None,
        option(
            "T",
            "Only those that are overlapping, hierarchical, weighted, takes_k, spreading, "
            "modularity or neighbour_similarity. May be repeated.",
        ),
    ] = None,
    family: Annotated[str | None, option("F", "Only those under this heading of the list.")] = None,
    components: Annotated[
        bool, typer.Option("--components", help="List the components of pipelines instead.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """List the methods, or describe one."""
    from coterie.cli import method_records

    terminal = Terminal()
    if name is not None:
        try:
            record = method_records.find_record(name.lower())
        except MethodError:
            if not (found := method_records.search_methods(name)):
                raise
            if as_json:
                return terminal.json(found)
            return _list(terminal, found) if found[1:] else _describe(terminal, found[0])
        return terminal.json(record) if as_json else _describe(terminal, record)
    # The JSON list holds only what --method takes, unless components are asked for.
    wants_components = components or family in method_records.COMPONENT_FAMILIES
    listed = [] if wants_components else method_records.of_methods()
    if wants_components or not (as_json or trait or family):
        listed += method_records.of_components()
    if family is not None:
        _check(
            "family", family, {*method_records.COMPONENT_FAMILIES, *(e["family"] for e in listed)}
        )
        listed = [record for record in listed if record["family"] == family]
    for wanted in (each.lower().replace("-", "_") for each in trait or ()):
        _check("trait", wanted, method_records.TRAITS)
        listed = [record for record in listed if wanted in record["traits"]]
    return terminal.json(listed) if as_json else _list(terminal, listed)


def _check(kind: str, word: str, valid: Any) -> None:
    if word not in valid:
        raise MethodError(f"There is no {kind} {word!r}. {nearest(word, valid)}")


def _list(terminal: Terminal, listed: list[Record]) -> None:
    width = max((len(record["name"]) for record in listed), default=0)
    for family in dict.fromkeys(record["family"] for record in listed):
        terminal.line(family, "bold")
        members = (record for record in listed if record["family"] == family)
        terminal.facts(
            (f"  {record['name']:{width}}", record["summary"] or "-") for record in members
        )
        terminal.line()
    if any(record["kind"] == "component" for record in listed):
        terminal.line(PIPELINES)
    terminal.line("For one in full: coterie methods NAME" if listed else "No method fits.")


def _describe(terminal: Terminal, record: Record) -> None:
    terminal.line(f"{record['name']}: {record['summary']}", "bold")
    terminal.line()
    limits = [
        *(
            f"at most {most:,} {noun}"
            for noun in ("nodes", "edges")
            if (most := record.get(f"max_{noun}"))
        ),
        *["memory grows with the square of the nodes"] * record["dense"],
        record.get("limit"),
    ]
    terminal.facts(
        [
            ("Family", record["family"]),
            ("Gives", record.get("gives", "")),
            ("Traits", ", ".join(record["traits"])),
            ("Limits", "; ".join(filter(None, limits))),
            ("Needs", record["extra"] and f"the extra {record['extra']}"),
            ("Simplified", record["simplifies"]),
            ("Source", record["citation"]),
        ]
    )
    if record["parameters"]:
        terminal.line()
        terminal.line("Parameters", "bold")
        terminal.facts(
            (f"  {name}", _parameter(each)) for name, each in record["parameters"].items()
        )
    if record["kind"] == "component":
        terminal.line()
        terminal.line(PIPELINES)


def _parameter(parameter: Record) -> str:
    if grid := parameter["grid"]:
        shown = [f"{value:g}" if isinstance(value, float) else str(value) for value in grid]
        values = shown if len(shown) <= 8 else [*shown[:3], "...", shown[-1]]
        otherwise = f"the best of {', '.join(values)}"
    else:
        default = parameter["default"]
        otherwise = "set from the graph" if default is None else str(default)
    return f"{parameter['meaning']} ({parameter['valid']}). Default: {otherwise}."
