"""Profiles from the signed web and tables, together with those from repositories.

The two are evaluated apart, and are joined only here, by a mailbox that the viewer knows someone by.
"""

from foafrec.ask.context import Context
from foafrec.ask.contributors import ambiguity
from foafrec.ask.folder_profiles import FolderProfiles
from foafrec.ask.folders import FolderHistory
from foafrec.ask.inquiry import Inquiry
from foafrec.ask.profiles import Profile, Profiles, profiles_with
from foafrec.errors import NotFound
from foafrec.model.documents import SourceKind
from foafrec.model.people import Person, identifiers_of, mention_of
from foafrec.model.repositories import ROOT


class JoinedProfiles:
    """Its methods are those of `Profiles`. Use it in a transaction.

    With no `viewer`, the person whom it will be `about` decides between the user and a table.
    """

    def __init__(self, context: Context, viewer: str | None = None, about: str | None = None) -> None:
        self._context, self._folders = context, FolderProfiles(context, viewer)
        self._signed: Profiles | None = None
        try:
            self._signed = (
                profiles_with(context, about) if about and not viewer else Profiles(context, viewer)
            )
            self.viewer = self._signed.viewer
        except NotFound:
            fitting = [x for x in self._folders.repositories if about and x.candidates(about)]
            others = about and not viewer and (context.user_if_known or context.facts.has_tables)
            if not (choices := fitting or ([] if others else self._folders.repositories)):
                raise
            self.viewer = self._folders.inquiry(choices[0].repository, ROOT).viewer

    def inquiries(self) -> list[Inquiry]:
        """A folder in which the viewer has opinions of their own is asked as they see it."""
        signed = self._signed.inquiries() if self._signed else []
        return list({x.subject.uri: x for x in (*self._folders.inquiries(), *signed)}.values())

    def _known_as(self, node: str) -> list[str]:
        return self._signed.identifiers(node) if self._signed else []

    def person(self, node: str) -> Person:
        if not self._known_as(node):
            if contributor := self._folders.contributor(node):
                return Person(node, contributor.name)
            for known in self._folders.repositories:
                if node == (project := self._folders.inquiry(known.repository, ROOT).viewer).id:
                    return project
        return self._signed.person(node) if self._signed else Person(node, node)

    def own(self) -> Profile:
        """The viewer's. Where only repositories know the user, that of the setting `me`."""
        if self._signed or not self.viewer.id.startswith(SourceKind.GIT.url("")):
            return self.of(self.viewer.id)
        if not self._context.settings.me:
            raise NotFound("There is no viewer to show. Name a person, or set `me` to your mailbox.")
        return self.of(self.find(self._context.settings.me))

    def find(self, text: str) -> str:
        """Whom the viewer has met comes first, then a contributor, then a stranger."""
        try:
            found = self._signed.find(text) if self._signed else None
        except NotFound:
            if not any(known.candidates(text) for known in self._folders.repositories):
                raise
            found = None
        typed = mention_of(text)
        mailboxes = identifiers_of(typed) if typed.mailboxes or typed.hashes else ()
        names = self._known_as(found) if found else []
        if found and names and set(mailboxes) <= set(names):
            return found
        contributor = self._contributor(text, required=not found)
        # A `.mailmap` must not lead from one mailbox to the signed profile of another.
        return mailboxes[0] if mailboxes and self._known_as(contributor) else contributor or found or text

    def _contributor(self, text: str, *, required: bool) -> str:
        histories = [FolderHistory(x.store, x.repository, ROOT) for x in self._folders.repositories]
        fitting = [x for x in histories if x.candidates(text)] or histories[:required]
        people = {
            person.identifier: person
            for person in (x.people[x.only(text, x.candidates(text))] for x in fitting)
        }
        if len(people) > 1:
            raise ambiguity(text, list(people.values()))
        return next(iter(people), "")

    def of(self, node: str) -> Profile:
        if self._signed:
            profile = self._signed.of(node)
        else:
            method = self._context.settings.method
            profile = Profile(
                self.viewer, self.person(node), method, "", (), (), (), 0, (), (), (), (), (), False, ()
            )
        if not (names := self._known_as(node)) and (contributor := self._folders.contributor(node)):
            blocked = contributor.identifier in self._context.directory.blocked
            profile, names = (
                profile._replace(person=self.person(node), blocked=blocked),
                [contributor.identifier],
            )
        return self._folders.added_to(profile, names) if self._folders.repositories else profile
