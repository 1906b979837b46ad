"""What methods and pipeline components both declare, and how their functions get arguments."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

from coterie.core.parameter import Parameter


@dataclass(frozen=True, repr=False, eq=False)
class Declaration:
    """A function, with the facts that validation, listings and studies need about it."""

    name: str
    function: Callable[..., Any]
    _: KW_ONLY
    summary: str = ""
    citation: str = ""  # who published it, and where
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    weighted: bool = True  # if not, it sees weights of 1 and its results say so
    dense_copies: float = 0  # its peak memory in n x n matrices of float64, checked before it runs
    simplifies: str = ""  # how it departs from the published method, if it does
    extra: str = ""  # the optional dependencies that it needs, which keep it out of "all"
    uses_gpu: bool = False  # whether device="gpu" moves its work there
    revision: int = 0  # raised when its answers change, so that a study runs it again

    @classmethod
    def of(cls, function: Callable[..., Any], **fields: Any) -> Self:
        """Named after the function, with the first line of its docstring as the summary."""
        summary = (inspect.getdoc(function) or "").partition("\n")[0]
        return cls(function.__name__, function, summary=summary, **fields)


def accepted_arguments(function: Callable[..., Any], offered: Mapping[str, Any]) -> dict[str, Any]:
    """The offered arguments that the function's signature names, in the order offered."""
    names = inspect.signature(function).parameters
    return {name: value for name, value in offered.items() if name in names}
