"""Options that several commands share, so that they read the same everywhere."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial, reduce, wraps
from typing import Any

import click

from foafrec.cli import db_option, offline_option
from foafrec.errors import InvalidValue
from foafrec.settings import MAPPING_RULES, METHODS, Settings, journal_file

Command = Callable[..., None]
NO_SUBJECT = "Name a subject with --subject. `foafrec subjects` lists those in use."
_SETTINGS = frozenset(field.name for field in fields(Settings))


def configured(command: Command) -> Command:
    """Add `--db` and `--offline`, and pass `settings` first, in place of every option named after a setting.

    Put it nearest the function. Such options must default to None, so that the settings file applies.
    """

    @db_option
    @offline_option
    @wraps(command)
    def run(**options: Any) -> None:
        flags = {name: options.pop(name) for name in _SETTINGS & options.keys()}
        context = click.get_current_context()
        while context.parent:  # an option before the command's name counts too, unless it is given again
            context = context.parent
            flags |= {x: context.params[x] for x in _SETTINGS & context.params.keys() if flags.get(x) is None}
        if journal_file().exists():
            _finish_interrupted(Settings.load(**flags))
        command(Settings.load(**flags), **options)

    return run


def _finish_interrupted(settings: Settings) -> None:
    from foafrec.publish.signing import finish_interrupted
    from foafrec.report.terminal import print_note

    try:
        if files := finish_interrupted(settings):
            print_note(f"Finished saving {files[0]}, which an interrupted command had begun.")
    except OSError as error:  # which must not stop a crawl or a question
        print_note(f"An interrupted change to {error.filename} cannot be finished: {error.strerror}.")


def subject_completions(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    from foafrec.subjects import complete_subject

    db = context.params.get("db") or context.find_root().params.get("db")
    return complete_subject(Settings.load(db=db), typed)


def subject_option(*, required: bool = True, multiple: bool = False) -> Callable[[Command], Command]:
    """`--subject`, passed as `subject`, or as `subjects` if it may repeat."""

    def check(context: click.Context, _: click.Parameter, given: tuple[str, ...]) -> object:
        if required and not given and not context.resilient_parsing:
            raise click.UsageError(NO_SUBJECT)
        if len(given) > 1 and not multiple:
            raise click.BadParameter("give one subject here, and run the command once for each.")
        return given if multiple else next(iter(given), None)

    return click.option(
        "--subject",
        "-s",
        "subjects" if multiple else "subject",
        metavar="SUBJECT",
        multiple=True,
        callback=check,
        shell_complete=subject_completions,
        help="A URI, a CURIE or a label." + " May repeat." * multiple + " Required." * required,
    )


viewer_option = click.option(
    "--as",
    "viewer",
    metavar="PERSON",
    help="Whose view to take. Default: yours, or that of the seed's signer.",
)


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """One decorator that adds all these options, in this order."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


evaluation_options = _together(
    viewer_option,
    click.option("--method", type=click.Choice(METHODS), help="The calculus. Default: subjective."),
    click.option(
        "--mapping-rule",
        type=click.Choice(MAPPING_RULES),
        help="How opinions in overlapping subjects count. Default: cautious.",
    ),
    click.option("--base-rate", type=float, metavar="P", help="What to expect of a stranger. Default: 0.5."),
)
"""`--as`, passed as `viewer`, and the settings that shape an evaluation."""


since_option = click.option(
    "--since", metavar="DATE", help="Count only opinions from then on, such as 2025-06-01 or 2y."
)
match_option = click.option(
    "--match",
    type=click.Choice(["all", "any"]),
    default="all",
    help="With several subjects: an expert in all of them (the default), or in any.",
)


def listing_options(*, top: int) -> Callable[[Command], Command]:
    """Who is listed, and from which opinions. The library takes each option under the same name."""
    text = f"How many to show; 0 for all. Default: {top}."
    if not top:
        text = "Only the best N of the ranking. Default: all."
    person = partial(click.option, metavar="PERSON", multiple=True)
    return _together(
        click.option("--top", type=click.IntRange(0), default=top, metavar="N", help=text),
        all_option,
        since_option,
        person("--exclude", help="Leave them out of the list. They are still heard. May repeat."),
        person("--conflicts-with", help="Leave them out, and whoever declares a tie to them. May repeat."),
    )


def column_option(example: str) -> Callable[[Command], Command]:
    """`--column`, passed as `columns`: the table's own heading for each column that is named."""

    def headings(_context: click.Context, _: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
        pairs = [pair.partition("=") for pair in given]
        if not all(heading for _, _, heading in pairs):
            raise InvalidValue(f"--column takes a column and its heading in the table, such as {example}.")
        return {column.strip().lower(): heading for column, _, heading in pairs}

    text = f"Such as {example}."
    return click.option(
        "--column", "columns", metavar="COLUMN=HEADING", multiple=True, callback=headings, help=text
    )


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
all_option = click.option(
    "--all", "include_distrusted", is_flag=True, help="Also show those more disbelieved than believed."
)
