import os
import re
import stat

import lxml.html
import pytest

from foafrec import Opinion, Store
from foafrec.ask.people import find_viewer
from foafrec.model.documents import Recommendation
from foafrec.model.people import mailbox_hash, mention_of
from foafrec.report.page.redaction import publishable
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
    cliques = [set(clique[3:].split(", ")) for clique in texts(html, "//*[@class='tree cliques']/li")]
    assert {"Frank Foley", "Fiona Frost", "Felix Fuchs"} in cliques
    assert any(line.startswith("bad") for line in texts(html, "//*[@class='verdicts']/li"))


def test_the_page_opens_with_its_answer_and_how_sure_that_is(example, report):
    for options in ((), ("--top", 1)):
        answer, sureness = texts(report(*options), "//header/p")
        assert answer == "Dave Delgado is the best recommended in Tea, as Alice Archer sees it."
        assert "0.89" in sureness and "fairly sure" in sureness
        assert "王美玲 and Bob Baptiste are so close behind" in sureness


def test_a_tie_on_little_evidence_is_called_so(report, ratings):
    ratings([("me", "Ann", 0.2, 0, ""), ("me", "Bo", 0.2, 0, ""), ("me", "Cy", 0.1, 0, "")])
    answer, sureness = texts(report("--as", "me"), "//header/p")
    assert answer.startswith("Ann and Bo are tied")
    assert "far from sure" in sureness and "near tie" not in sureness


@pytest.mark.parametrize("fans", [6, 300])
def test_critics_and_whole_comments_are_shown_however_many_fans_there_are(report, ratings, fans):
    warning = "Very able. " * 150 + "But never pay in advance."
    rows = [(f"fan{n}", "Zed", 0.9, 0, "") for n in range(fans)]
    rows += [("critic1", "Zed", 0, 0.3, warning), ("critic2", "Zed", 0, 0.2, "Late")]
    ratings(rows + [("me", rater, 0.6, 0, "") for rater, *_ in rows])
    html = report("--as", "me")
    assert names(html)[0] == "Zed"
    assert texts(html, "//*[@id='p1']//h3") == [f"For: {fans}", "Against: 2"]
    assert texts(html, "//*[@id='p1']/*[@class='side against']//q") == [warning, "Late"]
    assert ("Shortened" in html) == (fans > 6) and ("more ways" in html) <= (fans > 6)


def test_only_imported_opinions_are_marked_unsigned(example, report, ratings):
    assert "They are marked" not in report()
    ratings([("alice@example.org", "Zed", 0.99, 0, "")])
    html = report()
    assert "They are marked" in html and names(html)[0] == "Zed"
    assert "(unsigned)" in texts(html, "//*[@id='p1']//*[@class='voices']")[0]
    assert "unsigned" not in texts(html, "//*[@id='p2']")[0]


def test_a_tables_mailboxes_and_file_name_are_not_published(foafrec, report, tmp_path):
    table = tmp_path / "salaries.csv"
    table.write_text(
        "rater,rated,belief,comment\nann@x.example,bo@x.example,0.9,ask cy@x.example\n"
        "bo@x.example,cy@x.example,0.9,\n"
    )
    foafrec("import", table)
    html = report("--as", "ann@x.example", subject="salaries")
    assert "x.example" not in html and "salaries" not in html
    assert texts(html, "//h1") == ["Experts in an imported table"] and len(set(names(html))) == 2
    assert "bo@x.example" in report("--as", "ann@x.example", "--include-private", subject="salaries")


def test_the_words_are_plain_and_apart(example, foafrec, report):
    analysis = foafrec("weigh", ROOT / "examples/water-bill.toml", "-o", "-").out
    for html in (report("--all"), analysis):
        for text in texts(html, "//p | //li[not(*[self::ul or self::details or self::b])]"):
            assert not re.search(r"[a-z]{2}\.[A-Z]|fusing|derivative|[Ee]xpected shift", text), text


def test_an_opened_hypothesis_has_the_one_likelihood_of_its_row(foafrec):
    html = foafrec("weigh", ROOT / "examples/water-bill.toml", "-o", "-").out
    for number, likelihood in enumerate(texts(html, "//summary/b"), 1):
        [opened] = texts(html, f"//*[@id='h{number}']")
        assert f"brings it to {likelihood}." in opened and "likely" not in opened


def test_a_page_states_its_age_while_no_host_answers(web, site, foafrec, report):
    web.person("alice").recommends("bob", 0.9)
    web.crawl()
    assert "could not be reached" not in report(subject=TEA)
    site.close()
    foafrec("crawl", "--all", code=None)
    assert "could not be reached after" in report(subject=TEA)


def test_a_subject_with_no_experts(web, report):
    web.person("alice").knows("bob")
    web.person("bob").recommends("carol", 0.9)
    web.crawl()
    assert texts(report(subject=TEA), "//header/p")[0].startswith("Nobody is recommended in tea")


def test_a_key_that_someone_else_vouches_for_is_drawn(web, report):
    web.person("alice").recommends("bob", 0.9, link=False).recommends("carol", 0.5)
    web.person("carol").knows("bob")
    web.person("bob").recommends("dave", 0.9)
    web.crawl()
    html = report(subject=TEA)
    assert set(names(html)) == {"bob", "carol", "dave"}
    assert "Listens to, without rating" in html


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
        ("Ask <mailto:Ann@example.org>.", f"Ask <mailbox {mailbox_hash('ann@example.org')[:8]}>."),
        ("See https://example.org/@ann @ noon", "See https://example.org/@ann @ noon"),
    ],
)
def test_what_is_kept_of_a_url_or_a_mailbox(text, published):
    assert publishable(text) == published


def test_a_long_ranking_is_cut_and_says_so(report, ratings):
    ratings([("me", f"p{n}", 0.9 - n / 10_000, 0, "") for n in range(2_100)])
    html = report("--as", "me", "--top", 0)
    assert names(html) == [f"p{n}" for n in range(2_000)]
    assert "stops after 2,000 people" in html
    assert texts(html, "//tr[@id='p101']//p") == ["For: me. Includes unsigned opinions."]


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
