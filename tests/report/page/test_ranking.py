import os
import stat

import lxml.html
import pytest

from foafrec import Opinion, Store
from foafrec.ask.people import find_viewer
from foafrec.model.documents import Recommendation
from foafrec.model.people import mention_of
from foafrec.report.page.rendering import publishable
from foafrec.store.private import save_private
from foafrec.subjects import find_subject
from tests.support.command import ROOT
from tests.support.web import TEA

YESTERDAY = '<meta name="generator" content="foafrec 0.1.0">yesterday'


def texts(html, path):
    return [" ".join(found.text_content().split()) for found in lxml.html.fromstring(html).xpath(path)]


def names(html):
    return texts(html, "//summary//bdi | //td/bdi")


@pytest.mark.parametrize(
    "options", [(), ("--all",), ("--top", 3), ("--method", "credal"), ("--as", "bob@example.org")]
)
def test_the_page_ranks_as_experts_does(example, foafrec, report, options):
    experts = foafrec("experts", "-s", "Tea", "--json", *options).json["experts"]
    html = report(*options)
    assert names(html) == [row["name"] for row in experts]
    assert texts(html, "//summary/b") == [f"{row['expectation']:.2f}" for row in experts]


def test_disputes_cliques_and_health_are_shown(example, report):
    html = report()
    assert texts(html, "//summary[.//*[text()='contested']]//bdi") == ["Oscar Öberg"]
    cliques = [set(clique.split(", ")) for clique in texts(html, "//*[@class='tree cliques']/li")]
    assert {"Frank Foley", "Fiona Frost", "Felix Fuchs"} in cliques
    assert any(line.startswith("bad") for line in texts(html, "//*[@class='verdicts']/li"))


def test_a_subject_with_no_experts(web, report):
    web.person("alice").knows("bob")
    web.person("bob").recommends("carol", 0.9)
    web.crawl()
    assert texts(report(subject=TEA), "//main//p")[0].startswith("No experts in")


def test_a_key_that_someone_else_vouches_for_is_drawn(web, report):
    web.person("alice").recommends("bob", 0.9, link=False).recommends("carol", 0.5)
    web.person("carol").knows("bob")
    web.person("bob").recommends("dave", 0.9)
    web.crawl()
    html = report(subject=TEA)
    assert set(names(html)) == {"bob", "carol", "dave"}
    assert "Vouches for a key" in html


def test_private_opinions_stay_out_unless_asked_for(example, report):
    before = texts(report("--all"), "//main")
    with Store() as store:
        tea = find_subject(store, "Tea").uri
        for mailbox, opinion in (("bob@example.org", (0, 0.9, 0.1)), ("secret@example.org", (0.9, 0, 0.1))):
            expert = mention_of(mailbox)._replace(name="Hush")
            said = Recommendation(tea, Opinion(*opinion), expert, comment="between us")
            save_private(store, find_viewer(store), said)
    assert texts(report("--all"), "//main") == before
    shown = report("--all", "--include-private")
    assert "between us" in shown and "not for publishing" in shown


def test_a_block_takes_effect_without_being_announced(example, foafrec, report):
    foafrec("block", "carol@example.org")
    assert "blocked" in report("--include-private")
    html = report("--all")
    assert "block" not in texts(html, "//body")[0]
    assert "Carol" not in html


def test_a_stranger_cannot_get_onto_the_page(web, report):
    web.person("alice").recommends("bob", 0.9).knows("spammer")
    web.person("spammer").recommends("bob", 0.9)
    web.crawl()
    assert "spammer" in report("--include-private", subject=TEA)
    assert "spammer" not in report(subject=TEA)


def test_no_local_path_or_table_name_is_published(example, foafrec, report, ratings, tmp_path):
    ratings([("alice@example.org", "Zed", 0.9, 0, "")], name="salaries")
    folder = tmp_path / "my shoebox folder"
    folder.mkdir()
    (folder / "drinks.ttl").write_bytes((ROOT / "examples" / "web" / "drinks.ttl").read_bytes())
    foafrec("subjects", "add", folder / "drinks.ttl")
    html = report("--all", "--top", 0)
    assert "Zed" in names(html) and "an imported table" in html and "…/alice.ttl" in html
    for secret in ("salaries", "shoebox", "file:", "examples/web", str(tmp_path), "@example.org"):
        assert secret not in html


@pytest.mark.parametrize(
    ("text", "published"),
    [
        ("in file:///home/me/My%20Files/a.ttl#me, 2026", "in …/a.ttl#me, 2026"),
        ("in https://me:pass@example.org/a.ttl?token=abc, 2026", "in https://example.org/a.ttl?…, 2026"),
        ("Is it https://example.org/a? Yes.", "Is it https://example.org/a? Yes."),
        ("a\u202eb\ud800", "a\ufffdb\ufffd"),
    ],
)
def test_what_is_kept_of_an_address(text, published):
    assert publishable(text) == published


def test_a_long_ranking_is_cut_and_says_so(report, ratings):
    ratings([("me", f"p{n}", 0.9 - n / 10_000, 0, "") for n in range(2_100)])
    html = report("--as", "me", "--top", 0)
    assert names(html) == [f"p{n}" for n in range(2_000)]
    assert "only the first 100 are explained" in html and "stops after 2,000 people" in html


def test_long_names_and_comments_cannot_swell_the_page(report, ratings):
    def name(n):
        return f"{n} {'&' * 180}"

    rows = [("me", name(n), 0.5, 0, "&" * 900) for n in range(6)]
    rows += [(name(n), name(m), 0.9, 0, "&" * 900) for n in range(6) for m in range(6, 100)]
    rows += [(name(0), name(m), 0.1, 0, "") for m in range(100, 2_000)]
    ratings(rows)
    html = report("--as", "me", "--top", 0)
    assert len(html.encode()) < 2_000_000
    assert f"stops after {len(names(html)):,} people" in html


def test_a_page_replaces_the_last_in_silence_and_stays_readable(example, foafrec, tmp_path):
    page = tmp_path / "site" / "tea.html"
    page.parent.mkdir()
    page.write_text(YESTERDAY)
    page.chmod(0o644)
    usual = os.umask(0o077)
    try:
        with page.open() as reader:
            outcome = foafrec("report", "-s", "Tea", "-o", page)
            assert reader.read() == YESTERDAY
    finally:
        os.umask(usual)
    assert outcome.out == outcome.err == ""
    assert "Dave Delgado" in page.read_text(encoding="utf-8")
    assert (stat.S_IMODE(page.stat().st_mode), list(page.parent.iterdir())) == (0o644, [page])


def test_a_failure_loses_nothing(example, foafrec, tmp_path):
    page = tmp_path / "tea.html"
    page.write_text("yesterday")
    foafrec("report", "-s", "Tea", "--as", "nobody@example.org", "-o", page, code=1)
    assert page.read_text() == "yesterday"
    assert "not written by foafrec" in foafrec("report", "-s", "Tea", "-o", tmp_path / "store.db", code=2).err
    assert "No such file" in foafrec("report", "-s", "Tea", "-o", tmp_path / "no" / "a.html", code=1).err
