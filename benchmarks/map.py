"""The time that a map takes, for a study of the paper's size.

python -m benchmarks.map [--methods 80] [--graphs 1300] [--resamples 200] [--peer-pairs 200]

No method is run. Each answer is an LFR graph's truth with its own share of noise, so that no two
are equal, which is the slowest case. Times are CPU seconds, warm. The peer is cdlib's overlapping
NMI, timed on a sample of the pairs; it gives two of the three variants.
"""

import argparse
import json
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from itertools import combinations, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import numpy as np

import coterie as ct
from coterie.core.result import Provenance
from coterie.io.stored_values import encode_record
from coterie.study import Outcome, Results
from coterie.study.jobs import Job
from coterie.study.outcome import scores
from coterie.study.packed_graph import PackedGraph, pack_communities
from coterie.study.specification import Study
from coterie.study.store import Store

PROVENANCE = json.dumps(encode_record(Provenance()))


def write_study(path: Path, specification: Mapping[str, Any], answer: Callable[..., Any]) -> None:
    """A results file of made-up outcomes: `answer(method, trial, graph, truth)` gives each."""
    study = Study.of(specification)
    with Store(path, study) as store:
        store.plan()
        for section in study.sections:
            for source in section.sources():
                number, missing = store.missing(source, section.methods)
                graph, truth = source.make()
                store.add_contents(number, PackedGraph.of(graph, truth))
                for method, setting in missing.items():
                    if outcome := answer(setting.name, setting.trial, graph, truth):
                        store.add([(Job(setting.method, tag=(number, method)), outcome)])


def found(graph: ct.Graph, result: ct.Partition | ct.Cover, seconds: float = 0.01) -> Outcome:
    return Outcome(
        status="ok",
        seconds=seconds,
        provenance=PROVENANCE,
        members=pack_communities(result, graph.nodes),
        **scores(graph, result, None),
    )


def noisy(graph: ct.Graph, labels: np.ndarray, share: float, rng: np.random.Generator):
    moved = rng.random(len(labels)) < share
    return ct.Partition.of(graph.nodes, np.where(moved, rng.permutation(labels), labels))


def large_study(path: Path, n_methods: int, n_graphs: int) -> None:
    rng = np.random.default_rng(0)
    methods = [method.name for method in ct.methods()][:n_methods]

    def answer(method, trial, graph, truth):
        kind, labels = methods.index(method) % 4, truth.membership.argmax(axis=1)
        starts = labels, labels // 2, 2 * labels + np.arange(len(labels)) % 2, labels
        results = [noisy(graph, starts[kind], rng.uniform(0.05, 0.3), rng) for _ in range(2)]
        if kind < 3:
            return found(graph, results[0])
        return found(graph, ct.Cover.of(graph.nodes, results[0].members + results[1].members))

    recipes = ct.generators.coscia_grid(n_graphs // 96 + 1)[:n_graphs]
    write_study(path, {"methods": methods, "graphs": {"objects": recipes}}, answer)


def cdlib_seconds_a_pair(path: Path, n_pairs: int) -> float:
    from cdlib import NodeClustering, evaluation

    with Results(path) as results:
        stored = list(results.graphs())
        rows = stored[len(stored) // 2].rows()
        covers = [NodeClustering(row.result.communities, None, overlap=True) for row in rows]
    pairs = list(islice(combinations(covers, 2), n_pairs))
    start = process_time()
    for pair in pairs:
        evaluation.overlapping_normalized_mutual_information_MGH(*pair)
        evaluation.overlapping_normalized_mutual_information_LFK(*pair)
    return (process_time() - start) / len(pairs)


def main() -> None:
    from coterie.report.map import write_map

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", type=int, default=80)
    parser.add_argument("--graphs", type=int, default=1300)
    parser.add_argument("--resamples", type=int, default=200)
    parser.add_argument("--peer-pairs", type=int, default=200)
    options = parser.parse_args()

    with TemporaryDirectory() as folder:
        small, large = Path(folder, "small.sqlite"), Path(folder, "large.sqlite")
        large_study(small, options.methods, 2)
        ct.asn.load_map(small)
        large_study(large, options.methods, options.graphs)

        start = process_time()
        analysis = ct.asn.analyse(large, resamples=options.resamples)
        compared = process_time()
        write_map(analysis, Path(folder, "map"))
        pairs = analysis.observations.agreement.compared.sum() // 2
        print(f"{options.methods} methods on {options.graphs:,} graphs: {pairs:,} pairs of results")
        print(f"  reading, agreement and the statistics of Table 2: {compared - start:.1f} s")
        print(f"  groups, bootstrap, tables and figures: {process_time() - compared:.1f} s")
        if options.peer_pairs and find_spec("cdlib"):
            each = cdlib_seconds_a_pair(large, options.peer_pairs)
            print(f"  cdlib: {each * 1e3:.1f} ms a pair, or {each * pairs / 60:,.0f} min for all")


if __name__ == "__main__":
    main()
