"""`export`: the graph, a ranking or the documents, as a file."""

import sys
from typing import Any

import click

from foafrec import exchange
from foafrec.cli.options import (
    configured,
    evaluation_options,
    listing_options,
    subject_option,
)
from foafrec.cli.report import private_option
from foafrec.errors import InvalidValue
from foafrec.report.terminal import counted, print_note
from foafrec.settings import Settings
from foafrec.store import Store


@click.command("export")
@click.argument("file", required=False)
@click.option("--output", "-o", metavar="FILE", help="Another way to give FILE.")
@click.option(
    "--format",
    type=click.Choice(["graphml", "dot", "csv", "turtle", "rdfxml", "nquads"]),
    help="Default: by the file's extension.",
)
@subject_option(required=False)
@evaluation_options
@listing_options(top=0)
@private_option
@configured
def export_command(settings: Settings, file: str | None, output: str | None, **question: Any) -> None:
    """Write the graph, a ranking or the data to FILE, or to standard output.

    \b
    foafrec export tea.graphml --subject tea   the opinion graph; also .dot
    foafrec export tea.csv --subject tea       the ranking; also .ttl and .rdf
    foafrec export everything.nq               the verified documents
    """
    from foafrec.report.query import print_ranking_notes

    if file and output:
        raise InvalidValue("Give the file once: as an argument, or with --output.")
    file = file or output or "-"
    with Store(settings=settings, create=False) as store:
        ranking = exchange.export(store, sys.stdout.buffer if file == "-" else file, **question)
    what = "the verified documents"
    if ranking:
        print_ranking_notes(ranking)
        people = counted(len(ranking.experts), "person", "people")
        what = f"{people} in {ranking.subjects[0].label}, as {ranking.viewer.name} sees them"
    if file != "-":
        print_note(f"Wrote {file}: {what}.")
