"""`hierarchy` and `detect`, the entry points to all methods, and `around`."""

import warnings
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from coterie.algorithms.catalogue import find_method
from coterie.algorithms.features import FEATURES, are_asked_for, features_label, node_features
from coterie.algorithms.kinds.unused import unused_kinds
from coterie.algorithms.running import run
from coterie.core.cover import Cover
from coterie.core.errors import CoterieWarning, InputError, MethodError
from coterie.core.hierarchy import Hierarchy, communities_of, validate_k
from coterie.core.method import Method
from coterie.core.notation import Stage, parse
from coterie.core.numerics.cluster import sweeping_on
from coterie.core.numerics.device import computing_on, require_device, require_extra
from coterie.core.numerics.memory import memory_budget
from coterie.core.overlaps import OVERLAP, add_overlaps
from coterie.core.parameter import validate_values
from coterie.core.partition import Partition
from coterie.core.result import CONTINUED
from coterie.core.size_limits import check_sizes, merge_small
from coterie.core.spelling import option
from coterie.core.strings import pluralise
from coterie.core.subgraph import subgraph
from coterie.io import read
from coterie.io.node_attributes import is_feature_file, with_feature_file
from coterie.io.node_index import seed_positions
from coterie.io.previous import Earlier, read_previous
from coterie.io.readers.read_options import READ_KEYWORDS

Found = TypeVar("Found", bound=Partition | Cover | Hierarchy)

GPU_NOTE = "It ran on a GPU, which rounds differently from a CPU."
MATCHED = "{} cannot start from earlier communities, so it ran afresh and only their numbers stay."


def hierarchy(
    graph: Any,
    method: Any = "nested",
    *,
    k: int | None = None,
    seed: int = 0,
    previous: Any = None,
    device: str = "cpu",
    memory: str | int | None = None,
    scheduler: Any = None,
    **options: Any,
) -> Hierarchy:
    """Nested communities for every k.

    Args:
        graph: Anything that `read` takes.
        method: A method that builds a tree, such as "nested", "walktrap" or "ppmi+average".
        k: The number of communities to build the tree for. `cut()` then gives that many.
        seed: The same graph and seed give the same tree.
        previous: An earlier result, as for `detect`. Every cut then carries on its numbers.
        device: "gpu" runs a pipeline's dense and neural stages on a GPU.
        memory: A budget such as "8GB". Edges that do not fit are kept on disk, and the answer
            is the same. By default it is the memory that is available.
        scheduler: A Dask cluster, as an address or a Client, for the default method's sweeps.
        **options: The method's parameters. The default takes `features`: the names of node
            attributes, a frame indexed by node, an array with a row for each node, or a file.

    Returns:
        A Hierarchy, which `cut` turns into communities.

    Examples:
        >>> import coterie as ct
        >>> tree = ct.hierarchy("karate")
        >>> tree.cut(3).k
        3
    """
    with memory_budget(memory), cluster_for(method, scheduler, previous):
        result = solve(graph, method, options, k, seed, previous, device, needs_tree=True)
    if not isinstance(result, Hierarchy):
        raise InputError("The graph has no nodes, so it has no hierarchy.")
    return result


def detect(
    graph: Any,
    method: Any = "nested",
    *,
    k: int | None = None,
    seed: int = 0,
    min_size: int | None = None,
    max_size: int | None = None,
    overlap: bool = False,
    previous: Any = None,
    device: str = "cpu",
    memory: str | int | None = None,
    scheduler: Any = None,
    **parameters: Any,
) -> Partition | Cover:
    """One set of communities.

    Args:
        graph: Anything that `read` takes.
        method: A name from `methods()` or a pipeline, with any parameters: "mcl(inflation=2)".
        k: The exact number of communities. A method that cannot honour it raises an error.
        seed: The same graph and seed give the same communities.
        min_size: Afterwards fold each smaller community into its best neighbour.
        max_size: Open each larger community along the tree. The method must build one.
        overlap: Give a Cover, in which nodes also join other communities to which they are
            strongly tied. The answer of a method that finds its own overlaps stays as it is.
        previous: An earlier result, saved tree or table of Coterie's. The default method starts
            from its communities. With any method they keep their numbers, and the result's
            `changes` says what became of them.
        device: "gpu" runs a neural method, or a pipeline's dense stages, on a GPU.
        memory: A budget such as "8GB". Edges that do not fit are kept on disk, and the answer
            is the same. By default it is the memory that is available.
        scheduler: A Dask cluster, as an address or a Client, for the default method's sweeps.
        **parameters: The method's parameters. Those left out are chosen from their grids.

    Returns:
        A Partition, or a Cover if the communities may overlap.

    Examples:
        >>> import coterie as ct
        >>> ct.detect("karate", k=2)
        <Partition: 2 communities of 34 nodes, nested>
    """
    method, overlap = split_overlap(method, overlap)
    check_sizes(min_size, max_size, overlap)
    with memory_budget(memory), cluster_for(method, scheduler, previous):
        result = solve(graph, method, parameters, k, seed, previous, device, min_size, max_size)
    if isinstance(result, Hierarchy):
        return result.cut(min_size=min_size, max_size=max_size, overlap=overlap)
    if isinstance(result, Cover):
        if min_size is not None:
            raise MethodError(f"min_size folds a partition, and {result.method} gives a cover.")
        return result
    result = result if min_size is None else merge_small(result, min_size)
    return add_overlaps(result) if overlap else result


