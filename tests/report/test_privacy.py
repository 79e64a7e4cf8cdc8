"""What is made for publishing shows nothing private."""

import random
import re
import stat

import pyoxigraph as ox
import pytest

from foafrec.model.people import mailbox_hash
from tests.support.command import ROOT, run
from tests.support.web import PREFIXES, TEA

FORMATS = ("graphml", "dot", "csv", "turtle", "rdfxml")
COFFEE = "urn:example:coffee"
MODEL = f"""
[hypotheses]
good = 0.5
bad = 0.5
[[evidence]]
name = "Carol knows tea"
given = {{ good = 0.9, bad = 0.2 }}
value = {{ person = "carol@example.org", subject = "{TEA}" }}
"""


@pytest.fixture
def model(tmp_path):
    path = tmp_path / "model.toml"
    path.write_text(MODEL)
    return path


def published(model):
    """Every page and export, without the times."""
    made = {"nquads": run("export", "--format", "nquads").out, "weigh": run("weigh", model, "-o", "-").out}
    made["as bob"] = run("report", "-s", TEA, "--as", "bob@example.org", "-o", "-").out
    made["page"] = run("report", "-s", "tea", "--all", "-o", "-").out
    made["another label"] = run("report", "-s", "Cha", "-o", "-", code=None).err
    made |= {name: run("export", "-s", "tea", "--all", "--format", name).out for name in FORMATS}
    run("site", site := model.with_name("directory"), "--all")
    made |= {str(path): path.read_text(encoding="utf-8") for path in site.rglob("*.*")}
    return {name: re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d UTC", "", text) for name, text in made.items()}


def private_opinions(web, site):
    """Alice's public web, and the private opinions that she could give, each touching it in another way."""
    alice, bob, secret, hidden = map(web.person, ("alice", "bob", "secret", "hidden"))
    alice.recommends(bob, 0.9).recommends("carol", 0.6).rates("urn:example:book", 0.8)
    bob.recommends("carol", 0.8).recommends("dave", 0.7, link=False, fingerprint=True)
    bob.recommends("erin", 0.7, subject=COFFEE)
    # Known by a key alone, and by the hash of a mailbox in capitals: documents could add to both.
    bob.recommends(f'[ wot:fingerprint "{hidden.key.fingerprint}" ]', 0.6)
    bob.recommends("frank", 0.5, link=False, hashed=True, mailbox="Frank@Example.org")
    bob.recommends(f'[ foaf:mbox_sha1sum "{mailbox_hash("nameless@example.org")}" ]', 0.4)
    web.person("dave").recommends("carol", 0, 0.9).recommends("grace", 0.9)
    web.person("grace").says(f'<{TEA}> skos:prefLabel "Cha" .').recommends(bob, 0.5)
    hobby = site.url("hobbies.ttl#brewing")
    bridge = f'<#brewing> skos:prefLabel "Tea" ; skos:exactMatch <{TEA}>, <{COFFEE}> .'
    site.put("hobbies.ttl", (PREFIXES + bridge).encode())
    secret.recommends(hidden, 0.9).recommends("carol", 0.9, subject=hobby, name="Caz")
    web.crawl()
    return [
        ("bob@example.org", "-s", TEA),
        ("carol@example.org", "-s", hobby),
        ("erin@example.org", "-s", "urn:foafrec:subject:tea"),
        ("Frank@Example.org", "-s", TEA),
        ("nobody@example.org", "-s", TEA),
        ("nameless@example.org", "-s", TEA),
        (secret.url, "-s", TEA),
        (hidden.url, "-s", "urn:secret:tea"),
        (web.person("dave").url, "-s", TEA),
        (bob.url, "-s", COFFEE),
        ("--about", "urn:example:book", "-s", TEA),
    ]


@pytest.mark.parametrize("seed", range(2))
def test_private_opinions_change_no_byte_of_any_page_or_export(web, site, model, seed):
    chance, opinions = random.Random(seed), private_opinions(web, site)
    before = published(model)
    assert "carol" in before["page"] and "carol" in before["nquads"]
    for opinion in chance.sample(opinions, len(opinions)):
        word = chance.choice([("--belief", 0.95), ("--disbelief", 0.95)])
        name = ("--name", "Pet name") if "@" in opinion[0] else ()
        run("recommend", *opinion, *word, *name, "--private", "--comment", "between us")
        if chance.random() < 0.3:
            assert published(model) == before, opinion
    run("crawl", "--all")
    assert published(model) == before
    assert "There is no subject" in run("report", "-s", "urn:secret:tea", "-o", "-", code=1).err
    assert "secret" in run("export", "--format", "nquads", "--include-private").out
    for step, opinion in enumerate(chance.sample(opinions, len(opinions))):
        run("withdraw", *opinion, "--private")
        if step == 4:
            run("seeds", "prune")
            assert published(model) == before, opinion
    assert published(model) == before
    run("seeds", "prune")
    assert published(model) == before


def test_a_private_opinion_does_not_bring_in_what_public_crawls_have_not_reached(web, model, monkeypatch):
    web.person("alice").recommends(web.person("bob").recommends("carol", 0.9), 0.9)
    web.person("carol").recommends(web.person("dave").recommends("erin", 0.9), 0.9)
    monkeypatch.setenv("FOAFREC_MAX_DEPTH", "1")
    web.crawl()
    before = published(model)
    run("recommend", web.person("carol").url, "-s", TEA, "--belief", 0.9, "--private")
    assert published(model) == before
    web.crawl()
    assert published(model) == before
    monkeypatch.setenv("FOAFREC_MAX_DEPTH", "2")
    web.crawl()
    documents = published(model)["nquads"]
    assert f"<{web.person('carol').url}> ." in documents
    assert f"<{web.person('dave').url}> ." not in documents


def test_a_private_opinion_neither_makes_a_subject_known_nor_unknown(web):
    alice = web.person("alice").recommends("bob", 0.9).recommends("bob", 0.9, subject=COFFEE)
    web.crawl()
    alice.statements.pop()
    web.crawl()
    for subject, code in (("urn:secret:hobby", 1), (COFFEE, 0)):
        for command in (("recommend", "--belief", 0.9), ("withdraw",)):
            run(*command, "bob@example.org", "-s", subject, "--private")
            run("report", "-s", subject, "-o", "-", code=code)


def test_no_export_has_a_local_path_and_links_between_files_hold(tmp_path):
    run("crawl", "--offline", ROOT / "examples/web/alice.ttl")
    documents = run("export", "--format", "nquads").out
    for text in (documents, *(run("export", "-s", "tea", "--format", name).out for name in FORMATS)):
        assert "file:" not in text and "examples" not in text
    quads = list(ox.parse(documents, ox.RdfFormat.N_QUADS))
    bob = ox.NamedNode("urn:foafrec:folder:1/bob.ttl")
    assert bob in {quad.graph_name for quad in quads} & {quad.object for quad in quads}


def test_a_local_document_is_published_once_it_is_recommended_in_public(tmp_path):
    document = tmp_path / "site" / "foaf.ttl"
    run(
        "init",
        "--name",
        "Zoe",
        "--email",
        "z@example.org",
        "--file",
        document,
        "--create-key",
        "--no-passphrase",
    )
    opinion = ("recommend", ROOT / "examples/web/bob.ttl", "-s", TEA, "--word", "strong")
    run(*opinion, "--private")
    assert "bob.ttl" not in run("export", "--format", "nquads").out
    run(*opinion)
    assert "bob.ttl" in run("export", "--format", "nquads").out


def test_a_private_page_says_so_and_only_its_owner_can_read_it(web, model, tmp_path):
    web.person("alice").recommends("carol", 0.6)
    web.crawl()
    for command in (("weigh", model), ("report", "-s", TEA)):
        page = tmp_path / f"{command[0]}.html"
        run(*command, "-o", page)
        assert "not for publishing" not in page.read_text(encoding="utf-8")
        page.chmod(0o644)
        run(*command, "-o", page, "--include-private")
        assert "not for publishing" in page.read_text(encoding="utf-8")
        assert stat.S_IMODE(page.stat().st_mode) == 0o600


@pytest.mark.parametrize("command", ["report", "export"])
def test_a_mistyped_subject_replaces_nothing(web, tmp_path, command):
    web.person("alice").recommends("carol", 0.6)
    web.crawl()
    path = tmp_path / "tea.csv"
    run(command, "-s", TEA, "-o", path)
    good = path.read_bytes()
    assert "There is no subject" in run(command, "-s", TEA + "x", "-o", path, code=1).err
    assert path.read_bytes() == good


def test_a_page_that_someone_else_wrote_is_left_alone(model, tmp_path):
    home = tmp_path / "home.html"
    home.write_text("<!doctype html><p>Made with foafrec")
    outcome = run("weigh", ROOT / "examples/water-bill.toml", "-o", home, code=2)
    assert "not written by foafrec" in outcome.err
    assert home.read_text() == "<!doctype html><p>Made with foafrec"


@pytest.mark.parametrize("given_by", ["the opinion", "its document", "its key"])
def test_a_mailbox_that_is_known_only_privately_joins_no_public_hashes(web, model, given_by):
    mailbox = "Frank@Example.org"
    alice = web.person("alice").recommends("carol", 0.6).recommends("bob", 0.9)
    for author, spelling in ((alice, mailbox), (web.person("bob"), mailbox.lower())):
        author.recommends("frank", 0.5, link=False, hashed=True, mailbox=spelling)
    secret = web.person("secret", mailboxes=["s@example.org", mailbox][: 1 + (given_by == "its key")])
    if given_by == "its document":
        secret.knows("frank", link=False, mailbox=mailbox)
    web.crawl()
    before = published(model)
    run(
        "recommend",
        mailbox if given_by == "the opinion" else secret.url,
        "-s",
        TEA,
        "--belief",
        1,
        "--private",
    )
    assert published(model) == before

    def franks():
        return run("export", "-s", TEA, "--format", "csv").out.count("frank")

    assert franks() == 2
    if given_by == "the opinion":
        alice.knows("frank", link=False, mailbox=mailbox)
    else:
        alice.knows(secret)
    web.crawl()
    assert franks() == 1
