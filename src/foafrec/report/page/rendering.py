"""Filling the templates. Every text is escaped, and on a public page it is made publishable too."""

import time
from base64 import b64encode
from functools import cache, lru_cache
from hashlib import sha256
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from foafrec.dates import moment
from foafrec.identity.opinions import is_thing
from foafrec.model.json_types import is_contested
from foafrec.report.opinions import in_words
from foafrec.report.page import triangle
from foafrec.report.page.redaction import publishable
from foafrec.report.terminal import counted, printable
from foafrec.version import __version__

MAX_TEXT = 2_100
"""Enough for the longest comment that is stored."""


def render(template: str, *, private: bool, **values: object) -> Markup:
    return Markup(_environment(private).get_template(template).render(values))


def macros(template: str) -> Any:
    """A template's macros, as functions that give HTML for a public page."""
    return _environment(False).get_template(template).module


def _is_linkable(url: str) -> bool:
    """Whether it is an HTTP(S) URL that can be published as it is."""
    return url.lower().startswith(("http://", "https://")) and url == publishable(printable(url))[:MAX_TEXT]


@cache
def _environment(private: bool) -> Environment:
    @lru_cache(maxsize=4096)  # most texts are names and URLs, which recur
    def escaped(value: str) -> Markup:
        text = printable(value) if private else publishable(printable(value))
        return escape(text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + "…")

    def finalize(value: object) -> object:
        """Every value passes through here on its way into a page, so no template can forget."""
        if isinstance(value, float):
            return round(value, 1)
        if not isinstance(value, str) or isinstance(value, Markup):
            return value
        return escaped(value)

    loader = PackageLoader(__name__.rpartition(".")[0])
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, finalize=finalize)
    for name, file in (("style", "page.css"), ("script", "search.js")):
        source = loader.get_source(environment, file)[0]
        digest = b64encode(sha256(source.encode()).digest()).decode()
        environment.globals.update({name: Markup(source), f"{name}_hash": Markup(digest)})
    environment.globals.update(
        private=private,
        version=__version__,
        triangle=triangle,
        counted=counted,
        in_words=in_words,
        now=time.time,
    )
    environment.filters.update(share=lambda x: f"{x:.2f}", percent=lambda x: f"{100 * x:.1f}%", moment=moment)
    environment.tests.update(contested=is_contested, thing=is_thing, linkable=_is_linkable)
    return environment
