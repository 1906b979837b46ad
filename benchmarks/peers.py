"""Accuracy, time and peak memory of the default method beside its peers.

python -m benchmarks.peers [--labelled FOLDER] [--nodes 1000 10000 100000] [--mu 0.3 0.6]
                           [--methods nested leiden ...] [--seeds 3] [--figure FILE.png]

FOLDER holds NAME.edges.tsv and NAME.labels.tsv. If it has an index.tsv, only the networks marked
`scored` there are used. Times are warm wall-clock seconds, with the graph in memory.
"""

import argparse
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import pandas as pd

import coterie as ct
from benchmarks.contenders import CONTENDERS, answer, lfr, measured
from benchmarks.datasets import Case, halves, largest_component, networks_in
from coterie import metrics


def scores(graph: ct.Graph, truth: ct.Partition, result: ct.Partition | ct.Hierarchy) -> dict:
    cut = result.cut() if isinstance(result, ct.Hierarchy) else result
    row = {"k": cut.k, "ari": metrics.ari(cut, truth), "ami": metrics.ami(cut, truth)}
    if isinstance(result, ct.Hierarchy):
        exact = result.cut(truth.k)
        row |= {"ari_true_k": metrics.ari(exact, truth), "ami_true_k": metrics.ami(exact, truth)}
        if graph.n_nodes <= 100_000:
            row["dasgupta"] = metrics.dasgupta_cost(graph, result, normalised=True)
            row["purity"] = metrics.dendrogram_purity(result, truth)
    return row


def table(cases: Iterable[Case], methods: list[str], seeds: int) -> pd.DataFrame:
    """A row for each graph and method: the mean over the seeds."""
    rows = []
    for name, graph, truth in cases:
        for method in methods:
            contender = CONTENDERS[method]
            if graph.n_nodes > contender.max_nodes:
                continue
            converted = contender.convert(graph)
            for seed in range(1 if method in ("paris", "walktrap") else seeds):
                found, seconds, megabytes = measured(partial(contender.run, converted, seed))
                row = scores(graph, truth, contender.result(graph, found))
                rows.append({"graph": name, "method": method, **row, "s": seconds, "MB": megabytes})
    return pd.DataFrame(rows).groupby(["graph", "method"], sort=False).mean()


def show(title: str, frame: pd.DataFrame) -> None:
    print(f"\n{title}\n{frame.to_string(float_format='{:.3f}'.format, na_rep='')}", flush=True)


def show_means(frame: pd.DataFrame) -> None:
    show("Mean over the networks that each method ran on", frame.groupby("method").mean())
    by_method = frame.unstack("method")
    for column, peer in (("ari", "leiden"), ("ari_true_k", "paris")):
        if (column, peer) in by_method and (column, "nested") in by_method:
            lead = by_method[column, "nested"] - by_method[column, peer]
            without_best = (lead.sum() - lead.max()) / max(len(lead) - 1, 1)
            print(
                f"{column}: nested leads {peer} by {lead.mean():.3f} ± {lead.sem():.3f}, and by "
                f"{without_best:.3f} with its best network left out; "
                f"it loses on {', '.join(lead.index[lead < -0.01]) or 'none'}"
            )
    if "walktrap" in frame.index.get_level_values("method"):
        small = frame.loc[by_method["ari", "walktrap"].dropna().index]
        show("Mean over the networks that Walktrap ran on", small.groupby("method").mean())


def draw(tables: dict[str, pd.DataFrame], path: Path) -> None:
    """Accuracy against time: a panel for the real networks, and one for each large LFR graph."""
    from matplotlib.figure import Figure

    panels = {}
    if "labelled" in tables:
        means = tables["labelled"].drop(index="walktrap", level="method", errors="ignore")
        panels["Real networks, mean"] = means.groupby("method").mean()
    if "lfr" in tables:
        graphs = tables["lfr"].index.unique("graph")
        size = graphs[-1].split(",")[0] + ","
        largest = [name for name in graphs if name.startswith(size)]
        for name in dict.fromkeys([largest[len(largest) // 3], largest[-1]]):
            panels[f"LFR, {name}"] = tables["lfr"].loc[name]
    figure = Figure(figsize=(3.6 * len(panels), 3.3), layout="constrained")
    all_axes = figure.subplots(1, len(panels), squeeze=False)[0]
    for axes, (title, frame) in zip(all_axes, panels.items(), strict=True):
        for method, row in frame.iterrows():
            colour = "#D55E00" if method == "nested" else "#0072B2"
            axes.plot(row["s"], row["ari"], "o", color=colour)
            axes.annotate(method, (row["s"], row["ari"]), (5, 4), textcoords="offset points")
        axes.set(title=title, xscale="log", xlabel="seconds", ylabel="ARI, k not given")
        axes.margins(0.3, 0.15)
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labelled", type=Path)
    parser.add_argument("--largest-component", action="store_true")
    parser.add_argument("--nodes", type=int, nargs="*", default=[1000, 10_000, 100_000])
    parser.add_argument("--mu", type=float, nargs="+", default=[0.3, 0.6])
    parser.add_argument("--generator", choices=["networkit", "coterie"], default="networkit")
    parser.add_argument("--methods", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    parser.add_argument("--seeds", type=int, default=3, help="on the labelled networks")
    parser.add_argument("--figure", type=Path)
    options = parser.parse_args()

    for method in options.methods:
        answer(method, lfr(1000, 0.5)[0])
    for n in (20_000, 250_000):  # large and huge graphs have kernels of their own
        answer("nested", lfr(n, 0.6)[0])
    tables = {}
    if options.labelled:
        cases = list(networks_in(options.labelled))
        held_out = [case.name for case in halves(cases)["held out"]]
        if options.largest_component:
            cases = map(largest_component, cases)
        tables["labelled"] = table(cases, options.methods, options.seeds)
        show("Labelled networks", tables["labelled"])
        for title, names in (("All", slice(None)), ("Held out", held_out)):
            print(f"\n{title}")
            show_means(tables["labelled"].loc[names])
    if options.nodes:
        cases = (
            (f"n = {n}, mu = {mu}", *lfr(n, mu, options.generator))
            for n in options.nodes
            for mu in options.mu
        )
        tables["lfr"] = table(cases, options.methods, 1)
        show("LFR", tables["lfr"])
    if options.figure:
        draw(tables, options.figure)


if __name__ == "__main__":
    main()
