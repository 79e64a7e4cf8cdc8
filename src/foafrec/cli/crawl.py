"""The `crawl` command."""

import gc

import click

from foafrec.cli.options import configured, json_option
from foafrec.settings import Settings

accept_weak_option = click.option(
    "--accept-weak", is_flag=True, default=None, help="Count signatures made with SHA-1 or a short key."
)


@click.command("crawl")
@click.argument("seeds", nargs=-1, metavar="[SEED]...", type=click.Path(readable=False))
@click.option("--all", "everything", is_flag=True, help="Refresh everything, not only what is due.")
@click.option(
    "--max-documents",
    type=click.IntRange(1),
    metavar="N",
    help=f"Stop after N URLs; the next run goes on. Default: {Settings.max_documents:,}.",
)
@click.option(
    "--max-depth",
    type=click.IntRange(0),
    metavar="N",
    help=f"Follow at most N links from a seed. Default: {Settings.max_depth}.",
)
@click.option("--delay", type=click.FloatRange(0), metavar="SECONDS", help="Wait between requests to a host.")
@click.option(
    "--jobs", "-j", type=click.IntRange(0), metavar="N", help="Processes to use. Default: one a core."
)
@click.option("--scheduler", metavar="URL", help="Make the visits on this Dask cluster.")
@accept_weak_option
@click.option("--quiet", "-q", is_flag=True, help="Print nothing unless something needs you.")
@json_option
@configured
def crawl_command(
    settings: Settings, seeds: tuple[str, ...], everything: bool, quiet: bool, as_json: bool
) -> None:
    """Fetch, verify and store signed FOAF documents, and those they link to.

    A SEED is a URL or a local file, and is remembered. With no seed, finish what was left and refresh what
    is due.
    """
    from foafrec.crawl import crawl
    from foafrec.report.crawl import print_summary, print_warnings, summary_json
    from foafrec.report.terminal import print_json, progress_bar
    from foafrec.store import Store

    gc.enable()  # the entry point turns it off, which suits only the short commands
    gc.set_threshold(50_000)  # a crawl makes millions of tuples, but few cycles
    if settings.scheduler:
        import logging

        logging.getLogger("distributed.client").disabled = True  # the crawl reports a lost worker itself
    with (
        Store(settings=settings, create=bool(seeds)) as store,
        progress_bar("Crawling", hidden=quiet) as progress,
    ):
        summary = crawl(store, seeds, everything=everything, progress=progress)
    if as_json:
        print_json(summary_json(summary))
    elif not quiet:
        print_summary(summary, settings)
    print_warnings(summary, settings)
