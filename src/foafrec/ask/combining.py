"""One ranking from those in several subjects."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import islice

from foafrec.ask.authors import handles
from foafrec.ask.inquiry import Inquiry, believed
from foafrec.ask.network import find_in
from foafrec.ask.results import Expert, Experts, Explained
from foafrec.logic import Opinion, conjunction, disjunction
from foafrec.model.derivations import Explanation, Ranked
from foafrec.model.subjects import Subject


def combine(
    inquiries: Sequence[Inquiry],
    match: str,
    kept: Callable[[Iterable[Ranked]], Iterable[Ranked]],
    *,
    top: int,
    include_distrusted: bool,
) -> Experts:
    """The conjunction of each person's results if `match` is "all", and else their disjunction."""
    rankings = [inquiry.evaluation.ranking() for inquiry in inquiries]
    columns = _by_person(inquiries, rankings)
    unknown = Opinion(0, 0, 1, inquiries[0].settings.base_rate)
    operator = conjunction if match == "all" else disjunction
    ranking = []
    for node in sorted(set().union(*columns)):
        found = [column[node] for column in columns if node in column]
        if (match == "any" or len(found) == len(columns)) and (include_distrusted or believed(found)):
            opinion = reduce(operator, (x[node].opinion if node in x else unknown for x in columns))
            contradiction = max(result.contradiction for result in found)
            ranking.append(Ranked(node, opinion, contradiction, any(result.estimated for result in found)))
    ranking = ranking if include_distrusted else believed(ranking)
    ranking.sort(key=lambda result: result.opinion.order, reverse=True)
    ranking = list(islice(kept(ranking), top + 1 if top else None))

    ranks = [{x.person: rank for rank, x in enumerate(results, 1)} for results in rankings]
    experts, by_subject = [], {}
    for rank, result in enumerate(ranking[: top or None], 1):
        node = str(result.person)
        person = next(inquiry for inquiry in inquiries if node in inquiry.graph).person(node)
        experts.append(Expert(rank, person, result))
        by_subject[person.id] = {
            inquiry.subject: Expert(its_ranks[column[node].person], person, column[node])
            for inquiry, column, its_ranks in zip(inquiries, columns, ranks, strict=True)
            if node in column
        }
    answers = [inquiry.experts(top=1, include_distrusted=True) for inquiry in inquiries]
    return answers[0]._replace(
        subjects=tuple(inquiry.subject for inquiry in inquiries),
        experts=tuple(experts),
        by_subject=by_subject,
        more=0 < top < len(ranking),
        match=match,
        why_empty="" if ranking else _why_empty(answers, match),
        unheard=tuple(dict.fromkeys(x for answer in answers for x in answer.unheard)),
        rivalries=tuple(dict.fromkeys(rivalry for answer in answers for rivalry in answer.rivalries)),
    )


def explain_combined(inquiries: Sequence[Inquiry], match: str, text: str) -> Explained:
    """One person's combined result, with the explanation of each subject's."""
    network, node = find_in(inquiries, text)[0]
    names = handles(network, node)
    nodes = [
        next((x for x in map(each.people.find, names) if x and x in each.graph), node) for each in inquiries
    ]
    parts = tuple(inquiry.explain_node(its) for inquiry, its in zip(inquiries, nodes, strict=True))

    def kept(ranking: Iterable[Ranked]) -> Iterable[Ranked]:
        return (result for result in ranking if result.person in (*names, *nodes))

    answer = combine(inquiries, match, kept, top=1, include_distrusted=True)
    row, person = next(iter(answer.experts), None), network.person(node)
    unrated = " or ".join(f'"{part.subject.label}"' for part in parts if not part.opinion)
    label = f" {'and' if match == 'all' else 'or'} ".join(part.subject.label for part in parts)
    return Explained(
        answer.viewer,
        Subject("", label),
        answer.method,
        person,
        Explanation(row.result if row else None),
        people={},
        sources={},
        referrals=frozenset(),
        labels={},
        why_none="" if row else f"{person.name} has no result in {unrated}.",
        unheard=tuple(dict.fromkeys(x for part in parts for x in part.unheard)),
        parts=tuple(x._replace(rank=_rank(inquiry, x)) for inquiry, x in zip(inquiries, parts, strict=True)),
        match=match,
    )


def _rank(inquiry: Inquiry, explained: Explained) -> int | None:
    ranking = inquiry.evaluation.ranking()
    return next((rank for rank, x in enumerate(ranking, 1) if x.person == explained.person.id), None)


def _by_person(inquiries: Sequence[Inquiry], rankings: Sequence[Sequence[Ranked]]) -> list[dict[str, Ranked]]:
    """Each subject's results. Someone may be known by their key in one, and by a mailbox alone in another."""
    columns = [{str(x.person): x for x in results} for results in rankings]
    for inquiry, column in zip(inquiries, columns, strict=True):
        for key in sorted(column):
            lacking = [other for other in columns if key not in other]
            for name in inquiry.people.best_vouched_names(key) if lacking else ():
                if name not in column and any(name in other for other in lacking):
                    column[name] = column.pop(key)
                    break
    return columns


def _why_empty(answers: Sequence[Experts], match: str) -> str:
    labels = f" {'and' if match == 'all' else 'or'} ".join(f'"{x.subjects[0].label}"' for x in answers)
    advice = "Try one subject at a time, or --match any." if match == "all" else "Add --all to list everyone."
    reasons = (answer.why_empty for answer in answers if answer.why_empty)
    return next(reasons, f"Nobody is believed to be an expert in {labels}. {advice}")
