"""The `seeds` commands."""

import click

from foafrec.cli.options import configured, json_option
from foafrec.settings import Settings


@click.group("seeds", invoke_without_command=True)
@json_option
@configured
def seeds_command(settings: Settings, as_json: bool) -> None:
    """List the seeds that every crawl starts from. `foafrec crawl SEED` adds one."""
    if click.get_current_context().invoked_subcommand is None:
        _list(settings, as_json)


@seeds_command.command("list")
@json_option
@configured
def list_command(settings: Settings, as_json: bool) -> None:
    """List the seeds."""
    _list(settings, as_json)


def _list(settings: Settings, as_json: bool) -> None:
    from foafrec.crawl import list_seeds, prune
    from foafrec.report.seeds import print_seeds, seeds_json
    from foafrec.report.terminal import print_json
    from foafrec.store import Store

    with Store(settings=settings, create=False) as store:
        seeds, unreached = list_seeds(store), prune(store, dry_run=True)
    if as_json:
        print_json(seeds_json(seeds, unreached))
    else:
        print_seeds(seeds, unreached)


@seeds_command.command("drop")
@click.argument("seeds", nargs=-1, required=True, metavar="SEED...", type=click.Path(readable=False))
@configured
def drop_command(settings: Settings, seeds: tuple[str, ...]) -> None:
    """Stop crawling from a seed. What it led to stays until you prune."""
    from foafrec.crawl import drop_seed, prune
    from foafrec.report.seeds import print_dropped
    from foafrec.store import Store

    with Store(settings=settings, create=False) as store:
        with store.transaction():
            dropped = [drop_seed(store, seed) for seed in dict.fromkeys(seeds)]
        print_dropped(dropped, prune(store, dry_run=True))


@seeds_command.command("prune")
@click.option("--dry-run", "-n", is_flag=True, help="Only list what would be deleted.")
@json_option
@configured
def prune_command(settings: Settings, dry_run: bool, as_json: bool) -> None:
    """Delete the documents that no seed leads to."""
    from foafrec.crawl import prune
    from foafrec.report.seeds import print_pruned, pruned_json
    from foafrec.report.terminal import print_json
    from foafrec.store import Store

    with Store(settings=settings, create=False) as store:
        urls = prune(store, dry_run=dry_run)
    if as_json:
        print_json(pruned_json(urls, dry_run=dry_run))
    else:
        print_pruned(urls, dry_run=dry_run)
