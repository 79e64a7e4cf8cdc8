"""The state of each URL that was visited, and what was dropped from its document."""

from collections.abc import Collection, Iterable, Iterator
from itertools import repeat
from typing import Any

from foafrec.model.crawl import UrlState
from foafrec.model.documents import Problem, Verdict
from foafrec.model.hosts import is_on_host
from foafrec.model.people import HASHED, mailbox_hash
from foafrec.store.database import AMONG, Store, listed
from foafrec.store.decisions import blocked_hosts, blocks
from foafrec.store.schedule import private_links, seeds


def _state(row: tuple[Any, ...]) -> UrlState:
    url, verdict, *plain, pointers, recommended, linked, key_urls, versions = row
    lists = (_lines(pointers), _beliefs(recommended), _lines(linked), _lines(key_urls))
    return UrlState._make((url, verdict and Verdict(verdict), *plain, *lists, versions))


def _lines(text: str) -> tuple[str, ...]:
    return tuple(text.split("\n")) if text else ()


def _beliefs(text: str) -> dict[str, float]:
    """Each line is a URL, a tab and a belief. Format 1 has only the URL."""
    pairs = map(str.partition, _lines(text), repeat("\t"))
    return {url: float(belief or 1) for url, _, belief in pairs}


def load_url(store: Store, url: str) -> UrlState:
    row = store.db.execute("SELECT * FROM addresses WHERE url = ?", (url,)).fetchone()
    return _state(row) if row else UrlState(url)


def all_urls(store: Store) -> Iterator[UrlState]:
    return map(_state, store.db.execute("SELECT * FROM addresses"))


def count_urls(store: Store) -> int:
    return int(store.db.execute("SELECT count(*) FROM addresses").fetchone()[0])


def last_visit(store: Store) -> float:
    return float(store.db.execute("SELECT coalesce(max(visited), 0) FROM addresses").fetchone()[0])


def save_url(store: Store, state: UrlState, before: UrlState) -> None:
    """`before` is what is stored now."""
    db, url = store.db, state.url
    if before.visited and state == before._replace(visited=state.visited, due=state.due):  # most refreshes
        db.execute("UPDATE addresses SET visited = ?, due = ? WHERE url = ?", (state.visited, state.due, url))
        return
    beliefs = [f"{link}\t{belief:.3g}" for link, belief in state.recommended.items()]
    lists = map("\n".join, (state.pointers, beliefs, state.linked, state.key_urls))
    db.execute(
        "INSERT OR REPLACE INTO addresses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (*state[:-5], *lists, state.versions),
    )
    if state.pointers != before.pointers:
        db.execute("DELETE FROM redirects WHERE url = ?", (url,))
        db.executemany("INSERT OR IGNORE INTO redirects VALUES (?, ?)", [(url, to) for to in state.pointers])


def unreached(store: Store, more_seeds: Collection[str] = ()) -> list[str]:
    """The stored URLs that no seed or private opinion leads to, except through what is blocked."""
    rows = store.db.execute(
        f"SELECT url, iif(signer {AMONG}, '', pointers || char(10) || recommended || char(10) || linked)"
        " FROM addresses",
        (listed(blocked_keys(store)),),
    )
    links: dict[str, str] = dict(rows)
    ahead, hosts = [*seeds(store), *more_seeds, *private_links(store)], blocked_hosts(store)
    while ahead:
        if (url := ahead.pop()) in links and not is_on_host(url, hosts):
            ahead += (line.partition("\t")[0] for line in links.pop(url).split("\n"))
    return sorted(links)


def forget_urls(store: Store, urls: Collection[str]) -> None:
    """Delete all that was fetched from these URLs. Who signed there, and when, is remembered."""
    for table in (
        "addresses",
        "redirects",
        "problems",
        "held",
        "rechecks",
        "copies",
        "space",
        "history",
        "private_urls",
    ):
        store.db.executemany(f"DELETE FROM {table} WHERE url = ?", [(url,) for url in urls])


def private_urls(store: Store) -> set[str]:
    """Those that are stored only because a private opinion led to them."""
    return {url for (url,) in store.db.execute("SELECT url FROM private_urls")}


def note_visit(store: Store, urls: Iterable[str], *, private: bool) -> None:
    """Keep `private_urls` up to date. Call it before the visit is stored."""
    store.db.executemany(
        "INSERT OR IGNORE INTO private_urls SELECT :url WHERE :url NOT IN (SELECT url FROM addresses)"
        if private
        else "DELETE FROM private_urls WHERE url = :url",
        [{"url": url} for url in urls],
    )


def own_links(store: Store, state: UrlState) -> list[str]:
    """The links by which the document at a URL claims further documents as its author's own."""
    row = store.db.execute(
        "SELECT own_links FROM copies WHERE url = ? AND signer = ?", (state.url, state.signer)
    ).fetchone()
    return row[0].split() if row else []


def blocked_keys(store: Store) -> set[str]:
    """The keys that are blocked by their fingerprint, or that claim a blocked mailbox."""
    blocked = {block.target for block in blocks(store) if block.kind == "person"}
    rows = store.db.execute("SELECT fingerprint, mailboxes FROM keys") if blocked else ()
    return {
        fingerprint
        for fingerprint, mailboxes in rows
        if not blocked.isdisjoint((fingerprint, *(HASHED + mailbox_hash(each) for each in mailboxes.split())))
    }


def save_problems(store: Store, url: str, problems: Iterable[Problem]) -> None:
    store.db.execute("DELETE FROM problems WHERE url = ?", (url,))
    rows = [(url, position, *problem) for position, problem in enumerate(problems)]
    store.db.executemany("INSERT INTO problems VALUES (?, ?, ?, ?)", rows)


def save_lookup_problems(store: Store, problems: Iterable[tuple[str, Problem]]) -> None:
    store.db.execute("DELETE FROM lookup_problems")
    rows = [(url, *problem) for url, problem in problems]
    store.db.executemany("INSERT INTO lookup_problems VALUES (?, ?, ?)", rows)


def problems(store: Store) -> list[tuple[str, Problem]]:
    """Everything that was dropped from a document or a vocabulary, with its URL."""
    rows = store.db.execute(
        "SELECT url, position, kind, message FROM problems"
        " UNION ALL SELECT url, rowid, kind, message FROM lookup_problems ORDER BY 1, 2"
    )
    return [(url, Problem(kind, message)) for url, _, kind, message in rows]


def problems_at(store: Store, url: str) -> list[Problem]:
    rows = store.db.execute("SELECT kind, message FROM problems WHERE url = ? ORDER BY position", (url,))
    return list(map(Problem._make, rows))


def scope_of(store: Store, url: str) -> int:
    """The network scope that links in the document at `url` are allowed."""
    return load_url(store, url).scope


def redirects(store: Store) -> list[tuple[str, str]]:
    return store.db.execute("SELECT url, target FROM redirects ORDER BY url, target").fetchall()
