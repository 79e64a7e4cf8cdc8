"""`foafrec site`"""

import sys
from pathlib import Path
from typing import Any

import click

from foafrec.cli.options import all_option, configured, evaluation_options
from foafrec.report import page
from foafrec.report.terminal import counted, print_note
from foafrec.settings import Settings
from foafrec.store import Store


@click.command("site")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--exclude", metavar="PERSON", multiple=True, help="Never name this person. They still count. May repeat."
)
@click.option("--title", metavar="TEXT", default="Directory of experts", help="The heading of the index.")
@all_option
@evaluation_options
@configured
def site_command(settings: Settings, folder: Path, **question: Any) -> None:
    """Write every subject and person as static pages, which are safe to publish.

    Run it again to bring them up to date. No other file in FOLDER is touched.

    \b
    foafrec crawl -q && foafrec site /var/www/experts
    """
    with Store(settings=settings, create=False) as store:
        done = page.write_site(store, folder, **question)
    if sys.stderr.isatty():  # cron mails whatever is printed
        print_note(
            f"Wrote {counted(done.written, 'file')}, removed {done.removed:,} and left {done.unchanged:,} "
            f"unchanged. Open {folder / 'index.html'}."
        )
