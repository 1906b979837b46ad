"""The pipelines of Brzozowski, Siudem and Gagolewski: a route to distances, and then a linkage."""

from coterie.algorithms.pipelines.composing import pipeline
from coterie.algorithms.pipelines.execution import Pipeline
from coterie.algorithms.pipelines.parsing import COMPONENTS, advice_on, parse_pipeline

__all__ = ["COMPONENTS", "Pipeline", "advice_on", "parse_pipeline", "pipeline"]
