import json


def test_words_that_fit_one_method_describe_it(coterie):
    status, out, _ = coterie("methods SLPA")
    assert status == 0 and out.startswith("ganxis:") and "threshold" in out


def test_words_that_fit_several_list_them(coterie):
    found = [entry["name"] for entry in json.loads(coterie("methods Girvan-Newman --json").out)]
    assert found == ["edgebetween", "currentflow", "conga"]
    assert set(found) <= set(coterie(["methods", "Newman and Girvan"]).out.split())


def test_words_that_fit_none_are_a_mistake(coterie):
    for words in ("lieden", "and", "+"):
        status, _, err = coterie(["methods", words])
        assert status == 2 and "There is no method" in err
