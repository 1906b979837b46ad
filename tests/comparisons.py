"""Comparisons from given answers, with no worker processes."""

from dataclasses import replace

import coterie as ct
from coterie.comparing import Comparison
from coterie.comparison.method_scores import score_method
from coterie.study.outcome import Outcome, scores

TIMEOUT = Outcome(status="timeout", cause="It took more than 10 s.", time_limit=10)


def answer(graph, groups):
    """A Partition if the lists of names hold every node once, or else a Cover."""
    members = [[graph.nodes.positions[name] for name in group] for group in groups]
    cover = ct.Cover.of(graph.nodes, members, graph=graph)
    if cover.uncovered or cover.sizes.sum() > graph.n_nodes:
        return cover
    return ct.Partition.of(graph.nodes, cover.membership.indices, graph=graph)


def comparison(graph, answers, failures=(), **more):
    graph = ct.read(graph)
    results = {name: answer(graph, groups) for name, groups in answers.items()}
    rows = [
        replace(
            score_method(name, Outcome(status="ok", **scores(graph, one, None)), graph, [one]),
            seconds=0.1,
        )
        for name, one in results.items()
    ]
    for name, failure in failures:  # an Outcome, or the cause of an error
        outcome = Outcome(status="error", cause=failure) if isinstance(failure, str) else failure
        rows.append(score_method(name, outcome, graph, []))
    return Comparison(graph, tuple(rows), results, time_limit=10, **more)


def blocks(size, count):
    return [list(range(size * block, size * (block + 1))) for block in range(count)]
