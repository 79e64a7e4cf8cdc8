"""The page for one subject's ranking."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from markupsafe import Markup

from foafrec.ask import Inquiry
from foafrec.ask.results import Expert, Experts, People
from foafrec.crawl import status
from foafrec.dates import When
from foafrec.report.page import layout
from foafrec.report.page.answer import answer
from foafrec.report.page.health import health
from foafrec.report.page.network import sketch
from foafrec.report.page.reasons import fitted, is_unsigned
from foafrec.report.page.redaction import Redactor, import_kind
from foafrec.report.page.rendering import render
from foafrec.store import Store
from foafrec.store.outage import offline_since
from foafrec.store.public import reading_view
from foafrec.subjects import find_subject

# The rest of the page is bounded by the pictures' limits, so with these it stays under 2 MB.
MAX_EXPLAINED, EXPLAINED_BYTES = 100, 1_100_000
MAX_LISTED, LISTED_BYTES = 2_000, 650_000


def ranking_page(
    store: Store,
    subject: str,
    *,
    viewer: str | None = None,
    top: int = 20,
    include_distrusted: bool = False,
    private: bool = False,
    exclude: People = (),
    conflicts_with: People = (),
    since: When | None = None,
    on_ranking: Callable[[Experts], None] = lambda _: None,
) -> str:
    """The HTML of one self-contained page. With `private=True` it shows what is not for publishing.

    The page never says who was left out. `on_ranking` is given the ranking, which does.
    """
    with reading_view(store, private=private):
        inquiry = Inquiry(store, subject, viewer, private=private, since=since)
        find_subject(store, inquiry.subject.uri)  # a mistyped URI must not replace a good page
        limit = min(top or MAX_LISTED, MAX_LISTED)
        # The opening sentence needs the near ties, even if the list is shorter.
        ranking = inquiry.experts(
            top=max(limit, 20),
            include_distrusted=include_distrusted,
            exclude=exclude,
            conflicts_with=conflicts_with,
        )
        on_ranking(ranking)
        experts = ranking.experts[:limit]
        redactor = Redactor(store, private=private)
        network = sketch(inquiry.graph, inquiry.viewer.id, [x.person.id for x in experts])
        people = [*map(inquiry.person, network.people), *(x.person for x in ranking.experts)]
        rows = _Rows(inquiry, experts, redactor.names(people), redactor, private)
        explained = list(_within(EXPLAINED_BYTES, map(rows.explained, experts[:MAX_EXPLAINED])))
        listed = list(_within(LISTED_BYTES, map(rows.listed, experts[len(explained) :])))
        shown = experts[: len(explained) + len(listed)]
        page = rows.render(
            "ranking.html",
            subject=redactor.subject(inquiry.subject).label,
            viewer=inquiry.viewer.id,
            method=ranking.method,
            answer=answer(ranking.experts),
            unsigned=rows.any_unsigned,
            explained=explained,
            listed=listed,
            shown={expert.person.id: expert for expert in shown},
            more=ranking.more or len(shown) < len(ranking.experts),
            as_asked=len(shown) == top,
            include_distrusted=include_distrusted,
            network=network,
            layouts=layout.layouts(network),
            layout=layout,
            offline_since=offline_since(store),
            health=health(status(store)),
        )
    return str(page)


def _within(budget: int, rows: Iterable[Markup]) -> Iterator[Markup]:
    for row in rows:
        budget -= len(row.encode())
        if budget < 0:
            return
        yield row


class _Rows:
    """The HTML of each person's row."""

    def __init__(
        self,
        inquiry: Inquiry,
        experts: Sequence[Expert],
        names: dict[str, str],
        redactor: Redactor,
        private: bool,
    ) -> None:
        self._inquiry, self._redactor, self._private = inquiry, redactor, private
        self._ranks = {inquiry.viewer.id: 0} | {x.person.id: x.rank for x in experts}
        self._room = EXPLAINED_BYTES // max(min(len(experts), MAX_EXPLAINED), 20)
        links = {x.person.id: f"#p{x.rank}" for x in experts}
        self.render = partial(render, private=private, names=names, links=links)
        self.any_unsigned = False

    def explained(self, expert: Expert) -> Markup:
        """With as much detail as fits, so that one person's many recommenders leave room for the rest."""
        # Strangers could otherwise write on the user's page, and blocks would show among the reasons.
        explained = self._inquiry.explain_node(expert.person.id, strangers=self._private)
        self.any_unsigned |= is_unsigned(explained)
        row = partial(self.render, "explained.html", expert=expert)
        return fitted(explained, self._redactor, self._room, lambda why: row(why=why))

    def listed(self, expert: Expert) -> Markup:
        """With who is for and against, the best ranked first. That needs no evaluation, so it is quick."""
        sides: tuple[list[str], list[str]] = ([], [])
        for author, edge in self._inquiry.graph.pred[expert.person.id].items():
            if opinion := edge["opinion"]:
                sides[opinion.is_negative].append(author)
        for side in sides:
            side.sort(key=lambda author: (self._ranks.get(author, MAX_LISTED + 1), author))
        unsigned = any(self._is_imported(author, expert.person.id) for side in sides for author in side)
        self.any_unsigned |= unsigned
        return self.render("listed.html", expert=expert, sides=sides, name_of=self._name, unsigned=unsigned)

    def _is_imported(self, author: str, person: str) -> bool:
        held = self._inquiry.opinions.held(author, person)
        document = self._inquiry.context.facts.documents[held.stored.document] if held else None
        return bool(document and import_kind(document.url))

    def _name(self, node: str) -> str:
        return self._redactor.person(self._inquiry.person(node)).name
