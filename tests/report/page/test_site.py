import errno
import json
import os
import re
import shutil
import time
from pathlib import Path

import lxml.html
import pytest

from foafrec.model.people import mailbox_hash
from foafrec.model.terms import SKOS
from foafrec.store import Store
from foafrec.store.outage import extend_outage
from tests.identity.changes import change_key
from tests.support.repositories import Repo
from tests.support.web import TEA


class Pages(dict):
    """The text of each file in a folder, by path."""

    def __init__(self, folder):
        files = (path for path in sorted(folder.rglob("*")) if path.is_file())
        super().__init__({x.relative_to(folder).as_posix(): x.read_text(encoding="utf-8") for x in files})
        self.paths = {
            name: path for name, path, _ in json.loads(self["search-index.js"].split(" = ", 1)[1][:-2])
        }
        self.everything = "\n".join([*self, *self.values()])

    def texts(self, name, xpath):
        page = lxml.html.fromstring(self[self.paths.get(name, name)])
        return [" ".join(found.text_content().split()) for found in page.xpath(xpath)]

    def ranking(self, subject):
        return self.texts(subject, "//a[@class='row']//bdi")

    def check_links(self):
        """Each link within the directory leads to a page, and to a place on it. Each page is led to."""
        reached = {"search-index.js"}
        for path, text in self.items():
            for href in re.findall(r'<a [^>]*href="(?!http)([^"]*)"', text):
                target, _, place = href.partition("#")
                reached.add(target := Path(os.path.normpath(Path(path).parent / target)).as_posix())
                assert not place or f'id="{place}"' in self[target]
        assert reached == set(self)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "www" / "experts"


@pytest.fixture
def build(foafrec, folder):
    def run(*options):
        assert foafrec("site", folder, *options) == (0, "", "")
        return Pages(folder)

    return run


def test_the_pages_say_what_experts_and_show_do(example, foafrec, build):
    pages = build("--title", "Tea people")
    pages.check_links()
    assert pages.texts("index.html", "//h1") == ["Tea people"]
    for subject in ("Tea", "Coffee"):
        experts = foafrec("experts", "-s", subject, "--json").json["experts"]
        assert pages.ranking(subject) == [row["name"] for row in experts]
    shown = foafrec("show", "Oscar", "--json").json
    scores = pages.texts("Oscar Öberg", "//section/p/b")
    assert {f"{row['expectation']:.2f}" for row in shown["subjects"]} <= set(scores)
    answer, sureness = pages.texts("Oscar Öberg", "//header/p")[:2]
    assert answer.startswith("Oscar Öberg is number 1 of 3 in Coffee, as Alice Archer sees it")
    assert "fairly sure" in sureness and "disagree about them in Tea" in sureness
    assert "Hides stale leaf under bergamot." in pages.texts("Oscar Öberg", "//*[@class='side against']//q")
    assert "Alice Archer → Oscar Öberg" in pages.texts("Oscar Öberg", "//section/p")
    assert "Bob Baptiste" in pages.texts("Dave Delgado", "//*[@class='tree']//a")
    assert pages.texts("people/index.html", "//main//a")[:2] == ["Alice Archer", "Bob Baptiste"]
    assert not re.search(r"@example|file:|examples/|\0", pages.everything)


def test_someone_more_disbelieved_than_believed_is_named_only_with_all(web, build):
    web.person("alice").recommends("bob", 0.9).recommends("mallory", 0, 0.9)
    web.person("bob").recommends("mallory", 0.3)
    web.person("mallory").recommends("bob", 0, 0.9, more='rdfs:comment "A crook"')
    web.crawl()
    assert build("--all").ranking("tea") == ["bob", "mallory"]
    pages = build()
    assert pages.ranking("tea") == ["bob"] and not re.search("mallory|crook", pages.everything)


