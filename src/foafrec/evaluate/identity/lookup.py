"""Whom a user might mean by a mailbox, hash, fingerprint, WebID, address or name."""

import unicodedata
from collections.abc import Callable
from difflib import get_close_matches

from foafrec.evaluate.identity.directory import Directory
from foafrec.model.facts import Description
from foafrec.model.people import HASHED, as_fingerprint, identifiers_of, mention_of


def identifier_typed(directory: Directory, text: str) -> str | None:
    """The mailbox or WebID that `text` spells out, if it does."""
    digits = as_fingerprint(text)
    if digits and digits in directory.facts.keys:
        return None
    mention = mention_of(HASHED + digits if digits and len(digits) == 40 else text)
    if not (mention.mailboxes or mention.hashes or mention.links):
        return None
    identifier = identifiers_of(mention)[0]
    digest = identifier.removeprefix(HASHED)
    return HASHED + directory.facts.spellings[digest] if digest in directory.facts.spellings else identifier


def candidates(directory: Directory, text: str) -> set[str]:
    """The keys and identifiers that anyone in the store connects with `text`, rightly or not."""
    text = " ".join(text.split())
    fingerprint, identifier = as_fingerprint(text), identifier_typed(directory, text)
    if fingerprint:
        named = any(fingerprint in person.fingerprints for person in directory.facts.descriptions.values())
        if named or fingerprint in directory.facts.keys or fingerprint in directory.tables_by:
            return {directory.successor(fingerprint)}
    if identifier is None:
        return _by_name(directory, text)
    if identifier in directory.pinned:
        return {directory.successor(directory.pinned[identifier])}
    found = _described(directory, lambda person: identifier in person.identifiers, identifier)
    typed = mention_of(text)
    if typed.links:
        linked = set(directory.signers(typed.links))
        return found or linked or _described(directory, lambda person: typed.links[0] in person.links)
    if not typed.mailboxes:
        return found.union(directory.claimants.get(identifier, ()))
    mailbox, keys = typed.mailboxes[0].lower(), directory.facts.keys
    return found | {key for key in directory.signed_by if mailbox in map(str.lower, keys[key].mailboxes)}


def _by_name(directory: Directory, text: str) -> set[str]:
    """A name in a table, else a whole name, else one word of a name."""
    wanted, keys = _folded(text), directory.facts.keys
    if found := _described(directory, lambda person: text in person.identifiers, text):
        return found
    found = _described(directory, lambda person: _folded(person.name) == wanted)
    found |= {key for key in directory.signed_by if _folded(keys[key].name) == wanted}
    return found or _described(directory, lambda person: wanted in _folded(person.name).split())


def _described(
    directory: Directory, matches: Callable[[Description], bool], identifier: str = ""
) -> set[str]:
    """The key, or failing that an identifier, of each matching description that is still in use."""
    facts = directory.facts
    numbers = {number for number, person in facts.descriptions.items() if matches(person)}
    found: set[str] = set()
    used: set[int] = set()
    for document in (*facts.documents.values(), *facts.tables.values()) if numbers else ():
        if document.author in numbers:
            found.add(document.signer)
        used |= numbers.intersection(document.people)
    for person in map(facts.descriptions.__getitem__, used):
        handles = (directory.key_of(person), identifier, *person.identifiers, *person.links)
        found.update(list(filter(None, handles))[:1])
    return found


def near_names(directory: Directory, text: str) -> list[str]:
    names = {_folded(person.name): person.name for person in directory.facts.descriptions.values()}
    return [names[name] for name in get_close_matches(_folded(text), names, n=3, cutoff=0.7)]


def _folded(name: str) -> str:
    return name.casefold() if name.isascii() else unicodedata.normalize("NFKC", name).casefold()
