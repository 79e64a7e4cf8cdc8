"""What crawls have found changed, as text or as JSON."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import TypedDict

from foafrec.ask.history import ChangeJson, Changes, ChangeSeen
from foafrec.dates import moment, timestamp
from foafrec.model.json_types import PersonJson, Timestamp, person_json
from foafrec.report.experts import distinct_names
from foafrec.report.opinions import masses
from foafrec.report.terminal import counted, print_text, print_wrapped, short_url
from foafrec.store.history import NEW

_LISTED = 100
_NAMED = 10


class ChangesJson(TypedDict):
    viewer: PersonJson
    since: Timestamp
    changes: list[ChangeJson]
    """The newest first."""


def changes_json(found: Changes) -> ChangesJson:
    return {"viewer": person_json(found.viewer), "since": timestamp(found.since), "changes": found.records()}


def print_changes(found: Changes, *, full: bool = False) -> None:
    scope = f"since {moment(found.since)}, among the people whom {found.viewer.name} can reach"
    if not found.changes:
        print_wrapped(f"No crawl has found such a change {scope}.")
        return
    print_wrapped(f"Changes {scope}")
    names = distinct_names(person for x in found.changes for person in (x.author, x.person) if person)
    lines = [
        (when, line)
        for when, changes in groupby(found.changes, lambda x: moment(x.at))
        for line in _lines(list(changes), names, full)
    ]
    for when, group in groupby(lines if full else lines[:_LISTED], lambda pair: pair[0]):
        print_text(f"\n{when}")
        for _, line in group:
            print_wrapped(line, "  ", "    ")
    if not full and len(lines) > _LISTED:
        print_text("\nThere are more. --full lists them all.")


def _lines(changes: Sequence[ChangeSeen], names: Mapping[str, str], full: bool) -> Iterator[str]:
    """New documents share one line, since a first crawl finds nothing else."""
    yield from (_in_words(change, names) for change in changes if change.state != NEW)
    if new := [names[change.author.id] for change in changes if change.state == NEW]:
        authors = sorted(set(new))
        shown = authors if full else authors[:_NAMED]
        more = f" and {len(authors) - len(shown):,} more" if len(authors) > len(shown) else ""
        yield f"{counted(len(new), 'new document')}, by {', '.join(shown)}{more}"


def _in_words(change: ChangeSeen, names: Mapping[str, str]) -> str:
    author = names[change.author.id]
    if not (change.person and change.subject):
        state = change.state.removeprefix("key-")
        return f"{author}'s {change.kind}: {state}, at {short_url(change.url)}. {change.reason}"
    what = f"{'referral' if change.referral else 'opinion'} of {change.about or names[change.person.id]}"
    verb = "withdrew" if change.kind == "withdrawn" else change.kind
    now = f": {masses(change.opinion)}" if change.opinion else ""
    was = f" (was {masses(change.previous)})" if change.previous and change.previous != change.opinion else ""
    comment = f'. "{change.comment}"' if change.comment else ""
    return f"{author} {verb} their {what} in {change.subject.label}{now}{was}{comment}"
