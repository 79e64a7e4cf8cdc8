"""The manual's commands, output, code and links are true."""

import re
import shlex
from dataclasses import fields

import pytest

from foafrec import Settings
from foafrec.cli import MODULES
from tests.support.command import ROOT

PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [x for x in PAGES if blocks(x, language)], ids=lambda page: page.name
    )


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A folder that looks like the project's root, so that what the commands write is thrown away."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


def matches(shown, printed):
    """A line of `...` stands for any lines, and `...` in a line for any text."""
    lines = [
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in shown.splitlines()
    ]
    return re.fullmatch("".join(lines), printed.replace("\r\n", "\n"))


@pages_with("console")
def test_commands_print_what_is_shown(page, project, foafrec):
    if "$ foafrec crawl examples/web/alice.ttl" not in blocks(page, "console")[0]:
        foafrec("crawl", "examples/web/alice.ttl")
    for block in blocks(page, "console"):
        for session in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, shown = re.fullmatch(
                r"((?:[^'\"\n]|'[^']*'|\"[^\"]*\")*)\n(.*)", session, re.DOTALL
            ).groups()
            program, *arguments = shlex.split(command)
            assert program == "foafrec"
            outcome = foafrec(*arguments, code=None)
            printed = (outcome.out, outcome.out + outcome.err)
            assert any(matches(shown, text) for text in printed), f"{command}\n{printed[1]}"


@pages_with("python")
def test_code_runs(page, project, foafrec):
    foafrec("crawl", "examples/web/alice.ttl")
    for block in blocks(page, "python"):
        exec(block, {"__name__": "example"})


def test_links_lead_somewhere():
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\(docs/(\w+\.md)", (ROOT / "README.md").read_text()))
    assert listed == {page.name for page in (ROOT / "docs").glob("*.md")}


def test_every_setting_is_documented_with_its_default():
    page = (ROOT / "docs/settings.md").read_text()
    documented = dict(re.findall(r"^\| `(\w+)` \| ([^|]*)\|", page, re.MULTILINE))
    assert documented.keys() == {field.name for field in fields(Settings)}
    for field in fields(Settings):
        if field.default not in ("", ()):
            value = field.default
            shown = str(value).lower() if isinstance(value, bool | str) else f"{value:,}".removesuffix(".0")
            assert documented[field.name].split()[0] == shown, field.name


@pytest.mark.parametrize("command", MODULES)
def test_every_command_has_help_and_a_page(command, foafrec):
    assert "Usage:" in foafrec(command, "--help").out
    assert any(re.search(rf"(foafrec |`){command}\b", page.read_text()) for page in PAGES)
