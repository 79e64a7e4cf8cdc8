"""`foafrec experts`"""

from typing import Any

import click

from foafrec.cli.options import (
    configured,
    evaluation_options,
    json_option,
    listing_options,
    match_option,
    subject_option,
)
from foafrec.settings import Settings


@click.command("experts")
@subject_option(multiple=True)
@match_option
@listing_options(top=20)
@evaluation_options
@click.option("--compare", is_flag=True, help="Show the top people under all five calculi, side by side.")
@json_option
@configured
def experts_command(
    settings: Settings, subjects: tuple[str, ...], match: str, compare: bool, as_json: bool, **question: Any
) -> None:
    """Rank the experts in a subject, according to the people you trust.

    \b
    foafrec experts --subject tea
    foafrec experts -s tea -s coffee --match any --as bob@example.org
    foafrec experts -s tea --conflicts-with author@example.org --since 5y
    """
    from foafrec import ask
    from foafrec.cli.store import store_to_report
    from foafrec.report import experts as report
    from foafrec.report.terminal import print_json

    if compare and len(subjects) > 1:
        raise click.UsageError("--compare takes one subject.")
    with store_to_report(settings) as store:
        if compare:
            comparison = ask.compare_methods(store, subjects[0], **question)
            answer = comparison.default
        else:
            answer = ask.experts(store, subjects, match=match, **question)
    if as_json:
        print_json(report.comparison_json(comparison) if compare else report.experts_json(answer))
    elif compare:
        report.print_comparison(comparison)
    else:
        report.print_experts(answer)
    report.print_left_out(answer, with_ties=False)
    report.print_caveats(answer.subjects, answer.unheard, answer.rivalries)