@pytest.mark.parametrize("given_as", ["name", "mailbox", "fingerprint", "url", "old key"])
def test_an_excluded_person_leaves_no_trace_and_still_counts(web, build, given_as):
    zed = web.person("zquill", name="Zed Quill", mailboxes=["zq@example.org"])
    old = zed.key.fingerprint
    gossip = f'rdfs:comment "As good as Quill, says zq@example.org at {zed.url}#me"'
    web.person("alice").recommends(zed, 0.9, more='rdfs:comment "Of him"').recommends("bob", 0.5, more=gossip)
    web.person("alice").recommends(zed, 0.8, subject="urn:example:coffee", link=False)
    web.person("bob").rates(f"{zed.url}#praise", 0.9)
    zed.recommends("carol", 0.9, node="<#praise>", more='rdfs:comment "By him"').recommends("dave", 0.9)
    zed.says("<#me> foaf:homepage <https://quill.example/> .")
    web.crawl()
    change_key(zed)
    web.crawl()
    before = build()
    traces = ["quill", "Of him", "By him", "coffee", before.paths["Zed Quill"]]
    assert all(trace in before.everything for trace in traces)

    given = {"name": "Zed Quill", "mailbox": "zq@example.org", "url": zed.url, "old key": old}
    pages = build("--exclude", given.get(given_as, zed.key.fingerprint))
    pages.check_links()
    traces += ["Zed", old[-8:], zed.key.fingerprint[-8:], mailbox_hash("zq@example.org")[:8]]
    assert [trace for trace in traces if trace.lower() in pages.everything.lower()] == []
    assert pages.texts("tea", "//a[@class='row']/*[@class='rank']") == ["1", "2", "3"]
    assert pages.texts("dave", "//section/p/b") == before.texts("dave", "//section/p/b")
    assert "alice → an unnamed person → dave" in pages.texts("dave", "//section/p")


def test_a_mistyped_exclusion_changes_nothing(example, foafrec, build, folder):
    before = build()
    assert "Did you mean" in foafrec("site", folder, "--exclude", "Dave Delgardo", code=1).err
    assert Pages(folder) == before


def test_a_path_outlasts_a_new_key_name_and_rank(web, build, folder):
    alice, bob = web.person("alice"), web.person("bob")
    alice.recommends(bob, 0.5).recommends("carol", 0.9, link=False)
    web.crawl()
    before = build().paths
    change_key(bob)
    bob.name = "Robert"
    alice.statements.clear()
    alice.recommends(bob, 0.9).recommends("carol", 0.5, fingerprint=True)
    web.crawl()
    after = build().paths
    assert (after["Robert"], after["carol"], after["tea"]) == (before["bob"], before["carol"], before["tea"])
    shutil.rmtree(folder)
    assert build().paths["Robert"] == before["bob"]


def test_a_home_page_is_a_link_only_if_it_is_http(web, build):
    for name, url in {
        "bob": "https://bob.example/",
        "eve": "javascript:alert(1)",
        "fay": "file:///x/y",
    }.items():
        web.person("alice").recommends(web.person(name).says(f"<#me> foaf:homepage <{url}> ."), 0.9)
    web.crawl()
    assert re.findall(r'<a [^>]*href="(\w+:[^"]*)"', build().everything) == ["https://bob.example/"]


def test_a_stranger_adds_no_subject_and_no_name(web, build):
    web.person("alice").recommends("bob", 0.9).knows("spammer")
    web.person("spammer").recommends("bob", 0.9).recommends("bob", 0.9, subject="urn:example:pills")
    web.crawl()
    assert not re.search("spammer|pills", build().everything)


def test_a_groups_members_have_pages_though_nobody_rates_them(web, build):
    member = web.person("bob").recommends("carol", 0.9)
    referral = f"rec:judge {member.described()} ; rec:field rec:AnySubject ; rec:belief 0.8"
    web.person("club").says(f"[] a rec:Recommendation ; {referral} .")
    web.crawl("club")
    pages = build()
    pages.check_links()
    assert set(pages.paths) == {"tea", "club", "bob", "carol"} and pages.ranking("tea") == ["carol"]
    assert pages.texts("bob", "//*[@class='contacts']/li") == [
        "club as a recommender in any subject",
        "carol in tea",
    ]


