"""Looking at what a crawl left in the store."""

from itertools import pairwise

from foafrec import Store
from tests.support.command import run
from tests.support.web import PREFIXES


def documents(*options):
    """The rows of `status`, by file name."""
    rows = run("status", "--json", *options).checked("status")["documents"]
    return {row["url"].rpartition("/")[2]: row for row in rows}


def verdicts():
    return {name: row["verdict"] for name, row in documents().items()}


def crawl(*arguments):
    return run("crawl", "--json", *arguments).checked("crawl")


def asked(site):
    """The paths that the site was asked for since the last call, apart from robots.txt, with its answers."""
    requests, site.requests = site.requests, []
    return [(request.path[1:], request.status) for request in requests if request.path != "/robots.txt"]


def links(*urls):
    """An unsigned document that only leads to others."""
    return PREFIXES + "".join(f"<> rdfs:seeAlso <{url}> .\n" for url in urls)


def chain(web, *names):
    """People who each recommend the next."""
    people = [web.person(name) for name in names]
    for one, other in pairwise(people):
        one.recommends(other, 0.9)
    return people


def facts(path=None):
    """All that a store says, without the times and row numbers that differ from one crawl to another."""
    queries = (
        "SELECT url, verdict, reason, signer, pointers, recommended, linked, versions FROM addresses",
        "SELECT url, signer, signed_at, waiting, stale_until NOT NULL, body"
        " FROM copies JOIN bodies ON copy = id",
        "SELECT url, position, belief, name FROM recommendations"
        " JOIN copies ON copies.id = copy JOIN mentions ON mentions.id = person",
        "SELECT * FROM key_data",
        "SELECT * FROM redirects",
    )
    with Store(path) as store:
        return [set(store.db.execute(query)) for query in queries]
