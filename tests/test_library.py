"""Each package exports the names that docs/library.md lists for it."""

import re
from importlib import import_module

import pytest

from tests.support.command import ROOT

ROWS = dict(re.findall(r"^\| `(foafrec[\w.]*)` \|([^|]*)\|", (ROOT / "docs/library.md").read_text(), re.M))


@pytest.mark.parametrize("name", ROWS)
def test_what_is_listed_can_be_imported(name):
    module, listed = import_module(name), set(re.findall(r"`(\w+)`", ROWS[name]))
    assert listed
    assert all(callable(getattr(module, each)) for each in listed)


@pytest.mark.parametrize("package", ["subjects", "publish", "exchange", "weigh", "report.page"])
def test_nothing_else_is_exported(package):
    name = f"foafrec.{package}"
    assert set(import_module(name).__all__) == set(re.findall(r"`(\w+)`", ROWS[name]))
