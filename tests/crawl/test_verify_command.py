import json

from tests.crawl.looking import asked, chain


def test_the_reference_signatures(data, foafrec):
    cases = json.loads((data / "signatures" / "cases.json").read_text())
    assert len(cases) == 44
    for name, case in cases.items():
        folder = data / "signatures" / name
        files = (folder / "doc.rdf", "--signature", folder / "doc.sig", "--key", folder / "key.pub")
        outcome = foafrec("verify", "--offline", "--json", *files, code=None)
        found = outcome.checked("verify")
        assert found["verdict"] in case["verdicts"], name
        assert outcome.code == (0 if found["verdict"] == "valid" else 3), name
        for field in case.keys() & {"fingerprint", "mailboxes"} if found["counts"] else ():
            assert found[field] == case[field], name


def test_a_good_document_is_described_and_nothing_is_stored(web, foafrec, tmp_path):
    alice = web.person("alice").recommends("bob", 0.9).recommends("carol", 7)
    web.publish()
    found = foafrec("verify", alice.url, "--json").checked("verify")
    assert (found["fingerprint"], found["mailboxes"]) == (alice.key.fingerprint, ["alice@example.org"])
    assert (found["people"], found["recommendations"], len(found["problems"])) == (3, 1, 1)
    assert found["problems"][0]["message"] in foafrec("verify", alice.url).out
    assert not list(tmp_path.glob("store*"))


def test_the_store_supplies_a_key_unless_one_is_given(web, site, foafrec):
    alice, _ = chain(web, "alice", "bob")
    web.crawl()
    site.remove("alice.key")
    assert "valid" in foafrec("verify", alice.url).out
    asked(site)
    assert "no-key" in foafrec("verify", alice.url, "--key", site.url("bob.key"), code=3).out
    assert ("alice.key", 404) not in asked(site)


def test_what_is_missing_is_a_failure_and_not_a_refusal(web, foafrec, tmp_path):
    (alice,) = chain(web, "alice")
    web.publish()
    assert "no such file" in foafrec("verify", tmp_path / "typo.ttl", code=1).out
    assert "typo.asc" in foafrec("verify", alice.url, "--signature", "typo.asc", code=1).err


def test_a_strangers_text_cannot_steer_the_terminal(web, foafrec):
    eve = web.person("eve", name="eve\x1b[2J\u202e", mailboxes=["eve@example.org"])
    web.crawl(eve)
    assert not {"\x1b", "\u202e"} & set(foafrec("verify", eve.url, code=None).out + foafrec("status").out)


def test_a_signature_in_place_of_the_document_is_named(web, foafrec):
    web.person("alice").publish()
    assert "OpenPGP signature" in foafrec("verify", web.site.url("alice.ttl.asc"), code=3).out
