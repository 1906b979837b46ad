"""How a method is declared. Validation, grids, listings and conformance tests all read this."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from coterie.core.declaration import Declaration
from coterie.core.numerics.device import has_extra
from coterie.core.parameter import Parameter

Trait: TypeAlias = Literal["overlapping", "spreading", "modularity", "neighbour_similarity"]
CAPABILITIES = ("hierarchical", "weighted", "takes_k")  # listed beside the traits
Output: TypeAlias = Literal["partition", "cover", "tree", "hierarchy"]

COMMUNITY_COUNT = Parameter(
    int, "the number of communities", grid=(*range(2, 13), 14, 16, 20), at_least=1, for_count=int
)
RESOLUTION = Parameter(
    float, "above 1 it favours smaller communities", default=1.0, above=0, at_most=1e12
)
CRITERION = Parameter(
    str,
    "what chooses the parameters that are left out",
    default="description_length",
    choices=("description_length", "modularity"),
)


@dataclass(frozen=True, kw_only=True)
class Method(Declaration):
    """An entry of the catalogue. The decorator `algorithm` makes one."""

    family: str
    output: Output
    traits: frozenset[str] = frozenset()
    limit: str = ""  # in words, any limit at which the function itself raises `TooLargeError`
    max_nodes: int | None = None  # larger graphs are refused at once
    max_edges: int | None = None
    misses_cliques: str = ""  # why, by its definition, it does not recover planted cliques

    @property
    def installed(self) -> bool:
        return has_extra(self.extra)

    @property
    def overlapping(self) -> bool:
        return "overlapping" in self.traits

    @property
    def hierarchical(self) -> bool:
        return self.output in ("tree", "hierarchy")

    @property
    def takes_k(self) -> bool:
        return self.hierarchical or "k" in self.parameters

    @property
    def default_criterion(self) -> str:
        """The default of `criterion=`. Empty if it has no such parameter, and uses modularity."""
        parameter = self.parameters.get("criterion")
        return parameter.default if parameter and parameter.choices == CRITERION.choices else ""

    def __repr__(self) -> str:
        return f"<Method {self.name}: {self.summary}>"


def algorithm(
    *,
    output: Output,
    weighted: bool,
    citation: str,
    family: str | None = None,
    traits: Iterable[Trait] = (),
    parameters: Mapping[str, Parameter] | None = None,
    **fields: Any,
) -> Callable[[Callable[..., Any]], Method]:
    """Declare a function as a method, named after it and summed up by its docstring's first line.

    The function is called as `function(adjacency, **arguments)`, with those of `rng` and the
    declared parameters that its signature names. `adjacency` is a symmetric CSR array with at
    least one edge, its nodes shuffled and none of them isolated; it must not be changed.

    To share work between grid points, leave some parameters out of the signature and return a
    function of those (and of `rng`, if it needs one: each call gets a fresh generator).

    Args:
        output: What the function returns. "partition": a label for each node. "cover": groups
            of node positions, which may overlap or leave nodes out. "tree": a `Tree`.
            "hierarchy": a finished `Hierarchy`, from a function that is given the whole `Graph`
            and may name `k` and `seed`.
        weighted: Whether it uses weights. If not, it sees weights of 1 and its results say so.
        citation: Who published it, and where.
        family: The heading under which it is listed. By default, the name of its file's folder.
        traits: Which of Coscia's four categories it is in.
        parameters: Its settings. `{"k": COMMUNITY_COUNT}` lets users set the number of
            communities of a partition or cover. An overlapping method with a grid also gets
            `criterion`, which is for the search and never reaches the function.
        **fields: Any other fields of `Method`, such as `max_nodes` or `revision`.
    """
    declared, traits = dict(parameters or {}), frozenset(traits)
    if "overlapping" in traits and any(parameter.grid for parameter in declared.values()):
        declared.setdefault("criterion", CRITERION)
    fields |= {"output": output, "weighted": weighted, "citation": citation, "traits": traits}

    def declare(function: Callable[..., Any]) -> Method:
        folder = function.__module__.split(".")[-2:][0]  # a lone module gives its own name
        return Method.of(function, family=family or folder, parameters=declared, **fields)

    return declare
