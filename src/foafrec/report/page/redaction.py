"""What a public page leaves out: mailboxes, local folders, secrets in URLs, and some names."""

import re
from collections.abc import Container, Hashable, Iterable

from foafrec.ask.results import Explained, Provenance
from foafrec.identity.opinions import is_thing
from foafrec.model.people import HASHED, Person, mailbox_hash
from foafrec.model.repositories import ROOT, split_folder_uri
from foafrec.model.subjects import Subject
from foafrec.report.experts import distinct_names
from foafrec.store import Store
from foafrec.store.tables import is_named_after_table

_FOLDERS = re.compile(r"\bfile:/(?:\S*/)?", re.IGNORECASE)
_CREDENTIALS = re.compile(r"(?<=://)[^\s/]*@")
_QUERY = re.compile(r"(https?://[^\s?#]*+)\?[^\s#]*[^\s#.,;:)\"]")
_LOCAL_PART = r"[^\s@<>()\[\]“”\",;:/]"
_MAILBOX = re.compile(rf"(?:mailto:)?(?<!{_LOCAL_PART})({_LOCAL_PART}++@\w(?:[\w.-]*\w)?)")
_SPACED = r"[^\W\u0e00-\U0010ffff]"
_IMPORTS = {"table": "an imported table", "git": "an imported repository"}


def publishable(text: str) -> str:
    """`text` without mailboxes, or the folders, passwords and query strings of URLs."""
    text = _QUERY.sub(r"\1?…", _CREDENTIALS.sub("", _FOLDERS.sub("…/", text)))
    return _MAILBOX.sub(lambda found: f"mailbox {mailbox_hash(found[1])[:8]}", text) if "@" in text else text


def import_kind(url: str) -> str | None:
    """Such as "an imported table", if `url` names an import. Nobody has signed its opinions."""
    scheme, colon, _ = url.partition(":")
    return _IMPORTS.get(scheme) if colon else None


def traces_of(names: Iterable[str], identifiers: Iterable[str]) -> re.Pattern[str]:
    """Finds some people in a publishable text: by name, by a capitalised part of it, by ID or by URL."""
    names = set(map(publishable, filter(None, names)))
    parts = {part for name in names for part in name.split() if len(part) > 2 and part[0].isupper()}
    words = sorted({*names, *map(_as_published, filter(None, identifiers))}, key=lambda x: (-len(x), x))
    choices = [*(f"(?i:{re.escape(word)})" for word in words), *map(re.escape, sorted(parts))]
    # Scripts without spaces have no word boundaries to look for.
    return re.compile(rf"(?<!{_SPACED})(?:{'|'.join(choices) or '(?!)'})(?!{_SPACED})(?:[#/]\S*)?")


def _as_published(identifier: str) -> str:
    hashed = identifier.startswith(HASHED)
    return f"mailbox {identifier.removeprefix(HASHED)[:8]}" if hashed else publishable(identifier)


class Redactor:
    """Takes the names of imports out of results. For a private page it changes nothing.

    The nodes in `unnamed` lose their names, documents and comments too, and `traces` go from others' words.
    """

    def __init__(
        self,
        store: Store,
        *,
        private: bool,
        unnamed: Container[str] = (),
        traces: re.Pattern[str] | None = None,
    ) -> None:
        self._store, self._private, self._unnamed, self._traces = store, private, unnamed, traces
        self._subjects: dict[Subject, Subject] = {}

    def person(self, person: Person) -> Person:
        """An import that is asked as itself is the viewer."""
        if person.id in self._unnamed:
            return Person(person.id, "a recommendation" if is_thing(person.id) else "an unnamed person")
        kind = None if self._private else import_kind(person.id)
        return person._replace(name=kind) if kind else person

    def names(self, people: Iterable[Person]) -> dict[str, str]:
        """Namesakes are told apart by the end of their IDs, unless that would give something away."""
        people = sorted(set(map(self.person, people)))
        unnamed = [x for x in people if x.id in self._unnamed]
        numbered = {x.id: f"{x.name} ({n})" if unnamed[1:] else x.name for n, x in enumerate(unnamed, 1)}
        return distinct_names(people) | numbered | {x.id: x.name for x in people if import_kind(x.id)}

    def text(self, text: str) -> str:
        return self._traces.sub("[withheld]", publishable(text)) if self._traces else text

    def subject(self, subject: Subject) -> Subject:
        if subject not in self._subjects:
            self._subjects[subject] = subject._replace(label=self._label(subject))
        return self._subjects[subject]

    def _label(self, subject: Subject) -> str:
        if self._private:
            return subject.label
        if folder := split_folder_uri(subject.uri):
            return "the whole repository" if folder[1] == ROOT else folder[1]
        return _IMPORTS["table"] if is_named_after_table(self._store, subject.uri) else subject.label

    def explained(self, explained: Explained) -> Explained:
        """All but the names, which `names` gives."""
        if self._private:
            return explained
        person = explained.person.id
        return explained._replace(
            subject=self.subject(explained.subject),
            sources={edge: self._source(source, *edge) for edge, source in explained.sources.items()},
            labels={uri: self.subject(Subject(uri, label)).label for uri, label in explained.labels.items()},
            omitted=tuple(
                x._replace(source=x.source and self._source(x.source, x.author.id, person))
                for x in explained.omitted
            ),
        )

    def _source(self, source: Provenance, author: Hashable, target: Hashable) -> Provenance:
        if author in self._unnamed:
            source = source._replace(url=source.url if import_kind(source.url) else "their document")
        if author in self._unnamed or target in self._unnamed:
            source = source._replace(comment="", works=(), route=source.route._replace(steps=()))
        kind = import_kind(source.url)
        comment, *commits = source.comment.split("\n")  # only a repository's has several lines
        steps = tuple(step._replace(origin=self.text(step.origin)) for step in source.route.steps)
        return source._replace(
            url=f"{kind} (unsigned)" if kind else source.url,
            subject=self.subject(source.subject),
            route=source.route._replace(steps=steps),
            comment=self.text(f"{comment}: {', '.join(commits)}" if commits else comment),
            works=tuple(map(self.text, source.works)),
        )
