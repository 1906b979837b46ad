"""The two doors to every method."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from coterie.algorithms.catalogue import find_method
from coterie.algorithms.features import FEATURES, node_features, written_features
from coterie.algorithms.kinds.unused import unused_kinds
from coterie.algorithms.running import run
from coterie.core.cover import Cover
from coterie.core.errors import InputError, MethodError
from coterie.core.folding import folded
from coterie.core.hierarchy import Hierarchy, checked_k
from coterie.core.method import Method
from coterie.core.notation import parse
from coterie.core.numerics.device import computing_on, require_device, require_extra
from coterie.core.overlaps import overlapped
from coterie.core.parameter import checked_values
from coterie.core.partition import Partition
from coterie.io import read
from coterie.io.readers.feature_files import is_feature_file, with_feature_file

GPU_NOTE = "It ran on a GPU, which rounds differently from a CPU."


def hierarchy(
    graph: Any,
    method: Any = "nested",
    *,
    k: int | None = None,
    seed: int = 0,
    device: str = "cpu",
    **options: Any,
) -> Hierarchy:
    """Nested communities for every k.

    Args:
        graph: Anything that `read` takes.
        method: A method that builds a tree, such as "nested", "walktrap" or "ppmi+average".
        k: The number of communities to build the tree for. `cut()` then gives that many.
        seed: The same graph and seed give the same tree.
        device: "gpu" runs a pipeline's dense and neural stages on a GPU.
        **options: The method's parameters. The default takes `features`: the names of node
            attributes, a frame indexed by node, an array with a row for each node, or a file.
    """
    result = solve(graph, method, k=k, seed=seed, options=options, needs_tree=True, device=device)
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
    overlap: bool = False,
    device: str = "cpu",
    **parameters: Any,
) -> Partition | Cover:
    """One set of communities.

    Args:
        graph: Anything that `read` takes.
        method: A name from `methods()` or a pipeline, with any parameters: "mcl(inflation=2)".
        k: The exact number of communities. A method that cannot honour it raises an error.
        seed: The same graph and seed give the same communities.
        min_size: Afterwards fold each smaller community into its best neighbour.
        overlap: Give a Cover, in which nodes also join other communities to which they are
            strongly tied. The answer of a method that finds its own overlaps stays as it is.
        device: "gpu" runs a neural method, or a pipeline's dense stages, on a GPU.
        **parameters: The method's parameters. Those left out are chosen from their grids.
    """
    result = solve(graph, method, k=k, seed=seed, options=parameters, device=device)
    if isinstance(result, Hierarchy):
        return result.cut(min_size=min_size, overlap=overlap)
    if isinstance(result, Cover):
        if min_size is not None:
            raise MethodError(f"min_size folds a partition, and {result.method} gives a cover.")
        return result
    result = result if min_size is None else folded(result, min_size)
    return overlapped(result) if overlap else result


def solve(
    graph: Any,
    method: Any,
    *,
    k: int | None,
    seed: int,
    options: dict[str, Any],
    needs_tree: bool = False,
    device: str = "cpu",
) -> Partition | Cover | Hierarchy:
    """Whatever the method makes, uncut. The method is checked before the graph is read."""
    if (features := options.get("features")) is not None:
        options = {**options, "features": written_features(features)}
    declared, options = resolved(method, options)
    if "k" in options:
        k = _agreed("k", options.pop("k"), k)
    given = checked_values(declared.name, declared.parameters, options)
    if needs_tree and not declared.hierarchical:
        raise MethodError(
            f"{declared.name} builds no tree. Use detect, or a method such as nested."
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
        k = None if k is None else checked_k(k, graph.n_nodes)
        notes += unused_kinds(declared, graph)
        if takes_features and declared.output == "hierarchy":
            supplied = replace(declared, function=partial(declared.function, own=features))
            result = run(supplied, graph, given, k, seed)
        elif takes_features:
            table = node_features(graph, features)
            result = run(declared, graph, given, k, seed, table.in_order)
            notes.append(table.note)
        else:
            result = run(declared, graph, given, k, seed)
    if not notes:
        return result
    return replace(result, provenance=replace(result.provenance, notes=(*result.notes, *notes)))


def resolved(method: Any, options: dict[str, Any]) -> tuple[Method, dict[str, Any]]:
    if isinstance(method, Method):
        return method, dict(options)
    stages = parse(method) if isinstance(method, str) else []
    if len(stages) == 1 and not stages[0].inner:
        return find_method(stages[0].name), _combined(stages[0].options, options)
    from coterie.algorithms.pipelines import Pipeline, written_pipeline

    pipeline = written_pipeline(stages) if stages else method
    if not isinstance(pipeline, Pipeline):
        raise MethodError(
            f"A method is text, such as 'leiden', or is made by coterie.pipeline, not {method!r}."
        )
    return pipeline.configured(_combined(pipeline.settings, options)).as_method(), {}


def _combined(written: Mapping[str, Any], passed: dict[str, Any]) -> dict[str, Any]:
    return passed | {name: _agreed(name, written[name], passed.get(name)) for name in written}


def _agreed(name: str, written: Any, passed: Any) -> Any:
    if passed is not None and passed != written:
        raise MethodError(f"{name} is given twice, as {written!r} and as {passed!r}. Keep one.")
    return written
