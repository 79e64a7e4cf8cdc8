"""Choosing the subject of a new opinion, which may be one that nobody has used yet."""

import re
from difflib import get_close_matches
from unicodedata import normalize

from foafrec.errors import InvalidValue, NotFound, did_you_mean
from foafrec.model.subjects import (
    ANY_SUBJECT,
    PLAIN_SUBJECT,
    Subject,
    fold_label,
    label_key,
    last_part,
    plain_subject_uri,
)
from foafrec.store import Store
from foafrec.store.labels import labelled_subjects_ending
from foafrec.store.usage import known_subjects
from foafrec.subjects.naming import SubjectFinder
from foafrec.subjects.search import near_misses

LONGEST_LABEL = 200
_SIMILAR_URI = 0.9
_URI_NOISE = re.compile(r"^https?://(?:www\.|\w\w\.(?=wikipedia\.))?|[/#]+$")


class UnknownSubject(NotFound):
    """A subject that nobody uses yet, and that may be a slip for one of the `near_matches`."""

    def __init__(self, text: str, near_matches: list[str]) -> None:
        self.finding = f'There is no subject "{text}" yet.{did_you_mean(near_matches)}'
        super().__init__(f"{self.finding} To start it, add --new-subject.")
        self.near_matches = near_matches


def subject_as_written(finder: SubjectFinder, text: str) -> Subject:
    """The subject of a URI or CURIE, or else the plain subject of a label, whatever the store holds."""
    if found := finder.by_uri(text, allow_new=True):
        return found
    label = " ".join(normalize("NFKC", text).encode(errors="replace").decode().split())
    if label_key(label) == label_key(last_part(ANY_SUBJECT)):
        return Subject(ANY_SUBJECT, "Any subject")
    if not fold_label(label):
        raise InvalidValue("The subject is empty. Give a URI, a CURIE or a label.")
    if len(label) > LONGEST_LABEL or not label.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise InvalidValue(f"A subject's label is at most {LONGEST_LABEL} printable characters.")
    return Subject(plain_subject_uri(label), label)


def subject_for_opinion(store: Store, text: str, *, new: bool = False) -> Subject:
    """The subject in which to give an opinion.

    Unless it is declared `new`, an unknown label or a near miss of a known URI raises `UnknownSubject`.
    """
    finder, text = SubjectFinder(store), text.strip()
    if new or not text:
        return subject_as_written(finder, text)
    found = finder.find(text, allow_new=True)
    if found is None:
        raise UnknownSubject(text, near_misses(store, text))
    if not finder.is_known(found.uri):
        if similar := _similar_uris(store, found.uri):
            raise UnknownSubject(text, similar)
    elif (
        found.uri.startswith(PLAIN_SUBJECT)
        and ":" not in text
        and _accents_differ(text, last_part(found.uri))
    ):
        raise UnknownSubject(text, [found.label])
    return found


def _accents_differ(one: str, other: str) -> bool:
    def letters(text: str) -> list[str]:
        return list(filter(str.isalpha, fold_label(text)))

    return letters(one) != letters(other)


def _similar_uris(store: Store, uri: str) -> list[str]:
    """Known URIs with much the same namespace and last part. Those with other numbers are other terms."""

    def parts(uri: str) -> tuple[str, str]:
        plain = _URI_NOISE.sub("", uri.lower())
        return plain, label_key(last_part(plain))

    whole, name = parts(uri)
    similar = []
    for other in sorted(known_subjects(store) | labelled_subjects_ending(store, last_part(uri))):
        its_whole, its_name = parts(other)
        if re.findall(r"\d+", name) == re.findall(r"\d+", its_name) and (
            name == its_name or _one_slip_apart(name, its_name)
        ):
            same_site = whole.partition("/")[0] == its_whole.partition("/")[0]
            if same_site or get_close_matches(whole, [its_whole], cutoff=_SIMILAR_URI):
                similar.append(other)
    return similar[:3]


def _one_slip_apart(one: str, other: str) -> bool:
    """Whether one letter was added, lost, changed or moved."""

    def shortened(word: str) -> set[str]:
        return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}

    return (
        min(len(one), len(other)) > 2
        and abs(len(one) - len(other)) < 2
        and bool(shortened(one) & shortened(other))
    )
