"""Find the communities in a network, at every scale, and learn how far to trust them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from coterie.core.errors import CoterieError, CoterieWarning
from coterie.core.version import __version__

if TYPE_CHECKING:
    from coterie import (
        asn,
        comparison,
        embeddings,
        generators,
        integrations,
        io,
        linkages,
        metrics,
        plot,
        similarities,
        study,
    )
    from coterie.algorithms.catalogue import methods
    from coterie.algorithms.pipelines import pipeline
    from coterie.api import around, detect, hierarchy
    from coterie.asn import alternatives
    from coterie.comparing import Comparison, compare
    from coterie.core.cover import Cover
    from coterie.core.graph import Graph
    from coterie.core.hierarchy import Hierarchy
    from coterie.core.partition import Partition
    from coterie.core.timeline import Timeline
    from coterie.io import read
    from coterie.io.writers import write
    from coterie.tracking import track

__all__ = [
    "Comparison",
    "CoterieError",
    "CoterieWarning",
    "Cover",
    "Graph",
    "Hierarchy",
    "Partition",
    "Timeline",
    "__version__",
    "alternatives",
    "around",
    "asn",
    "compare",
    "comparison",
    "detect",
    "embeddings",
    "generators",
    "hierarchy",
    "integrations",
    "io",
    "linkages",
    "methods",
    "metrics",
    "pipeline",
    "plot",
    "read",
    "similarities",
    "study",
    "track",
    "write",
]

# Names load on first use, so that `coterie --help` imports no numerical library.
_HOMES = {
    "Comparison": "comparing",
    "Cover": "core.cover",
    "Graph": "core.graph",
    "Hierarchy": "core.hierarchy",
    "Partition": "core.partition",
    "Timeline": "core.timeline",
    "alternatives": "asn",
    "around": "api",
    "compare": "comparing",
    "detect": "api",
    "hierarchy": "api",
    "methods": "algorithms.catalogue",
    "pipeline": "algorithms.pipelines",
    "read": "io",
    "track": "tracking",
    "write": "io.writers",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"coterie.{_HOMES[name]}"), name)
    if name in __all__:
        return import_module(f"coterie.{name}")
    raise AttributeError(f"module 'coterie' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
