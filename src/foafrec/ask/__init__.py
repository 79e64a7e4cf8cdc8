"""Questions to a store: who the experts are, and why."""

from typing import TYPE_CHECKING

from foafrec.lazy import lazy_exports

if TYPE_CHECKING:
    from foafrec.ask.history import changes as changes
    from foafrec.ask.inquiry import Inquiry as Inquiry
    from foafrec.ask.people import accepted_changes as accepted_changes
    from foafrec.ask.questions import assess as assess
    from foafrec.ask.questions import compare_methods as compare_methods
    from foafrec.ask.questions import experts as experts
    from foafrec.ask.questions import explain as explain
    from foafrec.ask.questions import opinion_graph as opinion_graph
    from foafrec.ask.questions import show as show
else:
    __getattr__, __all__ = lazy_exports(__name__)
