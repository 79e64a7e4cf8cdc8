"""The page for an analysis of competing hypotheses."""

from foafrec.report import weigh as wording
from foafrec.report.page.rendering import render
from foafrec.weigh.analysis import Analysis
from foafrec.weigh.model import likelihood_word


def analysis_page(analysis: Analysis, *, private: bool = False) -> str:
    """The HTML of one self-contained page. It is marked private if `private`, or if its live values are."""
    return str(
        render(
            "weigh.html",
            private=private or analysis.model.private,
            analysis=analysis,
            wording=wording,
            word=likelihood_word,
        )
    )
