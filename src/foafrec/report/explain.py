"""An explanation, as text or as JSON."""

from collections.abc import Iterator

from foafrec.ask.results import Explained, Source
from foafrec.logic import Opinion
from foafrec.model.derivations import Chain, Derivation, Fusion, Ranked
from foafrec.report.experts import subject_json, unheard_json
from foafrec.report.opinions import bar, in_words, masses, numbers, result_json
from foafrec.report.reasoning import Line, Reasoning
from foafrec.report.terminal import print_rich, print_table, print_text, print_wrapped

_VOICES = 8


def print_explained(explained: Explained, *, full: bool = False) -> None:
    reasoning, (result, _, voices, *_) = Reasoning(explained), explained.explanation
    by = "" if explained.method == "subjective" else f", by {explained.method}"
    title = f"{explained.person.name} in {explained.subject.label}, as {explained.viewer.name} sees it{by}"
    if result is None:
        print_wrapped(f"{title}: no opinion")
        print_text()
        print_wrapped(explained.why_none)
    else:
        belief, disbelief, uncertainty, _ = result.opinion
        print_wrapped(f"{title}: {in_words(result)}, expectation {result.opinion.expectation:.2f}")
        plausibility = f"  plausibility {1 - disbelief:.2f}" * (explained.method == "dempster")
        masses_shown = f"  belief {belief:.2f}  uncertainty {uncertainty:.2f}  disbelief {disbelief:.2f}"
        print_rich(bar(result.opinion).append(masses_shown + plausibility))
        print_text()
        shown = voices if full else voices[:_VOICES]
        rows = [[reasoning.name(x.recommender), masses(x.said), masses(x.worth)] for x in shown]
        rows += [[f"and {len(voices) - len(shown):,} more", "", ""]] * (len(voices) > len(shown))
        print_table(["Who", "Says", "Worth alone"], rows)
    if tree := reasoning.tree(None if full else 40):
        print_text("\nHow it adds up")
        _print_tree(tree)
    if set_aside := reasoning.set_aside(None if full else 5):
        print_text()
        _print_tree(Line("Set aside", children=set_aside))
    if conclusions := reasoning.conclusions():
        print_text()
        for sentence in conclusions:
            print_wrapped(sentence)


def _print_tree(root: Line) -> None:
    pending = [(root, "", "")]
    while pending:
        line, branch, stem = pending.pop()
        print_wrapped(line.text, branch, stem + "  ")
        for note in line.notes:
            print_wrapped(note, stem + "  ", stem + "  ", dim=True)
        for place, child in enumerate(reversed(line.children)):
            pending.append((child, stem + ("├─ " if place else "└─ "), stem + ("│  " if place else "   ")))


def explained_json(explained: Explained, base_rate: float) -> dict[str, object]:
    """With no result, the numbers are those of complete ignorance, and `reached` is false."""
    explanation, people = explained.explanation, explained.people
    result = explanation.result or Ranked(explained.person.id, Opinion(0, 0, 1, base_rate))
    without = explanation.without_decisive or Opinion(0, 0, 1, base_rate)
    return {
        "viewer": explained.viewer._asdict(),
        "subject": subject_json(explained.subject),
        "method": explained.method,
        **explained.person._asdict(),
        "reached": explanation.result is not None,
        **result_json(result),
        "why_none": explained.why_none,
        "voices": [
            {
                **people[voice.recommender]._asdict(),
                "said": numbers(voice.said),
                "worth": numbers(voice.worth),
                "source": _source_json(explained.sources.get((voice.recommender, explained.person.id))),
            }
            for voice in explanation.voices
        ],
        "steps": list(_steps(explained)),
        "set_aside": [
            {**author._asdict(), "reason": reason, "source": _source_json(source)}
            for author, reason, source in explained.omitted
        ],
        "decisive": None
        if explanation.decisive is None
        else {**people[explanation.decisive]._asdict(), "without": numbers(without)},
        "unheard": [unheard_json(unheard) for unheard in explained.unheard],
    }


def _steps(explained: Explained) -> Iterator[dict[str, object]]:
    """The derivation as a flat list, which unlike nested JSON has no limit of depth."""
    root = explained.explanation.derivation
    steps: list[tuple[Derivation, int | None]] = [(root, None)] if root else []
    for number, (part, parent) in enumerate(steps):
        compound = isinstance(part, Chain | Fusion)
        if isinstance(part, Chain | Fusion):
            steps += [(child, number) for child in part.parts]
        yield {
            "parent": parent,
            "kind": type(part).__name__.lower(),
            "from": explained.people[part.source]._asdict(),
            "to": explained.people[part.target]._asdict(),
            **numbers(part.opinion),
            "source": None if compound else _source_json(explained.sources.get((part.source, part.target))),
        }


def _source_json(source: Source | None) -> dict[str, object] | None:
    if source is None:
        return None
    return {
        "url": source.url,
        "stated": numbers(source.opinion),
        "subject": subject_json(source.subject),
        "overlap": source.route.proportion,
        "mappings": [step._asdict() for step in source.route.steps],
        "date": source.date,
        "comment": source.comment,
        "stale": source.stale,
        "works": source.works,
    }
