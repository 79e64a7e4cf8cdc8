"""Warnings that go with a ranking: who is unheard, whose key is disputed, why it is empty."""

import shlex

from foafrec.ask.context import Context
from foafrec.ask.folders import FolderContext
from foafrec.ask.network import SubjectNetwork
from foafrec.ask.results import Rival, Rivalry, Unheard
from foafrec.dates import day
from foafrec.identity.unheard import Cause, Diagnosis
from foafrec.model.documents import Verdict
from foafrec.store.statements import subjects_used
from foafrec.subjects import label_of

MOST_WARNINGS = 100


def unheard(network: SubjectNetwork, among: set[str] | None = None) -> tuple[Unheard, ...]:
    """Everyone who goes unheard, or those `among` some nodes and keys."""
    found = []
    for diagnosis in network.diagnoses:
        if among is not None and among.isdisjoint((diagnosis.node, *diagnosis.keys)):
            continue
        if not _is_ordinary(network.context, diagnosis):
            found.append(_describe(network, diagnosis))
        if len(found) == MOST_WARNINGS:
            break
    return tuple(found)


def _is_ordinary(context: Context, diagnosis: Diagnosis) -> bool:
    """Most people's links lead to no signed document at all, which is not worth a warning."""
    if diagnosis.keys or diagnosis.cause is not Cause.NO_DOCUMENT:
        return False
    found = context.status_at(diagnosis.links)
    return found is None or found.verdict in (Verdict.UNREADABLE, Verdict.UNSIGNED)


def _describe(network: SubjectNetwork, diagnosis: Diagnosis) -> Unheard:
    context, walk = network.context, network.walk
    old_copy_counts = diagnosis.cause is Cause.KEY_CHANGED and bool(
        walk.documents[network.people.key(diagnosis.node)]
    )
    if old_copy_counts:
        detail = "their key has changed, and the old copy counts until the new key is confirmed"
    elif diagnosis.cause is Cause.NO_VOUCHER:
        detail = "nobody you trust in this subject vouches for their key"
    elif diagnosis.cause is Cause.FAINT_VOUCHER:
        voucher = network.person(
            network.people.node(walk.bindings.by_identifier[diagnosis.identifier][0].voucher)
        )
        detail = f"they are heard no louder than {voucher.name}, who vouches for their key"
    elif diagnosis.cause is Cause.KEY_CHANGED:
        detail = "their key has changed, and nobody has confirmed the new one"
    else:
        trouble = context.trouble_at(diagnosis.links)
        detail = (
            f"their document is marked {trouble}" if trouble else "their URL serves no document of their own"
        )
    typed = shlex.quote(context.as_typed(diagnosis.identifier, diagnosis.keys))
    remedies = tuple(f"foafrec keys pin {typed} {key}" for key in diagnosis.keys)
    return Unheard(network.person(diagnosis.node), diagnosis.cause, detail, remedies, old_copy_counts)


def rivalries(network: SubjectNetwork) -> tuple[Rivalry, ...]:
    context, people = network.context, network.people
    return tuple(
        Rivalry(
            context.as_typed(identifier, tuple(binding.key for binding in bindings)),
            tuple(
                Rival(context.described(x.key), people.person(people.node(x.voucher))) for x in bindings[:10]
            ),
        )
        for identifier, bindings in list(people.rivals().items())[:MOST_WARNINGS]
    )


def why_empty(network: SubjectNetwork, distrusted: int) -> str:
    name = network.viewer.name
    opening = f'No experts in "{network.subject.label}" for {name}'
    if network.context.since is not None:
        return f"{opening}, by the opinions since {day(network.context.since)}.\nTry an earlier date."
    if distrusted:
        return (
            f"{opening}: everyone who is reached is more disbelieved than believed.\nAdd --all to list them."
        )
    if isinstance(network.context, FolderContext):
        return (
            f"{opening}, who is the only person that its commits speak for. Try a parent folder, or no --as."
        )
    documents = network.walk.documents[network.walk.viewer]
    if not documents:
        return f"{opening}, who has no document that counts.\nSee `foafrec status`, or try --as someone else."
    used = subjects_used(network.store, [document.id for document in documents])
    used = [(uri, count) for uri, count in used if uri != network.subject.uri]
    listing = ", ".join(f"{label_of(network.store, uri)} ({count:,})" for uri, count in used[:6])
    if not listing:
        advice = "Add one with `foafrec recommend`, see `foafrec status`, or try --as someone else."
        return f"{opening}, who has no recommendation that counts.\n{advice}"
    advice = "Try `foafrec subjects`, or --as someone else."
    return f"{opening}, who recommends nobody in it.\n{name}'s recommendations are in {listing}. {advice}"