def split_overlap(method: Any, overlap: bool = False) -> tuple[Any, bool]:
    """Take the option out of a name such as "nested(overlap=True)", as studies and maps have it."""
    match parse(method) if isinstance(method, str) else None:
        case [Stage(name, {"overlap": written, **others}, ())]:
            if "overlap" not in find_method(name).parameters:  # A plug-in may have its own.
                validate_values(name, {"overlap": OVERLAP}, {"overlap": written})
                return str(Stage(name, others)), overlap or bool(written)
    return method, overlap


def around(graph: Any, nodes: Any, *, max_size: int | None = None) -> list[Any]:
    """The community around some seed nodes, in time that depends on its size, not the graph's.

    Args:
        graph: Anything that `read` takes. To ask many times, read it once and pass the Graph.
        nodes: The names of the seeds, or one name.
        max_size: Give the best community of at most this many nodes.

    Returns:
        The names of the members: the seeds, and then the others from the closest down.

    Warns:
        CoterieWarning: If chance could explain the group, which is then no finding.

    Examples:
        >>> import coterie as ct
        >>> import networkx as nx
        >>> sorted(ct.around(nx.ring_of_cliques(8, 5), [11]))
        [10, 11, 12, 13, 14]
    """
    from coterie.algorithms.local import local_community

    check_sizes(None, max_size)
    graph = read(graph)
    seeds = seed_positions(graph, nodes)
    if max_size is not None and len(seeds) > max_size:
        raise InputError(f"There are {len(seeds):,} seeds, so raise {option(max_size=max_size)}.")
    members, beats_chance = local_community(graph, seeds, max_size or graph.n_nodes)
    if not beats_chance:
        warnings.warn(
            f"No community stands out around {members[0]!r}. The best group, of "
            f"{pluralise(len(members), 'node')}, is no more distinct than one in a random graph "
            "can be. The default method tests the whole graph, and can find fainter communities.",
            CoterieWarning,
            stacklevel=2,
        )
    return members


def within(result: Any, community: int, **options: Any) -> Hierarchy:
    """The hierarchy of one community's subgraph. See `Result.within`."""
    result = communities_of(result)
    members = result.members[result.rank_of(community)]
    if result.graph is None:
        raise InputError("within needs the graph that the communities were found in.")
    options.setdefault("seed", result.seed or 0)
    part, notes = subgraph(result.graph, members), [f"This is the inside of community {community}."]
    source = result.partition if isinstance(result, Cover) else result
    derived = None if source is None else source.derived
    # A result does not keep its features, but it keeps the graph that was made with them.
    used_features = derived is not None and are_asked_for(result.parameters.get("features"))
    if derived is not None and used_features and "features" not in options:
        inner = subgraph(derived, members)
        tree = replace(hierarchy(inner, **options), graph=part, derived=inner)
        notes.append("The features count as they did in the whole graph.")
    else:
        tree = hierarchy(part, **options)
    return _with_notes(tree, notes)


