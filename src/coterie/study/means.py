"""Each method's means over a study, with the number of jobs behind each."""

from typing import NamedTuple

from coterie.study.results import PLANNED_RESULTS, Results

# A job that ran out of time would have taken its limit or more.
LEAST_SECONDS = "CASE status WHEN 'timeout' THEN time_limit ELSE seconds END"
SCORES = "communities", "modularity", "lazar_modularity", "coverage", "ari", "nmi", "onmi"
ONLY_WITHOUT_OVERLAP = "modularity", "ari", "nmi"


class Mean(NamedTuple):
    value: float | None
    jobs: int  # that have the figure


class MethodMeans(NamedTuple):
    method: str
    ok: int
    failed: int
    empty: int  # of the jobs that are ok, those that found no community
    timeouts: int  # of those that failed
    means: dict[str, Mean]  # of the seconds, and of each of the SCORES


def by_method(results: Results) -> list[MethodMeans]:
    """A score that only some of a method's answers have, as the others overlap, gets no mean.

    It would be a mean over the easy graphs, beside other methods' means over them all.
    """
    figures = {"seconds": LEAST_SECONDS} | {name: name for name in SCORES}
    # NMI takes nodes in no community as single ones, which flatters an answer that has none.
    figures["nmi"] = "nmi * (communities IS NOT 0)"
    columns = ", ".join(f"avg({each}), count({each})" for each in figures.values())
    # An answer lacks Newman's modularity just when its communities overlap.
    found = results.query(
        f"""SELECT methods.name, sum(status = 'ok'), sum(status != 'ok'), sum(communities IS 0),
            sum(status = 'timeout'), sum(status = 'ok' AND modularity IS NULL), {columns}
        FROM {PLANNED_RESULTS} JOIN methods ON id = method GROUP BY 1"""
    )
    summaries = {}
    for method, ok, failed, empty, timeouts, overlapping, *cells in found:
        means = dict(zip(figures, map(Mean, cells[::2], cells[1::2]), strict=True))
        if overlapping:
            means |= {name: means[name]._replace(value=None) for name in ONLY_WITHOUT_OVERLAP}
        summaries[method] = MethodMeans(method, ok, failed, empty, timeouts, means)
    return [summaries[name] for name in results.methods if name in summaries]
