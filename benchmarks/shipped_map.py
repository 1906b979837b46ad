"""Rebuild the map that ships in the package, for `coterie alternatives` and `coterie compare`.

python -m benchmarks.shipped_map CORPUS -o RESULTS.sqlite

It runs the study coscia2019, or what the results file still lacks of it, with those networks of
CORPUS/index.tsv that have up to 300 nodes.
"""

import argparse
from pathlib import Path

import pandas as pd

import coterie as ct
from coterie.asn.method_map import SHIPPED
from coterie.cli.long_work import progress_bars

MOST_NODES = 300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the results file")
    options = parser.parse_args()

    index = pd.read_csv(options.corpus / "index.tsv", sep="\t")
    real = [options.corpus / name for name in index["file"][index["nodes"] <= MOST_NODES]]
    twice = real[::10]  # random methods vary most on real graphs
    study = ct.study.coscia2019(real=[path for path in real if path not in twice])
    study["graphs"].append({"files": twice, "weight": False, "trials": 2})
    with progress_bars():
        status = ct.study.run(study, options.output)
        analysis = ct.asn.analyse(options.output)
        SHIPPED.write_text(analysis.map.to_json(), "utf-8", newline="\n")
    print(f"Jobs: {status.finished}, in {status.seconds:.0f} s of CPU")
    print(analysis.tables["failures"].to_csv(index=False), *analysis.notes, sep="\n")
    print(f"Wrote {analysis.map} to {SHIPPED}")


if __name__ == "__main__":
    main()
