"""Which subject the user means by a URI, a CURIE, a label or a path."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from foafrec.errors import InvalidValue, NotFound, did_you_mean
from foafrec.model.subjects import (
    ANY_SUBJECT,
    PERSONAL,
    Authority,
    Subject,
    fold_label,
    is_uri,
    label_key,
    last_part,
)
from foafrec.store import Store
from foafrec.store.labels import StoredLabel, is_mentioned, labels_with_keys, stored_labels
from foafrec.store.mappings import count_claims
from foafrec.store.subjects import LAST_PART, PREFERRED, vocabularies_defining
from foafrec.store.usage import known_subjects, subjects_in
from foafrec.subjects.curies import Prefixes
from foafrec.subjects.folders import find_folders, folder_of, full_label
from foafrec.subjects.labels import copies_by_vocabulary, label_of, labels_of
from foafrec.subjects.proximity import copies_by_distance
from foafrec.subjects.related import label_matches
from foafrec.subjects.routes import synonyms
from foafrec.subjects.search import near_misses

_LISTED = 8


def find_subject(store: Store, text: str, *, allow_new: bool = False, near: Collection[int] = ()) -> Subject:
    """The subject that `text` names. With `allow_new`, a URI or CURIE that nobody has used yet will do.

    A label that several subjects share means what it does to those nearest the viewer, whose copies are
    `near`. By default they are the seeds and the user's private opinions.
    """
    if not (text := text.strip()):
        raise InvalidValue("The subject is empty. Give a URI, a CURIE or a label.")
    if found := SubjectFinder(store, near).find(text, allow_new=allow_new):
        return found
    hint = did_you_mean(near_misses(store, text))
    raise NotFound(f'There is no subject "{text}".{hint} `foafrec subjects` lists those in use.')


def _as_typed(text: str) -> str:
    """Without angle brackets, or bytes that the terminal could not decode."""
    text = text.strip().encode(errors="replace").decode()
    return text[1:-1] if text[:1] + text[-1:] == "<>" else text


class _Group(NamedTuple):
    """The documents at one distance from the viewer."""

    copies: set[int]
    subjects: set[str]
    vocabularies: set[int]
    """Those that define its subjects."""


class SubjectFinder:
    """Finds subjects by name, remembering what one search learns for the next."""

    def __init__(self, store: Store, near: Collection[int] = ()) -> None:
        self._store, self._near = store, near
        self._prefixes = Prefixes(store, near)
        self._further = copies_by_distance(store, near)
        self._groups: list[_Group] = []

    def find(self, text: str, *, allow_new: bool = False) -> Subject | None:
        """None if nothing has that name. Raises NotFound if several things have."""
        text = _as_typed(text)
        return self.by_uri(text, allow_new=allow_new) or (None if is_uri(text) else self._by_words(text))

    def by_uri(self, text: str, *, allow_new: bool) -> Subject | None:
        """The subject that a URI or a CURIE names."""
        text = _as_typed(text)
        if self.is_known(text) or (allow_new and is_uri(text)):
            return Subject(text, label_of(self._store, text))
        return None if is_uri(text) else self._by_curie(text, allow_new)

    def is_known(self, uri: str) -> bool:
        return uri == ANY_SUBJECT or is_mentioned(self._store, uri) or bool(folder_of(self._store, uri))

    def _by_words(self, text: str) -> Subject | None:
        """A folder called `tea` does not displace the viewer's Tea, nor a stranger's label a folder."""
        if not (folders := find_folders(self._store, text)):
            return self._by_label(text)
        labelled = set() if "/" in text else {name.subject for name in self._labels_like(text)}
        familiar = labelled and any(labelled & group.subjects for group in self._nearest_first())
        if familiar and (subject := self._by_label(text)):
            also = f'"{text}" is taken to mean {subject.uri}. The folder is {full_label(folders[0].uri)}.'
            return subject._replace(note=subject.note or also)
        if len(folders) > 1:
            listing = "".join(f"\n  {full_label(folder.uri)}" for folder in folders)
            raise NotFound(f'Several repositories have "{text}". Give the one that you mean:{listing}')
        return folders[0]

    def _by_curie(self, text: str, allow_new: bool) -> Subject | None:
        prefix, colon, local = text.partition(":")
        if not colon or len(text.split()) > 1:
            return None
        namespaces, reliable = self._prefixes.namespaces(prefix)
        uris = sorted(namespace + local for namespace in namespaces)
        uris = list(filter(self.is_known, uris)) or (uris if allow_new and reliable else [])
        if len(uris) > 1:
            raise self._ambiguity(text, uris)
        if not uris:
            return None
        note = "" if reliable else f'"{text}" is taken to mean {uris[0]}, as a crawled vocabulary has it.'
        return Subject(uris[0], label_of(self._store, uris[0]), note)

    def _by_label(self, text: str) -> Subject | None:
        if not (names := self._labels_like(text)):
            return None
        known, used = next(pair for pair in self._labels_by_group(names) if pair[0])

        def mismatch(name: StoredLabel) -> tuple[int, ...]:
            unused = name.subject not in used and (name.authority, name.rank) != (Authority.ADDED, PREFERRED)
            return (
                unused,
                name.rank,
                name.text.isascii() != text.isascii(),
                fold_label(name.text) != fold_label(text),
            )

        least = min(map(mismatch, known))
        uris = sorted({name.subject for name in known if mismatch(name) == least})
        if not (chosen := self._representative(uris)):
            raise self._ambiguity(text, uris)
        homonyms = {name.subject for name in names if name.rank == PREFERRED}
        taken = f'"{text}" is taken to mean {chosen}'
        note = ""
        if others := sorted(homonyms - self._synonyms(chosen, homonyms)):
            more = f" and {len(others) - 1:,} more" if others[1:] else ""
            note = f"{taken}. It is also a label of {others[0]}{more}."
        elif known is names and self._groups:
            note = f"{taken}, which nobody near you uses by that name."
        return Subject(chosen, label_of(self._store, chosen), note)

    def _labels_like(self, text: str) -> list[StoredLabel]:
        """A subject in use answers to the last part of its URI, as to a label if it has no other."""
        key = label_key(text)
        ending = self._by_last_part.get(key, [])
        labels = stored_labels(self._store, ending)
        labelled = {name.subject for name in labels if name.authority not in PERSONAL}
        return labels_with_keys(self._store, [key]) + [
            StoredLabel(
                uri, last_part(uri), "", LAST_PART if uri in labelled else PREFERRED, Authority.FOUND, 0
            )
            for uri in ending
        ]

    @cached_property
    def _by_last_part(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for uri in known_subjects(self._store) | {ANY_SUBJECT}:
            found[label_key(last_part(uri))].append(uri)
        return found

    def _labels_by_group(self, names: list[StoredLabel]) -> Iterator[tuple[list[StoredLabel], set[str]]]:
        """The names that each group knows, the nearest first and anyone last, with the subjects they use."""
        givers = copies_by_vocabulary(self._store, names)

        def knows(group: _Group, name: StoredLabel) -> bool:
            if name.authority in PERSONAL:
                return not group.copies.isdisjoint(givers[name.vocabulary])
            familiar = name.subject in group.subjects or name.vocabulary in group.vocabularies
            return familiar or name.authority is Authority.ADDED

        for group in self._nearest_first():
            yield [name for name in names if knows(group, name)], group.subjects
        yield [name for name in names if name.authority in (Authority.ADDED, Authority.SERVICE)], set()
        yield names, subjects_in(self._store)

    def _nearest_first(self) -> Iterator[_Group]:
        yield from self._groups
        for copies in self._further:
            subjects = subjects_in(self._store, copies) | {ANY_SUBJECT}
            self._groups.append(_Group(copies, subjects, vocabularies_defining(self._store, subjects)))
            yield self._groups[-1]

    @cached_property
    def _label_matches(self) -> dict[str, str]:
        return label_matches(self._store, self._near)

    def _synonyms(self, uri: str, others: set[str]) -> set[str]:
        return synonyms(self._store, uri, others, self._label_matches if others - {uri} else {})

    def _representative(self, uris: list[str]) -> str | None:
        """The one of these subjects that stands for them all, if they match exactly."""
        if len(uris) == 1:
            return uris[0]
        fitting = [uri for uri in uris[:_LISTED] if self._synonyms(uri, set(uris)).issuperset(uris)]
        # A term that the others point at is safer than one that points at them.
        return min(
            fitting,
            key=lambda uri: (uri in self._label_matches, count_claims(self._store, uri, uris)),
            default=None,
        )

    def _ambiguity(self, text: str, uris: list[str]) -> NotFound:
        lines = [f"  {uri} ({label})" for uri, label in labels_of(self._store, uris[:_LISTED]).items()]
        if len(uris) > _LISTED:
            lines.append(f"  and {len(uris) - _LISTED:,} more")
        return NotFound("\n".join([f'"{text}" is ambiguous. Give the URI of the subject you mean:', *lines]))
