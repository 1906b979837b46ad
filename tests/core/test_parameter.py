import numpy as np
import pytest

from coterie import CoterieError
from coterie.core.parameter import Parameter, validate_values

DECLARED = {
    "steps": Parameter(int, "", at_least=1, at_most=9),
    "share": Parameter(float, "", above=0, below=1),
    "scale": Parameter(float, ""),
    "distance": Parameter(str, "", choices=("cosine", "manhattan")),
    "exact": Parameter(bool, ""),
}


def test_values_take_their_declared_types_and_none_is_left_out():
    given = {"steps": np.int32(9), "scale": 2, "share": None, "distance": "cosine", "exact": False}
    values = validate_values("m", DECLARED, given)
    assert values == {"steps": 9, "scale": 2, "distance": "cosine", "exact": False}
    assert [type(value) for value in values.values()] == [int, float, str, bool]


@pytest.mark.parametrize(
    ("name", "values", "expectation"),
    [
        ("steps", [0, 10, 2.5, True, "2", 10**30], "a whole number, at least 1, at most 9"),
        ("share", [0, 1, [0.5]], "a number, above 0, below 1"),
        ("scale", [np.nan, np.inf, 1j], "a number"),
        ("distance", ["euclid", 1], "one of 'cosine', 'manhattan'"),
        ("exact", [1, "yes"], "True or False"),
    ],
)
def test_a_bad_value_is_told_what_is_expected(name, values, expectation):
    for value in values:
        with pytest.raises(CoterieError, match=f"{name} of m must be {expectation}, not"):
            validate_values("m", DECLARED, {name: value})


def test_a_wrong_name_gets_the_nearest():
    with pytest.raises(CoterieError, match="Did you mean steps"):
        validate_values("m", DECLARED, {"step": 1})
    with pytest.raises(CoterieError, match="There are none"):
        validate_values("m", {}, {"step": 1})
