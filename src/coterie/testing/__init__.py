"""The checks that every method passes, ours and those of plug-ins: call `check_method`."""

from coterie.algorithms.catalogue import find_method
from coterie.core.errors import MethodError
from coterie.core.method import Method
from coterie.testing.checks import CHECKS
from coterie.testing.processes import check_new_process
from coterie.testing.runs import ConformanceError

__all__ = ["ConformanceError", "check_method", "check_new_process"]


def check_method(method: Method | str, *, new_process: bool = True) -> None:
    """Run a method on small graphs, and raise `ConformanceError` with all that it gets wrong.

    Args:
        method: A declared method, or its name in the catalogue.
        new_process: Also compare with a fresh interpreter, which must be able to import it.

    Returns:
        Nothing, if the method passes every check.

    Examples:
        >>> check_method("louvain", new_process=False)
    """
    declared = find_method(method) if isinstance(method, str) else method
    if not isinstance(declared, Method):
        raise MethodError(f"Declare {method!r} with @algorithm, or pass the name of a method.")
    failures: list[tuple[str, Exception]] = []
    for check in (*CHECKS, *([_new_process] if new_process else [])):
        try:
            check(declared)
        except Exception as error:
            kind = "" if isinstance(error, ConformanceError) else f"{type(error).__name__}: "
            where = "".join(f" ({note})" for note in getattr(error, "__notes__", ()))
            failures.append((f"- {check.__name__[1:]}: {kind}{error}{where}", error))
    if failures:
        lines = [f"{declared.name} does not conform:", *(line for line, _ in failures)]
        raise ConformanceError("\n".join(lines)) from failures[0][1]


def _new_process(method: Method) -> None:
    check_new_process([method])
