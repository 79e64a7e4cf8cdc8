"""The page for an analysis of competing hypotheses."""

from foafrec.logic.hypotheses import normalised
from foafrec.report import weigh as wording
from foafrec.report.page.rendering import render
from foafrec.weigh.analysis import Analysis
from foafrec.weigh.model import likelihood_word


def analysis_page(analysis: Analysis, *, private: bool = False) -> str:
    """The HTML of one self-contained page. It is marked private if `private`, or if its live values are."""
    alone = [
        (item, normalised([bearing.infer(item.value).expectation for bearing in item.bearings]))
        for item in analysis.model.items
        if item.value.uncertainty < 1
    ]
    page = render(
        "weigh.html",
        private=private or analysis.model.private,
        analysis=analysis,
        alone=alone,
        wording=wording,
        word=likelihood_word,
    )
    return str(page)
