"""Looking up live values: the viewer's opinion of a person or thing, from the store."""

from functools import cache

from foafrec.ask import Inquiry
from foafrec.errors import NotFound
from foafrec.logic import VACUOUS
from foafrec.store import Store
from foafrec.store.public import reading_view
from foafrec.weigh.model import Item, LiveValue, Model


def look_up(model: Model, store: Store, viewer: str | None = None, *, private: bool = True) -> Model:
    """The model with its live values filled in. With `private=False`, private opinions are left out."""

    @cache
    def inquiry(subject: str) -> Inquiry:
        return Inquiry(store, subject, viewer, private=private)

    def filled(number: int, item: Item, source: LiveValue) -> Item:
        try:
            asked = inquiry(source.subject)
            found = asked.explain(source.person) if source.person else asked.assess(source.about)
        except NotFound as error:
            raise NotFound(f'evidence[{number}].value, for "{item.name}": {error}') from None
        verb = "'s opinion" if found.opinion else " has no opinion"
        origin = f"{found.viewer.name}{verb} of {found.person.name} in {found.subject.label}"
        return item._replace(value=found.opinion or VACUOUS, origin=origin)

    with reading_view(store, private=private):
        items = [filled(n, x, x.source) if x.source else x for n, x in enumerate(model.items, 1)]
    return model._replace(items=tuple(items), private=private and any(item.source for item in items))
