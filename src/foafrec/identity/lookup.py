"""Whom a user might mean by a mailbox, hash, fingerprint, WebID, URL or name."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches

from foafrec.identity.directory import Directory
from foafrec.model.people import HASHED, Mention, as_fingerprint, identifiers_of, mention_of


def identifier_typed(directory: Directory, text: str) -> str | None:
    """The mailbox or WebID that `text` spells out, if it does."""
    digits = as_fingerprint(text)
    if digits and directory.facts.keys[digits]:
        return None
    mention = mention_of(HASHED + digits if digits and len(digits) == 40 else text)
    if not (mention.mailboxes or mention.hashes or mention.links):
        return None
    return directory.spelled(identifiers_of(mention)[0])


def candidates(directory: Directory, text: str) -> set[str]:
    """The keys and identifiers that anyone in the store connects with `text`, rightly or not."""
    text, facts = " ".join(text.encode(errors="replace").decode().split()), directory.facts
    fingerprint, identifier = as_fingerprint(text), identifier_typed(directory, text)
    if fingerprint and (facts.keys[fingerprint] or facts.tables_by[fingerprint]):
        return {directory.successor(fingerprint)}
    found = _by_identifier(directory, identifier, mention_of(text)) if identifier else set()
    if fingerprint and not found:
        return {fingerprint} if facts.mentions_with[fingerprint] else set()
    return found if identifier else _known_as(directory, text, set()) or _by_name(directory, text)


def _by_identifier(directory: Directory, identifier: str, typed: Mention) -> set[str]:
    if key := directory.pin(identifier):
        return {key}
    # Whoever signed the document at a URL has the last word on it, and on their own WebID in it.
    linked = set(directory.signers(typed.links))
    if owners := {key for key in linked if "#" not in identifier or identifier in directory.claims(key)}:
        return owners
    found = _known_as(directory, identifier, set(directory.claimants(identifier)))
    if found or linked or not typed.links:
        return found or linked
    return _meant_by(directory, directory.facts.mentions_with[typed.links[0]])


def _known_as(directory: Directory, identifier: str, claimants: set[str]) -> set[str]:
    """Whom the mentions with this identifier mean, besides the keys that claim it."""
    facts = directory.facts
    facts.mentions.load(numbers := facts.mentions_with[identifier])
    found = claimants | ({identifier} if facts.tables_by[identifier] else set())
    others = [
        number
        for number in numbers
        if identifier in facts.mentions[number].identifiers
        and not (found and directory.key_of(facts.mentions[number]) in (None, *found))
    ]
    return found | _meant_by(directory, others, identifier)


def _by_name(directory: Directory, text: str) -> set[str]:
    """Everyone with that whole name, or that word in it."""
    wanted, facts = _folded(text), directory.facts
    found = _meant_by(directory, [number for number, name in facts.names(wanted) if _likeness(wanted, name)])
    keys = (key for key, name in facts.key_names(wanted) if _folded(name) == wanted)
    return found.union(filter(directory.signed_by, keys))


def _meant_by(directory: Directory, numbers: Collection[int], identifier: str = "") -> set[str]:
    """The key, or failing that an identifier, of each of these mentions that is still in use."""
    found: set[str] = set()
    for number, signer in _uses(directory, numbers):
        person = directory.facts.mentions[number]
        handles = (signer or directory.key_of(person), identifier, *person.identifiers, *person.links)
        found.update(list(filter(None, handles))[:1])
    return found


def _uses(directory: Directory, numbers: Collection[int]) -> set[tuple[int, str]]:
    """Those of the mentions that are in a document that counts, each with the signer if it is the author."""
    uses = list(directory.facts.documents_mentioning(numbers)) if numbers else []
    directory.facts.documents.load(document for _, document in uses)
    return {
        (number, document.signer if document.author == number else "")
        for number, which in uses
        if (document := directory.document(which))
    }


def given_name(directory: Directory, handle: str) -> str:
    """A name that somebody gives to an identifier or fingerprint."""
    mentions = directory.facts.mentions
    if tables := directory.facts.tables_by[handle]:
        return mentions[tables[0].author].name
    named = [
        number
        for number in directory.facts.mentions_with[handle]
        if mentions[number].name and handle in (*mentions[number].identifiers, *mentions[number].fingerprints)
    ]
    # A private opinion may be all that has given this name.
    shown = named if directory.decisions.include_private else [x for x, _ in _uses(directory, named)]
    return min((mentions[number].name for number in shown), default="")


def near_names(directory: Directory, text: str) -> list[str]:
    """The few names that are most like `text`, whole or in one word. A mailbox goes by its local part."""
    wanted, names = _folded(text.partition("@")[0]).replace(".", " "), dict(directory.facts.names())
    by_part: dict[str, list[int]] = defaultdict(list)
    for number, name in names.items():
        for part in {_folded(name), *_folded(name).split()}:
            by_part[part].append(number)
    close = [number for part in _closest(wanted, by_part, 20) for number in by_part[part]]
    used = {number for number, _ in _uses(directory, close)}
    return list(dict.fromkeys(names[number] for number in close if number in used))[:3]


def closest(text: str, names: Iterable[str]) -> list[str]:
    """The few names that are spelled most like `text`."""
    by_folded = {_folded(name): name for name in sorted(names)}
    return [by_folded[name] for name in _closest(_folded(text), by_folded)]


def _closest(wanted: str, names: Iterable[str], most: int = 3) -> list[str]:
    return get_close_matches(wanted, names, n=most, cutoff=0.7)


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


def _folded(name: str) -> str:
    return name.casefold() if name.isascii() else unicodedata.normalize("NFKC", name).casefold()
