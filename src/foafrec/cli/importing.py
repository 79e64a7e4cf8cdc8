"""`import`: tables of who rates whom."""

import re

import click

from foafrec import exchange
from foafrec.cli.options import configured, json_option, subject_option
from foafrec.errors import InvalidValue
from foafrec.report.terminal import counted, print_json, print_text
from foafrec.settings import Settings
from foafrec.store import Store

_RANGE = re.compile(r"([-+]?\d+(?:\.\d+)?)(?:\.\.|[-:, ])([-+]?\d+(?:\.\d+)?)")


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
@click.option("--levels", metavar="WORST,...,BEST", help="The ratings, if they are names.")
@click.option("--all-praise", is_flag=True, help="Even the worst rating speaks for the person.")
@click.option("--word", metavar="WORD", help="Give every row this rating, such as good.")
@subject_option(required=False)
@click.option("--name", metavar="NAME", help="What to keep it as. Default: the file's name.")
@click.option("--column", "columns", metavar="COLUMN=HEADING", multiple=True, help="Such as rater=Judge.")
@click.option("--date-format", metavar="FORMAT", help="Such as %d/%m/%Y.")
@click.option("--encoding", metavar="NAME", help="Such as cp1252. Default: UTF-8.")
@click.option("--list", "listing", is_flag=True, help="List the imported tables.")
@click.option("--remove", metavar="NAME", help="Forget an imported table.")
@json_option
@configured
def import_command(
    settings: Settings,
    table: str | None,
    scale: tuple[float, float] | None,
    levels: str | None,
    all_praise: bool,
    word: str | None,
    subject: str | None,
    name: str | None,
    columns: tuple[str, ...],
    date_format: str | None,
    encoding: str | None,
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
    foafrec import guild.tsv.gz --levels Apprentice,Journeyer,Master --all-praise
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
                levels=levels.split(",") if levels is not None else (),
                word=word,
                all_praise=all_praise,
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
