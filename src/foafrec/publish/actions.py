"""Recommending and withdrawing."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from foafrec.ask.people import descriptions_of, find_viewer
from foafrec.errors import InvalidValue, NotFound
from foafrec.logic import Opinion
from foafrec.model.documents import Content, Recommendation
from foafrec.model.keys import Key
from foafrec.model.people import Mention, mention_of, same_person
from foafrec.model.subjects import Subject
from foafrec.publish.agent import Agent
from foafrec.publish.document import OwnDocument
from foafrec.publish.folder import beside, publishable
from foafrec.publish.private import PrivateOpinions, changing_private
from foafrec.publish.requests import OpinionRequest, ResolvedRequest, check_target, checked, for_each, resolve
from foafrec.publish.secret_keys import SecretKey
from foafrec.publish.signing import Published, document_to_sign, sign_and_save
from foafrec.publish.statements import Editor, Evidence
from foafrec.publish.targets import Finder, Target, as_thing, public_iri, public_person, spellings
from foafrec.store import Store
from foafrec.store.private import private_opinions
from foafrec.subjects import find_subject
from foafrec.subjects.starting import UnknownSubject


class Recorded(NamedTuple):
    target: Target
    subject: Subject
    opinion: Opinion
    replaced: bool
    published: Published | None
    """None for a private opinion."""
    warnings: tuple[str, ...]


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
    new_subject: bool = False,
    referral: bool = False,
    private: bool = False,
    agent: Agent | None = None,
) -> Recorded:
    """Give an opinion of a `person`, or of the thing that it is `about`, perhaps made `by` a person.

    It replaces any earlier one in that subject. `name` and `fingerprint` say more of the person.
    A `referral` judges the person's recommendations, and stands beside any opinion of their expertise.
    """
    request = OpinionRequest(
        subject, opinion, person, about, by, name, fingerprint, comment, new_subject, referral
    )
    return recommend_many(store, [request], private=private, agent=agent)[0]


def recommend_many(
    store: Store,
    requests: Sequence[OpinionRequest],
    *,
    private: bool = False,
    agent: Agent | None = None,
    start_subject: Callable[[UnknownSubject], bool] | None = None,
) -> list[Recorded]:
    """Record all of these opinions and sign once or, if any is faulty, record none.

    Of two on the same target and subject, the later stands. `start_subject` says whether to start one that
    is unknown.
    """
    requests = for_each(requests, checked)
    if private:
        me = find_viewer(store)
        found = resolve(
            store, requests, mention_of(me), _privately_known(store, me), [], start_subject, private=True
        )
        with changing_private(store, me) as opinions:
            return [_recorded(each, _keep_private(opinions, each), None) for each in found]

    with _editing(store, agent) as (document, key, content, editor):
        known_privately = _privately_known(store, key.fingerprint)
        found = resolve(store, requests, key.holder, content.people, known_privately, start_subject)
        alike = spellings(store, editor.subjects)

        def state(each: ResolvedRequest) -> bool:
            public = _public(each.target, document, each.warnings)
            if public.about.partition("#")[0] == document.url and public.endorsed:
                raise InvalidValue(
                    f"{each.target.about} is your own recommendation, so endorsing it counts for nothing."
                )
            subject = each.subject._replace(uri=public_iri(each.subject.uri, document.path.parent))
            return editor.recommend(
                public, subject, each.request.opinion, each.request.comment, *alike(subject)
            )

        replaced = for_each(found, state)
        published = sign_and_save(store, editor.result(), key)
    if _is_own(store, key) and private_opinions(store, key.fingerprint):
        with changing_private(store, key.fingerprint) as opinions:
            for each in found:
                if opinions.forget(each.target, each.subject):
                    each.warnings.append("This replaces your private opinion.")
    return [_recorded(each, was_there, published) for each, was_there in zip(found, replaced, strict=True)]


def withdraw(
    store: Store,
    subject: str,
    *,
    person: str | None = None,
    about: str | None = None,
    referral: bool = False,
    private: bool = False,
    agent: Agent | None = None,
) -> Withdrawn:
    """Take back an opinion, published or private. With `private`, a published one stays."""
    check_target(person, about, referral=referral)
    named = find_subject(store, subject, allow_new=True)

    def find(known: list[Mention]) -> Target:
        if person:
            return Target(Finder(store, known).known_person(person), referral=referral)
        return Target(about=as_thing(about or ""))

    published, own = None, True
    if private or not store.settings.document:
        me = find_viewer(store)
        target = find(_privately_known(store, me))
    else:
        with _editing(store, agent) as (document, key, content, editor):
            me, public, own = key.fingerprint, Target(), _is_own(store, key)
            target = find([*content.people, *_privately_known(store, me)])
            with suppress(InvalidValue):  # what cannot be published is not in the document
                public = _public(target, document, [])
            written = named._replace(uri=publishable(named.uri, document.path.parent) or named.uri)
            if editor.withdraw(public, spellings(store, editor.subjects)(written)):
                published = sign_and_save(store, editor.result(), key)
    forgotten = own and _forget(store, me, [target], named)
    if own and person and not forgotten and (known := _privately_known(store, me)):
        with suppress(NotFound):  # they may have had another key or mailbox when the opinion was given
            earlier = descriptions_of(store, person, known)
            forgotten = _forget(store, me, [Target(x, referral=referral) for x in earlier], named)
    if not (forgotten or published):
        kind = "referral" if referral else "opinion"
        raise NotFound(
            f'You have no {"private " if private else ""}{kind} of {person or about} in "{named.label}". '
            "Nothing was changed."
        )
    return Withdrawn(target, named, published)


def withdraw_all(store: Store, *, agent: Agent | None = None) -> Published:
    """Leave a signed document that holds no opinions. Private ones stay."""
    with _editing(store, agent) as (_, key, _, editor):
        editor.withdraw_all()
        return sign_and_save(store, editor.result(), key)


@contextmanager
def _editing(store: Store, agent: Agent | None) -> Iterator[tuple[OwnDocument, SecretKey, Content, Editor]]:
    with document_to_sign(store, agent) as (document, key):
        content = document.description.content(Key(key.fingerprint, b"", mailboxes=tuple(key.mailboxes)))
        yield document, key, content, Editor(document, content.author.webid)


def _recorded(each: ResolvedRequest, replaced: bool, published: Published | None) -> Recorded:
    return Recorded(each.target, each.subject, each.opinion, replaced, published, tuple(each.warnings))


def _public(target: Target, document: OwnDocument, warnings: list[str]) -> Target:
    folder = document.path.parent

    def described(person: Mention) -> Mention:
        if document.is_group:  # which may host its members' folders beside its own
            person = person._replace(links=tuple(beside(link, folder) for link in person.links))
        return public_person(person, folder, warnings)

    person, maker, endorsed = (x and described(x) for x in (target.person, target.maker, target.endorsed))
    return Target(person, target.about and public_iri(target.about, folder), maker, endorsed, target.referral)


def _is_own(store: Store, key: SecretKey) -> bool:
    """False when signing for a group or another person, which must not touch the user's private opinions."""
    me = mention_of(store.settings.me)
    return not (me.fingerprints or me.mailboxes) or same_person(me, key.holder)


def _privately_known(store: Store, me: str) -> list[Mention]:
    return [said.expert for said in private_opinions(store, me) if said.expert]


def _keep_private(opinions: PrivateOpinions, each: ResolvedRequest) -> bool:
    """Add a private opinion, and return whether it replaces another."""
    person, about, maker, endorsed, referral = each.target
    replaced = opinions.forget(each.target, each.subject)
    said = Recommendation(each.subject.uri, each.opinion, person, about, (maker,) if maker else (), endorsed)
    opinions.add(said._replace(date=time.time(), comment=each.request.comment, referral=referral))
    return replaced


def _forget(store: Store, me: str, targets: Iterable[Target], subject: Subject) -> bool:
    """Drop the private opinions of these in a subject, and return whether there were any."""
    with changing_private(store, me) as opinions:
        return sum(opinions.forget(target, subject) for target in targets) > 0
