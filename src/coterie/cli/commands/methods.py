from typing import Annotated, Any

import typer

from coterie.cli.terminal import Page
from coterie.core.errors import MethodError, nearest

Entry = dict[str, Any]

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
        typer.Option(
            metavar="T",
            help="Only those that are overlapping, hierarchical, weighted, takes_k, spreading, "
            "modularity or neighbour_similarity. May be repeated.",
        ),
    ] = None,
    family: Annotated[
        str | None, typer.Option(metavar="F", help="Only those under this heading of the list.")
    ] = None,
    components: Annotated[
        bool, typer.Option("--components", help="List the components of pipelines instead.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """List the methods, or describe one."""
    from coterie.cli import entries

    page = Page()
    if name is not None:
        try:
            entry = entries.named(name.lower())
        except MethodError:
            if not (found := entries.matching(name)):
                raise
            if as_json:
                return page.json(found)
            return _list(page, found) if found[1:] else _describe(page, found[0])
        return page.json(entry) if as_json else _describe(page, entry)
    # The JSON list holds only what --method takes, unless components are asked for.
    wants_components = components or family in entries.COMPONENT_FAMILIES
    listed = [] if wants_components else entries.of_methods()
    if wants_components or not (as_json or trait or family):
        listed += entries.of_components()
    if family is not None:
        _check("family", family, {*entries.COMPONENT_FAMILIES, *(e["family"] for e in listed)})
        listed = [entry for entry in listed if entry["family"] == family]
    for wanted in (each.lower().replace("-", "_") for each in trait or ()):
        _check("trait", wanted, entries.TRAITS)
        listed = [entry for entry in listed if wanted in entry["traits"]]
    return page.json(listed) if as_json else _list(page, listed)


def _check(kind: str, word: str, valid: Any) -> None:
    if word not in valid:
        raise MethodError(f"There is no {kind} {word!r}. {nearest(word, valid)}")


def _list(page: Page, listed: list[Entry]) -> None:
    width = max((len(entry["name"]) for entry in listed), default=0)
    for family in dict.fromkeys(entry["family"] for entry in listed):
        page.line(family, "bold")
        members = (entry for entry in listed if entry["family"] == family)
        page.facts((f"  {entry['name']:{width}}", entry["summary"] or "-") for entry in members)
        page.line()
    if any(entry["kind"] == "component" for entry in listed):
        page.line(PIPELINES)
    page.line("For one in full: coterie methods NAME" if listed else "No method fits.")


def _describe(page: Page, entry: Entry) -> None:
    page.line(f"{entry['name']}: {entry['summary']}", "bold")
    page.line()
    limits = [
        *(
            f"at most {most:,} {noun}"
            for noun in ("nodes", "edges")
            if (most := entry.get(f"max_{noun}"))
        ),
        *["memory grows with the square of the nodes"] * entry["dense"],
        entry.get("limit"),
    ]
    page.facts(
        [
            ("Family", entry["family"]),
            ("Gives", entry.get("gives", "")),
            ("Traits", ", ".join(entry["traits"])),
            ("Limits", "; ".join(filter(None, limits))),
            ("Needs", entry["extra"] and f"the extra {entry['extra']}"),
            ("Simplified", entry["simplifies"]),
            ("Source", entry["citation"]),
        ]
    )
    if entry["parameters"]:
        page.line()
        page.line("Parameters", "bold")
        page.facts((f"  {name}", _parameter(each)) for name, each in entry["parameters"].items())
    if entry["kind"] == "component":
        page.line()
        page.line(PIPELINES)


def _parameter(parameter: Entry) -> str:
    if grid := parameter["grid"]:
        shown = [f"{value:g}" if isinstance(value, float) else str(value) for value in grid]
        values = shown if len(shown) <= 8 else [*shown[:3], "...", shown[-1]]
        otherwise = f"the best of {', '.join(values)}"
    else:
        default = parameter["default"]
        otherwise = "set from the graph" if default is None else str(default)
    return f"{parameter['meaning']} ({parameter['valid']}). Default: {otherwise}."
