"""Naming a repository's folders as subjects."""

import pytest

from foafrec import Settings, Store
from foafrec.errors import NotFound
from foafrec.subjects import complete_subject, find_subject
from tests.support.command import ROOT
from tests.support.repositories import Repo


def subject(text):
    with Store() as store:
        return find_subject(store, text)


@pytest.mark.parametrize(
    "typed",
    [
        "src/parser",
        "src/parser/",
        "./src/parser",
        "src/parser/lexer.c",
        "widget:src/parser",
        "src/parser/old",
        "src/parser/old/x.c",
    ],
)
def test_a_path_means_its_nearest_folder(foafrec, project, typed):
    foafrec(
        "import", project.commit("Ann", "src/parser/old/x.c").commit("Ann", delete=["src/parser/old"]).done()
    )
    assert subject(typed)[:2] == ("urn:foafrec:repository:widget:src/parser", "src/parser")


def test_a_path_in_the_clone_may_be_absolute_or_relative(foafrec, project, monkeypatch):
    foafrec("import", project.done())
    project.git("checkout", "--force", "main")
    monkeypatch.chdir(project.path / "src" / "net")
    typed = [".", "../parser", "../..", str(project.path / "src")]
    assert [subject(text).label for text in typed] == ["src/net", "src/parser", ".", "src"]


def test_a_bare_path_that_is_no_label_starts_from_the_working_folder(foafrec, repo, monkeypatch):
    repo.commit("Ann", "net/old.c", "docs/a", "src/docs/b").commit("Ann", "src/net/tcp.c", delete=["net"])
    foafrec("import", repo.done())
    repo.git("checkout", "--force", "main")
    monkeypatch.chdir(repo.path / "src")
    typed = ["net", "net/tcp.c", "docs", "./docs", "src/net"]
    assert [subject(text).label for text in typed] == ["src/net", "src/net", "docs", "src/docs", "src/net"]
    with pytest.raises(NotFound):
        subject("no\0path")


def test_paths_are_never_folded(foafrec, repo):
    paths = ["Docs", "docs", "a_b", "a-b", "año", "ano", "a b", "c:d", "50%25"]
    foafrec("import", repo.commit("Ann", *(f"{path}/x" for path in paths)).done())
    assert [subject(subject(path).uri).label for path in paths] == paths
    assert {x["label"] for x in foafrec("subjects", "--json").checked("subjects")["subjects"]} == {
        ".",
        *paths,
    }


@pytest.mark.parametrize("typed", ["src/parsr", "SRC/Parser", "parser"])
def test_a_mistyped_path_gets_near_matches(foafrec, project, typed):
    foafrec("import", project.done())
    with pytest.raises(NotFound, match='Did you mean "src/parser"'):
        subject(typed)


def test_a_path_that_two_repositories_have_needs_a_name(foafrec, project, tmp_path):
    foafrec("import", project.done())
    foafrec("import", Repo(tmp_path / "gadget").commit("Zoe", "src/net/x").done())
    with pytest.raises(NotFound, match="gadget:src/net\n  widget:src/net"):
        subject("src/net")
    assert [subject(x).label for x in ("gadget:src/net", "src/parser")] == ["gadget:src/net", "src/parser"]


def test_a_folder_does_not_displace_the_viewers_subject(foafrec, repo):
    foafrec("crawl", ROOT / "examples/web/alice.ttl")
    before = subject("tea")
    foafrec("import", repo.commit("Ann", "tea/x").done())
    assert subject("tea").uri == before.uri
    assert "widget:tea" in subject("tea").note
    assert subject("widget:tea").uri == subject("tea/").uri != before.uri


def test_the_shell_completes_paths(foafrec, project):
    foafrec("import", project.done())
    assert complete_subject(Settings.load(), "src/") == ["src/net", "src/parser"]


def test_a_folder_and_a_subject_of_one_name_are_suggested_once(foafrec, web, repo):
    web.person("alice").recommends("bob", 0.9)
    web.crawl()
    foafrec("import", repo.commit("Ann", "tea/x").done())
    with pytest.raises(NotFound, match=r'Did you mean "tea"\?'):
        subject("teaa")
