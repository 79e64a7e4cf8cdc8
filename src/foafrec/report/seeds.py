"""The seeds, and what none of them leads to."""

from foafrec.crawl.seeds import Seed
from foafrec.dates import day, timestamp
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
        stored = counted(len(unreached), "stored address", "stored addresses")
        print_note(f"No seed leads to {stored}. `foafrec seeds prune` deletes what came from there.")


def print_pruned(urls: list[str], *, dry_run: bool) -> None:
    if not urls:
        print_text("Nothing to prune: a seed leads to every stored document.")
    elif dry_run:
        print_text("\n".join(printable(short_url(url)) for url in urls))
    else:
        print_text(f"Pruned {counted(len(urls), 'address', 'addresses')}.")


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
