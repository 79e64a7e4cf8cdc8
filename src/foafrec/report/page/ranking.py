"""The page for one subject's ranking."""

from collections.abc import Iterable, Iterator, Mapping

from markupsafe import Markup

from foafrec.ask import Inquiry
from foafrec.ask.results import Expert, Explained, Provenance
from foafrec.crawl import status
from foafrec.report.experts import distinct_names
from foafrec.report.opinions import in_words, is_contested
from foafrec.report.page import network
from foafrec.report.page.health import health
from foafrec.report.page.rendering import render
from foafrec.report.reasoning import Reasoning
from foafrec.store import Store
from foafrec.store.public import reading_view
from foafrec.store.tables import TABLE
from foafrec.subjects import find_subject

# The rest of the page is bounded by the picture's limits, so with these it stays under 2 MB.
MAX_EXPLAINED, EXPLAINED_BYTES = 100, 1_100_000
MAX_LISTED, LISTED_BYTES = 2_000, 600_000
_ROW_BYTES = 30_000
_TREE_LINES = 24


def ranking_page(
    store: Store,
    subject: str,
    *,
    viewer: str | None = None,
    top: int = 20,
    include_distrusted: bool = False,
    private: bool = False,
) -> str:
    """The HTML of one self-contained page. With `private=True` it shows what is not for publishing."""
    with reading_view(store, private=private):
        inquiry = Inquiry(store, subject, viewer, private=private)
        find_subject(store, inquiry.subject.uri)  # a mistyped URI must not replace a good page
        answer = inquiry.experts(
            top=min(top or MAX_LISTED, MAX_LISTED), include_distrusted=include_distrusted
        )
        experts = answer.experts
        sketch = network.sketch(inquiry.graph, inquiry.viewer.id, [x.person.id for x in experts])
        names = distinct_names([*map(inquiry.person, sketch.places), *(x.person for x in experts)])
        rows = (_explained_row(inquiry, expert, names, private) for expert in experts[:MAX_EXPLAINED])
        explained = list(_within(EXPLAINED_BYTES, rows))
        rows = (_row("listed.html", expert, names) for expert in experts[len(explained) :])
        listed = list(_within(LISTED_BYTES, rows))
        shown = experts[: len(explained) + len(listed)]
        page = render(
            "ranking.html",
            answer=answer,
            names=names,
            explained=explained,
            listed=listed,
            shown={expert.person.id: expert for expert in shown},
            cut=len(shown) < len(experts) or (answer.more and len(shown) != top),
            include_distrusted=include_distrusted,
            private=private,
            sketch=sketch,
            network=network,
            health=health(status(store)),
        )
    return str(page)


def _within(budget: int, rows: Iterable[Markup]) -> Iterator[Markup]:
    for row in rows:
        budget -= len(row.encode())
        if budget < 0:
            return
        yield row


def _row(template: str, expert: Expert, names: Mapping[str, str], **more: object) -> Markup:
    words = [word for word in in_words(expert.result).split(", ") if word != "contested"]
    return render(
        template,
        expert=expert,
        name=names[expert.person.id],
        word="".join(words),
        in_words=in_words(expert.result),
        contested=is_contested(expert.result),
        **more,
    )


def _explained_row(inquiry: Inquiry, expert: Expert, names: Mapping[str, str], private: bool) -> Markup:
    # Strangers could otherwise write on the user's page, and blocks would show among the reasons.
    explained = inquiry.explain_node(expert.person.id, strangers=private)
    reasoning = Reasoning(explained if private else _without_table_names(explained))
    row = _row("explained.html", expert, names, reasoning=reasoning, lines=_TREE_LINES)
    if len(row.encode()) > _ROW_BYTES:  # one wordy recommender must not use up everyone else's room
        row = _row("explained.html", expert, names, reasoning=reasoning, lines=1)
    return row


def _without_table_names(explained: Explained) -> Explained:
    def unnamed(source: Provenance) -> Provenance:
        return source._replace(url="an imported table") if source.url.startswith(TABLE) else source

    return explained._replace(
        sources={edge: unnamed(source) for edge, source in explained.sources.items()},
        omitted=tuple(x._replace(source=x.source and unnamed(x.source)) for x in explained.omitted),
    )
