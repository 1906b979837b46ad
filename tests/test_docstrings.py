"""Every example in a docstring runs as written, and every public name is documented in full."""

import doctest
import inspect
import re
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

import pytest
from matplotlib import pyplot

import coterie as ct
from coterie.core.component import Component

SOURCE = Path(ct.__file__).parent
REFERENCE = Path(__file__).parents[1] / "docs" / "api.md"
OPTIONAL = {"anndata": "anndata", "dngr": "jax", "sdne": "jax"}  # a word in an example: its need


def modules_with_examples():
    for path in sorted(SOURCE.rglob("*.py")):
        if ">>> " in path.read_text(encoding="utf-8"):
            parts = path.relative_to(SOURCE.parent).with_suffix("").parts
            yield ".".join(parts).removesuffix(".__init__")


def public_objects():
    """Each public function, class, method and property once, by its layer and its name."""
    listed = re.findall(r"^::: (\S+)", REFERENCE.read_text(encoding="utf-8"), re.MULTILINE)
    queue, found = [ct, import_module("coterie.testing"), *map(resolve_name, listed)], {}
    while queue:
        each = queue.pop()
        if inspect.ismodule(each):
            queue += [getattr(each, name) for name in each.__all__]
        elif isinstance(each, Component):
            found[f"{layer(each.function)}.{each.name}"] = each
        elif inspect.isfunction(each):
            found[f"{layer(each)}.{each.__name__}"] = each
        # Users call components. Their classes are only for declaring new ones.
        elif inspect.isclass(each) and not issubclass(each, Component):
            found |= {f"{layer(each)}.{each.__name__}": each, **dict(public_members(each))}
    return dict(sorted(found.items()))


def layer(definition):
    return definition.__module__.split(".")[1]


def public_members(cls):
    for base in cls.__mro__:
        if base.__module__.startswith("coterie."):
            for name, member in vars(base).items():
                is_code = inspect.isfunction(member := getattr(member, "__func__", member))
                if name[0] != "_" and (is_code or isinstance(member, property | cached_property)):
                    yield f"{layer(base)}.{base.__name__}.{name}", member


def section(docstring, title):
    match = re.search(rf"^{title}:\n((?: {{4}}.*\n|\n)+)", f"{docstring}\n", re.MULTILINE)
    return match[1] if match else ""


PUBLIC = public_objects()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One for all the examples, so that the study that they share runs only once."""
    return tmp_path_factory.mktemp("examples")


@pytest.mark.parametrize("name", list(modules_with_examples()))
def test_the_examples_run(name, folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setenv("COTERIE_THREADS", "1")
    pyplot.switch_backend("agg")
    module, runner = import_module(name), doctest.DocTestRunner(verbose=False)
    tests = doctest.DocTestFinder().find(module)
    # doctest does not look inside objects, such as declared components.
    for each in vars(module).values():
        if isinstance(each, Component) and each.function.__module__ == name:
            tests += doctest.DocTestFinder().find(each.function, module=module)
    source = "".join(example.source for test in tests for example in test.examples)
    for word, library in OPTIONAL.items():
        if word in source and not find_spec(library):
            pytest.skip(f"{library} is not installed")
    for test in tests:
        runner.run(test)
    pyplot.close("all")
    assert runner.tries and not runner.failures


def test_the_search_reaches_every_sort_of_public_name():
    assert {"api.detect", "metrics.ari", "linkages.ward", "core.Changes"} <= set(PUBLIC)
    assert {"core.Result.write", "core.Cover.of", "core.Graph.signed"} <= set(PUBLIC)


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_its_arguments_its_result_and_an_example(name):
    subject = PUBLIC[name]
    docstring = inspect.cleandoc(subject.__doc__ or "")
    assert docstring
    is_class = inspect.isclass(subject)
    is_error = is_class and issubclass(subject, Exception)
    if is_error or isinstance(subject, property | cached_property):
        return
    assert ">>> " in section(docstring, "Examples")
    if is_class:
        return
    documented = set(re.findall(r"^ {4}\**(\w+):", section(docstring, "Args"), re.MULTILINE))
    is_component = isinstance(subject, Component)
    signature = inspect.signature(subject.alone if is_component else subject)
    parameters = signature.parameters.keys() - {"self", "cls"}
    if is_component:
        parameters |= {*subject.parameters, *["device"] * subject.uses_gpu}
    assert documented == parameters
    if signature.return_annotation is not None:
        assert section(docstring, "(?:Returns|Yields)")
