"""The command line: parse, call the library, print."""

import errno
import gc
import io
import os
import sys
from importlib import import_module

import click

from foafrec.errors import FoafrecError
from foafrec.version import __version__

# Each command's module and summary. The summaries are here so that `--help` imports none of the modules.
SECTIONS = {
    "Gather": {
        "crawl": ("crawl", "Fetch, verify and store signed FOAF documents."),
        "status": ("status", "Show each document's verdict, and what was dropped."),
        "verify": ("verify", "Check one document, storing nothing."),
        "seeds": ("seeds", "List or drop the seeds, and prune what none leads to."),
    },
    "Ask": {
        "experts": ("experts", "Rank the experts in a subject."),
        "explain": ("explain", "Show why someone has their result, or has none."),
        "show": ("show", "Show one person across all subjects, or yourself."),
        "changes": ("changes", "List what crawls have found changed."),
        "assess": ("explain", "Give the network's opinion of a document or claim."),
        "subjects": ("subjects", "List, search and map subjects."),
        "weigh": ("weigh", "Weigh competing hypotheses."),
        "report": ("report", "Write a ranking as one HTML page."),
        "site": ("site", "Write the whole directory as static pages."),
    },
    "Take part": {
        "init": ("publish", "Start your own signed document."),
        "recommend": ("publish", "Recommend a person, or rate their work."),
        "withdraw": ("publish", "Take a recommendation back."),
        "sign": ("publish", "Sign your document again after editing it."),
        "move": ("publish", "Lead readers from your old site to your new one."),
    },
    "Decide who is heard": {
        "keys": ("keys", "List, pin and import keys."),
        "block": ("block", "Silence a person or a host."),
    },
    "Exchange data": {
        "query": ("query", "Run SPARQL over the verified documents."),
        "export": ("export", "Write the graph, the data or a ranking to a file."),
        "import": ("importing", "Load a git repository, or a table of who rates whom."),
    },
}
MODULES = {name: module for section in SECTIONS.values() for name, (module, _) in section.items()}

db_option = click.option("--db", metavar="FILE", help="The store. Default: in your data folder.")
offline_option = click.option("--offline", is_flag=True, default=None, help="Read local files only.")


class Commands(click.Group):
    """Loads a command when it is called, and turns failures into messages and exit codes."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULES:
            return None
        module = import_module(f"foafrec.cli.{MODULES[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand as error:  # click suggests only the commands that are loaded
            raise click.NoSuchCommand(error.command_name, possibilities=MODULES, ctx=ctx) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(9), summary) for name, (_, summary) in section.items()])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            message, code = "Interrupted.", 130
        except FoafrecError as error:
            message, code = str(error), error.exit_code
        except UnicodeEncodeError as error:  # Python keeps an argument's undecodable bytes as surrogates
            message, code = f"{error.object[:200]!a} is not valid text. Check the terminal's encoding.", 1
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            message, code = f"{error.filename}: {error.strerror}." if error.filename else str(error), 1
        from foafrec.report.terminal import print_note

        print_note(message)
        raise click.exceptions.Exit(code)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="foafrec")
@db_option
@offline_option
def main(**_flags: object) -> None:
    """Who is an expert in this subject, according to the people you trust?

    \b
    foafrec crawl https://example.org/foaf.ttl
    foafrec experts --subject tea
    """


def run() -> None:
    """The process's entry point.

    A command builds up to millions of records and then exits, so searching them for cycles, on the way or
    at the end, only takes time. `crawl` runs for long, and turns the collector back on.
    """
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start a thread for each core, to no use
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may be in a script that the locale lacks
    try:
        main(prog_name="foafrec")
    finally:
        gc.freeze()