def solve(
    graph: Any,
    method: Any,
    options: dict[str, Any],
    k: int | None,
    seed: int,
    previous: Any = None,
    device: str = "cpu",
    min_size: int | None = None,
    max_size: int | None = None,
    needs_tree: bool = False,
) -> Partition | Cover | Hierarchy:
    """Run a method and return its result, uncut. The method is checked before the graph is read.

    The limits on size are those that the caller will apply, which a warm start must know.
    `previous` may also be a function from the graph's nodes to an `Earlier`.
    """
    if (features := options.get("features")) is not None:
        options = {**options, "features": features_label(features)}
    declared, options = resolve_method(method, options)
    if "k" in options:
        k = _given_once("k", options.pop("k"), k)
    unknown = options.keys() - declared.parameters.keys()
    if misplaced := unknown.intersection(READ_KEYWORDS):
        name = min(misplaced)
        raise MethodError(
            f"{declared.name} has no parameter {name!r}. It is an option of reading, so pass "
            f"coterie.read(data, {name}=...) as the graph."
        )
    given = validate_values(declared.name, declared.parameters, options)
    if needs_tree and not declared.hierarchical:
        raise MethodError(
            f"{declared.name} builds no tree. Use detect, or a method such as nested."
        )
    if max_size is not None and not declared.hierarchical:
        raise MethodError(
            f"{option('max_size')} opens communities along a tree, and {declared.name} builds "
            "none. Use the default method, nested."
        )
    require_extra(declared.extra, declared.name)
    require_device(device, declared.name, declared.uses_gpu)
    notes = [GPU_NOTE] if device == "gpu" else []
    with computing_on(device):
        graph = read(graph)
        features = given.get("features") if features is None else features
        takes_features = declared.parameters.get("features") is FEATURES
        if takes_features and is_feature_file(features, graph):
            graph, features, note = with_feature_file(graph, features)
            notes.append(note)
        k = None if k is None else validate_k(k, graph.n_nodes)
        notes += unused_kinds(declared, graph)
        earlier: Earlier | None = None
        if callable(previous):
            earlier = previous(graph.nodes)
        elif previous is not None:
            earlier = read_previous(previous, graph, k=k, min_size=min_size, max_size=max_size)
        if earlier and declared.name == "nested" and graph.n_nodes:
            from coterie.algorithms.warm.warm_start import warm_start

            sizes = min_size or 1, max_size or graph.n_nodes
            start = partial(warm_start, own=features, earlier=earlier, sizes=sizes)
            start = partial(start, needs_tree=needs_tree or max_size is not None)
            result = run(replace(declared, function=start), graph, given, k, seed)
        elif earlier and earlier.graph and declared.name == "lcden":
            edges = earlier.former_edges
            result = run(declared, graph, given, k, seed, lambda order: {"previous": edges(order)})
            notes.append(CONTINUED)
        elif takes_features and declared.output == "hierarchy":
            supplied = replace(declared, function=partial(declared.function, own=features))
            result = run(supplied, graph, given, k, seed)
        elif takes_features:
            table = node_features(graph, features)
            result = run(declared, graph, given, k, seed, table.in_order)
            notes.append(table.note)
        else:
            result = run(declared, graph, given, k, seed)
    if earlier:
        notes += earlier.notes
        if declared.name != "nested" and CONTINUED not in notes:
            notes.append(MATCHED.format(declared.name))
        result = result._inherit_numbers(earlier.previous)
    return _with_notes(result, notes)


def cluster_for(method: Any, scheduler: Any, previous: Any) -> AbstractContextManager[None]:
    """A context in which the default method runs on the Dask cluster, if there is one."""
    if scheduler is not None and (
        previous is not None or resolve_method(method, {})[0].name != "nested"
    ):
        raise MethodError(
            "Only a fresh run of the default method spreads one graph over a cluster. "
            f"Leave out {option('scheduler')}."
        )
    return sweeping_on(scheduler)


def _with_notes(result: Found, notes: list[str]) -> Found:
    if not notes:
        return result
    made = result.provenance
    return replace(result, provenance=replace(made, notes=(*made.notes, *notes)))


def resolve_method(method: Any, options: dict[str, Any]) -> tuple[Method, dict[str, Any]]:
    """The declaration of a method or pipeline, and its options, both written and passed."""
    if isinstance(method, Method):
        return method, dict(options)
    stages = parse(method) if isinstance(method, str) else []
    if len(stages) == 1 and not stages[0].inner:
        return find_method(stages[0].name), _merge_options(stages[0].options, options)
    from coterie.algorithms.pipelines import Pipeline, parse_pipeline

    pipeline = parse_pipeline(stages) if stages else method
    if not isinstance(pipeline, Pipeline):
        raise MethodError(
            f"A method is text, such as 'leiden', or is made by coterie.pipeline, not {method!r}."
        )
    return pipeline.configured(_merge_options(pipeline.settings, options)).as_method(), {}


def _merge_options(written: Mapping[str, Any], passed: dict[str, Any]) -> dict[str, Any]:
    return passed | {name: _given_once(name, written[name], passed.get(name)) for name in written}


def _given_once(name: str, written: Any, passed: Any) -> Any:
    if passed is not None and passed != written:
        raise MethodError(f"{name} is given twice, as {written!r} and as {passed!r}. Keep one.")
    return written
