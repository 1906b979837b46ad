"""The folder that `coterie map` writes: figures, tables and networks."""

from coterie.report.map.map_folder import FILES, check_folder, figures, write_map

__all__ = ["FILES", "check_folder", "figures", "write_map"]