@pytest.mark.parametrize("options", [(), ("--as", "ann@x.example")])
def test_a_table_gives_away_neither_its_name_nor_its_mailboxes(foafrec, build, tmp_path, options):
    table = tmp_path / "salaries.csv"
    table.write_text("rater,rated,belief,comment\nann@x.example,bo@x.example,0.9,ask cy@x.example\n")
    foafrec("import", table)
    pages = build(*options)
    pages.check_links()
    assert not re.search("salaries|x.example", pages.everything)
    [bo] = pages.ranking("an imported table")
    assert ("as an imported table sees it" in pages.texts(bo, "//header/p")[0]) == (not options)
    assert ("fakes among them count" in pages.everything) == (not options)
    assert "(unsigned)" in pages.texts(bo, "//*[@class='voices']")[0]


def test_tables_that_the_user_does_not_reach_are_each_asked_as_themselves(web, foafrec, build, tmp_path):
    for subject in ("Chess", "Go"):
        (table := tmp_path / f"{subject}-xq.csv").write_text(
            f"rater,rated,belief\nAnn,Bo,0.9\nAnn,{subject} fan,0.5"
        )
        foafrec("import", table, "--subject", subject)
    assert build().ranking("Go") == ["Bo", "Go fan"]
    web.person("alice").recommends("carol", 0.9)
    web.crawl()
    pages = build("--exclude", "Bo")
    assert "xq" not in pages.everything
    pages.check_links()
    assert [pages.ranking(x) for x in ("tea", "Chess", "Go")] == [["carol"], ["Chess fan"], ["Go fan"]]


def test_the_pages_stay_if_the_seed_stops_counting(web, site, foafrec, build, folder, ratings):
    web.person("alice").recommends("carol", 0.9)
    web.crawl()
    ratings([("Ann", "Bo", 0.9, 0, "")])
    before = build()
    site.put("alice.ttl", (410, {}, b""))
    foafrec("crawl", "--all", code=None)
    assert "There is no viewer" in foafrec("site", folder, code=1).err
    assert Pages(folder) == before


def test_a_repository_is_published_by_its_folders(foafrec, build, tmp_path):
    repo = Repo(tmp_path / "skunkworks").times(5, "Ann", "net/a.c", reviewers=["Bob"], title="Secret plan")
    foafrec("import", repo.times(5, "Cy", "fs/b.c", reviewers=["Ann"]).done())
    pages = build("--exclude", "Bob")
    pages.check_links()
    assert pages.ranking("net") == ["Ann"] and set(pages.ranking("fs")) == {"Ann", "Cy"}
    assert "as an imported repository sees it" in pages.texts("Cy", "//header/p")[0]
    assert not re.search(r"skunkworks|Secret|Bob|\w@\w", pages.everything)


def test_long_lists_go_on_to_further_pages(foafrec, build, tmp_path):
    rows = [f"me,{'&' * 150}{n},Tea,{0.9 - n / 1000}," for n in range(130)]
    rows += [f"me,Zed,subject {n},0.9,{'&' * 1900}" for n in range(16)]
    (tmp_path / "t.csv").write_text("\n".join(["rater,rated,subject,belief,comment", *rows]))
    foafrec("import", tmp_path / "t.csv")
    pages = build("--as", "me")
    pages.check_links()
    assert {pages.paths[name].replace(".html", "-2.html") for name in ("Tea", "Zed")} <= set(pages)
    assert max(len(text.encode()) for text in pages.values()) < 300_000


def test_a_rebuild_touches_only_what_changed_and_is_its_own(web, foafrec, build, folder):
    web.person("alice").recommends("bob", 0.9).recommends("carol", 0.9, subject="urn:example:coffee")
    web.crawl()
    before = build()
    shutil.copy(folder / before.paths["carol"], folder / "people" / "0123456789abcdef.html")
    foafrec("report", "-s", TEA, "-o", folder / "subjects" / "tea.html")
    (folder / "people" / "empty.html").touch()
    others = {name: text for name, text in Pages(folder).items() if name not in before}
    (folder / "people" / ".foafrec-0123456789abcdef").write_text("<!doctype html> left by a kill")
    for name in before:
        os.utime(folder / name, (0, 0))

    def rewritten(pages):
        return {name for name in before.keys() & pages if (folder / name).stat().st_mtime}

    assert build() == before | others and not rewritten(before)
    after = build("--exclude", "carol")
    assert before.keys() - after.keys() == {before.paths["carol"], before.paths["coffee"]}
    assert others.items() <= after.items()
    assert rewritten(after) == {"index.html", "people/index.html", "search-index.js", before.paths["alice"]}


