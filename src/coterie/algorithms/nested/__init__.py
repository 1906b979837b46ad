"""The default method: keep what independent runs agree on. `method.py` lists its steps."""

from coterie.algorithms.nested.method import nested

__all__ = ["nested"]
