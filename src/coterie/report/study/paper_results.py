"""The results of brzozowski2023 as matrices of block models by methods."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from coterie.core.arrays import Floats, Mask
from coterie.core.errors import InputError
from coterie.study.aggregates import LEAST_SECONDS
from coterie.study.papers.brzozowski import NAME, REFERENCES, SELECTED
from coterie.study.results import Results, Row


class Statistics(NamedTuple):
    """Of the values that are not NaN. With too few of them, a figure is NaN."""

    mean: float
    deviation: float
    least: float
    most: float
    size: int

    @classmethod
    def of(cls, values: Floats) -> "Statistics":
        if not len(known := values[~np.isnan(values)]):
            return cls(np.nan, np.nan, np.nan, np.nan, 0)
        deviation = known.std(ddof=1) if len(known) > 1 else np.nan
        mean, least, most = float(known.mean()), float(known.min()), float(known.max())
        return cls(mean, float(deviation), least, most, len(known))


@dataclass(frozen=True)
class PaperResults:
    settings: dict[str, np.ndarray]  # of each block model: k, size, p_in and p_out
    ari: dict[str, Floats]  # by method; NaN where a job failed or is missing
    seconds: dict[str, Floats]  # with a timeout at its limit
    timed_out: dict[str, Floats]  # 1 or 0
    whole_grid: Mask  # the graphs that more than the paper's selection were run on
    real: dict[str, dict[str, Row]]  # by graph and by method

    @classmethod
    def of(cls, results: Results) -> "PaperResults":
        places = {name: place for place, name in enumerate(results.methods)}
        selection = {*SELECTED.values(), *REFERENCES.values()}
        settings: list[Any] = []
        scores, whole_grid, real = [], [], {}
        for stored in results.graphs():
            if not stored.synthetic:
                real[stored.name] = {row.method: row for row in stored.rows()}
            elif {"n", "k", "p_in", "p_out"} <= stored.settings.keys():
                settings.append([stored.settings[name] for name in ("n", "k", "p_in", "p_out")])
                rows = stored.select(["method", "ari", LEAST_SECONDS, "status = 'timeout'"])
                whole_grid.append(any(method not in selection for method, *_ in rows))
                scores.append(np.full((3, len(places)), np.nan))
                for method, *figures in rows:
                    scores[-1][:, places[method]] = np.array(figures, float)
        if not scores or not selection <= places.keys():
            raise InputError(f"This study is named {NAME}, but is not that one. Rename it.")
        n, k, p_in, p_out = np.transpose(settings)
        by_method = (dict(zip(places, part, strict=True)) for part in np.stack(scores, axis=2))
        described = {"k": k, "size": n / k, "p_in": p_in, "p_out": p_out}
        ari, seconds, timed_out = by_method
        return cls(described, ari, seconds, timed_out, np.array(whole_grid), real)

    def timeouts(self, method: str, graphs: Mask | slice = slice(None)) -> int:
        return int(np.nansum(self.timed_out[method][graphs])) if method in self.timed_out else 0

    def on_whole_grid(self, scores: dict[str, Floats], method: str) -> Statistics:
        return Statistics.of(scores[method][self.whole_grid] if method in scores else np.empty(0))
