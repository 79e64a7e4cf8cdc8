import pytest

from tests.support.repositories import Repo


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "widget")


@pytest.fixture
def project(repo):
    """Meg applies every patch. Rita reviews the parser, and Ned the network code."""
    for _ in range(8):
        repo.commit("Ann", "src/parser/lexer.c", committer="Meg", reviewers=["Rita"], title="Read numbers")
        repo.commit("Bob", "src/net/socket.c", committer="Meg", reviewers=["Ned"])
    repo.times(2, "Cy", "src/parser/tree.c", committer="Meg", reviewers=["Pat"])
    return repo
