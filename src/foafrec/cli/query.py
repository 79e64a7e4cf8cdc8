"""`query`: SPARQL over the verified documents."""

import os
from typing import Any

import click

from foafrec import exchange
from foafrec.cli.options import (
    configured,
    evaluation_options,
    json_option,
    listing_options,
    subject_option,
)
from foafrec.errors import InvalidValue, NotFound, Unreadable
from foafrec.report.terminal import note_if_slow, print_json
from foafrec.settings import MB, Settings
from foafrec.store import Store

_SLOW_SECONDS = 3
_SLOW = "Still working. New documents are first read into a cache, which makes later queries quick."


@click.command("query")
@click.argument("sparql")
@subject_option(required=False)
@evaluation_options
@listing_options(top=0)
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@json_option
@configured
def query_command(settings: Settings, sparql: str, as_csv: bool, as_json: bool, **question: Any) -> None:
    """Run SPARQL over the verified documents, one named graph each.

    SPARQL is a query, a file that holds one, or - for standard input. The usual prefixes are declared
    already. With --subject, each result in the ranking has a rank:position, rank:name, rank:belief and so on,
    and rank:person leads to the nodes by which documents name them.

    \b
    foafrec query 'SELECT DISTINCT ?name { [] rec:expert/foaf:name ?name }'
    foafrec query --subject tea --top 5 'SELECT DISTINCT ?name ?title {
        [] rank:name ?name ; rank:person/^foaf:maker/dct:title ?title }'
    """
    from foafrec.report.query import answer_csv, answer_json, print_answer, print_ranking_notes

    if as_csv and as_json:
        raise InvalidValue("Choose one of --csv and --json.")
    text = _query_text(sparql)
    with Store(settings=settings, create=False) as store, note_if_slow(_SLOW, _SLOW_SECONDS):
        answer = exchange.query(store, text, **question)
    if as_json:
        print_json(answer_json(answer))
    elif as_csv:
        click.echo(answer_csv(answer), nl=False)
    else:
        print_answer(answer)
    if answer.ranking:
        print_ranking_notes(answer.ranking)


def _query_text(argument: str) -> str:
    if argument != "-" and not os.path.exists(argument):  # noqa: PTH110 (Path fails on a long query)
        if "{" in argument or " " in argument or not argument:
            return argument
        raise NotFound(f"There is no file {argument}. If it is a query, give all of it in single quotes.")
    with click.open_file(argument, "rb") as file:
        try:
            return str(file.read(MB).decode("utf-8-sig"))
        except UnicodeError:
            raise Unreadable(f"The query in {argument} is not UTF-8 text. Save it as UTF-8.") from None
