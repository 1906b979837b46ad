"""A pipeline as a value, and as a method that the runner can call."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from coterie.algorithms.pipelines.locality import local_order, refine_groups
from coterie.algorithms.pipelines.routes import DirectRoute, Route, node_order
from coterie.core import progress
from coterie.core.arrays import Floats, Ints
from coterie.core.errors import MethodError, TooLargeError
from coterie.core.graph import Graph, adjacency_view
from coterie.core.hierarchy import Hierarchy
from coterie.core.method import Method
from coterie.core.numerics.device import on_gpu
from coterie.core.numerics.memory import require_dense
from coterie.core.numerics.seeds import generator, new_state
from coterie.core.parameter import Parameter, validate_values
from coterie.core.result import Provenance
from coterie.core.trees import Tree, complete_tree
from coterie.linkages import Linkage
from coterie.similarities import Similarity

EXACT_NODES = 10_000  # past this many, the sparse route is taken if there is one
SPARSE_NOTE = "The sparse route compared each node only with those nearest to it."
REFINED_NOTE = "Misplaced nodes were then moved by their edges. refine=False leaves that out."


@dataclass(frozen=True, repr=False)
class Pipeline:
    """A route to distances and a linkage. It goes wherever the name of a method does.

    Pipelines with the same route can share `route.distances`.
    """

    route: Route[Any]
    linkage: Linkage
    notes: tuple[str, ...] = ()

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {**self.route.parameters, **self.linkage.parameters}

    @property
    def settings(self) -> dict[str, Any]:
        return {**self.route.settings, **self.linkage.settings}

    def configured(self, settings: Mapping[str, Any]) -> "Pipeline":
        """A copy in which each setting has gone to the stage that takes it."""
        checked = validate_values(str(self), self.parameters, settings)
        later = {name: checked.pop(name) for name in self.linkage.parameters if name in checked}
        route, linkage = self.route.configured(checked), self.linkage.configured(later)
        if route.settings.get("refine") and linkage.name != "average":
            raise MethodError(f"Only average linkage can refine, not {linkage.name}. Leave it out.")
        return replace(self, route=route, linkage=linkage)

    def as_method(self) -> Method:
        """A method named in the notation, whose defaults are the pipeline's settings."""
        source, settings = self.route.source, self.settings
        is_dense = self.route.sparse_obstacle(self.linkage) or (
            source.dense_copies and not self._is_of_similarity
        )
        return Method(
            name=str(self),
            function=self._run,
            summary=f"{source.summary} {self.linkage.summary}".strip(),
            family="pipelines",
            output="hierarchy",
            weighted=source.weighted,
            parameters={
                name: replace(parameter, default=settings.get(name, parameter.default))
                for name, parameter in self.parameters.items()
            },
            citation="; ".join(filter(None, [source.citation, self.linkage.citation])),
            simplifies=source.simplifies,
            extra=source.extra,
            uses_gpu=source.uses_gpu,
            revision=source.revision + self.linkage.revision,
            limit="needs n x n memory" if is_dense else "",
        )

    @property
    def dense_copies(self) -> float:
        """The exact route's peak memory, in n x n matrices of float64."""
        return max(self.route.dense_copies, 0.5 + self.linkage.dense_copies)

    def takes_sparse_route(self, graph: Graph) -> bool:
        """Whether to take the sparse route. Free memory plays no part, so results repeat."""
        chosen = self.route.values["route"]
        # A user who asks for a GPU wants it to compute the whole similarity matrix.
        is_cheap = graph.n_nodes <= EXACT_NODES or (on_gpu() and self._is_of_similarity)
        if chosen == "exact" or (is_cheap and not chosen):
            return False
        obstacle = self.route.sparse_obstacle(self.linkage, graph)
        if obstacle and chosen:
            raise MethodError(f"{obstacle} Leave out route.")
        return not obstacle

    @property
    def _is_of_similarity(self) -> bool:
        return isinstance(self.route.source, Similarity)

    def _run(self, graph: Graph, k: int | None, seed: int, **values: Any) -> Hierarchy:
        staged = self.configured(values)
        source, is_sparse = staged.route.source, staged.takes_sparse_route(graph)
        name, taken = str(self), dict[str, Any](route="sparse" if is_sparse else "exact")
        refines = False
        if "refine" in values:
            asked, is_average = values["refine"], self.linkage.name == "average"
            refines = taken["refine"] = is_sparse and is_average if asked is None else asked
            if is_average:  # refining makes another algorithm, so the name says which one ran
                route = self.route.source, {**self.route.own_settings, "refine": refines}
                name = f"{DirectRoute(*route)}+{self.linkage}"
        tree = (staged._sparse if is_sparse else staged._exact)(graph, k, seed, refines)
        caveats = source.notes(graph) if isinstance(source, Similarity) else []
        notes = *self.notes, *caveats, *[SPARSE_NOTE] * is_sparse, *[REFINED_NOTE] * refines
        return replace(tree, provenance=Provenance(name, taken, notes=notes))

    def _exact(self, graph: Graph, k: int | None, seed: int, refines: bool) -> Hierarchy:
        try:
            require_dense(
                graph.n_nodes,
                f"The exact route of {self.route.source.name}+{self.linkage.name}",
                self.dense_copies,
            )
        except TooLargeError as error:
            obstacle = self.route.sparse_obstacle(self.linkage, graph)
            raise TooLargeError(f"{error} {obstacle or 'Or pass route=sparse.'}") from None
        with progress.step(f"Running {self.route.source.name}"):
            distances = self.route.distances(graph, k, seed)
        with progress.step(f"Running {self.linkage.name}"):
            order, matrix = node_order(graph, seed), self.linkage.matrix(distances)
            tree = Tree(matrix[:, :2].astype(int), matrix[:, 2])
            if refines and graph.n_edges:
                adjacency = adjacency_view(graph, order, self.route.source.weighted)
                groups = refine_groups(adjacency, tree, new_state(generator(seed, 3)))
                tree = self._tree_of_groups(distances, groups)
        return Hierarchy(graph, *complete_tree(tree, graph.n_nodes, order))

    def _tree_of_groups(self, distances: Floats, groups: Ints) -> Tree:
        """Average linkage in which all merges inside groups come before any between them."""
        n, largest, start = len(groups), distances.max() or 1.0, 0
        parted = distances / largest
        for node in range(n - 1):
            # A constant between groups puts their merges last, and leaves the order of those.
            is_apart = groups[node + 1 :] != groups[node]
            parted[start : start + len(is_apart)] += 2 * is_apart
            start += len(is_apart)
        matrix = self.linkage.matrix(parted)
        heights = largest * (matrix[:, 2] - 2 * (matrix[:, 2] > 1.5))
        return Tree(matrix[:, :2].astype(int), np.maximum.accumulate(heights))

    def _sparse(self, graph: Graph, k: int | None, seed: int, refines: bool) -> Hierarchy:
        state = new_state(generator(seed, 3))
        with progress.step(f"Running {self.route.source.name}"):
            order = local_order(graph.adjacency, node_order(graph, seed), state)
            adjacency = adjacency_view(graph, order, self.route.source.weighted)
            space = self.route.space(graph, order, adjacency, k, seed)
        with progress.step(f"Running {self.linkage.name}"):
            tree = self.linkage.sparse_tree(space)
            if refines and graph.n_edges:
                groups = refine_groups(adjacency, tree, state)
                tree = self.linkage.sparse_tree(space, groups=groups)
        return Hierarchy(graph, *complete_tree(tree, graph.n_nodes, order))

    def __str__(self) -> str:
        return f"{self.route}+{self.linkage}"

    def __repr__(self) -> str:
        return f"<Pipeline {self}>"
