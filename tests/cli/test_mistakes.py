import re
import shlex
from pathlib import Path

import pytest

import coterie as ct
from coterie import api


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("detect absent.csv -o old.csv", "absent.csv"),
        ("detect empty.csv -o old.csv", "empty.csv"),
        ("detect infinite.csv -o old.csv", "inf"),
        ("detect ring.csv -k 21 -o old.csv", "from 1 to 20"),
        ("detect ring.csv -k 0 -o old.csv", "from 1 to 20"),
        ("detect ring.csv -k two", "'-k'"),
        ("detect ring.csv --sed 1", "--seed"),
        ("detect", "FILE"),
        ("detec", "Did you mean 'detect'"),
        ("detect ring.csv -m leidn -o old.csv", "Did you mean leiden"),
        ("cut ring.csv -k 2 -o old.csv", "not a saved tree"),
        ("methods leidn", "Did you mean leiden"),
        ("methods --trait overlaping", "Did you mean overlapping"),
        ("generate sbm --sizes a,b -o old.csv", "--sizes"),
        ("generate lfr --mu 2 -o old.csv", "mu"),
    ],
)
def test_a_mistake_gets_one_line_and_spoils_nothing(coterie, command, cause):
    files = {"old.csv": "old", "empty.csv": "", "infinite.csv": "a,b,1\nb,c,inf\n"}
    for name, text in files.items():
        Path(name).write_text(text)
    status, out, err = coterie(command)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert Path("old.csv").read_text() == "old"
    assert {path.name for path in Path().iterdir()} == {*files, "ring.csv"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o ring.csv", "also an input"),
        ("--save ./ring.csv", "also an input"),
        ("--truth truth.csv -o truth.csv", "also an input"),
        ("-o a.csv --save a.csv", "also another output"),
        ("-o - --save -", "Only one output"),
        ("-o none/a.csv", "no folder"),
        ("-o a.doc", "Cannot write the format"),
        ("-o a.nwk -m louvain", "needs a tree"),
        ("--save tree -m louvain", "needs a tree"),
        ("--confidence -m louvain", "no confidence"),
        ("--truth absent.csv", "absent.csv"),
        ("--sheet 1", "--sheet does not apply"),
    ],
)
def test_these_are_refused_before_the_work(coterie, monkeypatch, options, cause):
    monkeypatch.setattr(api, "solve", lambda *_, **__: pytest.fail("the work began"))
    status, _, err = coterie(f"detect ring.csv {options}")
    assert status == 2 and cause in err


@pytest.mark.parametrize(("failure", "status"), [(KeyboardInterrupt, 130), (OSError, 2)])
def test_no_file_is_replaced_unless_all_can_be(coterie, monkeypatch, failure, status):
    def fail(*_):
        raise failure

    Path("old.csv").write_text("old")
    monkeypatch.setattr("coterie.io.tree_file.write_tree", fail)
    assert coterie("detect ring.csv -o old.csv --save tree").status == status
    assert Path("old.csv").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["old.csv", "ring.csv"]


def test_a_part_of_the_input_is_not_overwritten(coterie):
    for given in (".", "r*.csv"):
        assert "also an input" in coterie(f"detect {given} -o ring.csv").err


def test_a_command_advises_flags_that_work_and_python_keywords(coterie):
    Path("ties.csv").write_text("ego,alter,is friend,is kin\na,b,1,0\nb,c,0,0\na,c,1,1\n")
    flags = re.search("Pass (.*?) or", coterie("info ties.csv").err)[1]
    assert flags == "--weight 'is friend'"
    assert "2 edges" in coterie(["info", "ties.csv", *shlex.split(flags)]).out
    with pytest.raises(ct.CoterieError, match="Pass weight='is friend' or"):
        ct.read("ties.csv")


def test_a_saved_tree_is_not_asked_for_what_it_lacks(coterie):
    coterie("detect ring.csv --save tree")
    assert "Save it again" in coterie("cut tree --confidence").err
    assert "coterie cut" in coterie("detect tree").err