def test_no_page_is_made_again_after_a_crawl_that_finds_nothing_new(example, foafrec, build, monkeypatch):
    before = build()
    foafrec("crawl", "--all")
    monkeypatch.delattr("foafrec.report.page.site.Roster")
    assert build() == before


def test_a_rebuild_heeds_every_kind_of_change(web, foafrec, build, folder, monkeypatch):
    web.person("alice").recommends("bob", 0.9).recommends("carol", 0.9).recommends("dee", 0.5)
    web.person("bob").recommends("eve", 0.9)
    web.crawl()
    before = build()
    for spoil in (Path.unlink, lambda page: page.write_text(page.read_text() + "edited")):
        spoil(folder / before.paths["bob"])
        assert build() == before
    assert build("--base-rate", 0.1) != before == build()
    web.person("carol").recommends("fay", 0.9)
    web.crawl()
    assert "fay" in build().paths
    foafrec("block", "dee@example.org")
    assert "dee" not in build().paths
    web.site.put("bob.ttl", (403, {}, b""))
    web.crawl()
    assert "eve" in build().paths
    later = time.time() + 40 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    assert "eve" not in build().paths


def test_a_rebuild_heeds_labels_the_locale_and_an_outage(web, foafrec, build, home, monkeypatch):
    web.person("alice").recommends("bob", 0.9)
    web.crawl()
    monkeypatch.setenv("LC_ALL", "en_GB")
    assert "tea" in build().paths
    (home / "v.ttl").write_text(
        f'<{TEA}> <{SKOS}prefLabel> "Black tea"@en, "Thé noir"@fr .', encoding="utf-8"
    )
    foafrec("subjects", "add", home / "v.ttl")
    assert "Black tea" in build().paths
    monkeypatch.setenv("LC_ALL", "fr_FR")
    assert "Thé noir" in build().paths
    with Store() as store, store.transaction():
        extend_outage(store, time.time())
    assert "could not be reached" in build()["index.html"]


def test_someone_elses_file_in_a_pages_place_is_left_alone(web, foafrec, build, folder):
    web.person("alice").recommends("bob", 0.9).recommends("carol", 0.9)
    web.crawl()
    before = build()
    (folder / before.paths["bob"]).write_text("mine")
    assert "left alone" in foafrec("site", folder, "--exclude", "carol", code=2).err
    assert Pages(folder)[before.paths["bob"]] == "mine" and "carol" not in Pages(folder).everything
    home = folder.parent / "index.html"
    home.write_text("mine")
    assert "Choose a folder" in foafrec("site", home.parent, code=2).err
    assert home.read_text() == "mine" and set(home.parent.iterdir()) == {home, folder}


def test_a_full_disk_leaves_every_page_whole(web, foafrec, build, folder, monkeypatch):
    web.person("alice").recommends("bob", 0.9).recommends("carol", 0.9)
    web.crawl()
    after, before = build("--title", "New"), build()
    room = [None] * 2

    def fsync(_):
        if not room:
            raise OSError(errno.ENOSPC, "No space left on device")
        room.pop()

    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", fsync)
        assert "No space left" in foafrec("site", folder, "--title", "New", code=1).err
    pages = Pages(folder)
    assert before != pages != after and all(text in (before[x], after[x]) for x, text in pages.items())
    assert build("--title", "New") == after


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_folder_that_links_to_itself_is_named(web, foafrec, tmp_path):
    web.person("alice").recommends("bob", 0.9)
    web.crawl()
    (loop := tmp_path / "loop").symlink_to("loop")
    assert str(loop) in foafrec("site", loop, code=1).err
