"""Find methods: a built-in one is the file of its name in a family's folder."""

import re
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import iter_modules
from unicodedata import combining, normalize

from coterie.core.errors import MethodError
from coterie.core.method import Method

FAMILIES = ("overlapping", "spreading", "objectives", "neighbourhoods", "inference", "neural")
ENTRY_POINT_GROUP = "coterie.methods"
FILLERS = {"a", "al", "algorithm", "and", "et", "method", "of", "s", "the"}


def methods() -> list[Method]:
    """The catalogue.

    Returns:
        Each method's declaration: the default first, each family in turn, and then any plug-ins.

    Examples:
        >>> import coterie as ct
        >>> "walktrap" in [method.name for method in ct.methods() if method.hierarchical]
        True
    """
    return [find_method(name) for name in _names()]


def all_names() -> list[str]:
    """What "all" stands for: the methods that need no extra, and so are the same everywhere."""
    return [method.name for method in methods() if not method.extra]


def find_method(name: str) -> Method:
    if name in _built_in():
        module = import_module(_built_in()[name])
        if not isinstance(method := getattr(module, name, None), Method):
            raise MethodError(
                f"{module.__name__} must hold an @algorithm named {name}. If the file only holds "
                "helpers, start its name with an underscore."
            )
        return method
    for entry in entry_points(group=ENTRY_POINT_GROUP, name=name):
        method = entry.load()
        if not isinstance(method, Method) or method.name != name:
            raise MethodError(f"The plug-in {entry.value} must be an @algorithm named {name}.")
        return method
    from coterie.algorithms.pipelines import advice_on

    advice = advice_on(name, _names(), [method.name for method in methods_matching(name)])
    raise MethodError(f"There is no method {name!r}. {advice}")


def methods_matching(words: str) -> list[Method]:
    """The built-in methods whose titles or authors have all these words, such as "girvan_newman".

    A method that goes by those words comes first, then one by those authors, then any other.
    """
    wanted, found = _words(words), []
    for name in _built_in():
        method = find_method(name)
        title, colon, _ = method.summary.partition(":")
        authors = _words(method.citation.partition("(")[0])
        known_as = _words(f"{name} {title if colon else ''}")
        if wanted and wanted <= known_as | authors | _words(method.summary):
            found.append((not wanted <= known_as, not wanted <= authors, len(authors), method))
    return [method for *_, method in sorted(found, key=lambda entry: entry[:3])]


def _words(text: str) -> set[str]:
    """In lower case and without accents, as names are typed."""
    bare = "".join(each for each in normalize("NFKD", text.lower()) if not combining(each))
    return set(re.findall(r"[a-z0-9]+", bare)) - FILLERS


def _names() -> list[str]:
    plug_ins = sorted(entry.name for entry in entry_points(group=ENTRY_POINT_GROUP))
    return list(dict.fromkeys([*_built_in(), *plug_ins]))


@cache
def _built_in() -> dict[str, str]:
    """The module of each built-in method, found without importing any."""
    modules = {"nested": f"{__package__}.nested"}
    for family in FAMILIES:
        for module in iter_modules([str(Path(__file__).parent / family)]):
            if module.name in modules:
                raise MethodError(f"{family}/{module.name}.py has the name of another method.")
            if not module.name.startswith("_"):
                modules[module.name] = f"{__package__}.{family}.{module.name}"
    return modules
