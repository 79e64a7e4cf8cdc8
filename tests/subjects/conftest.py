import pytest

from foafrec import Store
from foafrec.subjects import find_subject, relevance
from tests.support.web import PREFIXES


@pytest.fixture
def vocabulary(site):
    """Serve some Turtle, and give the namespace of its hash terms."""
    return lambda path, turtle: site.put(path, PREFIXES + turtle) + "#"


@pytest.fixture
def add(foafrec, tmp_path):
    """Load some Turtle as the user, with `:` for urn:example:."""

    def run(turtle, name="mine.ttl"):
        (tmp_path / name).write_text(f"{PREFIXES}@prefix : <urn:example:> .\n{turtle}")
        return foafrec("subjects", "add", tmp_path / name)

    return run


@pytest.fixture
def feeding():
    """The share of each other subject that counts in this one, for every author."""

    def shares(subject):
        with Store() as store:
            routes = relevance(store, subject).shared
        return {uri: route.proportion for uri, route in routes.items() if uri != subject}

    return shares


@pytest.fixture
def find():
    def subject(text, **how):
        with Store() as store:
            return find_subject(store, text, **how)

    return subject
