"""Who and what has a page in a directory, and at which path. Whoever has no page is never named."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from hashlib import sha256
from itertools import product
from typing import NamedTuple

from foafrec.ask import Inquiry
from foafrec.ask.context import Context
from foafrec.ask.inquiry import believed
from foafrec.ask.joined_profiles import JoinedProfiles
from foafrec.ask.results import Expert
from foafrec.ask.viewers import choose_viewer
from foafrec.errors import NotFound
from foafrec.identity.opinions import is_thing
from foafrec.model.documents import SourceKind
from foafrec.model.people import Person, as_fingerprint
from foafrec.report.page.redaction import Redactor, import_kind, publishable, traces_of
from foafrec.store.tables import imported_tables

MAX_NAME = 120


class Listing(NamedTuple):
    """One subject, and those who have a place in it. Their ranks leave no gaps."""

    inquiry: Inquiry
    key: str
    """The name of its page, and of its section on a person's page."""
    label: str
    experts: list[Expert]


class Roster:
    """`has_page` says whether the last run wrote a page at some path."""

    def __init__(
        self,
        context: Context,
        viewer: str | None,
        exclude: Iterable[str],
        include_distrusted: bool,
        has_page: Callable[[str], bool],
    ) -> None:
        views = _views(context, viewer)
        inquiries = list(views)
        self.profiles: dict[str, JoinedProfiles] = {}
        """Where to look up each person's connections."""
        self.people: dict[str, Person] = {}
        """The person behind each node of any subject."""
        self._aliases: dict[str, dict[str, None]] = defaultdict(dict)
        for inquiry, profiles in views.items():
            self._meet(profiles, inquiry)
        excluded, traces = self._excluded(context, list(dict.fromkeys(views.values())), exclude)

        rankings = [inquiry.evaluation.ranking() for inquiry in inquiries]
        shown = rankings if include_distrusted else list(map(believed, rankings))
        ranked, placed = (self._ids(str(x.person) for rows in y for x in rows) for y in (rankings, shown))
        heard = self._ids(x.people.node(author) for x in inquiries for author in x.walk.trust)
        listed = {x for x in (placed | (heard - ranked)) - excluded if not import_kind(x)}
        self.paths = _paths({x: list(self._aliases[x]) for x in sorted(listed)}, has_page)
        """By person's ID."""

        named = {node for node, x in self.people.items() if x.id in listed or import_kind(node)}
        unnamed = (self.people.keys() - named).union(*(_things_of(x, named) for x in inquiries))
        self.redactor = Redactor(context.store, private=False, unnamed=unnamed, traces=traces)
        names = self.redactor.names(x._replace(name=_short(x.name)) for x in map(self.people.get, named) if x)
        self.names = {node: names[self.people[node].id] for node in named}

        self.listings: list[Listing] = []
        labels: Counter[str] = Counter()
        seen = set()
        for inquiry, results in zip(inquiries, shown, strict=True):
            label = _short(self.redactor.subject(inquiry.subject).label)
            rows = tuple(x for x in results if x.person in named)
            if rows and (label, rows) not in seen:  # as with two URIs for one subject
                seen.add((label, rows))
                labels[label] += 1
                label += f" ({labels[label]})" if labels[label] > 1 else ""
                experts = [Expert(n, inquiry.person(x.person), x) for n, x in enumerate(rows, 1)]
                self.listings.append(Listing(inquiry, _digest(inquiry.subject.uri), label, experts))

    def links(self, root: str) -> dict[str, str]:
        """Each node's page, from a page that has `root` as its way to the top folder."""
        return {node: root + self.paths[x.id] for node, x in self.people.items() if x.id in self.paths}

    def _ids(self, nodes: Iterable[str]) -> set[str]:
        return {self.people[node].id for node in nodes if node in self.people}

    def _meet(self, profiles: JoinedProfiles, inquiry: Inquiry) -> None:
        """Note each person's other IDs: their mailboxes and WebIDs, and then their keys, the oldest last."""
        people, directory = inquiry.people, inquiry.walk.directory
        changes = {(x.old, x.new) for x in directory.facts.key_changes}
        changes.update((old, x.new) for old, x in directory.facts.successions.items())
        before: dict[str, list[str]] = defaultdict(list)
        for old, new in sorted(changes):
            before[new] += [] if directory.is_refused(old, new) else [old]
        inquiry.load_names(inquiry.graph)
        for node in inquiry.graph:
            if is_thing(node):
                continue
            if node not in self.people:
                person = profiles.person(node)
                self.people[node] = self.people.setdefault(person.id, person)
                self.profiles.setdefault(person.id, profiles)
            keys = [people.key(node)]
            for key in keys:
                keys += [old for old in before.get(key, ()) if old not in keys]
            aliases = [*people.best_vouched_names(keys[0]), node, *keys]
            self._aliases[self.people[node].id] |= dict.fromkeys(aliases)

    def _excluded(
        self, context: Context, views: Sequence[JoinedProfiles], texts: Iterable[str]
    ) -> tuple[set[str], re.Pattern[str] | None]:
        """The IDs of these people, under any of their keys and mailboxes, and how to find them in a text."""
        found = set()
        for text, profiles in product(texts, views):
            # The first view knows everyone in the store, so it tells a mistyped or ambiguous name.
            with nullcontext() if profiles is views[0] else suppress(NotFound):
                found.add(profiles.find(text))
        aliases = found.union(*(self._aliases.get(x, ()) for x in found))
        excluded = found | {x for x, own in self._aliases.items() if not aliases.isdisjoint(own)}
        aliases.update(*(self._aliases.get(x, ()) for x in excluded))
        aliases.update(*map(context.directory.claims, excluded))
        described = [self.profiles.get(x, views[0]).of(x) for x in excluded]
        urls = [url for x in described for url in (x.person.url, x.homepage)]
        return excluded, traces_of([x.person.name for x in described], [*aliases, *urls]) if found else None


