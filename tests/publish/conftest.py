import os
import shutil
from pathlib import Path
from unittest.mock import patch

import pyshacl
import pytest
from rdflib import Graph

from tests.support.command import ROOT, run
from tests.support.gpg import gpg
from tests.support.web import TEA

PUBLISHED_AT = "https://alice.example/site/"
SHAPES = Graph().parse(ROOT / "schemas" / "shapes.ttl")


class Me:
    """The user, with a document that `init` made."""

    def __init__(self, path):
        self.path = Path(path)
        self.started = run(*self.init_arguments, "--create-key", "--no-passphrase")

    @property
    def init_arguments(self):
        return ["init", "--name", "Alice", "--email", "alice@example.org", "--file", self.path]

    def recommend(self, *arguments, subject=TEA, code=0):
        return run("recommend", *arguments, "--subject", subject, code=code)

    def withdraw(self, *arguments, subject=TEA, code=0):
        return run("withdraw", *arguments, "--subject", subject, code=code)

    @property
    def text(self):
        return self.path.read_bytes().decode()

    @property
    def files(self):
        return {path.name: path.read_bytes() for path in self.path.parent.iterdir()}

    @property
    def graph(self):
        """As another parser reads it, from another URL."""
        syntax = "turtle" if self.path.suffix == ".ttl" else "xml"
        return Graph().parse(
            data=self.path.read_bytes(), format=syntax, publicID=PUBLISHED_AT + self.path.name
        )

    def append(self, turtle):
        self.path.write_bytes(self.path.read_bytes() + turtle.encode())

    def assert_publishable(self):
        gpg("--verify", f"{self.path}.asc", self.path)
        conforms, _, report = pyshacl.validate(self.graph, shacl_graph=SHAPES)
        assert conforms, report
        for leak in ("file:", ".invalid", "@example.org", self.path.parents[1].name):
            assert leak not in self.text


@pytest.fixture(autouse=True)
def _gpg_installed(request):
    if "no_gpg" not in request.fixturenames and not shutil.which("gpg"):
        pytest.skip("gpg is not installed")


@pytest.fixture
def terminal(monkeypatch):
    for module in ("signing", "publish"):
        monkeypatch.setattr(f"foafrec.cli.{module}.on_terminal", lambda: True)


@pytest.fixture
def no_gpg(monkeypatch, home):
    """Hide gpg. Inside `with no_gpg():` it is back, to check the result."""
    path = os.environ["PATH"]
    monkeypatch.setenv("PATH", str(home / "nothing"))
    return lambda: patch.dict(os.environ, PATH=path)


@pytest.fixture
def become(monkeypatch, home):
    """Switch to someone's own settings, secret key files and store."""

    def switch(name):
        (home / name).mkdir(exist_ok=True)
        monkeypatch.setenv("FOAFREC_CONFIG", str(home / name / "settings.toml"))
        monkeypatch.setenv("FOAFREC_DB", str(home / name / "store.db"))

    return switch


@pytest.fixture
def me(home):
    return Me(home / "site" / "foaf.ttl")


@pytest.fixture(params=["ttl", "rdf"])
def me_in_each_syntax(home, request):
    return Me(home / "site" / f"foaf.{request.param}")
