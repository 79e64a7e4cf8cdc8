"""The pages in a real Chromium."""

import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.command import ROOT
from tests.support.web import TEA

OFF_THE_NETWORK = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

# The lowest contrast of any visible text against the nearest painted background, by WCAG's formula.
LEAST_CONTRAST = """() => {
  const luminance = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(c => c / 255)
    .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = e => (c => c == "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : c)(
    getComputedStyle(e).backgroundColor);
  return Math.min(...[...document.querySelectorAll("body :not(svg, svg *)")].filter(e => e.textContent.trim())
    .map(e => luminance(getComputedStyle(e).color) / luminance(behind(e))).map(r => Math.max(r, 1 / r)));
}"""


@pytest.fixture
def visit(site):
    """Serve a page and open it. It must ask for nothing else, and the browser must have no complaint."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH")
    requests, complaints = [], []

    def show(html, **options):
        # Started this late because a crawl cannot run inside Playwright's event loop.
        playwright = stack.enter_context(sync_playwright())
        page = playwright.chromium.launch(executable_path=chromium, args=OFF_THE_NETWORK).new_page(**options)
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
    reason = page.locator("#p1").get_by_text("Bob Baptiste says of Dave Delgado")
    expect(reason).to_be_hidden()
    for _ in range(page.locator("nav a").count() + 1):
        page.keyboard.press("Tab")
    expect(page.locator("summary").first).to_be_focused()
    expect(page.locator("summary").first).to_have_css("outline-style", "solid")
    page.keyboard.press("Enter")
    expect(reason).to_be_visible()


def test_the_pictures_lead_to_the_explanations(example, report, visit):
    page = visit(report())
    page.locator(".network a", has_text="Oscar").locator("circle").click(force=True)
    expect(page.get_by_text("Contested: Bob Baptiste")).to_be_visible()
    page.locator(".big a", has_text="Dave").press("Enter")
    expect(page.locator("#p1")).to_be_in_viewport()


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
    expect(page.locator("summary")).to_contain_text("</text></svg><img src=")
    assert page.locator("script, img, a:not([href^='#'])").count() == 0
    assert not overflows(page)
