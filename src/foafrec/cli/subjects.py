"""The `subjects` commands."""

import click

from foafrec import subjects
from foafrec.cli.options import configured, json_option, subject_completions
from foafrec.report import subjects as report
from foafrec.report.terminal import print_json, print_note, print_text
from foafrec.settings import Settings
from foafrec.store import Store

_top_option = click.option(
    "--top",
    type=click.IntRange(0),
    metavar="N",
    help="How many to show; 0 for all. Default: 50, or all in JSON.",
)


def _limit(top: int | None, as_json: bool) -> int | None:
    """How many to show, or None for all."""
    return 50 if top is None and not as_json else top or None


class _ListsByDefault(click.Group):
    """Takes `subjects tea` for `subjects list tea`, and lets options come before a command's name."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if ctx.resilient_parsing or (args and args[0] in ctx.help_option_names):
            return super().parse_args(ctx, args)
        at = 0
        while at < len(args) and args[at].startswith("-") and args[at] != "--":
            at += 2 if args[at] in ("--db", "--top") else 1
        if at < len(args) and self.get_command(ctx, args[at]):
            return super().parse_args(ctx, [args[at], *args[:at], *args[at + 1 :]])
        return super().parse_args(ctx, ["list", *args])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, "list" if cmd_name == "search" else cmd_name)


@click.group("subjects", cls=_ListsByDefault, subcommand_metavar="[TEXT | COMMAND ...]")
def subjects_command() -> None:
    """List, search and map subjects.

    \b
    foafrec subjects             the subjects in use
    foafrec subjects tea         those with "tea" in a label, in any language
    foafrec subjects show tea    what counts in Tea, and by how much
    """


@subjects_command.command("list")
@click.argument("words", metavar="[TEXT]", nargs=-1)
@_top_option
@json_option
@configured
def list_command(settings: Settings, words: tuple[str, ...], top: int | None, as_json: bool) -> None:
    """List the subjects in use, or search every label for TEXT."""
    search = " ".join(words)
    with Store(settings=settings, create=False) as store:
        entries = subjects.list_subjects(store, search)
    if as_json:
        print_json(report.subjects_json(entries, _limit(top, as_json)))
    else:
        report.print_subjects(entries, search, _limit(top, as_json))


@subjects_command.command("show")
@click.argument("words", metavar="SUBJECT", nargs=-1, required=True, shell_complete=subject_completions)
@_top_option
@json_option
@configured
def show_command(settings: Settings, words: tuple[str, ...], top: int | None, as_json: bool) -> None:
    """Show what feeds a subject, and by how much."""
    with Store(settings=settings, create=False) as store:
        profile = subjects.describe_subject(store, " ".join(words))
    if profile.subject.note:
        print_note(profile.subject.note)
    if as_json:
        print_json(report.profile_json(profile, _limit(top, as_json)))
    else:
        report.print_profile(profile, _limit(top, as_json))


@subjects_command.command("add")
@click.argument("source", metavar="FILE_OR_URL", type=click.Path(readable=False))
@click.option("--fuzzy", is_flag=True, help="Its degrees are fuzzy: the least along a path stands.")
@click.option("--base", metavar="URL", help="What relative IRIs are under. Default: the file itself.")
@json_option
@configured
def add_command(settings: Settings, source: str, fuzzy: bool, base: str | None, as_json: bool) -> None:
    """Load a vocabulary or an alignment.

    It may be SKOS or rec:Overlap statements in any RDF syntax, an SSSOM table, or an Alignment API file.
    Adding it again replaces what it said before.
    """
    with Store(settings=settings) as store:
        loaded = subjects.add_vocabulary(store, source, fuzzy=fuzzy, base=base)
    if as_json:
        print_json(report.loaded_json(loaded))
    else:
        report.print_loaded(loaded, source)


@subjects_command.command("learn")
@click.argument("source", metavar="FILE_OR_URL", type=click.Path(readable=False))
@json_option
@configured
def learn_command(settings: Settings, source: str, as_json: bool) -> None:
    """Measure overlap in a corpus of classified documents.

    It may be RDF with dct:subject or foaf:topic, or a table with the headings "document" and "subject".
    """
    with Store(settings=settings) as store:
        loaded = subjects.learn_overlaps(store, source)
    if as_json:
        print_json(report.loaded_json(loaded))
    else:
        report.print_loaded(loaded, source)


@subjects_command.command("sources")
@json_option
@configured
def sources_command(settings: Settings, as_json: bool) -> None:
    """List where labels and mappings came from."""
    with Store(settings=settings, create=False) as store:
        found = subjects.list_sources(store)
    if as_json:
        print_json(report.vocabularies_json(found))
    else:
        report.print_vocabularies(found)


@subjects_command.command("remove")
@click.argument("source", metavar="FILE_OR_URL", type=click.Path(readable=False))
@configured
def remove_command(settings: Settings, source: str) -> None:
    """Forget what was added or learned from a file."""
    with Store(settings=settings, create=False) as store:
        subjects.remove_source(store, source)
    print_text(f"Removed the labels and mappings from {source}.")
