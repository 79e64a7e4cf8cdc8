"""What a stranger installs."""

import ast
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions

from hatchling.builders.wheel import WheelBuilder

import foafrec as package
from tests.support.command import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def test_the_wheel_holds_every_file_that_is_not_code(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    beside_the_code = [x for x in (ROOT / "src").rglob("*.*") if x.suffix not in (".py", ".pyc")]
    wanted = {str(path.relative_to(ROOT / "src")) for path in beside_the_code}
    wanted |= {f"foafrec/schemas/{path.name}" for path in (ROOT / "schemas").iterdir()}
    assert "foafrec/py.typed" in wanted
    assert wanted <= set(zipfile.ZipFile(wheel).namelist())
    assert PROJECT["version"] == package.__version__


def test_the_dependencies_are_just_what_is_imported():
    imported = set()
    for path in (ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    providers = packages_distributions()
    used = {providers[name][0].lower() for name in imported - sys.stdlib_module_names - {"foafrec"}}
    declared = [*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["cluster"]]
    assert used == {re.match(r"[\w-]+(?=>=)", requirement)[0] for requirement in declared}


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "foafrec", "--help"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "foafrec.cli" in loaded
    assert not re.search(r"\| +(numpy|networkx|httpx|rdflib|rich|sqlite3)$", loaded, re.MULTILINE)


def test_a_ranking_sent_to_a_pipe_loads_no_terminal_layout(foafrec):
    foafrec("crawl", ROOT / "examples/web/alice.ttl")
    command = [sys.executable, "-X", "importtime", "-m", "foafrec", "experts", "--subject", "tea"]
    # readline sets COLUMNS without telling `os.environ`, and a child would inherit that.
    printed = subprocess.run(command, env=os.environ, capture_output=True, encoding="utf-8", check=True)
    assert "Dave Delgado" in printed.stdout
    assert not re.search(r"\| +rich\.(text|console)$", printed.stderr, re.MULTILINE)


def test_commands_and_subjects_complete_in_the_shell(foafrec, monkeypatch):
    def completions(line):
        monkeypatch.setenv("COMP_WORDS", line)
        monkeypatch.setenv("COMP_CWORD", str(line.count(" ")))
        monkeypatch.setenv("_FOAFREC_COMPLETE", "bash_complete")
        printed = subprocess.run(
            [sys.executable, "-m", "foafrec"], capture_output=True, text=True, check=True
        )
        return {row.removeprefix("plain,") for row in printed.stdout.splitlines()}

    foafrec("crawl", ROOT / "examples/web/alice.ttl")
    assert completions("foafrec exp") == {"experts", "explain", "export"}
    assert "coffee" in {word.lower() for word in completions("foafrec experts --subject Cof")}


def test_names_print_in_a_locale_that_lacks_their_script(foafrec, monkeypatch):
    foafrec("crawl", ROOT / "examples/web/alice.ttl")
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    command = [sys.executable, "-m", "foafrec", "experts", "--subject", "tea"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout.decode("latin-1")
    assert "Oscar Öberg" in printed
    assert r"\u738b" in printed
