"""The story that examples/README.md tells, through the real commands."""

import re
import shutil
import subprocess
import sys

import pytest
from pytest import approx

from tests.support.command import ROOT

WEB = ROOT / "examples" / "web"


@pytest.fixture(params=["from disk", "over HTTP", "made anew"])
def seed(request, site, tmp_path):
    if request.param == "from disk":
        return WEB / "alice.ttl"
    if request.param == "over HTTP":
        for file in WEB.iterdir():
            site.put(f"some/folder/{file.name}", file.read_bytes())
        return site.url("some/folder/alice.ttl")
    if not shutil.which("gpg"):
        pytest.skip("GnuPG is not installed")
    subprocess.run([sys.executable, ROOT / "examples" / "make_web.py", tmp_path / "web"], check=True)
    assert {file.name for file in (tmp_path / "web").iterdir()} == {file.name for file in WEB.iterdir()}
    return tmp_path / "web" / "alice.ttl"


def test_the_story(foafrec, seed):
    foafrec("crawl", seed)
    status = foafrec("status", "--json").json
    refused = {
        x["url"].rpartition("/")[2]: x["verdict"] for x in status["documents"] if x["verdict"] != "valid"
    }
    assert refused == {"heidi.ttl": "bad", "nikos.ttl": "unsigned"}
    assert status["problems"] == []

    def ranked(subject, *options):
        return {
            x["name"]: x for x in foafrec("experts", "--subject", subject, "--json", *options).json["experts"]
        }

    tea = ranked("Tea")
    belief = {name: row["belief"] for name, row in tea.items()}

    # The diamond: each chain is discounted, and the two are fused.
    b1, u1 = 0.8 * 0.9, 1 - 0.8 * 0.9
    b2, u2 = 0.7 * 0.85, 1 - 0.7 * 0.9
    k = u1 + u2 - u1 * u2
    dave = tea["Dave Delgado"]
    assert (dave["rank"], dave["belief"], dave["uncertainty"]) == approx(
        (1, (b1 * u2 + b2 * u1) / k, u1 * u2 / k)
    )

    # The endorsement adds to Dave's word, and Mallory's spite takes nothing from it.
    assert 0.9 * belief["Dave Delgado"] < belief["王美玲"] < 0.9
    assert tea["王美玲"]["disbelief"] == 0
    assert "Mallory Marsh" in ranked("Tea", "--all").keys() - tea.keys()

    assert belief["Eve Ellis"] == approx(0.25)
    assert max(belief[f"{ego} Ellison"] for ego in ("Eva", "Evelyn", "Evita")) <= 0.25 + 1e-9
    assert max(belief["Fiona Frost"], belief["Felix Fuchs"]) < belief["Frank Foley"] == approx(0.7 * 0.3)
    assert [name for name, row in tea.items() if row["contradiction"] > 0.1] == ["Oscar Öberg"]
    assert "Trent Tucker" not in ranked("Tea", "--all")

    # Through a narrower subject, the second vocabulary, and a rated article.
    assert min(belief["佐藤健"], belief["Grace Wanjiru"], belief["Νίκος Παππάς"]) > 0.3
    assert "Leaf infusions" in foafrec("explain", "grace@example.org", "--subject", "Tea").out
    assert list(ranked("Baking")) == ["Fiona Frost", "Bob Baptiste"]
    assert list(ranked("Coffee")) == ["Oscar Öberg", "Νίκος Παππάς", "Carol Chaudhry"]


def test_no_secret_key_and_no_other_host_is_in_it():
    for file in WEB.iterdir():
        text = file.read_text("utf-8")
        assert "PRIVATE KEY" not in text
        assert all(re.search("@prefix|xmlns:|datatype=", line) for line in text.splitlines() if "://" in line)
