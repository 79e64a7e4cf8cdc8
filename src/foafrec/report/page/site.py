"""The whole directory as static pages: an index, a page for each subject and person, and a search index."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from unicodedata import combining, normalize

from markupsafe import Markup

from foafrec.ask.context import Context
from foafrec.ask.results import Expert
from foafrec.report.page import layout
from foafrec.report.page.answer import answer, answer_for
from foafrec.report.page.folder import SiteChanges, is_own, signature, update_folder
from foafrec.report.page.network import sketch
from foafrec.report.page.reasons import fitted, is_unsigned
from foafrec.report.page.rebuilding import unless_unchanged
from foafrec.report.page.redaction import publishable
from foafrec.report.page.rendering import macros, render
from foafrec.report.page.roster import Listing, Roster
from foafrec.report.page.triangle import MAX_DOTS
from foafrec.report.terminal import printable
from foafrec.store import Store
from foafrec.store.outage import offline_since
from foafrec.store.public import reading_view

# A list goes on to another page at this size. The rest of a page is bounded, so it stays under 300 KB.
LIST_BYTES = 130_000
RESULT_BYTES = 6_000, 60_000
"""The least and the most room for the reasons behind one result."""
PEOPLE_IN_A_RANKING, SUBJECTS_IN_THE_INDEX, PEOPLE_IN_THE_ALPHABET = 100, 60, 600
_SECTION = re.compile(r'<section class="card result" id="s(\w+)"')

Page = tuple[str, str]
"""A path within the folder, and its text."""


def write_site(
    store: Store,
    folder: str | Path,
    *,
    viewer: str | None = None,
    exclude: str | Sequence[str] = (),
    include_distrusted: bool = False,
    title: str = "Directory of experts",
) -> SiteChanges:
    """Bring the directory in `folder` up to date. It never draws on private opinions."""
    folder, exclude = Path(folder).expanduser(), [exclude] if isinstance(exclude, str) else list(exclude)

    def build() -> SiteChanges:
        context = Context.of(store, private=False)
        roster = Roster(context, viewer, exclude, include_distrusted, partial(is_own, folder))
        return update_folder(folder, _Site(store, roster, title, include_distrusted).pages())

    with reading_view(store, private=False):
        return unless_unchanged(store, folder, [viewer, *exclude], (include_distrusted, title), build)


class _Site:
    def __init__(self, store: Store, roster: Roster, title: str, include_distrusted: bool) -> None:
        self._store, self._roster = store, roster
        self._parts, self._links = macros("parts.html"), {root: roster.links(root) for root in ("", "../")}
        self._everywhere = {"title": title, "method": store.settings.method}
        self._include_distrusted = include_distrusted
        self._listings = sorted(roster.listings, key=lambda x: (_alphabetical(x.label), x.key))
        self._places: dict[str, dict[str, tuple[Listing, Expert]]] = defaultdict(dict)
        """For each person, their place in each subject, the best first."""
        everyone = ((listing, expert) for listing in self._listings for expert in listing.experts)
        for listing, expert in sorted(everyone, key=lambda x: -x[1].opinion.expectation):
            self._places[roster.people[expert.person.id].id].setdefault(listing.key, (listing, expert))
        self._sections: dict[tuple[str, str], str] = {}
        """The URL of each person's reasons in each subject, once their pages are made."""
        self._unsigned: set[str] = set()
        """The subjects in which an imported opinion counts, as found while explaining people."""

    def pages(self) -> Iterator[Page]:
        """The index comes last, so that it never leads to a page that is not yet written."""
        for person, path in self._roster.paths.items():
            yield from self._person(person, path)
        for listing in self._listings:
            yield from self._subject(listing)
        yield from self._lists_of_names()
        yield from self._index()

    def _person(self, person: str, path: str) -> Iterator[Page]:
        roster, places = self._roster, list(self._places[person].values())
        room = min(max(LIST_BYTES // (len(places) or 1), RESULT_BYTES[0]), RESULT_BYTES[1])
        rows = []
        for listing, expert in places:
            explained = listing.inquiry.explain_node(expert.person.id, strangers=False)
            self._unsigned.update([listing.key] if is_unsigned(explained) else [])
            card = partial(self._parts.result, listing, expert, roster.names[person], self._links["../"])
            rows.append(fitted(explained, roster.redactor, room, card))
        for page, text in self._paged(
            "person.html",
            path,
            rows,
            person=person,
            profile=roster.profiles[person].of(person),
            redactor=roster.redactor,
            places=places,
            answer=answer_for([places[0][1]], []) if places else None,
            viewer=(places[0][0].inquiry.viewer if places else roster.profiles[person].viewer).id,
        ):
            self._sections |= {(person, key): f"{page}#s{key}" for key in _SECTION.findall(text)}
            yield page, text

    def _subject(self, listing: Listing) -> Iterator[Page]:
        roster, inquiry, experts = self._roster, listing.inquiry, listing.experts
        network = sketch(inquiry.graph, inquiry.viewer.id, [x.person.id for x in experts])
        drawn = [*network.people, *(x.person.id for x in experts[:MAX_DOTS])]
        names = roster.redactor.names(map(inquiry.person, drawn))
        targets = {x.person.id: self._reasons_url("../", listing, x) for x in experts}
        yield from self._paged(
            "subject.html",
            f"subjects/{listing.key}.html",
            [self._parts.place(x, roster.names[x.person.id], targets[x.person.id]) for x in experts],
            most=PEOPLE_IN_A_RANKING,
            label=lambda first, last: f"{first + 1:,}–{last + 1:,}",
            subject=listing.label,
            viewer=inquiry.viewer.id,
            names={node: roster.names.get(node, name) for node, name in names.items()},
            targets=list(targets.values()),
            offline_since=offline_since(self._store),
            answer=answer(experts),
            shown={x.person.id: x for x in experts},
            unsigned=listing.key in self._unsigned,
            include_distrusted=self._include_distrusted,
            network=network,
            layouts=layout.layouts(network),
            layout=layout,
        )

    def _reasons_url(self, root: str, listing: Listing, expert: Expert) -> str:
        return root + self._sections[self._roster.people[expert.person.id].id, listing.key]

    def _lists_of_names(self) -> Iterator[Page]:
        roster = self._roster
        people = [
            (roster.names[person], path, ", ".join(x.label for x, _ in [*self._places[person].values()][:3]))
            for person, path in roster.paths.items()
        ]
        people.sort(key=lambda x: (_alphabetical(x[0]), x))
        yield from self._paged(
            "alphabet.html",
            "people/index.html",
            [self._parts.entry(name, f"../{path}", about) for name, path, about in people],
            most=PEOPLE_IN_THE_ALPHABET,
            label=lambda first, last: f"{people[first][0][:8]}–{people[last][0][:8]}",
        )
        subjects = [(x.label, f"subjects/{x.key}.html", "a subject") for x in self._listings]
        entries = [[publishable(printable(text)) for text in entry] for entry in (*subjects, *people)]
        name, index = "search-index.js", json.dumps(entries, separators=(",", ":")).replace("<", r"\u003c")
        yield name, f"// {signature(name)}\nvar foafrecIndex = {index};\n"

    def _index(self) -> Iterator[Page]:
        roster, listings = self._roster, self._listings

        def card(listing: Listing) -> Markup:
            best = [
                (x, roster.names[x.person.id], self._reasons_url("", listing, x)) for x in listing.experts[:5]
            ]
            return Markup(self._parts.subject_card(listing, best))

        yield from self._paged(
            "index.html",
            "index.html",
            list(map(card, listings)),
            most=SUBJECTS_IN_THE_INDEX,
            label=lambda first, last: f"{listings[first].label[:12]}–{listings[last].label[:12]}",
            viewers=sorted({x.inquiry.viewer.id for x in listings}),
            ranked=sum(map(bool, self._places.values())),
            unsigned=bool(self._unsigned),
            offline_since=offline_since(self._store),
        )

    def _paged(
        self,
        template: str,
        path: str,
        rows: Sequence[Markup],
        most: int = 100,
        label: Callable[[int, int], str] = lambda first, last: f"{first + 1}–{last + 1}",
        **values: object,
    ) -> Iterator[Page]:
        """As many pages as the rows need. `label` names one by the indexes of its first and last row."""
        starts, size = [0], 0
        for index, row in enumerate(rows):
            size += (length := len(row.encode()))
            if index > starts[-1] and (size > LIST_BYTES or index - starts[-1] == most):
                starts.append(index)
                size = length
        spans = list(zip(starts, [*starts[1:], len(rows)], strict=True))
        paths = [path, *(path.replace(".html", f"-{n}.html") for n in range(2, len(spans) + 1))]
        pages = [
            (x, label(start, end - 1)) for x, (start, end) in zip(paths, spans, strict=True) if spans[1:]
        ]
        root = "../" * path.count("/")
        values = {"names": self._roster.names, "links": self._links[root], **self._everywhere, **values}
        for name, (start, end) in zip(paths, spans, strict=True):
            own = {"path": name, "signature": signature(name), "rows": rows[start:end]}
            yield (
                name,
                render(template, private=False, root=root, pages=pages, count=len(rows), **own, **values),
            )


def _alphabetical(name: str) -> str:
    return "".join(x for x in normalize("NFKD", name.casefold()) if not combining(x))
