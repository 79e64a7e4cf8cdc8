"""`query`, `export` and `import`."""

import os
import re
import sys
from typing import TYPE_CHECKING

import click

from foafrec import exchange
from foafrec.cli.options import all_option, configured, evaluation_options, json_option, subject_option
from foafrec.cli.report import private_option
from foafrec.errors import InvalidValue, NotFound, Unreadable
from foafrec.report.terminal import counted, print_json, print_note, print_text
from foafrec.settings import MB, Settings
from foafrec.store import Store

if TYPE_CHECKING:
    from foafrec.ask.results import Experts

_RANGE = re.compile(r"([-+]?\d+(?:\.\d+)?)(?:\.\.|[-:, ])([-+]?\d+(?:\.\d+)?)")
_top_option = click.option(
    "--top",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Only the best N of the ranking. Default: all.",
)


@click.command("query")
@click.argument("sparql")
@subject_option(required=False)
@evaluation_options
@_top_option
@all_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@json_option
@configured
def query_command(
    settings: Settings,
    sparql: str,
    subject: str | None,
    viewer: str | None,
    top: int,
    include_distrusted: bool,
    as_csv: bool,
    as_json: bool,
) -> None:
    """Run SPARQL over the verified documents, one named graph each.

    SPARQL is a query, a file that holds one, or - for standard input. The usual prefixes are declared
    already. With --subject, each result in the ranking has a rank:position, rank:name, rank:belief and so on,
    and rank:person leads to the nodes by which documents name them.

    \b
    foafrec query 'SELECT DISTINCT ?name { [] rec:expert/foaf:name ?name }'
    foafrec query --subject tea --top 5 'SELECT DISTINCT ?name ?title {
        [] rank:name ?name ; rank:person/^foaf:maker/dct:title ?title }'
    """
    from foafrec.report.query import answer_csv, answer_json, print_answer

    if as_csv and as_json:
        raise InvalidValue("Choose one of --csv and --json.")
    text = _query_text(sparql)
    with Store(settings=settings, create=False) as store:
        answer = exchange.query(
            store, text, subject=subject, viewer=viewer, top=top, include_distrusted=include_distrusted
        )
    if as_json:
        print_json(answer_json(answer))
    elif as_csv:
        click.echo(answer_csv(answer), nl=False)
    else:
        print_answer(answer)
    if answer.ranking:
        _print_notes(answer.ranking)


def _print_notes(ranking: "Experts") -> None:
    for note in filter(None, (ranking.subjects[0].note, ranking.why_empty)):
        print_note(note)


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
@_top_option
@all_option
@private_option
@configured
def export_command(
    settings: Settings,
    file: str | None,
    output: str | None,
    format: str | None,
    subject: str | None,
    viewer: str | None,
    top: int,
    include_distrusted: bool,
    private: bool,
) -> None:
    """Write the graph, a ranking or the data to FILE, or to standard output.

    \b
    foafrec export tea.graphml --subject tea   the opinion graph; also .dot
    foafrec export tea.csv --subject tea       the ranking; also .ttl and .rdf
    foafrec export everything.nq               the verified documents
    """
    if file and output:
        raise InvalidValue("Give the file once: as an argument, or with --output.")
    file = file or output or "-"
    with Store(settings=settings, create=False) as store:
        ranking = exchange.export(
            store,
            sys.stdout.buffer if file == "-" else file,
            format=format,
            subject=subject,
            viewer=viewer,
            top=top,
            include_distrusted=include_distrusted,
            private=private,
        )
    what = "the verified documents"
    if ranking:
        _print_notes(ranking)
        people = counted(len(ranking.experts), "person", "people")
        what = f"{people} in {ranking.subjects[0].label}, as {ranking.viewer.name} sees them"
    if file != "-":
        print_note(f"Wrote {file}: {what}.")


class _TakesRanges(click.Command):
    """Takes `--scale 1-5`, `--scale=-10:10` and the like for two numbers."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        args = [part for arg in args for part in (arg.split("=", 1) if arg.startswith("--scale=") else [arg])]
        at = args.index("--scale") + 1 if "--scale" in args[:-1] else 0
        if at and (ends := _RANGE.fullmatch(args[at])):
            args[at : at + 1] = ends.groups()
        return super().parse_args(ctx, args)


@click.command("import", cls=_TakesRanges)
@click.argument("table", required=False)
@click.option("--scale", type=float, nargs=2, metavar="WORST BEST", help="The ends of a numeric rating.")
@subject_option(required=False)
@click.option("--name", metavar="NAME", help="What to keep it as. Default: the file's name.")
@click.option("--column", "columns", metavar="COLUMN=HEADING", multiple=True, help="Such as rater=Judge.")
@click.option("--date-format", metavar="FORMAT", help="Such as %d/%m/%Y.")
@click.option("--encoding", metavar="NAME", default="utf-8-sig", help="Such as cp1252. Default: UTF-8.")
@click.option("--list", "listing", is_flag=True, help="List the imported tables.")
@click.option("--remove", metavar="NAME", help="Forget an imported table.")
@json_option
@configured
def import_command(
    settings: Settings,
    table: str | None,
    scale: tuple[float, float] | None,
    subject: str | None,
    name: str | None,
    columns: tuple[str, ...],
    date_format: str | None,
    encoding: str,
    listing: bool,
    remove: str | None,
    as_json: bool,
) -> None:
    """Load a TABLE of who rates whom, as your own unsigned source. Importing again replaces.

    It needs the columns rater and rated, and then rating (a word, or a number on --scale), or belief and
    disbelief, or positive and negative counts. The columns subject, date and comment are optional. With no
    subject in the table or in --subject, the ratings are in a subject named after the table.

    \b
    foafrec import club.csv --scale 1 5 --subject tea
    foafrec import --remove club
    """
    from foafrec.report.tables import import_json, print_imported, print_tables

    if (table is not None) + listing + (remove is not None) != 1:
        raise InvalidValue("Give one of: a table to import, --list, or --remove NAME.")
    headings = {column.strip().lower(): heading for column, _, heading in (x.partition("=") for x in columns)}
    if not all(headings.values()):
        raise InvalidValue("--column takes a column and its heading in the table, such as rater=Judge.")
    imported = removed = None
    with Store(settings=settings, create=table is not None) as store:
        if table is not None:
            imported = exchange.import_table(
                store,
                table,
                name=name,
                subject=subject,
                scale=scale,
                columns=headings,
                date_format=date_format,
                encoding=encoding,
            )
        elif remove is not None:
            removed = exchange.remove_table(store, remove)
        tables = exchange.imported_tables(store)
    if as_json:
        print_json(import_json(tables, imported, removed))
    elif imported:
        print_imported(imported)
    elif not removed:
        print_tables(tables)
    else:
        print_text(f'Removed the table "{removed.name}" and its {counted(removed.ratings, "rating")}.')
