"""Which subject the user means by a URI, a CURIE or a label."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice

from foafrec.errors import InvalidValue, NotFound
from foafrec.model.addresses import document_url
from foafrec.model.subjects import ANY_SUBJECT, PERSONAL, Authority, Subject, label_key, last_part
from foafrec.store import Store
from foafrec.store.subjects import ALTERNATIVE, AMONG, LAST_PART, PREFERRED, listed, met_subjects
from foafrec.subjects.circles import circles, subjects_used
from foafrec.subjects.curies import namespaces_of
from foafrec.subjects.labels import Name, copies_behind, label_of, labels_of, names_where
from foafrec.subjects.routes import routes_from
from foafrec.subjects.search import near_misses

_URI = re.compile(r"(?:[a-z][a-z0-9+.-]*://|(?:urn|tag|info|doi):)[^\s<>\"]+", re.IGNORECASE)
_LISTED = 8

_Meanings = dict[str, tuple[object, ...]]
"""Subjects, each with how well a label fits it. The least fits best."""


def find_subject(store: Store, text: str, *, allow_new: bool = False, near: Collection[int] = ()) -> Subject:
    """The subject that `text` names. With `allow_new`, a URI or CURIE that nobody has used yet will do.

    A label that several subjects share means what it does to those nearest the viewer, whose copies are
    `near`. By default they are the seeds and the user's private opinions.
    """
    text = text.strip().encode(errors="replace").decode()
    if not text:
        raise InvalidValue("The subject is empty. Give a URI, a CURIE or a label.")
    uri = text[1:-1] if text[0] + text[-1] == "<>" else text
    if _is_known(store.db, uri) or (allow_new and _URI.fullmatch(uri)):
        return Subject(uri, label_of(store, uri))
    if not _URI.fullmatch(uri):
        if found := _by_curie(store, text, allow_new, near) or _by_label(store, text, near):
            return found
    raise NotFound(_unknown(store, uri, allow_new))


def _is_known(db: sqlite3.Connection, uri: str) -> bool:
    query = (
        "SELECT 1 FROM subjects WHERE uri = :uri UNION ALL SELECT 1 FROM labels WHERE subject = :uri"
        " UNION ALL SELECT 1 FROM mappings WHERE source = :uri OR target = :uri"
    )
    return uri == ANY_SUBJECT or (":" in uri and db.execute(query, {"uri": uri}).fetchone() is not None)


def _by_curie(store: Store, text: str, allow_new: bool, near: Collection[int]) -> Subject | None:
    prefix, colon, local = text.partition(":")
    if not colon or len(text.split()) > 1:
        return None
    for namespaces, users_own in namespaces_of(store.db, prefix, near):
        uris = sorted(namespace + local for namespace in namespaces)
        known = [uri for uri in uris if _is_known(store.db, uri)]
        if len(uris := known or (uris if allow_new and users_own else [])) > 1:
            raise NotFound(_ambiguous(store, text, uris))
        if uris:
            return Subject(uris[0], label_of(store, uris[0]))
        if namespaces:
            break
    return None


def _by_label(store: Store, text: str, near: Collection[int]) -> Subject | None:
    names = _names(store.db, text)
    for meanings, strangers_only in _meanings_outwards(store.db, text, names, near):
        if not meanings:
            continue
        best = min(meanings.values())
        uris = sorted(uri for uri, fit in meanings.items() if fit == best)
        if not (chosen := _standing_for(store, uris)):
            raise NotFound(_ambiguous(store, text, uris))
        note = ""
        if rivals := _rivals(store, chosen, {name.subject for name in names if name.rank == PREFERRED}):
            more = f" and {len(rivals) - 1:,} more" if rivals[1:] else ""
            note = f'"{text}" is taken to mean {chosen}. It is also a label of {rivals[0]}{more}.'
        elif strangers_only:
            note = f'"{text}" is taken to mean {chosen}, which nobody near you uses by that name.'
        return Subject(chosen, label_of(store, chosen), note)
    return None


def _names(db: sqlite3.Connection, text: str) -> list[Name]:
    """Every label like `text`. The last part of a URI counts as preferred unless there is a proper label."""
    key = label_key(text)
    names = names_where(db, "key = ?", key)
    parts = [uri for uri in met_subjects(db) | {ANY_SUBJECT} if label_key(last_part(uri)) == key]
    names += [Name(uri, last_part(uri), "", LAST_PART, Authority.FOUND, 0) for uri in parts]
    proper = names_where(db, f"subject {AMONG} AND rank < {LAST_PART}", listed(parts))
    unlabelled = set(parts) - {name.subject for name in proper if name.authority not in PERSONAL}
    return [n._replace(rank=PREFERRED) if not n.vocabulary and n.subject in unlabelled else n for n in names]


def _meanings_outwards(
    db: sqlite3.Connection, text: str, names: list[Name], near: Collection[int]
) -> Iterator[tuple[_Meanings, bool]]:
    """What the label means to each circle in turn, and last to anyone, with whether that is to strangers."""
    if not names:
        return
    givers = copies_behind(db, names)

    def meanings(backed: list[Name], used: set[str]) -> _Meanings:
        fits = defaultdict(list)
        for name in backed:
            idle = name.subject not in used and (
                name.authority is not Authority.ADDED or name.rank > PREFERRED
            )
            fits[name.subject].append((idle, name.rank, _accents(name.text) != _accents(text)))
        return {uri: min(its) for uri, its in fits.items()}

    has_circles = False
    for circle in circles(db, near):
        has_circles = True
        used = subjects_used(db, circle) | {ANY_SUBJECT}
        familiar = _vocabularies_of(db, used)
        backed = [
            name
            for name in names
            if (
                not circle.isdisjoint(givers[name.vocabulary])
                if name.authority in PERSONAL
                else name.subject in used or name.vocabulary in familiar or name.authority is Authority.ADDED
            )
        ]
        yield meanings(backed, used), False
    added = [name for name in names if name.authority is Authority.ADDED and name.rank <= ALTERNATIVE]
    yield meanings(added, set()), False
    yield meanings(names, set()), has_circles


def _accents(text: str) -> bool:
    return not text.isascii()


def _vocabularies_of(db: sqlite3.Connection, subjects: set[str]) -> set[int]:
    """The vocabularies that define these subjects."""
    rows = db.execute(
        f"SELECT id FROM vocabularies WHERE address {AMONG} AND authority = 'found' AND copy IS NULL"
        " UNION SELECT vocabulary FROM labels CROSS JOIN vocabularies ON id = vocabulary"
        f" WHERE subject {AMONG} AND authority = 'named'",
        (listed(filter(None, map(document_url, subjects))), listed(subjects)),
    )
    return {number for (number,) in rows}


def _standing_for(store: Store, uris: list[str]) -> str | None:
    """The one of these subjects that stands for them all, if they match exactly."""
    if len(uris) == 1:
        return uris[0]
    choices = []
    for uri in uris[:_LISTED]:
        routes = routes_from(store, set(uris), uri).shared
        if all(other in routes and routes[other].proportion == 1 for other in uris):
            # A term that the others point at is safer than one that points at them.
            rows = store.db.execute(
                f"SELECT count(*) FROM mappings WHERE (source = ?1 AND target {AMONG} AND NOT for_target)"
                " OR (target = ?1 AND source IN (SELECT value FROM json_each(?2)) AND NOT for_source)",
                (uri, listed(uris)),
            )
            choices.append((rows.fetchone()[0], uri))
    return min(choices)[1] if choices else None


def _rivals(store: Store, chosen: str, namesakes: set[str]) -> list[str]:
    """The namesakes that `chosen` does not take in whole."""
    if not (others := namesakes - {chosen}):
        return []
    routes = routes_from(store, others, chosen).shared
    return sorted(uri for uri in others if uri not in routes or routes[uri].proportion < 1)


def _ambiguous(store: Store, text: str, uris: list[str]) -> str:
    lines = [f"  {uri} ({label})" for uri, label in islice(labels_of(store, uris).items(), _LISTED)]
    if len(uris) > _LISTED:
        lines.append(f"  and {len(uris) - _LISTED:,} more")
    return "\n".join([f'"{text}" is ambiguous. Give the URI of the subject that you mean:', *lines])


def _unknown(store: Store, text: str, allow_new: bool) -> str:
    hints = near_misses(store.db, text, as_uri=bool(_URI.fullmatch(text)))
    hint = " Did you mean " + " or ".join(f'"{hint}"' for hint in hints) + "?" if hints else ""
    new = " For a new subject, give its URI." if allow_new else ""
    return f'There is no subject "{text}".{hint} `foafrec subjects` lists those in use.{new}'
