"""How well foafrec foretells who will review a change: `python benchmarks/history/accuracy.py REPOSITORY...`.

The history is imported up to a date. Each reviewed commit of the next half year is a question about the
deepest folder that holds most of its files, and that had 20 commits in the three years before. The score is
the mean reciprocal rank of the first real reviewer, with the author left out. Commits of one day that have
the same folder, author and reviewers are a series, and count once.
"""

import argparse
import subprocess
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean

from foafrec import Store, ask
from foafrec.exchange import import_repository
from foafrec.model.repositories import PROJECT, ROOT, folder_uri, with_ancestors
from foafrec.sources.git.history import Change, History, read_history
from foafrec.sources.git.log import locate, open_log

DAY = 86400
YEAR = 365.25 * DAY

Ranker = Callable[[str, int], Sequence[int]]
"""From a folder and the change's author to people, the likeliest reviewer first."""


def shares(change: Change) -> dict[str, float]:
    files: Counter[str] = Counter()
    for path, count in change.files.items():
        files.update(dict.fromkeys(with_ancestors(path), count))
    return {path: count / files[ROOT] for path, count in files.items()}


def counters(past: dict[str, list[Change]], cut: float) -> dict[str, Ranker]:
    """Imitations of the tools that count, and not the tools themselves."""

    def counting(people: Callable[[Change], Iterable[int]], years: float) -> Ranker:
        @cache
        def ranking(folder: str) -> list[int]:
            counts = Counter(x for c in past[folder] if c.time > cut - years * YEAR for x in people(c))
            return [person for person, _ in counts.most_common() if person != PROJECT]

        return lambda folder, _: ranking(folder)

    return {
        "counting commits": counting(lambda c: c.authors[:1], 100),
        "counting every role for a year": counting(lambda c: {*c.authors, *c.reviewers, c.acceptor}, 1),
        "counting reviews for three years": counting(lambda c: c.reviewers, 3),
        "counting reviews for a year": counting(lambda c: c.reviewers, 1),
    }


def foafrec(store: Store, history: History, *, as_author: bool) -> Ranker:
    numbers = {x.identifier: number for number, x in history.people.items()}

    @cache
    def ranking(folder: str, viewer: str | None) -> list[int]:
        try:
            found = ask.experts(store, folder_uri("it", folder), viewer=viewer, top=0)
        except LookupError:  # a first-time author
            return ranking(folder, None) if viewer else []
        return [numbers.get(expert.person.id, PROJECT) for expert in found.experts]

    return lambda folder, author: ranking(folder, history.people[author].identifier if as_author else None)


def score(ranker: Ranker, questions: Iterable[tuple[str, int, tuple[int, ...], int]]) -> float:
    def reciprocal_rank(folder: str, author: int, reviewers: Sequence[int]) -> float:
        others = (person for person in ranker(folder, author) if person != author)
        return next((1 / rank for rank, person in enumerate(others, 1) if person in reviewers), 0.0)

    return fmean(reciprocal_rank(*question[:3]) for question in questions)


def measure(path: Path, history: History, cut: float, *, as_author: bool) -> tuple[int, dict[str, float]]:
    def commits(*arguments: str) -> list[str]:
        return subprocess.check_output(["git", "-C", path, "rev-list", *arguments], text=True).split()

    [revision] = commits("-1", "--first-parent", f"--before={int(cut)}", "HEAD")
    imported, past = set(commits(revision)), defaultdict(list)
    for change in history.changes:
        for folder in shares(change) if change.hash in imported else ():
            past[folder].append(change)
    busy = {folder for folder, x in past.items() if sum(c.time > cut - 3 * YEAR for c in x) >= 20}
    questions = set()
    for change in history.changes:
        if (
            cut < change.time <= cut + YEAR / 2
            and change.hash not in imported
            and change.reviewers
            and change.authors
        ):
            folders = [folder for folder, share in shares(change).items() if share > 0.5 and folder in busy]
            deepest = max(folders, key=lambda folder: (folder != ROOT, len(folder)), default=ROOT)
            questions.add((deepest, change.authors[0], change.reviewers, change.time // DAY))
    if not questions:
        return 0, {}
    with Store(":memory:") as store:
        import_repository(store, path, name="it", revision=revision)
        rankers = counters(past, cut) | {"foafrec": foafrec(store, history, as_author=False)}
        if as_author:
            rankers["foafrec, as the author"] = foafrec(store, history, as_author=True)
        return len(questions), {name: score(ranker, questions) for name, ranker in rankers.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--years-back", nargs="+", type=float, default=[0.5], help="from the newest commit")
    parser.add_argument("--as-author", action="store_true", help="also ask with --as, which is slower")
    options = parser.parse_args()
    for path in options.repositories:
        with open_log(locate(path)) as log:
            history = read_history(log)
        for years in options.years_back:
            cut = history.changes[0].time - years * YEAR
            count, scores = measure(path, history, cut, as_author=options.as_author)
            print(f"{path}, {years:g} years back: {count:,} questions")
            for name, value in scores.items():
                print(f"  {value:.3f}  {name}", flush=True)


if __name__ == "__main__":
    main()
