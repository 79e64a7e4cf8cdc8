import pytest

from tests.support.command import ROOT


@pytest.fixture
def example(foafrec):
    """The example web, crawled from disk."""
    foafrec("crawl", "--offline", ROOT / "examples" / "web" / "alice.ttl")


@pytest.fixture
def report(foafrec):
    """The HTML of a ranking."""
    return lambda *options, subject="Tea": foafrec("report", "-s", subject, "-o", "-", *options).out


@pytest.fixture
def ratings(foafrec, tmp_path):
    """Import rows of rater, rated, belief, disbelief and comment, in the subject Tea."""

    def load(rows, name="club"):
        path = tmp_path / f"{name}.csv"
        lines = ["rater,rated,belief,disbelief,comment", *(",".join(map(str, row)) for row in rows)]
        path.write_text("\n".join(lines), encoding="utf-8")
        foafrec("import", path, "--subject", "Tea")

    return load
