"""What a public page leaves out: mailboxes, local folders, secrets in URLs, and the names of imports."""

import re

from foafrec.ask.results import Explained, Provenance
from foafrec.identity.people import Person
from foafrec.model.people import mailbox_hash
from foafrec.model.subjects import Subject
from foafrec.store import Store
from foafrec.store.tables import is_named_after_table

_FOLDERS = re.compile(r"\bfile:/(?:\S*/)?", re.IGNORECASE)
_CREDENTIALS = re.compile(r"(?<=://)[^\s/]*@")
_QUERY = re.compile(r"(https?://[^\s?#]*+)\?[^\s#]*[^\s#.,;:)\"]")
_LOCAL_PART = r"[^\s@<>()\[\]“”\",;:/]"
_MAILBOX = re.compile(rf"(?:mailto:)?(?<!{_LOCAL_PART})({_LOCAL_PART}++@\w(?:[\w.-]*\w)?)")
_IMPORTS = {"table": "an imported table", "git": "an imported repository"}


def publishable(text: str) -> str:
    """`text` without mailboxes, or the folders, passwords and query strings of URLs."""
    text = _QUERY.sub(r"\1?…", _CREDENTIALS.sub("", _FOLDERS.sub("…/", text)))
    return _MAILBOX.sub(lambda found: f"mailbox {mailbox_hash(found[1])[:8]}", text) if "@" in text else text


def import_kind(url: str) -> str | None:
    """Such as "an imported table", if `url` names an import. Nobody has signed its opinions."""
    scheme, colon, _ = url.partition(":")
    return _IMPORTS.get(scheme) if colon else None


class Redactor:
    """Takes the names of imports out of results. For a private page it changes nothing."""

    def __init__(self, store: Store, *, private: bool) -> None:
        self._store, self._private = store, private
        self._subjects: dict[Subject, Subject] = {}

    def person(self, person: Person) -> Person:
        """An import that is asked as itself is the viewer."""
        kind = None if self._private else import_kind(person.id)
        return person._replace(name=kind) if kind else person

    def subject(self, subject: Subject) -> Subject:
        if subject not in self._subjects:
            hidden = not self._private and is_named_after_table(self._store, subject.uri)
            self._subjects[subject] = subject._replace(label=_IMPORTS["table"]) if hidden else subject
        return self._subjects[subject]

    def explained(self, explained: Explained) -> Explained:
        if self._private:
            return explained
        return explained._replace(
            viewer=self.person(explained.viewer),
            subject=self.subject(explained.subject),
            people={node: self.person(person) for node, person in explained.people.items()},
            sources={edge: self._source(source) for edge, source in explained.sources.items()},
            labels={uri: self.subject(Subject(uri, label)).label for uri, label in explained.labels.items()},
            omitted=tuple(x._replace(source=x.source and self._source(x.source)) for x in explained.omitted),
        )

    def _source(self, source: Provenance) -> Provenance:
        kind = import_kind(source.url)
        url = f"{kind} (unsigned)" if kind else source.url
        return source._replace(url=url, subject=self.subject(source.subject))
