"""A table as the viewer: it gives each of its raters the same referral."""

from collections.abc import Collection

from foafrec.ask.context import Context
from foafrec.ask.facts import StoreFacts
from foafrec.identity.directory import Directory
from foafrec.identity.opinions import OpinionSelector
from foafrec.identity.walk import Walk
from foafrec.logic import Opinion
from foafrec.model.documents import SourceKind
from foafrec.model.facts import Contents, OpinionsByDocument, StoredDocument, StoredMention, StoredOpinion
from foafrec.model.subjects import ANY_SUBJECT, Relevance
from foafrec.store import Store
from foafrec.store.tables import TABLE, people_in_table, raters_in_table

REFERRAL = Opinion(0.8, 0, 0.2)
_UNSTORED = -1
"""The number of the table's own document, and of its mention of itself."""


class _TableFacts(StoreFacts):
    """The store's facts, and the referrals as one more document. No other viewer ever meets it."""

    def __init__(self, store: Store, url: str) -> None:
        super().__init__(store)
        raters = raters_in_table(store, url)
        document = StoredDocument(
            _UNSTORED, url, url, SourceKind.TABLE, 0.0, False, _UNSTORED, None, None, None, None
        )
        self.documents[_UNSTORED], self.tables_by[url] = document, [document]
        self.contents[_UNSTORED] = Contents(raters)
        self.mentions[_UNSTORED] = StoredMention((url,), name=f"the table {url.removeprefix(TABLE)}")
        self._referrals = [
            StoredOpinion(_UNSTORED, position, ANY_SUBJECT, rater, None, REFERRAL, None, None, referral=True)
            for position, rater in enumerate(raters)
        ]

    def opinions_in(self, subjects: Collection[str] | None) -> OpinionsByDocument:
        opinions = super().opinions_in(subjects)
        opinions.others[_UNSTORED] = self._referrals
        return opinions


def table_context(outer: Context, url: str) -> Context:
    """A context in which the table at `url` can be the viewer, under that ID."""
    facts = _TableFacts(outer.store, url)
    context = Context(facts, Directory(facts, outer.directory.decisions, outer.now), outer.now, {})
    context.settings, context.since = outer.settings, outer.since
    return context


def reaches_table(context: Context, author: str, subject: str, routes: Relevance, url: str) -> bool:
    """Whether the author's public opinions in the subject reach anyone in the table, themselves included."""
    if any(document.url == url for document in context.facts.tables_by[author]):
        return True  # which spares a walk
    walk = Walk(context.directory, OpinionSelector(context.directory, subject, routes), author, private=[])
    reached = {*walk.trust, *(rated.identifier for _, rated in walk.first_recommender.values())}
    reached.update(context.directory.claims(author))
    mentions = context.facts.mentions
    mentions.load(people := people_in_table(context.store, url))
    return any(not reached.isdisjoint((*mentions[x].identifiers, *mentions[x].fingerprints)) for x in people)
