"""The published JSON Schemas."""

import json
import subprocess
import sys

import pytest

from tests.support.command import ROOT, validator

RELEASED = json.loads((ROOT / "tests/fixtures/format-1/results.json").read_text())


def schemas_in(folder):
    return {path.name: json.loads(path.read_text()) for path in folder.glob("*.schema.json")}


def test_the_committed_schemas_are_current(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/write_schemas.py", tmp_path], check=True)
    assert schemas_in(ROOT / "schemas") == schemas_in(tmp_path), "Run `python scripts/write_schemas.py`."


@pytest.mark.parametrize("name", RELEASED)
def test_what_the_first_release_printed_still_validates(name):
    validator(name).validate(RELEASED[name])


@pytest.mark.parametrize("field", [{"belief": 1.5}, {"rank": 0}, {"name": None}])
def test_a_value_out_of_range_does_not_validate(field):
    ranking = RELEASED["experts"]
    assert not validator("experts").is_valid({**ranking, "experts": [ranking["experts"][0] | field]})
