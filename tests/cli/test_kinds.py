import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

GROUPS = np.arange(22) // 5 % 4  # of the ring's nodes, and of two more


def test_overlap_may_be_written_in_the_method_as_on_the_map(coterie):
    written = coterie("detect karate -m louvain(overlap=True) -o -").out
    assert written.startswith("node,community,strength")
    assert written == coterie("detect karate -m louvain --overlap -o -").out


def test_points_are_saved_cut_and_drawn(coterie):
    values = 9 * np.eye(3)[np.arange(90) % 3] + np.random.default_rng(0).normal(size=(90, 3))
    pd.DataFrame(values, columns=[*"xyz"]).rename(index="p{}".format).to_csv("points.csv")
    command = "detect points.csv --format points --neighbours 9 --metric manhattan"
    found = coterie(f"{command} --save tree --report page.html")
    assert "its 9 nearest (manhattan)" in found.out and "3 communities" in found.out
    assert "9 nearest" in Path("page.html").read_text(encoding="utf-8")
    overlaps = coterie("cut tree -k 5 --overlap -o - --report cover.html").out
    assert overlaps.startswith("node,community,strength\np0,")
    assert "The structure is real" in Path("cover.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("option", ["--nodes people.csv --features x,y", "--features people.csv"])
def test_features_place_a_node_that_has_no_edges(coterie, option):
    table = pd.DataFrame({"x": GROUPS % 2, "y": GROUPS // 2}).rename(index="n{}".format)
    table.to_csv("people.csv", index_label="node")
    assert json.loads(coterie("detect ring.csv --nodes people.csv --json").out)["k"] == 6
    assert coterie(f"detect ring.csv {option} -o out.csv --report page.html").status == 0
    found = pd.read_csv("out.csv", index_col="node")["community"]
    assert found["n20"] == found["n21"] == found["n0"] and found.nunique() == 4


def test_an_array_of_features_goes_by_the_nodes_numbers(coterie):
    np.save("rows.npy", np.eye(4)[GROUPS])
    assert "the graph has 'n0'" in coterie("detect ring.csv --features rows.npy").err
    header, *rows = Path("ring.csv").read_text().replace("n", "").splitlines()
    Path("numbered.csv").write_text("\n".join([header, *rows[::-1]]))
    assert coterie("detect numbered.csv --features rows.npy -o out.csv").status == 0
    found = pd.read_csv("out.csv", index_col="node")["community"]
    assert found[20] == found[0] and found.nunique() == 4
    assert "takes no features" in coterie("detect ring.csv -m louvain --features rows.npy").err


def test_the_summary_says_what_the_graph_holds(coterie):
    Path("ties.csv").write_text("from,to,sign,tie\na,b,+,x\nb,a,+,x\nb,c,-,y\nc,d,+,y\n")
    plain = coterie("detect ties.csv --layer-column tie").out
    assert "1 pair listed both ways" in plain and "--directed" in plain
    assert "repeated" not in plain and "1 negative edge, 0 inside communities" in plain
    assert "y: 2 edges, modularity 0.000" in plain
    directed = coterie("detect ties.csv --directed -m louvain --overlap").out
    assert "directed, 4 arcs, 1 pair linked both ways" in directed
    assert "cannot use direction" in directed and "cannot use signs" in directed
    assert "from: 3 nodes, to: 4 nodes" in coterie("info ties.csv --format two-mode-edges").out
