"""A stage is no plain function, so the search for doctests does not find its docstring."""

import doctest

import pytest

from coterie.algorithms.pipelines import COMPONENTS

STAGES = [stage for stages in COMPONENTS.values() for stage in stages.values()]


@pytest.mark.parametrize("stage", STAGES, ids=str)
def test_a_stage_documents_its_call_and_its_example_runs(stage):
    arguments, _, rest = stage.__doc__.partition("\nArgs:")[2].partition("\nReturns:")
    assert all(f"\n    {name}: " in arguments for name in ("source", *stage.parameters))
    example = doctest.DocTestParser().get_doctest(rest, {}, stage.name, None, None)
    outcome = doctest.DocTestRunner().run(example)
    assert outcome.attempted and not outcome.failed
