"""Values that come from the network's opinion, as it stands after the latest crawl."""

from functools import cache

from foafrec.ask import Inquiry
from foafrec.errors import NotFound
from foafrec.logic import VACUOUS
from foafrec.store import Store
from foafrec.weigh.model import Item, Model, Source


def look_up(model: Model, store: Store, viewer: str | None = None, *, private: bool = True) -> Model:
    """The model with its live values filled in. With `private=False`, private opinions are left out."""

    @cache
    def inquiry(subject: str) -> Inquiry:
        return Inquiry(store, subject, viewer, private=private)

    def filled(number: int, item: Item, source: Source) -> Item:
        try:
            asked = inquiry(source.subject)
            found = asked.explain(source.person) if source.person else asked.assess(source.about)
        except NotFound as error:
            raise NotFound(f'evidence[{number}].value, for "{item.name}": {error}') from None
        stance = "'s opinion" if found.opinion else " has no opinion"
        heard = f"{found.viewer.name}{stance} of {found.person.name} in {found.subject.label}"
        return item._replace(value=found.opinion or VACUOUS, heard=heard)

    with store.transaction(write=False):
        items = [filled(n, x, x.source) if x.source else x for n, x in enumerate(model.items, 1)]
    return model._replace(items=tuple(items))
