from collections import Counter
from functools import partial

import pytest

import coterie as ct
from coterie.core.spelling import spelled_as_flags
from coterie.study.graph_files import from_files
from coterie.study.jobs import seed_of
from coterie.study.method_settings import method_settings
from coterie.study.specification import Study

SBM = [{"generator": "sbm"}]


def names(entries):
    return [setting.name for setting in method_settings(entries, False, 1)]


def test_grids_of_methods():
    assert names([{"method": "mcl", "inflation": [1.5, 2]}, "mcl(inflation=[2, 3])"]) == [
        f"mcl(inflation={value})" for value in (1.5, 2, 3)
    ]
    table = {"method": "spectral(k_step(steps=[1, 2]))", "linkage": "genie", "gini": 0.1, "k": 3}
    assert names([table]) == [
        f"spectral(k_step(steps={steps}))+genie(gini=0.1), k=3" for steps in (1, 2)
    ]
    assert names(["kmeans(k=[2, 3])"]) == ["kmeans(k=2)", "kmeans(k=3)"]
    assert names("all") == [method.name for method in ct.methods() if not method.extra]


def test_seeds_are_the_same_in_every_release():
    assert seed_of(1, "ring.csv", "leiden", 0) == 671173256


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"sede": 1}, "Did you mean seed"),
        ({"seed": -1}, "at least 0"),
        ({"time_limit": "long"}, "must be a number"),
        ({"methods": []}, "no methods"),
        ({"methods": ["lieden"]}, "leiden"),
        ({"methods": [3]}, "is text"),
        ({"methods": [{"inflation": 2}]}, "needs a method"),
        ({"methods": [{"method": "mcl", "inflation": []}]}, "empty list"),
        ({"methods": [{"method": "mcl(inflation=2)", "inflation": 3}]}, "twice"),
        ({"methods": ["mcl(inflation=[2, -1])"]}, "inflation of mcl"),
        ({"methods": ["louvain(k=3)"]}, "chooses the number"),
        ({"methods": ["kmeans", {"method": "kmeans", "true_k": True}]}, "with and without"),
        ({"graphs": []}, "needs a"),
        ({"graphs": [{"file": "a.csv"}]}, "either files or a generator; one has file."),
        ({"Methods": "leiden"}, "methods is given twice"),
        ({"graphs": [{"files": "a.csv", "seed": 3}]}, "seed is for the whole study"),
        ({"graphs": [{"generator": "lfr", "time_limit": 3}]}, "time_limit is for the whole"),
        ({"graphs": [{"files": "a.csv", "header": "no"}]}, "header of a study must be"),
        ({"graphs": [{"generator": "lfr", "repeat": 3}]}, "Did you mean repeats"),
        ({"graphs": [{"generator": "sbm", "size": [5, 5]}]}, "Did you mean sizes"),
        ({"graphs": [{"generator": "lrf"}]}, "lfr"),
        ({"graphs": [{"generator": "lfr", "mu": [0.1, 2]}]}, "mu of lfr"),
        ({"graphs": [{"generator": "lfr", "repeats": 0}]}, "repeats"),
        ({"graphs": [{"generator": "lfr", "n": range(999), "mu": [0] * 999}]}, "998,001 points"),
        ({"graphs": [{"files": "*.gml"}]}, "No file matches"),
        ({"graphs": [{"files": 7}]}, "as text"),
        ({"graphs": [{"files": "a.csv", "truth": "{stem}.txt"}]}, "No file is at truth"),
        ({"graphs": [{"files": "a.csv", "wieght": False}]}, "Did you mean weight"),
    ],
)
def test_a_mistake_is_refused_before_any_work(change, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("a,b\n")
    with pytest.raises(ct.CoterieError, match=words):
        ct.study.run({"methods": "louvain", "graphs": SBM} | change, "a.sqlite")
    assert not (tmp_path / "a.sqlite").exists()


def test_letter_case_and_a_byte_order_mark_change_nothing(tmp_path):
    text = (
        'seed = 2\r\nmethods = ["all", {method = "kmeans", k = 3}]\r\n'
        '[[graphs]]\r\ngenerator = "lfr"\r\nn = [50, 60]\r\nrepeats = 2\r\ntrials = 2\r\n'
    )
    studies = []
    for saved in (text.encode(), text.upper().encode("utf-8-sig")):
        (tmp_path / "study.toml").write_bytes(saved)
        (section,) = Study.load(tmp_path / "study.toml").sections
        studies.append((section.methods, [source.digest for source in section.sources()]))
    assert studies[0] == studies[1] and len(studies[0][1]) == 4


def test_another_encoding_is_refused_with_the_cure(tmp_path):
    (tmp_path / "study.toml").write_text('methods = "louvain"', "utf-16")
    with pytest.raises(ct.CoterieError, match="saved as UTF-8"):
        Study.load(tmp_path / "study.toml")


def test_paths_start_from_the_file_and_truths_are_no_graphs(tmp_path):
    (folder := tmp_path / "nets [1]").mkdir()
    for name in ("a.edges.tsv", "b.edges.tsv", "c.edges.tsv", "README.md", "index.tsv"):
        (folder / name).write_text("x\ty\ny\tz\n")
    (folder / "a.groups.tsv").write_text("x\t1\ny\t1\nz\t2\n")
    (tmp_path / "study.toml").write_text(
        'methods = "louvain"\n[[graphs]]\nfiles = "nets [1]"\nexclude = "c.*"\n'
        'truth = "nets [1]/{name}.groups.tsv"'
    )
    first, second = Study.load(tmp_path / "study.toml").sections[0].sources()
    assert (first.name, second.name) == ("nets [1]/a.edges.tsv", "nets [1]/b.edges.tsv")
    assert (first.make()[1].communities, second.make()[1]) == ([["x", "y"], ["z"]], None)


def sizes(document):
    return [(len(list(s.sources())), len(s.methods)) for s in Study.of(document).sections]


def recipes(document):
    lists = (table["objects"] for table in document["graphs"])
    return [recipe for each in lists if isinstance(each, list) for recipe in each]


def test_the_built_in_studies_have_the_papers_sizes():
    assert sizes(ct.study.brzozowski2023()) == [(1, 15), (2880, (18 + 18 + 16) * 7 + 6), (0, 15)]
    methods = len(names("all")) + 1 + 5
    assert sizes(ct.study.coscia2019()) == [(96, 2 * methods), (864, methods)]


@pytest.mark.parametrize(
    ("study", "grid"),
    [
        (ct.study.brzozowski2023, ct.generators.brzozowski_grid),
        (ct.study.coscia2019, partial(ct.generators.coscia_grid, seed=2019)),
    ],
)
def test_the_quick_size_is_the_start_of_the_full_one_and_has_every_setting(study, grid):
    quick, full = recipes(study(quick=True)), recipes(study())
    assert quick == full[: len(quick)]
    assert sorted(map(str, full)) == sorted(map(str, grid()))
    assert sorted(map(str, quick)) == sorted(map(str, grid(repeats=1)))


def test_a_sample_of_block_models_is_balanced():
    sample = [recipe.settings for recipe in recipes(ct.study.brzozowski2023(sample=72))]
    assert set(Counter((each["p_in"], each["p_out"]) for each in sample).values()) == {3}
    assert set(Counter((each["n"], each["k"]) for each in sample).values()) == {6}


def test_advice_on_reading_a_file_names_the_keys_of_a_specification(tmp_path):
    (tmp_path / "ties.csv").write_text("a,b,1\nb,c,\n")
    (source,) = from_files(tmp_path, "ties.csv")
    with spelled_as_flags(), pytest.raises(ct.CoterieError, match="weight=False"):
        source.make()


def test_a_study_sets_the_criterion_and_distance_that_its_methods_leave_open():
    listed = ["gce", "gce(criterion=description_length)", "leiden", "hope+ward", "ppmi+ward"]
    found = method_settings(listed, False, 1, criterion="modularity", distance="manhattan")
    assert [setting.name for setting in found] == names(listed)
    assert [setting.method for setting in found] == [
        "gce(criterion='modularity')",
        "gce(criterion='description_length')",
        "leiden",
        "hope(distance='manhattan')+ward",
        "ppmi+ward",
    ]


def test_the_papers_keep_their_own_criterion_and_distance():
    def methods(study):
        return {each.name: each.method for s in Study.of(study).sections for each in s.methods}

    assert methods(ct.study.coscia2019(sample=1))["conga"] == "conga(criterion='modularity')"
    assert "euclidean" in methods(ct.study.brzozowski2023(sample=1))["hope(dim=6)+ward"]
