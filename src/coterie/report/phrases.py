"""Phrases that the terminal, the pages and the notebook displays all use."""

from collections.abc import Mapping, Sequence
from typing import Any

from coterie.core.strings import counted, listed

VERDICTS = {
    "real": "The structure is real.",
    "gradual": "There is structure, but its boundaries are gradual.",
    "noise": "No community structure.",
}


def percentage(share: float) -> str:
    """With two significant digits."""
    exponent = int(f"{share:.1e}".partition("e")[2])
    return f"{share:.{max(-1 - exponent, 0)}%}"


def describe_size(nodes: int, edges: int, weighted: bool) -> str:
    return f"{counted(nodes, 'node')}, {counted(edges, 'weighted edge' if weighted else 'edge')}"


def describe_cleaning(reading: Mapping[str, Any], directed: bool = False) -> str:
    """From the fields of a graph's `Reading`."""
    repeats = reading["repeats"] - (0 if directed else reading["both_ways"])
    return listed(
        reading["loops"] and f"{counted(reading['loops'], 'loop')} dropped",
        reading["zero_weights"] and f"{counted(reading['zero_weights'], 'zero weight')} dropped",
        repeats and f"{counted(repeats, 'repeated row')} added up",
        reading["both_ways"]
        and not directed
        and f"{counted(reading['both_ways'], 'pair')} listed both ways and added up",
        reading["mirrored"]
        and not directed
        and f"{counted(reading['mirrored'], 'edge')} listed both ways and counted once",
    )


def describe_method(method: str, searched: Sequence[str], seed: int | None) -> str:
    return listed(
        method,
        searched and f"{' and '.join(searched)} chosen automatically",
        seed is not None and f"seed {seed}",
    )
