"""The store as it would be if the user had never given a private opinion.

A private opinion leaves more than itself behind: the rated person's document and key, whatever that links
to, their subjects and vocabularies. These outlast the opinion, so what is public is defined without it:
the imported sources, the documents that a seed leads to, and what those need.

SQLite looks up a name among the temporary objects first. So a temporary view with a table's name filters
that table for every query on the connection, and no reader has to know of it.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from foafrec.model.people import mailbox_spellings
from foafrec.model.urls import document_url
from foafrec.store.database import Store, listed
from foafrec.store.mappings import broader_terms
from foafrec.store.urls import private_urls, unreached


@contextmanager
def reading_view(store: Store, *, private: bool) -> Iterator[None]:
    """A read transaction. Unless `private`, it sees only what may be published."""
    with store.transaction(write=False) as db:
        db.execute("SAVEPOINT public_view")
        try:
            if not private:
                _restrict_documents(store)
                _restrict_people(store)
                _restrict_subjects(store)
            yield
        finally:
            db.execute("ROLLBACK TO public_view")
            db.execute("RELEASE public_view")


def _restrict_documents(store: Store) -> None:
    _filter(store, "copies", "kind != 'private'")  # first, so that no private opinion leads anywhere
    not_public = private_urls(store).union(unreached(store, _recommended_files(store)))
    hidden = _values(store, "hidden_urls", not_public)
    _filter(store, "copies", f"kind != 'private' AND url NOT IN {hidden}")
    for table in ("addresses", "redirects", "problems", "held", "history"):
        _filter(store, table, f"url NOT IN {hidden}")
    _keep(store, "edits", "event", _selected(store, "public_events", "SELECT id FROM history"))
    # Signers outlive pruning, so they are chosen by what is left.
    urls = _selected(store, "public_urls", "SELECT url FROM addresses UNION SELECT url FROM copies")
    _keep(store, "signers", "url", urls)
    _keep(store, "key_changes", "url", urls)
    copies = _selected(store, "hidden_copies", "SELECT id FROM main.copies EXCEPT SELECT id FROM copies")
    for table in ("recommendations", "batches", "bodies"):
        _filter(store, table, f"copy NOT IN {copies}")


def _recommended_files(store: Store) -> list[str]:
    """The local documents whose key a local seed recommends. `recommend` publishes the key, not the path."""
    rows = store.db.execute(
        """SELECT url FROM copies WHERE url GLOB 'file:*' AND signer IN (
            SELECT fingerprints FROM seeds CROSS JOIN copies USING (url)
            CROSS JOIN recommendations ON copy = copies.id CROSS JOIN mentions ON mentions.id = person
            WHERE url GLOB 'file:*')"""
    )
    return [url for (url,) in rows]


def _restrict_people(store: Store) -> None:
    keys = _selected(
        store,
        "public_keys",
        """WITH RECURSIVE known (key) AS (
            SELECT signer FROM signers UNION SELECT signer FROM addresses UNION SELECT signer FROM copies
            UNION SELECT fingerprint FROM pins
            UNION SELECT old FROM successions JOIN known ON new = key
        ) SELECT key FROM known""",
    )
    _keep(store, "keys", "fingerprint", keys)
    _keep(store, "key_claims", "signer", keys)
    _keep(store, "successions", "new", keys)
    _keep(store, "former_experts", "iri", _selected(store, "public_iris", "SELECT iri FROM recommendations"))
    mentions = _selected(
        store,
        "public_mentions",
        """SELECT author FROM copies UNION ALL SELECT value FROM copies, json_each(people)
        UNION ALL SELECT person FROM recommendations UNION ALL SELECT person FROM former_experts
        UNION ALL SELECT person FROM edits
        UNION ALL SELECT value FROM recommendations, json_each(makers) WHERE makers NOT NULL""",
    )
    _keep(store, "mentions", "id", mentions)
    of_keys = set().union(*map(mailbox_spellings, _words(store, "SELECT mailboxes FROM keys")))
    _filter(
        store,
        "mailbox_spellings",
        f"+spelling IN {_values(store, 'key_spellings', of_keys)} OR"
        f" +hash IN {_values(store, 'public_hashes', _words(store, 'SELECT hashes FROM mentions'))}"
        " AND (private_url = '' OR private_url IN public_urls)",
    )


def _restrict_subjects(store: Store) -> None:
    used = _selected(store, "public_subjects", "SELECT subject FROM recommendations")
    of_hidden = (
        "SELECT subject FROM main.copies JOIN main.recommendations ON copy = id"
        " WHERE id IN hidden_copies AND kind != 'private'"
        f" UNION SELECT id FROM subjects WHERE uri IN private_subjects EXCEPT SELECT * FROM {used}"
    )
    _filter(store, "subjects", f"id NOT IN {_selected(store, 'hidden_subjects', of_hidden)}")

    # As a crawl looks them up: those of the terms in use and their broader terms, and those that they name.
    terms = newest = set(_words(store, f"SELECT uri FROM subjects WHERE id IN {used}"))
    while newest := {broader for _, broader, *_ in broader_terms(store, newest)} - terms:
        terms = terms | newest
    term_urls = _values(store, "term_urls", filter(None, map(document_url, terms)))
    vocabularies = _selected(
        store,
        "public_vocabularies",
        f"""WITH direct AS (
            SELECT id FROM vocabularies WHERE CASE authority
                WHEN 'signed' THEN copy NOT IN hidden_copies
                WHEN 'found' THEN address IN {term_urls}
                ELSE authority NOT IN ('named', 'claimed') END
        ) SELECT id FROM direct UNION SELECT id FROM vocabularies WHERE authority IN ('named', 'claimed')
            AND address IN (SELECT document FROM definitions WHERE vocabulary IN direct)""",
    )
    _keep(store, "vocabularies", "id", vocabularies)
    for table in ("labels", "mappings", "definitions", "prefixes"):
        _keep(store, table, "vocabulary", vocabularies)


def _filter(store: Store, table: str, condition: str) -> None:
    store.db.execute(f"DROP VIEW IF EXISTS temp.{table}")
    store.db.execute(f"CREATE TEMP VIEW {table} AS SELECT * FROM main.{table} WHERE {condition}")


def _keep(store: Store, table: str, column: str, values: str) -> None:
    _filter(store, table, f"+{column} IN {values}")  # "+" stops SQLite from looping over all the values


def _selected(store: Store, name: str, query: str, *parameters: str) -> str:
    """Keep the query's one column as a temporary table, and return the table's name."""
    store.db.execute(f"CREATE TEMP TABLE {name} (value PRIMARY KEY) WITHOUT ROWID")
    store.db.execute(f"INSERT OR IGNORE INTO {name} SELECT * FROM ({query})", parameters)
    return name


def _values(store: Store, name: str, values: Iterable[str]) -> str:
    return _selected(store, name, "SELECT value FROM json_each(?)", listed(values))


def _words(store: Store, query: str) -> Iterator[str]:
    return (word for (text,) in store.db.execute(query) for word in text.split())
