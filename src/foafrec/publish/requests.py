"""Opinions that the user asks to record: checking them, and finding their targets and subjects."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from foafrec.errors import FoafrecError, InvalidValue
from foafrec.logic import Opinion
from foafrec.model.documents import PRIVATE
from foafrec.model.people import Mention, handles_of, same_person
from foafrec.model.subjects import Subject
from foafrec.model.text import first_few
from foafrec.publish.document import writable
from foafrec.publish.statements import Evidence
from foafrec.publish.targets import Finder, Target, as_thing
from foafrec.store import Store
from foafrec.store.copies import note_mailboxes
from foafrec.subjects.starting import UnknownSubject, subject_for_opinion

USUAL_REFERRAL = Opinion(0.8, 0.0, 0.2)
"""For a referral that gives no strength."""

_NAMED = re.compile(r'\s*"?([^<>"]+?)"?\s*<([^<> ]+[@/][^<> ]+)>\s*')
_MOST_FAULTS_SHOWN = 20


class OpinionRequest(NamedTuple):
    """One opinion to record. The fields are the arguments of `recommend`."""

    subject: str
    opinion: Opinion | Evidence
    person: str | None = None
    about: str | None = None
    by: str | None = None
    name: str | None = None
    fingerprint: str | None = None
    comment: str = ""
    new_subject: bool = False
    referral: bool = False
    place: str = ""
    """Where it came from, such as "line 3", for messages."""


class ResolvedRequest(NamedTuple):
    request: OpinionRequest
    target: Target
    subject: Subject
    warnings: list[str]

    @property
    def opinion(self) -> Opinion:
        given = self.request.opinion
        return Opinion.from_evidence(*given) if isinstance(given, Evidence) else given


_Item = TypeVar("_Item", OpinionRequest, ResolvedRequest)
_Result = TypeVar("_Result")


def for_each(items: Sequence[_Item], work: Callable[[_Item], _Result]) -> list[_Result]:
    """The result for every item, or one error that names each faulty item."""
    results: list[_Result] = []
    faults: dict[str, tuple[str, FoafrecError]] = {}
    for item in items:
        try:
            results.append(work(item))
        except FoafrecError as error:
            if len(items) == 1:
                raise
            request = item.request if isinstance(item, ResolvedRequest) else item
            text = str(error).replace(" Nothing was recorded.", "").replace("Nothing was recorded. ", "")
            faults.setdefault(text, (request.place, error))
    if faults:
        kind = InvalidValue if all(isinstance(x, InvalidValue) for _, x in faults.values()) else FoafrecError
        raise kind(nothing_recorded([f"{at}: {text}" if at else text for text, (at, _) in faults.items()]))
    return results


def nothing_recorded(faults: Sequence[str]) -> str:
    return "\n".join([*first_few(faults, _MOST_FAULTS_SHOWN, "And {} more."), "Nothing was recorded."])


def check_target(person: str | None, about: str | None, *, referral: bool) -> None:
    if referral and about:
        raise InvalidValue("A referral is of a person, so it takes no --work or --about.")
    if bool(person and person.strip()) == bool(about):
        raise InvalidValue("Give one of PERSON, --work URL and --about IRI.")


def checked(request: OpinionRequest) -> OpinionRequest:
    check_target(request.person, request.about, referral=request.referral)
    if request.by and not request.about:
        raise InvalidValue("--by says who made a work, so it needs --work.")
    if (request.name or request.fingerprint) and not (request.person or request.by):
        raise InvalidValue("--name and --fingerprint describe a person, so they need PERSON or --by.")
    if isinstance(request.opinion, Evidence):
        Opinion.from_evidence(*request.opinion)
    if named := _NAMED.fullmatch(request.person or ""):
        request = request._replace(person=named[2], name=request.name or named[1])
    return request._replace(
        comment=writable(request.comment, "comment"), name=writable(request.name or "", "name")
    )


def resolve(
    store: Store,
    requests: Sequence[OpinionRequest],
    me: Mention,
    known: Sequence[Mention],
    known_privately: Sequence[Mention],
    start_subject: Callable[[UnknownSubject], bool] | None,
    *,
    private: bool = False,
) -> list[ResolvedRequest]:
    """Find the target and the subject of each request, keeping the last of those that share both."""
    finder = Finder(store, known, known_privately, private=private)
    finder.fetch(filter(None, (request.person or request.by for request in requests)))

    def find_target(request: OpinionRequest) -> ResolvedRequest:
        text = request.person or request.by
        finder.warnings = []
        thing = as_thing(request.about) if request.about else ""
        someone = finder.person(text, fingerprint=request.fingerprint) if text else None
        if someone:
            someone = someone._replace(name=request.name or someone.name)
            if same_person(me._replace(mailboxes=()) if someone.fingerprints else me, someone):
                raise InvalidValue(f"{text} is you, and an opinion of yourself counts for nothing.")
            # The document will have only the hash.
            note_mailboxes(store.db, someone.mailboxes, PRIVATE if private else "")
            finder.know(someone)  # so that a later document cannot claim their mailbox with another key
        if thing:
            target = Target(
                about=thing, maker=someone, endorsed=None if someone else finder.endorsed_by(thing)
            )
        else:
            target = Target(someone, referral=request.referral)
        return ResolvedRequest(request, target, Subject("", ""), finder.warnings)

    @cache
    def subject_named(text: str, new: bool) -> Subject:
        try:
            return subject_for_opinion(store, text, new=new)
        except UnknownSubject as unknown:
            if start_subject and start_subject(unknown):
                return subject_for_opinion(store, text, new=True)
            raise

    # Subjects come second, since a person's document may be the first to use one.
    found = for_each(
        for_each(requests, find_target),
        lambda each: each._replace(subject=subject_named(each.request.subject, each.request.new_subject)),
    )
    last: dict[tuple[str, bool, str], ResolvedRequest] = {}
    kept = []
    for each in reversed(found):
        person = each.target.person
        names = handles_of(person) or set(person.links) if person else {each.target.about}
        keys = [(each.subject.uri, each.target.referral, name) for name in names]
        if later := next((last[key] for key in keys if key in last), None):
            later.warnings.append(
                "They were given more than once in this subject, and the last opinion stands."
            )
        else:
            last |= dict.fromkeys(keys, each)
            kept.append(each)
    return kept[::-1]
