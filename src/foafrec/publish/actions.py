"""Recommending, withdrawing and signing."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from foafrec.ask.people import find_viewer
from foafrec.errors import InvalidValue, NotFound
from foafrec.logic import Opinion
from foafrec.model.documents import Content, Recommendation
from foafrec.model.keys import Key
from foafrec.model.people import Mention, mention_of
from foafrec.model.subjects import Subject
from foafrec.publish.agent import Agent, SecretKey
from foafrec.publish.document import OwnDocument
from foafrec.publish.folder import locked, publishable
from foafrec.publish.signing import Published, sign_and_save, signing_key
from foafrec.publish.statements import Editor, Evidence
from foafrec.publish.targets import Finder, Target, as_thing, public_iri, public_person, same_person
from foafrec.store import Store
from foafrec.store.copies import note_mailboxes
from foafrec.store.private import private_opinions, save_private, withdraw_private
from foafrec.subjects import find_subject

_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Recorded(NamedTuple):
    target: Target
    subject: Subject
    opinion: Opinion
    replaced: bool
    published: Published | None
    """None for a private opinion."""
    remarks: tuple[str, ...]


class Withdrawn(NamedTuple):
    target: Target
    subject: Subject
    published: Published | None
    """None if there was only a private opinion."""


def recommend(
    store: Store,
    subject: str,
    opinion: Opinion | Evidence,
    *,
    person: str | None = None,
    about: str | None = None,
    by: str | None = None,
    name: str | None = None,
    fingerprint: str | None = None,
    comment: str = "",
    private: bool = False,
    agent: Agent | None = None,
) -> Recorded:
    """Give an opinion of a `person`, or of the thing that it is `about`, perhaps made `by` a person.

    It replaces any earlier one in that subject. `name` and `fingerprint` say more of the person.
    """
    _check_target(person, about)
    if by and not about:
        raise InvalidValue("--by says who made a work, so it needs --work.")
    if (name or fingerprint) and not (person or by):
        raise InvalidValue("--name and --fingerprint describe a person, so they need PERSON or --by.")
    comment, name = writable(comment, "comment"), writable(name or "", "name")
    worth = Opinion.from_evidence(*opinion) if isinstance(opinion, Evidence) else opinion

    def find(finder: Finder, me: Mention) -> Target:
        thing = as_thing(about) if about else ""
        someone = finder.person(text, fingerprint=fingerprint) if (text := person or by) else None
        someone = someone._replace(name=name) if someone and name else someone
        if someone and same_person(me._replace(mailboxes=()) if someone.fingerprints else me, someone):
            raise InvalidValue(f"{text} is you, and an opinion of yourself counts for nothing.")
        note_mailboxes(store.db, someone.mailboxes if someone else ())  # the document will have only the hash
        return (
            Target(None, thing, someone, None if by else finder.endorsed_by(thing))
            if thing
            else Target(someone)
        )

    if private:
        me = find_viewer(store)
        finder = Finder(store, _privately_known(store, me))
        target, field = find(finder, mention_of(me)), _field(store, subject)
        replaced = _forget(store, me, target, field.uri)
        makers = (target.maker,) if target.maker else ()
        said = Recommendation(field.uri, worth, target.person, target.about, makers, target.endorsed)
        save_private(store, me, said._replace(date=time.time(), comment=comment))
        return Recorded(target, field, worth, replaced, None, tuple(finder.remarks))

    agent = agent or Agent()
    with _own_document(store) as document:
        key, folder = signing_key(document, agent, store.settings), document.path.parent
        content = _content(document, key)
        finder = Finder(store, content.people, _privately_known(store, key.fingerprint))
        target = find(finder, Mention(mailboxes=tuple(key.mailboxes), fingerprints=(key.fingerprint,)))
        field = _field(store, subject)
        public = _public(target, folder, finder.remarks)
        if public.about.partition("#")[0] == document.url and public.endorsed:
            raise InvalidValue(f"{about} is your own recommendation, so endorsing it counts for nothing.")
        editor = Editor(document, content.author.webid)
        replaced = editor.recommend(public, public_iri(field.uri, folder), opinion, comment)
        published = sign_and_save(store, editor.result(), key, agent)
    if _forget(store, key.fingerprint, target, field.uri):
        finder.remarks.append("This replaces your private opinion.")
    return Recorded(target, field, worth, replaced, published, tuple(finder.remarks))


def withdraw(
    store: Store,
    subject: str,
    *,
    person: str | None = None,
    about: str | None = None,
    private: bool = False,
    agent: Agent | None = None,
) -> Withdrawn:
    """Take back an opinion, published or private. With `private`, a published one stays."""
    _check_target(person, about)
    field = find_subject(store, subject, allow_new=True)

    def find(known: list[Mention]) -> Target:
        return Target(Finder(store, known).recall(person)) if person else Target(about=as_thing(about or ""))

    published = None
    if private or not store.settings.document:
        me = find_viewer(store)
        target = find(_privately_known(store, me))
    else:
        agent = agent or Agent()
        with _own_document(store) as document:
            key, folder = signing_key(document, agent, store.settings), document.path.parent
            content, me = _content(document, key), key.fingerprint
            target = find([*content.people, *_privately_known(store, me)])
            editor, public = Editor(document, content.author.webid), Target()
            with suppress(InvalidValue):  # what cannot be published is not in the document
                public = _public(target, folder, [])
            if editor.withdraw(public, publishable(field.uri, folder) or field.uri):
                published = sign_and_save(store, editor.result(), key, agent)
    if not _forget(store, me, target, field.uri) and not published:
        raise NotFound(
            f'You have no {"private " if private else ""}opinion of {person or about} in "{field.label}". '
            "Nothing was changed."
        )
    return Withdrawn(target, field, published)


def sign(store: Store, *, agent: Agent | None = None) -> Published:
    """Sign the user's document as it stands, and export their key again."""
    agent = agent or Agent()
    with _own_document(store) as document:
        return sign_and_save(store, document, signing_key(document, agent, store.settings), agent)


