"""Whom a user might mean by a mailbox, hash, fingerprint, WebID, address or name."""

import unicodedata
from collections.abc import Callable, Mapping
from difflib import get_close_matches

from foafrec.identity.directory import Directory
from foafrec.model.facts import StoredMention
from foafrec.model.people import HASHED, Mention, as_fingerprint, identifiers_of, mention_of, usual_spelling


def identifier_typed(directory: Directory, text: str) -> str | None:
    """The mailbox or WebID that `text` spells out, if it does."""
    digits = as_fingerprint(text)
    if digits and digits in directory.facts.keys:
        return None
    mention = mention_of(HASHED + digits if digits and len(digits) == 40 else text)
    if not (mention.mailboxes or mention.hashes or mention.links):
        return None
    return usual_spelling(identifiers_of(mention)[0], directory.facts.spellings)


def candidates(directory: Directory, text: str) -> set[str]:
    """The keys and identifiers that anyone in the store connects with `text`, rightly or not."""
    text = " ".join(text.split())
    fingerprint, identifier = as_fingerprint(text), identifier_typed(directory, text)
    if fingerprint and (fingerprint in directory.facts.keys or fingerprint in directory.tables_by):
        return {directory.successor(fingerprint)}
    found = _by_identifier(directory, identifier, mention_of(text)) if identifier else set()
    if fingerprint and not found:
        named = any(fingerprint in person.fingerprints for person in directory.facts.descriptions.values())
        return {fingerprint} if named else set()
    return found if identifier else _by_name(directory, text)


def _by_identifier(directory: Directory, identifier: str, typed: Mention) -> set[str]:
    if key := directory.pin(identifier):
        return {key}
    # Whoever signed the document at an address has the last word on it, and on their own WebID in it.
    linked = set(directory.signers(typed.links))
    if owners := {key for key in linked if "#" not in identifier or identifier in directory.claims(key)}:
        return owners
    found = _described(directory, lambda person: identifier in person.identifiers, identifier)
    if typed.links:
        return found or linked or _described(directory, lambda person: typed.links[0] in person.links)
    if not typed.mailboxes:
        return found.union(directory.claimants.get(identifier, ()))
    mailbox, keys = typed.mailboxes[0].lower(), directory.facts.keys
    return found | {key for key in directory.signed_by if mailbox in map(str.lower, keys[key].mailboxes)}


def _by_name(directory: Directory, text: str) -> set[str]:
    """A name in a table, else everyone with that whole name or that word in it."""
    if found := _described(directory, lambda person: text in person.identifiers, text):
        return found
    wanted, keys = _folded(text), directory.facts.keys
    found = _described(directory, lambda person: _likeness(wanted, person.name) > 0)
    return found | {key for key in directory.signed_by if _folded(keys[key].name) == wanted}


def best_named(text: str, names: Mapping[str, str]) -> set[str]:
    """Those whose name is `text`, else those with that word in their name, else all."""
    wanted = _folded(" ".join(text.split()))
    likeness = {person: _likeness(wanted, name) for person, name in names.items()}
    best = max(likeness.values(), default=0)
    return {person for person in names if likeness[person] == best}


def is_named(text: str, name: str) -> bool:
    return _likeness(_folded(" ".join(text.split())), name) > 0


def _likeness(wanted: str, name: str) -> int:
    name = _folded(name)
    return 2 if name == wanted else wanted in name and wanted in name.split()


def _described(
    directory: Directory, matches: Callable[[StoredMention], bool], identifier: str = ""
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
    facts = directory.facts
    used = {n for x in (*facts.documents.values(), *facts.tables.values()) for n in (x.author, *x.people)}
    names = {_folded(name): name for name in sorted({facts.descriptions[number].name for number in used})}
    return [names[name] for name in get_close_matches(_folded(text), names, n=3, cutoff=0.7)]


def _folded(name: str) -> str:
    return name.casefold() if name.isascii() else unicodedata.normalize("NFKC", name).casefold()
