"""The page for an analysis of competing hypotheses."""

from foafrec.report import weigh as wording
from foafrec.report.page.rendering import render
from foafrec.weigh.analysis import Analysis
from foafrec.weigh.model import likelihood_word


def analysis_page(analysis: Analysis) -> str:
    """The HTML of one self-contained page."""
    return str(render("weigh.html", analysis=analysis, wording=wording, word=likelihood_word))