def writable(text: str, what: str) -> str:
    if _UNWRITABLE.search(text):
        raise InvalidValue(
            f"The {what} holds a control character, or bytes that are not UTF-8. Type it again."
        )
    return text.strip()


@contextmanager
def _own_document(store: Store) -> Iterator[OwnDocument]:
    if not store.settings.document:
        raise NotFound("You have no document yet. Start one with `foafrec init`, or keep opinions --private.")
    path = Path(store.settings.document).expanduser().absolute()
    if not path.is_file():
        raise NotFound(f"Your document {path} is missing. If it has moved, run `foafrec init` on it there.")
    with locked(path.parent):
        yield OwnDocument.read(path, store.settings)


def _check_target(person: str | None, about: str | None) -> None:
    if bool(person and person.strip()) == bool(about):
        raise InvalidValue("Give one of PERSON, --work URL and --about IRI.")


def _field(store: Store, subject: str) -> Subject:
    """Call it once the person's document is in the store, since that may be the first to use the subject."""
    try:
        return find_subject(store, subject, allow_new=True)
    except NotFound as error:
        raise NotFound(
            f"{error}\nName a new subject by a URI that others can share, "
            "such as http://dbpedia.org/resource/Tea, or dbr:Tea for short."
        ) from None


def _content(document: OwnDocument, key: SecretKey) -> Content:
    return document.description.content(Key(key.fingerprint, b"", mailboxes=tuple(key.mailboxes)))


def _public(target: Target, folder: Path, remarks: list[str]) -> Target:
    person, maker, endorsed = (
        someone and public_person(someone, folder, remarks)
        for someone in (target.person, target.maker, target.endorsed)
    )
    return Target(person, target.about and public_iri(target.about, folder), maker, endorsed)


def _privately_known(store: Store, me: str) -> list[Mention]:
    return [said.expert for said in private_opinions(store, me) if said.expert]


def _forget(store: Store, me: str, target: Target, subject: str) -> bool:
    """Drop the private opinions of the target in this subject, and return whether there were any."""
    people = (
        [x for x in _privately_known(store, me) if same_person(target.person, x)] if target.person else [None]
    )
    return sum(withdraw_private(store, me, person, target.about, subject) for person in people) > 0
