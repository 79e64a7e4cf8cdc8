"""The subjects whose opinions count in a subject."""

from collections.abc import Collection

from foafrec.model.subjects import Relevance
from foafrec.store import Store
from foafrec.store.usage import known_subjects
from foafrec.subjects.plain import label_matches
from foafrec.subjects.routes import routes_from


def relevance(
    store: Store, subject_uri: str, *, unused: bool = False, near: Collection[int] = ()
) -> Relevance:
    """The subjects whose opinions count in this one. With `unused`, also those that no opinion is in.

    `near` are the viewer's copies, as for `find_subject`.
    """
    wanted = None if unused else known_subjects(store)
    return routes_from(store, wanted, subject_uri, label_matches(store, near, subject_uri))
