"""Filling the templates. Every text is escaped, and on a public page it is made publishable too."""

import time
from base64 import b64encode
from functools import cache
from hashlib import sha256

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from foafrec import __version__
from foafrec.dates import moment
from foafrec.report.page import triangle
from foafrec.report.page.redaction import publishable
from foafrec.report.terminal import counted, printable

MAX_TEXT = 2_100
"""Enough for the longest comment that is stored."""


def render(template: str, *, private: bool, **values: object) -> Markup:
    return Markup(_environment(private).get_template(template).render(values))


@cache
def _environment(private: bool) -> Environment:
    def finalize(value: object) -> object:
        """Every value passes through here on its way into a page, so no template can forget."""
        if isinstance(value, float):
            return round(value, 1)
        if not isinstance(value, str) or isinstance(value, Markup):
            return value
        text = printable(value) if private else publishable(printable(value))
        return text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + "…"

    loader = PackageLoader(__name__.rpartition(".")[0])
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, finalize=finalize)
    style = loader.get_source(environment, "page.css")[0]
    environment.globals.update(
        private=private,
        style=Markup(style),
        style_hash=Markup(b64encode(sha256(style.encode()).digest()).decode()),
        version=__version__,
        triangle=triangle,
        counted=counted,
        now=time.time,
    )
    environment.filters.update(share=lambda x: f"{x:.2f}", percent=lambda x: f"{100 * x:.1f}%", moment=moment)
    return environment