def _views(context: Context, viewer: str | None) -> dict[Inquiry, JoinedProfiles]:
    """Each subject as `experts` would ask it. With no `viewer`, that may be as the table which it is from."""
    if not viewer and context.facts.seeds:
        context.viewer(None)  # if the seed stops counting, yesterday's pages must stay
    tables = [] if viewer else [SourceKind.TABLE.url(x.name) for x in imported_tables(context.store)]
    found: dict[str, tuple[Inquiry, JoinedProfiles]] = {}
    with suppress(NotFound) if tables else nullcontext():
        profiles = JoinedProfiles(context, viewer)
        found = {x.subject.uri: (x, profiles) for x in profiles.inquiries()}
        tables = [table for table in tables if table != profiles.viewer.id]
    for table in tables:
        profiles = JoinedProfiles(context, table)
        for inquiry in profiles.inquiries():
            with suppress(NotFound):
                if choose_viewer(context, inquiry.subject.uri, None).author == table:
                    found[inquiry.subject.uri] = inquiry, profiles
    if tables and not found:
        context.viewer(None)  # which says to choose someone
    return dict(found.values())


def _things_of(inquiry: Inquiry, named: set[str]) -> set[str]:
    """The rated recommendations whose author or expert is unnamed. Their IRIs could give that person away."""
    return {
        node
        for node, author in inquiry.walk.endorsements.authors.items()
        if not named.issuperset([inquiry.people.node(author), *inquiry.graph.succ.get(node, ())])
    }


def _paths(aliases: Mapping[str, list[str]], has_page: Callable[[str], bool]) -> dict[str, str]:
    """A person keeps the page that they have under any ID. A new one is named after their oldest key."""

    def path(alias: str) -> str:
        return f"people/{_digest(alias)}.html"

    paths, taken = {}, set(aliases)
    for person, others in aliases.items():
        free = [x for x in reversed(others) if x == person or x not in taken] or [person]
        kept = next((x for x in (person, *free) if has_page(path(x))), None)
        taken.add(alias := kept or next((x for x in free if as_fingerprint(x)), person))
        paths[person] = path(alias)
    return paths


def _digest(text: str) -> str:
    """A name that is valid on any file system, and from which `text` cannot be read."""
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def _short(name: str) -> str:
    name = publishable(name)  # first, since half a mailbox would not be recognised
    return name if len(name) <= MAX_NAME else f"{name[: MAX_NAME - 20]}…{name[-19:]}"
