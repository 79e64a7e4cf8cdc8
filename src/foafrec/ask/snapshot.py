"""The public `Snapshot`: a store that is loaded once, for many questions from many threads."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from foafrec.ask import history, questions
from foafrec.ask.context import Context
from foafrec.ask.loaded import LoadedStore
from foafrec.ask.profiles import Profile
from foafrec.ask.results import Comparison, Experts, Explained
from foafrec.errors import NotFound, StoreError
from foafrec.store import Store

_Answer = TypeVar("_Answer")


class Snapshot:
    """The store as it is now, in memory. Each question takes the arguments of its function in `foafrec.ask`.

    With `include_private`, the owner's private opinions count when the owner is the viewer. Everyone else is
    always answered from a copy that has no trace of them.
    """

    def __init__(self, store: Store, *, include_private: bool = False) -> None:
        with store.transaction(write=False):
            self._revision = store.revision
            self._public = LoadedStore(store, private=False)
            self._private = LoadedStore(store, private=True) if include_private else None
        # Questions share a connection and the facts read so far. Python would run only one at a time anyway.
        self._turn = threading.Lock()

    def experts(self, subjects: str | Sequence[str], **arguments: Any) -> Experts:
        """Rank the experts in a subject, or in all or any of several."""
        return self._ask(questions.experts, subjects, **arguments)

    def compare_methods(self, subject: str, **arguments: Any) -> Comparison:
        """Rank them under each calculus."""
        return self._ask(questions.compare_methods, subject, **arguments)

    def explain(self, person: str, subject: str, **arguments: Any) -> Explained:
        """Why a person has their result, or has none."""
        return self._ask(questions.explain, person, subject, **arguments)

    def assess(self, thing: str, subject: str, **arguments: Any) -> Explained:
        """The same, for a rated thing."""
        return self._ask(questions.assess, thing, subject, **arguments)

    def show(self, person: str | None = None, **arguments: Any) -> Profile:
        """One person across all subjects."""
        return self._ask(questions.show, person, **arguments)

    def changes(self, **arguments: Any) -> history.Changes:
        """What crawls had found changed."""
        return self._ask(history.changes, **arguments)

    def store_has_changed(self, store: Store | None = None) -> bool:
        """Whether it has been written to, replaced or deleted since. Pass the `store` if it is in memory."""
        if store is not None:
            return store.revision != self._revision
        try:
            with Store(self._public.path, self._public.settings, create=False) as reopened:
                return self.store_has_changed(reopened)
        except StoreError:
            return True

    def _ask(self, question: Callable[..., _Answer], *about: object, **arguments: Any) -> _Answer:
        with self._turn:
            return question(self._store_for(arguments.get("viewer")), *about, **arguments)

    def _store_for(self, viewer: str | None) -> Store:
        if self._private:
            context = Context.of(self._private)
            with suppress(NotFound):  # its message may name people whom only a private opinion mentions
                if context.viewer(viewer) == context.user:
                    return self._private
        return self._public
