"""What one person says in their own documents, in any subject, and whom they mean."""

from collections.abc import Iterator
from contextlib import suppress

from foafrec.ask.network import SubjectNetwork
from foafrec.errors import Refused, Unreadable
from foafrec.identity.authoritative import authoritative_documents
from foafrec.identity.opinions import thing_node
from foafrec.logic import Opinion
from foafrec.model.documents import Details
from foafrec.model.facts import StoredDocument, StoredMention, StoredOpinion
from foafrec.model.keys import Key
from foafrec.store.copies import bodies


def is_favourable(opinion: Opinion) -> bool:
    return opinion.belief > 0 and not opinion.is_negative


def handles(network: SubjectNetwork, node: str) -> list[str]:
    """The node, its key, and the identifiers that are firmly vouched for as that key's."""
    people, key = network.people, network.people.key(node)
    names = [name for name in people.best_vouched_names(key) if (name, key) not in people.apart]
    return list(dict.fromkeys([node, key, *names]))


def own_documents(network: SubjectNetwork, node: str) -> list[StoredDocument]:
    """The documents that speak for someone, whether or not the viewer hears them."""
    walk, directory, key = network.walk, network.walk.directory, network.people.key(node)
    if key in directory.blocked:
        return []
    rows = [x for name in handles(network, node) for x in directory.facts.tables_by[name]]
    if (documents := walk.documents.get(key)) is None:
        found = authoritative_documents(directory, key, walk.bindings.by_key.get(key, ()), last_chance=True)
        documents = found[0] if found else []
    return list(dict.fromkeys([*documents, *rows]))


def own_opinions(network: SubjectNetwork, node: str) -> Iterator[tuple[str, StoredOpinion]]:
    """Each opinion in their documents, with the node of each person or thing that it is of."""
    facts = network.walk.directory.facts
    for document in own_documents(network, node):
        for stored in facts.opinions_in(None).in_document(document.id):
            yield from ((target, stored) for target in targets(network, stored) if target != node)


def own_details(network: SubjectNetwork, node: str) -> Details:
    """Their home pages, workplaces and acquaintances. Few questions need them, so they are parsed here."""
    from foafrec.sources.rdf.extract.author import extract_details
    from foafrec.sources.rdf.read import parse

    key, store = network.people.key(node), network.store
    if not (claims := network.walk.directory.facts.keys[key]):
        return Details()
    signer, parts = Key(key, b"", (), claims.name, tuple(claims.mailboxes)), []
    for document in own_documents(network, node):
        for url, media_type, body in bodies(store, [document.id]):
            with suppress(Refused, Unreadable):  # it was crawled under higher limits
                parts.append(
                    extract_details(parse(body, url, media_type, store.settings).triples, url, signer)
                )
    return Details(*(sum(column, ()) for column in zip(*parts, strict=True)))


def targets(network: SubjectNetwork, stored: StoredOpinion) -> list[str]:
    """The nodes that an opinion is of. A rating of a work is of its makers, if it names any."""
    if stored.about and not stored.makers:
        return [thing_node(stored.about)]
    mentions = network.walk.directory.facts.mentions
    return list(dict.fromkeys(meant(network, mentions[x]) for x in stored.makers or [stored.person or 0]))


def meant(network: SubjectNetwork, person: StoredMention) -> str:
    """The node of whomever a description means, or if the viewer never met them, their key or identifier."""
    people, key = network.people, network.walk.directory.key_of(person)
    if apart := next((x for x in person.identifiers if (x, key) in people.apart), None):
        return people.node(apart)
    given = [key] if key else person.identifiers or person.links
    return next(filter(None, map(people.find, given)), next(iter(given), ""))
