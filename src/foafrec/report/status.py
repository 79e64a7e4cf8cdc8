"""Each document's verdict, and what was dropped."""

from collections import Counter
from typing import TypedDict

import click

from foafrec.crawl.statuses import DocumentJson, Status
from foafrec.dates import day
from foafrec.model.crawl import UNREAD
from foafrec.model.documents import Verdict
from foafrec.model.json_types import DocumentProblemJson, document_problem_json
from foafrec.report.crawl import tally
from foafrec.report.terminal import counted, print_note, print_text, printable, short_url
from foafrec.store.status import DocumentStatus

_HARMLESS = (Verdict.UNSIGNED, Verdict.WEAK, Verdict.NO_KEY, *UNREAD)
_ORDER = {verdict: position for position, verdict in enumerate(Verdict)}


def verdict_in_colour(verdict: Verdict, *, counts: bool, width: int = 0) -> str:
    colour = "green" if counts else "yellow" if verdict in _HARMLESS else "red"
    return click.style(verdict.ljust(width), fg=colour)


def print_status(status: Status, *, filtered: bool) -> None:
    """Plain lines, since laying out a table of 100,000 rows would take minutes. Trouble comes last."""
    if not status.documents and not status.problems:
        advice = "Try `foafrec crawl SEED`. `foafrec import --list` lists repositories and tables."
        print_note("No document matches." if filtered else f"No document has been visited. {advice}")
        return
    verdicts = Counter(each.verdict for each in status.documents)
    width = max(map(len, ["Verdict", *verdicts]))
    lines = [click.style(f"{'Verdict':{width}}  People  Opinions  Document", bold=True)]
    for each in sorted(status.documents, key=lambda each: _ORDER[each.verdict]):
        counts = f"{each.people:6,}  {each.recommendations:8,}" if each.people or each.recommendations else ""
        verdict = verdict_in_colour(each.verdict, counts=each.counts, width=width)
        lines.append(f"{verdict}  {counts:16}  {printable(short_url(each.url))}")
        if notes := _notes(each, status):
            lines.append(" " * (width + 22) + click.style(printable(notes), dim=True))
    if status.problems:
        lines += ["", click.style("Dropped", bold=True)]
        lines += [printable(f"{short_url(url)}: {problem.message}") for url, problem in status.problems]
    click.echo("\n".join(lines))
    dropped = f" {counted(len(status.problems), 'item')} dropped." if status.problems else ""
    print_text(f"\n{tally(verdicts)}.{dropped}")
    if status.unfinished:
        print_note("A limit stopped the last crawl. `foafrec crawl` goes on from there.")


def _notes(document: DocumentStatus, status: Status) -> str:
    notes = [document.reason]
    if document.stale_until and document.verdict is not Verdict.GONE:  # whose reason gives a shorter time
        notes.append(f"The last good copy is stale, and counts until {day(document.stale_until)}.")
    if document.url in status.unreached:
        notes.append("No seed leads to it, so it is not refreshed.")
    return " ".join(filter(None, notes))


class RedirectJson(TypedDict):
    url: str
    target: str


class StatusJson(TypedDict):
    documents: list[DocumentJson]
    problems: list[DocumentProblemJson]
    """What was dropped, while the rest was kept."""
    redirects: list[RedirectJson]
    unfinished: bool
    """Whether a limit stopped the last crawl."""


def status_json(status: Status) -> StatusJson:
    return {
        "documents": status.records(),
        "problems": [document_problem_json(url, problem) for url, problem in status.problems],
        "redirects": [{"url": url, "target": target} for url, target in status.redirects],
        "unfinished": status.unfinished,
    }
