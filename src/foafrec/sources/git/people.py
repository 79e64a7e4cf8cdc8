"""Which of a history's names and mailboxes are one person, and which are bots."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from foafrec.model.repositories import Contributor
from foafrec.model.text import tidy

_LONGEST_NAME = 100
_BRACKETED = re.compile(r"([^<>]*)<([^<>]*)>")
_BARE_MAILBOX = re.compile(r"(?<![^\s(\[<])[^\s@<>()\[\],]+@[^\s@<>()\[\],]+")
_BOT_NAME = re.compile(
    r"\[bot\]|(?:^|[-_ ])(?:bot|robot|ci|automation|autoroll(?:er)?)$"
    r"|^(?:dependabot|renovate(?:bot)?|mergify|bors|syzbot|copybara|copilot|weblate|hosted weblate|transifex"
    r"|jenkins|zuul|buildbot|(?:github|gitlab)(?:[- ]actions?)?|gerrit code review|commit queue)$",
    re.IGNORECASE,
)
_BOT_MAILBOX = re.compile(
    r"\[bot\]@|(?:^|[-_+])(?:bot|robot)@|^(?:no-?reply|actions?)@(?:github|gitlab|anthropic|weblate)\."
    r"|\.gserviceaccount\.com$|\+copilot@"
)


class Contributors(NamedTuple):
    people: dict[int, Contributor]
    numbers: dict[str, int]
    """For each contact as the history writes it, its number in `people`. Bots and unknown names have none."""
    bots: list[str]


def split_contact(contact: str) -> tuple[str, str]:
    """The name and the mailbox, either of which may be missing. Whatever follows them is a comment."""
    if found := _BRACKETED.match(contact):
        name, mailbox = found.groups()
    elif found := _BARE_MAILBOX.search(contact):
        name, mailbox = contact[: found.start()], found[0]
    else:
        name, mailbox = contact, ""
    name = " ".join(re.sub("[<>]", " ", name).split()).strip("\"'([, ")
    return name, "".join(mailbox.split()).lower().removeprefix("mailto:")


def is_bot(name: str, mailbox: str) -> bool:
    return bool(_BOT_NAME.search(name) or _BOT_MAILBOX.search(mailbox))


def identify(
    uses: Mapping[str, int], signed: Iterable[str], mailmap: Callable[[Iterable[str]], Mapping[str, str]]
) -> Contributors:
    """Join contacts by `.mailmap` and mailbox. `uses` counts each; `signed` are authors and committers.

    A contact with no mailbox is the one person of that name. Failing that it is someone only if it has
    committed, since a trailer may hold any words.
    """
    written = {contact: split_contact(contact) for contact in uses}
    lines = {contact: f"{name} <{mailbox}>" for contact, (name, mailbox) in written.items()}
    mapped = mailmap(set(lines.values()))
    proper = {contact: split_contact(mapped[line]) for contact, line in lines.items()}
    bots = {contact for contact, parts in proper.items() if is_bot(*parts)}

    by_mailbox: dict[tuple[str, str], list[str]] = defaultdict(list)
    owners: dict[str, set[str]] = defaultdict(set)
    for contact, (name, mailbox) in proper.items():
        if mailbox and contact not in bots:
            by_mailbox[mailbox, ""].append(contact)
            owners[name.casefold()].add(mailbox)
    committed = {proper[contact][0].casefold() for contact in signed}
    for contact, (name, mailbox) in proper.items():
        if name and not mailbox and contact not in bots:
            if len(known := owners[name.casefold()]) == 1:
                by_mailbox[min(known), ""].append(contact)
            elif name.casefold() in committed and not known:
                by_mailbox["", name.casefold()].append(contact)

    people, numbers = {}, {}
    for number, ((mailbox, _), contacts) in enumerate(sorted(by_mailbox.items()), 1):
        spellings: Counter[str] = Counter()
        for contact in contacts:
            spellings[proper[contact][0]] += uses[contact]
            numbers[contact] = number
        others = {written[contact][1] for contact in contacts} - {mailbox, ""}
        people[number] = Contributor(_usual_name(spellings, mailbox), mailbox, tuple(sorted(others)))
    return Contributors(
        people, numbers, sorted({tidy(proper[contact][0], _LONGEST_NAME) for contact in bots})
    )


def _usual_name(spellings: Counter[str], mailbox: str) -> str:
    """The commonest spelling. Names get published, so one that is a mailbox loses its domain."""
    name = max(sorted(spellings), key=lambda name: (bool(name) and "@" not in name, spellings[name]))
    return tidy((name or mailbox).partition("@")[0], _LONGEST_NAME) or "someone"
