"""A table of the user's own opinions, for `recommend --from`."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from foafrec.errors import InvalidValue, Unreadable
from foafrec.logic import Opinion
from foafrec.model.subjects import ANY_SUBJECT
from foafrec.publish.requests import USUAL_REFERRAL, OpinionRequest, nothing_recorded
from foafrec.publish.statements import Evidence
from foafrec.settings import Settings
from foafrec.sources.tables.cells import (
    NO_SUBJECT,
    OPINION_COLUMNS,
    RatingScale,
    is_referral,
    opinion_in,
    subjects_in,
)
from foafrec.sources.tables.ratings import COLUMNS
from foafrec.sources.tables.reader import Row, read_table
from foafrec.web import fetch

_COLUMNS = {
    **COLUMNS,
    "rated": (*COLUMNS["rated"], "member", "url", "document", "email", "mailbox", "name"),
    "name": (),
    "fingerprint": ("key",),
}


def read_requests(
    source: str | Path,
    settings: Settings,
    *,
    subject: str | None = None,
    opinion: Opinion | Evidence | None = None,
    comment: str = "",
    referral: bool = False,
    scale: tuple[float, float] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8-sig",
) -> list[OpinionRequest]:
    """A request for each row and subject. The options up to `referral` fill empty cells."""
    body = fetch(str(source), settings, max_bytes=settings.max_document_bytes).body
    rating_scale = RatingScale(*scale) if scale else None

    def requests_in(row: Row) -> Iterator[OpinionRequest]:
        cells = row.cells
        refers = is_referral(cells["referral"]) if cells["referral"] else referral
        rated = any(cells[column] for column in OPINION_COLUMNS)
        given = opinion or (USUAL_REFERRAL if refers else None)
        said = given if given and not rated else opinion_in(cells, rating_scale)
        usual = subject or (ANY_SUBJECT if refers else "")
        subjects = subjects_in(cells["subject"]) if cells["subject"] else [usual]
        if not cells["rated"]:
            raise InvalidValue("the person is missing")
        if not any(subjects):
            raise InvalidValue(NO_SUBJECT)
        for each in subjects:
            yield OpinionRequest(
                each,
                said,
                cells["rated"],
                name=cells["name"],
                fingerprint=cells["fingerprint"] or None,
                comment=cells["comment"] or comment,
                referral=refers,
                place=f"line {row.line}",
            )

    requests: list[OpinionRequest] = []
    faults, raters = [], set()
    try:
        table = read_table(
            body, _COLUMNS, required=("rated",), order=("rated",), headings=columns, encoding=encoding
        )
        for row in table.rows:
            raters.add(row.cells["rater"].casefold())
            try:
                requests += requests_in(row)
            except InvalidValue as error:
                faults.append(f"line {row.line}: {str(error).removesuffix('.')}")
    except Unreadable as error:
        raise Unreadable(f"Nothing was recorded from {source}: {error}.") from None
    faults += [problem.message for problem in table.problems]
    if len(raters - {""}) > 1:
        faults = [f"{source} has several raters, and you would sign for them all. Use `foafrec import`"]
    if faults or not requests:
        raise Unreadable(nothing_recorded([f"{fault}." for fault in faults or [f"{source} has no rows"]]))
    return requests
