import json
import subprocess
import sys
from pathlib import Path

import pytest

import coterie as ct
from coterie.asn.method_map import SHIPPED
from coterie.asn.observations import Profile
from tests.asn.studies import CLANS, SECONDS


def test_alternatives_are_the_rest_of_the_clan_closest_first(results, analysis):
    listed = ct.alternatives("spinglass", study=results)
    assert listed == ct.alternatives(" SpinGlass", study=analysis.map)
    assert {each.method for each in listed} == set(CLANS[0]) - {"spinglass"}
    assert listed[0].method == "leiden"  # the only one without noise of its own
    pairs = analysis.tables["pairs"].set_index(["source", "target"])
    for each in listed:
        pair = pairs.loc[tuple(sorted((each.method, "spinglass")))]
        assert (each.agreement, each.weight) == (round(pair.agreement, 3), pair.weight)
        ratio = SECONDS[each.method] / SECONDS["spinglass"]
        assert each.relative_time == pytest.approx(ratio, rel=0.01)


def test_filters_apply_before_the_count(analysis):
    def names(**options):
        return {each.method for each in ct.alternatives("spinglass", study=analysis.map, **options)}

    assert names(faster=True) == {"leiden", "louvain"}
    assert len(names(overlapping=True, count=2)) == 2
    assert names(overlapping=True) < set(CLANS[2])
    assert names(overlapping=True, faster=True) == set()


def test_a_map_comes_back_from_its_json(analysis, tmp_path):
    (tmp_path / "map.json").write_text(analysis.map.to_json())
    assert ct.asn.load_map(tmp_path) == ct.asn.load_map(tmp_path / "map.json") == analysis.map


def test_a_map_of_version_1_opens_and_warns_of_noise():
    """version_1.json was written by the first release. It is never to be made anew."""
    path = Path(__file__).with_name("version_1.json")
    found, stored = ct.asn.load_map(path), json.loads(path.read_text("utf-8"))
    added = {"format_version": 2, "timed_out": [], "notes": []}
    assert stored["format_version"] == 1 and json.loads(found.to_json()) == stored | added
    assert "may be noise" in " ".join(found.warnings)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format_version": 3}, "Upgrade"),
        ({"nodes": []}, "damaged"),
        ({"panel": "leiden"}, "damaged"),
        ({"delta": "high"}, "damaged"),
        ({"sample": None}, "damaged"),
        ({"format": "another"}, "not a map"),
    ],
)
def test_a_changed_map_is_refused(analysis, tmp_path, change, words):
    (tmp_path / "map.json").write_text(json.dumps(json.loads(analysis.map.to_json()) | change))
    with pytest.raises(ct.CoterieError, match=words):
        ct.asn.load_map(tmp_path)


@pytest.mark.parametrize("content", [b"", b"a,b\n", b'{"a": 1}', b"{\xff", b"SQLite format 3\0?"])
def test_another_file_is_refused(tmp_path, content):
    (tmp_path / "other").write_bytes(content)
    with pytest.raises(ct.CoterieError, match="Name a"):
        ct.alternatives("leiden", study=tmp_path / "other")


def test_mistakes_name_the_cure():
    with pytest.raises(ct.CoterieError, match="Did you mean spinglass"):
        ct.alternatives("spinglas")
    with pytest.raises(ct.CoterieError, match=r"It has mcl\."):
        ct.alternatives("mcl(inflation=2)")
    with pytest.raises(ct.CoterieError, match="is text"):
        ct.alternatives(3)
    with pytest.raises(ct.CoterieError, match="at least 1"):
        ct.alternatives("leiden", count=0)


def test_the_shipped_map_is_small_and_speaks_of_methods_that_exist():
    shipped = ct.asn.load_map()
    assert SHIPPED.stat().st_size < 150_000
    assert SHIPPED.read_text("utf-8") == shipped.to_json()
    for node in shipped.nodes:
        assert node.traits == Profile.of(node.method).traits, "rebuild the shipped map"
        assert len(ct.alternatives(node.method, study=shipped)) == 5
    assert all(set(group.methods) & set(shipped.panel) for group in shipped.groups)


def test_spinglass_is_like_other_maximisers_of_modularity():
    listed = ct.alternatives("spinglass", faster=True)
    assert {"leiden", "louvain"} <= {each.method for each in listed}
    assert all(each.relative_time < 1 and each.agreement > 0.8 for each in listed)


def test_the_command_imports_no_numerical_library():
    code = (
        "import sys; from coterie.cli import main; main(['alternatives', 'spinglass', '--json']);"
        "sys.exit('numpy' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert [each["method"] for each in json.loads(done.stdout)] == [
        each.method for each in ct.alternatives("spinglass")
    ]
