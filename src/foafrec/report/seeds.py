"""The seeds, and what none of them leads to."""

from foafrec.crawl.seeds import Seed
from foafrec.report.places import day, place, timestamp
from foafrec.report.terminal import counted, inert, remark, say, show_table


def print_seeds(seeds: list[Seed], unreached: list[str]) -> None:
    if seeds:
        rows = [
            (place(url), *((now.verdict, day(now.visited)) if now else ("", "not yet"))) for url, now in seeds
        ]
        show_table(("Seed", "Verdict", "Visited"), rows)
    else:
        remark("There are no seeds. `foafrec crawl SEED` adds one.")
    _offer_to_prune(unreached)


def print_dropped(urls: list[str], unreached: list[str]) -> None:
    for url in urls:
        say(inert(f"Dropped the seed {place(url)}."))
    _offer_to_prune(unreached)


def _offer_to_prune(unreached: list[str]) -> None:
    if unreached:
        stored = counted(len(unreached), "stored address", "stored addresses")
        remark(f"No seed leads to {stored}. `foafrec seeds prune` deletes what came from there.")


def print_pruned(urls: list[str], *, dry_run: bool) -> None:
    if not urls:
        say("Nothing to prune: a seed leads to every stored document.")
    elif dry_run:
        say("\n".join(inert(place(url)) for url in urls))
    else:
        say(f"Pruned {counted(len(urls), 'address', 'addresses')}.")


def seeds_json(seeds: list[Seed], unreached: list[str]) -> dict[str, object]:
    rows = [
        {
            "url": url,
            "verdict": now.verdict if now else None,
            "visited": timestamp(now.visited if now else None),
        }
        for url, now in seeds
    ]
    return {"seeds": rows, "unreached": len(unreached)}
