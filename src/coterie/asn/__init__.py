"""A map of the methods by how alike their results are: Coscia's Algorithm Similarity Network."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from coterie.asn.lookup import Alternative, alternatives, load_map
from coterie.asn.method_map import MethodMap

if TYPE_CHECKING:
    from coterie.asn.analysis import Analysis, analyse
    from coterie.asn.backboning import backbone, noise_corrected
    from coterie.asn.tally import mutual_top

__all__ = [
    "Alternative",
    "Analysis",
    "MethodMap",
    "alternatives",
    "analyse",
    "backbone",
    "load_map",
    "mutual_top",
    "noise_corrected",
]

# These load on first use, so that a look at a finished map imports no numerical library.
_HOMES = {
    "Analysis": "analysis",
    "analyse": "analysis",
    "backbone": "backboning",
    "mutual_top": "tally",
    "noise_corrected": "backboning",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
