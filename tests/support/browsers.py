"""Chromium and Firefox behind one small interface, with their own network traffic turned off.

Playwright drives Chromium. It needs a patched Firefox, so the stock one is driven by WebDriver BiDi.
"""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

_CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.update.disabledForTesting": True,
    "app.normandy.enabled": False,
    "extensions.update.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "toolkit.telemetry.enabled": False,
    "layout.css.prefers-color-scheme.content-override": 0,  # dark
}
_KEYS = {"Tab": "\ue004", "Enter": "\ue007", "Escape": "\ue00c", "ArrowDown": "\ue015"}

# The lowest contrast of any visible text against the nearest painted background, by WCAG's formula.
LEAST_CONTRAST = """(() => {
  const luminance = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(c => c / 255)
    .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = e => (c => c == "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : c)(
    getComputedStyle(e).backgroundColor);
  return Math.min(...[...document.querySelectorAll("body :not(svg, svg *)")].filter(e => e.textContent.trim())
    .map(e => luminance(getComputedStyle(e).color) / luminance(behind(e))).map(r => Math.max(r, 1 / r)));
})()"""


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not on the PATH")


@contextmanager
def chromium_page(**options):
    """A Playwright page. A crawl cannot run while it is open, because of Playwright's event loop."""
    program = _program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_CHROMIUM_FLAGS).new_page(**options)


class _Chromium:
    def __init__(self, page):
        self.open, self.evaluate, self.click = page.goto, page.evaluate, page.mouse.click
        self._keyboard = page.keyboard

    def press(self, *keys):
        for key in keys:
            (self._keyboard.press if key in _KEYS else self._keyboard.type)(key)


class _Firefox:
    def __init__(self, socket, width):
        self._socket = socket
        self._call("session.new", capabilities={})
        self._tab = self._call("browsingContext.create", type="tab")["context"]
        self._call("browsingContext.setViewport", context=self._tab, viewport={"width": width, "height": 640})

    def _call(self, method, **parameters):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        reply = json.loads(self._socket.recv(timeout=120))
        if "error" in reply:
            raise RuntimeError(reply)
        return reply["result"]

    def open(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, expression):
        script = {"expression": f"JSON.stringify(({expression}) ?? null)", "awaitPromise": False}
        outcome = self._call("script.evaluate", target={"context": self._tab}, **script)
        return json.loads(outcome["result"]["value"])

    def _perform(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._call("input.performActions", context=self._tab, actions=[source])

    def press(self, *keys):
        steps = [(step, _KEYS.get(key, key)) for key in keys for step in ("keyDown", "keyUp")]
        self._perform("key", [{"type": step, "value": key} for step, key in steps])

    def click(self, x, y):
        buttons = [{"type": step, "button": 0} for step in ("pointerDown", "pointerUp")]
        self._perform("pointer", [{"type": "pointerMove", "x": round(x), "y": round(y)}, *buttons])


@contextmanager
def dark_browser(name, width, profile):
    """One tab in dark mode, which can `open`, `evaluate`, `press` and `click`. `profile` is a new folder."""
    if name == "chromium":
        with chromium_page(viewport={"width": width, "height": 640}, color_scheme="dark") as page:
            yield _Chromium(page)
        return
    command = [_program("firefox", "firefox-esr"), "--headless", "--no-remote", "--remote-debugging-port=0"]
    profile.mkdir()
    lines = (f"user_pref({json.dumps(x)[1:-1]});\n" for x in _FIREFOX_PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--profile", profile], **pipes) as process:
        try:
            url = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{url}/session", proxy=None, open_timeout=120, ping_interval=None) as socket:
                yield _Firefox(socket, width)
        finally:
            process.terminate()
