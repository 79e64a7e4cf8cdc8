"""Write schemas/*.schema.json from the types of the JSON results.

python scripts/write_schemas.py [FOLDER]
"""

import json
import sys
import typing
from pathlib import Path
from pkgutil import resolve_name

import typing_extensions
from pydantic import ConfigDict, RootModel
from pydantic.json_schema import GenerateJsonSchema

from foafrec.report.terminal import SCHEMA_VERSION

RESULTS = {
    "assess": "explain:ExplanationJson",
    "block": "blocks:BlocksJson",
    "changes": "changes:ChangesJson",
    "crawl": "crawl:SummaryJson",
    "experts": "experts:ExpertsJson",
    "explain": "explain:CombinedJson",
    "import": "tables:ImportJson",
    "keys": "keys:KeysJson",
    "query": "query:AnswerWithOneResultJson",
    "seeds": "seeds:SeedsJson",
    "seeds prune": "seeds:PrunedJson",
    "show": "show:ShowJson",
    "status": "status:StatusJson",
    "subjects": "subjects:SubjectsJson",
    "subjects add": "subjects:LoadedJson",
    "subjects show": "subjects:ProfileJson",
    "subjects sources": "subjects:VocabulariesJson",
    "verify": "verify:VerificationJson",
    "weigh": "weigh:AnalysisJson",
}
"""Each command, with the module in `foafrec.report` and the type of its result."""


class WithoutFieldTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema):
        return False


def schema_of(command, result):
    class Result(RootModel[result]):
        model_config = ConfigDict(use_attribute_docstrings=True)

    schema = Result.model_json_schema(schema_generator=WithoutFieldTitles)
    root = schema["$defs"].pop(schema.pop("$ref").rpartition("/")[2])
    root["properties"] = {"schema": {"const": SCHEMA_VERSION}, **root["properties"]}
    root["required"] = ["schema", *root["required"]]
    return {
        "$schema": WithoutFieldTitles.schema_dialect,
        **root,
        **schema,
        "title": f"foafrec {command} --json",
    }


def main(folder=Path(__file__).parents[1] / "schemas"):
    # On Python 3.11 pydantic takes only the backport, which the command would be slower to import.
    typing.TypedDict = typing_extensions.TypedDict
    for command, name in RESULTS.items():
        schema = schema_of(command, resolve_name(f"foafrec.report.{name}"))
        path = Path(folder, f"{command.replace(' ', '-')}.schema.json")
        path.write_text(json.dumps(schema, indent=2) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
