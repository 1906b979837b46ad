import pytest

from coterie.report.display_names import short_method_names

VARIANTS = [
    f"laplacian_eigenmaps(dim={dim})+{linkage}" for dim in (8, 16) for linkage in ("ward", "single")
]


@pytest.mark.parametrize("width", [14, 28])
def test_variants_keep_what_tells_them_apart(width):
    for whole, short in zip(VARIANTS, short_method_names(VARIANTS, width), strict=True):
        values, _, linkage = whole.removeprefix("laplacian_eigenmaps").partition("+")
        assert short.startswith("lapl") and f"{values}+{linkage[:4]}" in short
        assert len(short) <= max(width, 19)


def test_names_that_differ_inside_a_word_stay_whole():
    methods = ["graph_factorisation_first", "graph_factorisation_second", "leiden"]
    assert short_method_names(methods, 14) == methods
