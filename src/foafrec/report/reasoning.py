"""The wording of an explanation, as data that the terminal and the page both show."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count

from foafrec.ask.results import Explained, Provenance
from foafrec.dates import day
from foafrec.identity.opinions import is_thing
from foafrec.logic import Opinion
from foafrec.model.derivations import Chain, Derivation, Fusion, Scaling
from foafrec.model.documents import PRIVATE, SourceKind
from foafrec.model.json_types import is_contested
from foafrec.report.experts import distinct_names
from foafrec.report.opinions import masses
from foafrec.report.terminal import counted

_BRANCHES = 5


@dataclass
class TreeNode:
    """A sentence, what backs it up, and the lines that it follows from."""

    text: str
    notes: list[str] = field(default_factory=list)
    children: list["TreeNode"] = field(default_factory=list)


class Reasoning:
    def __init__(self, explained: Explained) -> None:
        self._explained = explained
        self._names = distinct_names([explained.viewer, explained.person, *explained.people.values()])

    def name(self, node: Hashable) -> str:
        return self._names[str(node)]

    def tree(self, most_lines: int | None) -> TreeNode | None:
        """Who said what, and what it came to. The weightiest parts are unfolded first; None unfolds all."""
        derivation = self._explained.explanation.derivation
        if derivation is None:
            return None
        root, order, lines = self._line(derivation), count(), 1
        if root.text.startswith("through"):
            root.text = f"{self.name(derivation.source)} on {self.name(derivation.target)}, {root.text}"
        pending = [(-1.0, next(order), derivation, root)]
        while pending:
            weight, _, whole, line = heappop(pending)
            if not isinstance(whole, Chain | Fusion):
                continue
            if most_lines is not None and lines >= most_lines:
                line.text += f" ({counted(len(whole.parts), 'part')} folded)"
                continue
            for part in _unfolded(whole, everything=most_lines is None):
                child = TreeNode(part) if isinstance(part, str) else self._line(part)
                line.children.append(child)
                lines += 1
                if not isinstance(part, str):
                    share = _weight(part.opinion) if isinstance(whole, Fusion) else 1.0
                    heappush(pending, (weight * share, next(order), part, child))
        return root

    def _line(self, part: Derivation) -> TreeNode:
        source, target, worth = self.name(part.source), self.name(part.target), masses(part.opinion)
        if isinstance(part, Fusion):
            return TreeNode(f"{source} on {target}, combining {counted(len(part.parts), 'way')}: {worth}")
        if isinstance(part, Chain):
            between = dict.fromkeys(x.target for x in part.parts if x.target != part.target)
            names = [self.name(node) for node in between]
            through = ", ".join(names if len(names) <= 4 else [*names[:2], "…", names[-1]])
            return TreeNode(f"through {through}: {worth}" if names else f"{source} on {target}: {worth}")
        if isinstance(part, Scaling):
            cause = (
                "to match their own result"
                if part.critic is None
                else f"after criticism by {self.name(part.critic)}"
            )
            return TreeNode(f"{source}'s voice is scaled by {min(part.opinion.belief, 0.999):.3f}, {cause}")
        stated = self._explained.sources.get((part.source, part.target))
        if stated is None and is_thing(str(part.target)):
            return TreeNode(
                f"{source} made the recommendation {self._explained.people[part.target].url}".rstrip()
            )
        last = part.target == self._explained.person.id
        notes = self.provenance(stated, comment=last) if stated else []
        if not last and (part.source, part.target) in self._explained.referrals:
            verb = "vouches for the key of" if part.opinion.belief else "gives no key for"
            return TreeNode(f"{source} {verb} {target}, passing on {worth}", notes)
        if stated and stated.referral:
            return TreeNode(f"{source} says of {target}'s recommendations: {worth}", notes)
        return TreeNode(f"{source} says of {target}: {worth}", notes)

    def provenance(self, source: Provenance, *, comment: bool = True) -> list[str]:
        """Where an opinion stands, and how it came to count in this subject."""
        labels = self._explained.labels
        date = f", {day(source.date)}" if source.date else ""
        notes = [f"in {_place(source.url)}{date}{' (stale)' if source.stale else ''}"]
        if source.url.startswith(SourceKind.GIT.url("")):
            counts, *commits = source.comment.split("\n")
            notes = [f"{counts}, {notes[0]}", *(commits if comment else commits[:1])]
        elif comment and source.comment:
            notes.append(f"“{source.comment}”")
        if source.works:
            notes.append(
                f"from ratings of {counted(len(source.works), 'work')}: {', '.join(source.works[:3])}"
            )
        if source.subject.uri != self._explained.subject.uri:
            counts = f"counts {source.route.proportion:.0%}"
            notes.append(f"stated as {masses(source.opinion)} in {source.subject.label}, which {counts}")
        notes += [
            f"{labels[x.source]} → {labels[x.target]}: {x.relation}, {x.proportion:.0%}, by {x.origin}"
            for x in source.route.steps
        ]
        if source.opinion.base_rate != 0.5:
            notes.append(f"its author's base rate, {source.opinion.base_rate:g}, ranks nobody")
        return notes

    def set_aside(self, most: int | None) -> list[TreeNode]:
        omitted = self._explained.omitted
        lines = [
            TreeNode(
                f"{author.name}{f' ({masses(source.opinion)})' if source else ''}: {reason}",
                self.provenance(source)[:1] if source else [],
            )
            for author, reason, source in omitted[:most]
        ]
        others = len(omitted) - len(lines)
        return [*lines, TreeNode(f"and {others:,} more")] if others else lines

    def conclusions(self) -> list[str]:
        """The two sides of a dispute, the recommender who matters most, and any caveat."""
        explanation, sentences = self._explained.explanation, []
        result = explanation.result
        if result and explanation.sides and (is_contested(result) or result.total_conflict):
            friend, critic = explanation.sides
            sentences.append(
                f"Contested: {self.name(friend.recommender)} is worth {friend.worth.belief:.2f} for, and "
                f"{self.name(critic.recommender)} {critic.worth.disbelief:.2f} against "
                f"(contradiction {result.contradiction:.2f})."
            )
        if result and explanation.decisive is not None:
            name, without = self.name(explanation.decisive), explanation.without_decisive
            direct = explanation.decisive == self._explained.viewer.id
            start = (
                "The direct opinion matters most: without that,"
                if direct
                else f"{name} matters most: without them"
            )
            if not without or not _weight(without):
                sentences.append(f"{start} there would be no opinion.")
            elif without.order == result.opinion.order:
                sentences.append("No single recommender matters: without any one, the result is the same.")
            else:
                outcome = f"{masses(without)} (expectation {without.expectation:.2f})"
                sentences.append(f"{start} it would be {outcome}.")
        if result and result.estimated:
            sentences.append(
                "This is an estimate: in a large network, some support for go-betweens is left out."
            )
        return sentences


def _weight(opinion: Opinion) -> float:
    return opinion.belief + opinion.disbelief


def _unfolded(whole: Chain | Fusion, *, everything: bool) -> Iterator[Derivation | str]:
    parts = list(whole.parts)
    if isinstance(whole, Fusion):
        parts.sort(key=lambda part: -round(_weight(part.opinion), 12))
    if everything or len(parts) <= _BRANCHES + 1:
        yield from parts
    elif isinstance(whole, Chain):
        yield from (*parts[:2], f"… {len(parts) - _BRANCHES:,} more links", *parts[2 - _BRANCHES :])
    else:
        tail = parts[_BRANCHES:]
        yield from parts[:_BRANCHES]
        yield f"and {len(tail):,} more ways, none weighing over {_weight(tail[0].opinion):.2f}"


def _place(url: str) -> str:
    if url == PRIVATE:
        return "your private opinions"
    return f"your table {url.removeprefix('table:')}" if url.startswith("table:") else url
