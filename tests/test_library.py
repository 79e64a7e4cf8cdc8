"""docs/library.md gives the signatures and result fields that the code has.

The page is the only list. To document something, add a row under its module's heading:

- in a "Call" table, `name(parameters)`, with defaults and without annotations;
- in a "Result" table, `call()` or `call().field.field`, and then the fields in backticks.

A closing `...` in either says that the rest is not public.
"""

import dataclasses
import inspect
import re
import sys
from collections import defaultdict
from functools import reduce
from importlib import import_module
from typing import ForwardRef, get_args

import pytest

from tests.support.command import ROOT


def rows(heading):
    """For each entry in the tables with that first heading: its module, itself, and the cell beside it."""
    page = (ROOT / "docs/library.md").read_text(encoding="utf-8")
    return [
        pytest.param(module, entry, beside, id=entry.partition("(")[0] if heading == "Call" else entry)
        for module, section in re.findall(r"^## `([\w.]+)`\n(.*?)(?=^## |\Z)", page, re.M | re.S)
        for table in re.findall(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", section, re.M)
        for entries, beside in re.findall(r"^\| (.*?) \| (.*) \|$", table, re.M)
        for entry in re.findall(r"`(.+?)`", entries)
    ]


CALLS, RESULTS = rows("Call"), rows("Result")


def find(module, name):
    return reduce(getattr, name.split("."), import_module(module))


def record_in(annotation, owner):
    """The named tuple or dataclass that an annotation holds, also inside a list, mapping or union."""
    if isinstance(annotation, ForwardRef):
        annotation = annotation.__forward_arg__
    if isinstance(annotation, str):
        names = vars(sys.modules[owner.__module__])
        candidates = [names.get(name) for name in re.findall(r"\w+", annotation)]
    else:
        candidates = get_args(annotation)
    if hasattr(annotation, "_fields") or dataclasses.is_dataclass(annotation):
        return annotation
    return next(filter(None, (record_in(each, owner) for each in candidates)), None)


def result_of(call):
    return call if inspect.isclass(call) else record_in(inspect.signature(call).return_annotation, call)


def annotations_of(record):
    return {name: kind for base in record.__mro__ for name, kind in inspect.get_annotations(base).items()}


def record_at(module, path):
    call, *fields = path.replace("()", "").split(".")
    record = result_of(find(module, call))
    for field in fields:
        record = record_in(annotations_of(record)[field], record)
    return record


def parameters(call):
    found = inspect.signature(call).parameters.values()
    return [(each.name, each.kind, each.default) for each in found if each.name != "self"]


@pytest.mark.parametrize(("module", "entry", "purpose"), CALLS)
def test_the_signature_is_as_documented(module, entry, purpose):
    name, bracket, listed = entry.removesuffix(")").partition("(")
    call = find(module, name)
    if not bracket:
        assert issubclass(call, Exception)
        return
    documented = parameters(eval(f"lambda {listed.removesuffix('...')}: None"))
    actual = parameters(call)
    assert documented == (actual[: len(documented)] if listed.endswith("...") else actual)


@pytest.mark.parametrize(("module", "path", "listed"), RESULTS)
def test_the_fields_are_as_documented(module, path, listed):
    record = record_at(module, path)
    properties = {name for name, _ in inspect.getmembers(record, lambda each: isinstance(each, property))}
    actual = {name for name in annotations_of(record).keys() | properties if not name.startswith("_")}
    documented = set(re.findall(r"`(\w+)`", listed))
    assert documented == (actual & documented if listed.endswith("...") else actual)


def test_every_record_that_a_function_returns_is_documented():
    documented = {record_at(*row.values[:2]) for row in RESULTS}
    for module, entry, _ in (row.values for row in CALLS):
        call = find(module, entry.partition("(")[0])
        if inspect.isfunction(call):
            assert result_of(call) in {*documented, None}, entry


@pytest.mark.parametrize("package", ["subjects", "publish", "exchange", "weigh", "report.page"])
def test_nothing_else_is_exported(package):
    documented = defaultdict(set)
    for module, entry, _ in (row.values for row in CALLS):
        documented[module].add(re.match(r"\w+", entry)[0])
    assert set(import_module(f"foafrec.{package}").__all__) == documented[f"foafrec.{package}"]
