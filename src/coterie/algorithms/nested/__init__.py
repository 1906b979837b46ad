"""The default method: keep what independent runs agree on. `fit.py` lists its steps."""

from coterie.algorithms.nested.default_method import nested

__all__ = ["nested"]
