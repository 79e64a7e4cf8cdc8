"""The manual's commands, output, code and links are true."""

import re
import shlex
from dataclasses import fields

import click
import pytest

from foafrec import Settings
from foafrec.cli import main
from tests.support.command import ROOT
from tests.support.gpg import needs_gpg

MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *MANUAL]


def read(page):
    return page.read_text(encoding="utf-8")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", read(page), re.MULTILINE | re.DOTALL)


def prose(page):
    return re.sub(r"^```.*?^```", "", read(page), flags=re.MULTILINE | re.DOTALL)


def pages_with(language):
    cases = [
        pytest.param(page, id=name_of(page), marks=[needs_gpg] if "$ foafrec init" in read(page) else [])
        for page in PAGES
        if blocks(page, language)
    ]
    return pytest.mark.parametrize("page", cases)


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


def anchors(page):
    """The fragment that GitHub gives each heading."""
    headings = re.findall(r"^#+ (.*)", re.sub(r"\]\(.*?\)", "", prose(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_to_a_file_and_a_heading():
    broken = []
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for link in re.findall(r"\]\((?!https?:)([^)]+)", prose(page)):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{name_of(page)}: {link}")
    assert not broken


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\((docs/[\w/-]+\.md)", read(ROOT / "README.md")))
    assert listed == set(map(name_of, MANUAL))


def test_nothing_is_installed_by_the_bare_name():
    """The project does not own its name on any package index."""
    for page in PAGES:
        assert not re.search(r"\b(install|uvx|pipx run)( -\S+)* ['\"]?foafrec\b", read(page)), name_of(page)


def test_every_setting_is_documented_with_its_default():
    page = read(ROOT / "docs/settings.md")
    documented = dict(re.findall(r"^\| `(\w+)` \| ([^|]*)\|", page, re.MULTILINE))
    assert documented.keys() == {field.name for field in fields(Settings)}
    for field in fields(Settings):
        if field.default not in ("", ()):
            value = field.default
            shown = str(value).lower() if isinstance(value, bool | str) else f"{value:,}".removesuffix(".0")
            assert documented[field.name].split()[0] == shown, field.name


def commands(group=main, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield (*path, name), command
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


def test_every_command_has_help_and_is_documented_with_its_options(foafrec):
    manual = "".join(map(read, MANUAL))
    missing = []
    for path, command in commands():
        assert "Usage:" in foafrec(*path, "--help").out
        name = " ".join(path).removesuffix(" list")  # what a group does by default
        if not re.search(rf"(foafrec |`){name}\b", manual):
            missing.append(name)
        for option in command.params:
            if isinstance(option, click.Option) and not option.hidden:
                spellings = "|".join(option.opts)
                if not re.search(rf"[ `]({spellings})(?![\w-])", manual):
                    missing.append(f"{name} {spellings}")
    assert not missing
