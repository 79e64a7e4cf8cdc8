"""Filling the templates, so that other people's text stays text and the user's paths stay private."""

import re
import time
from base64 import b64encode
from functools import cache
from hashlib import sha256

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from foafrec import __version__
from foafrec.dates import moment
from foafrec.identity.opinions import is_thing
from foafrec.report.page import triangle
from foafrec.report.terminal import counted, printable

MAX_TEXT = 600
_FOLDERS = re.compile(r"\bfile:/(?:\S*/)?", re.IGNORECASE)
_CREDENTIALS = re.compile(r"(?<=://)[^\s/]*@")
_QUERY = re.compile(r"(https?://[^\s?#]*)\?[^\s#]*[^\s#.,;:)\"]")


def publishable(text: str, longest: int = MAX_TEXT) -> str:
    """`text`, cut to length, and without the folders, passwords and query strings of addresses in it."""
    text = _QUERY.sub(r"\1?…", _CREDENTIALS.sub("", _FOLDERS.sub("…/", printable(text[: 3 * MAX_TEXT]))))
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def render(template: str, **values: object) -> Markup:
    return Markup(_environment().get_template(template).render(values))


@cache
def _environment() -> Environment:
    loader = PackageLoader(__name__.rpartition(".")[0])
    environment = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_finalize,
    )
    style = loader.get_source(environment, "page.css")[0]
    environment.globals.update(
        style=Markup(style),
        style_hash=Markup(b64encode(sha256(style.encode()).digest()).decode()),
        version=__version__,
        triangle=triangle,
        counted=counted,
        now=time.time,
    )
    environment.filters.update(
        clip=publishable,
        share=lambda x: f"{x:.2f}",
        percent=lambda x: f"{100 * x:.1f}%",
        moment=moment,
    )
    environment.tests["thing"] = is_thing
    return environment


def _finalize(value: object) -> object:
    """Every value passes through here on its way into a page, so no template can forget."""
    if isinstance(value, float):
        return round(value, 1)
    return publishable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
