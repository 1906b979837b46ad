"""How a stage of a pipeline is declared: a similarity, an embedding or a linkage.

Each kind is a subclass of `Component` that says, in `alone`, what a call with data returns:

    class Embedder(Component):
        def alone(self, source, *, k=None, seed=0):
            graph = read(source)
            return Embedding(graph.nodes, node_vectors(self, graph, k, seed))

Each component is then a plain function with one declaration beside it:

    @Embedder.declare(citation="...", parameters={"dim": DIMENSION, "order": Parameter(...)})
    def hope(adjacency, rng, *, dim, order, k): ...

    hope(graph, dim=6, seed=1)               # run alone
    hope(dim=6)                              # a configured copy, for a pipeline
    hope(dim=6).compute(adjacency, rng, k)   # the bare function, with its defaults filled in

An embedding's function gets a symmetric CSR array with at least one edge, its nodes shuffled and
none of them isolated, and returns a row for each node. The graph may be disconnected, and `dim`
may exceed the number of nodes. `dim=None` asks for a default that suits the graph; a function that
names `k` is given the user's number of communities, or else an estimate. The name `distance`
belongs to the pipeline.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from inspect import getdoc
from typing import Any, Self

import numpy as np

from coterie.core.arrays import Floats
from coterie.core.declaration import Declaration, accepted_arguments
from coterie.core.graph import Graph, adjacency_view
from coterie.core.hierarchy import validate_k
from coterie.core.notation import Stage
from coterie.core.numerics.device import computing_on, require_device, require_extra
from coterie.core.numerics.dimension import estimated_k
from coterie.core.numerics.eigen import one_blas_thread
from coterie.core.numerics.memory import require_dense
from coterie.core.numerics.seeds import generator
from coterie.core.parameter import Parameter, validate_values

DIMENSION = Parameter(int, "the number of dimensions", at_least=1)


@dataclass(frozen=True, repr=False, eq=False)
class Component(Declaration):
    """A declared function and the settings chosen for it. Calling it with data runs it alone."""

    settings: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def declare(cls, *, citation: str, **fields: Any) -> Callable[[Callable[..., Any]], Self]:
        """A decorator that takes the class's fields. The name and summary are the function's."""

        def decorate(function: Callable[..., Any]) -> Any:
            component = cls.of(function, citation=citation, **fields)
            object.__setattr__(component, "__doc__", component._documentation())
            function.__qualname__ += ".function"  # where pickle will find it, for worker processes
            return component

        return decorate

    def _documentation(self) -> str:
        """The function's docstring, with the Args and Returns of `alone` and every parameter."""
        text, *examples = (getdoc(self.function) or "").partition("\n\nExamples:")
        usage = (getdoc(self.alone) or "").partition("\n\n")[2]
        arguments, *returns = usage.partition("\n\nReturns:")
        for name, each in self.parameters.items():
            default = "" if each.default is None else f"; by default {each.default!r}"
            arguments += f"\n    {name}: {each.meaning} ({each.expectation}{default})."
        if self.uses_gpu:
            arguments += '\n    device: "cpu" or "gpu".'
        return "".join([text, "\n\n", arguments, *returns, *examples])

    def __call__(self, source: Any = None, /, **arguments: Any) -> Any:
        """Run on `source`. Without one, return a copy with these settings."""
        if source is None:
            return self.configured(arguments)
        context = accepted_arguments(self.alone, arguments)
        arguments = {name: value for name, value in arguments.items() if name not in context}
        device = arguments.pop("device", "cpu")
        require_extra(self.extra, self.name)
        require_device(device, self.name, self.uses_gpu)
        with computing_on(device):
            return self.configured(arguments).alone(source, **context)

    def configured(self, settings: Mapping[str, Any]) -> Self:
        checked = validate_values(self.name, self.parameters, settings)
        return replace(self, settings={**self.settings, **checked})

    def alone(self, source: Any) -> Any:
        """The result for a user's own input."""
        raise NotImplementedError

    @property
    def values(self) -> dict[str, Any]:
        """Every parameter's setting, or else its default."""
        return {name: each.default for name, each in self.parameters.items()} | dict(self.settings)

    def compute(
        self, data: Any, rng: np.random.Generator | None = None, k: int | None = None
    ) -> Any:
        """Call the function on checked data, with `rng` and `k` if its signature names them."""
        values = self.values | accepted_arguments(self.function, {"rng": rng, "k": k})
        if "k" in values and not k:
            assert rng is not None
            values["k"] = estimated_k(data, rng.spawn(1)[0])
        with one_blas_thread():
            return self.function(data, **values)

    def __str__(self) -> str:
        return str(Stage(self.name, self.settings))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}: {self.summary}>"


def node_vectors(embedder: Component, graph: Graph, k: int | None, seed: int) -> Floats:
    """An embedding's row for each of `graph.nodes`. Isolated nodes sit at the origin."""
    k = None if k is None else validate_k(k, graph.n_nodes)
    order = graph.nodes.shuffled(generator(seed))
    linked = order[np.diff(graph.adjacency.indptr)[order] > 0]
    if not len(linked):
        return np.zeros((graph.n_nodes, 1))
    require_dense(len(linked), embedder.name, embedder.dense_copies)
    adjacency = adjacency_view(graph, linked, embedder.weighted)
    found = embedder.compute(adjacency, generator(seed, 1), k and min(k, len(linked)))
    vectors = np.zeros((graph.n_nodes, found.shape[1]))
    vectors[linked] = found
    return vectors
