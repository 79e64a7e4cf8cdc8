"""One person's profile, as text or as JSON."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from foafrec.ask.profiles import Contact, Profile, Statement
from foafrec.ask.results import SubjectResultJson
from foafrec.dates import day, timestamp
from foafrec.model.json_types import (
    Count,
    Method,
    OpinionJson,
    PersonJson,
    SubjectJson,
    Timestamp,
    json_of,
    opinion_json,
    person_json,
    subject_json,
)
from foafrec.report.experts import UnheardJson, distinct_names, unheard_json
from foafrec.report.opinions import bar, by_method, in_words, masses
from foafrec.report.terminal import counted, print_table, print_text, print_wrapped, short_url

_LISTED = 20


class StatementJson(OpinionJson):
    subject: SubjectJson
    date: Timestamp | None
    comment: str
    referral: bool
    """Whether it judges the person's recommendations, and not their expertise."""
    private: bool
    about: str
    """The thing that was rated, if the opinion is not of the person directly."""


class ContactJson(PersonJson):
    opinions: list[StatementJson]


class ShowJson(TypedDict):
    viewer: PersonJson
    person: PersonJson
    method: Method
    homepage: str
    subjects: list[SubjectResultJson]
    recommended_by: list[ContactJson]
    """Those whom the viewer hears, and who hold at least one favourable opinion of the person."""
    criticised_by: list[ContactJson]
    strangers: Count
    """How many people recommend them whom the viewer does not hear."""
    recommends: list[ContactJson]
    criticises: list[ContactJson]
    rates: list[ContactJson]
    """The things that they rate, and whose maker they do not name."""
    unreturned: list[PersonJson]
    """In the viewer's own profile: those who recommend them, and of whom they have given no opinion."""
    introduction: list[PersonJson]
    """The strongest chain from the viewer to the person, both included."""
    blocked: bool
    unheard: list[UnheardJson]


def show_json(profile: Profile) -> ShowJson:
    sections = ("recommended_by", "criticised_by", "recommends", "criticises", "rates")
    contacts = {name: _contacts_json(getattr(profile, name)) for name in sections}
    unheard = list(map(unheard_json, profile.unheard))
    return json_of(ShowJson, profile, subjects=profile.records(), unheard=unheard, **contacts)


def _contacts_json(contacts: Sequence[Contact]) -> list[ContactJson]:
    return [{**person_json(x.person), "opinions": list(map(_statement_json, x.opinions))} for x in contacts]


def _statement_json(said: Statement) -> StatementJson:
    return {
        "subject": subject_json(said.subject),
        **opinion_json(said.opinion),
        "date": timestamp(said.date),
        "comment": said.comment,
        "referral": said.referral,
        "private": said.private,
        "about": said.about,
    }


def print_profile(profile: Profile, *, full: bool = False) -> None:
    person, viewer = profile.person, profile.viewer
    sections = {
        "Recommended by": profile.recommended_by,
        "Criticised by": profile.criticised_by,
        "Recommends": profile.recommends,
        "Criticises": profile.criticises,
        "Rates": profile.rates,
    }
    contacts = [contact.person for section in sections.values() for contact in section]
    names = distinct_names([viewer, person, *profile.introduction, *contacts])
    as_seen = f", as {viewer.name} sees them{by_method(profile.method)}"
    print_wrapped(person.name if person.id == viewer.id else person.name + as_seen)
    for label, url in (("Home page", profile.homepage), ("Document", short_url(person.url))):
        if url:
            print_wrapped(f"{label}: {url}")
    if person.id != viewer.id:
        _print_standing(profile, names)
    for title, section in sections.items():
        if section:
            print_text(f"\n{title}")
            _print_contacts(section, names, None if full else _LISTED)

    notes = []
    if profile.strangers:
        strangers = counted(profile.strangers, "stranger")
        notes.append(f"Recommended by {strangers}, whom {viewer.name} does not hear and who cannot count.")
    elif not profile.recommended_by:
        notes.append(f"No document that was crawled recommends {person.name}.")
    if profile.unreturned:
        waiting = ", ".join(names[x.id] for x in profile.unreturned)
        notes.append(f"No opinion in return yet: {waiting}. `foafrec recommend` gives one.")
    for note in notes:
        print_text()
        print_wrapped(note)


def _print_standing(profile: Profile, names: Mapping[str, str]) -> None:
    if profile.blocked:
        print_text("You blocked them. `foafrec block --undo` lifts a block.")
    elif profile.introduction:
        print_wrapped(f"Introduction: {' → '.join(names[x.id] for x in profile.introduction)}")
    else:
        print_wrapped(f"No chain of recommendations leads to them from {profile.viewer.name}.")
    if profile.subjects:
        print_text()
        print_table(
            ["Subject", ">#", "Opinion", ">Expect.", "In words"],
            (
                [subject.label, str(rank), bar(x.opinion), f"{x.opinion.expectation:.2f}", in_words(x)]
                for subject, (rank, _, x) in profile.subjects
            ),
        )


def _print_contacts(contacts: Sequence[Contact], names: Mapping[str, str], most: int | None) -> None:
    for person, opinions in contacts[:most]:
        print_wrapped(names[person.id], "  ", "  ")
        for said in opinions:
            marks = [
                "as a judge of others (referral)" if said.referral else "",
                "" if said.about in ("", person.name) else f"for {said.about}",
                "" if said.date is None else day(said.date),
                "private" if said.private else "",
            ]
            line = ", ".join([f"{said.subject.label}: {masses(said.opinion)}", *filter(None, marks)])
            print_wrapped(line, "    ", "      ")
            if said.comment:
                print_wrapped(f'"{said.comment}"', "      ", "      ", dim=True)
    if most and len(contacts) > most:
        print_text(f"  and {len(contacts) - most:,} more, whom --full lists")
