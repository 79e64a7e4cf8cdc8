"""The seeds, and what none of them leads to."""

from typing import TypedDict

from foafrec.crawl.seeds import Seed
from foafrec.dates import day, timestamp
from foafrec.model.documents import Verdict
from foafrec.model.json_types import Count, Timestamp
from foafrec.report.terminal import counted, print_note, print_table, print_text, printable, short_url


def print_seeds(seeds: list[Seed], unreached: list[str]) -> None:
    if seeds:
        rows = [
            (short_url(url), *((now.verdict, day(now.visited)) if now else ("", "not yet")))
            for url, now in seeds
        ]
        print_table(("Seed", "Verdict", "Visited"), rows)
    else:
        print_note("There are no seeds. `foafrec crawl SEED` adds one.")
    _offer_to_prune(unreached)


def print_dropped(urls: list[str], unreached: list[str]) -> None:
    for url in urls:
        print_text(printable(f"Dropped the seed {short_url(url)}."))
    _offer_to_prune(unreached)


def _offer_to_prune(unreached: list[str]) -> None:
    if unreached:
        stored = counted(len(unreached), "stored URL")
        print_note(f"No seed leads to {stored}. `foafrec seeds prune` deletes what came from there.")


def print_pruned(urls: list[str], *, dry_run: bool) -> None:
    if not urls:
        print_text("Nothing to prune: a seed leads to every stored document.")
    elif dry_run:
        print_text("\n".join(printable(short_url(url)) for url in urls))
    else:
        print_text(f"Pruned {counted(len(urls), 'URL')}.")


class PrunedJson(TypedDict):
    pruned: list[str]
    dry_run: bool


def pruned_json(urls: list[str], *, dry_run: bool) -> PrunedJson:
    return {"pruned": urls, "dry_run": dry_run}


class SeedJson(TypedDict):
    url: str
    verdict: Verdict | None
    visited: Timestamp | None


class SeedsJson(TypedDict):
    seeds: list[SeedJson]
    unreached: Count
    """Stored URLs that no seed leads to."""


def seeds_json(seeds: list[Seed], unreached: list[str]) -> SeedsJson:
    rows: list[SeedJson] = [
        {
            "url": url,
            "verdict": now.verdict if now else None,
            "visited": timestamp(now.visited if now else None),
        }
        for url, now in seeds
    ]
    return {"seeds": rows, "unreached": len(unreached)}
