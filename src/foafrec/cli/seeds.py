"""The `seeds` commands."""

import click

from foafrec.cli.options import configured, json_option
from foafrec.crawl import drop_seed, list_seeds, prune
from foafrec.report import seeds as report
from foafrec.report.terminal import print_json
from foafrec.settings import Settings
from foafrec.store import Store


@click.group("seeds", invoke_without_command=True)
@json_option
@configured
def seeds_command(settings: Settings, as_json: bool) -> None:
    """List the seeds that every crawl starts from. `foafrec crawl SEED` adds one."""
    if (context := click.get_current_context()).invoked_subcommand is None:
        context.invoke(list_command, as_json=as_json)


@seeds_command.command("list")
@json_option
@configured
def list_command(settings: Settings, as_json: bool) -> None:
    """List the seeds."""
    with Store(settings=settings, create=False) as store:
        seeds, unreached = list_seeds(store), prune(store, dry_run=True)
    if as_json:
        print_json(report.seeds_json(seeds, unreached))
    else:
        report.print_seeds(seeds, unreached)


@seeds_command.command("drop")
@click.argument("seeds", nargs=-1, required=True, metavar="SEED...", type=click.Path(readable=False))
@configured
def drop_command(settings: Settings, seeds: tuple[str, ...]) -> None:
    """Stop crawling from a seed. What it led to stays until you prune."""
    with Store(settings=settings, create=False) as store:
        with store.transaction():
            dropped = [drop_seed(store, seed) for seed in dict.fromkeys(seeds)]
        report.print_dropped(dropped, prune(store, dry_run=True))


@seeds_command.command("prune")
@click.option("--dry-run", "-n", is_flag=True, help="Only list what would be deleted.")
@json_option
@configured
def prune_command(settings: Settings, dry_run: bool, as_json: bool) -> None:
    """Delete the documents that no seed leads to."""
    with Store(settings=settings, create=False) as store:
        urls = prune(store, dry_run=dry_run)
    if as_json:
        print_json(report.pruned_json(urls, dry_run=dry_run))
    else:
        report.print_pruned(urls, dry_run=dry_run)
