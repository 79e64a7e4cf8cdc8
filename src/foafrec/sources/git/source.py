"""One folder's opinions, as what each of their raters says."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from foafrec.dates import day
from foafrec.model.documents import Content, Recommendation, SourceKind
from foafrec.model.people import Mention, mailbox_hash
from foafrec.model.repositories import PROJECT, ROOT, CitedCommit, Contributor, folder_uri
from foafrec.sources.git.opinions import DrawnOpinion, Grounds


class FolderSource:
    """An `OpinionSource` whose authors are the repository and its contributors.

    Each opinion's comment has a line of counts, and then a line for each of a few commits.
    """

    kind = SourceKind.GIT

    def __init__(
        self,
        repository: str,
        path: str,
        opinions: Iterable[DrawnOpinion],
        people: Mapping[int, Contributor],
        commits: Mapping[int, CitedCommit],
    ) -> None:
        self._path, self._uri, self._commits = path, folder_uri(repository, path), commits
        identifiers = {PROJECT: self.kind.url(repository)} | {n: x.identifier for n, x in people.items()}
        self._people = {number: _mention(person) for number, person in people.items()}
        self._people[PROJECT] = Mention(f"the repository {repository}", webid=identifiers[PROJECT])
        self.by_rater: dict[str, list[DrawnOpinion]] = defaultdict(list)
        for opinion in opinions:
            self.by_rater[identifiers[opinion.rater]].append(opinion)

    def content(self, rater: str) -> Content:
        opinions = self.by_rater[rater]
        rated = tuple(dict.fromkeys(self._people[opinion.rated] for opinion in opinions))
        return Content(self._people[opinions[0].rater], rated, tuple(map(self._recommendation, opinions)))

    def _recommendation(self, drawn: DrawnOpinion) -> Recommendation:
        said = Recommendation(self._uri, drawn.opinion, self._people[drawn.rated], referral=drawn.referral)
        if not drawn.grounds:
            return said._replace(comment="an author is taken to trust the project")
        commits = [self._commits[number] for number in drawn.grounds.evidence.examples]
        lines = [self._counts(drawn.grounds), *(f"{x.hash} {day(x.time)} {x.title}".strip() for x in commits)]
        return said._replace(date=commits[0].time, comment="\n".join(lines))

    def _counts(self, grounds: Grounds) -> str:
        done = {verb: getattr(grounds.evidence, verb) for verb in ("reviewed", "wrote", "accepted")}
        counts = " and ".join(f"{verb} {n:,} commit{'s' if n > 1 else ''}" for verb, n in done.items() if n)
        if grounds.path == self._path:
            return counts
        return f"{counts}, borrowed from {'the whole repository' if grounds.path == ROOT else grounds.path}"


def _mention(person: Contributor) -> Mention:
    if person.mailbox:
        return Mention(person.name, hashes=(mailbox_hash(person.mailbox),))
    return Mention(person.name, webid=person.identifier)
