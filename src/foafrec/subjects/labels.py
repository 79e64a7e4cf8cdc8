"""The label by which a subject is shown."""

import os
from collections import defaultdict
from collections.abc import Collection
from functools import partial

from foafrec.model.subjects import ANY_SUBJECT, PERSONAL, Authority, last_part
from foafrec.store import Store
from foafrec.store.labels import StoredLabel, stored_labels
from foafrec.store.subjects import copies_giving
from foafrec.store.usage import subjects_in
from foafrec.subjects.folders import folder_labels
from foafrec.subjects.proximity import copies_by_distance


def label_of(store: Store, uri: str) -> str:
    """What to call a subject."""
    return labels_of(store, [uri])[uri]


def labels_of(store: Store, uris: Collection[str]) -> dict[str, str]:
    """What to call each subject: as the user or its vocabulary does, else as the nearest who use it do."""
    names = stored_labels(store, uris)
    labels = {ANY_SUBJECT: "Any subject"} | folder_labels(store, uris)

    def adopt(offered: list[StoredLabel]) -> list[StoredLabel]:
        for name in sorted(offered, key=partial(_preference, preferred_language())):
            labels.setdefault(name.subject, name.text)
        return [name for name in names if name.subject not in labels]

    if names := adopt([name for name in names if name.authority not in PERSONAL]):
        givers = copies_by_vocabulary(store, names)
        familiar: set[str] = set()
        for group in copies_by_distance(store):
            names = adopt([name for name in names if not group.isdisjoint(givers[name.vocabulary])])
            if not names:
                break
            familiar |= subjects_in(store, group)
        adopt([name for name in names if name.subject not in familiar])
    return {uri: labels.get(uri) or last_part(uri) for uri in uris}


def copies_by_vocabulary(store: Store, names: Collection[StoredLabel]) -> dict[int, set[int]]:
    """For the personal vocabularies that give these names, the copies that hold or claim each."""
    givers = defaultdict(set)
    for vocabulary, copy in copies_giving(store, {name.vocabulary for name in names}):
        givers[vocabulary].add(copy)
    return givers


def preferred_language() -> str:
    locale = os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG") or ""
    return locale.partition("_")[0] or "en"


def _preference(preferred: str, name: StoredLabel) -> tuple[object, ...]:
    languages = [preferred, "en", "", language := name.language.partition("-")[0]]
    return (
        name.rank,
        languages.index(language),
        name.authority is not Authority.ADDED,
        name.language,
        name.text,
    )
