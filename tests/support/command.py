"""Running the real command line, and checking its JSON against the published schemas."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import jsonschema
from click.testing import CliRunner

from foafrec.cli import main

ROOT = Path(__file__).parents[2]


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def checked(self, schema):
        """The JSON, once it has passed `schemas/SCHEMA.schema.json`."""
        validator(schema).validate(self.json)
        return self.json


@cache
def validator(name):
    schema = json.loads((ROOT / "schemas" / f"{name}.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def run(*arguments, code=0, stdin=None):
    """Run a command, which must exit with `code` (None: any)."""
    result = CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert code in (None, result.exit_code), f"exit {result.exit_code}: {result.output}"
    return Outcome(result.exit_code, result.stdout, result.stderr)
