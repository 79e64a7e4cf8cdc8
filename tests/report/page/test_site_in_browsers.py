"""The directory on a phone in dark mode, opened from disk, in Chromium and in Firefox."""

import json
import time
from contextlib import suppress

import pytest

from tests.support.browsers import LEAST_CONTRAST, chromium_page, dark_browser

MARKUP = "A </script><img src=x onerror=alert(1)>" + "w" * 60
HEADING = "document.querySelector('h1').textContent"
FOUND = "[...document.querySelectorAll('search bdi')].map(x => x.textContent)"


@pytest.fixture
def index(example, ratings, foafrec, tmp_path):
    ratings([("alice@example.org", name, 0.1, 0, MARKUP) for name in (MARKUP, "Łukasz Weiß")])
    foafrec("site", tmp_path / "www")
    return (tmp_path / "www" / "index.html").as_uri()


def expect(tab, expression, value):
    deadline, found = time.monotonic() + 30, None
    while found != value and time.monotonic() < deadline:
        with suppress(Exception):  # while the next page is loading
            found = tab.evaluate(f"document.readyState == 'complete' ? {expression} : null")
    assert found == value


def click(tab, selector, text=""):
    """With the mouse, on the first that is visible, so that whatever lies on top gets the click."""
    tab.click(
        *tab.evaluate(f"""(shape => {{
          shape.scrollIntoView({{block: "center"}});
          const box = shape.getClientRects()[0];
          return [box.x + box.width / 2, box.y + box.height / 2];
        }})([...document.querySelectorAll({json.dumps(selector)})]
          .filter(x => x.getClientRects()[0]?.width)
          .find(x => (x.closest("a") ?? x).textContent.includes({json.dumps(text)})))""")
    )


def arrive(tab, heading):
    expect(tab, HEADING, heading)
    tab.evaluate("document.querySelectorAll('details').forEach(x => x.open = true)")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 320
    assert tab.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(17, 22, 29)"
    assert tab.evaluate(LEAST_CONTRAST) >= 4.5
    assert tab.evaluate("document.images.length") == 0


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_search_keyboard_links_and_dots(index, browser, tmp_path):
    with dark_browser(browser, 320, tmp_path / "profile") as tab:
        tab.open(index)
        arrive(tab, "Directory of experts")
        tab.press("Tab", "Tab", "Tab")
        for typed, found in {
            "OBERG os": ["Oscar Öberg"],
            "lukasz weiss": ["Łukasz Weiß"],
            "νικος": ["Νίκος Παππάς"],
            "美": ["王美玲"],
            "onerror": [MARKUP],
            "tea": ["Tea", "Green tea"],
        }.items():
            tab.press("Escape", *typed)
            expect(tab, FOUND, found)
        tab.press("ArrowDown", "Enter")
        arrive(tab, "Experts in Tea")

        click(tab, ".big circle", "Oscar")
        arrive(tab, "Oscar Öberg")
        expect(tab, "document.querySelector(':target h2').textContent", "Tea")
        click(tab, ":target h2 a")
        expect(tab, HEADING, "Experts in Tea")
        click(tab, ".network circle:not(.clique)", "Dave")
        expect(tab, HEADING, "Dave Delgado")

        click(tab, "input")
        tab.press(*"onerror")
        expect(tab, FOUND, [MARKUP])
        tab.press("Enter")
        arrive(tab, MARKUP)
        click(tab, "nav a", "A–Z")
        arrive(tab, "People A–Z")


def test_without_the_script_the_alphabetical_index_leads_to_everyone(index):
    with chromium_page(java_script_enabled=False) as page:
        page.goto(index)
        assert page.locator("input").is_hidden()
        page.get_by_text("People A–Z").click()
        page.get_by_text("Oscar Öberg").click()
        assert page.locator("h1").text_content() == "Oscar Öberg"
