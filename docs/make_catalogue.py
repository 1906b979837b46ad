"""Write docs/catalogue.md from the methods' declarations: `python -m docs.make_catalogue`."""

from itertools import groupby
from pathlib import Path

import coterie as ct
from coterie.core.method import Method
from coterie.core.parameter import Parameter

PAGE = Path(__file__).with_name("catalogue.md")
HEADINGS = {
    "overlapping": "Overlapping communities",
    "spreading": "Spreading and centrality",
    "objectives": "Modularity and other objectives",
    "neighbourhoods": "Neighbour similarity",
    "inference": "Statistical inference",
    "neural": "Neural networks",
}
INTRODUCTION = """\
<!-- Made from the declarations by `python -m docs.make_catalogue`. Edit those, not this. -->

# The catalogue

Every method here runs from `ct.detect(graph, name)` or
`coterie detect FILE --method NAME`, and `coterie methods` lists them by trait. A parameter that you
leave out is searched over the values shown, and the result records the choice. To find a method by
its title or authors, try `coterie methods girvan_newman`.

- **Result.** A partition holds each node once. A cover may leave nodes out. A tree also works in
  `ct.hierarchy`.
- **Takes k.** `k=` sets the number of communities exactly. Any other method refuses it.
- **Traits.** The four categories are Coscia's (2019), and their assignment to methods is ours.

[The catalogue, measured](catalogue-benchmarks.md) gives each method's accuracy and time, and
[Adding a method](plug-ins.md) shows how to bring your own.

## How parameters are chosen

The method runs at every point of its grid, and the best answer wins. For most, that is the one of
highest modularity. A method with the parameter `criterion` offers two rules:

| `criterion` | The best answer |
| --- | --- |
| `description_length` | Needs the fewest nats for its communities, and for the edges given them |
| `modularity` | Has the highest, as in Coscia's study: Newman's, or Lázár's if overlapping |

- **The description** uses an affiliation model, corrected for degrees. Each community links its
  members at a rate of its own, a background links every pair, and the rates add up. A node's degree
  is divided among its communities. A node that is left out has only the background to explain its
  edges, and each further community or membership has a cost. If weights differ, they are Poisson
  counts, in edges of mean weight.
- **Lázár's score is a mean over communities.** It ignores the nodes in none and makes no allowance
  for chance, so it prefers a few clean communities, or k=2, to a fuller cover.
  [The two are compared](catalogue-benchmarks.md#the-choice-of-parameters) for every method.
- **A grid of counts follows the graph.** Louvain gives three estimates, from its own count to that
  of its finest level with 90% of its modularity (1.25 to 3 times as many). Those beyond the grid
  are added, and they replace it once the lowest is over twice its end. `k` stays within half the
  nodes. `spinglass` and `bnmf` take their room from the same estimates.
- **Above 40 groups, k-means and the model fits run once** instead of keeping the best of several
  starts.
"""


def page() -> str:
    built_in = [m for m in ct.methods() if m.function.__module__.startswith("coterie.")]
    parts = [INTRODUCTION]
    for family, members in groupby(built_in, lambda m: HEADINGS.get(m.family, "The default")):
        methods = list(members)
        parts += [f"## {family}\n", overview(methods), *map(entry, methods)]
    return "\n".join(parts)


def overview(methods: list[Method]) -> str:
    rows = [
        (
            f"[`{method.name}`](#{method.name})",
            "tree" if method.hierarchical else method.output,
            "yes" if method.takes_k else "",
            "yes" if method.weighted else "",
            ", ".join(sorted(method.traits)).replace("_", " "),
        )
        for method in methods
    ]
    return table(("Method", "Result", "Takes k", "Uses weights", "Traits"), rows)


def entry(method: Method) -> str:
    limits = [
        method.max_nodes and f"{method.max_nodes:,} nodes",
        method.max_edges and f"{method.max_edges:,} edges",
        method.dense_copies and f"needs about {8 * method.dense_copies:g} n² bytes of memory",
        method.limit,
    ]
    remarks = {
        "Source": method.citation,
        "Needs": method.extra and f"the extra `{method.extra}`",
        "Simplified": method.simplifies,
        "Limits": "; ".join(limit for limit in limits if limit),
        "Can miss planted cliques": method.misses_cliques,
    }
    bullets = [f"- {label}: {text.rstrip('.')}.\n" for label, text in remarks.items() if text]
    parts = [f"### {method.name}\n", f"{method.summary}\n", "".join(bullets)]
    if method.parameters:
        rows = [
            (f"`{name}`", each.meaning, each.expectation, when_left_out(each))
            for name, each in method.parameters.items()
        ]
        parts.append(table(("Parameter", "Meaning", "Values", "If left out"), rows))
    return "\n".join(parts)


def when_left_out(parameter: Parameter) -> str:
    if parameter.grid:
        further = ", or [more](#how-parameters-are-chosen)" if parameter.for_count else ""
        return f"best of {', '.join(map(str, parameter.grid))}{further}"
    return "from the graph" if parameter.default is None else str(parameter.default)


def table(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    lines = [header, ("---",) * len(header), *rows]
    cells = ([cell.replace("|", r"\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
