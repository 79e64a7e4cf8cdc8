"""The verdict on one document."""

from typing import TYPE_CHECKING, TypedDict

import click

from foafrec.dates import day
from foafrec.model.crawl import UNREAD
from foafrec.model.documents import Verdict
from foafrec.model.json_types import (
    Count,
    DocumentProblemJson,
    Fingerprint,
    Timestamp,
    document_problem_json,
    json_of,
)
from foafrec.report.status import verdict_in_colour
from foafrec.report.terminal import counted, print_text, printable, short_url, user_id

if TYPE_CHECKING:
    from foafrec.crawl import Verification


def print_verification(found: "Verification") -> None:
    click.echo(f"{printable(short_url(found.url))}: {verdict_in_colour(found.verdict, counts=found.counts)}")
    lines = [found.reason] if found.reason else []
    if key := found.key:
        if found.counts and found.signed_at is not None:
            lines.append(f"Signed on {day(found.signed_at)} by key {key.fingerprint}")
        else:
            lines.append(f"It names key {key.fingerprint}")
        if claims := user_id(key.name, key.mailboxes):
            lines.append(f"The key calls its holder {claims}")
    opinions = len(found.content.recommendations)
    if found.verdict not in UNREAD or found.people:
        holds = f"{counted(found.people, 'person', 'people')} and {counted(opinions, 'recommendation')}"
        lines.append(holds + ("" if found.counts or not opinions else ", which would not count"))
    lines += [problem.message for problem in found.content.problems]
    for line in lines:
        print_text(f"  {printable(line)}")


class VerificationJson(TypedDict):
    url: str
    """After redirects."""
    verdict: Verdict
    reason: str
    counts: bool
    """Unless this is true, the other fields are only claims."""
    fingerprint: Fingerprint | None
    """The primary key's fingerprint, if the key was found."""
    mailboxes: list[str]
    """As the key's user IDs claim them."""
    signed_at: Timestamp | None
    people: Count
    recommendations: Count
    problems: list[DocumentProblemJson]
    """What was dropped, while the rest was kept."""


def verification_json(found: "Verification") -> VerificationJson:
    return json_of(
        VerificationJson,
        found,
        fingerprint=found.key.fingerprint if found.key else None,
        mailboxes=list(found.key.mailboxes) if found.key else [],
        recommendations=len(found.content.recommendations),
        problems=[document_problem_json(found.url, problem) for problem in found.content.problems],
    )
