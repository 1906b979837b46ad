"""The methods of a study, one for each point of their grids, with every name and value checked."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from coterie.algorithms.catalogue import all_names, find_method
from coterie.algorithms.pipelines import parse_pipeline
from coterie.core.errors import InputError, MethodError
from coterie.core.method import COMMUNITY_COUNT, Method
from coterie.core.notation import Stage, parse
from coterie.core.overlaps import OVERLAP
from coterie.core.parameter import validate_values
from coterie.study.jobs import Job, seed_of
from coterie.study.parameter_grid import as_list, grid

OWN_KEYS = ("method", "linkage", "true_k", "k")  # the others are a method's parameters
# A study may set these for all its methods. A file of version 1 was made with these values.
VERSION_1_DEFAULTS = {"criterion": "modularity", "distance": "euclidean"}


class MethodSetting(NamedTuple):
    """A method with one value for each parameter that the study gives, in one trial."""

    name: str  # in the results
    method: str  # in the notation, without k
    stem: str  # The seed depends on this first stage alone, so that pipelines can share it.
    k: int | None
    true_k: bool
    revision: int  # the method's
    implied: str  # the settings that decide its results, though its name does not show them
    trial: int = 0

    def job(self, study_seed: int, graph: str, n_groups: int | None, tag: Any) -> Job:
        seed = seed_of(study_seed, graph, self.stem, self.trial)
        return Job(self.method, seed, (n_groups or None) if self.true_k else self.k, tag)


def method_settings(
    entries: Any, true_k: bool, trials: int, **defaults: str
) -> tuple[MethodSetting, ...]:
    """`defaults` go to each method that has such a parameter and does not set it."""
    found: dict[str, MethodSetting] = {}
    for entry in as_list(entries):
        for setting in _expand_entry(entry, true_k, defaults):
            if found.setdefault(setting.name, setting) != setting:
                raise InputError(
                    f"{setting.name} is listed both with and without true_k. Keep one of them."
                )
    if not found:
        raise InputError('The study has no methods. Add a line such as methods = ["leiden"].')
    return tuple(each._replace(trial=trial) for trial in range(trials) for each in found.values())


def _expand_entry(entry: Any, true_k: bool, defaults: Mapping[str, str]) -> Iterator[MethodSetting]:
    given = entry if isinstance(entry, Mapping) else {"method": entry}
    table = {key.lower() if str(key).lower() in OWN_KEYS else key: given[key] for key in given}
    if "method" not in table:
        raise InputError('A table of methods needs a method, as in {method = "mcl", ...}.')
    for point in grid(table):
        text, linkage = point.pop("method"), point.pop("linkage", None)
        if not isinstance(own_true_k := point.pop("true_k", true_k), bool):
            raise InputError(f"true_k must be true or false, not {own_true_k!r}.")
        if not isinstance(text, str):
            raise InputError(f'A method of a study is text, such as "leiden", not {text!r}.')
        for name in all_names() if text.lower() == "all" else [text]:
            written = parse(name if linkage is None else f"{name}+{linkage}")
            for stages in product(*map(_stage_grid, written)):
                yield _method_setting(stages, point, own_true_k, defaults)


def _stage_grid(stage: Stage) -> Iterable[Stage]:
    """A list in the notation is a grid too, as in mcl(inflation=[1.5, 2])."""
    inners = product(*map(_stage_grid, stage.inner))
    return [Stage(stage.name, each, inner) for inner, each in product(inners, grid(stage.options))]


def _method_setting(
    stages: tuple[Stage, ...], values: dict[str, Any], true_k: bool, defaults: Mapping[str, str]
) -> MethodSetting:
    first = stages[0]
    pipeline = parse_pipeline(stages) if len(stages) > 1 or first.inner else None
    written = pipeline.settings if pipeline else first.options
    if twice := sorted(values.keys() & written.keys()):
        raise MethodError(f"{twice[0]} of {'+'.join(map(str, stages))} is given twice. Keep one.")
    values = {**values} if pipeline else {**written, **values}
    count = {"k": values.pop("k", None)}
    k = validate_values(first.name, {"k": COMMUNITY_COUNT}, count).get("k")
    if pipeline:
        pipeline = pipeline.configured(values)
        name, method = f"{pipeline}, k={k}" if k else str(pipeline), pipeline.as_method()
        is_open = "distance" in method.parameters and "distance" not in pipeline.settings
        extra, implied = _open_parameter(method, "distance", defaults) if is_open else ({}, "")
        text, stem = str(pipeline.configured(extra)), pipeline.route.source.name
        return MethodSetting(name, text, stem, k, true_k and not k, method.revision, implied)
    method = find_method(first.name)
    declared = dict(method.parameters)
    if "overlap" in values:
        declared.setdefault("overlap", OVERLAP)
    checked = validate_values(method.name, declared, values)
    if k and not method.takes_k:
        raise MethodError(f"{method.name} chooses the number of communities itself. Leave out k.")
    # Use plain numbers in the declared order, so that equal settings get the same name.
    plain = {
        name: values[name] if type(values[name]) is int else checked[name]
        for name in declared
        if name in checked
    }
    name = str(Stage(method.name, plain | count if k else plain))
    fixed = {*plain, "k"} if k else set(plain)
    is_open = (
        method.default_criterion != ""
        and "criterion" not in fixed
        and any(each.grid for key, each in method.parameters.items() if key not in fixed)
    )
    extra, implied = _open_parameter(method, "criterion", defaults) if is_open else ({}, "")
    text, true_k = str(Stage(method.name, plain | extra)), true_k and method.takes_k and not k
    return MethodSetting(name, text, method.name, k, true_k, method.revision, implied)


def _open_parameter(
    method: Method, key: str, defaults: Mapping[str, str]
) -> tuple[dict[str, str], str]:
    """The option to pass for a parameter that an entry leaves open, and its text in the file."""
    value = defaults.get(key, method.parameters[key].default)
    extra = {key: value} if value != method.parameters[key].default else {}
    return extra, "" if value == VERSION_1_DEFAULTS[key] else f"{key}={value}"
