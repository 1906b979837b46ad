"""Random graphs with planted communities. Each generator returns the graph and its truth."""

from coterie.generators.block_models import nested_sbm, sbm
from coterie.generators.lfr_benchmark import lfr
from coterie.generators.recipes import Recipe, brzozowski_grid, coscia_grid

__all__ = ["Recipe", "brzozowski_grid", "coscia_grid", "lfr", "nested_sbm", "sbm"]
