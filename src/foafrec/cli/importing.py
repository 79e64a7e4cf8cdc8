"""`import`: git repositories, and tables of who rates whom."""

import os
import re
from typing import TYPE_CHECKING, Any

import click

from foafrec import exchange
from foafrec.cli.options import column_option, configured, json_option, subject_option
from foafrec.errors import InvalidValue
from foafrec.model.documents import SourceKind
from foafrec.report.terminal import print_json, progress_bar
from foafrec.settings import Settings
from foafrec.store import Store

if TYPE_CHECKING:
    from foafrec.report.tables import Outcome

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
@click.argument("source", required=False)
@click.option("--scale", type=float, nargs=2, metavar="WORST BEST", help="The ends of a numeric rating.")
@click.option(
    "--levels",
    type=lambda text: text.split(","),
    metavar="WORST,...,BEST",
    help="The ratings, if they are names.",
)
@click.option("--all-praise", is_flag=True, help="Even the worst rating speaks for the person.")
@click.option("--word", metavar="WORD", help="Give every row this rating, such as good.")
@subject_option(required=False)
@click.option("--name", metavar="NAME", help="What to keep it as. Default: its own name.")
@click.option("--revision", metavar="COMMIT", help="Read a repository up to this branch, tag or commit.")
@column_option("rater=Judge")
@click.option("--date-format", metavar="FORMAT", help="Such as %d/%m/%Y.")
@click.option("--encoding", metavar="NAME", help="Such as cp1252. Default: UTF-8.")
@click.option("--list", "listing", is_flag=True, help="List what has been imported.")
@click.option("--remove", metavar="NAME", help="Forget a table or repository.")
@json_option
@configured
def import_command(
    settings: Settings,
    source: str | None,
    name: str | None,
    revision: str | None,
    listing: bool,
    remove: str | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Load a git repository or a table of who rates whom, as your own unsigned SOURCE.

    Importing again replaces. Each folder of a repository becomes a subject, with opinions drawn from who
    wrote, reviewed and accepted its commits.

    A table needs the columns rater and rated, and then rating (a word, or a number on --scale), or belief and
    disbelief, or positive and negative counts. The columns subject, date and comment are optional. With no
    subject in the table or in --subject, the ratings are in a subject named after the table.

    \b
    foafrec import .
    foafrec import club.csv --scale 1 5 --subject tea
    foafrec import guild.tsv.gz --levels Apprentice,Journeyer,Master --all-praise
    foafrec import --remove club
    """
    from foafrec.report.tables import import_json, print_import

    if (source is not None) + listing + (remove is not None) != 1:
        raise InvalidValue("Give one of: a repository or table to import, --list, or --remove NAME.")
    is_repository = source is not None and os.path.isdir(source)  # noqa: PTH112 - a long URL is no error here
    if is_repository and any(reading.values()):
        raise InvalidValue(f"{source} is a folder, and a repository takes only --name and --revision.")
    if revision and not is_repository:
        raise InvalidValue("--revision is for importing a repository. Give its folder.")
    outcome: Outcome = None
    with Store(settings=settings, create=source is not None) as store:
        if source is not None and is_repository:
            with progress_bar("Reading commits") as progress:
                outcome = exchange.import_repository(
                    store, source, name=name, revision=revision or "HEAD", progress=progress
                )
        elif source is not None:
            outcome = exchange.import_table(store, source, name=name, **reading)
        elif remove is not None:
            outcome = _remove(store, remove)
        sources = exchange.imported_tables(store), exchange.imported_repositories(store)
    if as_json:
        print_json(import_json(*sources, outcome))
    else:
        print_import(*sources, outcome)


def _remove(store: Store, name: str) -> "Outcome":
    """A table goes first, and `git:NAME` always means a repository."""
    tables = {table.name for table in exchange.imported_tables(store)}
    repositories = {repository.name for repository in exchange.imported_repositories(store)}
    bare = name.removeprefix(SourceKind.GIT.url(""))
    if name not in tables and (bare in repositories or (repositories and not tables)):
        return exchange.remove_repository(store, bare)
    return exchange.remove_table(store, name)
