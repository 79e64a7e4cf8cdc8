"""`foafrec explain` and `foafrec assess`"""

from typing import TYPE_CHECKING, Any

import click

from foafrec.cli.options import (
    configured,
    evaluation_options,
    json_option,
    match_option,
    since_option,
    subject_option,
)
from foafrec.settings import Settings

if TYPE_CHECKING:
    from foafrec.ask.results import Explained

_full_option = click.option("--full", is_flag=True, help="Show every voice and every step.")


@click.command("explain")
@click.argument("person")
@subject_option(multiple=True)
@match_option
@since_option
@evaluation_options
@_full_option
@json_option
@configured
def explain_command(
    settings: Settings, person: str, subjects: tuple[str, ...], full: bool, as_json: bool, **question: Any
) -> None:
    """Show why PERSON has their result in a subject, or has none.

    PERSON is a mailbox, its hash, a fingerprint, a WebID, a document's URL or a name.

    \b
    foafrec explain dave@example.org --subject tea
    """
    from foafrec.ask import explain
    from foafrec.cli.store import store_to_report

    with store_to_report(settings) as store:
        _print(explain(store, person, subjects, **question), settings, full, as_json)


@click.command("assess")
@click.argument("thing")
@subject_option()
@since_option
@evaluation_options
@_full_option
@json_option
@configured
def assess_command(settings: Settings, full: bool, as_json: bool, **question: Any) -> None:
    """Give the network's opinion of THING, weighing each rater as an expert in the subject.

    THING is the IRI of a document, film or recommendation, or a triple in N-Triples.

    \b
    foafrec assess https://example.org/water.html --subject tea
    foafrec assess '<urn:x:tea> <urn:x:cures> "colds"' --subject tea
    """
    from foafrec.ask import assess
    from foafrec.cli.store import store_to_report

    with store_to_report(settings) as store:
        _print(assess(store, **question), settings, full, as_json)


def _print(explained: "Explained", settings: Settings, full: bool, as_json: bool) -> None:
    from foafrec.report.experts import print_caveats
    from foafrec.report.explain import explanation_json, print_explanation
    from foafrec.report.terminal import print_json

    if as_json:
        print_json(explanation_json(explained, settings.base_rate))
    else:
        print_explanation(explained, full=full)
    print_caveats([x.subject for x in explained.parts or [explained]], explained.unheard)
