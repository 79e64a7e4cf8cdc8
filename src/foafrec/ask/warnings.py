"""What a user should know beside a ranking: who is unheard, whose key is disputed, why it is empty."""

import shlex
from typing import TYPE_CHECKING

from foafrec.ask.context import Context
from foafrec.ask.results import Rival, Rivalry, Unheard
from foafrec.identity.people import Identities
from foafrec.identity.unheard import Cause, Gap
from foafrec.model.documents import Verdict
from foafrec.store.statements import subjects_used
from foafrec.subjects import label_of

if TYPE_CHECKING:
    from foafrec.ask.inquiry import Inquiry

MOST_REMARKS = 100


def unheard(inquiry: "Inquiry", among: set[str] | None = None) -> tuple[Unheard, ...]:
    """Everyone who goes unheard, or those `among` some nodes and keys."""
    found = []
    for gap in inquiry.gaps:
        if among is not None and among.isdisjoint((gap.node, *gap.keys)):
            continue
        if not _is_ordinary(inquiry.context, gap):
            found.append(_describe(inquiry, gap))
        if len(found) == MOST_REMARKS:
            break
    return tuple(found)


def _is_ordinary(context: Context, gap: Gap) -> bool:
    """Most people's links lead to no signed document at all, which is nothing to remark on."""
    if gap.keys or gap.cause is not Cause.NO_DOCUMENT:
        return False
    found = context.verdict_at(gap.links)
    return found is None or found[0] in (Verdict.UNREADABLE, Verdict.UNSIGNED)


def _describe(inquiry: "Inquiry", gap: Gap) -> Unheard:
    context, walk = inquiry.context, inquiry.network.walk
    if gap.cause is Cause.NO_VOUCHER:
        detail = "nobody you trust in this subject vouches for their key"
    elif gap.cause is Cause.FAINT_VOUCHER:
        voucher = inquiry.person(inquiry.network.people.node(walk.bindings[gap.identifier][0].voucher))
        detail = f"they are heard no louder than {voucher.name}, who vouches for their key"
    elif gap.cause is Cause.KEY_CHANGED:
        detail = "their key has changed, and nobody has confirmed the new one"
    else:
        trouble = context.trouble_at(gap.links) or "valid, but is not at their own address"
        detail = f"their document is marked {trouble}"
    typed = shlex.quote(context.spelled(gap.identifier, gap.keys))
    remedies = tuple(f"foafrec keys pin {typed} {key}" for key in gap.keys)
    return Unheard(inquiry.person(gap.node), gap.cause, detail, remedies)


def rivalries(context: Context, people: Identities) -> tuple[Rivalry, ...]:
    return tuple(
        Rivalry(
            context.spelled(identifier, tuple(vouch.key for vouch in vouches)),
            tuple(
                Rival(context.described(x.key), people.person(people.node(x.voucher))) for x in vouches[:10]
            ),
        )
        for identifier, vouches in list(people.rivals().items())[:MOST_REMARKS]
    )


def why_empty(inquiry: "Inquiry", distrusted: int) -> str:
    name = inquiry.viewer.name
    opening = f'No experts in "{inquiry.subject.label}" for {name}'
    if distrusted:
        return (
            f"{opening}: everyone who is reached is more disbelieved than believed.\nAdd --all to list them."
        )
    documents = inquiry.network.walk.documents[inquiry.network.walk.viewer]
    if not documents:
        return f"{opening}, who has no document that counts.\nSee `foafrec status`, or try --as someone else."
    used = subjects_used(inquiry.store, [document.id for document in documents])
    used = [(uri, count) for uri, count in used if uri != inquiry.subject.uri]
    listing = ", ".join(f"{label_of(inquiry.store, uri)} ({count:,})" for uri, count in used[:6])
    if not listing:
        advice = "Add one with `foafrec recommend`, see `foafrec status`, or try --as someone else."
        return f"{opening}, who has no recommendation that counts.\n{advice}"
    advice = "Try `foafrec subjects`, or --as someone else."
    return f"{opening}, who recommends nobody in it.\n{name}'s recommendations are in {listing}. {advice}"
