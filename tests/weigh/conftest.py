import pytest


@pytest.fixture
def model(tmp_path):
    """Write a model, and give its path."""

    def write(toml):
        path = tmp_path / "model.toml"
        path.write_bytes(toml.encode() if isinstance(toml, str) else toml)
        return path

    return write


@pytest.fixture
def weigh(model, foafrec):
    """The JSON for a model, with `likelihood` added to look each hypothesis up by."""

    def run(toml, *options):
        report = foafrec("weigh", model(toml), "--json", *options).checked("weigh")
        return report | {"likelihood": {row["id"]: row["likelihood"] for row in report["hypotheses"]}}

    return run
