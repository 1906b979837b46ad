"""Notes for a result on the direction, signs, layers and modes that its method ignored."""

from coterie.core.graph import Graph
from coterie.core.method import Method
from coterie.core.strings import pluralise

USED = {"nested": ("signs", "layers", "modes"), "roles": ("direction", "signs", "layers", "modes")}


def unused_kinds(method: Method, graph: Graph) -> list[str]:
    name, notes, used = method.name, [], USED.get(method.name, ())
    if graph.directed and "direction" not in used:
        notes.append(f"{name} cannot use direction, so the arcs of a pair made one edge.")
    if graph.signed and "signs" not in used:
        negative = pluralise(int((graph.edges.weights < 0).sum()), "negative edge")
        notes.append(f"{name} cannot use signs, so it took the positive part, without {negative}.")
    if len(graph.layers) > 1 and "layers" not in used:
        notes.append(f"{name} cannot use layers, so their weights were added up as they stand.")
    if graph.modes and "modes" not in used:
        notes.append(f"{name} cannot use modes, so it treated both kinds of node alike.")
    return notes
