"""A crawl's progress and summary."""

from collections import Counter
from collections.abc import Mapping
from typing import NotRequired, TypedDict

from foafrec.crawl.summary import DocumentChange, Summary
from foafrec.dates import day
from foafrec.model.documents import Verdict
from foafrec.model.json_types import Count, DocumentProblemJson, document_problem_json, json_of
from foafrec.model.text import first_few
from foafrec.report.terminal import counted, print_note, print_notes, print_text, printable, short_url
from foafrec.settings import MB, Settings
from foafrec.store.status import DocumentStatus

_MOST_LISTED = 10
_SEE_STATUS = "and {} more. `foafrec status` lists them all."
_FULL = {
    "max_store_bytes": "The store's documents have reached its limit of",
    "max_stranger_bytes": "Strangers' documents have filled their allowance of",
}


def tally(verdicts: Mapping[Verdict, int]) -> str:
    """Such as "17 documents: 15 valid, 1 unsigned, 1 bad"."""
    parts = ", ".join(f"{verdicts[verdict]:,} {verdict}" for verdict in Verdict if verdicts.get(verdict))
    return counted(sum(verdicts.values()), "document") + (f": {parts}" if parts else "")


def print_summary(summary: Summary, settings: Settings) -> None:
    if summary.visited:
        kinds = Counter("gone" if change.verdict is Verdict.GONE else "changed" for change in summary.changes)
        counts = {
            "new": summary.new,
            "changed": kinds["changed"],
            "gone": kinds["gone"],
            "unchanged": summary.unchanged,
            "with no answer": summary.unanswered,
        }
        found = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
        visited = counted(summary.visited, "URL")
        print_text(f"Visited {visited} in {summary.seconds:.1f} s" + (f": {found}." if found else "."))
    else:
        print_text("Nothing was due. `foafrec crawl --all` refreshes everything now.")
    # New verdicts matter more than edits.
    changes = sorted(summary.changes, key=lambda change: change.before is change.verdict)
    for line in first_few(changes, _MOST_LISTED, "and {} more", _what_changed):
        print_text(f"  {printable(line)}")
    if summary.visited and summary.not_due:
        print_text(f"Not due: {summary.not_due:,}. `foafrec crawl --all` refreshes everything now.")
    all_valid = summary.verdicts.keys() <= {Verdict.VALID}
    print_text(
        f"The store has {tally(summary.verdicts)}."
        + ("" if all_valid else " `foafrec status` gives the reasons.")
    )
    if summary.strangers_left:
        print_note(
            f"The time for strangers ran out, with at least {counted(summary.strangers_left, 'URL')} left. "
            "The next crawl goes on from here; max_stranger_seconds raises the limit."
        )
    if summary.too_deep:
        print_note(f"The limit on depth, {settings.max_depth}, cut off some links. --max-depth raises it.")


def _what_changed(change: DocumentChange) -> str:
    if change.before is not change.verdict:
        return f"{short_url(change.url)}: was {change.before}, now {change.verdict}"
    return f"{short_url(change.url)}: {'withdrawn' if change.verdict is Verdict.GONE else 'edited'}"


def _does_not_count(status: DocumentStatus) -> str:
    text = f"{short_url(status.url)} does not count: {status.verdict}. {status.reason}"
    if status.stale_until and status.verdict is not Verdict.GONE:  # whose reason gives a shorter time
        text += f" Its last good copy counts until {day(status.stale_until)}."
    return text


def print_warnings(summary: Summary, settings: Settings) -> None:
    """What needs the store's owner, even when the crawl is quiet."""
    if summary.outage_is_new:
        print_note(
            "No host answered, so this machine may be offline. Check its network and any proxy. "
            "Rankings use the stored copies meanwhile, and the next crawl tries again."
        )
    print_notes(f"The seed {_does_not_count(seed)}" for seed in summary.troubled_seeds)
    troubled = [f"The recommended document {_does_not_count(x)}" for x in summary.troubled_documents]
    print_notes(first_few(troubled, _MOST_LISTED, _SEE_STATUS))
    dropped = [f"{short_url(url)}: {problem.message}" for url, problem in summary.dropped_from_seeds]
    print_notes(first_few(dropped, _MOST_LISTED, _SEE_STATUS))
    seeds = {seed.url for seed in summary.troubled_seeds}
    waiting = [
        change
        for change in summary.changes
        if change.verdict is Verdict.KEY_CHANGED
        and change.before is not change.verdict
        and change.url not in seeds
    ]
    print_notes(f"{short_url(change.url)}: {change.reason}" for change in waiting[:_MOST_LISTED])
    if waiting[_MOST_LISTED:]:
        print_note(
            f"{len(waiting):,} keys have changed. `foafrec status --verdict key-changed` lists them all."
        )
    print_notes(f"{url}: {cause}" for url, cause in summary.failed_services)
    for setting in summary.newly_full:
        print_note(
            f"{_FULL[setting]} {getattr(settings, setting) / MB:,g} MiB, so the least relevant were refused. "
            f"`foafrec status --verdict refused` lists them, and the setting {setting} raises the limit."
        )
    if summary.left:
        limit, name = "on its time", "max_crawl_seconds"
        if summary.seconds < settings.max_crawl_seconds:
            limit, name = f"of {counted(settings.max_documents, 'document')}", "--max-documents"
        print_note(
            f"Stopped at the limit {limit}, with at least {summary.left:,} left. "
            f"The next crawl goes on from here; {name} raises the limit."
        )


class DocumentChangeJson(TypedDict):
    url: str
    before: Verdict
    verdict: Verdict
    reason: str


class FailedServiceJson(TypedDict):
    url: str
    message: str


class TroubleJson(TypedDict):
    url: str
    verdict: Verdict
    reason: str


class SummaryJson(TypedDict):
    visited: Count
    """URLs requested in this run."""
    new: Count
    unchanged: Count
    not_due: Count
    """Documents that were passed without a request. 0 if nothing at all was due."""
    changes: list[DocumentChangeJson]
    """Documents that were edited, or whose verdict changed."""
    left: Count
    """URLs that the limit on documents or on time left for the next run."""
    too_deep: bool
    """Whether the limit on depth cut off a link."""
    verdicts: dict[Verdict, Count]
    """How many documents in the store have each verdict."""
    failed_services: list[FailedServiceJson]
    seconds: float
    troubled_seeds: list[TroubleJson]
    dropped_from_seeds: list[DocumentProblemJson]
    """What was left out of the seeds that are new or edited."""
    troubled_documents: NotRequired[list[TroubleJson]]
    """Documents that rankings depend on, and that have just stopped counting."""
    unanswered: NotRequired[Count]
    """If no host answered: how many URLs were tried. Otherwise 0."""
    strangers_left: NotRequired[Count]
    """Strangers' URLs that their share of the time left for the next run."""
    newly_full: NotRequired[list[str]]
    """The settings whose limits on space began to refuse documents in this run."""


def summary_json(summary: Summary) -> SummaryJson:
    return json_of(
        SummaryJson,
        summary,
        failed_services=[{"url": url, "message": cause} for url, cause in summary.failed_services],
        dropped_from_seeds=[document_problem_json(*dropped) for dropped in summary.dropped_from_seeds],
    )
