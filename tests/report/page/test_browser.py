"""The pages in a real Chromium."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.support.browsers import LEAST_CONTRAST, chromium_page
from tests.support.command import ROOT
from tests.support.web import TEA


@pytest.fixture
def visit(site):
    """Serve a page and open it. It must ask for nothing else, and the browser must have no complaint."""
    requests, complaints = [], []

    def show(html, **options):
        page = stack.enter_context(chromium_page(**options))
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(site.put("page.html", html))
        return page

    with ExitStack() as stack:
        yield show
    assert (set(requests), complaints) == ({site.url("page.html")}, [])


@pytest.fixture(params=["report", "weigh"])
def either(request, foafrec, report):
    if request.param == "weigh":
        return foafrec("weigh", ROOT / "examples" / "water-bill.toml", "-o", "-").out
    request.getfixturevalue("example")
    return report("--all")


def open_all(page):
    page.evaluate("document.querySelectorAll('details').forEach(row => row.open = true)")


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")


def test_a_row_opens_by_keyboard(example, report, visit):
    page = visit(report())
    reason = page.locator("#p1").get_by_text("never sold me a bad leaf").first
    expect(reason).to_be_hidden()
    for _ in range(page.locator("header a").count() + 1):
        page.keyboard.press("Tab")
    expect(page.locator("summary").first).to_be_focused()
    expect(page.locator("summary").first).to_have_css("outline-style", "solid")
    page.keyboard.press("Enter")
    expect(reason).to_be_visible()


def click_centre(page, shape):
    """With the mouse, so that whatever lies on top gets the click."""
    shape.scroll_into_view_if_needed()
    box = shape.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_the_pictures_lead_to_the_explanations(example, report, visit):
    page = visit(report())
    click_centre(page, page.locator(".network.wide a", has_text="Oscar").locator("circle"))
    expect(page.get_by_text("Hides stale leaf").first).to_be_in_viewport()
    page.locator(".big a", has_text="Dave").press("Enter")
    expect(page.locator("#p1")).to_be_in_viewport()
    page.locator("#p1").get_by_text("How it adds up").click()
    expect(page.locator("#p1 .tree").first).to_be_visible()


def test_each_of_many_tied_dots_leads_to_its_own_person(ratings, report, visit):
    ratings([("me", f"person {n:02}", 0.9, 0, "") for n in range(40)])
    page = visit(report("--as", "me", "--top", 0))
    dots = page.locator(".big a").all()
    assert len(dots) == 30
    for dot in dots:
        click_centre(page, dot.locator("circle"))
        expect(page.locator(".why:target b").first).to_have_text(dot.locator(".name").text_content())


def test_a_long_name_is_whole_on_focus_in_both_pictures(ratings, report, visit):
    stem = "WOLFESCHLEGELSTEINHAUSEN 東京大学大学院情報理工学系研究科 " * 2
    ratings([("me", stem + ending, 0.9, 0, "") for ending in ("Senior", "Junior")])
    page = visit(report("--as", "me"))
    for picture in (".big", ".network.wide"):
        node = page.locator(f"{picture} a", has_text="Junior")
        node.focus()
        expect(node.locator(".name")).to_have_css("opacity", "1")
        assert node.locator(".name").evaluate("name => name.scrollHeight <= name.clientHeight + 2")


def test_the_answer_the_key_and_the_whole_network_fit_a_phone_and_a_sheet_of_paper(example, report, visit):
    page = visit(report(), viewport={"width": 360, "height": 640})
    expect(page.locator(".lede")).to_be_in_viewport(ratio=1)
    expect(page.locator(".legend").first).to_be_in_viewport(ratio=1)
    for media, width in (("screen", 360), ("print", 688)):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 640})
        boxes = [name.bounding_box() for name in page.locator(".network:visible .name").all()]
        assert len(boxes) > 15 and all(0 <= box["x"] <= width - box["width"] for box in boxes)
        assert min(box["height"] for box in boxes) >= 10


def test_it_is_legible_on_a_phone_in_light_and_dark_and_without_colour(either, visit):
    page = visit(either, viewport={"width": 320, "height": 640})
    open_all(page)
    assert not overflows(page)
    assert page.locator("summary").first.bounding_box()["height"] >= 44
    papers = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(LEAST_CONTRAST) >= 4.5
        papers.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(papers) == 2
    expect(page.locator(".bar .uncertainty").first).to_have_css("fill", 'url("#stripes")')
    expect(page.locator(".bar .disbelief").first).to_have_css("fill", 'url("#dots")')


def test_other_peoples_text_stays_text(web, site, report, visit):
    markup = f"</text></svg><img src={site.url('beacon')}><script>document.title='run'</script>"
    web.person("alice").recommends(
        "eve", 0.9, name=markup, link=False, more=f'rdfs:comment "<a href=javascript:0>{"w" * 300}</a>"'
    )
    web.crawl()
    page = visit(report(subject=TEA), viewport={"width": 320, "height": 640})
    open_all(page)
    expect(page.locator("summary").first).to_contain_text("</text></svg><img src=")
    assert page.locator("script, img, a[href]:not([href^='#'])").count() == 0
    assert not overflows(page)
