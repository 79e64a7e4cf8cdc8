"""Each question as one call."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Unpack

import networkx as nx

from foafrec.ask.combining import combine, explain_combined
from foafrec.ask.conflicts import Screen
from foafrec.ask.context import Context, Options, asking
from foafrec.ask.inquiry import Inquiry, best
from foafrec.ask.joined_profiles import JoinedProfiles
from foafrec.ask.profiles import Profile
from foafrec.ask.results import Comparison, Expert, Experts, Explained, People
from foafrec.errors import InvalidValue
from foafrec.model.people import Person
from foafrec.settings import METHODS
from foafrec.store import Store

if TYPE_CHECKING:
    from concurrent.futures import Executor


def experts(
    store: Store,
    subjects: str | Sequence[str],
    *,
    viewer: str | None = None,
    top: int = 20,
    include_distrusted: bool = False,
    match: str = "all",
    exclude: People = (),
    conflicts_with: People = (),
    **options: Unpack[Options],
) -> Experts:
    """Rank the experts in a subject, or in all or any of several. A `top` of 0 sets no limit."""
    with asking(store, options) as context:
        inquiries = _inquiries(context, subjects, viewer, match)
        screen = Screen(inquiries, exclude, conflicts_with)
        if len(inquiries) == 1:
            return inquiries[0].listed(screen, top, include_distrusted)
        return screen.annotated(
            combine(inquiries, match, screen.kept, top=top, include_distrusted=include_distrusted)
        )


def _inquiries(
    context: Context, subjects: str | Sequence[str], viewer: str | None, match: str
) -> list[Inquiry]:
    names = [subjects] if isinstance(subjects, str) else subjects
    if match not in ("all", "any") or not names:
        raise InvalidValue('Give at least one subject, and a match of "all" or "any".')
    asked = (Inquiry(context.store, name, viewer, context=context) for name in names)
    # Neither operator is idempotent, so a subject that is named twice must count once.
    return list({inquiry.subject.uri: inquiry for inquiry in asked}.values())


def compare_methods(
    store: Store,
    subject: str,
    *,
    viewer: str | None = None,
    top: int = 20,
    include_distrusted: bool = False,
    exclude: People = (),
    conflicts_with: People = (),
    **options: Unpack[Options],
) -> Comparison:
    """Everyone who is in the top under some calculus, with their place under each."""
    with asking(store, options) as context:
        inquiry = Inquiry(store, subject, viewer, context=context)
        rankings = {context.settings.method: inquiry.evaluation.ranking()}
        rankings |= {x: inquiry.evaluation_by(x).ranking() for x in METHODS if x not in rankings}
        screen = Screen([inquiry], exclude, conflicts_with)
        shown = {
            result.person
            for ranking in rankings.values()
            for result in best(ranking, screen, top or None, include_distrusted)
        }
        people = {node: inquiry.person(node) for node in shown}
        places: dict[Person, dict[str, Expert]] = {}
        for method, ranking in rankings.items():
            rows = ((rank, x) for rank, x in enumerate(screen.kept(ranking), 1) if x.person in shown)
            for rank, result in islice(rows, len(shown)):
                person = people[result.person]
                places.setdefault(person, {})[method] = Expert(rank, person, result)
        default = screen.annotated(inquiry.listed(screen, top, include_distrusted), map(str, shown))
        return Comparison(default, tuple(places.items()))


def explain(
    store: Store,
    person: str,
    subject: str | Sequence[str],
    *,
    viewer: str | None = None,
    match: str = "all",
    **options: Unpack[Options],
) -> Explained:
    """Why a person has their result, or has none. With several subjects, each is explained in `parts`."""
    with asking(store, options) as context:
        inquiries = _inquiries(context, subject, viewer, match)
        return (
            inquiries[0].explain(person)
            if len(inquiries) == 1
            else explain_combined(inquiries, match, person)
        )


def show(
    store: Store,
    person: str | None = None,
    *,
    viewer: str | None = None,
    executor: "Executor | None" = None,
    **options: Unpack[Options],
) -> Profile:
    """One person across all subjects. With no `person`, the viewer.

    If they are ranked in many subjects, some are evaluated by the `executor`, such as a process pool.
    """
    with asking(store, options) as context:
        context.executor = executor if person else None  # the viewer has no ranks
        profiles = JoinedProfiles(context, viewer, person)
        return profiles.own() if person is None else profiles.of(profiles.find(person))


def assess(
    store: Store, thing: str, subject: str, *, viewer: str | None = None, **options: Unpack[Options]
) -> Explained:
    """The viewer's opinion of a document, recommendation or claim, from those who rated it."""
    with asking(store, options) as context:
        return Inquiry(store, subject, viewer, context=context).assess(thing)


def opinion_graph(
    store: Store, subject: str, viewer: str | None = None, **options: Unpack[Options]
) -> "nx.DiGraph[str]":
    """The graph for `rank_experts`. Nodes have a `name`, and the viewer's is `graph.graph["viewer"]`."""
    with asking(store, options) as context:
        inquiry = Inquiry(store, subject, viewer, context=context)
        inquiry.load_names(inquiry.graph)
        for node, attributes in inquiry.graph.nodes(data=True):
            attributes["name"] = inquiry.person(node).name
    inquiry.graph.graph.update(viewer=inquiry.viewer.id, subject=inquiry.subject.uri)
    return inquiry.graph
