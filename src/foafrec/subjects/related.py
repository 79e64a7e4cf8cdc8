"""The subjects whose opinions count in a subject: by mappings, or by a plain subject's label."""

from collections import defaultdict
from collections.abc import Collection

from foafrec.model.subjects import (
    ANY_SUBJECT,
    PERSONAL,
    PLAIN_SUBJECT,
    Authority,
    Relevance,
    fold_label,
    label_key,
    last_part,
)
from foafrec.store import Store
from foafrec.store.labels import labels_with_keys, stored_labels
from foafrec.store.subjects import PREFERRED
from foafrec.store.usage import known_subjects, subjects_in
from foafrec.subjects.labels import copies_by_vocabulary
from foafrec.subjects.proximity import copies_by_distance
from foafrec.subjects.routes import routes_from, synonyms


def label_matches(store: Store, near: Collection[int] = (), *also: str) -> dict[str, str]:
    """For each plain subject in the store or in `also`, the subject that its label makes it the same as.

    That is the viewer's own term with that label, or else another spelling of the plain subject: stores of
    format 1 hold URIs that were not folded. `near` are the viewer's copies.
    """
    spellings = defaultdict(list)
    for uri in sorted(known_subjects(store).union(also), reverse=True):
        if uri.startswith(PLAIN_SUBJECT):
            spellings[fold_label(last_part(uri))].append(uri)
    terms = _viewers_terms(store, near, spellings) if spellings else {}
    matches: dict[str, str] = {}
    for label, uris in spellings.items():
        candidates = terms.get(label, set())
        # If the viewer has two meanings for "Java", the label alone must not join them.
        clear = candidates and synonyms(store, min(candidates), candidates, {}) >= candidates
        target = min(candidates) if clear else uris[0]
        matches |= {uri: target for uri in uris if uri != target}
    return matches


def _viewers_terms(store: Store, near: Collection[int], wanted: Collection[str]) -> dict[str, set[str]]:
    """By folded preferred label: the terms that the viewer uses, or whose vocabulary the user added."""
    own = next(copies_by_distance(store, near), set())
    used = subjects_in(store, own)
    labels = [x for x in labels_with_keys(store, map(label_key, wanted)) if x.authority is Authority.ADDED]
    of_used = stored_labels(store, used)
    givers = copies_by_vocabulary(store, of_used)
    labels += [x for x in of_used if x.authority not in PERSONAL or not own.isdisjoint(givers[x.vocabulary])]
    pairs = [(x.text, x.subject) for x in labels if x.rank == PREFERRED]
    pairs += [(last_part(uri), uri) for uri in used.difference(uri for _, uri in pairs)]
    terms = defaultdict(set)
    for text, uri in pairs:
        if not uri.startswith(PLAIN_SUBJECT) and uri != ANY_SUBJECT:
            terms[fold_label(text)].add(uri)
    return terms


def relevance(
    store: Store, subject_uri: str, *, unused: bool = False, near: Collection[int] = ()
) -> Relevance:
    """The subjects whose opinions count in this one. With `unused`, also those that no opinion is in.

    `near` are the viewer's copies, as for `find_subject`.
    """
    wanted = None if unused else known_subjects(store)
    return routes_from(store, wanted, subject_uri, label_matches(store, near, subject_uri))
