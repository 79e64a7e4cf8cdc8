from pytest import approx

from foafrec import Opinion, Store
from foafrec.ask.people import find_viewer
from foafrec.model.documents import Recommendation
from foafrec.model.people import mention_of
from foafrec.store.private import save_private
from tests.support.web import TEA


def live(**source):
    fields = ", ".join(f'{key} = "{value}"' for key, value in {"subject": TEA, **source}.items())
    return f"""
        hypotheses = {{ genuine = 0.5, fake = 0.5 }}
        [[evidence]]
        name = "The seller knows tea"
        given = {{ genuine = 0.9, fake = 0.1 }}
        value = {{ {fields} }}
    """


def test_a_new_crawl_updates_the_analysis(web, weigh):
    web.person("alice").recommends("bob", 0.5)
    web.person("bob").knows("dave")
    web.crawl()
    before = weigh(live(person="dave@example.org"))
    assert before["likelihood"]["genuine"] == approx(0.5)
    assert before["evidence"][0]["live"].startswith("alice has no opinion of dave")
    web.person("bob").recommends("dave", 0.8)
    web.crawl()
    assert weigh(live(person="dave@example.org"))["likelihood"]["genuine"] == approx(0.4 * 0.9 + 0.6 * 0.5)
    assert weigh(live(person="dave"), "--as", "bob")["evidence"][0]["value"]["belief"] == approx(0.8)


def test_the_opinion_of_a_document(web, weigh):
    web.person("alice").rates("urn:example:label", disbelief=0.5)
    web.crawl()
    assert weigh(live(about="urn:example:label"))["likelihood"]["genuine"] == approx(0.3)


def test_an_unknown_person_is_reported_with_the_key(web, foafrec, model):
    web.person("alice").recommends("bob", 0.5)
    web.crawl()
    assert 'evidence[1].value, for "The seller' in foafrec("weigh", model(live(person="zed")), code=1).err


def test_a_page_leaves_private_opinions_out(web, weigh, tmp_path):
    web.person("alice").recommends("bob", 0.5)
    web.crawl()
    with Store() as store:
        said = Recommendation(TEA, Opinion(0, 1, 0), mention_of("bob@example.org"))
        save_private(store, find_viewer(store), said)
    toml, page = live(person="bob@example.org"), tmp_path / "page.html"
    assert weigh(toml)["leaders"] == weigh(toml, "-o", page, "--include-private")["leaders"] == ["fake"]
    assert weigh(toml, "-o", page)["leaders"] == ["genuine"]
    assert "Most likely: &#34;genuine&#34;" in page.read_text(encoding="utf-8")


def test_a_model_with_no_live_value_needs_no_store(weigh, tmp_path):
    weigh("hypotheses = { heads = 0.5, tails = 0.5 }")
    assert not (tmp_path / "store.db").exists()
